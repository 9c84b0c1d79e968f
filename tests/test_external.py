"""Links to other hosts: what is remembered, notes on redirects and anchors, headers, exemptions and --map."""

import time
from pathlib import Path

import pytest
from sites import Reply, links, page, redirect, text, urlset

import sitegraph

TOKEN = "t0ken-for-0ne-host"
CACHE = Path(".sitegraph/cache/external-links.cache")


def asked(server):
    paths = sorted(request.path for request in server.requests)
    server.requests.clear()
    return paths


def found(site, *checks):
    findings = (each for each in site.audit().findings if each.check in checks)
    return {(each.url.split("/", 3)[3], each.check, each.severity) for each in findings}


def test_good_answers_are_remembered_and_bad_ones_asked_for_again(serve, monkeypatch):
    routes = {"/ok": page('<p id="a">'), "/moved": redirect("/ok"), "/lost": redirect("/gone")}
    other = serve(routes)
    home = {"/": links(*(other + path for path in ("ok#a", "ok#none", "moved", "lost")))}
    url = serve(home)

    def crawl(**controls):
        return sitegraph.crawl(url, external=True, save=True, **controls)

    first, everything, bad = crawl(), asked(other), ["/gone", "/lost", "/robots.txt"]
    assert everything == ["/gone", "/lost", "/moved", "/ok", "/robots.txt"]
    second = crawl()
    assert (asked(other), second.audit().findings) == (bad, first.audit().findings)
    assert "2 good answers of other hosts" in second.summary()
    assert "Remembered" not in crawl(remember="none").summary()
    assert asked(other) == everything

    CACHE.write_bytes(CACHE.read_bytes().replace(b"/ok", b"/no"))
    assert (crawl().audit().findings, asked(other)) == (first.audit().findings, everything)

    routes["/ok"], home["/"] = page('<p id="new">'), links(other + "ok#new")
    assert found(crawl(), "broken-anchor") == set()
    del routes["/ok"]
    assert not crawl().audit().broken_links
    tomorrow = time.time() + 86_401
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert crawl().audit().broken_links


def test_a_crawl_that_is_not_saved_remembers_only_where_it_is_told_to(serve):
    other = serve({"/": page()})
    url = serve({"/": links(other)})
    Path("taken").write_text("Mine")
    assert "No answer could be remembered" in sitegraph.crawl(url, external=True, link_cache="taken").summary()
    sitegraph.crawl(url, external=True)
    assert [path.name for path in Path().iterdir()] == ["taken"]
    for _ in range(2):
        asked(other)
        sitegraph.crawl(url, external=True, link_cache="ci/cache")
    assert asked(other) == []


def test_notes_on_redirects_and_on_anchors_that_no_script_can_make(serve):
    plain = page('<h2 id="user-content-use">Use</h2><a name="é">')
    other = serve({
        "/robots.txt": text("User-agent: *\nDisallow: /private"),
        "/plain": plain, "/late": plain, "/moved": redirect("/late"), "/latest": redirect("/plain", 302),
        "/app": page('<h1>App</h1><script src="a.js"></script>'), "/file": Reply("%PDF", type="application/pdf"),
        "/stub": page(head='<meta http-equiv="refresh" content="0; url=/plain">'),
        "/form": page('<input type="password">'),
    })  # fmt: skip
    sound = ["plain#use", "plain#%C3%A9", "plain#:~:text=a", "plain#/route", "plain#top", "late", "private"]
    sound += [f"{path}#none" for path in ("latest", "app", "file", "stub", "form")]
    url = serve({"/": links(*(other + path for path in (*sound, "plain#none", "moved#none")))})
    site = sitegraph.crawl(url, external=True, concurrency=1)
    assert found(site, "broken-anchor", "redirected-link", "redirect-chain") == {
        ("plain#none", "broken-anchor", "info"),
        ("moved#none", "broken-anchor", "info"),
        ("moved", "redirected-link", "info"),
    }
    assert f"Not checked, as their robots.txt forbids it: {other}private." in site.summary()
    assert len(site) == 1


