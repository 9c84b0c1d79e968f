"""Working from the report: addresses, a fix's own findings, the cut, and what paper gets."""

import re

import pytest
from browser import chromium  # noqa: F401
from lxml.html import document_fromstring
from playwright.sync_api import expect
from sites import Server, links, page, urlset

import sitegraph
from sitegraph.report.html import problems
from sitegraph.report.html.overview import overview_of

# ruff: noqa: F811  (fixtures are imported)

POSTS = [f"/blog/{n}" for n in range(1, 61)]
SITE = {
    "/": links("/blog/", "/shop/", title="Acme"),
    "/blog/": links("/", *POSTS, title="Blog | Acme"),
    **{post: links("/blog/", "/terms", title=f"Post {post[6:]} | Acme") for post in POSTS},
    "/shop/": links("/", "/terms", "/shop/kettle", *(f"/old/{n}" for n in range(25)), title="Shop | Acme"),
    "/shop/kettle": page("\n".join(f'<a href="/manual">Manual {n % 2}</a>' for n in range(8)), title="Kettle | Acme"),
    "/sitemap.xml": urlset("/", "/blog/", "/shop/", "/sold"),
}
WITH_LINES = 55  # of the 61 pages that link to /terms


@pytest.fixture(scope="module")
def site():
    server = Server(SITE)
    try:
        return sitegraph.crawl(server.url)
    finally:
        server.stop()


@pytest.fixture(scope="module")
def file(site, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(problems, "_MOST_PAGES", WITH_LINES)
        return site.write(tmp_path_factory.mktemp("report") / "audit.html")[0]


@pytest.fixture(scope="module")
def shared_tab(chromium, file):
    tab, errors = chromium.new_page(), []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.goto(file.as_uri())
    yield tab
    assert errors == []


@pytest.fixture
def visit(shared_tab, file):
    """Paste an address into the tab that has the report."""

    def paste(fragment):
        shared_tab.goto(file.as_uri() + fragment)
        shared_tab.wait_for_selector("html.ready")
        return shared_tab

    return paste


def test_a_table_keeps_its_filter_order_and_page_over_reload_and_back(visit):
    tab = visit("#pages")
    table = tab.locator("#pages")
    expect(table.locator(".range")).to_have_text("Rows 1–50 of 64")
    table.get_by_role("searchbox").fill("post")
    table.get_by_role("button", name="Title").click()
    table.get_by_label("Rows on a page").select_option("10")
    table.get_by_role("button", name="Last").click()
    tab.reload()
    expect(table.locator("td[data-title=Title]").first).to_contain_text("Post 51")
    expect(table.locator(".pager")).to_be_in_viewport()
    tab.go_back()
    expect(table.locator(".range")).to_have_text("Rows 1–10 of 60 that match “post”, among 64")
    table.get_by_label("Page", exact=True).fill("99")
    tab.keyboard.press("Enter")
    expect(table.get_by_label("Page", exact=True)).to_have_value("6")


def test_a_filter_matches_a_whole_count_and_no_score(visit, site):
    score = round(site.audit().link_scores[site.start + "shop/kettle"])
    for typed, found in ((f"kettle+{score}", []), ("blog+61", ["/blog/"]), ("0,061+blog", ["/blog/"])):
        expect(visit(f"#pages?pages.filter={typed}").locator("#pages tbody .url")).to_have_text(found)


def test_a_fix_opens_its_own_findings_and_back_closes_it(visit):
    tab = visit("#summary")
    detail = tab.get_by_role("dialog")
    tab.locator(".fixes a", has_text="/old/").click()
    expect(detail.locator("h3")).to_have_text("25 findings on 1 page")
    expect(detail.locator("td[data-title=Address]")).to_have_text(sorted(f"/old/{n}" for n in range(25)))
    tab.go_back()
    expect(detail).to_be_hidden()

    tab.locator("#edits a", has_text="/manual").click()
    tab.reload()
    expect(detail.locator("td").last).to_have_text("lines 3, 5, 7, 9 “Manual 0”; lines 4, 6, 8, 10 “Manual 1”")
    tab.keyboard.press("Escape")
    expect(tab).not_to_have_url(re.compile("edit="))


def test_a_finding_lists_every_page_and_says_where_the_other_lines_are(visit):
    tab = visit("#check-broken-link")
    tab.get_by_role("link", name="and 58 more pages").click()
    assert tab.url.endswith("finding=broken-link%3A/terms")
    detail = tab.get_by_role("dialog")
    detail.get_by_label("Rows on a page").select_option("100")
    expect(detail.locator("tbody tr")).to_have_count(61)
    expect(detail.locator("td", has_text="line 4")).to_have_count(WITH_LINES)
    expect(detail.locator(".lacking")).to_contain_text(re.compile("6 of these rows.*--csv"))
    expect(visit("#?edit=999").get_by_role("dialog")).to_contain_text("no such finding or edit")


@pytest.mark.parametrize("section", ["Blog", "Shop"])
def test_the_cut_in_the_page_agrees_with_that_of_the_command(visit, site, section):
    tab, part = visit("#summary"), site.cut(section=section)
    tab.get_by_label("Part of the site").select_option(label=f"{section} ({len(part)} URLs)")
    figures = [figure.value for figure in overview_of(part._graph, part.audit()).figures]
    expect(tab.locator(".figures:visible dd")).to_have_text(figures)
    broken = part.audit().broken_links
    expect(tab.locator("#check-broken-link h3")).to_contain_text(f"{len(broken)} broken link")
    terms = tab.locator("#check-broken-link tr", has_text="/terms").locator("[data-title=Pages]")
    expect(terms).to_have_text(str(len(broken[site.start + "terms"].sources)))
    expect(tab.locator(".fixes li", has_text="/terms")).to_contain_text(f"/{section.lower()}/")
    expect(tab.locator("#edits a", has_text="/manual")).to_have_count(int(section == "Shop"))
    expect(tab.locator("#pages .range")).to_contain_text(f"of {len(part)}")


def test_an_unknown_section_is_not_called_faultless(visit):
    expect(visit("#summary?section=Gone").locator(".cut-verdict")).to_contain_text("No page is in section Gone.")


def test_paper_gets_all_rows_from_the_first_or_a_line_that_says_which(visit):
    tab = visit("#findings?broken-link.page=3&edits.filter=manual")
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(tab.locator("#check-broken-link tbody tr")).to_have_count(27)
    expect(tab.locator("#check-broken-link caption")).to_be_empty()
    expect(tab.locator("#edits caption")).to_contain_text("Rows 1–1 of 1 that match “manual”, among")

    sheets = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", tab.pdf())
    assert sum(float(width) > float(height) for width, height in sheets) == 1
    expect(tab.locator("#check-broken-link .range")).to_have_text("Rows 21–27 of 27")


def test_without_scripts_a_finding_has_its_pages_and_the_figures_add_up(file):
    report = document_fromstring(file.read_bytes())
    [places] = report.xpath("//*[@id='check-broken-link']//tr[td[1][.='/terms']]/td[@data-title='Found on']")
    assert len(places.xpath(".//a")) == WITH_LINES
    assert "6 more are listed with scripts on" in places.text_content()
    assert report.findtext(".//h1/bdi") == "Acme"
    summary = report.get_element_by_id("summary").text_content()
    assert re.search("4 URLs known.* 3 of the 64 URLs above, and 1 more", summary)


def test_lists_that_hold_every_page_are_said_to(folder):
    site = sitegraph.crawl(folder({"index.html": page()}), urls=["/", "/gone"])
    assert b"They include all the URLs above, and 1 more" in site.render("html")
