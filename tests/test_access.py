"""Signing in, and keeping secrets."""

from pathlib import Path
from urllib.parse import parse_qs

import pytest
from sites import Reply, faults, links, page, redirect, urlset

import sitegraph

BASIC = "Basic bWU6czNjcjN0"  # me:s3cr3t


def only_with(header, value, reply):
    return lambda request: reply if value in request.headers.get(header, "") else Reply(status=401)


@pytest.mark.parametrize(
    ("controls", "header", "value"),
    [
        ({"auth": "me:${SECRET}"}, "Authorization", BASIC),
        ({"auth": ("me", "s3cr3t")}, "Authorization", BASIC),
        ({"header": "X-Key: s3cr3t"}, "X-Key", "s3cr3t"),
        ({"header": {"cookie": "id=${SECRET}"}}, "Cookie", "id=s3cr3t"),
        ({"cookie": ["a=1", "id=s3cr3t"]}, "Cookie", "a=1; id=s3cr3t"),
        ({"cookie_file": "cookies.txt"}, "Cookie", "id=s3cr3t"),
    ],
)
def test_credentials_open_the_site_and_go_nowhere_else(serve, http, monkeypatch, controls, header, value):
    monkeypatch.setenv("SECRET", "s3cr3t")
    Path("cookies.txt").write_text("#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t\tid\ts3cr3t\r\n", "utf-8-sig")
    other = serve({"*": page()})  # the same host on another port, which a browser would give cookies to
    routes = {"/": links("/a", "/out", other), "/a": page(), "/out": redirect(other + "b")}
    url = serve({path: only_with(header, value, reply) for path, reply in routes.items()})
    site = sitegraph.crawl(url, external=True, save="crawl.db", http=http, **controls)
    assert (len(site), faults(site)) == (2, [])
    assert "/b" in other.paths
    assert not any(header in request.headers for request in other.requests)
    for output in (site.render("json"), site.summary().encode(), Path("crawl.db").read_bytes()):
        assert b"s3cr3t" not in output
        assert BASIC[6:].encode() not in output


def test_a_password_in_a_url_is_used_and_shown_nowhere(serve):
    url = serve({})
    secret_url = url.replace("//", "//me:s3cr3t@")
    url.routes["/"] = only_with("Authorization", BASIC, page(f'<a href="{secret_url}gone?PHPSESSID=s3cr3t">x</a>'))
    site = sitegraph.crawl(secret_url, save="crawl.db")
    assert site.audit().broken_links[url + "gone"].links[0].href == url + "gone?"
    assert b"s3cr3t" not in site.render("json") + Path("crawl.db").read_bytes()


def test_credentials_by_url_pattern(serve):
    other = serve({"*": page()})
    url = serve({"/": links("/staff/a", other), "/staff/a": page()})
    sitegraph.crawl(url, external=True, auth={"/staff/*": "me:s3cr3t", other: "a:b", other[:-2]: "no:no"})
    assert {r.path: r.headers["Authorization"] for r in url.requests if "Authorization" in r.headers} == {
        "/staff/a": BASIC
    }
    assert other.requests[-1].headers["Authorization"] == "Basic YTpi"


@pytest.mark.parametrize(("entry", "sent"), [("machine 127.0.0.1", BASIC), ("default", None)])
def test_netrc_counts_only_where_it_names_the_host(serve, monkeypatch, entry, sent):
    Path("netrc").write_text(f"{entry} login me password s3cr3t\n")
    monkeypatch.setenv("NETRC", "netrc")
    url = serve({"/": page()})
    sitegraph.crawl(url)
    assert url.requests[-1].headers["Authorization"] == sent


def test_the_sites_cookies_are_kept_unless_refused(serve, http):
    url = serve({"/": Reply(links("/a"), headers={"Set-Cookie": "id=1"}), "/a": only_with("Cookie", "id=1", page())})
    assert len(sitegraph.crawl(url, http=http)) == 2
    assert len(sitegraph.crawl(url, http=http, cookies=False)) == 1


def login(request):
    form = '<form><input type=hidden name=csrf value=t><input name=user><input type="password" name=pw></form>'
    if parse_qs(request.body.decode()) == {"csrf": ["t"], "user": ["me"], "pw": ["a&b c"]}:
        return redirect("/", 303, Set_Cookie="id=in; Path=/")
    return page(form)


def test_signing_in_with_a_form(serve, http, monkeypatch):
    monkeypatch.setenv("PW", "a&b c")
    url = serve({"/login": redirect("/login/", 308), "/login/": login, "/": only_with("Cookie", "id=in", page())})
    assert len(sitegraph.crawl(url, post=("/login", "user=me&pw=${PW}"), http=http)) == 1
    assert [request.path for request in url.requests if request.method == "POST"] == ["/login", "/login/"]
    with pytest.raises(sitegraph.SitegraphError, match="failed: it showed the form again"):
        sitegraph.crawl(url, post={url + "login": {"user": "me", "pw": "wrong"}}, http=http)


def test_links_whose_query_acts_are_skipped_and_listed(serve):
    acting = ["/?add-to-cart=7", "/p?id=1&action=delete", "/p?_wpnonce=1a", "/confirm?token=9f", "/?do=logout"]
    acting += ["/?action=deleteItem", "/cart/add?id=1", "/?wc-ajax=add_to_cart"]
    harmless = ["/p?action=view", "/search?q=delete", "/?action=address", "/list?pageToken=2", "/logout", "/delete/1"]
    url = serve({"/": links(*acting, *harmless), "*": lambda _: page()})
    site = sitegraph.crawl(url)
    assert site.skipped == {
        url + href[1:].replace("9f", "MASKED"): "possible-" * ("token" in href) + "action" for href in acting
    }
    assert set(harmless) < set(url.paths)


def test_a_signed_in_crawl_also_leaves_what_logs_out_or_deletes(serve):
    acting = ["/logout", "/users/sign_out", "/Account/LogOff", "/posts/1/delete", "/user-delete/5", "/bye"]
    extra = '<a href="/bye">Log out</a><a href="/sql-delete.html">DELETE</a>'
    url = serve({"/": links(*acting[:-1], "/deleted-scenes", "/blogout", "/via", extra=extra), "*": lambda _: page()})
    url.routes["/via"] = redirect("/signout")
    site = sitegraph.crawl(url, cookie="id=1")
    assert url.short(site.skipped) == sorted([*acting, "/signout"])
    assert url.short(site) == ["/", "/blogout", "/deleted-scenes", "/sql-delete.html"]


def test_odd_cookies_are_kept_as_a_browser_keeps_them(serve):
    cookie = "id=1; Domain=localhost; Expires=Wed, 01 Foo 2030 01:01:01 GMT"
    url = serve({"/": Reply(links("/a"), headers={"Set-Cookie": cookie}), "/a": only_with("Cookie", "id=1", page())})
    assert len(sitegraph.crawl(url.replace("127.0.0.1", "localhost"))) == 2


def test_a_log_out_link_is_left_however_it_is_written(serve):
    body = '<a href="/4.html">Log out</a><a href="/5" title="Sign out"></a><img src="/logout"><img src="/logout.png">'
    url = serve({"/": page(body), "*": page()})
    assert url.short(sitegraph.crawl(url, cookie="id=1").skipped) == ["/4.html", "/5", "/logout"]


def test_an_article_about_signing_out_causes_no_false_orphan(serve):
    url = serve({"/": links("/how-to-sign-out.html"), "/tip": page(), "/sitemap.xml": urlset("/tip")})
    assert [finding.check for finding in faults(sitegraph.crawl(url, cookie="id=1"))] == ["not-reached"]
