"""What lies under what, as a site says it."""

import json
from pathlib import Path

import pytest
from sites import page

import sitegraph
from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.model.signposts import NOWHERE, LinkList, Signposts, Trail, renumbered

BASE = "https://site.example"


def a(path, words=None, more=""):
    return f'<a href="{path}"{more}>{words or path.strip("/").title() or "Home"}</a>'


def ul(*items):
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def built(bodies, **options):
    """A folder of pages, by path. The start page is supplied if it is missing."""
    for path, body in ({"/": ""} | bodies).items():
        file = Path("site" + path + ("index.html" if path.endswith("/") else ""))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(page(body, title=f"Title of {path}"), "utf-8")
    return sitegraph.crawl("site", base_url=BASE + "/", **options)


def parents(site):
    """Of the pages that are not at the top."""

    def path(url):
        return url[url.index("/", 8) :]

    placed = {path(url): path(each.parent) for url, each in site.pages.items() if each.parent}
    return {child: parent for child, parent in placed.items() if parent != "/"}


def outline(site):
    """Headings are marked with #."""

    def shown(branch):
        name = branch.name if branch.page is not None else "#" + branch.name
        return {name: [shown(child) for child in branch.children]} if branch.children else name

    return [shown(child) for child in hierarchy_of(site._graph).root.children]


def json_ld(steps):
    items = [{"position": str(at), "item": {"@id": BASE + path}} for at, path in enumerate(steps, 9)]
    data = {"@graph": [{"@type": "WebPage"}, {"@type": "BreadcrumbList", "itemListElement": items[::-1]}]}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


TRAILS = {
    "json-ld": json_ld,
    "class": lambda steps: f'<div class="Breadcrumbs">{" ".join(map(a, steps))}</div>',
    "on each step": lambda steps: "<p>" + "".join(a(step, more=' class="breadcrumb"') for step in steps) + "</p>",
    "microdata": lambda steps: f'<div itemtype="https://schema.org/BreadcrumbList">{ul(*map(a, steps))}</div>',
    "rdfa": lambda steps: f'<div typeof="BreadcrumbList">{ul(*map(a, steps))}</div>',
    "in a bar": lambda steps: f'<div aria-label="breadcrumbs">{ul(*map(a, steps))}{a("/hats/")}</div>',
    "up": lambda steps: a(steps[-1], more=' rel="up"'),
    "accesskey": lambda steps: a(steps[-1], more=' accesskey="U"'),
    "unmarked": lambda steps: f'<p id="fil">Vous êtes ici : {" → ".join(map(a, steps))}</p>',
}
SHOP = {"/wear/": ["/"], "/hats/": ["/"], "/coats/": ["/", "/wear/"], "/parka/": ["/", "/wear/", "/coats/"]}
SHOP["/cape/"] = SHOP["/parka/"]


@pytest.mark.parametrize("parser", ["turbohtml", "html5lib"])
@pytest.mark.parametrize("style", TRAILS)
def test_a_trail_gives_the_parent(style, parser):
    def body(path):
        children = [a(child) for child, steps in SHOP.items() if steps[-1] == path]
        return f"{TRAILS[style](SHOP[path])}<main><h1>Heading</h1>{' '.join(children)}</main>"

    site = built({path: body(path) for path in SHOP}, parser=parser)
    assert parents(site) == {"/coats/": "/wear/", "/parka/": "/coats/", "/cape/": "/coats/"}
    assert site.pages[BASE + "/parka/"].section == "Title of /wear/"


def test_broken_structured_data_costs_a_page_nothing():
    scripts = ['{"@type": "BreadcrumbList"', '{"@type": "BreadcrumbList", "itemListElement": [1, {"item": []}]}']
    site = built({"/": "".join(f'<script type="application/ld+json">{each}</script>' for each in scripts) + a("/a/")})
    assert [link.href for link in site.pages[BASE + "/"].links] == ["/a/"]


