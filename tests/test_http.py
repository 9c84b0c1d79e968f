"""The transport, through both HTTP libraries."""

import gzip
import socket
import ssl
import threading
import zlib
from contextlib import suppress

import brotli
import h2.config
import h2.connection
import h2.events
import pytest
import trustme
from sites import Reply, faults, links, page, redirect, text

import sitegraph

pytestmark = pytest.mark.usefixtures("quick_retries")


@pytest.fixture
def tls(tmp_path):
    """A server context for a host name, under a test CA that is written to ca.pem."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def context(name="127.0.0.1"):
        made = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(made)
        return made

    return context


@pytest.mark.parametrize(
    ("coding", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress), ("br", brotli.compress)]
)
def test_compression(serve, http, coding, pack):
    url = serve({"/": Reply(pack(page(title="Packed").encode()), headers={"Content-Encoding": coding})})
    assert sitegraph.crawl(url, http=http).pages[url].title == "Packed"
    assert coding in url.requests[-1].headers["Accept-Encoding"]


def test_a_body_past_max_size_keeps_the_links_that_came(serve, http):
    bomb = gzip.compress(links("/a", extra=" " * 50_000_000 + '<a href="/no">').encode(), 1)
    url = serve({"/": Reply(bomb, headers={"Content-Encoding": "gzip"}), "/a": links("/#unseen")})
    site = sitegraph.crawl(url, max_size="100kB", http=http)
    assert (url.short(site), faults(site)) == (["/", "/a"], [])
    assert site.pages[url].problem == "larger than 100.0 kB"
    assert site.stats.bytes < 1_000_000


def test_a_download_is_checked_and_not_fetched(serve, http):
    url = serve({"/": links("/big"), "/big": Reply(bytes(20_000_000), type="application/zip")})
    site = sitegraph.crawl(url, http=http)
    assert (site.pages[url + "big"].status, site.pages[url + "big"].size) == (200, 20_000_000)
    assert site.stats.bytes < 1_000_000


def test_failures_that_pass_are_retried_and_those_that_last_are_named(serve, http):
    url = serve(
        {
            "/": links("/502", "/reset-once", "/reset", "/cut", "/corrupt"),
            "/502": lambda request: page() if request.earlier else Reply(status=502),
            "/reset-once": lambda request: page() if request.earlier else Reply(reset=True),
            "/reset": Reply(reset=True),
            "/cut": Reply(page(), headers={"Content-Length": 9999}),
            "/corrupt": Reply(b"\x1f\x8b\x08 junk that is no gzip", headers={"Content-Encoding": "gzip"}),
        }
    )
    assert [(f.check, f.url, f.detail) for f in faults(sitegraph.crawl(url, http=http))] == [
        ("broken-link", url + "reset", "connection closed with no answer"),
        ("unverified-link", url + "corrupt", "body cut short or damaged"),
        ("unverified-link", url + "cut", "body cut short or damaged"),
    ]


@pytest.mark.parametrize(
    ("reply", "limit"),
    [
        (Reply(delay=60), {"timeout": 0.5}),
        (Reply("x" * 999, drip=0.05), {"timeout": 0.5}),
        (Reply("xx", drip=60), {"idle_timeout": 1}),
    ],
)
def test_time_outs_are_unverified(serve, http, reply, limit):
    url = serve({"/": links("/slow"), "/slow": reply})
    (finding,) = faults(sitegraph.crawl(url, retries=0, http=http, **limit))
    assert (finding.check, finding.detail) == ("unverified-link", "timed out")


def test_escapes_are_sent_as_written(serve, http):
    url = serve({"/": links("/a%2Fb//c%2B?q=x%26y+z", "/100%25")})
    sitegraph.crawl(url, http=http)
    assert {"/a%2Fb//c%2B?q=x%26y+z", "/100%25"} < set(url.paths)


def test_ipv6(serve, http):
    try:
        url = serve({"/": links("/a"), "/a": page()}, "::1")
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    assert len(sitegraph.crawl(url, http=http)) == 2


def test_https_with_a_ca_file_the_environments_or_none(serve, tls, http, monkeypatch):
    url = serve({"/": links("/a"), "/a": page()}, tls=tls())
    with pytest.raises(sitegraph.SitegraphError, match=r"bad certificate: .*issuer.*--ca-file"):
        sitegraph.crawl(url, http=http)
    assert len(sitegraph.crawl(url, ca_file="ca.pem", http=http)) == 2
    assert len(sitegraph.crawl(url, insecure=True, http=http)) == 2
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "ca.pem")
    assert len(sitegraph.crawl(url, http=http)) == 2


def test_a_link_with_a_bad_certificate_is_named_as_such(serve, tls, http):
    other = serve({"/": page()}, tls=tls("another.example"))
    (finding,) = faults(sitegraph.crawl(serve({"/": links(other)}), external=True, ca_file="ca.pem", http=http))
    assert (finding.check, finding.detail.partition(":")[0]) == ("unverified-link", "bad certificate")


def test_a_start_url_that_moves_to_https_moves_the_root(serve, tls, http):
    secure = serve({"/b": page()}, tls=tls())
    plain = serve({"*": lambda request: redirect(secure + request.path[1:])})
    secure.routes["/"] = links(plain + "b")
    site = sitegraph.crawl(plain, ca_file="ca.pem", http=http)
    assert (site.start, list(site)) == (secure, [secure, secure + "b"])


def test_http_2(tls):
    context = tls()
    context.set_alpn_protocols(["h2"])
    bodies = {"/": links("/a", "/gone"), "/a": page()}

    def answer(listener):
        with suppress(OSError), context.wrap_socket(listener.accept()[0], server_side=True) as stream:
            connection = h2.connection.H2Connection(h2.config.H2Configuration(False, "utf-8"))
            connection.initiate_connection()
            while data := stream.recv(65536):
                for event in connection.receive_data(data):
                    if isinstance(event, h2.events.RequestReceived):
                        body = bodies.get(dict(event.headers)[":path"])
                        headers = [(":status", "200" if body else "404"), ("content-type", "text/html")]
                        connection.send_headers(event.stream_id, headers)
                        connection.send_data(event.stream_id, (body or "").encode(), end_stream=True)
                stream.sendall(connection.data_to_send())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = threading.Thread(target=answer, args=(listener,), daemon=True)
        server.start()
        site = sitegraph.crawl(f"https://127.0.0.1:{listener.getsockname()[1]}/", ca_file="ca.pem")
        server.join(5)
    assert (len(site), len(site.audit().broken_links)) == (2, 1)


def test_a_proxy_from_the_environment_or_a_flag(serve, dead, http, monkeypatch):
    proxy = serve({"http://site.localhost/": links("/a"), "http://site.localhost/a": page()})
    assert len(sitegraph.crawl("http://site.localhost/", proxy=proxy.replace("//", "//me:pw@"), http=http)) == 2
    assert proxy.requests[-1].headers["Proxy-Authorization"] == "Basic bWU6cHc="
    monkeypatch.setenv("http_proxy", proxy)
    assert len(sitegraph.crawl("http://site.localhost/", http=http)) == 2
    with pytest.raises(sitegraph.SitegraphError, match="the proxy failed"):
        sitegraph.crawl("http://site.localhost/", proxy=dead, http=http)
    with pytest.raises(sitegraph.SitegraphError, match="the proxy failed"):
        sitegraph.crawl("https://site.localhost/", proxy=proxy, http=http)  # it refuses CONNECT
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert len(sitegraph.crawl(serve({"/": page()}), http=http)) == 1


def test_libraries_parsers_and_workers_agree(serve):
    routes = {f"/{n}": links(f"/{n * 2}", f"/{n * 2 + 1}#x", f"/old{n % 3}", extra="<img src=i>") for n in range(60)}
    url = serve({"/": links("/1"), "/old1": redirect("/7"), "/i": text("", "image/png"), **routes})
    ways = [{"workers": 0}, {"workers": 2}, {"http": "requests"}, {"parser": "html5lib"}]
    first, *others = (sitegraph.crawl(url, **controls) for controls in ways)
    for other in others:
        assert other == first
        assert other.audit().findings == first.audit().findings
        assert [page.links for page in other.pages.values()] == [page.links for page in first.pages.values()]


def test_a_server_that_gets_compression_wrong_is_asked_without_it(serve, http):
    def sloppy(request):
        if request.headers["Accept-Encoding"] == "identity":
            return page()
        return Reply(gzip.compress(page().encode())[:20] + b"<!-- cached -->", headers={"Content-Encoding": "gzip"})

    url = serve({"/": Reply(links("/a"), headers={"Content-Encoding": "UTF-8"}), "/a": sloppy})
    site = sitegraph.crawl(url, http=http)
    assert (len(site), faults(site)) == (2, [])
