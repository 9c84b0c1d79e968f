"""Command-line values that the benchmarks share."""

import argparse


def count(text: str) -> int:
    number = int(text.replace(",", ""))
    if number < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return number


def add_runs_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--runs", type=count, default=5, metavar="N", help="timed runs of each command (default: %(default)s)"
    )
