"""Fixed means seen to be fixed, to `diff` and to both kinds of baseline alike."""

import json
from pathlib import Path

import pytest
from sites import Reply, links, page, redirect, urlset

import sitegraph

NOINDEX = '<meta name="robots" content="noindex">'
FAILS = Reply(status=500)
HOME = links("/", title="Home")
UNTITLED = '<!DOCTYPE html><head>{}</head><a href="/">Home</a>'

LINK = {"/": links("/a"), "/a": links("/", "/x")}
MOVED = LINK | {"/x": redirect("/")}
ANCHOR = {"/": links("/a", "/x"), "/a": links("/x#part"), "/x": links("/")}
HINT = {"/": links("/a"), "/a": links("/", head="<link rel=canonical href=/x>")}
NO_TITLE = {"/": links("/x"), "/x": UNTITLED.format("")}
TWINS = {"/": links("/a", "/x"), "/a": links("/", title="Same"), "/x": links("/", "/a", title="Same")}
COPIES = {"/": links("/a", "/x"), "/a": HOME, "/x": HOME}
ORPHAN = {"/": links("/a"), "/a": links("/"), "/x": links("/"), "/sitemap.xml": urlset("/", "/a", "/x")}
ENTRY = ORPHAN | {"/x": None}
OMITTED = ORPHAN | {"/a": links("/x"), "/sitemap.xml": urlset("/", "/a")}
DEEP = {"/": links("/1"), "/1": links("/2"), "/2": links("/3"), "/3": links("/x"), "/x": links("/")}

FIXES = [
    ("broken-link", LINK, {"/x": links("/")}, {}),
    ("broken-link", LINK, {"/a": links("/")}, {}),
    ("broken-link", LINK, {"/a": None}, {}),
    ("broken-link", LINK, {"/": links("/a", "/down"), "/down": FAILS, "/a": links("/")}, {}),
    ("redirected-link", MOVED, {"/a": links("/")}, {}),
    ("redirect-chain", MOVED | {"/x": redirect("/y"), "/y": redirect("/")}, {"/x": redirect("/")}, {}),
    ("soft-404", LINK | {"/x": page(title="Page not found")}, {"/x": None}, {}),
    ("broken-anchor", ANCHOR, {"/x": links("/", extra="<p id=part>")}, {}),
    ("broken-anchor", ANCHOR, {"/a": links("/x")}, {}),
    ("bad-canonical", HINT, {"/a": links("/")}, {}),
    ("bad-canonical", HINT, {"/x": links("/")}, {}),
    ("missing-title", NO_TITLE, {"/x": links("/")}, {}),
    ("duplicate-title", TWINS, {"/a": links("/")}, {}),
    ("duplicate-page", COPIES, {"/x": links("/", title="Home", head="<link rel=canonical href=/a>")}, {}),
    ("duplicate-page", COPIES, {"/x": redirect("/a")}, {}),
    ("orphan-page", ORPHAN, {"/a": links("/x")}, {}),
    ("orphan-page", ORPHAN, {"/x": Reply(status=410)}, {}),
    ("sitemap-broken", ENTRY, {"/sitemap.xml": urlset("/", "/a")}, {}),
    ("sitemap-omission", OMITTED, {"/sitemap.xml": ORPHAN["/sitemap.xml"]}, {}),
    ("deep-page", DEEP, {"/": links("/1", "/x")}, {}),
]
NO_FIXES = [
    ("broken-link", LINK, {"/x": Reply(status=403)}, {}),
    ("broken-link", LINK, {"/x": redirect("/x")}, {}),
    ("broken-link", LINK, {"/x": page(title="Page not found")}, {}),
    ("broken-link", LINK, {"/a": FAILS}, {}),
    ("broken-link", LINK, {"/a": redirect("/form", 302), "/form": links("/")}, {}),
    ("broken-link", LINK, {"/": links()}, {}),
    ("broken-link", LINK, {}, {"exclude": "/a"}),
    ("broken-link", LINK, {}, {"exclude": "/x"}),
    ("redirected-link", MOVED, {"/x": redirect("/y"), "/y": redirect("/")}, {}),
    ("broken-anchor", ANCHOR, {"/x": None}, {}),
    ("broken-anchor", ANCHOR, {"/a": FAILS}, {}),
    ("bad-canonical", HINT, {"/x": Reply(status=403)}, {}),
    ("missing-title", NO_TITLE, {"/x": UNTITLED.format(NOINDEX)}, {}),
    ("missing-title", NO_TITLE, {"/x": UNTITLED.format("<link rel=canonical href=/>")}, {}),
    ("missing-title", NO_TITLE, {"/x": FAILS}, {}),
    ("missing-title", NO_TITLE, {}, {"depth": 0}),
    ("duplicate-title", TWINS, {"/a": FAILS}, {}),
    ("duplicate-page", COPIES, {"/robots.txt": "User-agent: *\nDisallow: /a"}, {}),
    ("orphan-page", ORPHAN, {"/a": FAILS}, {}),
    ("orphan-page", ORPHAN, {"/x": links("/", head=NOINDEX)}, {}),
    ("orphan-page", ORPHAN, {"/sitemap.xml": urlset("/", "/a")}, {}),
    ("sitemap-broken", ENTRY, {"/sitemap.xml": None}, {}),
    ("sitemap-broken", ENTRY, {"/x": Reply(status=403)}, {}),
    ("sitemap-omission", OMITTED, {"/sitemap.xml": None}, {}),
    ("deep-page", DEEP, {"/2": links("/")}, {}),
]


