"""Descriptions, headings, and links as search engines read them."""

import csv
import json
from pathlib import Path

import pytest
from sites import links, page, redirect, urlset

import sitegraph
from sitegraph.report import tables


def described(text, heading="Heading"):
    return links("/", head=f'<meta name="description" content="{text}">' if text else "", extra=f"<h1>{heading}</h1>")


def blog(serve, posts, **others):
    pages = {f"/posts/{n}": body for n, body in enumerate(posts)} | {f"/{name}": body for name, body in others.items()}
    home = links(*pages, head='<meta name="description" content="Home">', extra="<h1>Home</h1>")
    return serve({"/": home, **pages})


def actions(site, check):
    return [edit.action for edit in site.audit().edits if edit.check == check]


def test_descriptions_and_headings_are_one_edit_each_by_segment(serve):
    posts = [described(""), described(""), described("Same"), described("Same"), described("Own", "")]
    hidden = links("/", head='<meta name="robots" content="noindex">')
    site = sitegraph.crawl(blog(serve, posts, thanks=hidden))
    assert [edit.action for edit in site.audit().edits] == [
        "Write a meta description for 2 of 5 posts, such as /posts/0",
        "Write distinct meta descriptions for 2 of 5 posts, such as /posts/2",
        "Give an <h1> with text to /posts/4 (1 of 5 posts)",
    ]


@pytest.mark.parametrize(("text", "check"), [("", "missing-description"), ("A blog", "duplicate-description")])
def test_a_templates_fault_is_one_finding_and_its_first_page_does_not_fix_it(serve, text, check):
    url = blog(serve, [described(text) for _ in range(30)])
    before = sitegraph.crawl(url)
    [finding] = before.audit().findings
    assert (finding.check, finding.stands_for, finding.share) == (check, 30, "all 30 posts")
    before.write("pages.csv")
    rows = csv.DictReader(Path("pages-findings.csv").read_text("utf-8-sig").splitlines())
    posts = [f"{url}posts/{n}" for n in range(30)]
    assert sorted(row["url"] for row in rows) == sorted([finding.url, *finding.related]) == sorted(posts)
    before.write("known.json")
    url.routes["/posts/0"] = described("Own")
    assert sitegraph.crawl(url, baseline="known.json").audit().baseline.fixed == []


def test_what_was_not_recorded_is_neither_found_nor_passed(serve):
    site = sitegraph.crawl(blog(serve, [described("") + '<a href="/posts/1">here</a>', described("Own")]))
    for record in site._crawl.records.values():
        record.description = record.weak_links = None
    audit = sitegraph.audit.Audit(sitegraph.graph.site_graph.SiteGraph(site._crawl))
    assert not audit.findings and {"missing-description", "vague-link-text"}.isdisjoint(audit.passed)


WEAK = ("empty-link-text", "vague-link-text", "nofollow-link", "tracked-link", "staging-link")
FAR = '<a href="/">Home</a>' * 8


@pytest.mark.parametrize(
    ("body", "check"),
    [
        ('<a href="/a"><img src="/a"></a>', "empty-link-text"),
        ('<a href="/a"><img src="/a" alt="A"></a>', None),
        ('<a href="/a"><svg aria-label="A"></svg></a>', None),
        ('<a href="/a" aria-labelledby="x"></a>', None),
        ('<a href="/a"><img src="/a"></a><a href="/a" rel="bookmark">A post</a><a href="/a">Read more</a>', None),
        ('<a href="/a">Click here</a>', "vague-link-text"),
        ('<a href="/a">cliquez ici</a>', "vague-link-text"),
        ('<a href="/a">Weiterlesen »</a>', "vague-link-text"),
        (f'<a href="/a">In the menu</a>{FAR}<a href="/a">here</a>', "vague-link-text"),
        ('<a href="/a">Read more about A</a>', None),
        ('<a href="#top">here</a><a href="https://example.com/">here</a>', None),
        ('<a href="/a" rel="nofollow">A</a>', "nofollow-link"),
        ('<a href="/a" rel="nofollow">Choose</a><a href="/a">A</a>', None),
        ('<a href="/a" rel="ugc nofollow">A</a>', None),
        ('<a href="/latest" rel="nofollow">Last post</a>', None),
        ('<a href="/a?utm_source=blog">A</a>', "tracked-link"),
        ('<a href="https://example.com/?utm_source=blog">A</a>', None),
        ('<a href="https://staging.example.com/a">A</a><a href="/a">A</a>', "staging-link"),
        ('<a href="https://staging.shop.invalid/b">B</a>', "staging-link"),
        ('<a href="https://acme-staging.example.com/directory">Their test server</a>', None),
        ('<a href="https://dev.example.com/a">Their portal</a><a href="/a">A</a>', None),
    ],
)
def test_weak_links(serve, body, check):
    site = sitegraph.crawl(serve({"/": page(body), "/a": links("/"), "/latest": redirect("/a", 302)}))
    found = [finding for finding in site.audit().findings if finding.check in WEAK]
    assert [finding.check for finding in found] == ([check] if check else [])
    assert all(len(finding.links) == 1 for finding in found)


