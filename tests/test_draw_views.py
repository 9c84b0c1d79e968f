"""Focus and detail in the views that Graphviz draws."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_draw import (
    ORIGIN,
    audited,
    blog_with_clutter,
    boxes,
    chain,
    crawl_of,
    parents,
    picture_of,
    sites,
    source_of,
    tally,
    texts,
    to_be_drawn,
)

import sitegraph
from sitegraph.draw import Style
from sitegraph.draw.common import fonts
from sitegraph.draw.common.names import Names
from sitegraph.errors import OptionError, OutputError

SHOP = {
    "/": ["/hats/", "/help", "/gone"],
    "/hats/": ["/p/cap", "/p/fez", "/"],
    "/help": ["/sizes"],
    "/sizes": [],
    "/p/cap": ["/sizes", "/p/old"],
    "/p/fez": ["/p/cap"],
    "/p/lost": [],
}


def arrows(source):
    label = {name: words[0] for name, words in boxes(source).items()}
    return {(label[tail], label[head]) for tail, head in re.findall(r"^(n\d+) -> (n\d+) \[dir=forward", source, re.M)}


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"view": "atlas"}, "Choose map, tree, flow, folders or links."),
        ({"color": 3}, "takes a column's name"),
        ({"max_nodes": 2}, "whole number from 3"),
        ({"max_nodes": "9"}, "whole number from 3"),
        ({"focus": ""}, "URL of a page or a folder"),
    ],
)
def test_a_wrong_style_says_what_would_be_right(wrong, message):
    with pytest.raises(OptionError, match=message):
        Style(**wrong)


def test_what_cannot_be_drawn_says_why():
    with pytest.raises(OutputError, match="folders view has no DOT"):
        source_of(crawl_of(SHOP), view="folders")
    with pytest.raises(OptionError, match="no page at or under /nowhere/"):
        source_of(crawl_of(SHOP), focus="/nowhere/")
    with pytest.raises(OptionError, match="No pages lie under /sizes"):
        picture_of(crawl_of(SHOP), view="folders", focus="/sizes")


def test_focus_opens_a_branch():
    source = source_of(crawl_of(SHOP), focus="/hats/")
    assert parents(source) == {"/p/cap": "/hats/", "/p/fez": "/hats/", "✕ /p/old": "/p/cap"}
    assert {"2 clicks", "This branch holds 3 of the 7 pages of example.com.", "Start › /hats/"} <= set(texts(source))
    assert "/gone" not in source


def test_columns_stay_true_when_a_shortcut_leads_into_the_branch():
    source = source_of(
        crawl_of({"/": ["/a/", "/a/b/"], "/a/": ["/a/b/"], "/a/b/": ["/a/b/c"], "/a/b/c": []}), focus="/a/"
    )
    assert parents(source) == {"/a/b/": "/a/", "/a/b/c": "/a/b/"}
    assert [text for text in texts(source) if re.fullmatch(r"\d clicks?", text)] == ["1 click", "2 clicks"]


@pytest.mark.parametrize("folder", ["/p/", "/p"])
def test_focus_opens_a_folder_with_its_orphans(folder):
    source = source_of(crawl_of(SHOP), focus=folder)
    assert parents(source) == {"/p/cap": "Home", "/p/fez": "Home", "✕ /p/old": "/p/cap"}
    assert ["/p/lost"] in boxes(source).values()


def test_focus_on_a_leaf_shows_its_links_in_and_out():
    links = {("/hats/", "/p/cap"), ("/p/fez", "/p/cap"), ("/p/cap", "/sizes"), ("/p/cap", "✕ /p/old")}
    assert arrows(source_of(crawl_of(SHOP), focus="/p/cap")) == links
    assert arrows(source_of(crawl_of(SHOP), focus="/help", view="links")) == {("/", "/help"), ("/help", "/sizes")}
    assert arrows(source_of(crawl_of(SHOP), focus="/p/old")) == {("/p/cap", "✕ /p/old")}
    assert "No path of links leads here from the start page." in texts(source_of(crawl_of(SHOP), focus="/p/lost"))


@pytest.mark.parametrize("view", ["map", "tree", "flow", "links"])
def test_any_page_can_be_in_focus_whatever_its_kind(view):
    crawl = blog_with_clutter()
    for url in crawl.urls:
        for most in None, 3:
            assert texts(source_of(crawl, view=view, focus=url.removeprefix(ORIGIN), max_nodes=most, color="depth"))
    assert ["/blog/page/3/", "pagination"] in boxes(source_of(crawl, view=view, focus="/old/")).values()


@given(sites(), st.integers(3, 400), st.randoms())
@settings(max_examples=30)
def test_max_nodes_is_kept_and_nothing_goes_uncounted(pages, most, random):
    crawl = crawl_of(pages)
    source = source_of(crawl, max_nodes=most)
    assert tally(source) == to_be_drawn(*audited(crawl))
    focus = random.choice(list(pages))
    for drawn in source, source_of(crawl, max_nodes=most, view="links"), source_of(crawl, max_nodes=most, focus=focus):
        assert len(re.findall(r"^n\d+ \[", drawn, re.M)) <= most


def test_enough_nodes_unfold_a_wide_and_a_deep_site():
    wide = {"/": [f"/p{n}" for n in range(100)], **{f"/p{n}": [] for n in range(100)}}
    assert len(boxes(source_of(crawl_of(wide), max_nodes=101))) == 101
    assert len(boxes(source_of(crawl_of(wide), max_nodes=80))) == 80
    assert parents(source_of(crawl_of(chain(9)), max_nodes=200))["/9"] == "/8"


def test_a_title_that_no_font_can_show_gives_way_to_the_path():
    graph, _ = audited(
        crawl_of({"/": ["/%E6%97%A5", "/b"], "/%E6%97%A5": [], "/b": []}, {"/%E6%97%A5": "日本", "/b": "Tea 🍵"})
    )
    _, japan, tea = graph.pages
    assert Names(graph).labels(graph.pages) == {japan: "日本", tea: "Tea 🍵"}
    assert Names(graph).path(graph.crawl.urls[japan]) == "/日"
    assert Names(graph, str.isascii).labels(graph.pages) == {tea: "Tea"}
    assert Names(graph, str.isascii).path(graph.crawl.urls[japan]) == "/%E6%97%A5"


def test_a_png_uses_only_characters_that_a_font_has(monkeypatch):
    def png(title):
        return picture_of(crawl_of({"/": ["/a"], "/a": []}, {"/a": title}), "png")

    monkeypatch.setattr(fonts, "font_with", lambda _: None)
    assert png("日本") == png(None) != png("Japan")


def test_an_unknown_color_names_the_choices():
    with pytest.raises(OptionError, match="Choose branch, segment, depth, status"):
        sitegraph.Sitemap.from_links({"/": []}).render("svg", color="red")
