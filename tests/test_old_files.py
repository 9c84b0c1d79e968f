"""Files of format 1, and of a format 2 that has since grown.

fixtures/version-1.zip holds what release 0.1.0 saved of `routes()`, served by a proxy so that its address stays.
"""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from sites import Reply, links, redirect, urlset

import sitegraph
from sitegraph.audit.registry import is_advice
from sitegraph.browser.programs import find_program
from sitegraph.store import database

HOME = "http://old.example/"
SCRIPT = """<script>document.body.append(Object.assign(document.createElement("a"), {href: "/made"}))</script>"""
CONTROLS = {
    "whole": {},
    "cut": {"max_pages": 100},  # it had 2
    "killed": {},
    "listed": {"urls": "urls.txt"},
    "signed-in": {"auth": "me:secret"},
    "rendered": {"render": True},
}


def routes():
    def tagged(body):
        return lambda request: (
            Reply(status=304) if request.headers["If-None-Match"] == '"1"' else Reply(body, headers={"ETag": '"1"'})
        )

    pages = {
        "": links("/a#no", "/old", "/gone", "https://other.example/", title="Home"),
        "a": links("/b", title="A", extra=SCRIPT),
        "b": links("/last", title="B"),
        **{name: links("/", title=name) for name in ("last", "made", "lost", "landing")},
    }
    others = {"old": redirect("/a"), "sitemap.xml": urlset(HOME, HOME + "lost")}
    return {HOME + path: reply for path, reply in ({p: tagged(body) for p, body in pages.items()} | others).items()}


@pytest.fixture
def site(serve, monkeypatch):
    with zipfile.ZipFile(Path(__file__).parent / "fixtures" / "version-1.zip") as files:
        files.extractall()
    monkeypatch.setenv("http_proxy", proxy := serve(routes()))
    return proxy


def outcome(site):
    pages = {url: (page.state, page.status, page.depth, page.title, page.links) for url, page in site.pages.items()}
    # A page that is not read again keeps its old record, which lacks the facts that advice rests on.
    findings = [each for each in site.audit().findings if not is_advice(each)]
    return dict(site), pages, findings, site.skipped, site.complete


@pytest.mark.parametrize("name", CONTROLS)
def test_reading_changes_nothing(site, cli, name):
    file = Path(f"{name}.db")
    before = file.read_bytes()
    for command in (f"report {file} --html --json --csv", f"explain / {file}", f"diff {file} whole.db"):
        assert cli(*command.split()).status == 0
    assert sitegraph.load(file).stopped_by == {"cut": "max-pages", "killed": "interrupted"}.get(name)
    assert (file.read_bytes(), site.requests) == (before, [])


@pytest.mark.parametrize("name", CONTROLS)
def test_resuming_and_refreshing_give_what_a_new_crawl_does(site, name):
    if name == "rendered" and not find_program(None):
        pytest.skip("no Chromium or Chrome is on the PATH")
    file, controls = Path(f"{name}.db"), CONTROLS[name]
    before, new = file.read_bytes(), sitegraph.crawl(HOME, **controls)
    changes = sitegraph.load(file).diff(new)
    assert not (changes.gone or changes.cut_off or changes.new_findings or changes.fixed_findings)
    assert outcome(sitegraph.crawl(refresh=file, **controls)) == outcome(new)
    assert file.read_bytes() == before
    assert outcome(sitegraph.crawl(resume=file, **controls)) == outcome(new) == outcome(sitegraph.load(file))


def test_one_refresh_records_the_facts_that_an_old_file_lacks(site):
    assert sitegraph.crawl(refresh="whole.db", save="new.db").stats.unchanged == 0
    assert sitegraph.crawl(refresh="new.db").stats.unchanged == 5


@pytest.mark.parametrize("name", ["copy", "cut-copy"])
def test_an_old_mirror_is_brought_up_to_date(site, name):
    held = {file: file.read_bytes() for file in Path(name).glob("*.html")}
    copy = sitegraph.mirror(HOME, name)
    assert (copy.pages, copy.site.complete) == (5, True)
    assert 'href="last.html"' in Path(name, "b.html").read_text()
    if name == "copy":
        assert {file: file.read_bytes() for file in held} == held
        assert (copy.written, sitegraph.mirror(HOME, name).site.stats.unchanged) == (0, 5)


def test_a_file_without_a_later_column_opens_and_resumes(serve):
    url = serve({"/": links("/a", title="Home"), "/a": links("/b"), "/b": links()})
    sitegraph.crawl(url, save="a.db", max_pages=1)
    with closing(sqlite3.connect("a.db")) as file, file:
        file.execute("ALTER TABLE records DROP COLUMN h1")
        for *row, _ in file.execute("SELECT * FROM records").fetchall():
            file.execute("UPDATE records SET checksum = ? WHERE id = ?", (database._checksum(row), row[0]))
    assert sitegraph.load("a.db").pages["/"].title == "Home"
    sitegraph.crawl(resume="a.db", max_pages=9)
    assert outcome(sitegraph.load("a.db")) == outcome(sitegraph.crawl(url))
