"""CSV, GraphML and the XML sitemap, each read back as another tool would read it."""

import csv
import io
from pathlib import Path

import networkx as nx
import pytest
from lxml import etree
from sites import Reply, links, page, redirect, text, urlset

import sitegraph
from sitegraph.errors import OutputError
from sitegraph.report import csv as csv_export
from sitegraph.report import graphml, tables, xml_sitemap

NASTY = '=HYPERLINK("x");@SUM(1) \x1b[2J\x0b é <&> ]]>'
ROUTES = {
    "/": links(
        "/a", "/old", "/gone", "https://elsewhere.example/", "#top", title="Home", extra="<img src=/i alt=Rose>"
    ),
    "/a": page(f'<a href="/">{NASTY}</a>', title=NASTY),
    "/old": redirect("/b"),
    "/b": page(head="<link rel=canonical href=/a>"),
    "/i": text("x", "image/png"),
}


def csv_files(site):
    files = csv_export.files(site._graph, site.audit(), Path("map.csv"))
    return {path.name: b"".join(chunks) for path, chunks in files}


def rows(content, *columns, url="\0"):
    read = csv.DictReader(io.StringIO(content.decode("utf-8-sig").replace(url, "/"), newline=""))
    return [tuple(row[column] for column in columns) for row in read]


def test_the_tables(serve):
    url = serve(ROUTES)
    files = csv_files(sitegraph.crawl(url))
    assert list(files) == ["map.csv", "map-links.csv", "map-images.csv", "map-findings.csv"]
    columns = ("url", "status", "depth", "links_in", "links_out", "indexable", "canonical", "redirects_to")
    assert rows(files["map.csv"], *columns, url=url) == [
        ("/", "200", "0", "1", "4", "True", "", ""),
        ("/a", "200", "1", "1", "1", "True", "", ""),
        ("/b", "200", "1", "1", "0", "False", "/a", ""),
        ("/gone", "404", "1", "1", "", "", "", ""),
        ("/old", "301", "1", "", "", "", "", "/b"),
    ]
    assert rows(files["map-links.csv"], "source", "line", "target", "kind", "status", "lands_on", url=url) == [
        ("/", "3", "/a", "hyperlink", "200", ""),
        ("/", "4", "/old", "hyperlink", "301", "/b"),
        ("/", "5", "/gone", "hyperlink", "404", ""),
        ("/", "6", "https://elsewhere.example/", "hyperlink", "", ""),
        ("/a", "3", "/", "hyperlink", "200", ""),
        ("/b", "2", "/a", "canonical", "200", ""),
    ]
    assert rows(files["map-images.csv"], "url", "text", "content_type", url=url) == [("/i", "Rose", "image/png")]
    findings = rows(files["map-findings.csv"], "check", "url", "place", "line", "link_text", url=url)
    assert ("broken-link", "/gone", "/", "5", "to /gone") in findings


def test_each_value_has_its_columns_type(serve):
    url = serve(ROUTES)
    Path("old.csv").write_text(f"Page,Clicks\n{url}old,7\n{url}a,3\n")
    site = sitegraph.crawl(url, keep_text=True, urls=["old.csv"])
    for name in tables.names(site._graph):
        table = tables.table(site._graph, site.audit(), name)
        for row in table.rows():
            assert all(
                cell is None or type(cell) is kind for cell, kind in zip(row, table.columns.values(), strict=True)
            )
    files = csv_files(site)
    assert ("/old", "7", "/b", "1") in rows(files["map-listed.csv"], "url", "visits", "lands_on", "hops", url=url)
    assert ("/a", "3") in rows(files["map.csv"], "url", "visits", url=url)
    assert {path.name for path in csv_export.siblings(Path("map.csv"))} == files.keys() - {"map.csv"} | {
        "map-anchors.csv"
    }
    with pytest.raises(OutputError, match="Choose pages, links"):
        tables.table(site._graph, site.audit(), "page")


@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula_or_too_long(serve, delimiter):
    starts = ["=1", "+1", "-1", "@a", "\x01=1", "＝1", 'a;"=1']
    extra = "".join(f"<a href=/a>{start}</a>" for start in starts) + f'<a href="//x.example/{"😀" * 20_000}">x</a>'
    for content in csv_files(sitegraph.crawl(serve({**ROUTES, "/": links(extra=extra)}))).values():
        assert content.startswith(b"\xef\xbb\xbf") and content.count(b"\n") == content.count(b"\r\n")
        assert b"\x1b" not in content
        for row in csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter):
            assert not [cell for cell in row if cell.startswith(tuple("=+-@＝"))]
            assert delimiter == ";" or max(len(cell.encode("utf-16-le")) for cell in row) <= 2 * 32_767


def test_a_table_too_long_for_a_sheet_goes_on_in_another_file(serve, monkeypatch):
    site = sitegraph.crawl(serve(ROUTES))
    whole = rows(b"".join(csv_export.chunks(site._graph, site.audit(), "links")), "source", "target")
    monkeypatch.setattr(csv_export, "MOST_ROWS", 3)
    files = csv_files(site)
    assert [rows(files[name], "source", "target") for name in ("map-links.csv", "map-links-2.csv")] == [
        whole[:3],
        whole[3:],
    ]
    assert "map-links-3.csv" not in files