def test_a_header_goes_to_its_host_alone_and_into_no_file(serve, cli, monkeypatch, http):
    monkeypatch.setenv("TOKEN", TOKEN)
    third = serve({"*": page()})
    other = serve({"/ok": page(f'<p id="{TOKEN}">'), "/away": redirect(f"{third}?from={TOKEN}")})
    url = serve({"/": links(other + "ok#none", other + "away")})
    Path("sitegraph.toml").write_text(f'[external-header]\n"{other}" = "Authorization: Bearer ${{TOKEN}}"')
    assert "may not send a header to another host" in cli("crawl", url, "--external").error
    run = cli("crawl", url, "--external", "--config", "sitegraph.toml", "--json", "--csv", "--http", http)
    sent = {(each.path, each.headers["Authorization"]) for each in other.requests}
    assert sent == {("/robots.txt", None), ("/ok", f"Bearer {TOKEN}"), ("/away", f"Bearer {TOKEN}")}
    assert third.requests
    assert not [each for each in (*url.requests, *third.requests) if TOKEN in f"{each.path}{each.headers}"]
    assert CACHE.exists()
    assert not [file for file in Path().rglob("*") if file.is_file() and TOKEN.encode() in file.read_bytes()]
    assert TOKEN not in run.out + run.err


@pytest.mark.parametrize("value", [f"Authorization: Bearer {TOKEN}", f"github.com {TOKEN}", f"*.io X-Key: {TOKEN}"])
def test_a_bad_header_is_not_repeated(cli, dead, value):
    error = cli("crawl", dead, "--external-header", value).error
    assert "must look like" in error
    assert TOKEN not in error


def test_an_exempt_link_is_no_finding_and_makes_no_orphan(serve):
    other = serve({})
    exempt = f'<a data-sitegraph-ignore href="{other}">a</a><a data-sitegraph-ignore href="/b#none">b</a>'
    exempt += '<p data-proofer-ignore><a href="/later">c</a><img src="/later.png" alt=""><a href="file:///a">d</a></p>'
    url = serve({"/": links("/gone", extra=exempt), "/b": links("/"), "/sitemap.xml": urlset("/", "/b")})
    site = sitegraph.crawl(url, external=True)
    assert [each.url for each in site.audit().failures("warning")] == [url + "gone"]
    assert other.requests == []


def test_an_exempt_link_is_still_a_click(serve):
    home = links("/a", extra='<a data-sitegraph-ignore href="/old#none">c</a>')
    url = serve({"/": home, "/a": links("/b"), "/b": links("/c"), "/c": links("/"), "/old": redirect("/c")})
    site = sitegraph.crawl(url, structure=True)
    assert site.pages["/c"].depth == 1 and "/c" in str(site.explain("/c"))
    assert not [each for each in site.audit().findings if "/old" in each.url]
    assert all(map(site.render, ("json", "csv", "graphml", "html")))


@pytest.mark.parametrize("pair", ["example.invalid/docs={url}", "https://example.invalid/docs/=/"])
def test_production_urls_are_checked_on_the_preview(serve, cli, pair):
    live = "https://example.invalid/docs"
    url = serve({
        "/": links(live, f"{live}/a", f"{live}/gone", f"{live}s"), "/a": links("/"), "/lost": links("/"),
        "/robots.txt": text(f"Sitemap: {live}/map.xml"), "/map.xml": urlset(f"{live}/lost"),
    })  # fmt: skip
    site = sitegraph.crawl(url, map=pair.format(url=url), save="a.db")
    assert (list(site.audit().broken_links), list(site.audit().orphans)) == ([url + "gone"], [url + "lost"])
    assert site.audit().broken_links[url + "gone"].links[0].href == f"{live}/gone"
    assert site.skipped == {f"{live}s": "external"}
    assert list(sitegraph.crawl(refresh="a.db")) == list(site)
    assert "Crawl the preview" in cli("crawl", url, "--map", f"{url}=example.invalid").error
