"""No output claims what the unread part of a site could overturn."""

from pathlib import Path

import pytest
from sites import Reply, links, text, urlset

import sitegraph
from sitegraph.batch.results import SiteResult

LEAVES = [f"/leaf{n}" for n in range(6)]
SITE = {
    "/": links("/1", "/side"),
    "/1": links("/2"),
    "/2": links("/hub"),
    "/hub": links(*LEAVES),
    "*": lambda _: links("/"),
}
CLAIMS = (
    "No broken links found",
    "Looked for and not found",
    "is the only way to 8",
    "linked pages are more than",
    "brings",
)
LISTED = {"/": links("/a"), "/a": links("/"), "/sitemap.xml": urlset("/", "/a")}


def claims(site):
    said = site.summary() + site.render("html").decode()
    return [claim for claim in CLAIMS if claim in said] + [f.check for f in site.audit().of("deep-page").values()][:1]


def test_a_whole_view_makes_every_claim(serve):
    assert claims(sitegraph.crawl(serve(SITE), structure=True)) == [*CLAIMS, "deep-page"]


@pytest.mark.parametrize(
    ("routes", "controls"), [({"/side": Reply(status=403)}, {}), ({}, {"exclude": "/side"}), ({}, {"depth": 1})]
)
def test_a_partial_view_makes_none(serve, routes, controls):
    site = sitegraph.crawl(serve(SITE | routes), structure=True, **controls)
    assert claims(site) == []
    assert "Bottlenecks: unknown" in site.summary()


def test_an_unread_page_beyond_the_goal_leaves_deep_pages_deep(serve):
    assert len(sitegraph.crawl(serve(SITE), exclude="/leaf0").audit().of("deep-page")) == 5


def test_an_unverified_file_withholds_only_the_checks_of_links(serve):
    audit = sitegraph.crawl(serve({"/": links(extra="<img src=/a.png>"), "/a.png": Reply(status=403)})).audit()
    assert "missing-title" in audit.passed
    assert "broken-link" not in audit.passed


@pytest.mark.parametrize(
    ("routes", "controls"),
    [
        ({"/robots.txt": text("Sitemap: {site}/gone.xml")}, {}),
        ({"/sitemap.xml": urlset("/", "/x"), "/x": Reply(status=403)}, {}),
        ({}, {"urls": "elsewhere.txt"}),
        ({"/sitemap.xml": None}, {"urls": "elsewhere.txt"}),
        ({"/sitemap.xml": None}, {"urls": "elsewhere.txt", "external": True}),
        ({"/sitemap.xml": urlset("/", "/x"), "/x": links("/")}, {"ignore": "orphan-page"}),
    ],
)
def test_no_orphans_is_said_only_of_all_that_is_listed(serve, routes, controls):
    Path("elsewhere.txt").write_text(serve(LISTED, "127.0.0.2") + "a\n")
    assert "No orphans" in sitegraph.crawl(serve(LISTED)).summary()
    site = sitegraph.crawl(serve(LISTED | routes), **controls)
    assert "No orphans" not in site.summary()
    assert SiteResult.of("site", Path(), site, "").orphans is None
