"""The HTML report, as a reader meets it in Chromium."""

import os
import re
import shlex
import subprocess
import sys
from html import escape
from pathlib import Path

import pytest
from browser import browse, chromium  # noqa: F401
from lxml.html import document_fromstring
from playwright.sync_api import expect
from sites import Server, links, page, redirect, urlset

import sitegraph
from sitegraph import draw
from sitegraph.errors import OutputError
from sitegraph.report import html

# ruff: noqa: F811  (fixtures are imported)

SHOP = {
    "/": links("/shop/", "/about", "/gone", title="Home"),
    "/about": links("/", "/Contact", title="About us"),
    "/contact": links("/", title="Contact"),
    "/shop/": links("/", "/contact", "/gone", *(f"/shop/{n}" for n in range(1, 31)), title="Shop"),
    **{f"/shop/{n}": links("/shop/", title=f"Product {n}") for n in range(1, 31)},
    "/shop/7": links("/shop/", "/shop/7/manual", title="Product 7"),
    "/shop/7/manual": links("/shop/7", "/gone", title="Kettle manual"),
    "/lost": links("/", title="Lost"),
    "/sitemap.xml": urlset("/", "/lost"),
}
HOSTILE = "</script><!--<script><img src=//x.invalid onerror=alert(1)> \"'&amp; \\u0041 {{7*7}} ]]>"


def report_of(site):
    return html.report(site._graph, site.audit(), draw.Style())


def text_of(report, id):
    """What a reader without scripts sees in one element."""
    return " ".join(document_fromstring(report).get_element_by_id(id).text_content().split())


def column(root, number):
    return root.locator(f"tbody td:nth-child({number})")


@pytest.fixture(scope="module")
def shop():
    server = Server(SHOP)
    try:
        return sitegraph.crawl(server.url)
    finally:
        server.stop()


@pytest.fixture(scope="module")
def report(shop):
    return report_of(shop)


@pytest.fixture
def opened(browse):
    def open_report(report, **settings):
        tab = browse(report, **settings)
        tab.wait_for_selector("html.ready")
        return tab

    return open_report


def select(tab, words):
    tab.locator(".search").fill(words)
    tab.locator(".search").press("Enter")
    return tab.locator(".panel")


def test_the_first_screen_and_the_findings_need_no_script(browse, report):
    tab = browse(report, java_script_enabled=False, viewport={"width": 1280, "height": 720})
    expect(tab.locator(".verdict")).to_contain_text("2 broken links")
    expect(tab.locator(".scope")).to_contain_text("36 pages")
    first = tab.locator(".fixes li").first
    expect(first).to_be_in_viewport()
    expect(first).to_contain_text(re.compile("/gone.*3 pages", re.S))
    rows = tab.locator("#check-broken-link tbody tr")
    expect(rows.first).to_contain_text("/shop/7/manual line 4 “to /gone”")
    expect(rows.last).to_contain_text("Probable fix: /contact")
    expect(tab.locator("#orphans tbody")).to_contain_text(re.compile("/lost.*Listed in /sitemap.xml"))
    expect(tab.locator("#shape svg")).to_have_count(4)
    expect(tab.locator("[type=search]:visible, button:visible")).to_have_count(0)


def test_a_table_sorts_filters_and_turns_pages(opened, report):
    table = opened(report).locator("#pages")
    table.get_by_role("button", name="Clicks").click()
    expect(column(table, 1).first).to_have_text("/shop/7/manual")
    table.get_by_role("button", name="Clicks").click()
    expect(column(table, 1).first).to_have_text("/")  # and not the orphan, which has no number
    expect(table.locator("th[aria-sort=ascending]")).to_have_text("Clicks")

    table.get_by_role("button", name="Title").click()
    table.get_by_role("searchbox").fill("shop/")
    table.get_by_label("Rows on a page").select_option("10")
    expect(column(table, 2)).to_have_text(["Kettle manual", *(f"Product {n}" for n in range(1, 10))])
    table.get_by_role("button", name="Next").click()
    expect(table.locator(".range")).to_have_text("Rows 11–20 of 32 that match “shop/”, among 36")


