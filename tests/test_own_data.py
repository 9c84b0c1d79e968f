"""The user's own numbers on a crawl, and a graph to analyse."""

import json
import pickle
import random
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from sites import links, page, redirect

import sitegraph
from sitegraph import SitegraphError, Sitemap
from sitegraph.draw.common.scales import steps

ROOT = "https://shop.example"
MENU = ["/", "/blog/", "/shop/"]
POSTS, GOODS = ([f"/{folder}/{name}" for name in "abcd"] for folder in ("blog", "shop"))


@pytest.fixture(scope="module")
def site():
    pages = dict.fromkeys((*MENU, *POSTS, *GOODS), MENU) | {"/blog/": MENU + POSTS, "/shop/": MENU + GOODS}
    pages |= {"/": [*MENU, "/old"], "/old": ["/shop/a"]}
    return Sitemap.from_links(pages, start=ROOT + "/", statuses={"/old": 301})


def test_a_saved_crawl_takes_visits_with_no_request(serve, cli):
    url = serve({"/": links("/a", "/old"), "/old": redirect("/a"), "/a": page()})
    sitegraph.crawl(url, save="site.db")
    asked = len(url.requests)
    Path("views.csv").write_text("Page,Views\n/a,5\n/old,2\n/unseen,9\n")
    run = cli("report", "site.db", "--urls", "views.csv", "--color", "visits", "--svg")
    assert "1 known page that no link leads to could not be checked" in run.out
    assert "Views:" in Path("sitemap.svg").read_text()
    for given in "views.csv", pd.read_csv("views.csv"), {"/a": 5, "/old": 2, "/unseen": 9}:
        site = sitegraph.load("site.db", urls=given)
        assert (site.pages["/a"].visits, site.skipped["/unseen"], site.complete) == (7, "listed-later", True)
        assert not site.audit().orphans
        assert not site.audit().not_reached
    assert len(url.requests) == asked


def test_a_crawl_takes_a_list_of_urls_and_can_be_resumed(serve):
    url = serve({"/": links("/a"), "/a": links("/b"), "/b": page(), "/lost": page()})
    sitegraph.crawl(url, urls=["/lost", url + "a"], depth=1, save="site.db")
    assert "/lost" in sitegraph.crawl(resume="site.db", depth=9).audit().orphans


def test_columns_reach_every_output(site):
    frame = pd.DataFrame({"page": ["/old", "/blog/a", "/nowhere"], "a & b": [1.5, 2, 3], "team": ["x", None, "z"]})
    site.with_columns(frame, sales={"/blog/b": 2, f"{ROOT}/blog/b?utm_source=x": 3}).save("site.db")
    own = sitegraph.load("site.db")
    assert own.pages["/shop/a"].fields == {"a & b": 1.5, "team": "x", "sales": None}
    assert own.to_pandas().sales.sum() == own.graph.nodes[f"{ROOT}/blog/b"]["sales"] == 5
    assert nx.parse_graphml(own.render("graphml")).nodes[f"{ROOT}/blog/a"]["a & b"] == 2
    assert [row["fields"]["sales"] for row in json.loads(own.render("json"))["pages"]].count(5) == 1
    assert b"a &amp; b" in own.render("html")
    assert "left out 1 URL" in own.summary()
    assert own.cut(section="/blog/").with_columns(n={"/blog/a": 1}).pages["/blog/a"].fields["n"] == 1
    assert site.pages["/blog/b"].fields == {}


@pytest.mark.parametrize("view", ["map", "tree", "flow", "folders", "links"])
def test_any_column_colours_every_view(site, view):
    own = site.with_columns(weight=dict.fromkeys(GOODS, 731), community=dict.fromkeys(POSTS, "Gardeners"))
    assert b"731" in own.render("svg", view=view, color="weight")
    assert b"Gardeners" in own.render("svg", view=view, color="community")


def test_the_map_shows_what_is_unvisited(site):
    source = site.with_columns(visits=dict.fromkeys(GOODS, 100)).render("tree-dot", color="visits").decode()
    assert source.count("100% unvisited") == 1
    assert "400 visits" in source


