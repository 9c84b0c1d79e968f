"""Findings grouped by the edit that mends them, and the probable fixes."""

import pytest
from sites import links, page, redirect

import sitegraph
from sitegraph import Sitemap


def actions(site, severity="error"):
    return [edit.action for edit in site.audit().edits if edit.severity == severity]


def test_a_wrong_case_footer_link_on_500_pages_is_one_item(folder, cli):
    pages = {f"p/{n}.html": links("/", "/Contact.html") for n in range(500)}
    root = folder({"index.html": links(*pages, "contact.html"), "contact.html": links("/"), **pages})
    lines = cli("crawl", root).out.splitlines()
    assert [line for line in lines if "ontact" in line] == [
        "  error    Change /Contact.html to /contact.html (404) in the template of 500 pages,"
        ' such as site/p/0.html:4 "to /Contact.html"'
    ]
    assert len(lines) < 24


def test_many_faults_still_fit_one_screen(folder, cli):
    pages = {f"{n}.html": links(f"gone{n}.html") for n in range(99)}
    out = cli("crawl", folder({"index.html": links(*pages), **pages})).out
    assert "more edits" in out
    assert len(out.splitlines()) < 24


def test_a_relative_link_in_a_template_is_one_edit(folder):
    pages = {f"{name}/index.html": links("/", "terms.html") for name in "abcdef"}
    site = sitegraph.crawl(folder({"index.html": links(*pages, "terms.html"), "terms.html": links("/"), **pages}))
    assert actions(site) == ["Change terms.html to /terms.html (6 broken links)"]


def test_a_skip_link_that_every_page_lacks_the_anchor_for(folder):
    pages = {f"{n}.html": links("/", "#main", extra='<main id="Main">') for n in range(9)}
    [edit] = sitegraph.crawl(folder({"index.html": links(*pages), **pages})).audit().edits
    assert str(edit).startswith("Change #main to #Main (9 broken anchors) in the template of 9 pages, such as site/0")


@pytest.mark.parametrize(("old", "new"), [("/old/{}", "/new/{}"), ("/new/{}", "/new/{}/")])
def test_redirects_that_follow_one_rule_are_one_edit(serve, old, new):
    site = {old.format(n): redirect(new.format(n)) for n in "abc"}
    site = sitegraph.crawl(serve({"/": links(*site), **site, "*": lambda _: links("/")}))
    rule = "/old/… to /new/…" if "old" in old else "… to …/"
    assert actions(site, "info") == [f"Change {rule} (3 redirected links, such as {old.format('a')})"]


def test_a_missing_folder_and_a_neglected_page(serve):
    site = {"/": links("/a", "/v1/x", "/v1/y/z"), "/a": links("/v1/w", "/one", "/two", "/three")}
    assert actions(sitegraph.crawl(serve(site))) == [
        "Fix 3 broken links, such as /one (404)",
        "Fix 3 broken links into /v1/, where nothing answers (404)",
    ]


def test_visits_outrank_reach(serve, tmp_path):
    url = serve({"/": links("/a", "/b", "/c"), "/a": links("/x"), "/b": links("/x"), "/c": links("/y")})
    (tmp_path / "top.csv").write_text("Page,Clicks\n/a,1\n/b,2\n/c,50\n")
    assert url.short(f.url for f in sitegraph.crawl(url).audit().edits[0].findings) == ["/x"]
    audit = sitegraph.crawl(url, urls="top.csv").audit()
    assert [(edit.findings[0].url, edit.visits) for edit in audit.edits] == [(url + "y", 50), (url + "x", 3)]
    assert [(finding.url, finding.visits) for finding in audit.findings] == [(url + "y", 50), (url + "x", 3)]


def test_each_finding_is_in_exactly_one_edit(sample):
    audit = sitegraph.crawl(sample).audit()
    assert sorted(id(f) for edit in audit.edits for f in edit.findings) == sorted(map(id, audit.findings))


LIVE = """/about/ /team.html /docs/install-guide /blog/2024/first-frost /guides/compost /img/logo.webp /item/12
/en/pricing /en/news /de/news /v2/setup-notes /a/faq /b/faq /glossary /sql-createrole /appendix-a /gift-cards"""


@pytest.mark.parametrize(
    ("href", "fix"),
    [
        ("/About/", "/about/"),
        ("/about", "/about/"),
        ("/about/).", "/about/"),
        ("/team.htm", "/team.html"),
        ("/team.md", "/team.html"),
        ("/docs/install_guide", "/docs/install-guide"),
        ("/docs/instal-guide", "/docs/install-guide"),
        ("/docs/isntall-guide", "/docs/install-guide"),
        ("/gift-card", "/gift-cards"),
        ("/blog/2023/first-frost", "/blog/2024/first-frost"),
        ("/blog/compost", "/guides/compost"),
        ("/img/logo.png", "/img/logo.webp"),
        ("www.other.example/a", "https://www.other.example/a"),
        ("shop.example/about/", "/about/"),
        ("me@shop.example", "mailto:me@shop.example"),
        ("/img/logo", ""),
        ("/item/13", ""),
        ("/post/12", ""),
        ("/de/pricing", ""),
        ("/v1/setup-notes", ""),
        ("/c/faq", ""),
        ("/usr/share/doc/python/glossary", ""),
        ("/sql-createrule", ""),
        ("/appendix-ab", ""),
        ("setup.py", ""),
        ("icon@2x.png", ""),
    ],
)
def test_the_probable_fix(href, fix):
    site = Sitemap.from_links({"https://shop.example/": [href, *LIVE.split()]}, statuses={href: 404})
    [finding] = site.audit().broken_links.values()
    assert finding.fix.removeprefix("https://shop.example") == fix


def test_no_fix_is_guessed_for_a_page_that_merely_failed():
    site = Sitemap.from_links({"/": ["/About", "/about"]}, statuses={"/About": 500})
    assert [finding.fix for finding in site.audit().findings] == [""]


@pytest.mark.parametrize(
    ("fragment", "fix"),
    [("Set-Up", "set_up"), ("instalation", "installation"), ("v1-11", "v1.11"), ("v11.1", ""), ("USAGE", "")],
)
def test_the_probable_anchor(folder, fragment, fix):
    ids = "".join(f'<p id="{name}">' for name in ("set_up", "installation", "v1.11", "usage", "Usage"))
    audit = sitegraph.crawl(folder({"index.html": page(f'<a href="#{fragment}">x</a>{ids}')})).audit()
    assert [finding.fix.partition("#")[2] for finding in audit.findings] == [fix]
