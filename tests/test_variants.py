"""Sitemaps from elsewhere, of a section, and after imagined edits."""

import random

import networkx as nx
import pandas as pd
import pytest
from sites import links, redirect, text, urlset

import sitegraph
from sitegraph import SitegraphError, Sitemap


def test_links_from_elsewhere_are_drawn_audited_and_saved():
    pages = {"/": ["/a", "/gone", "https://other.example/", "mailto:a@b.example"], "/a": ["/b"], "/lost": []}
    site = Sitemap.from_links(pages, titles={"/a": "Apples"}, statuses={"/gone": 404})
    assert repr(site.audit()) == "<Audit: 1 broken link, 1 orphan page>"
    assert (site.complete, site.pages["/b"].depth) == (True, 2)
    assert b"Apples" in site.render("svg")
    site.save("links.db")
    assert sitegraph.load("links.db") == site


def test_links_from_networkx_and_pandas():
    expected = Sitemap.from_links({"/": ["/a", "/gone"], "/a": []}, statuses={"/gone": 404})
    graph = nx.DiGraph([("/", "/a"), ("/", "/gone")])
    assert Sitemap.from_links(graph, statuses={"/gone": 404}) == expected
    rows = pd.DataFrame({"page": ["/", "/", "/a"], "link": ["/a", "/gone", None]})
    facts = pd.DataFrame({"title": ["Apples", None], "status": [None, 404]}, index=["/a", "/gone"])
    site = Sitemap.from_links(rows.groupby("page").link.agg(list), titles=facts.title, statuses=facts.status)
    assert (site, site.pages["/a"].title, site.pages["/gone"].status) == (expected, "Apples", 404)


@pytest.mark.parametrize(
    "pages", [{}, {"/": "/a"}, {"/": None}, [("/", "/a")], pd.DataFrame({"page": ["/"]}), {"mailto:a@b.example": []}]
)
def test_links_that_make_no_site(pages):
    with pytest.raises(SitegraphError, match="from_links"):
        Sitemap.from_links(pages)


DOCS = {
    "/": links("/docs/", "/blog", "/docs/landing", "/gone"),
    "/blog": links("/blog-gone", head='<link rel="stylesheet" href="/blog.css">'),
    "/blog.css": text("p { background: url(gone.png) }", "text/css"),
    "/docs/": links("/docs/old", "/blog", "/docs-gone"),
    "/docs/old": redirect("/docs/a"),
    "/docs/a": links("/docs/b"),
    "/docs/b": links("/"),
    "/docs/landing": links("/"),
    "/docs/lost": links("/"),
    "/sitemap.xml": urlset("/docs/landing", "/docs/lost"),
}


@pytest.mark.parametrize("typed", ["/docs/", "/docs", "docs"])
def test_a_section_has_its_own_pages_faults_and_orphans(serve, typed):
    url = serve(DOCS)
    docs = sitegraph.crawl(url).section(typed)
    assert url.short(docs) == ["/docs/", "/docs/a", "/docs/b", "/docs/landing", "/docs/lost"]
    assert (docs.start, docs.pages["/docs/b"].depth, docs.complete) == (url + "docs/", 2, True)
    assert (url.short(docs.audit().broken_links), url.short(docs.audit().orphans)) == (["/docs-gone"], ["/docs/lost"])
    docs.save("docs.db")
    assert sitegraph.load("docs.db").render("json") == docs.render("json")


def test_a_section_keeps_the_fixes_that_lie_outside_it(sample):
    guides = sitegraph.crawl(sample).section("/guides/")
    assert guides.audit().edits[0].action == "Change /shop/Delivery.html to /shop/delivery.html (404)"


def test_a_section_of_a_cut_crawl_is_incomplete(serve):
    site = sitegraph.crawl(serve(DOCS), depth=2)
    assert site.section("/docs/").stopped_by == "depth"
    with pytest.raises(SitegraphError, match="No page lies in /shop/"):
        site.section("/shop/")


@pytest.mark.parametrize("seed", range(6))
def test_what_if_agrees_with_making_the_edits(serve, seed):
    rng = random.Random(seed)
    names = ["/", *(f"/{n}" for n in range(25))]
    pages = {name: rng.sample(names[1:], 2) for name in names}
    url = serve({name: links(*targets) for name, targets in pages.items()} | {"/sitemap.xml": urlset(*names)})
    site = sitegraph.crawl(url)
    before = site.render("json")
    add = [tuple(rng.sample(names, 2)) for _ in range(2)]
    remove, deleted = [(name, pages[name][0]) for name in rng.sample(names, 4)], rng.choice(names[1:])
    imagined = site.what_if(add=add, remove=[*remove, deleted])

    for name, targets in pages.items():
        kept = [target for target in targets if (name, target) not in remove]
        url.routes[name] = None if name == deleted else links(*kept, *(end for at, end in add if at == name))
    real = sitegraph.crawl(url)
    assert dict(imagined) == dict(real)
    assert (imagined.audit().depths, imagined.audit().findings) == (real.audit().depths, real.audit().findings)
    assert site.render("json") == before


def test_what_if_takes_suggestions_and_tells_a_diff_the_cause(sample):
    site = sitegraph.crawl(sample)
    assert site.what_if(add=site.audit().suggested_links).audit().orphans == {}
    assert "adding the link / -> /seed-swap/ brought in 2 pages" in str(
        site.diff(site.what_if(add=("/", "/seed-swap/")))
    )


def test_a_deleted_page_is_blamed_by_its_own_name_and_fixes_no_deep_page(sample):
    site = sitegraph.crawl(sample)
    changes = site.diff(site.what_if(remove="/blog/page/2/"))
    assert "breaking the page /blog/page/2/ cut off 5 pages" in str(changes)
    assert changes.fixed_findings == []


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"add": [("/", "/abuot")]}, "Did you mean /about"),
        ({"add": "/about"}, "a page and a target"),
        ({"add": [("/",)]}, "a page and a target"),
        ({"remove": [("/about", "/")]}, "has no link"),
        ({"remove": "/"}, "start page"),
    ],
)
def test_edits_that_cannot_be_made(edits, words):
    with pytest.raises(SitegraphError, match=words):
        Sitemap.from_links({"/": ["/about"]}).what_if(**edits)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda site: site.diff("before.db"), "sitegraph.load"),
        (lambda site: site.explain(None), "not a URL or a path"),
        (lambda site: site.section(3), "not a URL or a path"),
        (lambda site: site.explore(height="100%"), "number of pixels"),
        (lambda site: site.picture(colour="depth"), "Did you mean color"),
        (lambda site: site.write("report"), "Give it a suffix"),
        (lambda site: site.from_links(site, statuses={"/": "OK"}), "not an HTTP status"),
    ],
)
def test_a_wrong_argument_gets_its_remedy(call, words):
    with pytest.raises(SitegraphError, match=words):
        call(Sitemap.from_links({"/": ["/about"]}))
