"""Text in an SVG, as a browser shows it."""

import pytest
from browser import browse, chromium  # noqa: F401
from test_draw import crawl_of, picture_of
from test_draw_map import random_site

from sitegraph.draw.common.palette import FONT

OUTSIDE_THEIR_BOXES = """() => [...document.querySelectorAll(".node")].flatMap(node => {
    const box = node.querySelector("path, polygon")?.getBoundingClientRect();
    let taken = box?.left;
    return [...node.querySelectorAll("text")].filter(text => {
        const own = text.getBoundingClientRect(), isOut = own.left < taken - 0.5 || own.right > box.right - 4;
        taken = own.right;
        return isOut;
    }).map(text => text.textContent);
})"""
OUTSIDE_ON_ANY_LINE = """() => [...document.querySelectorAll(".node:has(path)")].flatMap(node => {
    const box = node.querySelector("path").getBoundingClientRect(), texts = [...node.querySelectorAll("text")];
    return texts.filter((text, at) => {
        const own = text.getBoundingClientRect(), last = texts[at - 1]?.getBoundingClientRect();
        const isOver = last && Math.abs(last.top - own.top) < 5 && own.left < last.right;
        const isOut = own.left < box.left + 2 || own.right > box.right - 2;
        return isOver || isOut || own.top < box.top - 1 || own.bottom > box.bottom + 1;
    }).map(text => text.textContent);
})"""
LEFT_OF_EACH = """words => {
    const text = [...document.querySelectorAll("text")].find(text => text.textContent.includes(words[0]));
    return words.map(word => text.getExtentOfChar(text.textContent.indexOf(word)).x);
}"""


def as_page(svg):
    return '<meta charset="utf-8"><svg' + svg.decode().partition("<svg")[2]


@pytest.mark.parametrize("graphviz", ["system", "bundled"])
def test_text_stays_in_its_box_in_another_font_than_was_measured(browse, monkeypatch, graphviz):  # noqa: F811
    titles = {f"/{n}": f"A long title that has to be cut, number {n}" for n in range(7)}
    pages = {"/": titles, "/lost-and-never-linked-to-again": [], **{path: ["/gone"] for path in titles}}
    with monkeypatch.context() as patch:
        if graphviz == "bundled":
            patch.setenv("PATH", "")
        svg = picture_of(crawl_of(pages, titles), view="tree")
    assert b'text-anchor="end"' in svg and b"404 \xc2\xb7 on 7 pages" in svg
    for font in "DejaVu Sans", "Liberation Sans", "Liberation Sans Narrow", "serif":
        assert browse(as_page(svg).replace(FONT, font)).evaluate(OUTSIDE_THEIR_BOXES) == []


@pytest.mark.parametrize("graphviz", ["system", "bundled"])
def test_the_maps_text_stays_in_its_boxes_in_any_font(browse, monkeypatch, graphviz):  # noqa: F811
    with monkeypatch.context() as patch:
        if graphviz == "bundled":
            patch.setenv("PATH", "")
        svg = picture_of(random_site(969), view="map")
    for font in "DejaVu Sans", "Liberation Sans", "serif":
        assert browse(as_page(svg).replace(FONT, font)).evaluate(OUTSIDE_ON_ANY_LINE) == []


@pytest.mark.parametrize("view", ["map", "tree", "links", "folders"])
@pytest.mark.parametrize("title", ["دليل Python للمبتدئين", "Python دليل شامل", "מדריך CSS חדש"])
def test_a_mixed_title_reads_from_the_right(browse, view, title):  # noqa: F811
    pages = {"/": ["/a/"], "/a/": ["/a/b"], "/a/b": []}
    page = browse(as_page(picture_of(crawl_of(pages, {"/a/": title, "/": title}), view=view)))
    lefts = page.evaluate(LEFT_OF_EACH, title.split())
    assert lefts == sorted(lefts, reverse=True)
