"""What pages load or advertise, besides their plain links."""

import gzip
import json

import pytest
from sites import Reply, faults, links, page, text, urlset

import sitegraph

pytestmark = pytest.mark.usefixtures("quick_retries")
PNG = text("png", "image/png")


def found(url, site=None):
    return {url.short([finding.url])[0]: finding.check for finding in faults(site or sitegraph.crawl(url))}


def svg(body):
    return text(f'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg">{body}</svg>', "image/svg+xml")


@pytest.mark.parametrize(
    "html",
    [
        '<img data-src="/gone.png">',
        '<img data-lazy-srcset="gone.png 2x">',
        "<div data-bg=\"url('/gone.png')\"></div>",
        '<table><tr><td background="gone.png"></table>',
        '<meta property="og:image" content="{site}/gone.png">',
        '<link rel="alternate" type="application/atom+xml" href="/gone.png">',
        '<div style="--photo: url(/gone.png)"></div>',
        "<style>p { --photo: url(gone.png); background: var(--photo) }</style>",
    ],
)
def test_a_missing_file_is_found(serve, html):
    assert found(serve({"/": page(html)})) == {"/gone.png": "broken-link"}


@pytest.mark.parametrize(
    "html",
    [
        '<img data-src="/photo_{width}x.jpg"><img data-src="holder.js/10x10"><img data-original="17">',
        '<div data-bg="dark" background="a.png"></div><table background="red"></table>',
        '<meta property="og:image" content="None"><meta property="og:image:alt" content="a.png">',
        '<link rel="alternate" type="application/json+oembed" href="/oembed">',
        '<div style="--photo: url(../a.png)"></div>',
        '<a href="#print" onclick="print(); return false">Print</a>',
        '<a href="#fn">1</a><p id="user-content-fn"><script>mend()</script>',
    ],
)
def test_what_no_browser_looks_for_is_no_fault(serve, html):
    assert found(serve({"/": page(html)})) == {}


def test_a_fragment_that_no_script_handles(serve):
    html = '<a href="#a" onclick="count()">a</a><a href="#fn">1</a><p id="user-content-fn">'
    url = serve({"/": page(html + '<script type="application/ld+json">{}</script>')})
    assert found(url) == {"/#a": "broken-anchor", "/#fn": "broken-anchor"}


def test_only_the_start_pages_feeds_are_checked(serve):
    feed = '<link rel="alternate" type="application/rss+xml" href="feed">'
    assert found(serve({"/": links("/post/", head=feed), "/post/": page(head=feed)})) == {"/feed": "broken-link"}


@pytest.mark.parametrize("type", ["application/manifest+json", "application/json", "application/octet-stream"])
def test_a_manifests_icons(serve, type):
    manifest = json.dumps({"start_url": "/app", "icons": [{"src": "gone.png"}, {"src": 1}, None]})
    url = serve({"/": page(head='<link rel="manifest" href="/m/app.webmanifest">')})
    url.routes["/m/app.webmanifest"] = text(manifest, type)
    assert found(url) == {"/m/gone.png": "broken-link"}


def test_an_svg_has_links_only_where_it_is_a_document(serve, tmp_path):
    url = serve({"/": links("/1", extra='<img src="/a.svg"><img src="/b.svg">'), "/1": links("/2"), "/api": page()})
    url.routes |= {"/2": Reply(page('<object data="/a.svg"></object>'), delay=0.1), "/sitemap.xml": urlset("/api")}
    url.routes["/a.svg"] = svg('<a xlink:href="api"><text>API</text></a><image href="gone.png"/>')
    url.routes["/b.svg"] = svg('<image href="unseen.png"/>')
    site = sitegraph.crawl(url)
    assert found(url, site) == {"/gone.png": "broken-link"}
    assert site.pages[url + "api"].depth == 3


def test_link_headers_count_as_tags_do(serve):
    header = '</x>; rel=canonical; anchor="/other", <cap>; title="a, <b>"; REL="canonical"'
    sale = Reply(page(head='<base href="/else/">'), headers={"Link": header})
    url = serve({"/": links("/sale"), "/sale": sale, "/cap": page(), "/sitemap.xml": urlset("/cap")})
    assert found(url) == {} and "/x" not in url.paths


def test_rel_next_is_followed_but_is_no_click(serve):
    url = serve({"/": page(head='<link rel="next" href="/more">'), "/more": links("/post"), "/post": page()})
    url.routes["/sitemap.xml"] = urlset("/post")
    site = sitegraph.crawl(url)
    assert found(url, site) == {} and not site[url] and url + "more" in site


def test_a_broken_rel_next(serve):
    assert found(serve({"/": page(head='<link rel="next" href="/more">')})) == {"/more": "broken-link"}


def test_what_is_only_advertised_is_no_mixed_content(tmp_path):
    head = '<meta property="og:image" content="http://a.example/card.png">'
    (tmp_path / "index.html").write_text(page('<img src="http://a.example/photo.png">', head))
    findings = sitegraph.crawl(tmp_path, base_url="https://site.example/").audit().findings
    assert [each.url for each in findings if each.check == "mixed-content"] == ["http://a.example/photo.png"]


def test_what_google_would_index(serve, tmp_path):
    canonical = '<link rel="canonical" href="/">'
    pages = {
        "/google": page(head='<meta name="googlebot" content="noindex">'),
        "/bing": page(head='<meta name="bingbot" content="noindex">'),
        "/body": page("<p>" + canonical),
        "/pixel": page(head='<noscript><img src="data:,"></noscript>' + canonical),
        "/a[1]": page(),
    }
    url = serve({"/": links(*pages), **pages})
    sitegraph.crawl(url).write(tmp_path / "out.xml", "xml-sitemap")
    entries = (tmp_path / "out.xml").read_text().split(f"<loc>{url}")[1:]
    assert [entry.partition("<")[0] for entry in entries] == ["", "a%5B1%5D", "bing", "body"]


