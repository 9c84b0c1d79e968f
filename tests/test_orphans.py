"""Known URLs, aliases, and what can be claimed about unlinked pages."""

import gzip

import pytest
from sites import Reply, links, page, redirect, text, urlset

import sitegraph
from sitegraph.parse import xml_sitemap


def test_orphans_and_islands(serve):
    url = serve({"/": links("/a"), "/i": links("/j", "/gone"), "/j": links("/i"), "/gone": None, "*": lambda _: page()})
    url.routes["/sitemap.xml"] = urlset("/", "/a", "/i", "/j", "/lone", "/gone", "https://other.example/")
    audit = sitegraph.crawl(url).audit()
    assert url.short(audit.orphans) == ["/i", "/j", "/lone"]
    assert audit.orphans[url + "lone"].detail == "listed in /sitemap.xml"
    assert url.short(audit.broken_links) == ["/gone"]


def test_without_known_urls_orphans_cannot_be_detected(serve):
    site = sitegraph.crawl(serve({"/": page()}))
    assert not site.audit().can_detect_orphans
    assert "Orphans cannot be detected" in site.summary()


@pytest.mark.parametrize(("exclude", "check"), [((), "orphan-page"), ("/barred", "not-reached")])
def test_ignoring_a_lost_page_does_not_make_it_reached(serve, exclude, check):
    url = serve({"/": links("/barred"), "/barred": page(), "/lost": page(), "/sitemap.xml": urlset("/", "/lost")})
    site = sitegraph.crawl(url, exclude=exclude, ignore=check)
    assert site.audit().ignored == {check: 1}
    assert "No orphans" not in site.summary()


def test_pages_that_are_unlinked_but_no_orphans(serve):
    same = page(title="Docs")
    url = serve(
        {
            "/": links("/docs/index.html", "/old", "/copy", "/about/"),
            "/docs/": same,
            "/docs/index.html": same,
            "/old": redirect("/new"),
            "/about": redirect("/about/"),
            "/copy": page(head='<link rel="canonical" href="/original">'),
            "/hidden": page(head='<meta name="robots" content="NOINDEX,follow">'),
            "/terms.pdf": text("%PDF", "application/pdf"),
            "/sitemap.xml": urlset("/docs/", "/new", "/about", "/original", "/hidden", "/404.html", "/terms.pdf"),
            "*": lambda _: page(),
        }
    )
    audit = sitegraph.crawl(url).audit()
    assert (audit.orphans, url.short(audit.unlinked)) == ({}, ["/404.html", "/hidden"])


def test_a_stub_for_an_old_address_of_the_start_page_is_no_orphan(folder):
    stub = '<link rel="canonical" href="index.html"><a href="index.html">Home</a>'
    audit = sitegraph.crawl(folder({"index.html": "<title>Home</title>", "overview.html": stub})).audit()
    assert (audit.orphans, len(audit.unlinked)) == ({}, 1)


def test_aliases_are_one_page_under_the_shorter_url(serve):
    same = links("/", title="List")
    url = serve({"/": links("/l?a=1", "/l", "/l?a=2", "/twin"), "/l?a=2": page(), "*": same})
    site = sitegraph.crawl(url)
    assert url.short(site) == url.short([url, *site[url]]) == ["/", "/l", "/l?a=2", "/twin"]
    assert site.pages[url + "l?a=1"].alias_of == url + "l"


def test_a_limit_leaves_known_pages_not_reached_and_unfetched(serve):
    url = serve({"/": links("/1"), "/1": links("/2"), "/2": links("/3"), "/sitemap.xml": urlset("/2", "/3")})
    audit = sitegraph.crawl(url, depth=1).audit()
    assert [(f.check, f.url, f.detail) for f in audit.not_reached.values()] == [
        ("not-reached", url + "3", "no link seen within 1 click")
    ]
    assert "/3" not in url.paths


@pytest.mark.parametrize(
    ("routes", "controls"),
    [
        ({"/robots.txt": text("User-agent: *\nDisallow: /hub")}, {}),
        ({"/hub": Reply(status=403)}, {}),
        ({"/hub": Reply(status=500)}, {"retries": 0}),
        ({"/hub": page("x" * 3000)}, {"max_size": 2000}),
        ({}, {"exclude": "/hub"}),
        ({"/hub": redirect("/hub?token=1")}, {}),
    ],
)
def test_a_blind_spot_makes_an_orphan_only_possible(serve, routes, controls):
    url = serve({"/": links("/hub"), "/lost": page(), "/sitemap.xml": urlset("/lost"), **routes})
    site = sitegraph.crawl(url, **controls)
    assert site.complete
    assert not site.audit().orphans
    assert site.audit().not_reached[url + "lost"].detail == "possible orphan: 1 page could not be read"


def test_barred_files_and_actions_are_no_blind_spots(serve):
    url = serve({"/": links("/a.pdf", "/?add-to-cart=1"), "/lost": page(), "/sitemap.xml": urlset("/lost")})
    assert url.short(sitegraph.crawl(url, exclude="*.pdf").audit().orphans) == ["/lost"]


