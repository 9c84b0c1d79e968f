"""What the picture shows, read back from its DOT or its SVG. Crawls are built directly, for speed."""

import random
import re
from html import unescape
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

import sitegraph
from sitegraph import draw
from sitegraph.audit import Audit
from sitegraph.draw import Style
from sitegraph.draw.tree.fold import ROWS
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.crawl import Crawl, Listing, ListKind
from sitegraph.model.links import Role
from sitegraph.model.record import Record, State
from sitegraph.model.skips import Skip
from sitegraph.options.table import Options
from sitegraph.report.dot import whole_source
from sitegraph.urls import Scope

ORIGIN = "https://example.com"
ROLES = {"": Role.CLICK, "frame": Role.FREE, "asset": Role.ASSET, "canonical": Role.CANONICAL}


def crawl_of(pages, titles=None, origin=ORIGIN, seed=0):
    """`pages` maps each path to its links, such as "/a" or "asset /a.png". Any other path is a 404."""
    scope = Scope(origin + "/", frozenset([origin]))
    crawl = Crawl(origin + "/", scope, options=Options(), began="", stopped=None)
    links = {path: [link.rpartition(" ")[::2] for link in dict.fromkeys(pages[path])] for path in pages}
    paths = sorted({*pages, *(path for found in links.values() for _, path in found)})
    random.Random(seed).shuffle(paths)  # URL numbers depend on timing
    crawl.urls.add_all([origin + path for path in paths])
    crawl.start = crawl.urls.ids[origin + "/"]
    for number, path in enumerate(paths):
        crawl.records[number] = Record(State.BROKEN, 404)
        if path in pages:
            crawl.known[number] = Listing("sitemap.xml", ListKind.XML_SITEMAP)
            crawl.records[number] = Record(
                State.OK,
                200,
                is_html=True,
                is_read=True,
                title=(titles or {}).get(path),
                targets=crawl.urls.add_all([origin + target for _, target in links[path]]),
                roles=bytes(ROLES[kind] for kind, _ in links[path]),
            )
    return crawl


def audited(crawl):
    graph = SiteGraph(crawl)
    return graph, Audit(graph)


def style_of(focus=None, view="tree", **style):
    return Style(view=view, focus=focus and ORIGIN + focus, **style)


def source_of(crawl, **style):
    return draw.source(*audited(crawl), style_of(**style))


def picture_of(crawl, format="svg", **style):
    return draw.picture(*audited(crawl), style_of(**style), format)


def texts(source):
    return [unescape(text) for text in re.findall(r"<font[^>]*>(?:<b>)?([^<]*)", source)]


def boxes(source):
    """The texts of each box, by its name."""
    return {name: texts(rest) for name, rest in re.findall(r"^([nb][\d_]+) \[(.*)", source, re.M)}


def parents(source):
    """Each box's label, with that of its parent."""
    label = {name: words[0] for name, words in boxes(source).items()}
    return {label[child]: label[parent] for parent, child in re.findall(r"^(n\d+) -> (n\d+) \[pos", source, re.M)}


def tally(source):
    """The pages and the broken URLs that a reader can count: boxes, and the numbers in them."""
    pages = broken = 0
    for name, words in boxes(source).items():
        if name.startswith("n"):
            pages += not words[0].startswith(("+", "✕"))
            broken += words[0].startswith("✕ /")
            for word in (word.replace(",", "") for word in words):
                pages += sum(map(int, re.findall(r"^\+(\d+)", word)))
                broken += sum(map(int, re.findall(r"^✕ \+?(\d+)", word)))
        else:
            number = int(words[0].split()[0]) if words[0].startswith("+") else 1
            is_red = "#c9261b" in statement(source, name)
            pages, broken = pages + number * (not is_red), broken + number * is_red
    return pages, broken


def to_be_drawn(graph, audit):
    """The content, with any other page that the audit calls unlinked; and the broken URLs."""
    content = {graph.crawl.urls[page] for page in kinds_of(graph).content}
    return len(content.union(audit.orphans, audit.not_reached, audit.unlinked)), len(audit.broken_links)


def statement(source, name):
    return re.search(rf"^{name} \[.*", source, re.M)[0]


def fix_first(source):
    return texts(source)[texts(source).index("Fix first") + 1]


def test_the_fault_to_fix_first_is_in_the_tree():
    pages = {"/": [f"/{n}" for n in range(200)], **{f"/{n}": [] for n in range(200)}}
    pages |= {f"/{n}": [f"/a-gone-{n}"] for n in range(8)} | {"/99": [f"/zip/{n}.zip" for n in range(9)]}
    graph = SiteGraph(crawl_of(pages))
    source = draw.source(graph, Audit(graph), style_of(max_nodes=12))
    assert "/zip/" in fix_first(source)
    assert any("/zip/0.zip" in text for text in texts(source) if text != fix_first(source))


