"""Broken, unverified and looping links, and anchors."""

import pytest
from sites import Reply, faults, links, page, redirect, text

import sitegraph

pytestmark = pytest.mark.usefixtures("quick_retries")


def findings(url, **controls):
    return {url.short([f.url])[0]: f.check for f in faults(sitegraph.crawl(url, **controls))}


def test_a_broken_link_names_every_page_text_and_line(serve):
    url = serve({"/": links("/a", "/gone"), "/a": links("gone", "gone#x", extra='<img src="/gone">')})
    finding = sitegraph.crawl(url).audit().broken_links[url + "gone"]
    assert (finding.severity, finding.detail, finding.sources) == ("error", "404", (url, url + "a"))
    assert [(link.source, link.line, link.text) for link in finding.links] == [
        (url, 4, "to /gone"),
        (url + "a", 3, "to gone"),
        (url + "a", 4, "to gone#x"),
        (url + "a", 5, ""),
    ]


def test_statuses(serve, http):
    broken, unverified = (400, 404, 410, 500, 503), (401, 403, 999)
    url = serve({"/": links(*map(str, (204, *broken, *unverified))), "*": lambda r: Reply(status=int(r.path[1:]))})
    expected = {f"/{s}": "broken-link" for s in broken} | {f"/{s}": "unverified-link" for s in unverified}
    assert findings(url, http=http) == expected


def test_another_hosts_links_are_checked_once_and_only_on_request(serve, dead, http):
    other = serve({"/ok": links("/no"), "/down": Reply(status=500), "/robots.txt": text("User-agent: *\nDisallow: /b")})
    hrefs = [other + path for path in ("ok#any", "ok", "gone", "down", "barred")]
    url = serve({"/": links(*hrefs, dead)})
    assert (findings(url, http=http), other.paths) == ({}, [])
    assert findings(url, external=True, retries=0, http=http) == {
        other + "ok#any": "broken-anchor",
        other + "gone": "broken-link",
        other + "down": "unverified-link",
        dead: "broken-link",
    }
    assert sorted(other.paths) == ["/down", "/gone", "/ok", "/robots.txt"]


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=404, headers={"cf-mitigated": "challenge"}),
        Reply(status=202, headers={"x-amzn-waf-action": "challenge"}),
        Reply("<title>Just a moment...</title><script>_cf_chl_opt = {}</script>", 503),
        Reply('<script src="/_Incapsula_Resource?a=1"></script>'),
        Reply("<title>Pardon Our Interruption</title>Please enable JavaScript"),
    ],
)
def test_a_bot_challenge_is_unverified(serve, reply):
    url = serve({"/": links("/a"), "/a": reply})
    assert findings(url) == {"/a": "unverified-link"}
    assert url.paths.count("/a") == 1


def test_an_article_about_challenges_is_a_page(serve):
    url = serve({"/": links("/", "/", "/", "/", title="Just a moment: on the Cloudflare challenge")})
    assert len(sitegraph.crawl(url)) == 1


def test_cloudflares_email_links_are_not_broken(serve):
    assert findings(serve({"/": links("/cdn-cgi/l/email-protection#1a2b")})) == {}


def test_a_redirect_to_nothing_is_reported_as_linked(serve, http):
    url = serve({"/": links("/old"), "/old": redirect("/mid", 308), "/mid": redirect("new", 303)})
    site = sitegraph.crawl(url, http=http)
    assert [(f.url, f.detail) for f in faults(site)] == [(url + "old", "404 after a redirect to /new")]
    assert site.pages[url + "old"].redirects_to == url + "mid"


def test_loops_and_over_long_chains(serve):
    hops = {f"/{name}{n}": redirect(f"/{name}{n + 1}") for name, last in (("ok", 3), ("long", 4)) for n in range(last)}
    url = serve(
        {"/": links("/a", "/ok0", "/long0"), "/a": redirect("/b"), "/b": redirect("/a"), "/ok3": page(), **hops}
    )
    assert findings(url, max_redirects=3) == {"/a": "redirect-loop", "/long0": "redirect-loop"}
    assert "/long4" not in url.paths


