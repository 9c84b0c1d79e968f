"""A page's columns are the same in every format."""

import csv
import gzip
import io
import json
from base64 import b64decode
from html import unescape

import networkx as nx
import pandas as pd
import pygraphviz
import pytest
from lxml.html import document_fromstring
from sites import Reply, links, page, redirect, text

import sitegraph
from sitegraph.report.columns import COLUMNS

ROUTES = {
    "/": links("/a/", "/old", "/gone", "/barred", "https://elsewhere.example/", title="Home", extra="<img src=/i>"),
    "/a/": links("/", "/a/b", "/a/b?print=1", title='Ants & "bees"'),
    "/a/b": links("/a/", "/gone", title="Bees", head="<meta name=description content=Hum>", extra="<h1>Bees</h1>"),
    "/a/b?print=1": page("Bees", title="Bees", head="<link rel=canonical href=/a/b>"),
    "/old": redirect("/a/b"),
    "/i": text("x", "image/png"),
    "/robots.txt": text("User-agent: *\nDisallow: /barred"),
}


def report_data(site):
    packed = document_fromstring(site.render("html")).get_element_by_id("data").text
    return json.loads(gzip.decompress(b64decode(packed)))


def rows_by_format(site):
    """Each format read back as another tool would read it: format -> URL -> column -> value."""
    table = csv.DictReader(io.StringIO(site.render("csv").decode("utf-8-sig"), newline=""))
    frame = site.to_pandas().astype(object).replace({pd.NA: None})
    dot = pygraphviz.AGraph(string=site.render("dot").decode())
    shown = {name: column["cells"] for name, column in report_data(site)["tables"]["pages"]["columns"].items()}
    shown["url"] = [site.start + path[1:] for path in shown["url"]]
    return {
        "csv": {row["url"]: row for row in table},
        "pandas": {row["url"]: row for row in frame.to_dict("records")},
        "json": {row["url"]: row for row in json.loads(site.render("json"))["pages"]},
        "graphml": dict(nx.parse_graphml(site.render("graphml")).nodes),
        "networkx": dict(site.graph.nodes),
        "dot": {unescape(node.attr["URL"]): {k: unescape(v) for k, v in node.attr.items()} for node in dot},
        "html": {url: {name: cells[row] for name, cells in shown.items()} for row, url in enumerate(shown["url"])},
    }


def test_all_formats_agree_on_each_column_that_they_share(serve):
    site = sitegraph.crawl(serve(ROUTES), structure=True, keep_text=True)
    seen = set()
    for format, rows in rows_by_format(site).items():
        names = COLUMNS.keys() & set().union(*rows.values())
        assert names >= {"depth", "kind", "section", "segment"}, format
        seen |= names
        for url in rows.keys() & site.pages.keys():
            for name in names - (set() if url in site else {"words"}):
                value, cell = getattr(site.pages[url], name), rows[url].get(name)
                if format == "html" and isinstance(value, float):
                    value = round(value)
                assert str("" if cell is None else cell) == str("" if value is None else value), (format, url, name)
    assert seen == COLUMNS.keys()


@pytest.mark.parametrize(("path", "links_in"), [("/a/b", 2), ("/gone", 2), ("/i", 0)])
def test_explain_counts_links_in_as_the_column_does(serve, path, links_in):
    site = sitegraph.crawl(serve(ROUTES))
    assert site.pages[path].links_in == links_in
    assert f"Linked from {links_in} pages" in str(site.explain(path))
    assert ("Embedded or named by 1 URL" in str(site.explain(path))) == (path != "/gone")


def test_a_column_that_nobody_asks_for_is_not_computed(serve):
    site = sitegraph.crawl(serve(ROUTES))
    site.render("json"), site.render("dot"), site.graph, repr(site.pages["/"])
    assert "link_scores" not in vars(site.audit()) | vars(site._quick_audit())
    assert site.pages["/"].link_score and "link_scores" in vars(site._quick_audit())


def test_what_a_page_says_of_itself(serve):
    head = """<meta name=Description content=" Red
    roses"><meta property=og:type content=Article><script type=application/ld+json>
    {"@context": "https://schema.org", "@type": ["Product", "Thing"], "availability": "https://schema.org/InStock"}
    </script>"""
    body = "<html lang=en-GB><h1></h1><h1>Roses <a href=#top>¶</a></h1><p itemtype=https://schema.org/Offer>"
    routes = {"/": links("/bare", "/logo", head=head, extra=body), "/bare": page(), "/logo": page("<h1><img alt=Us>")}
    pages = sitegraph.crawl(serve(routes)).pages
    said = {url: (p.description, p.h1, p.language, p.schema_types) for url in routes if (p := pages[url])}
    assert said == {
        "/": ("Red roses", "Roses", "en-GB", "Offer Product Thing"),
        "/bare": ("", "", "", ""),
        "/logo": ("", "Us", "", ""),
    }
    assert sitegraph.Sitemap.from_links({"/": []}).pages["/"].description is None


def test_the_response_time_is_the_wait_for_the_first_byte(serve):
    assert sitegraph.crawl(serve({"/": Reply(page(), delay=0.05)})).pages["/"].response_time >= 0.04


def test_a_page_is_a_value(serve):
    site = sitegraph.crawl(serve(ROUTES), save="saved.db")
    assert set(site.pages.values()) == set(sitegraph.load("saved.db").pages.values())
    assert site.pages["/"] != site.pages["/a/"] and site.pages["/"].problem == ""
    with pytest.raises(AttributeError):
        site.pages["/"].depth = 3
