"""What is a link, under both parsers."""

import pytest
import turbohtml
from sites import Reply, faults, links, page, text

import sitegraph


@pytest.fixture(params=["turbohtml", "html5lib"])
def read(request, serve):
    """Crawl a page, and get its Page and its links as (path, kind)."""

    def crawl(reply, routes=(), **controls):
        url = serve({"/": reply, **dict(routes)})
        start = sitegraph.crawl(url, parser=request.param, **controls).pages[url]
        return start, sorted((url.short([link.target])[0], link.kind) for link in start.links)

    return crawl


def test_a_link_keeps_its_href_text_rel_fragment_and_line(read):
    body = '\n<a\n href="a#top"> Read\n <b>more</b></a>\n<a rel="nofollow" href="b"><img alt="Logo"></a>'
    first, second = read(page(body))[0].links
    assert first[2:] == ("a#top", "hyperlink", "Read more", "", "top", 4)
    assert second[2:] == ("b", "hyperlink", "Logo", "nofollow", "", 7)


def test_every_kind_of_link(read):
    head = (
        '<link rel="stylesheet" href="s.css"><link rel="canonical" href="/c"><link rel="shortcut icon" href="f.ico">'
        '<link rel="alternate" hreflang="de" href="/de"><script src="j.js"></script>'
        "<style>@namespace url(/no);p{background:url(bg.png)}</style>"
    )
    body = (
        '<img src="i.png" srcset="w,1.png 1x,w2.png 2x"><iframe src="f"></iframe><video src="v.mp4"></video>'
        '<map><area href="m"></map><p style="background:URL(p.png)"><svg><a xlink:href="x"></a></svg>'
    )
    assert dict(read(page(body, head))[1]) == {
        **dict.fromkeys(["/f.ico", "/i.png", "/w,1.png", "/w2.png", "/p.png"], "image"),
        "/s.css": "style",
        "/c": "canonical",
        "/de": "hreflang",
        "/j.js": "script",
        "/bg.png": "resource",
        "/f": "frame",
        "/v.mp4": "media",
        "/m": "hyperlink",
        "/x": "hyperlink",
    }


def test_what_only_looks_like_a_link(read):
    head = '<link rel="preconnect" href="/no"><link rel="pingback" href="/no">'
    body = (
        '<!-- <a href="/no"> --><script>"<a href=/no>"</script><textarea><a href="/no"></textarea>'
        '<template><a href="/no">x</a></template><form action="/no"><button formaction="/no"></form>'
        '<a href="mailto:a@b.example">m</a><a href="http://[">x</a><img src=""><img src="data:image/gif,x">'
        '<noscript><a href="/yes">y</a></noscript>'
    )
    assert read(page(body, head))[1] == [("/yes", "hyperlink")]


def test_tag_soup(read):
    soup = "<title> A &amp;\n B </title><ul><li><A HREF=/one>1<li>"
    soup += "<a href='/two?a&copy=1' href=/no x\"y>2</html><a href=/3>"
    start, found = read(soup)
    assert start.title == "A & B"
    assert {path for path, _ in found} == {"/one", "/two?a&copy=1", "/3"}


def test_the_first_base_governs_earlier_links_too(read):
    body = '<a href="a"></a><base target="_top"><base href="/docs/"><base href="/no/"><a href="/b"></a>'
    assert read(body)[1] == [("/b", "hyperlink"), ("/docs/a", "hyperlink")]


def test_an_svg_title_is_not_the_pages(read):
    assert read("<body><svg><title>Icon</title></svg>")[0].title is None


def test_a_script_closes_itself_in_xhtml(read):
    xhtml = '<html><head><script src="j.js"/></head><body><a href="a">a</a></body></html>'
    assert read(Reply(xhtml, type="application/xhtml+xml"))[1] == [("/a", "hyperlink"), ("/j.js", "script")]


@pytest.mark.parametrize(
    ("codec", "head", "content_type", "query"),
    [
        ("cp1252", "", "text/html; charset=latin1", "%E9"),
        ("cp1252", '<meta charset="iso-8859-1">', "text/html", "%E9"),
        ("utf-8", '<meta charset="iso-8859-1">', "text/html; charset=utf-8", "%C3%A9"),
        ("utf-8-sig", "", "text/html; charset=koi8-r", "%C3%A9"),
        ("utf-16", "", "text/html", "%C3%A9"),
        ("utf-8", "", "text/html; charset=bogus", "%C3%A9"),
        ("utf-8", "", None, "%C3%A9"),
    ],
)
def test_a_path_is_utf_8_and_a_query_is_in_the_pages_encoding(read, codec, head, content_type, query):
    start, found = read(Reply(links("/é?q=é", title="5 €", head=head).encode(codec), type=content_type))
    assert (start.title, found) == ("5 €", [(f"/%C3%A9?q={query}", "hyperlink")])


def test_a_query_character_that_the_encoding_lacks(read):
    reply = Reply('<a href="?q=&#1078;">', type="text/html; charset=latin1")
    assert read(reply)[1] == [("/?q=%26%231078%3B", "hyperlink")]


def test_tags_and_attributes_can_be_added_and_ignored(read):
    body = '<img src="a.png" data-srcset="b.png 2x"><div data-href="/c"></div><iframe src="/no"></iframe>'
    found = read(body, link=["img:data-srcset", "*:data-href"], ignore_link="iframe:src")[1]
    assert found == [("/a.png", "image"), ("/b.png", "image"), ("/c", "hyperlink")]


def test_stylesheets_are_searched_from_their_own_url(serve):
    url = serve(
        {
            "/": page(head='<link rel="stylesheet" href="css/a.css">'),
            "/css/a.css": text('/* url(no.png) */ @import "b.css";', "text/css"),
            "/css/b.css": text("@namespace url(/no);\n\np { background: url('../gone.png') }", "text/css"),
        }
    )
    (finding,) = faults(sitegraph.crawl(url))
    assert (finding.url, finding.sources, finding.links[0].line) == (url + "gone.png", (url + "css/b.css",), 3)


def test_the_content_type_says_what_is_a_page(serve):
    url = serve({"/": links("a.html", "b.png"), "/a.html": text(links("/no")), "/b.png": links()})
    assert url.short(sitegraph.crawl(url)) == ["/", "/b.png"]


def test_a_page_that_the_parser_chokes_on_ends_nothing(serve, monkeypatch):
    real = turbohtml.parse
    monkeypatch.setattr("turbohtml.parse", lambda body, **kw: 1 / 0 if b"poison" in body else real(body, **kw))
    url = serve({"/": links("/bad", "/good"), "/bad": page("poison"), "/good": links("/gone")})
    site = sitegraph.crawl(url)
    assert site.pages[url + "bad"].problem == "could not be parsed (ZeroDivisionError)"
    assert url.short(site.audit().broken_links) == ["/gone"]


def test_a_template_neither_leaks_links_nor_swallows_them(read):
    body = '<table><template><tr><td><a href="/no"></a></template></table><template><div></template><a href="/yes">'
    assert read(page(body))[1] == [("/yes", "hyperlink")]


def test_a_stylesheet_may_declare_its_encoding(serve):
    sheet = Reply('@charset "windows-1251"; p { background: url(/я.png) }'.encode("cp1251"), type="text/css")
    url = serve({"/": page(head="<link rel=stylesheet href=a.css>"), "/a.css": sheet, "/%D1%8F.png": text("")})
    assert faults(sitegraph.crawl(url)) == []
