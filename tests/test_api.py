import doctest
import importlib
import pickle
import pkgutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import networkx as nx
import pytest
from sites import links, page, redirect

import sitegraph

SITE = {
    "/": links("/a", "/old", "/gone", "https://other.example/", title="Home"),
    "/a": links("/b", "/"),
    "/old": redirect("/b"),
    "/b": page(),
}


def test_the_public_names():
    assert " ".join(dir(sitegraph)) == (
        "Audit Finding Link Page Response SitegraphError Sitemap crawl crawl_sites import_crawl load mirror redirects"
    )
    assert all(getattr(sitegraph, name).__doc__ for name in dir(sitegraph))


def test_the_examples_in_docstrings():
    names = (module.name for module in pkgutil.walk_packages(sitegraph.__path__, "sitegraph."))
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def test_nothing_is_written_unless_asked(serve):
    sitegraph.crawl(serve(SITE))
    assert list(Path().iterdir()) == []


def test_the_graph_is_a_real_digraph(serve):
    url = serve(SITE)
    graph = sitegraph.crawl(url).graph
    plain = nx.DiGraph([(url + a, url + b) for a, b in [("", "a"), ("", "b"), ("", "gone"), ("a", "b"), ("a", "")]])
    assert type(graph) is nx.DiGraph
    assert set(graph.edges) == set(plain.edges) == set(graph.reverse().reverse().edges)
    assert dict(graph.in_degree) == dict(plain.in_degree)
    assert nx.pagerank(graph) == pytest.approx(nx.pagerank(plain))
    assert nx.immediate_dominators(graph, url) == nx.immediate_dominators(plain, url)
    assert graph.nodes[url].items() >= {"state": "ok", "status": 200, "depth": 0, "title": "Home"}.items()
    assert graph.nodes[url + "gone"]["state"] == "broken"
    nx.write_graphml(graph, "site.graphml")
    assert (
        set(nx.read_graphml("site.graphml").edges) == set(pickle.loads(pickle.dumps(graph)).edges) == set(plain.edges)
    )


def test_the_graph_is_read_only_and_its_copy_is_not(serve):
    url = serve(SITE)
    graph = sitegraph.crawl(url).graph
    with pytest.raises(nx.NetworkXError):
        graph.remove_node(url)
    with pytest.raises(nx.NetworkXError, match="copy"):
        graph.edges[url, url + "a"]["weight"] = 2
    copy = graph.copy()
    copy.edges[url, url + "a"]["weight"] = 2
    assert (copy.size("weight"), graph.size("weight")) == (6, 5)


@pytest.mark.parametrize(
    ("name", "magic"), [("m.dot", b"digraph"), ("m.SVG", b"<svg"), ("m.png", b"PNG"), ("m.pdf", b"PDF")]
)
def test_draw_goes_by_the_suffix(serve, name, magic):
    sitegraph.crawl(serve(SITE)).draw(name)
    assert magic in Path(name).read_bytes()[:1000]


def test_draw_refuses_an_unknown_suffix(serve):
    with pytest.raises(sitegraph.SitegraphError, match=r"\.svg, \.png"):
        sitegraph.crawl(serve(SITE)).draw("map.jpeg")


def test_crawls_can_run_in_threads(serve):
    with ThreadPoolExecutor(2) as threads:
        assert [len(site) for site in threads.map(sitegraph.crawl, [serve(SITE), serve(SITE)])] == [3, 3]


@pytest.mark.parametrize("prelude", ["", "import threading, time; threading.Timer(0.5, int).start()"])
def test_workers_never_run_the_users_script_again(folder, prelude):
    root = folder({"index.html": links(*(f"{n}.html" for n in range(20)))} | {f"{n}.html": page() for n in range(20)})
    Path("job.py").write_text(f"{prelude}\nimport sitegraph\nprint(len(sitegraph.crawl('{root}', workers=2, rate=30)))")
    run = subprocess.run([sys.executable, "job.py"], capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("21\n", "")


def test_an_audited_sitemap_can_be_pickled(serve):
    site = sitegraph.crawl(serve(SITE))
    links_before = site.audit().findings[0].links
    assert pickle.loads(pickle.dumps(site)).audit().findings[0].links == links_before


def test_a_saved_crawl_is_read_without_the_crawler_or_the_parser(serve):
    sitegraph.crawl(serve(SITE), save="site.db")
    code = "import sys; from sitegraph.cli import main; main(['report', 'site.db']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"sitegraph.audit", "sitegraph.crawler.http.client", "turbohtml"}.intersection(loaded) == {"sitegraph.audit"}
