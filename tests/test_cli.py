import json
import os
import pty
import signal
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import pytest
from processes import start, wait_until
from sites import Reply, links, page, redirect, text

import sitegraph

SITE = {"/": links("/a", "/old", "/gone", title="Home"), "/a": links("/", title="A"), "/old": redirect("/a")}


def test_the_main_job(serve, cli):
    url = serve(SITE)
    run = cli("crawl", url, "--depth", "3", "--svg")
    assert (run.status, run.err) == (0, "")
    assert f"{url}: 2 pages" in run.out
    assert 'Fix or remove the link to /gone (404) on the start page, line 5 "to /gone"' in run.out
    assert ElementTree.parse("sitemap.svg").getroot().tag.endswith("svg")
    assert "pos=" in Path("sitemap.dot").read_text()


def test_dot_alone_is_the_whole_graph(serve, cli):
    cli("crawl", serve(SITE), "--dot", "all.dot")
    assert Path("all.dot").read_text().count("->") == 3


def test_text_is_each_page_then_its_links_and_the_summary_steps_aside(serve, cli):
    url = serve(SITE)
    run = cli("crawl", url, "--text")
    assert run.out == f"{url}\n  {url}a\n  {url}old\n  {url}gone\n{url}a\n  {url}\n"
    assert "1 broken link" in run.err


def test_json(serve, cli):
    url = serve(SITE)
    report = json.loads(cli("crawl", url, "--json", "-").out)
    assert (report["complete"], report["stats"]["requests"]) == (True, len(url.requests))
    assert [(p["url"], p["status"], p["depth"], p["title"], p["links"]) for p in report["pages"]] == [
        (url, 200, 0, "Home", [url + "a", url + "old", url + "gone"]),
        (url + "a", 200, 1, "A", [url]),
        (url + "gone", 404, 1, None, []),
        (url + "old", 301, 1, None, []),
    ]
    link = {"source": url, "line": 5, "kind": "hyperlink", "href": "/gone", "text": "to /gone"}
    assert report["findings"][:1] == [
        {"check": "broken-link", "severity": "error", "url": url + "gone", "detail": "404"}
        | {"status": 404, "sources": [url], "links": [link]}
    ]


@pytest.mark.parametrize("form", ["{url}", "{bare}", "site"])
def test_the_flag_can_come_first(serve, cli, folder, form):
    url, _ = serve(SITE), folder({"index.html": page()})
    assert cli("crawl", "--svg", form.format(url=url, bare=url[len("http://") :])).status == 0
    assert Path("sitemap.svg").exists()


def test_the_summary_fits_one_screen_and_shows_a_sites_text_as_text(serve, cli):
    hostile = '<a href="/a-first">\x1b[2J\u202eboo</a>'
    hrefs = [f"/{kind}{n}" for n in range(50) for kind in ("gone", "#no", "403/")]
    url = serve({"/": links(*hrefs, extra=hostile), "*": lambda r: Reply(status=403 if "403/" in r.path else 404)})
    out = cli("crawl", url, "--svg").out
    assert len(out.splitlines()) <= 24
    assert all(heading in out for heading in ("51 broken links", "50 broken anchors", "50 unverified links"))
    assert '"[2Jboo"' in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("crawl", "Name a URL or a folder"),
        ("crawl --svg map.svg", "Name a URL or a folder"),
        ("crawl http://[", "not a valid http or https URL"),
        ("crawl ftp://me:s3cr3t@a.example", "'ftp://a.example' is not a valid"),
        ("crawl http://me:s3/cr3t@a.example", "'http://a.example' is not a valid"),
        ("crawl ./nowhere", "neither a folder nor a URL"),
        ("crawl empty", "holds no HTML files"),
        ("crawl {url} --host netlify", "--host is for a folder"),
        ("crawl {dead} --retries 0", "connection refused. Check the scheme and port"),
        ("crawl {url}gone", "answered 404. Check the URL"),
        ("crawl {url}staff", "answered 401. Give or correct the credentials"),
        ("crawl {url}barred", "forbids /barred. If the site is yours, add --ignore-robots"),
        ("crawl {url}a.pdf", "application/pdf, not a web page"),
        ("crawl {url}loop", "redirects in a loop"),
        ("crawl {url} --dpeth 3", "Did you mean --depth?"),
        ("crawl {url} --depth three", "--depth must be a whole number"),
        ("crawl {url} --depth", "expected one argument"),
        ("crawl {url} --text --json -", "standard output, which is taken by --text"),
        ("crawl {url} --svg map.png", "--svg does not write PNG"),
        ("{url}", "type: sitegraph crawl URL"),
        ("reprot", "Did you mean report?"),
    ],
)
def test_what_cannot_run_gives_one_line_and_leaves_no_file(serve, dead, cli, folder, arguments, message):
    routes = {"/staff": Reply(status=401), "/a.pdf": text("", "application/pdf"), "/loop": redirect("/loop")}
    url = serve({"/robots.txt": text("User-agent: *\nDisallow: /barred"), **routes})
    folder({}, "empty")
    assert message in cli(*arguments.format(url=url, dead=dead).split()).error
    assert not list(Path().glob(".sitegraph/*.db"))


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("no/map.json", "there is no folder no"),
        ("site", "is a folder"),
        ("old.db", "is a saved crawl"),
        ("new.db", "which is an input"),
        ("x" * 300, "too long"),
    ],
)
def test_outputs_are_checked_before_the_crawl(serve, cli, folder, output, message):
    sitegraph.crawl(folder({"index.html": page()}), save="old.db")
    url = serve(SITE)
    assert message in cli("crawl", url, "--save", "new.db", "--json", output).error
    assert url.paths == []


