"""A site's figures over its saved crawls."""

from pathlib import Path

import pytest
from lxml import html
from sites import Reply, links, page

import sitegraph
from sitegraph.store import database, history


@pytest.fixture
def crawl(serve, cli):
    """Crawl a start page that links to so many pages, and to one that is broken."""
    url = serve({f"/{number}": page() for number in range(8)} | {"/8": Reply(status=403)})

    def run(pages, *flags):
        url.routes["/"] = links("/gone", *(f"/{number}" for number in range(pages)))
        assert cli("crawl", url, *flags).status == 0
        return history.newest()

    return run


def rows(path=None, **controls):
    """Newest first: the content and the errors, or else the caveat."""
    report = html.fromstring(sitegraph.load(path, **controls).render("html"))
    found = [{cell.get("data-title"): cell.text for cell in row} for row in report.xpath("//*[@id='trend']//tbody/tr")]
    return [row.get("Caveat") or (int(row["Content pages"]), int(row["Errors"])) for row in found]


def test_three_crawls_make_a_trend_and_later_ones_are_no_part_of_it(crawl):
    _, second, third, _ = (crawl(pages) for pages in (1, 2, 4, 8))
    assert rows(second) == []
    assert rows(third) == [(5, 1), (3, 1), (2, 1)]
    assert rows(third, ignore="broken-link") == [(5, 0), (3, 0), (2, 0)]
    assert rows(third, markup=True) == rows(third)
    assert rows(third, section="home") == []


def test_a_crawl_that_saw_less_is_no_fall(crawl):
    crawl(5), crawl(5, "--max-pages", 2), crawl(5, "--exclude", "/1"), crawl(5, "--depth", 0), crawl(6)
    assert rows() == [(7, 1), "Other limits or settings", "Other limits or settings", "Incomplete", (6, 1)]


def test_a_crawl_that_was_refused_a_page_is_marked(crawl):
    crawl(8), crawl(9), crawl(8)
    assert rows()[1] == "1 page could not be read in full"


def test_a_damaged_or_locked_file_is_passed_over(crawl):
    _, damaged, locked, kept, _ = (crawl(pages) for pages in range(1, 6))
    damaged.write_bytes(damaged.read_bytes()[:5000])
    history.figures_file(kept).write_text("{")
    writer = database.Writer.reopen(locked)
    try:
        assert rows() == [(6, 1), (5, 1), (2, 1)]
    finally:
        writer.close()


def test_earlier_crawls_are_not_loaded_again(crawl, monkeypatch):
    newest = [crawl(pages) for pages in range(1, 6)][-1]
    loaded, load = [], database.load
    monkeypatch.setattr(database, "load", lambda path: loaded.append(path) or load(path))
    assert len(rows()) == 5 and loaded == [newest]

    for figures in Path(".sitegraph").glob("*.figures"):
        figures.unlink()
    monkeypatch.setattr("sitegraph.report.trend._MOST_REQUESTS", 0)
    assert rows() == [(6, 1), (5, 1), (4, 1), *["Left for a later report to count"] * 2]
    assert rows()[3] == (3, 1)
