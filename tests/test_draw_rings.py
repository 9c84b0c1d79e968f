"""The flow view, and the links view of a large site."""

import re

from test_draw import chain, crawl_of, source_of, texts

from sitegraph.model.skips import Skip

NAMES = {"/shop/": "Shop", "/blog/": "Blog", "/help/": "Help", "/jobs/": "Jobs"}


def site(size, links):
    """Four sections, which a menu on every page joins."""
    pages = {"/": list(NAMES)}
    for head in NAMES:
        members = [f"{head}{n}" for n in range(size)]
        pages |= {head: ["/", *NAMES, *members]} | {path: ["/", *NAMES] for path in members}
    for source, targets in links.items():
        pages[source] = pages.get(source, []) + targets
    return crawl_of(pages, NAMES | {"/blog/page/2/": "Blog"})


def arrows(source):
    found = re.findall(r'dir=none .* tooltip="(\w+) → (\w+)\\n(\d+) links?', source)
    return {(tail, head): int(links) for tail, head, links in found}


def after(lead, source):
    return texts(source)[texts(source).index(lead) + 1]


LINKS = {"/blog/1": ["/shop/1", "/shop/2"], "/blog/2": ["/shop/1"], "/shop/3": ["/help/1"], "/help/2": ["/shop/1"]}


def test_flow_shows_silos_and_one_way_streets_that_the_menu_hides():
    source = source_of(site(9, LINKS), view="flow")
    assert arrows(source) == {("Blog", "Shop"): 3, ("Shop", "Help"): 1, ("Help", "Shop"): 1}
    assert after("No links in or out", source) == "Jobs"
    assert after("No links in", source) == "Blog"
    assert after("No link back", source) == "Blog → Shop (3)"


def test_a_link_on_a_later_page_counts_once_for_its_list():
    links = {"/blog/": ["/blog/page/2/", "/shop/1"], "/blog/page/2/": ["/blog/", "/shop/1", "/shop/2"]}
    assert arrows(source_of(site(9, links), view="flow")) == {("Blog", "Shop"): 2}


def test_a_cut_crawl_claims_no_silo():
    crawl = site(9, LINKS)
    del crawl.records[crawl.urls.ids["https://example.com/jobs/3"]]
    crawl.stopped = Skip.INTERRUPTED
    shown = texts(source_of(crawl, view="flow"))
    assert "No links in or out seen" in shown
    assert not {"No links in or out", "no links in or out"} & set(shown)


def test_flow_has_something_to_show_of_any_site():
    for pages in {"/": []}, chain(1), chain(30), {"/": ["/a", "/b"], "/a": ["/b"], "/b": []}:
        assert re.search(r"^n0 \[", source_of(crawl_of(pages), view="flow", color="depth"), re.M)
    assert len(re.findall(r"^n\d+ \[", source_of(site(9, LINKS), view="flow", max_nodes=3), re.M)) == 3


def test_a_large_site_shows_its_content_links_and_faults_by_section():
    source = source_of(site(30, LINKS | {"/jobs/7": ["/gone"], "/jobs/lost": []}), view="links")
    path = dict(re.findall(r'^(\w+) \[.* URL="https://example.com(\S*)"', source, re.M))
    lines = {(path[tail], path[head]) for tail, head in re.findall(r"^(n\d+) -> (n\d+)", source, re.M)}
    assert {(source, target) for source in LINKS for target in LINKS[source]} <= lines
    assert ("/blog/1", "/shop/") not in lines
    assert {name[0]: path[name] for name in path if name[0] != "n"} == {"x": "/jobs/7", "o": "/jobs/lost"}
    assert {"Shop (31)", "Jobs (32)"} <= set(texts(source))


def test_the_links_view_grows_only_when_asked():
    links = {f"/blog/{n}": [f"/shop/{n * step % 600}" for step in (1, 7, 11, 13, 17, 19)] for n in range(600)}
    crawl = site(600, links)
    source = source_of(crawl, view="links")
    assert source.count(" -> ") <= 3000 and len(re.findall(r"^n\d+ \[", source, re.M)) <= 500
    assert len(re.findall(r"^n\d+ \[", source_of(crawl, view="links", max_nodes=9999), re.M)) == 2405
