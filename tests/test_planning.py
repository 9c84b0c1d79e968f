"""A planned site is what a crawl of the built one would find."""

import pytest
from sites import page, redirect

import sitegraph
from sitegraph import SitegraphError, Sitemap

POSTS = [f"/blog/{name}" for name in "abc"]


def routes(menu=("/blog/", "/shop/", "/about/"), blog="/blog/", more=()):
    nav = "<nav><ul>" + "".join(f'<li><a href="{path}">{path}</a></li>' for path in menu) + "</ul></nav>"
    posts = [blog + name for name in "abc"]
    bodies = {"/": [], "/shop/": [f"{blog}a#part"], "/about/": [], blog: list("abc"), **{post: [] for post in posts}}
    return {
        path: page(
            nav + "".join(f'<a id="part" href="{href}">here</a>' for href in hrefs), title=path.rpartition(blog)[2]
        )
        for path, hrefs in (bodies | dict(more)).items()
    }


def shape(site):
    pages = {url: (site.pages[url].depth, site.pages[url].parent, set(site[url]) - {url}) for url in site}
    return pages, {(finding.check, finding.url) for finding in site.audit().findings if finding.severity != "info"}


def test_a_hub_in_the_menu(serve):
    url = serve(routes())
    site = sitegraph.crawl(url)
    assert "/hub/" in site.what_if(pages="/hub/").audit().orphans
    plan = site.what_if(pages={"/hub/": "Hub"}, add={"/hub/": "/blog/a"}, menu="/hub/")
    url.routes.update(routes(("/blog/", "/shop/", "/about/", "/hub/"), more={"/hub/": ["/blog/a"]}))
    assert shape(plan) == shape(sitegraph.crawl(url))
    assert site.diff(plan).added == [url + "hub/"]
    assert b"1 added" in site.diff(plan).render("svg")


def test_a_moved_section_keeps_its_facts(serve):
    url = serve(routes())
    site = sitegraph.crawl(url).with_columns(visits={"/blog/a": 7})
    before = site.render("json")
    site.what_if(move={"/blog/*": "/about/news/*"}).save("plan.db")
    plan = sitegraph.load("plan.db")
    url.routes.update(routes(("/about/news/", "/shop/", "/about/"), "/about/news/") | {"/blog/": redirect("/")})
    real = sitegraph.crawl(url)
    assert {key: set(ends) for key, ends in plan.items()} == {key: set(ends) for key, ends in real.items()}
    assert plan.audit().of("vague-link-text").keys() == real.audit().of("vague-link-text").keys() != set()
    post = plan.pages["/about/news/a"]
    assert (post.visits, post.text, plan.pages["/blog/a"].redirects_to) == (7, site.pages["/blog/a"].text, post.url)
    assert plan.pages["/about/news/"].parent == url + "about/"
    assert (len(site.diff(plan).moved), site.diff(plan).added) == (4, [])
    assert site.render("json") == before


def test_a_move_mends_links_to_its_new_url():
    site = Sitemap.from_links({"/": ["/a", "/b"], "/a": ["/"]}, statuses={"/b": 404}).what_if(move={"/a": "/b"})
    assert (site.audit().findings, site.pages["/b"].links_in) == ([], 1)


def test_a_section_is_removed_by_pattern():
    site = Sitemap.from_links({"/": ["/blog/", "/shop/"], "/blog/": POSTS, "/shop/": ["/", "/blog/a"]})
    assert len(site.what_if(remove="/blog/*").audit().broken_links) == 2
    clean = site.what_if(remove=[("/*", "/blog/*"), "/blog/*"])
    assert (len(clean), clean.audit().findings, len(site.diff(clean).gone)) == (2, [], 4)


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"pages": "/a"}, "a page already"),
        ({"move": {"/a": "/b"}}, "/b is taken"),
        ({"move": {"/x/*": "/y/*"}}, "No page lies"),
        ({"remove": "/x/*"}, "No page matches"),
        ({"menu": 5}, "menu takes"),
    ],
)
def test_plans_that_cannot_be_made(edits, words):
    with pytest.raises(SitegraphError, match=words):
        Sitemap.from_links({"/": ["/a", "/b"]}).what_if(**edits)


def test_a_fault_that_moves_with_its_page_is_neither_new_nor_fixed(serve):
    site = sitegraph.crawl(serve(routes(more={"/about/": ["/blog/b#nowhere"]})))
    assert site.audit().of("broken-anchor")
    changes = site.diff(site.what_if(move={"/blog/*": "/news/*"}))
    assert (changes.new_findings, changes.fixed_findings) == ([], [])
    assert changes.findings_not_compared == {"old": [], "new": []}
