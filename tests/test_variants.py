"""Sitemaps from elsewhere, of a section, and after imagined edits."""

import random

import networkx as nx
import pandas as pd
import pytest
from sites import Reply, faults, links, page, redirect, text, urlset

import sitegraph
from sitegraph import SitegraphError, Sitemap
from sitegraph.browser.programs import find_program
from sitegraph.model.kind_signs import signs_of
from sitegraph.model.page_facts import FACTS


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
    assert guides.audit().edits[0].action == "Change /shop/Delivery.html (404) to /shop/delivery.html"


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
    assert "breaking the page /blog/page/2/ cut off 3 pages" in str(changes)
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
        (lambda site: site.explain(None), "a path"),
        (lambda site: site.section(3), "a path"),
        (lambda site: site.explore(height="100%"), "number of pixels"),
        (lambda site: site.picture(colour="depth"), "Did you mean color"),
        (lambda site: site.write("report"), "Give it a suffix"),
        (lambda site: site.from_links(site, statuses={"/": "OK"}), "not an HTTP status"),
    ],
)
def test_a_wrong_argument_gets_its_remedy(call, words):
    with pytest.raises(SitegraphError, match=words):
        call(Sitemap.from_links({"/": ["/about"]}))


def test_links_from_elsewhere_are_judged_as_a_crawl_judges_them(serve):
    pages = {"/": ["docs/", "/old", "/barred", "/gone"], "/docs/": ["a.html"], "/docs/a.html": [], "/old": ["docs/"]}
    statuses = {"/old": 301, "/barred": 451, "/gone": 404}
    routes = {path: links(*hrefs) for path, hrefs in pages.items()}
    url = serve(routes | {"/old": redirect("docs/"), "/barred": Reply(status=451)})
    crawled, given = sitegraph.crawl(url), Sitemap.from_links(pages, start=url, statuses=statuses)
    assert dict(given) == dict(crawled) and given[url + "docs/"] == (url + "docs/a.html",)
    assert [(p.url, p.state, p.redirects_to) for p in given.pages.values()] == [
        (p.url, p.state, p.redirects_to) for p in crawled.pages.values()
    ]
    assert faults(given) == faults(crawled)


def test_a_redirect_with_no_target_is_no_page():
    site = Sitemap.from_links({"/": ["/old"]}, statuses={"/old": 301})
    assert (len(site), site.pages["/old"].state, site.audit().broken_links) == (1, "unverified", {})


def test_a_section_holds_no_page_outside_it(serve):
    url = serve(DOCS)
    docs = sitegraph.crawl(url).section("/docs/")
    assert [node for node in docs.graph if not node.startswith(url + "docs/")] == []
    for format in ("dot", "graphml"):
        assert f"{url}blog".encode() not in docs.render(format)


def test_a_section_and_a_what_if_keep_what_the_crawl_learned(serve):
    body = '<body class="guide"><h1 id="top">Guide</h1><p>Some words to read.<b></i><a href="/docs/b#top">B</a>'
    head = '<meta name="description" content="About A"><meta property="og:type" content="article">'
    url = serve(DOCS | {"/docs/a": page(body, head)})
    site = sitegraph.crawl(url, keep_text=True, markup=True, kinds={"archive": "/docs/b"})
    whole = site._crawl
    whole.sampled["?replytocom=*"] = 7
    number = whole.urls.ids[url + "docs/a"]
    for part in (site.section("/docs/"), site.what_if(add=[("/docs/a", "/docs/lost")])):
        crawl = part._crawl
        assert (crawl.sampled, crawl.options) == (whole.sampled, whole.options)
        changed = {
            name for name in FACTS if getattr(crawl.records[number], name) != getattr(whole.records[number], name)
        }
        assert changed <= {"roles", "links"}


@pytest.mark.skipif(not find_program(None), reason="no Chromium or Chrome is on the PATH")
def test_what_if_on_a_rendered_crawl(serve):
    script = '<script>document.body.append(Object.assign(document.createElement("a"), {href: "/made"}))</script>'
    url = serve({"/": links("/a", "/b", extra=script), "/a": links("/"), "/b": links("/"), "/made": links("/")})
    site = sitegraph.crawl(url, render=True)

    def only_by_script(site):
        return url.short(f.url for f in site.audit().findings if "script" in f.check and f.url != url)

    assert only_by_script(site) == only_by_script(site.what_if(remove=[("/", "/a")])) == ["/made"]
    assert only_by_script(site.what_if(add=[("/", "/made")])) == []
    assert only_by_script(site.what_if(add=[("/a", "/made")], remove="/b")) == []


def test_what_if_keeps_a_wikis_red_link_on_its_target(serve):
    red = '<p><a class="wikilink2" href="/wiki/Unwritten">Unwritten</a>'
    url = serve({"/": links("/a", "/b", extra=red + '<a href="/c">C</a>'), "*": lambda _: links("/")})
    site = sitegraph.crawl(url)
    for each in (site, site.what_if(remove=[("/", "/a")])):
        record = each._crawl.records[each._crawl.start]
        assert [each._crawl.urls[record.target_ids[at]] for at in signs_of(record).missing] == [url + "wiki/Unwritten"]
