"""The map as an outline, as Mermaid and for draw.io."""

import re
from html import unescape
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from test_draw import ORIGIN, crawl_of
from test_draw_graphviz import NASTY

import sitegraph

PAGES = {"/": ["/shop/", "/help"], "/shop/": ["/shop/hats", "/shop/boots"], "/shop/hats": ["/gone"], "/help": []}
PAGES |= {"/shop/boots": [], "/shop/lost": []}
TITLES = {"/shop/": "Shop", "/shop/hats": "Hats", "/shop/boots": "長靴", "/shop/lost": "Lost", "/help": "Help"}
TRICKY = [*NASTY, "1. `a` **b**", "direction LR", "fa:fa-car #9829;", "%%{init: {}}%%", '")-->x("', "$$x$$"]


def text_of(format, pages=PAGES, titles=TITLES, **options):
    return sitegraph.Sitemap(crawl_of(pages, titles)).render(format, **options).decode()


def flat(titles):
    paths = {f"/p{number}": title for number, title in enumerate(titles)}
    return {"/": list(paths)} | {path: [] for path in paths}, paths


def test_an_outline_counts_each_branch_and_lines_up_the_paths():
    assert text_of("outline").splitlines()[2:] == [
        "Home (6 pages, 1 broken link, 1 orphan)    /",
        "  Shop (4 pages, 1 broken link, 1 orphan)  /shop/",
        "    Hats (1 broken link)                   /shop/hats",
        "    長靴                                   /shop/boots",
        "    Lost (1 orphan)                        /shop/lost",
        "  Help                                     /help",
    ]


@pytest.mark.parametrize("format", ["outline", "mermaid", "drawio"])
def test_focus_and_max_nodes_apply(format):
    assert all(name in text_of(format) for name in TITLES.values())
    assert "Help" not in text_of(format, focus="/shop/") and "Hats" in text_of(format, focus="/shop/")
    assert "Hats" not in text_of(format, max_nodes=3)


def test_an_outline_cannot_drive_a_terminal_or_a_runner():
    text = text_of("outline", *flat(["\x1b[31mred", "::error::no", "a\nb"]))
    assert "\x1b" not in text and "::error" not in text and len(text.splitlines()) == 6


@pytest.mark.parametrize("title", TRICKY)
def test_any_text_stays_text(title):
    label = re.search(r'n1\("(.*)"\)$', text_of("mermaid", *flat([title])), re.M)[1]
    assert not re.search(r"[!-+\-./:-@\[-`{-~]|direction ", re.sub(r"#\d+;", "", label))
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == title
    label = ElementTree.fromstring(text_of("drawio", *flat([title]))).find(".//*[@id='n1']").get("label")
    assert "<" not in label and unescape(label) == title


@pytest.mark.parametrize(("ending", "least"), [("", 450), ("*" * 90, 40)])
def test_mermaid_stays_within_its_limits(ending, least):
    pages = {"/": [f"/s{n}/" for n in range(30)]}
    for head in pages["/"]:
        pages[head] = [f"{head}p{n}" for n in range(30)]
        pages |= {path: [] for path in pages[head]}
    text = text_of("mermaid", pages, {path: path + ending for path in pages}, max_nodes=2000)
    assert least < text.count("-->") <= 500 and len(text) <= 50_000


def test_drawio_has_boxes_that_do_not_touch_and_connectors_between_them():
    cells = ElementTree.fromstring(text_of("drawio")).find("diagram/mxGraphModel/root")
    assert [cell.attrib for cell in cells[:2]] == [{"id": "0"}, {"id": "1", "parent": "0"}]
    assert len({cell.get("id") for cell in cells}) == len(cells)
    path = {box.get("id"): box.get("link").removeprefix(ORIGIN) for box in cells.iter("UserObject")}
    parents = {path[line.get("target")]: path[line.get("source")] for line in cells.iterfind("*[@edge]")}
    assert parents == {"/shop/": "/", "/help": "/"} | dict.fromkeys(
        ["/shop/hats", "/shop/boots", "/shop/lost"], "/shop/"
    )
    places = [[int(at.get(key)) for key in ("x", "y", "width", "height")] for at in cells.iterfind(".//*[@x]")]
    for (x, y, width, height), (x2, y2, width2, height2) in combinations(places, 2):
        assert x + width < x2 or x2 + width2 < x or y + height < y2 or y2 + height2 < y


def test_the_command_replaces_its_own_files_and_not_one_that_was_edited(cli, sample):
    for _ in range(2):
        run = cli("crawl", sample, "--outline", "--mermaid", "--drawio", "--max-nodes", 20)
        assert run.status == 0 and run.out.startswith("Outline of ") and "Wrote sitemap.mmd, sitemap.drawio." in run.err
    Path("sitemap.drawio").write_text('<mxfile host="Electron"><diagram/></mxfile>')
    Path("sitemap.mmd").write_text("flowchart LR\n  a --> b\n")
    for flag in "--drawio", "--mermaid":
        assert "sitegraph did not write it" in cli("report", flag).error


def test_python_tells_the_format_by_the_suffix():
    site = sitegraph.Sitemap(crawl_of(PAGES))
    assert site.write("a.mmd")[0].read_text().startswith("flowchart")
    assert "<mxfile" in site.write("a.drawio")[0].read_text()