def chain(length):
    return {"/": ["/1"], **{f"/{n}": [f"/{n + 1}"] for n in range(1, length)}, f"/{length}": []}


@st.composite
def sites(choose):
    """Wide, deep and tangled sites, with frames, broken URLs and pages that nothing links to."""
    size, reach, rng = choose(st.integers(1, 250)), choose(st.integers(1, 80)), random.Random(choose(st.integers()))
    paths = ["/", *(f"/{rng.choice(['', 'a/', 'a/b/', 'c/'])}{n}" for n in range(1, size))]
    pages = {path: [] for path in paths}
    for number, path in enumerate(paths[1:], 1):
        if rng.random() < 0.98:
            kind = rng.choice([""] * 20 + ["frame ", "canonical "])
            pages[paths[rng.randrange(max(0, number - reach), number)]].append(kind + path)
    for _ in range(choose(st.integers(0, 100))):
        target = rng.choice([rng.choice(paths), f"/gone{rng.randrange(40)}", f"asset /{rng.randrange(9)}.png"])
        pages[rng.choice(paths)].append(target)
    return pages


@given(sites())
@settings(max_examples=30, deadline=None)
def test_drawn_and_folded_add_up_whatever_the_url_numbers(pages):
    graph = SiteGraph(crawl_of(pages))
    audit = Audit(graph)
    source = draw.source(graph, audit, style_of())
    assert tally(source) == to_be_drawn(graph, audit)
    content = set(kinds_of(graph).content)
    links = sum(target in content for page in content for target in graph.successors(page))
    deepest = max(graph.depths.get(page, 0) for page in content)
    figures = texts(source.rpartition("\nlabel=")[2])[1:5]
    assert figures == [f"{n:,}" for n in (len(content), links, deepest, len(audit.broken_links))]
    assert "+1 page" not in texts(source) or audit.broken_links
    assert source == source_of(crawl_of(pages, seed=1))
    assert whole_source(graph) == whole_source(SiteGraph(crawl_of(pages, seed=1)))


def test_a_page_goes_under_the_head_of_its_folder():
    pages = {"/": ["/all", "/blog"], "/all": ["/blog/a"], "/blog": ["/", "/blog/a"], "/blog/a": ["/all"]}
    assert parents(source_of(crawl_of(pages)))["/blog/a"] == "/blog"


def test_a_version_number_is_no_file_ending():
    pages = {"/": ["/3.11", "/3.12"], "/3.11": ["/3.12/a"], "/3.12": ["/3.12/a"], "/3.12/a": []}
    assert parents(source_of(crawl_of(pages)))["/3.12/a"] == "/3.12"


def test_in_a_flat_site_a_page_goes_under_the_one_with_fewest_links():
    pages = {"/": ["/a", "/b"], "/a": ["/x", "/y"], "/b": ["/x"], "/x": [], "/y": []}
    assert parents(source_of(crawl_of(pages))) == {"/a": "Home", "/b": "Home", "/x": "/b", "/y": "/a"}


def test_a_frame_stands_beside_the_page_that_holds_it():
    pages = {"/": ["frame /menu"], "/menu": ["/a"], "/a": ["frame /b"], "/b": ["/c"], "/c": []}
    source = source_of(crawl_of(pages))
    assert parents(source) == {"/menu": "Home", "/a": "Home", "/b": "Home", "/c": "/b"}
    assert ["/menu", "0 clicks"] in boxes(source).values()


def test_a_wide_site_folds_and_keeps_its_most_linked_broken_url():
    pages = {"/": [f"/a{n}" for n in range(2000)], **{f"/a{n}": [f"/gone{n}"] for n in range(2000)}}
    pages["/a998"] = pages["/a999"] = ["asset /menu.js"]
    source = source_of(crawl_of(pages))
    assert parents(source)["✕ /menu.js"] == "/a998"
    assert "/menu.js" in fix_first(source)
    assert len(parents(source)) - len(set(parents(source).values())) < ROWS
    assert tally(source) == (2001, 1999)


def test_fix_first_is_the_most_valuable_edit():
    pages = {"/": ["/old", "/x"], "/old": ["/x", "/y", "/z"]}
    graph, audit = audited(crawl_of(pages))
    assert fix_first(draw.source(graph, audit, style_of())) == str(audit.edits[0])


def test_a_very_deep_site_keeps_a_readable_width_and_shows_its_far_end():
    crawl = crawl_of(chain(5000) | {"/4000": ["/4001", "/gone"]})
    source = source_of(crawl)
    assert {"5–5,000 clicks", "4,996 pages"} <= set(texts(source))
    assert ["/5000", "5,000 clicks"] in boxes(source).values()
    assert parents(source)["✕ /gone"] == "/4"
    assert float(ElementTree.fromstring(picture_of(crawl)).get("width").removesuffix("pt")) < 1200


