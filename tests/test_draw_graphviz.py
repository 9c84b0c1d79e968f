"""What real Graphviz makes of the DOT: the system's, and the one in the pygraphviz wheel."""

import re
import shutil
import subprocess
import sys
from html import unescape
from xml.etree import ElementTree

import pytest
from sites import links, redirect
from test_draw import ORIGIN, boxes, chain, crawl_of, picture_of, source_of

import sitegraph
from sitegraph.draw.graphviz import run
from sitegraph.errors import OutputError
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.dot import whole_source

SVG, XLINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"


@pytest.fixture(params=["system", "bundled"])
def either_graphviz(request, monkeypatch):
    if request.param == "bundled":
        monkeypatch.setenv("PATH", "")


def test_a_crawled_site_links_each_box_to_where_a_visitor_lands(serve, tmp_path):
    url = serve({"/": links("/old", "/gone"), "/old": redirect("/new"), "/new": links("/")})
    sitegraph.crawl(url).draw(tmp_path / "map.svg")
    targets = {link.get(XLINK + "href") for link in ElementTree.parse(tmp_path / "map.svg").iter(SVG + "a")}
    assert targets - {None} == {url, url + "new", url + "gone"}


NASTY = ['"a" & <b>', "&copy; &x; &#1;", "\\N \\n \\", "]]> --", "</script>", "$a^$ $", "日本語", "שלום"]


@pytest.mark.parametrize("style", [{}, {"view": "links"}, {"view": "links", "focus": "/"}, {"color": "depth"}], ids=str)
def test_any_text_stays_text(either_graphviz, capfd, style):
    titles = {f"/{n}?a=\\N&copy;'": title for n, title in enumerate(NASTY)}
    titles |= {"/control": "a\x00\x01\x1b\ufffeb", "/" + "&" * 20_000: '"' * 20_000}
    svg = ElementTree.fromstring(picture_of(crawl_of({"/": titles} | dict.fromkeys(titles, ()), titles), **style))
    assert {*NASTY, "ab"} <= {text.text.replace("\xa0", " ") for text in svg.iter(SVG + "text")}
    tooltips = {link.get(XLINK + "href"): link.get(XLINK + "title") for link in svg.iter(SVG + "a")}
    for path, title in list(titles.items())[: len(NASTY)]:
        assert tooltips[ORIGIN + path].split("\n")[:2] == [title, path]
    assert all(href.startswith(ORIGIN) for href in tooltips if href)
    assert capfd.readouterr().err == ""


def test_the_round_views_keep_text_as_text(either_graphviz):
    pages = {"/": [f"/{n}/" for n in range(len(NASTY))]}
    for head in pages["/"]:
        pages[head] = [f"{head}{n}" for n in range(12)]
        pages |= {path: ["/"] for path in pages[head]}
    crawl = crawl_of(pages | {"/0/1": ["/1/1"]}, dict(zip(pages["/"], NASTY, strict=True)))
    for view in "links", "flow":
        svg = ElementTree.fromstring(picture_of(crawl, view=view))
        assert set(NASTY) <= {text.text.strip("\u202b\u202c").removesuffix(" (13)") for text in svg.iter(SVG + "text")}


def test_a_layout_that_takes_too_long_ends_in_advice(either_graphviz, monkeypatch):
    monkeypatch.setattr(run, "_TIME_LIMIT", 0.001)
    with pytest.raises(OutputError, match=r"^Graphviz did not finish .* --max-nodes .*\.$"):
        picture_of(crawl_of(chain(60)), view="links")


def test_a_png_stays_within_what_cairo_can_draw(either_graphviz):
    tall = 'digraph { a [pos="0,0"] b [pos="0,40000"] }'
    height = int.from_bytes(run.render(run.Drawing(tall), "png")[20:24])
    assert 31_000 < height < 32_500


def test_no_label_makes_its_box_grow(either_graphviz):
    """Graphviz widens a box whose text does not fit, so boxes in a column would differ."""
    words = ["W", "m", "@", "日本", "한", "Щ", "ش", "ש", "हि", "😀", "ǅ", "—", "Wide words "]
    titles = {f"/{n}": word * 60 for n, word in enumerate(words)}
    pages = {"/": titles, **{path: [path + "/a"] for path in titles}, **{path + "/a": [] for path in titles}}
    titles = titles | {path + "/a": title + "a" for path, title in titles.items()}
    svg = ElementTree.fromstring(picture_of(crawl_of(pages, titles)))
    outlines = (path.get("d") for node in svg.iterfind(".//*[@class='node']") for path in node.iter(SVG + "path"))
    lefts = [min(map(float, re.findall(r"(-?[\d.]+),", outline))) for outline in outlines]
    assert len(lefts) == len(pages)
    assert len({round(left) for left in lefts}) == 3


@pytest.mark.parametrize(("format", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_other_formats(either_graphviz, format, start):
    assert picture_of(crawl_of(chain(2)), format).startswith(start)


def test_a_graphviz_that_crashes_is_not_called_missing(monkeypatch, tmp_path):
    (tmp_path / "pygraphviz.py").write_text("import os; os.kill(os.getpid(), 9)")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(OutputError, match=r"crashed .* Draw less"):
        picture_of(crawl_of(chain(1)), view="links")


def test_with_no_graphviz_the_error_says_what_to_install(monkeypatch, tmp_path):
    (tmp_path / "pygraphviz.py").write_text("raise ImportError('libX11.so.6')")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(OutputError, match="apt install graphviz"):
        picture_of(crawl_of(chain(1)))


@pytest.mark.skipif(not shutil.which("dot"), reason="needs the dot program of a system Graphviz")
def test_plain_dot_keeps_the_columns():
    source = source_of(crawl_of({"/": ["/a", "/b"], "/a": ["/c", "/gone"], "/b": [], "/c": [], "/lost": []}))
    done = subprocess.run(["dot", "-Tplain"], input=source, capture_output=True, encoding="utf-8", check=True)
    x = {boxes(source)[name][0]: float(x) for name, x in re.findall(r"^node (n\d+) (\S+)", done.stdout, re.M)}
    assert x["Home"] < x["/a"] == x["/b"] < x["/c"] == x["✕ /gone"]
    assert done.stderr == ""


def test_the_whole_graph_has_every_page_and_link():
    import pygraphviz

    pages = {"/": ["/a?x&y", "/gone", "asset /a.png"], "/a?x&y": ["/"], "/lost": ["/"]}
    whole = pygraphviz.AGraph(string=whole_source(SiteGraph(crawl_of(pages))))
    path = {node: unescape(node.attr["URL"]).removeprefix(ORIGIN) for node in whole}
    edges = {(path[tail], path[head]) for tail, head in whole.edges()}
    assert edges == {("/", "/a?x&y"), ("/", "/gone"), ("/a?x&y", "/"), ("/lost", "/")}
    assert [path[node] for node in whole if node.attr["state"] == "broken"] == ["/gone"]


def test_drawing_with_graphviz_imports_no_heavy_library():
    script = "import sys, sitegraph.draw.views; print({'networkx', 'matplotlib', 'numpy', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
