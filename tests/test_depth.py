import random

import networkx as nx
import pytest
from sites import Reply, faults, links, page, redirect, urlset

import sitegraph

CHAIN = {"/": links("/1"), "/1": links("/2", "/gone", "/2#nowhere"), "/2": links("/3"), "/3": links()}


def test_a_sitemap_maps_each_page_to_its_links(serve):
    url = serve({"/": links("/a#x", "/a", "/", "https://other.example/", extra="<img src=i>"), "/a": links("/")})
    site = sitegraph.crawl(url)
    assert dict(site) == {url: (url + "a", "https://other.example/"), url + "a": (url,)}
    assert site[url.rstrip("/")] == site[url]
    assert site.complete


def test_redirects_refreshes_and_frames_cost_no_click(serve):
    url = serve(
        {
            "/": links("/old", "/stub", extra="<iframe src=/framed></iframe>"),
            "/old": redirect("/new"),
            "/stub": page(head="<meta http-equiv=refresh content=\"0; URL='/newer'\">"),
            "*": lambda _: links(),
        }
    )
    depths = sitegraph.crawl(url).audit().depths
    assert depths == {url: 0, url + "framed": 0, url + "new": 1, url + "newer": 1}


def test_links_on_the_last_level_are_checked_but_not_read(serve):
    url = serve(CHAIN)
    site = sitegraph.crawl(url, depth=1)
    assert (url.short(site), site.stopped_by) == (["/", "/1"], "depth")
    assert [finding.url for finding in faults(site)] == [url + "gone", url + "2#nowhere"]
    assert site.pages[url + "2"].links == []
    assert "/3" not in url.paths
    assert "1 page at 2 clicks checked but not read" in site.summary()
    assert f"sitegraph crawl {url} --depth none" in site.summary()


def test_no_check_beyond_makes_no_request_past_the_depth(serve):
    url = serve(CHAIN)
    site = sitegraph.crawl(url, depth=1, check_beyond=False)
    assert site.skipped == {url + "2": "depth", url + "gone": "depth"}
    assert not {"/2", "/gone"} & set(url.paths)


def test_a_limit_that_hides_no_page_leaves_the_crawl_complete(serve):
    home = links("/a", title="Home")
    url = serve({"/": home, "/index.html": home, "/a": links("/index.html", "/gone"), "/sitemap.xml": urlset("/lost")})
    url.routes["/lost"] = links()
    site = sitegraph.crawl(url, depth=1)
    assert site.complete
    assert url.short(site.audit().orphans) == ["/lost"]


def test_a_slow_page_holds_up_no_other(serve):
    def slow(_):
        return Reply(links()) if "/3" in url.paths else Reply(status=503, delay=0.2)

    url = serve({**CHAIN, "/": links("/slow", "/1"), "/slow": slow})
    assert sitegraph.crawl(url).pages[url + "slow"].status == 200


def test_max_pages_is_exact_and_counts_only_pages(serve):
    url = serve({"/": links("/gone", "/old", *(f"/{n}" for n in range(40))), "/gone": None, "/old": redirect("/0")})
    url.routes["*"] = lambda _: links()
    site = sitegraph.crawl(url, max_pages=7)
    assert (len(site), site.stopped_by) == (7, "max-pages")
    assert sum(path[1:].isdigit() for path in url.paths) == 6


@pytest.mark.parametrize("seed", range(12))
def test_depth_is_the_shortest_path_whatever_the_timing(serve, seed):
    rng = random.Random(seed)
    truth = nx.gnp_random_graph(30, 0.08, seed, directed=True)
    truth.add_edges_from([(0, 1), (0, 2)])
    routes = {"/": redirect("/0")}
    for node in truth:
        hrefs = [rng.choice(["/", "/", "/via/"]) + str(target) for target in truth[node]]
        routes[f"/{node}"] = Reply(links("#top", *hrefs), delay=rng.choice([0, 0, 0.01, 0.05]))
        routes[f"/via/{node}"] = Reply(status=301, headers={"Location": f"/{node}"}, delay=rng.choice([0, 0.04]))
    url, limit = serve(routes), rng.choice([None, 2, 3, 4])
    site = sitegraph.crawl(url, depth=limit)
    shortest = nx.single_source_shortest_path_length(truth, 0, cutoff=limit)
    assert site.audit().depths == {f"{url}{node}": depth for node, depth in shortest.items()}
    assert nx.single_source_shortest_path_length(site.graph, site.start, cutoff=limit) == site.audit().depths
    assert len(url.paths) == len(set(url.paths))


def test_no_check_beyond_holds_for_a_page_first_named_as_canonical(serve):
    url = serve({"/": links("/1", head="<link rel=canonical href=/2>"), "/1": links("/2")})
    assert sitegraph.crawl(url, depth=1, check_beyond=False).skipped == {url + "2": "depth"}
    assert "/2" not in url.paths