def test_the_tree_shows_clicks_even_if_one_page_lists_everything():
    classes = [f"/module{m}/src/pkg{p}/C{c}" for m in range(3) for p in range(4) for c in range(20)]
    source = source_of(crawl_of({"/": ["/all"], "/all": classes, **{path: [] for path in classes}}))
    assert set(parents(source).values()) == {"Home", "/all"}
    assert tally(source) == (242, 0)


def blog_with_clutter():
    pages = {"/": ["/blog/", "/wp-login.php"], "/wp-login.php": [], "/blog/": ["/new/", "/blog/page/2/"]}
    pages |= {"/blog/page/2/": ["/blog/page/3/", "/gone"], "/blog/page/3/": ["/old/"], "/old/": []}
    return crawl_of(pages | {"/new/": ["/new/?replytocom=1"], "/new/?replytocom=1": ["canonical /new/"]})


def test_a_list_stands_for_its_later_pages_and_each_page_keeps_its_depth():
    source = source_of(blog_with_clutter())
    assert parents(source) == {"/blog/": "Home", "/new/": "/blog/", "/old/": "/blog/", "✕ /gone": "/blog/"}
    assert "Not drawn: 2 paginated pages, 1 URL variant and 1 utility page." in texts(source)
    old = next(name for name, words in boxes(source).items() if words[0] == "/old/")
    assert re.search(rf"-> {old} .*style=dashed minlen=3", source)
    assert statement(source, old) in source.partition("cluster_column4")[2]


def test_labels_drop_what_titles_share():
    titles = {"/": "Acme", "/a": "Tools | Acme", "/b": "Acme: Help"}
    titles |= dict.fromkeys(["/c", "/c2", "/c3"], "Hats | Acme")
    source = source_of(crawl_of({path: list(titles) for path in titles}, titles))
    assert list(parents(source)) == ["/c3", "/c2", "Hats", "Help", "Tools"]


def test_each_page_outside_the_tree_is_shown_with_its_reason():
    pages = {"/": ["canonical /main", "/loop"], "/main": [], "/lost": ["/gone"], "/404.html": []}
    crawl = crawl_of(pages)
    loop = crawl.urls.ids[ORIGIN + "/loop"]
    crawl.records[loop] = Record(State.REDIRECT, 302, redirect=loop)
    shown = "\n".join(texts(source_of(crawl)))
    for title, label in [
        ("1 redirect loop", "✕ /loop"),
        ("1 broken elsewhere", "✕ /gone"),
        ("1 orphan", "/lost"),
        ("1 unlinked on purpose", "/404.html"),
        ("1 other page", "/main"),
    ]:
        assert re.search(f"^{title}\n.*\n{label}$", shown, re.M)


def test_a_depth_limit_is_stated_with_what_lies_beyond():
    crawl = crawl_of({"/": ["/a"], "/a": ["/b", "/c"], "/b": [], "/c": [], "/far": []})
    crawl.options = Options(depth=1)
    for path in "/b", "/c":
        crawl.records[crawl.urls.ids[ORIGIN + path]].is_read = False
    del crawl.records[crawl.urls.ids[ORIGIN + "/far"]]
    shown = texts(source_of(crawl))
    assert {"Incomplete", "1+", "2 not read", "1 not reached", "no link seen within 1 click", "/far"} <= set(shown)
    assert "orphans" not in shown


def test_no_known_urls_is_never_shown_as_no_orphans():
    crawl = crawl_of({"/": []})
    crawl.known.clear()
    shown = texts(source_of(crawl))
    assert "orphans" not in shown
    assert any(text.startswith("Orphans cannot be detected") for text in shown)


def test_a_crawl_interrupted_before_its_first_page_still_has_a_picture():
    crawl = crawl_of({"/": []})
    crawl.records.clear()
    crawl.stopped = Skip.INTERRUPTED
    assert b"interrupted" in picture_of(crawl)


def test_a_folder_without_an_address_goes_by_its_name_and_has_no_links():
    crawl = crawl_of({"/": ["/a", "/gone"], "/a": [], "/lost": []}, origin="http://site.invalid")
    crawl.source, crawl.scope = "/home/me/garden/public", crawl.scope._replace(reach="folder")
    assert "garden" in texts(source_of(crawl))
    for source in source_of(crawl), whole_source(SiteGraph(crawl)):
        assert not re.search("site.invalid|/home/me|URL=", source)


def test_a_few_of_many_broken_links_are_not_called_the_worst():
    gone = [f"/gone{n}" for n in range(5)]
    site = sitegraph.Sitemap.from_links({"/": gone}, statuses=dict.fromkeys(gone, 404))
    assert "5 broken links, such as" in site.render("tree-dot").decode()