@pytest.mark.parametrize("remembered", [3, 9])
def test_a_trail_of_visited_pages_is_no_hierarchy(remembered):
    paths = [f"/{name}/" for name in "abcdefgh"]
    visited = {path: paths[max(0, at - remembered) : at + 1] for at, path in enumerate(paths)}
    assert parents(built({path: TRAILS["class"](steps) for path, steps in visited.items()})) == {}


@pytest.mark.parametrize("holder", ["<p>{}</p>", "<div><div>{}</div></div>"])
@pytest.mark.parametrize("links_itself", [True, False])
def test_a_menu_above_the_heading_is_no_trail(holder, links_itself):
    paths = [f"/{name}/" for name in "abcdefgh"]

    def body(path):
        shown = [a(each) if links_itself or each != path else "<b>Here</b>" for each in paths]
        return holder.format(("|" if "p" in holder else "</div><div>").join(shown)) + "<h1>Heading</h1>"

    assert parents(built({path: body(path) for path in ["/", *paths]})) == {}


def test_pages_that_name_each_other_make_no_cycle():
    site = built({"/a/": TRAILS["up"](["/b/"]), "/b/": TRAILS["up"](["/a/"]), "/": TRAILS["up"](["/a/"])})
    assert parents(site) == {"/a/": "/b/"}
    assert site.pages[BASE + "/"].parent is None


TEA, GREEN, BLACK, POTS, CUPS = map(a, ("/tea/", "/green/", "/black/", "/pots/", "/cups/"))
MENUS = {
    "nested": ul(TEA + "<button>Open</button>" + ul(GREEN, BLACK), "<span>Kit</span>" + ul(POTS, CUPS)),
    "drop-down": ul(f"{TEA}<div>{GREEN}{BLACK}</div>", f'<a href="#">Kit</a><div>{POTS}{CUPS}</div>'),
    "sibling lists": f'<ol><li>{TEA}</li><li>{ul(GREEN, BLACK)}</li><li class="title">Kit<li>{POTS}<li>{CUPS}</ol>',
    "captions": ul(TEA + ul(GREEN, BLACK)) + f'<p class="caption">Kit</p>{ul(POTS, CUPS)}',
    "no lists": f"<section><p>{TEA}</p><div>{GREEN}{BLACK}</div></section>"
    f"<section><h2>Kit</h2><div>{POTS}{CUPS}</div></section>",
}


@pytest.mark.parametrize("style", MENUS)
def test_a_menu_gives_nesting_order_words_and_headings(style):
    menu = f"{a('/black/', 'Offer')}<nav><h2>Menu</h2><div>{MENUS[style]}</div></nav>"
    site = built(dict.fromkeys(["/", "/tea/", "/green/", "/black/", "/pots/", "/cups/"], menu))
    assert outline(site) == [{"Tea": ["Green", "Black"]}, {"#Kit": ["Pots", "Cups"]}]
    assert parents(site) == {"/green/": "/tea/", "/black/": "/tea/"}
    assert [site.pages[BASE + path].section for path in ("/", "/green/", "/cups/")] == ["Home", "Tea", "Kit"]


def test_a_table_of_contents_nests_pages_and_an_index_does_not():
    contents = f'<div class="toc"><dl><dt>{TEA}</dt><dd><dl><dt>{GREEN}</dt></dl></dd><dt>{POTS}</dt></dl></div>'
    index = ul(a("/pots/#lid") + ul(a("/cups/#lid"), a("/black/#lid")))
    site = built(
        {"/": contents, "/words/": index} | dict.fromkeys(["/tea/", "/green/", "/black/", "/pots/", "/cups/"], "")
    )
    assert parents(site) == {"/green/": "/tea/"}


def test_one_pages_tree_takes_no_page_out_of_its_folder():
    bodies = dict.fromkeys(["/a/", "/a/base/", "/b/", "/b/derived/"], "") | {
        "/tree/": ul(a("/a/base/") + ul(a("/b/derived/")))
    }
    assert parents(built(bodies)) == {"/a/base/": "/a/", "/b/derived/": "/b/"}