def test_it_fits_a_phone_and_turns_dark_but_prints_light(opened, report):
    tab = opened(report, viewport={"width": 360, "height": 740}, color_scheme="dark")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    white = "rgb(255, 255, 255)"
    expect(tab.locator("body")).not_to_have_css("background-color", white)
    for is_light in (True, False):
        tab.locator(".theme").click()
        assert (tab.evaluate("getComputedStyle(document.body).backgroundColor") == white) is is_light

    tab.emulate_media(media="print")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(tab.locator("body")).to_have_css("background-color", white)
    expect(tab.locator("nav:visible, input:visible, .check table:not(:visible)")).to_have_count(0)


def test_a_sites_words_stay_words(opened, serve):
    path = "/a'\"<b>&lt;"
    title, href = escape(HOSTILE + "\x07\u202e"), escape(f"{path}#</script>\\\x01")
    body = (
        f'<a href="{href}">{title}</a> <a href="/gone?</script>&quot;">{title}</a> <a href="javascript:alert(1)">x</a>'
    )
    url = serve({"/": page(body, title=title), "/a'%22%3Cb%3E&lt;": page('<p id="x">', title=f"Other {title}")})
    tab = opened(report_of(sitegraph.crawl(url)))
    expect(tab.locator("h1")).to_contain_text("<img src=//x.invalid")
    expect(column(tab.locator("#pages"), 2)).to_have_text([HOSTILE, f"Other {HOSTILE}"])
    expect(tab.locator("#check-broken-anchor tbody")).to_contain_text("#</script>\\")
    expect(select(tab, "other").locator("h3")).to_have_text(f"Other {HOSTILE}")
    assert tab.locator("img").count() == 0
    hrefs = tab.locator("a").evaluate_all("links => links.map(a => a.href.baseVal ?? a.getAttribute('href'))")
    assert f"{url}a'%22%3Cb%3E&lt;" in hrefs
    assert [href for href in hrefs if href and not href.startswith(("#", url))] == []


def test_the_policy_stops_a_request_that_got_in(chromium, serve, report):
    url = serve({})
    tab = chromium.new_page()
    tab.set_content(report.replace("<main>", f'<main><img src="{url}a"><script>fetch("{url}b")</script>'))
    tab.wait_for_selector("html.ready")
    tab.close()
    assert url.paths == []


def test_a_folder_shows_no_path_of_this_machine_and_no_link(opened, folder, tmp_path):
    (tmp_path / "clients").mkdir()
    files = {"index.html": links("a.html", "gone.html", "https://other.example/"), "a.html": page("<b><i></b>")}
    (tmp_path / "clients" / "list.txt").write_text("/a.html\n/old.html\n")
    site = sitegraph.crawl(folder(files, "clients/acme"), depth=0, urls=tmp_path / "clients" / "list.txt")
    whole = sitegraph.crawl(tmp_path / "clients" / "acme", markup=True)
    for each in (site, whole):
        tab = opened(report_of(each))
        select(tab, "/")
        assert "clients" not in tab.content()
        assert "site.invalid" not in tab.content()
        assert tab.locator("a[*|href]:not([href^='#'])").count() == 0
    expect(tab.locator("#edits")).to_contain_text(re.compile("On the start page, line 4.*/a.html line 3", re.S))


def test_a_fault_on_every_page_is_cut_in_the_table_but_whole_in_the_explorer(opened):
    def site(faults):
        gone = [f"/gone-{n}" for n in range(faults)]
        pages = {f"/{n}/": ["/", *gone] for n in range(1000)}
        return sitegraph.Sitemap.from_links({"/": list(pages), **pages}, statuses=dict.fromkeys(gone, 404))

    report = report_of(site(20))
    assert len(report) - len(report_of(site(1))) < 19 * 8000
    tab = opened(report)
    row = tab.locator("#check-broken-link tbody tr").first
    expect(row).to_contain_text("and 997 more pages")
    row.locator(".number-cell button").click()
    expect(tab.locator(".panel h3")).to_have_text("1,000 of 1,001 pages")
    expect(select(tab, "/999/").locator(".findings h4")).to_have_text("20 findings")