def test_sitemaps_named_by_robots_txt_and_by_an_index(serve):
    names = ("index.xml", "part.xml", "gone.xml")
    index = "".join(f"<sitemap><loc>{{site}}/{name}</loc></sitemap>" for name in names)
    url = serve({"/": page(), "/a": page(), "/robots.txt": text("Sitemap: /index.xml"), "/part.xml": urlset("/a")})
    url.routes["/index.xml"] = text(f"<sitemapindex>{index}</sitemapindex>")
    site = sitegraph.crawl(url)
    assert url.short(site.audit().orphans) == ["/a"]
    assert url.paths.count("/index.xml") == 1
    assert "The XML sitemap /gone.xml could not be read (404)." in site.summary()


@pytest.mark.parametrize("broken", [Reply(status=500), text("<urlset><url><loc>", "text/xml")])
def test_a_good_list_does_not_make_up_for_an_unreadable_sitemap(serve, tmp_path, broken):
    (tmp_path / "list.txt").write_text("/a\n")
    url = serve({"/": links("/a"), "/a": page(), "/sitemap.xml": broken})
    sitegraph.crawl(url, urls=tmp_path / "list.txt", retries=0, save=tmp_path / "a.db")
    assert "Orphans may have been missed" in sitegraph.load(tmp_path / "a.db").summary()
    url.routes["/sitemap.xml"] = None
    assert "No orphans among" in sitegraph.crawl(url, urls=tmp_path / "list.txt").summary()


def test_a_list_that_is_cut_short_may_hide_orphans(serve, tmp_path):
    (tmp_path / "list.gz").write_bytes(gzip.compress(b"/a\n" + b"# padding\n" * 200_000)[:-20])
    site = sitegraph.crawl(serve({"/": links("/a"), "/a": page()}), urls=tmp_path / "list.gz")
    assert "Orphans may have been missed" in site.summary()


def test_a_sitemap_of_another_site_is_said_to_be_so(serve):
    url = serve({"/": page(), "/sitemap.xml": urlset("https://live.example/a")})
    assert "lists only URLs outside this site, such as https://live.example/" in sitegraph.crawl(url).summary()


LISTED = "https://a.example/?x=1&y=2"
URLSET = '<urlset xmlns="s" xmlns:i="i"><url><i:image><i:loc>no</i:loc></i:image><loc>{}</loc></url></urlset>'


@pytest.mark.parametrize(
    "body",
    [
        URLSET.format(LISTED.replace("&", "&amp;")).encode(),
        URLSET.format(LISTED).encode(),
        URLSET.format(f"\n <![CDATA[{LISTED}]]> ").encode("utf-16"),
        b'\xef\xbb\xbf\n\n<?xml version="1.0"?>' + URLSET.format(LISTED).encode()[:-9],
        b"<br><b>Warning</b>: oops<br>" + URLSET.format(LISTED).encode(),
        gzip.compress(URLSET.format(LISTED).encode()),
        f"# mine\r\n{LISTED} \r\n\r\n".encode(),
        f"<rss><channel><link>no</link><item><link>{LISTED}</link></item></channel></rss>".encode(),
        f'<feed xmlns="a"><entry><link rel="edit" href="no"/><link href="{LISTED}"/></entry></feed>'.encode(),
    ],
)
def test_forms_of_sitemap(body):
    assert xml_sitemap.read(body) == ([LISTED], [])


@pytest.mark.parametrize("body", [b"", b"\x1f\x8bjunk", b"<html><p>Oops<br>\nhttps://a.example/", bytes(range(256))])
def test_junk_lists_nothing(body):
    assert xml_sitemap.read(body) == ([], [])


def test_an_orphan_names_all_that_lists_it(serve, tmp_path):
    robots = "Sitemap: /posts.xml\nSitemap: /news.xml"
    maps = {"/robots.txt": robots, "/posts.xml": urlset("/", "/lone"), "/news.xml": urlset("/lone")}
    url = serve({"/": links(), "/lone": links("/"), "/old": redirect("/lone"), **maps})
    lists = {tmp_path / "views.txt": "/lone", tmp_path / "clicks.txt": "/lone", tmp_path / "was.txt": "/old"}
    for file, path in lists.items():
        file.write_text(path)
    site = sitegraph.crawl(url, urls=list(lists), save=tmp_path / "crawl.db")
    every = "/news.xml, /posts.xml, clicks.txt, views.txt and was.txt"
    for each in (site, sitegraph.load(tmp_path / "crawl.db")):
        assert each.audit().orphans[url + "lone"].detail == f"listed in {every}"
        assert f"Listed in {every}." in str(each.explain("/lone"))


def test_xml_sitemaps_are_read_beside_a_long_crawl_and_still_find_the_orphan(serve):
    paths = [f"/{n}" for n in range(200)]
    routes = {"/": links(*paths), "/sitemap_index.xml": urlset("/lost", "/199"), "/lost": page()}
    url = serve(routes | {path: page() for path in paths})
    assert list(sitegraph.crawl(url, concurrency=2).audit().orphans) == [url + "lost"]
    asked = [request.path for request in url.requests]
    assert asked.index("/sitemap_index.xml") < asked.index("/199")
