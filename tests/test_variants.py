"""Sitemaps from elsewhere, of a section, and after imagined edits."""

import random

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


@pytest.mark.parametrize("pages", [{}, {"/": "/a"}, {"mailto:a@b.example": []}])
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


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"add": [("/", "/abuot")]}, "Did you mean /about"),
        ({"add": "/about"}, "a page and a target"),
        ({"remove": [("/about", "/")]}, "has no link"),
        ({"remove": "/"}, "start page"),
    ],
)
def test_edits_that_cannot_be_made(edits, words):
    with pytest.raises(SitegraphError, match=words):
        Sitemap.from_links({"/": ["/about"]}).what_if(**edits)