def test_weak_links_are_one_edit_and_fixed_once_reworded(serve):
    url = serve({"/": page('<a href="/a">here</a><a href="/b">Read more</a>'), "/a": links("/"), "/b": links("/")})
    site = sitegraph.crawl(url)
    assert actions(site, "vague-link-text") == ["Write descriptive anchor text for 2 links, such as that to /a"]
    site.write("known.json")
    url.routes["/"] = page('<a href="/a">Prices</a><a href="/b">Read more</a>')
    assert sitegraph.crawl(url, baseline="known.json").audit().baseline.fixed == [("vague-link-text", url + "a")]


def test_a_link_in_the_text_to_a_menus_page_is_content_and_its_words_are_listed(serve):
    pages = {f"/{n}": links("/", "/contact") for n in range(6)} | {"/contact": links("/", "/contact")}
    pages["/0"] += '<a href="/contact">write to us</a>'
    url = serve({"/": links(*pages), **pages})
    site = sitegraph.crawl(url, structure=True)
    rows = [row for row in tables.table(site._graph, site.audit(), "links").rows() if row[0] == url + "0"]
    assert [(row[4], row[-1]) for row in rows] == [
        ("to /", "menu"),
        ("to /contact", "menu"),
        ("write to us", "content"),
    ]
    expected = [("to /contact", "menu", 7), ("write to us", "content", 1)]
    assert site.explain("/contact").anchor_texts == expected
    assert [row[1:] for row in tables.table(site._graph, site.audit(), "anchors").rows() if "con" in row[0]] == expected
    [contact] = (each for each in json.loads(site.render("json"))["pages"] if each["url"] == url + "contact")
    assert [tuple(each.values()) for each in contact["anchor_texts"]] == expected


def test_content_that_only_a_later_page_links_to(serve):
    pages = {"/": links("/blog/"), "/blog/": links("/new", "/blog/page/2/", title="Blog")}
    pages |= {"/blog/page/2/": links("/old", "/cited", title="Blog"), "/new": links("/cited")}
    url = serve(pages | {"/old": links("/"), "/cited": links("/")})
    assert url.short(sitegraph.crawl(url).audit().of("archive-only-page")) == ["/old"]
    assert not sitegraph.crawl(url, exclude=["/new"]).audit().of("archive-only-page")


@pytest.mark.parametrize(("stock", "empty"), [(2, ["/category/hammocks/"]), (0, [])])
def test_an_empty_category_among_full_ones(serve, stock, empty):
    names = ["tents", "stoves", "hammocks"]
    bar = ["/", *(f"/category/{name}/" for name in names)]
    goods = {name: [f"/{name}-{n}" for n in range(0 if name == "hammocks" else stock)] for name in names}
    pages = {f"/category/{name}/": links(*bar, *goods[name]) for name in names}
    url = serve({"/": links(*bar), **pages, "*": lambda _: links("/")})
    assert url.short(sitegraph.crawl(url).audit().of("empty-category")) == empty


def test_a_suggested_link_comes_from_the_same_topic_and_not_from_an_index(serve):
    posts = {f"/posts/{n}": links("/") for n in range(40)}
    posts["/posts/7"] = links("/", title="Choosing winter tyres")
    pages = {
        "/": links("/posts/"),
        "/posts/": links(*posts),
        "/posts/lost": links("/posts/", title="Fitting winter tyres"),
    }
    url = serve(pages | posts | {"/sitemap.xml": urlset("/posts/lost")})
    [link] = sitegraph.crawl(url).audit().suggested_links
    assert (link.source, link.target) == (url + "posts/7", url + "posts/lost")
