"""Work that is shared between processes gives what one process gives."""

import csv
import io
import random
import subprocess
import sys
from pathlib import Path

import pytest
from sites import page

from sitegraph.report.csv import table_chunks
from sitegraph.report.tables import Table

# A process of its own, since the test runner's threads would forbid a fork.
EAGER = """
import os
from sitegraph import cli, parallel
parallel._WORTH_WORKERS, parallel._BATCH, parallel.spare_cores = 0, 2, lambda: 1
os.register_at_fork(after_in_parent=lambda: print("forked"))
cli.run()
"""
PROSE = " ".join(f"word{n}" for n in range(80))


def shop():
    menu = "".join(f'<a href="/{n}">Shelf, "{n}"</a> ' for n in range(7))
    pages = {f"/{n}": page(f'{menu}<img src="/{n}.png"><p>{PROSE * (n > 4)} {n}', title="Shelf") for n in range(7)}
    return {"/": page(menu), **pages}


def in_forks(*arguments):
    done = subprocess.run([sys.executable, "-c", EAGER, *arguments], capture_output=True, text=True, check=True)
    assert "forked" in done.stdout


def files_in(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.is_file()}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forks_write_the_same_tables_text_and_copy(serve, cli):
    def report(folder):
        Path(folder).mkdir()
        return "report", "a.db", "--structure", "--csv", f"{folder}/a.csv", "--extract-text", f"{folder}/a.jsonl"

    url = serve(shop())
    cli("crawl", url, "--save", "a.db")
    cli(*report("alone"))
    in_forks(*report("shared"))
    assert b"near-duplicate" in files_in("alone")["a-findings.csv"]
    assert files_in("shared") == files_in("alone")

    cli("mirror", url, "copy")
    in_forks("mirror", url, "shared-copy")
    assert len(files_in("copy")) == 8
    assert files_in("shared-copy") == files_in("copy")


def test_cells_are_quoted_as_the_csv_module_quotes_them():
    chance = random.Random(0)
    texts = ("a" + "".join(chance.choices("a, '\"é", k=chance.randrange(5))) for _ in range(2500))
    rows = [(chance.choice([text, None]), chance.choice([1, True, 1.0, 0.25, None])) for text in texts]
    csv.writer(expected := io.StringIO()).writerows([("text", "number"), *rows])
    written = b"".join(table_chunks(Table({"text": str, "number": float}, lambda: iter(rows))))
    assert written.decode("utf-8-sig") == expected.getvalue()
