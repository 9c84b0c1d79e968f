"""What search engines may list, the families that waste their visits, and the order of edits."""

import json
from pathlib import Path

import pytest
from sites import Reply, chores, links, page, urlset

import sitegraph

NOINDEX = '<meta name="robots" content="noindex">'
PROSE = "<p>We build every wheel by hand in our own workshop, and true it again after a month.</p>"


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def items(*hrefs):
    return "<ul>" + "".join(f'<li><a href="{href}">{href}</a></li>' for href in hrefs) + "</ul>"


def workshop(heads, extra="", start_head=""):
    """Four pages in the main menu, and one in the footer."""
    menu, footer = ["/wheels", "/hire", "/repairs", "/impressum"], ["/", "/jobs"]
    frame = f"<header><nav>{items(*menu)}</nav></header>{{}}<footer>{items(*footer)}</footer>"
    pages = {path: page(frame.format(PROSE), heads.get(path, ""), title=path[1:]) for path in (*menu, "/jobs")}
    return pages | {"/": page(frame.format(extra), start_head, title="Home")}


def test_only_the_main_menus_hidden_pages_are_warned_of_and_they_come_first(serve):
    heads = {"/wheels": NOINDEX, "/hire": canonical("/"), "/jobs": NOINDEX, "/impressum": NOINDEX}
    url = serve(workshop(heads, '<a href="/gone">Gone</a>') | {"/sitemap.xml": urlset("/wheels")})
    site = sitegraph.crawl(url)
    assert [edit.action for edit in site.audit().edits[:3]] == [
        "Let search engines index /hire, which the main menu links to (its canonical link names /)",
        "Let search engines index /wheels, which the main menu links to (marked noindex)",
        "Fix or remove the link to /gone (404)",
    ]
    assert not site.audit().of("sitemap-not-indexable")
    assert "6 URLs read, 2 indexable, 2 of them content; 3 noindex, 1 canonical to another URL." in site.summary()


def test_a_noindex_site_is_one_finding_and_not_one_a_menu_page(serve):
    heads = dict.fromkeys(["/wheels", "/hire", "/repairs"], NOINDEX)
    audit = sitegraph.crawl(serve(workshop(heads, start_head=NOINDEX))).audit()
    assert audit.of("site-noindex") and not audit.of("menu-not-indexable")


def shop(head="", more=()):
    sorts = [f"/shoes?sort={n}" for n in range(20)]
    listing = [*sorts, "/shoe", "/"]
    pages = {path: links(*listing, title="Shoes", head=head, extra=path) for path in sorts}
    return pages | {"/": links("/shoes", *more), "/shoes": links(*listing, title="Shoes"), "/shoe": links("/")}


def family_of(serve, routes):
    site = sitegraph.crawl(serve(routes))
    [family] = site.audit().indexability.families
    return site, family


def test_indexable_copies_are_one_edit_and_are_unlisted_before_they_are_barred(serve):
    site, family = family_of(serve, shop())
    assert (family.pattern, family.urls, family.robots) == ("*?*sort=*", 20, "Disallow: /*?*sort=")
    assert family.rule.startswith("Give each a canonical link to the page that it shows. Once search engines")
    assert site.audit().edits[0].action.startswith("Keep 20 URLs like …?sort= out of search results (")
    figures = json.loads(site.render("json"))["indexability"]
    assert figures["urls"] + figures["unread"]["sampled out"] == 23 and figures["content"] == 3
    assert figures["families"][0]["rule"] == family.rule
    assert "| `…?sort=` | 20 |" in site.render("markdown").decode()


def test_no_rule_hides_a_noindex(serve):
    site, family = family_of(serve, shop(NOINDEX))
    assert not family.robots and "Disallow" not in family.rule
    assert not site.audit().of("indexable-clutter")


def test_no_rule_bars_content(serve):
    _, family = family_of(serve, shop(more=["/trips?resort=alps"]) | {"/trips?resort=alps": page(PROSE)})
    assert not family.robots and "Disallow" not in family.rule


