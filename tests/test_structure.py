"""Template links, link scores, bottlenecks and suggested links."""

import json
import math
import random

import networkx as nx
import pytest
from sites import links, redirect, urlset

import sitegraph
from sitegraph import Sitemap

HOME = "https://example.com"


def site_of(pages):
    return Sitemap.from_links({HOME + path: targets for path, targets in pages.items()})


def paths(urls):
    return sorted(url.removeprefix(HOME) for url in urls)


def random_site(seed):
    """Sparse, so that it has deep pages, bottlenecks and orphans."""
    rng = random.Random(seed)
    names = ["/", "/a/", "/b/", *(f"/{rng.choice('ab')}/{n}" for n in range(60))]
    pages = {name: [] for name in names} | {"/": ["/a/", "/b/"]}
    for place, name in enumerate(names[3:], 3):
        for source in rng.choices(names[max(1, place - 12) : place], k=rng.choice([0, *[1] * 18, 2])):
            pages[source].append(name)
    return pages


def test_depth_and_rank_without_the_template():
    menu = ["/", "/legal", "/docs/"]
    pages = {"/": [*menu, "/docs/"], "/legal": menu, "/docs/": [*menu, "/docs/0", "/docs/0"]}
    pages |= {f"/docs/{n}": [*menu, "/docs/0", f"/docs/{(n + 1) % 6}"] for n in range(6)}
    pages |= {f"/note{n}": menu for n in range(12)}
    audit = site_of(pages).audit()
    assert (audit.depths[HOME + "/legal"], audit.content_depths.get(HOME + "/legal")) == (1, None)
    assert audit.content_depths[HOME + "/docs/2"] == 4  # the start page mentions /docs/ outside its menu too
    assert audit.link_scores[HOME + "/legal"] > audit.link_scores[HOME + "/docs/2"]
    assert audit.content_scores[HOME + "/legal"] < audit.content_scores[HOME + "/docs/2"]


@pytest.mark.parametrize(("holders", "section"), [("docs", "/docs/"), ("docs|blog", "/"), ("docs/1|blog/1", "")])
def test_a_template_is_the_sites_or_a_sections(holders, section):
    pages = [f"/{folder}/{n}" for folder, size in (("docs", 12), ("blog", 20)) for n in range(size)]
    site = {page: ["/gone"] * page[1:].startswith(tuple(holders.split("|"))) for page in pages}
    audit = Sitemap.from_links({"/": pages, **site}, statuses={"/gone": 404}).audit()
    assert [finding.template for finding in audit.broken_links.values()] == [section]


def test_scores_are_networkxs_pagerank(sample):
    for each in sitegraph.crawl(sample), Sitemap.from_links({"/": ["/a", "/b"], "/a": ["/b"], "/b": []}):
        ranks = nx.pagerank(each.graph.subgraph(each), tol=1e-9)
        gains = {url: math.log(rank * len(each) / 0.15) for url, rank in ranks.items()}
        scores = {url: 100 * gain / max(gains.values()) for url, gain in gains.items()}
        assert each.audit().link_scores == pytest.approx(scores, abs=0.06)


def test_a_score_passes_through_redirects(serve):
    site = {
        "/": links("/a", "/b", "/c"),
        "/a": links("/old"),
        "/old": redirect("/c"),
        "/b": links("/"),
        "/c": links("/"),
    }
    url = serve(site)
    scores = sitegraph.crawl(url).audit().link_scores
    assert scores[url] == 100 > scores[url + "c"] > scores[url + "b"] == scores[url + "a"] > 0


@pytest.mark.parametrize("seed", range(5))
def test_a_bottleneck_is_what_its_removal_cuts_off(seed):
    site = site_of(random_site(seed))
    graph, audit = nx.DiGraph(site.graph), site.audit()
    assert audit.bottlenecks
    for url, pages in audit.bottlenecks:
        still = nx.descendants(nx.restricted_view(graph, [url], []), site.start)
        assert set(pages) == nx.descendants(graph, site.start) - still - {url}


def test_a_second_way_in_ends_a_bottleneck_only_if_it_avoids_it():
    leaves = [f"/leaf{n}" for n in range(5)]
    pages = {"/": ["/a", "/b"], "/a": ["/hub"], "/hub": leaves, "/leaf0": ["/hub", "/b"]}
    assert paths(each.url for each in site_of(pages).audit().bottlenecks) == ["/a", "/hub"]
    assert paths(each.url for each in site_of(pages | {"/b": ["/hub"]}).audit().bottlenecks) == ["/hub"]


@pytest.mark.parametrize("later", ["/blog/page/{}/", "/blog/?page={}", "/blog/after-{}"])
def test_pagination_and_plain_chains_are_no_bottlenecks(later):
    lists = ["/blog/", *(later.format(n) for n in range(2, 9))]
    posts = 2 if "after" in later else 8
    pages = {page: [*lists[n + 1 : n + 2], *(f"/post{n}-{k}" for k in range(posts))] for n, page in enumerate(lists)}
    assert paths(each.url for each in site_of({"/": ["/blog/"], **pages}).audit().bottlenecks) == ["/blog/"]


@pytest.mark.parametrize("seed", range(8))
def test_each_suggested_link_does_exactly_what_it_promises(serve, seed):
    pages = random_site(seed)
    url = serve({path: links(*targets) for path, targets in pages.items()} | {"/sitemap.xml": urlset(*pages)})
    before = sitegraph.crawl(url).audit()
    assert before.suggested_links
    for link in before.suggested_links[:3]:
        [source] = url.short([link.source])
        url.routes[source] = links(*pages[source], link.target)
        after = sitegraph.crawl(url).audit()
        url.routes[source] = links(*pages[source])
        assert set(link.adopted) == before.orphans.keys() - after.orphans.keys()
        assert set(link.nearer) == {page for page, depth in before.depths.items() if depth > 3 >= after.depths[page]}


def test_a_suggestion_comes_from_a_related_page():
    pages = {"/": ["/shop/", "/docs/"], "/shop/": ["/"], "/docs/": ["/docs/a"], "/docs/a": ["/docs/b"]}
    pages |= {"/docs/b": ["/docs/api"], "/docs/api": [f"/docs/f{n}" for n in range(4)], "/shop/sale": ["/"]}
    assert [(*paths([s.source]), *paths([s.target]), s.effect) for s in site_of(pages).audit().suggested_links] == [
        ("/docs/", "/docs/api", "brings 5 pages within 3 clicks"),
        ("/shop/", "/shop/sale", "adopts 1 orphan"),
    ]


def test_structure_in_the_summary_and_the_json(cli, sample):
    assert "/ -> /seed-swap/ adopts 2 orphans" in cli("crawl", sample, "--structure", "--json").out
    report = json.loads(cli("report", "--json", "-").out)
    assert max(page["link_score"] or 0 for page in report["pages"]) == 100
    assert report["suggested_links"][0]["effect"] == "adopts 2 orphans"