def keys(findings):
    return [(finding.check, finding.url) for finding in findings]


@pytest.fixture
def verdicts(serve, quick_retries):
    """What each way of comparing makes of the finding about /x."""

    def run(check, before, changes, controls):
        url = serve(dict(before))
        old = sitegraph.crawl(url)
        old.write("old.json")
        [key] = [(check, each) for each in old.audit().of(check) if each.startswith(url + "x")]
        url.routes.update(changes)
        new = sitegraph.crawl(url, save="new.db", **controls)
        comparisons = [sitegraph.load("new.db", baseline=each).audit().baseline for each in (old, "old.json")]
        diff = old.diff(new)
        lists = [(each.fixed, each.not_compared) for each in comparisons]
        lists.append((keys(diff.fixed_findings), keys(diff.findings_not_compared["old"])))
        said = {"fixed" if key in fixed else "not compared" if key in rest else "neither" for fixed, rest in lists}
        return said, key in keys(new.diff(old).new_findings)

    return run


@pytest.mark.parametrize("case", FIXES, ids=lambda case: case[0])
def test_a_real_fix_is_fixed_and_to_undo_it_is_new(verdicts, case):
    assert verdicts(*case) == ({"fixed"}, True)


@pytest.mark.parametrize("case", NO_FIXES, ids=lambda case: case[0])
def test_what_was_not_seen_to_be_gone_is_not_compared(verdicts, case):
    assert verdicts(*case)[0] == {"not compared"}


@pytest.mark.parametrize("controls", [{"ignore": "deep-page"}, {"click_goal": 9}])
def test_laxer_rules_fix_nothing(verdicts, controls):
    assert "fixed" not in verdicts("deep-page", DEEP, {}, controls)[0]


@pytest.mark.parametrize(("before", "new"), [(links("/"), ["/x"]), (None, ["/x"]), (FAILS, [])])
def test_a_new_pages_faults_are_new_unless_a_failure_hid_it(serve, quick_retries, before, new):
    url = serve({"/": links("/a"), "/a": before, "/b": links("/", "/x")})
    old = sitegraph.crawl(url)
    url.routes["/a"] = links("/b")
    assert url.short(f.url for f in old.diff(sitegraph.crawl(url)).new_findings) == new


def test_an_orphan_that_is_now_in_doubt_is_not_new(serve):
    url = serve(ORPHAN)
    assert sitegraph.crawl(url, exclude="/a", baseline=sitegraph.crawl(url)).audit().baseline.new == []


def test_each_output_counts_what_was_not_compared(serve):
    url = serve(LINK)
    old = sitegraph.crawl(url)
    new = sitegraph.crawl(url, exclude="/a", baseline=old)
    assert "0 fixed, 1 not compared." in new.summary()
    assert b"0 fixed, 1 not compared." in new.render("markdown")
    assert b"1 finding not compared" in new.render("html")
    assert json.loads(new.render("json"))["not_compared"] == [{"check": "broken-link", "url": url + "x"}]
    assert "not seen to be fixed (1)" in str(old.diff(new))
    assert [each["only_in"] for each in json.loads(old.diff(new).to_json())["findings_not_compared"]] == ["old"]


def hidden(routes):
    headers = {"X-Robots-Tag": "noindex"}
    return {path: Reply(body, headers=headers) if isinstance(body, str) else body for path, body in routes.items()}


def test_a_noindex_site_has_one_note_that_leads_and_keeps_its_orphans(serve):
    site = sitegraph.crawl(serve(hidden(ORPHAN)))
    assert [(e.check, e.severity) for e in site.audit().edits] == [("site-noindex", "info"), ("orphan-page", "warning")]
    assert "noindex on 3 of the 3 pages" in site.summary().splitlines()[1]


def test_a_noindex_start_page_is_no_noindex_site(serve):
    assert not sitegraph.crawl(serve(ORPHAN | {"/": links("/a", head=NOINDEX)})).audit().of("site-noindex")


@pytest.mark.parametrize("baseline", ["old.db", "old.json", "terse.json"])
def test_turning_noindex_is_an_error_only_where_the_site_stands(serve, baseline):
    url = serve(dict(ORPHAN))
    old = sitegraph.crawl(url, save="old.db")
    old.write("old.json")
    report = json.loads(old.render("json"))
    Path("terse.json").write_text(json.dumps({key: report[key] for key in ("start", "findings")}))
    url.routes.update(hidden(ORPHAN))
    new = sitegraph.crawl(url, baseline=baseline)
    assert ([f.check for f in new.audit().failures()], new.audit().baseline.fixed) == (["site-noindex"], [])
    assert [(f.check, f.severity) for f in old.diff(new).new_findings] == [("site-noindex", "error")]
    assert sitegraph.crawl(serve(hidden(ORPHAN)), baseline=baseline).audit().failures() == []