def test_no_rule_cuts_off_what_only_copies_lead_to(serve):
    routes = shop(canonical("/shoes")) | {"/clog": links("/")}
    routes |= {path: body + '<a href="/clog">Clog</a>' for path, body in routes.items() if "sort" in path}
    _, family = family_of(serve, routes)
    assert not family.robots and family.rule.startswith("Leave them open")


def test_links_alone_say_nothing_of_what_is_indexable():
    assert sitegraph.Sitemap.from_links({"/": ["/a"], "/a": []}).audit().indexability is None


ICON = '<link rel="icon" href="/favicon.ico">'


def test_an_icon_and_a_picture_come_after_a_page(serve):
    pages = {f"/{n}": links("/", head=ICON, extra='<img src="/img/logo.png">') for n in range(6)}
    site = sitegraph.crawl(serve({"/": links(*pages, "/gone", "/0#no"), **pages}))
    assert [edit.findings[0].url.rpartition("/")[2] for edit in chores(site)] == [
        "gone",
        "logo.png",
        "0#no",
        "favicon.ico",
    ]


def test_an_icon_never_leads(serve):
    site = sitegraph.crawl(serve({"/": links("/a", head=ICON), "/a": page()}))
    assert [edit.check for edit in site.audit().edits] == ["dead-end", "broken-link"]


def test_a_visited_page_outranks_a_missing_picture(serve, tmp_path):
    url = serve({"/": links("/a", extra='<img src="/a.png">'), "/a": links("/"), "/old": Reply(status=410)})
    (tmp_path / "visits.csv").write_text(f"url,clicks\n{url}old,90\n")
    site = sitegraph.crawl(url, urls=[tmp_path / "visits.csv"])
    assert [edit.check for edit in site.audit().edits] == ["listed-broken", "broken-link"]


def test_a_new_note_is_marked_but_does_not_outrank_a_known_error(serve, cli):
    url = serve({"/": links("/gone", "/a"), "/a": links("/")})
    cli("crawl", url, "--json", "known.json")
    url.routes["/a"] = page()
    out = cli("crawl", url, "--baseline", "known.json", "--markdown", "-").out
    assert out.index("/gone") < out.index("### New notes") < out.index("Add a link onward")
    out = cli("report", "--baseline", "known.json").out
    assert out.index("error    Fix or remove") < out.index("note     new: Add a link onward")


@pytest.mark.parametrize(("flags", "status"), [((), 0), (("--severity", "missing-description=warning"), 1)])
def test_advice_fails_no_gate_until_it_is_regraded(serve, cli, flags, status):
    pages = {f"/{n}": links("/") for n in range(6)}
    run = cli("crawl", serve({"/": links(*pages), **pages}), "--fail-on", "info", *flags)
    assert (run.status, "Write a meta description for all 7 pages" in run.out) == (status, True)


@pytest.mark.parametrize(("head", "found"), [("", 1), (canonical("/topic"), 0)])
def test_other_urls_for_the_very_same_page_need_a_canonical_link(serve, head, found):
    permalinks = [f"/topic?post={n}" for n in range(12)]
    topic = links(*permalinks, title="Topic", head=head)
    site = sitegraph.crawl(serve({"/": links("/topic"), **dict.fromkeys(["/topic", *permalinks], topic)}))
    actions = [edit.action for edit in site.audit().edits if edit.check == "indexable-clutter"]
    assert [action.partition(" (")[0] for action in actions] == found * [
        "Keep 12 URLs like …?post= out of search results"
    ]


def test_a_hidden_menu_page_that_a_baseline_knew_from_the_xml_sitemap_is_not_new(serve, cli):
    url = serve(workshop({"/wheels": NOINDEX}) | {"/sitemap.xml": urlset("/wheels")})
    assert cli("crawl", url, "--json", "old.json", "--fail-on", "warning").status == 1
    old = Path("old.json")
    old.write_text(old.read_text().replace("menu-not-indexable", "sitemap-not-indexable"))
    assert cli("crawl", url, "--baseline", old, "--fail-on", "warning").status == 0