def test_a_file_of_the_crawled_folder_is_never_overwritten(cli, folder):
    root = folder({"index.html": page("<img src=logo.svg>"), "logo.svg": "mine"})
    assert "does not write HTML" in cli("crawl", root, "--text", root / "index.html").error
    run = cli("crawl", root, "--svg", root / "logo.svg")
    assert (run.status, (root / "logo.svg").read_text()) == (2, "mine")
    assert "part of the site" in run.err


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_gives_one_line(folder):
    with Path("/dev/full").open("w") as full:
        process = start("crawl", folder({"index.html": page()}), stdout=full)
        assert process.communicate()[1].count("\n") == 1
    assert process.returncode == 2


def test_without_any_graphviz_the_other_outputs_are_still_written(serve, tmp_path):
    (tmp_path / "hide").mkdir()
    (tmp_path / "hide" / "pygraphviz.py").write_text("raise ImportError")
    environment = os.environ | {"PATH": "", "PYTHONPATH": str(tmp_path / "hide")}
    process = start("crawl", serve(SITE), "--svg", "--json", env=environment)
    out, err = process.communicate()
    assert (process.returncode, len(err.splitlines())) == (2, 1)
    assert "install" in err.lower()
    assert "Wrote sitemap.json, sitemap.dot." in out
    assert not Path("sitemap.svg").exists()


def test_ctrl_c_still_writes_every_output(serve):
    url = serve({"/": links("/gone", "/slow"), "/slow": Reply(delay=60)})
    process = start("crawl", url, "--json", "--svg", "--workers", "2", "--concurrency", "1")
    wait_until(lambda: "/slow" in url.paths)
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=30)
    report = json.loads(Path("sitemap.json").read_text())
    assert (process.returncode, err) == (130, "")
    assert (report["complete"], [finding["url"] for finding in report["findings"]]) == (False, [url + "gone"])
    assert "the crawl was interrupted" in out
    assert "Incomplete" in Path("sitemap.svg").read_text()


def test_a_terminal_gets_a_progress_bar(serve):
    ours, theirs = pty.openpty()
    url = serve({"/": links("/gone", "/slow"), "/slow": Reply(delay=0.4)})
    process = start("crawl", url, stderr=theirs, env=os.environ | {"TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
        while piece := terminal.read(4096):
            shown += piece
    process.communicate()
    assert b"1 to go" in shown
    assert b"1 broken" in shown


def test_a_flag_of_crawl_given_to_report_says_where_it_belongs(cli):
    assert "Give it to sitegraph crawl" in cli("report", "--depth", "3").error