def test_a_post_lies_in_its_most_particular_category():
    def filed(*paths):
        return " ".join(a(path, more=' rel="category tag"') for path in paths)

    teaser = f"<article><h2>{a('/one/')}</h2>{filed('/news/')}</article>"
    bodies = {"/one/": filed("/news/"), "/two/": filed("/news/", "/news/local/"), "/latest/": teaser}
    site = built(bodies | {"/news/": "", "/news/local/": ""})
    assert parents(site) == {"/one/": "/news/", "/two/": "/news/local/", "/news/local/": "/news/"}


def test_a_wiki_article_lies_in_its_category():
    box = f'<div id="mw-normal-catlinks">{a("/all/")}: {ul(a("/c/", "Fruit"))}</div>'
    assert outline(built({"/fig/": box, "/c/": "", "/all/": ""})) == ["Title of /all/", {"Fruit": ["Title of /fig/"]}]


def test_a_list_holds_its_pages_and_those_of_its_later_pages():
    coats, hats = [f"/coat-{name}" for name in "abcdefgh"], [f"/hat-{name}" for name in "abcdefgh"]
    links = {"/": ["/all", "/coats", "/hats", "/coat-h"], "/all": coats + hats, "/hats": hats}
    links |= {"/coats": [*coats[:5], "/coats?page=2"], "/coats?page=2": coats[5:]}
    for sort in (coats, hats):
        links |= {path: [sort[at - 1], sort[at - 2], sort[at - 3]] for at, path in enumerate(sort)}  # related
    wanted = dict.fromkeys([*coats, "/coats?page=2"], "/coats") | dict.fromkeys(hats, "/hats")
    for order in (links.items(), reversed(links.items())):
        site = sitegraph.Sitemap.from_links({BASE + path: targets for path, targets in order}, start=BASE + "/")
        assert parents(site) == wanted
        assert hierarchy_of(site._graph).root.content == 20


@pytest.mark.parametrize(
    "paths",
    [
        ["/guide.html", "/guide/setup/", "/guide/setup/2024/linux.html"],
        ["/doku.php?id=guide", "/doku.php?id=guide:setup:index", "/doku.php?id=guide:setup:linux"],
        ["/wiki/Guide", "/wiki/Guide/Setup", "/wiki/Guide/Setup/Linux"],
    ],
)
def test_a_url_lies_under_the_page_of_its_nearest_folder(paths):
    site = sitegraph.Sitemap.from_links({BASE + "/": paths} | {BASE + path: [] for path in paths}, start=BASE + "/")
    assert parents(site) == {paths[1]: paths[0], paths[2]: paths[1]}


def test_a_site_may_call_its_index_pages_anything():
    links = {"/": [f"/{folder}/summary.html" for folder in "abc"]}
    for folder in "abc":
        links[f"/{folder}/summary.html"] = ["x.html", "y.html"]
        links |= {f"/{folder}/{name}.html": ["summary.html"] for name in "xy"}
    site = sitegraph.Sitemap.from_links({BASE + path: targets for path, targets in links.items()}, start=BASE + "/")
    assert parents(site) == {f"/{folder}/{name}.html": f"/{folder}/summary.html" for folder in "abc" for name in "xy"}


def test_a_folder_with_no_page_is_a_heading_and_many_lone_pages_are_one_section():
    lone = [f"/lone-{name}/" for name in "abcdefghi"]
    site = built(dict.fromkeys(["/faq/a.html", "/faq/b.html", *lone], ""))
    assert outline(site) == [
        {"#faq": ["Title of /faq/a.html", "Title of /faq/b.html"]},
        {"#Other pages": [f"Title of {path}" for path in lone]},
    ]
    assert parents(site) == {}


