"""The rules of a redirect map, as real servers read them."""

import csv
from pathlib import Path

import pytest
from servers import running

import sitegraph
from sitegraph import Sitemap

SITE = "https://site.example"
# As a browser sends them.
MOVES = {
    "/old": "/new/",
    "/old/": "/other",
    "/a.b": "/new/",
    "/About": "/about",
    "/Twin": "/new/",
    "/TWIN": "/other",
    "/two%20words": "/caf%C3%A9%20noir",
    "/%E6%97%A5%E6%9C%AC": "/new/",
    "/latin%E9": "/new/",
    "/100%25": "/50%25",
    "/c++(1)[2]*^$": "/new/",
    "/$uri": "/%24host",
    "/what%3F": "/view?id=1",
    "/item.php?id=7": "/new/",
    "/item.php?id=8&q=a%20b+c": "/view?id=1",
    "/item.php": "/other",
    "/?p=12": "/new/",
    "/view?ID=1": "/other",
    "/view": "/other",
    "/index.htm": "/",
    "/app/index.php": "/other",
    "/%22;%7D%20return%20200;%20%23": "/new/",
    "/x%0ARedirect%20/%20/hacked%0A": "/new/",
    "/back%5C": "/semi;colon'",
    "/$%7BHOME%7D/%25%7BHTTP_HOST%7D": "/%241/%251",
    "/long" * 150: "/new/",
    "/partner": "https://partner.example/a?b=c",
    "/part": "/new/#top",
}
LIVE = ["/new/", "/other", "/about", "/café noir", "/50%25", "/%24host", "/view?id=1", "/semi;colon'", "/%241/%251"]


def reviewed(moves, live=LIVE, **options):
    with Path("map.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("old", "new"), *moves.items()])
    return sitegraph.redirects("map.csv", Sitemap.from_links({f"{SITE}/": live}), **options)


@pytest.mark.parametrize("kind", ["nginx", "apache", "htaccess"])
def test_a_server_sends_each_old_url_to_its_page_and_nothing_else(kind, tmp_path):
    rows, server = reviewed(MOVES), "nginx" if kind == "nginx" else "apache"
    assert rows.left_out(server) == {}
    with running(kind, tmp_path, rows.render(server), ["about", "view"]) as ask:
        assert {old: ask(old) for old in MOVES} == {old: (301, new) for old, new in MOVES.items()}
        assert ask("/%e6%97%a5%e6%9c%ac") == ask("/item.php?id=7&utm_source=x&gclid=1") == (301, "/new/")
        assert ask("/old?utm_source=a%20b") == (301, "/new/?utm_source=a%20b")
        for live in ("/", "/about", "/view?id=1", "/view?id=2", "/?p=123", "/app/post", "/app/index.php?page=2"):
            assert ask(live) == (200, ""), live
        for unknown in ("/older", "/x/old", "/aXb", "/twin", "/old%0A"):
            assert ask(unknown) == (404, ""), unknown


def test_a_rule_that_a_server_would_confuse_is_left_out():
    rows = reviewed({"/a//b": "/other", "/c%2Fd": "/other", "/e%": "/other"}, ["/a/b", *LIVE])
    assert [url.removeprefix(SITE) for url in rows.left_out("nginx")] == ["/a//b", "/e%"]
    assert rows.left_out("apache")[f"{SITE}/c%2Fd"] == "Apache refuses an escaped slash"


def test_a_secret_in_an_old_url_reaches_no_output():
    rows = sitegraph.redirects(["/about.html?token=s3cret"], Sitemap.from_links({f"{SITE}/": LIVE}))
    assert b"s3cret" not in rows.render("json") + rows.render("nginx")
    assert list(rows.left_out("nginx").values()) == ["it holds a secret"]


STATIC = {
    "/a b": "/new/",
    "/new": "/new/",
    "/page": "/page.html",
    "/?p=1": "/other",
    "/all*": "/other",
    "/w/A:b": "/page.html",
}


def static_rules(host, moves):
    rows = reviewed(moves, [*LIVE, "/page.html"])
    return rows.render(host).decode().splitlines()[1:], len(rows.left_out(host))


def test_netlify_gets_no_wildcard_and_no_loop():
    assert static_rules("netlify", STATIC) == (["/ p=1 /other 301!", "/a%20b /new/ 301", "/w/A:b /page.html 301"], 3)


def test_cloudflare_gets_no_query_and_only_what_it_reads():
    assert static_rules("cloudflare", STATIC) == (["/a%20b /new/ 301", "/new /new/ 301"], 4)
    lines, left_out = static_rules("cloudflare", {f"/{n}": "/page.html" for n in range(2001)} | {"/" + "a" * 999: "/"})
    assert (len(lines), lines[0], left_out) == (2000, "/0 /page 301", 2)


def test_a_move_to_another_host_redirects_the_paths_that_stay():
    rows = reviewed({"/about": "/about", "/old": "/other"}, to="new.example")
    assert rows.render("netlify").splitlines()[1:] == [
        b"/about https://new.example/about 301",
        b"/old https://new.example/other 301",
    ]
