"""Headlines and depths are of content, and say what else there is."""

import json
from pathlib import Path

import pytest
from browser import browse, chromium  # noqa: F401
from lxml.html import document_fromstring
from playwright.sync_api import expect
from sites import links, page, urlset

import sitegraph
from sitegraph.model.skips import Skip

# ruff: noqa: F811  (fixtures are imported)

BLOG = {
    "/": links("/blog/", "/about", "/basket", title="Start"),
    "/about": page("About us", title="About"),
    "/basket": page("Nothing yet", title="Basket"),
    "/blog/": links("/blog/post", "/blog/page/2/", title="Blog"),
    "/blog/page/2/": links("/blog/page/3/", title="Blog 2"),
    "/blog/page/3/": links("/tag/bees/", title="Blog 3"),
    "/tag/bees/": links("/blog/post", title="Bees"),
    "/blog/post": links("/blog/post?print=1", title="Post"),
    "/blog/post?print=1": page("Post", title="Post", head="<link rel=canonical href=/blog/post>"),
    "/sitemap.xml": urlset("/", "/basket"),
}
KINDS = {"archive": "/tag/", "pagination": "/blog/page/", "utility": "/basket"}
HEADLINE = "4 pages, none over 2 clicks deep; also 1 archive, 2 paginated pages, 1 URL variant and 1 utility page"


@pytest.fixture
def blog(serve):
    return sitegraph.crawl(serve(BLOG), kinds=KINDS)


def report_text(site):
    return " ".join(document_fromstring(site.render("html")).get_element_by_id("summary").text_content().split())


def test_the_headline_counts_content_and_the_data_hold_every_page(blog):
    for output in (blog.summary(), blog.render("markdown").decode(), report_text(blog), blog._repr_html_()):
        assert HEADLINE in output
    assert "from the start:  0: 1   1: 2   2: 1\n" in blog.summary()
    assert ": 4 pages; also 1 archive" in repr(blog)
    assert len(blog) == len(json.loads(blog.render("json"))["pages"]) == 9


def test_the_headline_is_plain_and_claims_no_depth_that_was_not_seen(serve):
    url = serve({"/": links("/a"), "/a": links("/b"), "/b": page()})
    assert sitegraph.crawl(url).summary().startswith(f"{url}: 3 pages, none over 2 clicks deep\n")
    assert sitegraph.crawl(url, depth=1).summary().startswith(f"{url}: 2 pages so far\n")


def test_the_table_of_sites_counts_content(serve):
    batch = sitegraph.crawl_sites([serve(BLOG)], Path("sites"), kinds=KINDS)
    heading, row = (line.split()[1:3] for line in str(batch).splitlines())
    assert (heading, row) == (["Pages", "Others"], ["4", "5"])
    assert (batch[0].pages, batch[0].headline) == (9, HEADLINE)


def test_sampled_families_are_stated(blog):
    crawl = blog._crawl
    crawl.sampled = {f"/*?{name}=": unread for unread, name in enumerate("abcde", 1)}
    crawl.skipped[crawl.urls.add(blog.start + "about?e=1")] = Skip.VARIANT
    site = sitegraph.Sitemap(crawl)
    said = "/…?e= (5 URLs), /…?d= (4 URLs), /…?c= (3 URLs) and 2 more (3 URLs). --no-trap-guards reads them"
    assert said in site.summary() and said in report_text(site)
    assert "Complete" in site.summary() and "Not requested" not in site.summary()
    assert json.loads(site.render("json"))["sampled"] == crawl.sampled
    assert "a sample of the URLs like it were variants" in str(site.explain("/about?e=1"))


def test_explain_gives_a_pages_place_with_the_evidence(blog):
    said = str(blog.explain("/blog/post?print=1"))
    assert "  Kind: variant, since it" in said and "  Parent: /blog/post, since " in said and "  Section: Blog." in said
    assert "Parent" not in str(blog.explain("/")) and "Kind" not in str(blog.explain("/nowhere"))


def test_the_xml_sitemap_has_no_variant_or_utility_page(serve):
    site = sitegraph.crawl(serve(BLOG), kinds={"variant": "/about", "utility": "/basket"})
    listed = site.render("xml-sitemap")
    assert b"/blog/post<" in listed and b"/about" not in listed and b"/basket" not in listed


def test_the_report_filters_by_kind_and_section(blog, browse):
    report = browse(blog.render("html").decode())
    explorer = report.locator(".explorer")
    explorer.get_by_label("Filter by kind").select_option("content")
    explorer.get_by_label("Filter by section").select_option("Blog")
    expect(explorer.locator(".panel h3")).to_have_text("2 of 9 pages of all kinds")
    explorer.locator(".panel li button").last.click()
    expect(explorer.locator(".panel .groups")).to_contain_text("Kind: content · Section: Blog")
    expect(explorer.locator(".above .url").last).to_have_text("/blog/")


def test_the_table_of_pages_filters_by_kind(serve, browse):
    more = {f"/{n}": page(f"Page {n}") for n in range(5)}
    site = sitegraph.crawl(serve({**BLOG, **more, "/about": links(*more)}), kinds=KINDS)
    table = browse(site.render("html").decode()).locator("#pages")
    table.get_by_label("Filter by kind").select_option("pagination")
    expect(table.locator("tbody .url")).to_have_text(["/blog/page/2/", "/blog/page/3/"])