def test_the_user_has_the_last_word():
    site = built({"/a/": "", "/b/": "", "/a/x/": TRAILS["up"](["/a/"])}, parents={"/a/x/*": "/b/", "/b/": "/b/"})
    assert parents(site) == {"/a/x/": "/b/"}


def test_a_large_menu_costs_each_page_little():
    menu = "<nav>" + ul(*(a(f"/s{s}/") + ul(*(a(f"/s{s}/p{p}/") for p in range(24))) for s in range(20))) + "</nav>"
    site = built({"/a/": menu})
    record = site._crawl.records[site._crawl.urls.ids[BASE + "/a/"]]
    assert len(Signposts.unpacked(record.signposts).lists[0].places) == 500
    assert len(record.signposts) < 1000


def test_a_menu_nested_beyond_reason_is_still_read():
    site = built({"/": "<nav>" + f"<ul><li>{a('/a/')}" * 400, "/a/": ""})
    assert site.pages[BASE + "/a/"].depth == 1


def test_signposts_follow_a_pages_edited_targets():
    before = Signposts((Trail("up", (0, "https://a.example/")),), (LinkList("aaa", (), (1, NOWHERE, 2)),))
    after = Signposts((Trail("up", (1, "https://a.example/")),), (LinkList("aaa", (), (NOWHERE, NOWHERE, 0)),))
    assert renumbered(before.packed(), [7, 8, 9], [9, 7]) == after.packed()


def test_a_language_switch_nests_nothing():
    def menu(here, there):
        return f"<nav>{ul(TEA + ul(GREEN), a(here) + ul(a(there)))}</nav>"

    bodies = {"/pots/": menu("/pots/", "/pichets/"), "/pichets/": menu("/pichets/", "/pots/")}
    assert parents(built(bodies | {"/tea/": "", "/green/": ""})) == {"/green/": "/tea/"}


def test_the_titles_of_a_side_bar_are_no_sections():
    posts = [f"/tea/{name}/" for name in "abcdefghi"]
    side = f"<aside><h2>Recent</h2>{ul(*map(a, posts[:2]))}<h2>Categories</h2>{ul(TEA, POTS)}</aside>"
    site = built(dict.fromkeys(["/", "/tea/", "/pots/", "/cups/", *posts], f"<nav>{ul(TEA, POTS, CUPS)}</nav>{side}"))
    assert outline(site) == [{"Tea": ["Tea/A", "Tea/B", *(f"Title of {post}" for post in posts[2:])]}, "Pots", "Cups"]


def test_a_long_page_takes_nothing_that_the_start_page_lists():
    commands = [f"/{name}" for name in "abcdefghijkl"]
    links = {"/": ["/config", *commands], "/config": commands[:6]} | {each: ["/config"] for each in commands[:6]}
    links |= {each: [] for each in commands[6:]}
    assert parents(sitegraph.Sitemap.from_links({BASE + path: targets for path, targets in links.items()})) == {}


def test_a_what_if_keeps_the_parent_of_a_page_that_it_edits():
    trail = f'<nav class="breadcrumbs">{a("/")}{TEA}</nav>'
    site = built({"/": TEA + POTS + GREEN, "/tea/": "", "/pots/": "", "/green/": POTS + trail})
    edited = site.what_if(remove=[(BASE + "/green/", BASE + "/pots/")])
    assert parents(edited) == parents(site) == {"/green/": "/tea/"}


def test_a_title_that_other_folders_share_still_names_its_page():
    pages = {f"/{folder}/faq.html": "FAQ" for folder in ("da", "en", "es")} | {"/": "Home", "/en/a.html": "Home"}
    pages |= {"/en.html": "English"}
    for path, title in pages.items():
        file = Path("site" + path + ("index.html" if path == "/" else ""))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(page("<h1>Prices</h1>", title=title), "utf-8")
    assert {"English": ["Prices", "FAQ"]} in outline(sitegraph.crawl("site", base_url=BASE + "/"))
