"""`sitegraph import`: another crawler's exports, saved and reported like a crawl."""

from argparse import Namespace
from pathlib import Path

import sitegraph
from sitegraph.cli.delivery import Delivery
from sitegraph.errors import OptionError
from sitegraph.store import history


def import_crawl(args: Namespace) -> int:
    if args.save == "-":
        raise OptionError("A crawl cannot be saved to standard output. Name a file, or use --json -.")
    if args.save and Path(args.save).exists() and not args.overwrite:
        raise OptionError(f"{args.save} exists. Name another file, or add --overwrite.")
    if args.baseline:
        raise OptionError("Import the files first, and give --baseline to sitegraph report.")
    delivery = Delivery(args, [*args.files, args.save])
    site = sitegraph.import_crawl(args.files, start=args.start)
    site.path = Path(args.save) if args.save else history.new_path(site._crawl.source)
    site.save(site.path, overwrite=args.overwrite)
    return delivery.make(site.cut(section=args.section, segment=args.segment))
