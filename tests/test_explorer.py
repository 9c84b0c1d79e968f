"""The explorer, as a reader meets it in Chromium."""

import re
from html import escape

import pytest
from browser import browse, chromium  # noqa: F401
from playwright.sync_api import expect
from sites import Server, links, urlset

import sitegraph
from sitegraph import draw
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


def report_of(site):
    return html.report(site._graph, site.audit(), draw.Style())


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


def test_a_selected_page_shows_its_path_links_and_findings(opened, report):
    panel = select(opened(report), "KETTLE")
    expect(panel.locator("h3")).to_have_text("Kettle manual")
    expect(panel.locator(".path .url")).to_have_text(["/", "/shop/", "/shop/7", "/shop/7/manual"])
    expect(panel.locator(".findings")).to_contain_text(re.compile("Broken link/gone.*line 4"))

    panel.locator(".path button", has_text="Shop").first.click()
    expect(panel.locator(".links-in h4")).to_have_text("Linked from 31 pages")
    panel.locator(".links-out .more").click()
    expect(panel.locator(".links-out li")).to_have_count(32)


def test_search_and_the_filter_narrow_the_explorer_together(opened, shop, report):
    tab = opened(report)
    found = tab.locator(".panel li .url")
    tab.locator(".search").fill(f"{shop.start}shop/3")
    expect(found).to_have_text(["/shop/3", "/shop/30"])
    tab.locator(".search").clear()
    tab.locator(".filter").select_option(label="2 broken links")
    expect(found).to_have_text(["/", "/about", "/shop/", "/shop/7/manual"])
    tab.locator(".search").fill("manual shop")
    expect(found).to_have_text(["/shop/7/manual"])
    tab.locator("#check-broken-link .number-cell button", has_text="3").click()
    expect(found).to_have_text(["/", "/shop/", "/shop/7/manual"])
    expect(select(tab, "lost").locator("h3")).to_have_text("0 of 36 pages")
    tab.locator("#orphans .locate").click()
    expect(tab.locator(".panel .path")).to_contain_text("No path")


def test_the_map_follows_the_mouse_the_keys_and_fingers(opened, report):
    tab = opened(report, has_touch=True)
    canvas, heading = tab.locator(".map canvas"), tab.locator(".panel h3")
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def centre_on_the_orphan():
        select(tab, "/lost")
        tab.keyboard.press("Escape")
        expect(heading).to_have_text("1 of 36 pages")

    def is_orphan_at(x, y):
        tab.mouse.move(x, y)
        return tab.locator(".tooltip").is_visible()

    centre_on_the_orphan()
    assert is_orphan_at(x, y)
    tab.mouse.down()
    tab.mouse.move(x + 60, y, steps=2)
    tab.mouse.up()
    expect(heading).to_have_text("1 of 36 pages")  # a drag is no click
    assert (is_orphan_at(x, y), is_orphan_at(x + 60, y)) == (False, True)
    tab.keyboard.press("+")
    assert (is_orphan_at(x + 60, y), is_orphan_at(x + 90, y)) == (False, True)
    tab.keyboard.press("ArrowRight")
    assert is_orphan_at(x + 40, y)

    fingers = tab.context.new_cdp_session(tab)
    for kind, spread in (("touchStart", 200), ("touchMove", 100), ("touchEnd", None)):
        points = [{"x": x - 160, "y": y, "id": 0}, {"x": x - 160 + spread, "y": y, "id": 1}] if spread else []
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert is_orphan_at(x - 60, y)
    tab.mouse.click(x - 60, y)
    expect(heading).to_have_text("Lost")


def test_the_explorer_works_alone_in_a_sandbox(browse, shop):
    document = escape(html.explorer(shop._graph, shop.audit()))
    frame = browse(f'<iframe sandbox="allow-scripts" width="900" height="600" srcdoc="{document}"></iframe>').frames[1]
    frame.wait_for_selector("html.ready")
    expect(select(frame, "kettle").locator(".path li")).to_have_count(4)


def test_a_checks_address_opens_it_and_outlasts_back(opened, report):
    tab = opened(report)
    check = tab.locator("details.check:not([open])").first.get_attribute("id")
    tab.goto(f"{tab.url}#{check}?kind=content")
    expect(tab.locator(f"#{check}[open]")).to_be_in_viewport()
    tab.locator("nav a[href='#summary']").click()
    assert tab.url.endswith("#summary?kind=content")
    tab.go_back()
    expect(tab.locator(f"#{check}[open]")).to_be_in_viewport()
