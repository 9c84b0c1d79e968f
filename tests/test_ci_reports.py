"""JUnit, Markdown and GitHub's annotations."""

import json
import re
from pathlib import Path

import pytest
import turbohtml
from lxml import etree
from markdown_it import MarkdownIt
from sites import links, page

import sitegraph
from sitegraph.audit import Audit
from sitegraph.audit.baseline import baseline_of
from sitegraph.report import github, junit, markdown

NASTY = "`x` <img src=x onerror=go()> [a](//b) @octocat #12 www.x.example *b* :+1: \x1b 5%0A"
FILES = {
    "index.html": links("a,b.html", "gone.html", "a,b.html#nowhere"),
    "a,b.html": page(f'<a href="lost.html">{turbohtml.escape(NASTY)}</a>'),
}


@pytest.fixture
def audited(folder):
    def audit(files, name="site", **options):
        site = sitegraph.crawl(folder(files, name), base_url="https://example.com/", **options)
        return site._graph, site.audit()

    return audit


@pytest.fixture
def against_baseline(audited):
    """Only lost.html is new."""
    old = audited({**FILES, "a,b.html": page()}, "old")
    graph, _ = audited(FILES)
    return graph, Audit(graph, baseline_of("old.json", *old))


def outcomes(report):
    root = etree.fromstring(b"".join(report))
    tests = [(test.get("classname"), test.get("file"), test[0].tag) for test in root.iter("testcase")]
    counted = [int(root[0].get(name)) for name in ("tests", "failures", "skipped")]
    assert counted == [len(tests), *(sum(test[2] == tag for test in tests) for tag in ("failure", "skipped"))]
    return sorted(test for test in tests if "broken" in test[0])


@pytest.mark.parametrize(("level", "anchor"), [("error", "skipped"), ("warning", "failure")])
def test_junit_fails_what_the_gate_fails(audited, level, anchor):
    assert outcomes(junit.chunks(*audited(FILES), level)) == [
        ("sitegraph.broken-anchor", "site/index.html", anchor),
        ("sitegraph.broken-link", "site/a,b.html", "failure"),
        ("sitegraph.broken-link", "site/index.html", "failure"),
    ]


def test_junit_fails_only_what_is_new(against_baseline):
    failed = [test for test in outcomes(junit.chunks(*against_baseline, "warning")) if test[2] == "failure"]
    assert failed == [("sitegraph.broken-link", "site/a,b.html", "failure")]


def test_junit_places_each_link_of_an_edit(audited):
    report = b"".join(junit.chunks(*audited({"index.html": links("a", "b", "c")}), "error")).decode()
    assert re.findall(r"  /(\w)  404  at site/index.html:(\d)", report) == [("a", "3"), ("b", "4"), ("c", "5")]


def test_a_sound_site_has_a_test_that_passes(audited):
    root = etree.fromstring(b"".join(junit.chunks(*audited({"index.html": page()}), "error")))
    assert (root[0].get("tests"), root[0].get("failures")) == ("1", "0")
    assert "Complete" in root.findtext(".//system-out")


def test_long_reports_fit_their_readers(audited, monkeypatch):
    monkeypatch.setattr(junit, "MOST_TESTS", 50)
    monkeypatch.setattr(markdown, "MOST_EDITS", 1000)
    pages = {f"a{n}.html": links(f"{'x' * 200}{n}.png") for n in range(200)}
    site = audited({"index.html": links(*pages), **pages}, ignore=["missing-description", "missing-heading"])
    root = etree.fromstring(b"".join(junit.chunks(*site, "error")))
    assert len({test.get("name") for test in root.iter("testcase")}) == 51
    assert "leaves out 150 edits" in root.findtext(".//system-out")
    report = b"".join(markdown.chunks(*site)).decode()
    shown, rest = len(re.findall(r"^\d+\. ", report, re.M)), re.search(r"And (\d+) more edits", report)
    assert len(report) < 65_536 / 2 and shown + int(rest[1]) == 200
    *commands, last = github.lines(*site)
    assert len(commands) == 10 and "190 more edits" in last


def test_markdown_keeps_a_sites_text_as_text(audited):
    files = {**FILES, "index.html": links("a,b.html", "@octocat/*a*_b_`c`[d](e)#12.html")}
    report = b"".join(markdown.chunks(*audited(files))).decode()
    assert report.startswith("## sitegraph: 2 errors") and report.index("Complete") < report.index("1. ")
    tree = turbohtml.parse(MarkdownIt().render(report))
    assert "@octocat/*a*_b_" in tree.text and "<img src=x" in tree.text and not tree.select("a, img")
    assert not re.search(r"[@#*`<\x1b]|www\.", tree.remove("code").text)


def test_markdown_leads_with_what_is_new(against_baseline):
    report = b"".join(markdown.chunks(*against_baseline)).decode()
    assert report.startswith("## sitegraph: 1 new error\n")
    assert "start: 0: 1; 1: 1\n" in report and "`old.json`: 1 new finding, 1 fixed." in report
    assert report.index("lost.html") < report.index("Already in the baseline") < report.index("gone.html")


def test_annotations_name_the_file_and_line(audited, monkeypatch):
    site = audited(FILES)
    monkeypatch.setenv("GITHUB_WORKSPACE", str(Path.cwd() / "site"))
    lines = list(github.lines(*site))
    assert sorted(line.rpartition("::")[0] for line in lines if "broken" in line) == [
        "::error file=a%2Cb.html,line=3,title=sitegraph%3A broken link",
        "::error file=index.html,line=4,title=sitegraph%3A broken link",
        "::warning file=index.html,line=5,title=sitegraph%3A broken anchor",
    ]
    assert all(line.isprintable() for line in lines)


def test_annotations_of_a_live_site_name_no_file(serve):
    site = sitegraph.crawl(serve({"/": links("/100%0A")}))
    [line] = github.lines(site._graph, site.audit())
    assert line.startswith("::error title=") and "/100%250A" in line


def test_annotations_leave_out_the_baseline(against_baseline):
    [line] = github.lines(*against_baseline)
    assert "lost.html" in line


def test_json_on_standard_output_holds_no_runner_command(folder, cli):
    site = folder({"index.html": "<title>##[error]x</title><p>##vso[task.complete]"})
    for flag in ("--json", "--extract-text"):
        out = cli("crawl", site, flag, "-").out
        assert "##" not in out
        assert "##[error]x" in str(json.loads(out))
