"""Named hosts. Names resolve as each test says, and every request goes to a proxy on loopback."""

import socket

import pytest
from sites import faults, links, page, redirect, urlset

import sitegraph
from sitegraph.crawler.http.dns import is_public
from sitegraph.fetch import Exchange, Route, Timeouts
from sitegraph.fetch.curl import CurlFetcher
from sitegraph.model.record import Failure

PUBLIC = "93.184.216.34"  # only ever an answer of the resolver


@pytest.fixture
def web(serve, monkeypatch):
    def start(routes, addresses=()):
        known = dict(addresses)
        monkeypatch.setattr(
            "sitegraph.crawler.http.dns.resolve", lambda host: [host if host[0] in "1:" else known.get(host, PUBLIC)]
        )
        return serve(routes)

    return start


def test_the_sites_other_spellings_cause_no_false_orphans(web, http):
    home = "http://www.shop.example/"
    proxy = web(
        {
            "http://shop.example/": redirect(home),
            home: links("http://shop.example/a", "http://SHOP.example:80/b", "http://shop.example/gone"),
            "http://shop.example/a": redirect(home + "a"),
            "http://shop.example/b": page(),  # answers under both names
            home + "sitemap.xml": urlset(home + "a", home + "b", home + "c", "https://shop.example/lost"),
            home + "b": links("/c"),
            **{home + name: page() for name in ("a", "c", "lost")},
        }
    )
    site = sitegraph.crawl("http://shop.example", proxy=proxy, http=http)
    assert site.audit().depths == {home: 0, home + "a": 1, home + "b": 1, home + "c": 2}
    assert [f.url for f in faults(site)] == ["http://shop.example/gone", home + "lost"]


def test_credentials_follow_the_root_to_www_but_not_to_another_site(web):
    proxy = web({"http://a.example/": redirect("http://www.a.example/"), "*": page()})
    proxy.routes["http://b.example/"] = redirect("http://c.example/")
    for start in ("http://a.example", "http://b.example"):
        sitegraph.crawl(start, proxy=proxy, auth="me:pw")
    signed = {request.path for request in proxy.requests if "Authorization" in request.headers}
    assert "http://www.a.example/" in signed
    assert not any("c.example" in path for path in signed)


def test_an_international_host_name(web, http):
    proxy = web({"http://xn--bcher-kva.example/": links("//Bücher.example/a"), "*": page()})
    site = sitegraph.crawl("http://bücher.example", proxy=proxy, http=http)
    assert list(site) == ["http://xn--bcher-kva.example/", "http://xn--bcher-kva.example/a"]


@pytest.mark.parametrize(("scope", "pages"), [("host", 1), ("domain", 2), ("any", 3)])
def test_scopes(web, scope, pages):
    proxy = web({"http://shop.co.uk/": links("http://blog.shop.co.uk/", "http://rival.co.uk/"), "*": lambda _: page()})
    assert len(sitegraph.crawl("http://shop.co.uk", proxy=proxy, scope=scope, depth=3)) == pages


def test_a_public_site_never_leads_to_a_private_address(web, serve, http):
    inner = serve({"*": page()})
    hrefs = [inner, "http://intranet.example/", "/out", "http://fine.example/"]
    routes = {"http://site.example/": links(*hrefs), "http://site.example/out": redirect(inner + "b"), "*": page()}
    proxy = web(routes, {"intranet.example": "127.0.0.1"})
    site = sitegraph.crawl("http://site.example", proxy=proxy, external=True, http=http)
    assert site.skipped == dict.fromkeys([inner, inner + "b", "http://intranet.example/"], "private-address")
    assert {path.split("/")[2] for path in proxy.paths} == {"site.example", "fine.example"}
    assert (inner.paths, faults(site)) == ([], [])


def test_a_public_start_url_cannot_redirect_to_a_private_address(web, serve):
    inner = serve({"*": page()})
    proxy = web({"http://site.example/": redirect(inner), "http://site.example/robots.txt": redirect(inner)})
    with pytest.raises(sitegraph.SitegraphError, match="private address"):
        sitegraph.crawl("http://site.example", proxy=proxy)
    assert not any("127.0.0.1" in path for path in proxy.paths)


def test_the_address_is_judged_again_when_connecting(serve):
    url, fetcher = serve({"/": page()}), CurlFetcher(Timeouts(5, 5))
    fetcher.start(Exchange(url, lambda _: None, Route(may_connect=is_public)))
    ended = next(ended for _ in range(100) if (ended := fetcher.poll(0.05)))
    fetcher.close()
    assert (ended[0].failure, url.paths) == (Failure.PRIVATE, [])


@pytest.mark.parametrize("address", ["10.1.2.3", "169.254.1.1", "100.64.0.1", "0.0.0.0", "fd00::1", "::ffff:127.0.0.1"])
def test_what_is_private(address):
    assert not is_public(address)


@pytest.mark.parametrize(("code", "check"), [(socket.EAI_NONAME, "broken-link"), (socket.EAI_AGAIN, "unverified-link")])
def test_only_a_definite_answer_from_dns_makes_a_link_broken(serve, monkeypatch, code, check):
    def resolve(host):
        if host != "127.0.0.1":
            raise socket.gaierror(code, "")
        return [host]

    monkeypatch.setattr("sitegraph.crawler.http.dns.resolve", resolve)
    site = sitegraph.crawl(serve({"/": links("http://gone.example/")}), external=True)
    assert [finding.check for finding in faults(site)] == [check]