def test_a_field_of_prices_is_numbers(folder):
    prices = {f"{n}.html": page(f"<b>£{n}.50</b>") for n in (8, 9, 10)}
    site = sitegraph.crawl(folder({"index.html": links(*prices), **prices}), field="price=b")
    source = site.render("tree-dot", color="price").decode()
    assert source.index("10.5 (") < source.index("9.5 (") < source.index("8.5 (")


def test_every_value_has_a_step_and_every_step_a_value():
    chance = random.Random(1)
    for _ in range(300):
        values = [round(chance.paretovariate(0.7), chance.choice([0, 2])) - 3 for _ in range(chance.randrange(1, 40))]
        lows = [low for low, _ in steps(values, 5)]
        assert lows == sorted(set(lows))
        assert lows[0] == min(values)
        assert {sum(low <= value for low in lows) for value in values} == set(range(1, len(lows) + 1))


def test_edges_say_how_pages_are_linked(folder):
    menu = '<a href="index.html">Home</a><a href="0.html">Zero</a>'
    files = {f"{n}.html": page(f'{menu}<a href="{n + 1}.html">Next</a>') for n in range(7)}
    files["3.html"] = page(f'{menu}<a href="0.html">where it began</a><a href="4.html"></a>')
    site = sitegraph.crawl(folder({"index.html": page(menu), **files}))
    zero, two, three = (site.pages[f"{n}.html"].url for n in (0, 2, 3))
    assert site.graph.edges[two, zero] == {"count": 1, "text": "Zero", "in_template": True}
    assert site.graph.pred[zero][three] == {"count": 2, "text": "where it began", "in_template": False}
    assert set(site.content_graph.predecessors(zero)) == {three}
    assert site.graph.to_undirected().edges[three, zero]["count"] == 2


def test_mappings_take_paths(site):
    depths = site.audit().depths
    assert (depths["/blog/a"], depths.get("/none"), "/shop/" in depths) == (2, None, True)
    assert pickle.loads(pickle.dumps(depths))["/blog/a"] == site.cut(section="/blog/").audit().depths["/blog/a"]
    assert pd.Series([f"{ROOT}/blog/", f"{ROOT}/none"]).map(depths).isna().tolist() == [False, True]


def test_a_wrong_argument_gets_one_short_line(site):
    site.save("site.db")
    calls = [
        *(site.explain, site.diff, site.section, site.to_pandas, site.draw, site.write, site.render, site.save),
        *(site.audit().of, site.with_columns, sitegraph.crawl, sitegraph.load, sitegraph.import_crawl),
        lambda value: site.picture(color=value),
        lambda value: site.what_if(move=value),
        lambda value: site.diff(site, map=value),
        lambda value: sitegraph.load("site.db", click_goal=value),
        lambda value: sitegraph.load("site.db", urls=value),
    ]
    for call in calls:
        for value in -5, "x" * 43_000, list(range(9999)), pd.DataFrame({"a": range(99)}), object():
            with pytest.raises(SitegraphError, match=r"^.{1,320}\Z"):
                call(value)


def test_visits_may_be_written_as_a_spreadsheet_saves_them(site):
    Path("clicks.csv").write_text('Page,Clicks\n/blog/a,"1,204"\n/blog/a?utm_source=x,6\n/blog/b,310\n')
    own = site.with_columns(visits=pd.read_csv("clicks.csv", index_col="Page").Clicks)
    assert (own.pages["/blog/a"].visits, own.pages["/blog/b"].visits) == (1210, 310)
    with pytest.raises(SitegraphError, match=f"Index it by URLs or paths, such as {ROOT}/$"):
        site.with_columns(visits=pd.read_csv("clicks.csv").Clicks)


def test_the_map_gives_the_start_pages_own_visits(site):
    own = site.with_columns(visits={"/": 1204, "/blog/a": 6})
    assert b"1,204 visits" in own.render("tree-dot", color="visits")


def test_a_url_is_not_taken_for_a_saved_crawl():
    with pytest.raises(SitegraphError, match="A URL is no saved crawl"):
        sitegraph.load(ROOT)
