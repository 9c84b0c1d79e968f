import json
import random

import networkx as nx
import pytest
from sites import Reply, links, page, redirect, urlset

import sitegraph

BEFORE = {
    "/": links("/about", "/news", "/typo"),
    "/about": links("/hub"),
    "/news": links(title="News"),
    "/hub": links("/1", "/2"),
    "/1": page(),
    "/2": links("/lost-link"),
}


@pytest.fixture
def compare(serve):
    def run(changes, old=(), new=(), before=BEFORE):
        url = serve(dict(before))
        first = sitegraph.crawl(url, **dict(old))
        url.routes.update(changes)
        diff = first.diff(sitegraph.crawl(url, **dict(new)))
        data = json.loads(diff.to_json().replace(url, "/"))
        data["causes"] = [cause["text"] for cause in data["causes"]]
        for key in ("new_findings", "fixed_findings"):
            data[key] = [finding["url"] for finding in data[key]]
        del data["findings_not_compared"]  # test_fixed.py has these
        del data["fact_changes"], data["facts_not_compared"]  # and test_diff_facts.py these
        return {key: value for key, value in data.items() if value and key not in ("old", "new")}

    return run


def test_no_changes(compare):
    assert compare({}) == {}


def test_a_removed_link_cuts_pages_off_and_they_are_not_gone(compare):
    changes = compare({"/about": page()})
    assert changes["causes"] == ["removing the link /about -> /hub cut off 3 pages"]
    assert changes["cut_off"] == ["/1", "/2", "/hub"]
    assert "gone" not in changes


def test_a_page_that_breaks(compare):
    changes = compare({"/hub": None})
    assert changes["causes"] == ["breaking the page /hub cut off 2 pages"]
    assert (changes["gone"], changes["new_findings"]) == (["/hub"], ["/hub"])
    assert changes["status_changes"] == [{"url": "/hub", "old": 200, "new": 404}]


def test_links_that_change_depth(compare):
    nearer = compare({"/": links("/about", "/news", "/typo", "/hub")})
    assert nearer["causes"] == ["adding the link / -> /hub brought 3 pages nearer"]
    deeper = compare({"/": links("/news", "/typo"), "/news": links("/about")})
    assert deeper["causes"] == ["removing the link / -> /about pushed 4 pages deeper"]
    assert {"url": "/1", "old": 3, "new": 4} in deeper["depth_changes"]


def test_an_added_page_and_a_fixed_link(compare):
    assert compare({"/": links("/about", "/news", "/new"), "/new": page()}) == {
        "causes": ["adding the link / -> /new brought in 1 page"],
        "added": ["/new"],
        "new_findings": ["/new"],  # a dead end
        "fixed_findings": ["/typo"],
    }


@pytest.mark.parametrize("how", [{"/news": redirect("/blog")}, {"/": links("/about", "/blog", "/typo"), "/news": None}])
def test_a_moved_page_is_neither_gone_nor_added(compare, how):
    changes = compare({"/blog": BEFORE["/news"], **how})
    assert changes["moved"] == [{"old": "/news", "new": "/blog"}]
    assert not {"gone", "added", "cut_off", "causes"} & changes.keys()


@pytest.mark.parametrize("limit", [{"depth": 1}, {"max_pages": 2}, {"exclude": "/hub"}, {"exclude": "/2"}])
@pytest.mark.parametrize("side", ["old", "new"])
def test_what_one_crawl_never_visited_is_no_change(compare, limit, side):
    assert list(compare({}, **{side: limit})) == ["not_compared"]


def test_a_link_that_can_no_longer_be_verified_is_not_fixed(compare):
    assert "fixed_findings" not in compare({"/typo": Reply(status=403)})


def test_an_adopted_orphan(compare):
    before = {"/": page(), "/a": links("/"), "/sitemap.xml": urlset("/a")}
    assert compare({"/": links("/a"), "/a": links("/")}, before=before) == {
        "causes": ["adding the link / -> /a brought in 1 page"],
        "fixed_findings": ["/a"],
    }


