"""Findings grouped by the edit that mends them, and the probable fixes."""

import pytest
from sites import chores, links, page, redirect

import sitegraph
from sitegraph import Sitemap


def actions(site, severity="error"):
    return [edit.action for edit in chores(site) if edit.severity == severity]


def test_a_wrong_case_footer_link_on_500_pages_is_one_item(folder, cli):
    pages = {f"a/{n}.html": links("/", "/Contact.html") for n in range(500)}
    root = folder({"index.html": links(*pages, "contact.html"), "contact.html": links("/"), **pages})
    lines = cli("crawl", root).out.splitlines()
    assert [line for line in lines if "ontact" in line] == [
        "  error    Change /Contact.html (404) to /contact.html in the template of 500 pages,"
        ' such as site/a/0.html:4 "to /Contact.html"'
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
    assert actions(site) == ["Change terms.html (404 in 6 folders) to /terms.html"]


def test_a_skip_link_that_every_page_lacks_the_anchor_for(folder):
    pages = {f"{n}.html": links("/", "#main", extra='<main id="Main">') for n in range(9)}
    [edit] = chores(sitegraph.crawl(folder({"index.html": links(*pages), **pages})))
    assert str(edit).startswith("Change #main (no such id in 9 pages) to #Main in the template of 9 pages, such as")


@pytest.mark.parametrize(("old", "new"), [("/old/{}", "/new/{}"), ("/new/{}", "/new/{}/")])
def test_redirects_that_follow_one_rule_are_one_edit(serve, old, new):
    site = {old.format(n): redirect(new.format(n)) for n in "abc"}
    site = sitegraph.crawl(serve({"/": links(*site), **site, "*": lambda _: links("/")}))
    rule = "/old/… to /new/…" if "old" in old else "… to …/"
    assert actions(site, "info") == [f"Change {rule} (3 redirected links, such as {old.format('a')})"]


def test_a_missing_folder_and_a_neglected_page(serve):
    site = {"/": links("/a", "/v1/x", "/v1/y/z"), "/a": links("/v1/w", "/one", "/two", "/three")}
    assert actions(sitegraph.crawl(serve(site))) == [
        "Fix 3 broken links: /one, /three, /two (404)",
        "Fix 3 broken links to URLs under /v1/ (404)",
    ]


def test_a_templates_missing_files_are_one_edit_for_each_folder(serve):
    head = "".join(f'<script src="/js/{name}.js"></script>' for name in "abc") + '<img src="/logo.png">'
    pages = {f"/{n}": links("/", extra=head) for n in range(6)}
    assert [str(edit) for edit in chores(sitegraph.crawl(serve({"/": links(*pages, extra=head), **pages})))] == [
        "Fix 3 broken links: /js/a.js, /js/b.js, /js/c.js (404) in the template of 7 pages,"
        " such as the start page, line 9 (script)",
        "Fix or remove the link to /logo.png (404) in the template of 7 pages, such as the start page, line 9 (image)",
    ]


def test_the_anchors_that_one_page_lacks_are_one_edit(serve):
    pages = {f"/{name}": links(f"/api#{name}") for name in "abc"}
    site = sitegraph.crawl(serve({"/": links(*pages), "/api": links("/", extra='<p id="z">'), **pages}))
    assert actions(site, "warning") == ["Fix 3 broken anchors into /api: #a, #b, #c (no such id)"]


def test_a_templates_title_is_one_edit_and_all_other_duplicates_another(folder):
    titles = ["Index"] * 10 + ["Ash", "Ash", "Elm", "Elm", "Oak", "Oak"]
    pages = {f"{n:02}.html": f'<title>{title}</title><a href="/">{n}</a>' for n, title in enumerate(titles)}
    assert actions(sitegraph.crawl(folder({"index.html": links(*pages), **pages})), "info") == [
        'Give distinct titles to /00.html, /01.html and 8 more (titled "Index")',
        'Give distinct titles to 6 pages, such as /10.html, /11.html (titled "Ash")',
    ]


def test_many_unrelated_redirects_are_one_edit(serve):
    site = {f"/old{n}": redirect(f"/new{n}") for n in range(10)}
    site = sitegraph.crawl(serve({"/": links(*site), **site, "*": lambda _: links("/")}))
    assert actions(site, "info") == ["Update 10 redirected links, such as /old0 (301) to /new0"]


def test_an_href_that_lacks_its_scheme_is_shown_as_written(serve):
    site = sitegraph.crawl(serve({"/": links("www.other.example/a")}))
    assert actions(site) == ["Change www.other.example/a (404) to https://www.other.example/a"]


def test_an_old_url_with_a_probable_new_page_gets_its_redirect(serve, tmp_path):
    (tmp_path / "old.txt").write_text("/2019/first-frost\n/gone\n/lost\n")
    url = serve({"/": links("/blog/first-frost"), "/blog/first-frost": links("/")})
    assert actions(sitegraph.crawl(url, urls="old.txt"), "warning") == [
        "Redirect or restore /gone, /lost (404)",
        "Redirect /2019/first-frost (404) to /blog/first-frost",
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
/en/pricing /en/news /de/news /v2/setup-notes /a/faq /b/faq /glossary /sql-createrole /appendix-a /gift-cards
/api/bitwise_or /api/get_loc /api/Timer /api/Task /api/Queue /api/uses/Task /api/uses/Queue /libraries.html"""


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
        ("/api/bitwise_xor", ""),
        ("/api/get_locs", ""),
        ("/api/uses/Timer", ""),
        ("/libs/libraries.htm", ""),
        ("setup.py", ""),
        ("icon@2x.png", ""),
    ],
)
def test_the_probable_fix(href, fix):
    site = Sitemap.from_links({"https://shop.example/": [href, *LIVE.split()]}, statuses={href: 404})
    [finding] = site.audit().broken_links.values()
    assert finding.fix.removeprefix("https://shop.example") == fix


def fixes(pages, missing):
    findings = Sitemap.from_links(pages, statuses=dict.fromkeys(missing, 404)).audit().broken_links.values()
    return sorted(finding.fix.removeprefix("http://site.invalid") for finding in findings if finding.fix)


def test_a_page_is_not_what_its_own_link_means():
    assert fixes({"/": ["/reference/", "/cargo/reference/"]}, ["/cargo/reference/"]) == ["/reference/"]
    assert fixes({"/": ["/reference/"], "/reference/": ["/cargo/reference/"]}, ["/cargo/reference/"]) == []


@pytest.mark.parametrize(
    ("live", "found"),
    [(["/ash", "/elm", "/oak"], ["/ash", "/elm", "/oak"]), (["/ash", "/how-to-prune"], ["/how-to-prune"])],
)
def test_a_lost_folder_has_moved_only_if_most_of_it_turns_up(live, found):
    missing = [f"/old/{name}" for name in ("ash", "elm", "oak", "how-to-prune")]
    assert fixes({"/": [*live, *missing]}, missing) == found


def test_no_fix_is_guessed_for_a_page_that_merely_failed():
    site = Sitemap.from_links({"/": ["/About", "/about"]}, statuses={"/About": 500})
    assert [finding.fix for finding in site.audit().findings] == [""]


@pytest.mark.parametrize(
    ("fragment", "fix"),
    [
        ("Set-Up", "set_up"),
        ("instalation", "installation"),
        ("installtion", "installation"),
        ("v1-11", "v1.11"),
        *((fragment, "") for fragment in ("v11.1", "USAGE", "java.nio", "javax.io", "method.rposition")),
    ],
)
def test_the_probable_anchor(folder, fragment, fix):
    names = ("set_up", "installation", "v1.11", "usage", "Usage", "java.io", "method.position")
    ids = "".join(f'<p id="{name}">' for name in names)
    audit = sitegraph.crawl(folder({"index.html": page(f'<a href="#{fragment}">x</a>{ids}')})).audit()
    assert [finding.fix.partition("#")[2] for finding in audit.findings] == [fix]