@pytest.mark.parametrize("twin", ["/guide/", "/Guide", "/guide.html", "/guide/index.html"])
def test_another_spelling_with_the_same_bytes_is_no_orphan(serve, twin):
    guide = page()
    url = serve({"/": links("/guide"), "/guide": guide, twin: guide, "/copy": guide})
    url.routes["/sitemap.xml"] = urlset(twin, "/copy")
    assert found(url) == {"/copy": "orphan-page"}


@pytest.mark.parametrize(
    "stub",
    [
        '<meta http-equiv="refresh" content="0; url=/new">',
        '<script>window.location.replace("/new" + location.hash);</script>',
        "<script>setTimeout(function () { location.href = '/new' }, 500)</script>",
        '<script>var anchor=window.location.hash.substr(1);location.href="/new"+(anchor?"#"+anchor:"")</script>',
    ],
)
def test_a_stub_is_a_redirect_for_anchors_too(serve, stub):
    url = serve({"/": links("/old#here", "/old#gone"), "/old": page(head=stub), "/new": page('<p id="here">')})
    url.routes["/sitemap.xml"] = urlset("/new")
    assert found(url) == {"/old#gone": "broken-anchor"}


@pytest.mark.parametrize("head", ["", '<meta http-equiv="refresh" content="0; url=/">'])
def test_a_script_that_chooses_where_to_go_is_not_second_guessed(serve, head):
    stub = page('<script>if (moved[location.hash]) location.href = "/nowhere"</script>', head)
    assert found(serve({"/": links("/old#part"), "/old": stub})) == {}


@pytest.mark.parametrize("name", ["sitemap_index.xml", "wp-sitemap.xml", "sitemap.xml.gz", "maps/all.xml"])
def test_xml_sitemaps_where_generators_put_them(serve, name):
    url = serve({"/": page(head='<link rel="sitemap" href="/maps/all.xml">'), "/lost": page()})
    body = f"<urlset><url><loc>{url}lost</loc></url></urlset>".encode()
    url.routes["/" + name] = text(gzip.compress(body) if name.endswith(".gz") else body)
    assert found(url) == {"/lost": "orphan-page"}
    assert name.endswith(".gz") or "/sitemap.xml.gz" not in [request.path for request in url.requests]


@pytest.mark.parametrize(
    "part",
    [
        Reply(status=500),
        text("<urlset><url><loc>{site}/</loc></url><url><loc>{site}/half-a-na"),
        text("<urlset><url><loc>{site}/</loc></url><url><loc</url></urlset>"),
        Reply("{site}/\n{site}/half-a-na", type="text/plain", headers={"Content-Length": 999}),
    ],
)
def test_a_failed_xml_sitemap_is_not_taken_for_the_whole(serve, part):
    url = serve({"/": links("/a"), "/a": page(), "/robots.txt": text("Sitemap: /b.xml"), "/b.xml": urlset("/")})
    url.routes["/sitemap.xml"] = part
    site = sitegraph.crawl(url)
    assert "The XML sitemap /sitemap.xml" in site.summary() and "/half-a-na" not in url.paths
    assert "sitemap-omission" not in {finding.check for finding in site.audit().findings}


def test_an_index_with_more_files_than_are_read(serve, monkeypatch):
    monkeypatch.setattr("sitegraph.crawler.steps.xml_sitemaps._MOST_FILES", 3)
    index = "".join(f"<sitemap><loc>/{n}.xml</loc></sitemap>" for n in range(5))
    url = serve({"/": page(), "/sitemap.xml": text(f"<sitemapindex>{index}</sitemapindex>"), "*": urlset("/")})
    assert "names more files than the 3 that are read" in sitegraph.crawl(url).summary()


def test_a_help_file_is_no_page(serve):
    url = serve({"/": links("/help"), "/help": text("x", "application/vnd.ms-htmlhelp"), "/lost": page()})
    url.routes["/sitemap.xml"] = urlset("/lost")
    assert found(url) == {"/lost": "orphan-page"}


def test_images_that_cloudflare_resizes(serve):
    url = serve({"/": links("/cdn-cgi/l/email-protection", extra='<img src="/cdn-cgi/image/width=6/a.png">')})
    assert found(url) == {"/cdn-cgi/image/width=6/a.png": "broken-link"}


def test_a_mirror_holds_and_rewrites_all_of_it(serve, tmp_path):
    html = '<img data-src="/a.png"><img data-src="/{w}.png"><embed src="/d/a.svg"><table background="/a.png"></table>'
    download = Reply(
        "PK", type="application/octet-stream", headers={"Content-Disposition": "attachment; filename=p.xlsx"}
    )
    url = serve({"/": links("/get.php?id=7", "/old", extra=html), "/get.php?id=7": download, "/a.png": PNG})
    url.routes |= {"/d/a.svg": svg('<a xlink:href="/api"><image href="/a.png"/></a>'), "/api": page()}
    url.routes["/old"] = page('<script>location = "/api"</script>')
    sitegraph.mirror(url, tmp_path)
    home, drawing = (tmp_path / "index.html").read_text(), (tmp_path / "d/a.svg").read_text()
    for part in ('data-src="a.png"', 'data-src="/{w}.png"', 'background="a.png"', '"get.php@id=7.xlsx"', '"api.html"'):
        assert part in home
    assert '<a xlink:href="../api.html"><image href="../a.png"/></a>' in drawing