@pytest.mark.parametrize("view", ["folders", "links"])
def test_a_site_of_one_untitled_page_in_any_view(opened, serve, view):
    site = sitegraph.crawl(serve({"/": "<p>Soon"}))
    tab = opened(html.report(site._graph, site.audit(), draw.Style(view=view)))
    expect(tab.locator(".picture svg")).to_be_visible()
    expect(select(tab, "/").locator("h4")).to_have_text(
        ["1 finding", "The start page", "Linked from 0 pages", "Links to 0 pages"]
    )


def test_with_nothing_listed_it_claims_no_orphans(serve):
    report = report_of(sitegraph.crawl(serve({"/": links("/a"), "/a": links("/")})))
    assert "Orphans cannot be detected" in text_of(report, "orphans")
    assert "cannot be detected" in text_of(report, "summary")
    assert not re.search(r"0 ?orphan|orphan pages?0", text_of(report, "summary"))


def test_an_incomplete_crawl_says_what_it_missed(serve):
    report = report_of(sitegraph.crawl(serve(SHOP), depth=1))
    assert "At least 31 more pages: the crawl stopped 1 click from the start page" in text_of(report, "summary")
    assert re.search("/lostNo link seen within 1 clickListed in /sitemap.xml", text_of(report, "orphans"))


def test_listed_urls_and_changes_since_a_baseline(serve):
    url = serve({"/": links("/a", "/was"), "/a": links("/"), "/old": redirect("/older"), "/older": redirect("/a")})
    before = sitegraph.crawl(url)
    url.routes["/"] = links("/a", "/now")
    Path("top.csv").write_text(f"Page,Clicks\n{url}old,1200\n")
    report = report_of(sitegraph.crawl(url, urls="top.csv", baseline=before))
    assert "/old/atop.csv200 OK21,200" in text_of(report, "listed")
    assert re.search("new finding.*/nowBroken link.*1 finding fixed.*/wasBroken link", text_of(report, "changes"))


def test_without_graphviz_the_report_says_why_the_picture_is_missing(shop, monkeypatch):
    def fail(*_):
        raise OutputError("No working Graphviz was found.")

    monkeypatch.setattr(draw, "picture", fail)
    report = report_of(shop)
    assert "is missing. No working Graphviz was found." in text_of(report, "shape")
    assert "/gone" in text_of(report, "findings")


def sitegraph_with_browser(browser, *arguments):
    """In a process of its own, since `webbrowser` reads BROWSER only once. No browser of this machine is in reach."""
    variables = {"BROWSER": browser, "PATH": "", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "sitegraph", *arguments]
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stdout


def test_open_hands_the_written_report_to_the_browser(folder):
    Path("browser.py").write_text("import sys, urllib.request\nprint(urllib.request.urlopen(sys.argv[1]).read(15))")
    site, browser = folder({"index.html": page()}), f"{shlex.quote(sys.executable)} browser.py %s"
    shown = sitegraph_with_browser(browser, "crawl", site, "--html", "my #1 audit.html", "--open")
    assert "b'<!doctype html>'" in shown.lower()


def test_open_alone_writes_a_report_and_says_when_there_is_no_browser(folder):
    shown = sitegraph_with_browser("", "crawl", folder({"index.html": page()}), "--open")
    [report] = Path().glob("*.html")
    assert f"No browser was found. Open {report} in one." in shown


def test_indexability_comes_first_and_a_page_shows_what_it_says(serve, browse):
    head = '<meta name="robots" content="noindex"><meta name="description" content="&lt;b&gt;Hats">'
    url = serve({"/": links("/hat"), "/hat": f"<title>Hat</title>{head}<b>£12</b>"})
    shown = browse(sitegraph.crawl(url, field="price=b").render("html").decode())
    assert "2 URLs, 1 indexable, 1 of them content" in shown.inner_text("#summary")
    assert "1 noindex" in shown.inner_text("#indexability")
    assert shown.inner_text("#pages [data-title=price]:not(:empty)") == "£12"
    shown.locator("#pages .locate").last.click()
    assert "Description: <b>Hats" in shown.inner_text(".panel")
