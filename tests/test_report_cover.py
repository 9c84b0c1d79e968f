"""What an auditor adds to the report: a logo, names and an introduction."""

import sqlite3
from base64 import b64encode
from contextlib import closing
from pathlib import Path

import pytest
from browser import browse, chromium  # noqa: F401
from lxml.html import document_fromstring
from playwright.sync_api import expect
from sites import page

import sitegraph
from sitegraph import draw
from sitegraph.cli import main
from sitegraph.errors import OptionError, OutputError
from sitegraph.options.table import Options
from sitegraph.report import html
from sitegraph.report.html.cover import cover_of

# ruff: noqa: F811  (fixtures are imported)

LOGO = b"""<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30" onload="alert(1)">
<script>alert(2)</script><image href="http://logo.invalid/x.png" width="9" height="9"/></svg>"""
CONFIG = """
client = "<b>Kettles</b> & Co"
author = "Ada"
logo = "logo.png"
introduction = '''
# Dear Sam

Start with **the menu**, see [our terms](https://agency.example/terms) and [the list](#edits).

<script>alert(3)</script> [run](javascript:alert(4)) [run](JAVA&#115;cript:x) <data:text/html,x> [file](//x.invalid/)
![a chart](https://x.invalid/chart.png)

| Task | Hours |
|---|---|
| Menu | 2 |
'''
"""


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    """They take most of a small report's time."""

    def fail(*_):
        raise OutputError("Not drawn.")

    monkeypatch.setattr(draw, "picture", fail)
    monkeypatch.setattr(html, "charts", lambda *_: dict.fromkeys(("sections", "depth", "status"), ""))


def test_the_configs_cover_is_shown_and_stays_text(folder, browse):
    Path("logo.png").write_bytes(LOGO)  # its name is wrong, as it often is
    Path("sitegraph.toml").write_text(CONFIG)
    assert main(["crawl", str(folder({"index.html": page()})), "--save", "crawl.db", "--html", "first.html"]) == 0
    assert main(["report", "crawl.db", "--html", "again.html"]) == 0
    assert Path("first.html").read_text() == Path("again.html").read_text()

    tab = browse(Path("first.html").read_text())
    expect(tab.locator(".names dd")).to_have_text(["<b>Kettles</b> & Co", "Ada"])
    expect(tab.locator("img")).to_have_js_property("naturalWidth", 90)
    introduction = tab.locator(".introduction")
    expect(introduction.locator("h3, strong")).to_have_text(["Dear Sam", "the menu"])
    expect(introduction).to_contain_text("<script>alert(3)</script> [run](javascript:alert(4))")
    expect(introduction).to_contain_text("a chart")
    hrefs = introduction.locator("a").evaluate_all("links => links.map(a => a.getAttribute('href'))")
    assert hrefs == ["https://agency.example/terms", "#edits"]

    tab.set_viewport_size({"width": 390, "height": 800})
    heads, cells = (introduction.locator(tag).evaluate_all("all => all.map(c => c.offsetLeft)") for tag in ("th", "td"))
    assert heads == cells
    assert introduction.locator("thead tr").evaluate("row => getComputedStyle(row, '::before').content") == "none"


def test_a_saved_crawl_neither_keeps_a_cover_nor_can_name_one(folder, monkeypatch):
    Path("logo.svg").write_bytes(LOGO)
    site = sitegraph.crawl(folder({"index.html": page()}), save="crawl.db", client="Kettles", logo="logo.svg")
    with closing(sqlite3.connect("crawl.db")) as saved:
        assert "Kettles" not in str(saved.execute("SELECT * FROM crawl").fetchall())
    with monkeypatch.context() as stranger:
        stranger.setattr(Options, "without_cover", lambda options: options)
        site.save("strangers.db")
    report = sitegraph.load("strangers.db", author="Ada").render("html")
    assert b64encode(LOGO) not in report
    assert document_fromstring(report).xpath("//*[@class='names']//bdi/text()") == ["Ada"]


@pytest.mark.parametrize(("key", "name"), [("logo", "logo.svg"), ("introduction-file", "notes.md")])
def test_a_found_config_takes_no_file_from_outside_its_folder(key, name, monkeypatch, capsys):
    Path(name).write_bytes(LOGO)
    Path("checkout").mkdir()
    monkeypatch.chdir("checkout")
    Path(name).symlink_to(f"../{name}")
    Path("sitegraph.toml").write_text(f'{key} = "{name}"')
    sitegraph.Sitemap.from_links({"/": []}).save("crawl.db")
    for command in (["crawl", "."], ["report", "crawl.db"]):
        assert main(command) == 2
        assert "from outside its folder" in capsys.readouterr().err
    assert main(["report", "crawl.db", "--config", "sitegraph.toml"]) == 0


@pytest.mark.parametrize(
    ("control", "name", "contents", "message"),
    [
        ("logo", "logo.png", b"\x89PNG\r\n" + bytes(1_000_000), "over 1 MB"),
        ("logo", "logo.svg", b"<!DOCTYPE html>" + LOGO, "no PNG, JPEG"),
        ("introduction_file", ".env", b"TOKEN=1", "no .md or .txt"),
        ("introduction", "notes.md", b"Hello", "Give notes.md to --introduction-file"),
    ],
    ids=["large", "no picture", "no prose", "a name for a text"],
)
def test_a_wrong_file_is_refused_before_the_crawl(control, name, contents, message):
    Path(name).write_bytes(contents)
    with pytest.raises(OptionError, match=message):
        Options.read({control: name})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_introduction_is_read_however_it_was_saved(encoding):
    Path("Notes.MD").write_bytes("# Café\r\n\r\n£5".encode(encoding))
    assert cover_of(Options.read({"introduction_file": "Notes.MD"})).introduction == "<h3>Café</h3>\n<p>£5</p>\n"


def test_the_explorer_shows_a_pages_visits_and_own_columns(browse):
    site = sitegraph.Sitemap.from_links({"/": ["/a"], "/a": []})
    own = site.with_columns(visits={"/a": 1204}, owner={"/a": "<b>Zoë</b>"}, sales={"/a": 0})
    tab = browse(own.render("html").decode())
    tab.goto(tab.url + "#explorer?page=/a")
    expect(tab.locator(".groups")).to_contain_text("Visits: 1,204 · owner: <b>Zoë</b> · sales: 0")
