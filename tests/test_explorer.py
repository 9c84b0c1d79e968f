"""The explorer, as a reader meets it in Chromium."""

import re
from html import escape

import pytest
from browser import browse, chromium  # noqa: F401
from playwright.sync_api import expect
from sites import Server, links, page, redirect, urlset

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


def alone(site):
    return html.explorer(site._graph, site.audit())


def box(tab, name):
    return tab.get_by_role("treeitem", name=re.compile(f"^{name},"))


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
    tab.goto(tab.url.partition("#")[0] + "#explorer?filter=broken-link:/gone")
    expect(found).to_have_text(["/", "/shop/", "/shop/7/manual"])
    expect(select(tab, "lost").locator("h3")).to_have_text("0 of 36 pages")
    tab.locator("#orphans .locate").click()
    expect(tab.locator(".panel .path")).to_contain_text("No path")


def test_the_dots_follow_the_mouse_the_keys_and_fingers(opened, report):
    tab = opened(report, has_touch=True)
    tab.get_by_role("button", name="Overview").click()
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
    document = escape(alone(shop))
    frame = browse(f'<iframe sandbox="allow-scripts" width="900" height="600" srcdoc="{document}"></iframe>').frames[1]
    frame.wait_for_selector("html.ready")
    steps = frame.page.evaluate("history.length")
    expect(select(frame, "kettle").locator(".path li")).to_have_count(4)
    expect(box(frame, "Kettle manual")).to_have_attribute("aria-selected", "true")
    assert frame.page.evaluate("history.length") == steps


def test_a_checks_address_opens_it_and_outlasts_back(opened, report):
    tab = opened(report)
    check = tab.locator("details.check:not([open])").first.get_attribute("id")
    tab.goto(f"{tab.url}#{check}?kind=content")
    expect(tab.locator(f"#{check}[open]")).to_be_in_viewport()
    tab.locator("nav a[href='#summary']").click()
    assert "#summary?kind=content" in tab.url
    tab.go_back()
    expect(tab.locator(f"#{check}[open]")).to_be_in_viewport()


def test_the_map_has_the_pictures_figures_and_a_trees_keys(opened, shop):
    tab = opened(alone(shop))
    focused = tab.locator("[role=treeitem]:focus")
    expect(box(tab, "Home")).to_have_accessible_name("Home, 36 pages, 2 broken links, 1 orphan")
    expect(box(tab, "Shop")).to_have_accessible_name("Shop, 32 pages, 1\N{EN DASH}3 clicks, 1 broken link")
    expect(box(tab, "Lost")).to_have_accessible_name("Lost, no path, 1 orphan")

    tab.get_by_role("button", name="Overview").focus()
    for keys, name, is_open in [
        (["Tab"], "Home", "true"),
        (["ArrowDown", "ArrowLeft"], "Shop", "false"),
        (["ArrowRight", "ArrowRight"], "Product 1", None),
        (["2", "Space"], "24 more", "true"),
        (["k", "ArrowLeft"], "Product 7", "true"),
        (["ArrowRight", "Enter"], "Kettle manual", None),
    ]:
        for key in keys:
            tab.keyboard.press(key)
        assert focused.get_attribute("aria-label").startswith(f"{name},")
        assert focused.get_attribute("aria-expanded") == is_open
    expect(focused).to_have_attribute("aria-level", "4")
    expect(tab.locator(".panel h3")).to_have_text("Kettle manual")
    assert tab.locator("[role=treeitem][tabindex='0']").count() == 1


@pytest.fixture(scope="module")
def large():
    """Each product has its template's broken link, and one has its own."""
    pages = {f"/shop/{n}": ["/", "/terms"] for n in range(2000)}
    pages["/shop/1234"].append("/typo")
    titles = {path: f"Product {n}" for n, path in enumerate(pages)}
    site = {"/": ["/shop/"], "/shop/": list(pages), **pages}
    return alone(sitegraph.Sitemap.from_links(site, titles=titles, statuses={"/terms": 404, "/typo": 404}))


