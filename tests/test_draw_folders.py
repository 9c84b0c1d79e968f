"""What matplotlib draws: the folder map and the charts."""

import re
from io import BytesIO
from itertools import combinations
from math import dist
from xml.etree import ElementTree

import numpy as np
from hypothesis import given, settings
from matplotlib import rc_context
from matplotlib.image import imread
from scipy.spatial.distance import pdist
from test_draw import ORIGIN, audited, blog_with_clutter, crawl_of, picture_of, sites
from test_draw_graphviz import NASTY, SVG, XLINK

from sitegraph.draw.common.palette import AMBER
from sitegraph.draw.common.text_width import width_of
from sitegraph.draw.folders.packing import DOT_RADIUS, LINE_HEIGHT, pack
from sitegraph.draw.matplotlib.charts import charts
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.skips import Skip


def branching(heads, size, name="{head}-{n}"):
    pages = {"/": list(heads)}
    for head in heads:
        pages[head] = [name.format(head=head, n=n) for n in range(size)]
        pages |= dict.fromkeys(pages[head], ())
    return pages


def circles(pages, titles=None):
    return [(c.level, c.label, c.pages) for c in pack(SiteGraph(crawl_of(pages, titles))).circles]


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(SVG + "text")]


@given(sites())
@settings(max_examples=20)
def test_each_page_has_a_dot_of_its_own_in_its_section_and_under_no_caption(pages):
    graph = SiteGraph(crawl_of(pages))
    packing = pack(graph)
    assert sorted(packing.positions) == sorted(graph.pages)
    dots = np.array(list(packing.positions.values()))
    assert (pdist(dots) > 2 * DOT_RADIUS).all()
    assert ((dots > 0) & (dots < (packing.width, packing.height))).all()
    for circle in packing.circles:
        assert (np.hypot(*(dots - circle[:2]).T) < circle.radius).sum() == circle.pages
        width, height = width_of(circle.caption, circle.font_size, not circle.level), LINE_HEIGHT * circle.font_size
        away = np.abs(dots - (circle.x, circle.y - circle.radius - height / 2)) - (width / 2, height / 2)
        assert not circle.caption or (np.hypot(*away.clip(0).T) > DOT_RADIUS).all()
    for one, other in combinations((circle for circle in packing.circles if not circle.level), 2):
        assert dist(one[:2], other[:2]) > one.radius + other.radius
    assert pack(SiteGraph(crawl_of(pages, seed=1))).circles == packing.circles


def test_circles_are_the_sections_and_the_branches_in_large_ones():
    pages = branching(["/docs/a/", "/docs/b/", "/blog/"], 20, "{head}{n}/") | {"/docs/": ["/docs/a/", "/docs/b/"]}
    pages["/"] = ["/docs/", "/blog/"]
    titles = {"/docs/": "Manual", "/docs/a/": "Apples", "/docs/b/": "Beans", "/blog/": "News"}
    inside = [(1, "Apples", 21), (1, "Beans", 21), (1, "", 1)]
    assert circles(pages, titles) == [(0, "Manual", 43), *inside, (0, "News", 21), (0, "Home", 1)]


def test_the_explorer_has_every_page_and_the_picture_leaves_out_clutter():
    crawl = blog_with_clutter()
    named = {circle.label: circle.pages for circle in pack(SiteGraph(crawl)).circles}
    assert named.items() >= {"Paginated pages": 2, "URL variants": 1, "Utility pages": 1}.items()
    assert b"replytocom" not in picture_of(crawl, view="folders")


def test_one_orphan_among_ten_thousand_stands_out_and_a_broken_url_is_no_page():
    pages = branching([f"/{n}/" for n in range(10)], 999, "{head}{n}") | {"/3/lost": [], "/3/7": ["/3/gone"]}
    assert (0, "/3/", 1001) in circles(pages)
    image = imread(BytesIO(picture_of(crawl_of(pages), "png", view="folders")))
    the_map = image[: -len(image) // 7, :, :3]
    amber = np.array(list(bytes.fromhex(AMBER[1:]))) / 255
    assert (np.abs(the_map - amber).max(axis=2) < 0.02).sum() > 100  # pixels; a dot has about 40


def test_any_text_stays_text_on_the_map_and_in_the_charts():
    titles = {f"/{n}?'&": title for n, title in enumerate(NASTY[1:])} | {"/": NASTY[0]}
    crawl = crawl_of(branching(list(titles)[:-1], 2), titles)
    svg = picture_of(crawl, view="folders")
    assert set(NASTY) <= {text.strip("\u202b\u202c").removesuffix(" (3)") for text in words(svg)}
    tooltips = {link.get(XLINK + "href"): link[0].text for link in ElementTree.fromstring(svg).iter(SVG + "a")}
    assert set(tooltips) - {None} == set(crawl.urls)
    assert tooltips[ORIGIN + "/"] == NASTY[0] + "\n/\n0 clicks from the start"
    assert set(NASTY[1:]) <= set(words(charts(*audited(crawl))["sections"]))
    # Warnings are errors here, and matplotlib warns of each glyph that it has no font for.
    assert picture_of(crawl, "png", view="folders").startswith(b"\x89PNG")
    assert picture_of(crawl, "pdf", view="folders").startswith(b"%PDF")


def test_max_nodes_and_focus_narrow_the_map():
    crawl = crawl_of(branching([f"/{n}/" for n in range(6)], 5, "{head}{n}"))
    assert {"/0/ (6)", "/1/ (6)", "Other pages (25)"} <= set(words(picture_of(crawl, view="folders", max_nodes=3)))
    assert "All pages (6)" in words(picture_of(crawl, view="folders", focus="/2/"))


def test_charts_count_and_can_share_a_page():
    pages = branching(["/a/", "/b/"], 3, "{head}{n}") | {"/lost": [], "/a/0": ["/gone"]}
    drawn = charts(*audited(crawl_of(pages)))
    assert words(drawn["depth"]) == ["start", "1", "1 click", "2", "2 clicks", "6", "orphan", "1"]
    assert words(drawn["status"]) == ["200 OK", "10", "404 Not Found", "1"]
    assert words(drawn["sections"])[:6] == ["/a/", "4", "/b/", "4", "Other pages", "2"]
    for svg in drawn.values():
        assert svg.startswith("<svg") and "fill: currentColor" in svg
        assert not re.search(" id=|<style|#ffffff", svg)
    with rc_context({"text.usetex": True, "savefig.bbox": "tight"}):
        assert charts(*audited(crawl_of(pages, seed=1))) == drawn


def test_the_depth_chart_counts_content_as_the_summary_does():
    crawl = crawl_of({"/": ["/a", "/tag/hats/"], "/a": [], "/tag/hats/": ["/a"]})
    assert words(charts(*audited(crawl))["depth"]) == ["start", "1", "1 click", "1"]


def test_a_crawl_with_no_page_still_has_every_picture():
    crawl = crawl_of({"/": []})
    crawl.records.clear()
    crawl.stopped = Skip.INTERRUPTED
    for view in "flow", "folders", "links":
        assert b"interrupted" in picture_of(crawl, view=view, color="score")
    assert words(charts(*audited(crawl))["status"]) == ["not requested", "1"]
    assert words(charts(*audited(crawl))["depth"]) == []
