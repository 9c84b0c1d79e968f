"""Columns of the user's own."""

import csv
import json
from pathlib import Path

import networkx as nx
import pytest
import turbohtml
from sites import links, page

import sitegraph
from sitegraph.parse import fields

ITEM = page(
    "<p class=price> £9\n<b>.50</b><p class=price>2<a href='mailto:a@b'>=1+1 &lt;i></a><img><img alt=Rose>"
    '<script>{"sku": "R&amp;7"}</script>',
    head="<meta name=author content=Ann>",
)
ROUTES = {"/": links("/item"), "/item": ITEM}


@pytest.mark.parametrize(
    ("selector", "value"),
    [
        (".price", "£9 .50"),
        ("meta[name=author]@content", "Ann"),
        ("img@alt", "Rose"),
        ("a[href$='a@b']", "=1+1 <i>"),
        ("//meta/@content", "Ann"),
        ("xpath:count(//p)", "2"),
        ("xpath:boolean(//table)", "false"),
        ('re:"sku": "(.*?)"', "R&7"),
        ("re:(?i)rose", "Rose"),
        (".none", None),
    ],
)
def test_a_selector_finds_the_same_while_crawling_and_later(serve, selector, value):
    url = serve(ROUTES)
    sitegraph.crawl(url, save="a.db")
    for site in (
        sitegraph.crawl(url, field={"x": selector}, keep_pages=False),
        sitegraph.load("a.db", field={"x": selector}),
    ):
        assert site.pages["/item"].fields == {"x": value}


def test_each_output_has_the_fields_as_text(serve, cli):
    url = serve(ROUTES)
    Path("sitegraph.toml").write_text("[field]\nsum = 'a[href^=mailto]'\n'prix-été' = '.price'")
    for _ in range(2):  # the table is still known to be ours
        assert cli("crawl", url, "--csv", "--json", "--graphml").status == 0
    assert json.loads(Path("sitemap.json").read_text())["pages"][1]["fields"] == {
        "sum": "=1+1 <i>",
        "prix-été": "£9 .50",
    }
    assert list(csv.DictReader(Path("sitemap.csv").read_text("utf-8-sig").splitlines()))[1]["sum"] == "'=1+1 <i>"
    site = sitegraph.load()
    graphs = (site.graph, nx.read_graphml("sitemap.graphml"))
    assert {site.to_pandas()["sum"][1], *(graph.nodes[url + "item"]["sum"] for graph in graphs)} == {"=1+1 <i>"}


@pytest.mark.parametrize(
    "field", ["price", "=p", "a=p[", "a=//p[", "a=re:(", "a=re:", "a=@b", "title=p", "p[a=b]", "a=//p[re:test(., 'a')]"]
)
def test_a_bad_field_is_refused_before_any_request(serve, cli, field):
    url = serve(ROUTES)
    assert "--field" in cli("crawl", url, "--field", field).error
    assert not url.requests


def test_repeats_that_would_fill_the_memory_are_refused(serve, cli):
    assert "too large" in cli("crawl", serve(ROUTES), "--field", "a=re:(?:a{1100}){1100}").error


def test_a_runaway_regular_expression_costs_only_its_field(serve, cli, monkeypatch):
    monkeypatch.setattr(fields, "PATIENCE", 0.05)
    url, runaway = serve({"/": links("/item", extra="a" * 5000), "/item": ITEM}), "slow=re:(a|aa)+[bc]$"
    site = sitegraph.crawl(url, field=[runaway, "price=.price"], save="a.db")
    assert site.pages["/item"].fields == {"price": "£9 .50"} and "--field slow took too long" in site.summary()
    assert "--field slow took too long" in cli("report", "a.db", "--field", runaway).error


def test_a_runaway_xpath_costs_only_its_field(serve, monkeypatch):
    monkeypatch.setattr(fields, "PATIENCE", 0.05)
    runaway = "slow=//b[count(following::b[count(preceding::b[. = ../b]) > position()]) > 999]"
    url = serve({"/": page("".join(f"<b>{n}</b>" for n in range(900)))})
    site = sitegraph.crawl(url, field=[runaway, "last=//b[last()]"])
    assert site.pages["/"].fields == {"last": "899"} and "--field slow took too long" in site.summary()


@pytest.mark.parametrize(
    "predicate", ["2", "count(../p[./b])", "./@a = ']['", "./b[position() = 2]", "child::b", "'/'", "./b][last()"]
)
def test_the_time_limit_changes_no_xpaths_meaning(predicate):
    tree = turbohtml.parse("<p>1<p a=][>2<b>x</b><p>3<b></b><b></b><p>4")
    assert fields.value_of(f"//p[{predicate}]", tree, str) == tree.xpath(f"//p[{predicate}]")[0].text


def test_a_configs_fields_do_not_bar_a_crawl_without_pages(serve, cli):
    cli("crawl", serve(ROUTES), "--no-keep-pages")
    Path("sitegraph.toml").write_text("field = ['price=.price']")
    result = cli("report")
    assert result.status == 0 and "did not keep its pages" in result.out
