"""Each page is seen as by a visitor who has just come from the start page."""

import pytest
from sites import Reply, faults, links, page, redirect, text

import sitegraph
from sitegraph.crawler.http.credentials import Access
from sitegraph.options.table import Options


def has_cookie(request, cookie):
    return cookie in request.headers.get("Cookie", "")


def test_one_pages_cookie_changes_no_other_page(serve, http):
    def shop(request):
        return page(title="Laden" if has_cookie(request, "lang=de") else "Shop")

    german = Reply(links("/shop"), headers={"Set-Cookie": "lang=de"})
    switch = redirect("/shop", 302, Set_Cookie="lang=de")
    url = serve({"/": links("/de", "/switch"), "/de": german, "/switch": switch, "/shop": shop})
    assert sitegraph.crawl(url, http=http).pages["/shop"].title == "Shop"


def test_pages_that_each_store_their_language_are_no_loops(serve):
    def article(request):
        cookie = f"lang={request.path[1:3]}"
        return (
            links("/") if has_cookie(request, cookie) else redirect(request.path, 302, Set_Cookie=cookie + "; Path=/")
        )

    url = serve({"/": links(*(f"/{language}/{n}" for n in range(5) for language in ("en", "es"))), "*": article})
    site = sitegraph.crawl(url)
    assert (len(site), faults(site)) == (11, [])


def test_a_redirect_hands_its_cookie_to_a_page_that_needs_it(serve):
    def inside(request):
        return page() if has_cookie(request, "adult=1") else Reply(status=403)

    url = serve({"/": links("/enter"), "/enter": redirect("/in", 302, Set_Cookie="adult=1"), "/in": inside})
    site = sitegraph.crawl(url)
    assert (url.short(site), faults(site)) == (["/", "/in"], [])


def test_a_signed_in_crawl_keeps_a_renewed_session(serve):
    renews = Reply(links("/b"), headers={"Set-Cookie": "id=2"})
    url = serve({"/": links("/a"), "/a": renews, "/b": links("/")})
    sitegraph.crawl(url, cookie="id=1")
    assert [request.headers["Cookie"] for request in url.requests if request.path == "/b"] == ["id=2"]


def test_referrers_and_language(serve, http):
    other = serve({"*": text("x")})
    gallery = links("/", extra=f'<img src="/a.png"><img src="{other}b.png">')
    url = serve({"/": links("/gallery?id=7"), "/gallery?id=7": gallery, "/a.png": text("x")})
    sitegraph.crawl(url, external=True, http=http)
    heard = {request.path: request.headers for request in (*url.requests, *other.requests)}
    assert [heard[path]["Referer"] for path in ("/gallery?id=7", "/a.png", "/b.png")] == [
        url,
        url + "gallery?id=7",
        url,
    ]
    assert {headers["Accept-Language"] for headers in heard.values()} == {"*"}


@pytest.mark.parametrize("page", ["https://a.example/private", "http://site.invalid/"])
def test_no_referrer_goes_down_to_http_or_from_a_folder_with_no_address(page):
    access = Access(Options(), "https://a.example/")
    assert "Referer" not in access.headers_for("http://b.example/", "http://b.example", False, page, ())