@pytest.mark.parametrize("seed", range(10))
def test_causes_account_for_exactly_the_pages_cut_off(compare, seed):
    def routes(graph):
        return {f"/{n or ''}": links(*(f"/{m or ''}" for m in graph[n]), title=f"T{n}") for n in graph}

    old = nx.gnp_random_graph(25, 0.07, seed, directed=True)
    old.add_edges_from([(0, 1), (0, 2)])
    new = old.copy()
    new.remove_edges_from(removed := random.Random(seed).sample(sorted(old.edges), 10))
    changes = compare(routes(new), before=routes(old))
    lost = nx.descendants(old, 0) - nx.descendants(new, 0)
    assert changes.get("cut_off", []) == sorted(f"/{n}" for n in lost)
    cuts = [cause.split() for cause in changes.get("causes", []) if "cut off" in cause]
    assert sum(int(words[-2]) for words in cuts) == len(lost)
    assert all((int(words[3][1:] or 0), int(words[5][1:])) in removed for words in cuts)


def test_the_command_takes_the_sites_last_two(serve, cli):
    url = serve(dict(BEFORE))
    cli("crawl", url)
    assert "only one saved crawl" in cli("diff").error
    cli("crawl", serve({"/": page()}))
    url.routes["/about"] = links("/x?`*y*`")
    cli("crawl", url)
    assert "  removing the link /about -> /hub cut off 3 pages\n" in cli("diff").out
    markdown = cli("diff", "--markdown").out
    assert "- removing the link `/about` -> `/hub` cut off 3 pages\n" in markdown
    assert "`` /x?`*y*` ``" in markdown
    assert json.loads(cli("diff", "--json").out)["cut_off"] == [url + "1", url + "2", url + "hub"]


def test_staging_against_production(serve, cli):
    staging, live = serve(BEFORE), serve({**BEFORE, "/1": None})
    cli("crawl", staging, "--save", "staging.db")
    cli("crawl", live, "--save", "live.db")
    assert f"add --map {staging}={live}" in cli("diff", "staging.db", "live.db").error
    changes = json.loads(cli("diff", "staging.db", "live.db", "--map", f"{staging[:-1]}={live}", "--json").out)
    assert (changes["gone"], changes["added"]) == ([live + "1"], [])
    assert [finding["check"] for finding in changes["fixed_findings"]] == ["dead-end"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"/go": redirect("/news")}, "changing where /go leads cut off 3 pages"),
        ({"/go": None}, "breaking the page /go cut off 3 pages"),
        ({"/hub": redirect("/")}, "changing where /hub leads cut off 2 pages"),
        ({"/about": page()}, "removing the link /about -> /go cut off 3 pages"),
    ],
)
def test_causes_name_the_edit_where_a_redirect_is_on_the_way(compare, change, cause):
    assert compare(change, before={**BEFORE, "/about": links("/go"), "/go": redirect("/hub")})["causes"] == [cause]


def test_a_link_to_an_alias_changes_nothing(compare):
    same = page()
    before = {"/": links("/d?x=1"), "/d?x=1": same, "/d": same}
    assert compare({"/": links("/d?x=1", "/d")}, before=before) == {}


def test_a_file_deleted_from_a_folder_is_gone(folder):
    root = folder({"index.html": page(), "old.html": page()})
    before = sitegraph.crawl(root)
    (root / "old.html").unlink()
    assert before.diff(sitegraph.crawl(root)).gone == [before.start + "old.html"]


def test_a_shallower_crawl_fixes_nothing_and_breaks_nothing(compare):
    before = {"/": links("/a", "/gone"), "/a": links("/b", head="<link rel=canonical href=/gone>"), "/b": page()}
    changes = compare({}, new={"depth": 0}, before={**before, "/sitemap.xml": urlset("/b")})
    assert list(changes) == ["not_compared"]


def test_crawls_by_different_rules_say_so(serve):
    url = serve({"/": links("/a"), "/a": links("/")})
    assert "The crawls differ in --exclude" in str(sitegraph.crawl(url).diff(sitegraph.crawl(url, exclude="/a")))


def test_a_moved_page_takes_its_findings_along(serve):
    def untitled(*hrefs):
        return Reply("".join(f'<a href="{href}">Link</a>' for href in ("/", "#none", "relative", *hrefs)))

    url = serve({"/": links("/a/page"), "/a/page": untitled("/mended")})
    before = sitegraph.crawl(url)
    assert {"missing-title", "broken-anchor", "broken-link"} <= {each.check for each in before.audit().findings}
    url.routes.update({"/": links("/b/page"), "/b/page": untitled("/slip"), "/a/page": redirect("/b/page")})
    diff = before.diff(sitegraph.crawl(url, urls=[url + "a/page"]))
    assert [each.url for each in diff.new_findings] == [url + "slip"]
    assert [each.url for each in diff.fixed_findings] == [url + "mended"]
    assert diff.findings_not_compared == {"old": [], "new": []}
    assert "Status changed" not in str(diff)
