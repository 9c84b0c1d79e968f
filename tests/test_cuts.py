"""Outputs cut by section and by segment."""

import csv
import json
from pathlib import Path

import pytest
from sites import links, page, urlset

import sitegraph
from sitegraph.report.formats import FORMATS

SITE = {
    "/": links("/blog/", "/shop/", "/typo"),
    "/blog/": links("/blog/a", "/blog/b", title="Blog"),
    "/blog/a": links("/gone", "/shop/hat", "/shop/hat#nowhere"),
    "/blog/b": page(head='<meta name="robots" content="noindex">'),
    "/shop/": links("/shop/hat", "/gone", "/sold-out", title="Shop"),
    "/shop/hat": links("/"),
    "/shop/lost": links("/"),
    "/sitemap.xml": urlset("/", "/blog/a", "/shop/lost"),
}


@pytest.fixture
def url(serve):
    url = serve(dict(SITE))
    sitegraph.crawl(url, save="site.db", segments={"posts": "re:/blog/.", "products": "re:/shop/."}, keep_text=True)
    return url


def faults(url, site):
    serious = (each for each in site.audit().findings if each.severity != "info")
    return {each.url.replace(url, "/"): url.short(each.sources) for each in serious}


def test_a_finding_belongs_to_the_pages_that_hold_it(url):
    site = sitegraph.load("site.db")
    assert faults(url, site.cut(section="BLOG")) == {"/gone": ["/blog/a"], "/shop/hat#nowhere": ["/blog/a"]}
    assert faults(url, site.cut(section="shop")) == {"/gone": ["/shop/"], "/sold-out": ["/shop/"], "/shop/lost": []}
    assert faults(url, sitegraph.load("site.db", segment="Products")) == {"/shop/lost": []}
    assert url.short(site.cut(section=["blog", "shop"]).cut(segment="posts")) == ["/blog/a", "/blog/b"]


def test_a_page_is_in_a_cut_what_it_is_in_the_whole(url):
    site = sitegraph.load("site.db")
    whole, part = (each.render("csv").splitlines() for each in (site, site.cut(segment="posts")))
    assert len(part) == 4 and set(part) < set(whole)  # the heading, two posts and their broken link


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"png", "pdf"}))
def test_every_output_is_cut(url, format):
    made = sitegraph.load("site.db", segment="posts").render(format)
    assert b"sold-out" not in made and b"/shop/lost" not in made and b"/typo" not in made


@pytest.mark.parametrize("view", ["tree", "flow", "folders", "links"])
def test_every_view_does_without_the_start_page(url, view):
    made = sitegraph.load("site.db", section="blog").render("svg", view=view)
    assert b"(section Blog)" in made and b"/shop/lost" not in made


def test_the_command_gates_and_tables_only_its_part(url, cli):
    assert cli("report", "site.db", "--segment", "products", "--fail-on", "error").status == 0
    run = cli("report", "site.db", "--section", "blog", "--fail-on", "error", "--csv")
    assert run.status == 1 and "(section Blog): 3 pages" in run.out
    with Path("sitemap-links.csv").open(encoding="utf-8-sig") as file:
        assert url.short({row["source"] for row in csv.DictReader(file)}) == ["/blog/", "/blog/a"]


def test_an_unknown_name_gets_the_names(url, cli):
    assert '"Blog", "Shop", "Home"' in cli("report", "site.db", "--section", "news").error
    assert "No page is in both" in cli("report", "site.db", "--section", "blog", "--segment", "products").error
    assert "sitegraph report .sitegraph" in cli("crawl", url, "--segment", "cats").error


def test_the_tables_agree_with_the_cuts(url):
    site = sitegraph.load("site.db")
    data = json.loads(site.render("json"))
    assert data["sections"][0].items() >= {"name": "Blog", "content": 3, "indexable": 2, "deepest": 2}.items()
    for division in ("section", "segment"):
        for row in data[f"{division}s"]:
            part = site.cut(**{division: row["name"]})
            severities = [finding.severity for finding in part.audit().findings]
            found = [len(part), *map(severities.count, ("error", "warning", "info"))]
            assert [row[key] for key in ("pages", "errors", "warnings", "notes")] == found
    findings = site.to_pandas("findings").set_index("url")
    assert findings.loc[url + "gone", ["section", "segment"]].tolist() == ["Blog; Shop", "pages; posts"]


def test_a_diff_and_a_baseline_are_cut(url):
    old = sitegraph.load("site.db")
    url.routes.update({"/": links("/blog/", "/shop/"), "/sold-out": page(), "/blog/": links("/blog/a", title="Blog")})
    new = sitegraph.crawl(url, baseline=old)
    blog, shop = old.diff(new, section="blog"), old.cut(section="shop").diff(new)
    assert (blog.cut_off, blog.fixed_findings, len(blog.causes)) == ([url + "blog/b"], [], 1)
    assert shop.cut_off == [] and url + "sold-out" in [each.url for each in shop.fixed_findings]
    assert [key for key in new.cut(section="shop").audit().baseline.fixed if key[0] == "broken-link"] == [
        ("broken-link", url + "sold-out")
    ]