def test_template_links_are_marked(serve):
    paths = [f"/{n}" for n in range(30)]
    url = serve({"/": links(*paths), "/terms": page(), **{p: links(f"{p}/more", "/terms") for p in paths}})
    site = sitegraph.crawl(url)
    marked = rows(csv_files(site)["map-links.csv"], "source", "target", "in_template", url=url)
    assert {("/3", "/terms", "True"), ("/3", "/3/more", "False")} <= set(marked)
    graph = nx.parse_graphml(b"".join(graphml.chunks(site._graph, site.audit())))
    assert [graph.edges[url + "3", url + to]["in_template"] for to in ("terms", "3/more")] == [True, False]


def test_graphml_is_the_sites_graph(serve):
    url = serve({**ROUTES, "/b": links("/a?x='1'&y=2")})
    site = sitegraph.crawl(url)
    graph = nx.parse_graphml(b"".join(graphml.chunks(site._graph, site.audit())))
    assert (set(graph), set(graph.edges), graph.graph["complete"]) == (set(site.graph), set(site.graph.edges), True)
    node = graph.nodes[url + "a"]
    assert (node["label"], node["depth"], node["is_page"]) == ("/a", 1, True)
    assert node["title"].endswith("é <&> ]]>") and node["link_score"] == site.audit().link_scores[url + "a"]


def test_a_saved_crawl_gives_the_same_bytes(serve):
    site = sitegraph.crawl(serve(ROUTES), keep_text=True)
    site.save("saved.db")
    saved = sitegraph.load("saved.db")
    assert csv_files(saved) == csv_files(site)
    assert list(graphml.chunks(saved._graph, saved.audit())) == list(graphml.chunks(site._graph, site.audit()))


def sitemaps(source, **controls):
    files = xml_sitemap.files(sitegraph.crawl(source, **controls)._graph, Path("sitemap.xml"))
    return {path.name: b"".join(chunks) for path, chunks in files.items()}


def entries(content, url):
    return [" ".join(entry.itertext()).replace(url, "/") for entry in etree.fromstring(content)]


def test_the_xml_sitemap_has_the_indexable_pages(serve):
    routes = {**ROUTES, "/a": links("/hidden", "/q?a=1&b=2", "/i"), "/q?a=1&b=2": page(), "/kept": page()}
    routes |= {"/hidden": page(head="<meta name=robots content=noindex>"), "/draft": page()}
    url = serve({**routes, "/sitemap.xml": urlset("/kept", "/gone", "/hidden")})
    Path("log.txt").write_text(url + "draft")
    assert entries(sitemaps(url, urls=["log.txt"])["sitemap.xml"], url) == ["/", "/a", "/kept", "/q?a=1&b=2"]


def test_an_incomplete_crawl_says_so_and_drops_no_listed_page(serve):
    url = serve({"/": links("/a"), "/a": links("/b"), "/b": page(), "/sitemap.xml": urlset("/a", "/b")})
    content = sitemaps(url, depth=0)["sitemap.xml"]
    assert b"Incomplete" in content and entries(content, url) == ["/", "/a", "/b"]


def test_lastmod_is_not_the_day_of_a_build_or_of_the_request(serve):
    days = {"/edited": "2 Mar 2020", "/now": "1 Jan 2999", "/epoch": "1 Jan 1970", "/junk": "never"}
    days |= {f"/built{n}": "5 May 2021" for n in range(4)}
    routes = {path: Reply(page(), headers={"Last-Modified": f"Mon, {day} 10:00:00 GMT"}) for path, day in days.items()}
    url = serve({"/": links(*days), **routes})
    assert [entry for entry in entries(sitemaps(url)["sitemap.xml"], url) if " " in entry] == ["/edited 2020-03-02"]


@pytest.mark.parametrize(("limit", "value"), [("MOST_URLS", 2), ("MAX_SIZE", 1110)])
def test_a_long_xml_sitemap_is_split_under_an_index(folder, monkeypatch, limit, value):
    monkeypatch.setattr(xml_sitemap, limit, value)
    site = folder({"index.html": links("a.html", "b.html"), "a.html": page(), "b.html": page()})
    files = sitemaps(site, base_url="https://example.com/d/")
    assert {name: entries(content, "https://example.com/") for name, content in files.items()} == {
        "sitemap.xml": ["/d/sitemap-1.xml", "/d/sitemap-2.xml"],
        "sitemap-1.xml": ["/d/", "/d/a.html"],
        "sitemap-2.xml": ["/d/b.html"],
    }
    assert etree.fromstring(files["sitemap.xml"]).tag == "{http://www.sitemaps.org/schemas/sitemap/0.9}sitemapindex"


def test_no_xml_sitemap_without_an_address_or_a_page(folder):
    site = folder({"index.html": page(head="<meta name=robots content=noindex>")})
    with pytest.raises(OutputError, match="--base-url"):
        sitemaps(site)
    with pytest.raises(OutputError, match="No page is indexable"):
        sitemaps(site, base_url="https://example.com/")