def test_max_redirects_zero_follows_none_and_blames_none(serve):
    url = serve({"/": links("/old"), "/old": redirect("/new")})
    site = sitegraph.crawl(url, max_redirects=0)
    assert (faults(site), site.skipped) == ([], {url + "new": "max-redirects"})


def test_a_detour_for_a_cookie_is_no_loop(serve, http):
    def shop(request):
        return links() if "seen=1" in request.headers.get("Cookie", "") else redirect("/set", 302)

    url = serve({"/": links("/shop"), "/shop": shop, "/set": redirect("/shop", 302, Set_Cookie="seen=1; Path=/")})
    site = sitegraph.crawl(url, http=http)
    assert (url.short(site), faults(site)) == (["/", "/shop"], [])


def test_a_redirect_that_adds_a_dropped_parameter_is_no_loop(serve):
    url = serve({"/": links("/a"), "/a": redirect("/a?utm_source=x"), "/a?utm_source=x": links()})
    assert url.short(sitegraph.crawl(url)) == ["/", "/a"]


def test_odd_locations(serve, http):
    routes = {"/raw": redirect("/köln x"), "/k%C3%B6ln%20x": page(), "/mail": redirect("mailto:a@b.example")}
    url = serve({"/": links("/raw", "/mail", "/bad"), "/bad": redirect("http://["), **routes})
    assert findings(url, http=http) == {"/bad": "broken-link"}


def test_a_refresh_header_redirects_and_a_slow_refresh_hides_no_link(serve):
    slow = links("/gone", head='<meta http-equiv="refresh" content="600; url=/">')
    url = serve({"/": links("/moved"), "/moved": Reply(headers={"Refresh": "0;url=/slow"}), "/slow": slow})
    assert findings(url) == {"/gone": "broken-link"}


TARGET = page(
    '<p id="a"><p id="é b"><p id="1%25"><a name="old"></a><input name="field"><p id="user-content-md"><i id=L1>'
    "<script>mend()</script>"
)


@pytest.mark.parametrize(
    "fragment",
    [
        "a",
        "a ",
        "old",
        "é b",
        "%C3%A9%20b",
        "1%25",
        "md",
        "L1-L9",
        "",
        "TOP",
        ":~:text=x",
        "a:~:text=x",
        "!/r",
        "/r",
        "tab=2",
    ],
)
def test_fragments_that_are_fine(serve, fragment):
    assert findings(serve({"/": links(f"/t#{fragment}"), "/t": TARGET})) == {}


@pytest.mark.parametrize("fragment", ["A", "L2-L9", "field", "nothing"])
def test_fragments_that_name_nothing(serve, fragment):
    url = serve({"/": links(f"/t#{fragment}", f"#{fragment}"), "/t": TARGET})
    assert findings(url) == {f"/t#{fragment}": "broken-anchor", f"/#{fragment}": "broken-anchor"}


def test_fragments_are_looked_up_where_the_link_lands(serve):
    url = serve(
        {
            "/": links("/old#a", "/old#no", "/own#no", "/b.pdf#no", "/gone#no", extra='<img src="/t#sprite">'),
            "/old": redirect("/t"),
            "/own": redirect("/t#a"),
            "/t": TARGET,
            "/b.pdf": text("%PDF", "application/pdf"),
        }
    )
    assert findings(url) == {"/old#no": "broken-anchor", "/gone": "broken-link"}


def test_dead_canonical_and_hreflang_links_have_their_own_checks(serve):
    url = serve({"/": page(head='<link rel=canonical href="/c"><link rel=alternate hreflang=de href="/de">')})
    assert findings(url) == {"/c": "bad-canonical", "/de": "bad-hreflang"}
