"""What the colours say, and that everyone can tell them apart."""

from itertools import combinations

import numpy as np
import pytest
from test_draw import ORIGIN, audited, chain, crawl_of, source_of, statement, texts

from sitegraph.draw.common.colouring import COLOURINGS
from sitegraph.draw.common.names import Names
from sitegraph.draw.common.palette import RAMP, RED
from sitegraph.draw.common.subject import subject_of
from sitegraph.model.record import Record, State
from sitegraph.options.table import Options

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "normal": np.eye(3),
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
    "tritanopia": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
}
TO_CONES = [[0.412221, 0.536333, 0.051446], [0.211903, 0.6807, 0.107397], [0.088302, 0.281719, 0.629979]]
TO_OKLAB = [[0.210454, 0.793618, -0.004072], [1.977998, -2.428592, 0.450594], [0.025904, 0.782772, -0.808676]]
APART = 0.08  # in Oklab, where about 0.02 is just noticeable


def seen(colour, vision):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return TO_OKLAB @ np.cbrt(TO_CONES @ (VISION[vision] @ linear).clip(0, 1))


def distance(one, other, vision):
    return np.linalg.norm(seen(one, vision) - seen(other, vision))


def colouring_of(crawl, color):
    graph, audit = audited(crawl)
    return COLOURINGS[color](subject_of(graph, audit, Names(graph), None))


def labels(crawl, color):
    key_of = colouring_of(crawl, color).key_of
    return {crawl.urls[page].removeprefix(ORIGIN): key.label for page, key in key_of.items()}


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize("color", COLOURINGS)
def test_the_colours_of_a_legend_stay_apart(color, vision):
    pages = {"/": [f"/{n}" for n in range(12)]}
    pages |= {path: [path + "/a"] for path in pages["/"]} | {path + "/a": [] for path in pages["/"]}
    crawl = crawl_of(pages)
    crawl.options = Options(segments=tuple((f"sort {n}", (f"/{n}/",)) for n in range(12)))
    colours = {RED, *(key.colour for key in colouring_of(crawl, color).keys)}
    assert len(colours) >= 6
    assert [pair for pair in combinations(colours, 2) if distance(*pair, vision) < APART] == []


def test_the_simulation_confuses_red_and_green():
    assert distance("#d62728", "#2ca02c", "deuteranopia") < APART < distance("#d62728", "#2ca02c", "normal")


@pytest.mark.parametrize("vision", VISION)
def test_the_ramp_keeps_its_order(vision):
    assert sorted(RAMP, key=lambda colour: seen(colour, vision)[0]) == list(RAMP)


def test_status_says_what_is_the_matter_with_each_page():
    crawl = crawl_of({"/": ["/old", "/a", "/b"], "/new": [], "/a": ["/gone"], "/b": [], "/lost": []})
    ids = {url.removeprefix(ORIGIN): number for url, number in crawl.urls.ids.items()}
    crawl.records[ids["/old"]] = Record(State.REDIRECT, 301, redirect=ids["/new"])
    crawl.records[ids["/b"]].noindex = True
    assert labels(crawl, "status") == {
        "/": "OK",
        "/new": "linked through a redirect",
        "/a": "has a broken link of its own",
        "/b": "noindex",
        "/lost": "orphan",
    }


def test_the_best_linked_page_has_the_top_score():
    leaves = [f"/{n}" for n in range(200)]
    scores = labels(crawl_of({"/": leaves, **{leaf: ["/"] for leaf in leaves}}), "score")
    assert (scores["/"], scores["/7"]) == ("80–100", "20–39")


def test_the_legend_and_the_boxes_show_the_colours_of_folded_pages():
    source = source_of(crawl_of(chain(7)), color="depth", max_nodes=3)
    assert {"1 click (1)", "4 clicks (1)", "5–7 clicks (3)"} <= set(texts(source))
    assert [colour in statement(source, "n2") for colour in RAMP] == [False, True, True, True, True]
