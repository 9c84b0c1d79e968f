"""The saved file."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from processes import start, wait_until
from sites import Reply, links, page, redirect, urlset

import sitegraph

SITE = {
    "/": links("/a#no", "/old", "/gone", "https://other.example/", title="Home"),
    "/a": links("/b", title="A"),
    "/old": redirect("/a"),
    "/b": page(),
    "/sitemap.xml": urlset("/", "/lost"),
}
VERSION_1 = Path(__file__).parent / "fixtures" / "version-1.db"


def test_report_equals_crawl_and_makes_no_request(serve, cli):
    url, outputs = serve(SITE), ["--json", "--svg", "--text", "pages.txt"]
    crawl = cli("crawl", url, "--depth", "1", *outputs)
    files = {path: path.read_bytes() for path in Path().glob("*.*") if path.is_file()}
    url.requests.clear()
    for path in files:
        path.unlink()
    assert cli("report", *outputs) == crawl._replace(out=crawl.out.partition(" Saved as")[0] + "\n")
    assert (len(files), url.requests) == (4, [])
    assert {path: path.read_bytes() for path in files} == files


def test_each_crawl_gets_a_file_in_a_folder_that_git_ignores(serve, cli):
    url = serve(SITE)
    cli("crawl", url, "--no-save")
    assert not Path(".sitegraph").exists()
    cli("crawl", url)
    cli("crawl", url, "--depth", "0")
    assert len(list(Path(".sitegraph").glob("127.0.0.1_*.db"))) == 2
    assert Path(".sitegraph/.gitignore").read_text() == "*\n"
    assert len(sitegraph.load()) == 1


def test_save_and_load_in_python(serve):
    site = sitegraph.crawl(serve(SITE))
    site.save("a.db")
    assert sitegraph.load("a.db").render("json") == site.render("json")
    with pytest.raises(sitegraph.SitegraphError, match="already holds a crawl"):
        site.save("a.db")


def test_a_crawl_is_replaced_only_on_request_and_only_by_one_that_started(serve, cli):
    url = serve(SITE)
    cli("crawl", url, "--save", "a.db")
    assert "--overwrite" in cli("crawl", url, "--save", "a.db").error
    assert "404" in cli("crawl", url + "gone", "--save", "a.db", "--overwrite").error
    assert len(sitegraph.load("a.db")) == 3
    cli("crawl", url, "--save", "a.db", "--overwrite", "--depth", "0")
    assert len(sitegraph.load("a.db")) == 1


def test_a_person_can_query_the_pages(serve):
    url = serve(SITE)
    sitegraph.crawl(url, save="a.db")
    with closing(sqlite3.connect("a.db")) as database:
        rows = database.execute("SELECT url, status, title, redirects_to FROM pages WHERE depth = 1 ORDER BY url")
        assert rows.fetchall() == [(url + "a", 200, "A", None), (url + "gone", 404, None, None)]


def only_keys_of(old, new):
    """The JSON has gained keys since."""
    if isinstance(old, dict):
        return {key: only_keys_of(value, new[key]) for key, value in old.items()}
    return [only_keys_of(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


def test_a_version_1_file_opens_whole():
    site = sitegraph.load(shutil.copy(VERSION_1, "old.db"))
    reworded = VERSION_1.with_suffix(".json").read_text().replace("Link to, or remove, ", "Link to or remove ")
    then, now = json.loads(reworded), json.loads(site.render("json"))
    for report in (then, now):  # edits are ranked otherwise now
        report["edits"].sort(key=lambda edit: edit["action"])
    assert only_keys_of(then, now) == then
    assert site.pages["https://example.com/"].links[1][2:] == ("guide#no", "hyperlink", "Guide", "", "no", 3)


def run_sql(statement):
    def change(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(statement)

    return change


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("my notes"), "is not a saved crawl"),
        (run_sql("PRAGMA application_id = 0"), "is not a saved crawl"),
        (run_sql("PRAGMA user_version = 99"), "newer sitegraph"),
        (lambda path: os.truncate(path, 9000), "is damaged"),
        (run_sql("UPDATE records SET links = x'00'"), "is damaged"),
        (run_sql("DELETE FROM records WHERE status = 404"), "is damaged"),
        (run_sql("UPDATE records SET is_read = 0"), "is damaged"),
        (run_sql("DELETE FROM known"), "is damaged"),
        (run_sql("UPDATE urls SET url = 'x' WHERE id = 1"), "is damaged"),
    ],
)
def test_a_bad_file_gives_one_line_and_is_left_untouched(serve, cli, spoil, message):
    url, path = serve(SITE), Path("a.db")
    sitegraph.crawl(url, save=path)
    spoil(path)
    before = path.read_bytes()
    for command in ("report a.db", "explain / a.db", "diff a.db a.db", "crawl --resume --save a.db"):
        assert message in cli(*command.split()).error
    assert message in cli("crawl", url, "--refresh", path).error
    assert cli("crawl", url, "--save", path).error
    assert path.read_bytes() == before


def test_a_file_in_use_is_left_to_its_crawl(serve, cli):
    url = serve({"/": links("/slow"), "/slow": Reply(delay=60)})
    process = start("crawl", url, "--save", "a.db")
    try:
        wait_until(lambda: "/slow" in url.paths and Path("a.db").exists())
        wait_until(lambda: "in use" in cli("report", "a.db").err)  # it is locked a moment after it appears
        for command in ("report a.db", "crawl --resume --save a.db", f"crawl {url} --save a.db --overwrite"):
            assert "in use by another crawl" in cli(*command.split()).error
    finally:
        process.kill()
        process.communicate()
    assert sitegraph.load("a.db").stopped_by == "interrupted"


def test_with_no_saved_crawl_each_command_says_so(cli, dead):
    for command in ("report", "explain /", "diff", f"crawl {dead} --resume", f"crawl {dead} --refresh"):
        assert "There is no saved crawl" in cli(*command.split()).error
