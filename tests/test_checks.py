"""Each check finds its fault, and leaves alone what only looks like one."""

from pathlib import Path
from zipfile import ZipFile

import pytest
from sites import Reply, links, page, redirect, text, urlset

import sitegraph
from sitegraph.crawler.steps.soft_404_probe import PROBE

NOINDEX = '<meta name="robots" content="noindex">'


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def hreflang(*hrefs):
    return "".join(f'<link rel="alternate" hreflang="x{n}" href="{href}">' for n, href in enumerate(hrefs))


@pytest.fixture
def found(serve):
    """The findings of one check on a site, as {path: detail}, or (detail, fix) where there is a fix."""

    def crawl(check, routes, **controls):
        url = serve(routes)
        findings = sitegraph.crawl(url, **controls).audit().of(check)
        return {url.short([u])[0]: (f.detail, *url.short([f.fix])) if f.fix else f.detail for u, f in findings.items()}

    return crawl


REDIRECTS = {
    "/": links("/moved", "/twice", "/latest", "/then-latest", "/part", "/out"),
    "/moved": redirect("/new"),
    "/twice": redirect("/moved", 308),
    "/latest": redirect("/new", 302),
    "/then-latest": redirect("/latest"),
    "/part": redirect("/new#a"),
    "/out": redirect("https://other.example/"),
    "/new": links("/", extra='<p id="a">'),
}


def test_only_a_permanent_redirect_within_the_site_calls_for_an_edit(found):
    assert found("redirected-link", REDIRECTS) == {"/moved": ("301", "/new"), "/part": ("301", "/new#a")}


def test_a_chain_is_mended_as_far_as_it_is_permanent(found):
    assert found("redirect-chain", REDIRECTS) == {
        "/twice": ("308 to /moved, 301 to /new", "/new"),
        "/then-latest": ("301 to /latest, 302 to /new", "/latest"),
    }


def test_a_folder_cannot_tell_whether_its_host_adds_slashes(folder):
    files = {"index.html": links("docs"), "docs/index.html": links("/", head=canonical("/docs"))}
    assert sitegraph.crawl(folder(files)).audit().findings == []


def test_canonical_links(found):
    named = {"a": "/gone", "b": "/moved", "c": "/hidden", "d": "/e", "e": "/", "self": "/self", "fine": "/"}
    site = {f"/{name}": links("/", head=canonical(href)) for name, href in named.items()}
    site |= {"/": links(*site, "/two"), "/moved": redirect("/"), "/hidden": page(head=NOINDEX)}
    site["/two"] = links("/", head=canonical("/two") + canonical("/self"))
    assert found("bad-canonical", site) == {
        "/gone": "404",
        "/moved": ("301 to /", "/"),
        "/hidden": "marked noindex",
        "/e": ("its canonical link names /", "/"),
        "/two": "one of several on the page",
        "/self": "one of several on the page",
    }


def test_hreflang_links(found):
    site = {
        "/": links("/de", "/fr", head=hreflang("/", "/de", "/fr", "/it", "/es", "/pick")),
        "/de": links("/", head=hreflang("/", "/de")),
        "/fr": links("/"),
        "/es": redirect("/de"),
        "/pick": redirect("/", 302),
    }
    assert found("bad-hreflang", site) == {"/fr": "does not link back", "/it": "404", "/es": ("301 to /de", "/de")}


def test_mixed_content_is_what_is_loaded_and_not_what_is_linked(folder):
    loaded = '<script src="http://cdn.example/a.js"></script><img src="http://shop.example/a.png">'
    safe = '<img src="//cdn.example/b.png"><img src="http://localhost:1/dev.png">'
    root = folder({"index.html": links("http://other.example/", extra=loaded + safe), "a.png": ""})
    mixed = sitegraph.crawl(root, base_url="https://shop.example").audit().of("mixed-content")
    assert {url: finding.fix for url, finding in mixed.items()} == {
        "http://cdn.example/a.js": "",
        "http://shop.example/a.png": "https://shop.example/a.png",
    }
    assert sitegraph.crawl(root, base_url="http://shop.example").audit().of("mixed-content") == {}