def test_a_long_branch_opens_in_runs_and_a_templates_fault_stands_apart(opened, large):
    tab = opened(large)
    box(tab, "1,994 more").click()
    box(tab, r"Product \d+ . Product 1999").click()
    expect(box(tab, "Product 1999")).to_have_count(0)  # it is in a shorter run yet
    findings = select(tab, "/shop/1999").locator(".finding")
    expect(box(tab, "Product 1999")).to_be_in_viewport()
    assert tab.get_by_role("treeitem").count() < 100
    expect(findings.first).to_contain_text(re.compile("/terms.*line and text are left out"))

    tab.locator(".search").clear()
    tab.locator(".filter").select_option("broken-link")
    expect(tab.get_by_role("treeitem")).to_have_count(3)
    box(tab, "Product 1234").click()
    expect(tab.locator(".finding > .url")).to_have_text(["/typo", "/terms"])
    tab.locator(".filter").select_option("broken-link.template")
    expect(tab.locator(".panel h3")).to_have_text("2,000 of 2,002 pages")


def test_back_and_reload_keep_the_place_in_a_list(opened, large):
    tab = opened(large)
    tab.locator(".search").fill("product 1")
    tab.locator(".panel .more").click()
    sixtieth, heading = tab.locator(".panel li button").nth(59), tab.locator(".panel h3")
    name = sixtieth.locator("bdi").inner_text()
    for come_back in (tab.go_back, tab.locator(".back").click):
        sixtieth.click()
        expect(heading).to_have_text(name)
        come_back()
        expect(sixtieth).to_be_in_viewport()
        expect(sixtieth).to_be_focused()

    sixtieth.click()
    tab.reload()
    expect(heading).to_have_text(name)
    expect(tab.locator(".search")).to_have_value("product 1")
    tab.locator(".back").click()
    expect(sixtieth).to_be_in_viewport()


def test_search_puts_first_the_page_that_is_meant(opened, serve):
    titles = {
        "/profile": "Profile",
        "/files": "All about File",
        "/docs/": "Docs",
        "/cr%C3%A8me": "Dessert",
        "/a%20b": "Spaced",
        "/sauce": "Sauce Béarnaise",
        "/item?id=1": "One",
        "/item?id=2": "Two",
    }
    routes = {path: page(title=f"{title} | Acme") for path, title in titles.items()}
    routes["/"] = links(*titles, "/old", title="Acme")
    routes["/docs/"] = links("/docs/x1", title="Docs | Acme")
    url = serve({**routes, "/docs/x1": page(title="File | Acme"), "/old": redirect("/sauce")})
    site = sitegraph.crawl(url)
    tab = opened(alone(site))
    for typed, meant in {
        "file": "/docs/x1",
        "creme": "/crème",
        "BEARNAISE sauce": "/sauce",
        f"{url}cr%c3%a8me#top": "/crème",
        f"{url}a b": "/a%20b",
        f"{url}docs/index.html": "/docs/",
        f"{url.removeprefix('http://')}docs": "/docs/",
        f"{url.replace('http:', 'https:')}?utm_source=x": "/",
        "item?utm_source=x&id=2": "/item?id=2",
        "/old": "/sauce",
        "https://other.example/sauce": None,
        "100% (": None,
    }.items():
        tab.locator(".search").fill(typed)
        assert next(iter(tab.locator(".panel li .url").all_inner_texts()), None) == meant, typed


def test_on_a_phone_the_answer_is_in_view(opened, report):
    tab = opened(report, viewport={"width": 390, "height": 700}, has_touch=True)
    search, heading = tab.locator(".search"), tab.locator(".panel h3")
    search.evaluate("box => box.scrollIntoView({block: 'end'})")
    search.fill("lost")
    expect(tab.locator(".panel li")).to_be_in_viewport(ratio=1)
    box(tab, "Lost").tap()
    expect(heading).to_have_text("Lost")
    expect(heading).to_be_in_viewport(ratio=1)

    tab.get_by_role("button", name="Overview").tap()
    search.clear()
    tab.locator(".map canvas").tap()
    expect(heading).to_contain_text("Product")
    expect(heading).to_be_in_viewport(ratio=1)
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
