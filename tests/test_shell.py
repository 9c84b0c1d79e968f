"""Without --render, a page that is nothing until its scripts run is a blind spot."""

import subprocess
import sys

import pytest
from sites import faults, links, page, text, urlset

import sitegraph

SCRIPT = "<script>start()</script>"
SHELL = page(f'<div id="root"></div>{SCRIPT}', title="App")


@pytest.mark.parametrize(
    "body",
    [
        '<div id="app">Loading…</div>',
        '<a href="#main">Skip</a><div id="__next"></div>',
        '<noscript>Please <a href="https://help.example/">turn scripts on</a>.</noscript><div id="root"></div>',
        "<my-shop></my-shop>",
        '<div style="display: contents"></div>',
        '<script src="/ember.js"></script>',
        '<h1>Shop</h1><div id="root"></div>',
        '<div id="q-app"></div><div id="fb-root"></div>',
        '<div id="main"><span>Loading…</span></div>',
        '<app-root><h1>Shop</h1><div class="spinner"></div></app-root>',
        '<nav><a href="#/">EN</a> <a href="#/de/">DE</a> <a href="#/fr/">FR</a></nav><div id="app"></div>',
        '<div id="app"></div><div id="blazor-error-ui">An error has occurred. <a href="">Reload</a></div>',
    ],
)
def test_a_shell_is_named_with_the_flag_and_no_orphan_is_claimed(serve, cli, body):
    files = {"/sitemap.xml": urlset("/", "/about"), "/ember.js": text("", "text/javascript")}
    url = serve({"*": page(body + SCRIPT, title="App"), **files})
    assert [finding.check for finding in sitegraph.crawl(url).audit().findings] == ["not-reached"]
    assert "Empty until scripts run, so no links were seen: /. Add --render." in cli("crawl", url).out


@pytest.mark.parametrize(
    "body",
    [
        '<div id="root"></div>',
        '<div id="root"></div><script type="application/ld+json">{}</script>',
        f'<div id="root"><a href="/">Home</a></div>{SCRIPT}',
        f'<div id="root">{"Thank you for your order. " * 5}</div>{SCRIPT}',
        f"<p>Thank you.</p>{SCRIPT}",
        f"<canvas></canvas>{SCRIPT}",
        f'<div id="app"><p>Thank you.</p></div>{SCRIPT}',
        f'<div id="app"><form><input name="user"></form></div>{SCRIPT}',
        f'<div id="fb-root"></div><p>Thank you.</p>{SCRIPT}',
        f"<p>Thank you.<ion-icon></ion-icon></p>{SCRIPT}",
        SCRIPT,
    ],
)
def test_a_page_that_is_merely_bare_is_no_shell(serve, body):
    url = serve({"/": links("/bare"), "/bare": page(body), "/lost": page(), "/sitemap.xml": urlset("/lost")})
    assert url.short(sitegraph.crawl(url).audit().orphans) == ["/lost"]


@pytest.mark.parametrize("depth", [0, None])
def test_no_anchor_into_a_shell_is_called_broken(serve, depth):
    assert faults(sitegraph.crawl(serve({"/": links("/app#prices"), "/app": SHELL}), depth=depth)) == []


def test_a_shell_that_answers_for_any_url_is_no_soft_404_and_no_duplicate(serve):
    url = serve({"/": links("/a", "/b"), "*": SHELL, "/sitegraph-expects-404": SHELL})
    assert sitegraph.crawl(url).audit().findings == []


def test_nothing_for_rendering_is_imported(serve):
    code = f"import sitegraph, sys; sitegraph.crawl('{serve({'/': SHELL})}').audit(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"sitegraph.browser", "playwright", "asyncio"}.isdisjoint(modules)