SITEMAP = {
    "/": links("/listed", "/omitted", "/hidden", "/copy", "/omitted?sort=a", "/unlisted-hidden"),
    "/robots.txt": text("User-agent: *\nDisallow: /barred"),
    "/sitemap.xml": urlset("/", "/listed", "/gone", "/moved", "/hidden", "/copy", "/barred", "/private"),
    "/moved": redirect("/listed"),
    "/hidden": page(head=NOINDEX),
    "/unlisted-hidden": page(head=NOINDEX),
    "/copy": page(head=canonical("/listed")),
    "/private": Reply(status=403),
    "/gone": Reply(status=404),
    "*": lambda _: links("/"),
}


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ("sitemap-broken", ["/gone"]),
        ("sitemap-redirected", ["/moved"]),
        ("sitemap-not-indexable", ["/barred", "/copy", "/hidden"]),
        ("sitemap-omission", ["/omitted"]),
    ],
)
def test_xml_sitemap_entries(found, check, expected):
    assert sorted(found(check, SITEMAP)) == expected


def test_nothing_is_omitted_while_an_xml_sitemap_is_unread(found):
    site = SITEMAP | {"/robots.txt": text("Sitemap: {site}/second.xml"), "/second.xml": Reply(status=403)}
    assert found("sitemap-omission", site) == {}


def test_a_staging_copy_is_indexable_though_it_names_the_live_site(found):
    site = {"/": links("/a"), "/a": page(head=canonical("https://live.example/a")), "/sitemap.xml": urlset("/a")}
    assert (found("sitemap-not-indexable", site), list(found("dead-end", site))) == ({}, ["/a"])


def test_titles_and_dead_ends_spare_what_no_visitor_meets_as_a_page(found):
    site = {
        "/": links("/bare", "/hidden", "/onward", extra='<iframe src="/framed"></iframe>'),
        "/bare": '<svg><title>Icon</title></svg><a href="#top">Top</a><a href="https://other.example/">Away</a>',
        "/hidden": NOINDEX,
        "/framed": "<p>A widget",
        "/onward": links("/bare"),
    }
    assert list(found("missing-title", site)) == list(found("dead-end", site)) == ["/bare"]


def test_duplicates(found):
    same, shared = links("/", title="Same"), links("/", title="Shared", head=canonical("/c1"))
    site = {"/a": same, "/a-copy": same, "/a?ref=1": same, "/c1": shared, "/c2": shared}
    site |= {path: links("/", extra=path, title="News") for path in ("/news", "/news/page/2", "/press")}
    site |= {path: links("/", extra=path, title="FAQ", head=hreflang("/en", "/de")) for path in ("/en", "/de")}
    site["/"] = links(*site)
    assert found("duplicate-page", site) == {"/a-copy": "the same as /a"}
    assert found("duplicate-title", site) == {"/news": 'titled "News"', "/press": 'titled "News"'}


def test_deep_pages(found):
    site = {f"/{n or ''}": links(f"/{n + 1}") for n in range(6)}
    assert found("deep-page", site) == {"/4": "4 clicks from the start", "/5": "5 clicks from the start"}
    assert list(found("deep-page", site, click_goal=4)) == ["/5"]


def test_an_island_is_named_by_the_page_that_leads_to_the_rest(serve):
    lost = {"/hub": links("/a", "/b"), "/a": links("/b"), "/b": links("/a", "/", "/c"), "/alone": links("/")}
    url = serve({"/": page(), "/c": links("/unlisted"), "/unlisted": page(), "/sitemap.xml": urlset(*lost), **lost})
    audit = sitegraph.crawl(url).audit()
    assert {u: url.short(f.related) for u, f in audit.of("island").items()} == {
        url + "hub": ["/a", "/b", "/c", "/unlisted"]
    }
    assert url.short(audit.orphans) == sorted(lost)


def test_a_soft_404_is_known_by_a_made_up_url(found):
    def sorry(request):
        return links("/", title="Hoppla", extra=f"Nichts unter {request.path}")

    site = {"/": links("/lost", "/real"), "/real": links("/"), "/lost": sorry, "/" + PROBE: sorry}
    assert found("soft-404", site) == {"/lost": "answers just as a made-up URL does"}


def test_a_site_that_sends_what_it_lacks_home(found):
    site = {path: redirect("/", 302) for path in ("/lost", "/home", "/index.php", "/" + PROBE)}
    site |= {"/": links("/lost", "/home", "/index.php", "/moved"), "/moved": redirect("/new"), "/new": page()}
    assert list(found("soft-404", site)) == ["/lost"]


@pytest.mark.parametrize(
    ("path", "title", "is_soft"),
    [
        ("/a", "Page not found | Shop", True),
        ("/a", "Shop - 404", True),
        ("/a", "Error 404: Not Found", True),
        ("/a", "How to fix a page not found error", False),
        ("/a", "Peugeot 404", False),
        ("/http/status/404", "404 Not Found - HTTP", False),
    ],
)
def test_a_title_that_says_not_found(found, path, title, is_soft):
    assert bool(found("soft-404", {"/": links(path), path: links("/", title=title)})) == is_soft


def test_an_applications_shell_is_no_soft_404(found):
    shell = page('<div id="app"></div>', title="App")
    assert found("soft-404", {"*": shell, "/" + PROBE: shell, "/sitemap.xml": urlset("/pricing")}) == {}


def test_the_probe_obeys_filters_and_robots(serve):
    for routes, controls in (({}, {"include": "/$"}), ({"/robots.txt": text("User-agent: *\nDisallow: /s")}, {})):
        url = serve({"/": page(), **routes})
        sitegraph.crawl(url, **controls)
        assert not [request for request in url.requests if PROBE in request.path]


def test_a_migration(serve, tmp_path):
    old = {f"/old{n}": redirect("/") for n in range(3)} | {"/one": redirect("/new"), "/two": redirect("/one")}
    url = serve({"/": links("/new"), "/new": links("/"), **old})
    (tmp_path / "old.csv").write_text("page,clicks\n/New,9\n" + "".join(f"{path},1\n" for path in old))
    site = sitegraph.crawl(url, urls="old.csv")
    audit = site.audit()
    assert [(f.check, *url.short([f.url])) for f in audit.findings] == [
        ("listed-broken", "/New"),
        *(("redirect-to-home", f"/old{n}") for n in range(3)),
        ("redirect-chain", "/two"),
    ]
    assert audit.listed[-1] == (url + "two", "old.csv", 1, 200, url + "new", 2)
    assert audit.edits[0].action == "Redirect /New (404) to /new"
    assert "5 redirected (1 more than once, 3 to the home page), 1 failing." in site.summary()


def test_listed_urls_are_checked_whatever_the_depth(serve, tmp_path):
    url = serve({"/": links("/a"), "/a": links("/b"), "/old": redirect("/b"), "/b": links("/c")})
    (tmp_path / "old.txt").write_text("/old")
    audit = sitegraph.crawl(url, urls="old.txt", depth=0).audit()
    assert [(row.lands_on, row.status) for row in audit.listed] == [(url + "b", 200)]
    assert (url.short(audit.not_reached), "/c" in url.paths) == (["/b"], False)


def test_an_image_that_answers_with_a_page_is_missing(serve):
    url = serve({"/": links("/wiki/File:a.png", extra='<img src="/hero.png">'), "*": lambda _: page()})
    findings = sitegraph.crawl(url).audit().of("soft-404")
    assert list(findings) == [url + "hero.png"]


def test_one_redirect_of_a_migration_leaves_the_guesses_for_the_rest(serve):
    shop = {f"/shop/{name}/": links("/", title=name) for name in ("kenya-aa", "colombia-huila", "robusta")}
    url = serve({"/": links(*shop), **shop, "/products/robusta.html": redirect("/shop/robusta/")})
    Path("old.txt").write_text("/products/robusta.html\n/products/kenya-aa.html\n/products/colombia-huila.html\n")
    broken = sitegraph.crawl(url, urls="old.txt").audit().of("listed-broken").values()
    assert url.short(each.fix for each in broken) == ["/shop/colombia-huila/", "/shop/kenya-aa/"]


def test_a_search_that_looks_like_a_path_is_no_page(serve):
    with ZipFile("export.zip", "w") as export:
        export.writestr("Queries.csv", "Top queries,Clicks\n/r/coffee,2\nbeans,1\n")
        export.writestr("Pages.csv", "Top pages,Clicks\n/,5\n")
    url = serve({"/": page()})
    assert [each.url for each in sitegraph.crawl(url, urls="export.zip").audit().listed] == [url]
