"""The map, read back from its model, its DOT and its SVG."""

import random
import re
import shutil
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_draw import ORIGIN, audited, crawl_of, picture_of, source_of, style_of, texts
from test_draw_graphviz import either_graphviz  # noqa: F401

from sitegraph import Sitemap, cli
from sitegraph.draw.common.names import Names
from sitegraph.draw.common.site_name import site_name
from sitegraph.draw.map.model import Role, folded
from sitegraph.errors import OutputError
from sitegraph.graph.hierarchy import hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.model.skips import Skip
from sitegraph.options.table import Options

SVG = "{http://www.w3.org/2000/svg}"
A4 = 842 - 57, 595 - 57  # points, on its side, within margins of 10 mm
WORDS = [
    "Tea",
    "Maintenance",
    "of",
    "Wholesale",
    "Q&A",
    "Documentation",
    "WWW",
    "Δοκιμή",
    "Kraftfahrzeugversicherungen",
]


def in_folders(paths):
    """Each folder has a page that links to all that is in it."""
    pages = {"/": []}
    for path in paths:
        while path != "/" and path not in pages.get(above := path[: path.rindex("/", 0, -1) + 1], ()):
            pages.setdefault(path, [])
            pages.setdefault(above, []).append(path)
            path = above
    return pages


def named(pages):
    return {path: path.strip("/").rpartition("/")[2].capitalize() + " | Acme" for path in pages} | {"/": "Acme"}


def site(*paths, **links):
    pages = in_folders(paths)
    for path, more in links.get("links", {}).items():
        pages[path] = pages.get(path, []) + more
    return crawl_of(pages, named(pages))


def random_site(seed):
    """Lopsided, with long names, broken links and orphans."""
    chance = random.Random(seed)
    folders, paths, pull = ["/"], [], chance.choice([0.02, 0.1, 0.4])
    for number in range(chance.choice([0, 4, 30, 150, 600])):
        above = chance.choice(folders[: chance.choice([1, 3, 40, 600])])
        paths.append(f"{above}x{number}" + ("/" if chance.random() < pull else ""))
        if paths[-1].endswith("/"):
            folders.append(paths[-1])
    pages = in_folders(paths)
    for number in range(chance.choice([0, 9])):
        pages[chance.choice(list(pages))].append(f"/gone{number}")
        pages[f"{chance.choice(folders)}lost{number}"] = []
    longest = chance.choice([1, 3, 7])
    titles = {path: " ".join([*chance.choices(WORDS, k=longest), str(n)]) for n, path in enumerate(pages)}
    return crawl_of(pages, titles)


def model_of(crawl, **style):
    return folded(*audited(crawl), style_of(view="map", **style))


def outline(box):
    return {child.name: outline(child) if child.children else child.count for child in box.children}


def words_on(crawl, **style):
    return texts(source_of(crawl, view="map", **style))


def nodes(source):
    """Of each: left, top, right and bottom, its texts, and whether it is a box of the site."""
    found = re.findall(r'^(n\d+) \[pos="(\S+),(\S+)" width=(\S+) height=(\S+) (.*)', source, re.M)
    joined = set(re.findall(r"n\d+", " ".join(re.findall(r"^n\d+ -> n\d+", source, re.M))))
    for name, x, y, width, height, rest in found:
        x, y, across, down = float(x), -float(y), float(width) * 36, float(height) * 36
        yield (x - across, y - down, x + across, y + down), texts(rest), name in joined


def size_of(svg):
    root = ElementTree.fromstring(svg)
    return float(root.get("width")[:-2]), float(root.get("height")[:-2])


def test_it_is_the_default_and_has_the_sections_in_order():
    crawl = site("/tea/green", "/tea/black", "/about", "/coffee/beans")
    assert source_of(crawl, view=None) == source_of(crawl, view="map")
    assert list(outline(model_of(crawl)).items()) == [
        ("Tea", {"Green": 1, "Black": 1}),
        ("About", 1),
        ("Coffee", {"Beans": 1}),
    ]
    frames = {words[0]: frame for frame, words, is_box in nodes(source_of(crawl, view="map")) if is_box}
    assert frames["Home"][3] < frames["Tea"][1] == frames["Coffee"][1] < frames["Green"][1] < frames["Black"][1]
    assert frames["Tea"][2] < frames["About"][0] < frames["Coffee"][0]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_any_site_fits_a_sheet_with_every_page_counted_once(seed):
    crawl = random_site(seed)
    graph, _ = audited(crawl)
    source, svg = source_of(crawl, view="map"), picture_of(crawl, view="map")
    width, height = size_of(svg)
    smallest = min(float(text.get("font-size")) for text in ElementTree.fromstring(svg).iter(SVG + "text"))
    assert height <= width
    assert smallest * min(A4[0] / width, A4[1] / height) >= 7

    boxes = [(frame, words) for frame, words, is_box in nodes(source) if is_box]
    for at, (one, _) in enumerate(boxes):
        for other, _ in boxes[:at]:
            assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]
    content = len(kinds_of(graph).content)
    for _, words in boxes:
        if re.fullmatch(r"[\d,]+( more)?( pages| sections)?", words[0]):
            counts = [int(word.replace(",", "")) for word in re.findall(r"(?<![✕◆\d,])[\d,]+", " ".join(words))]
            assert max(counts) <= content / 10

    said = ["".join(word for word in words if not re.fullmatch(r"[✕◆][\d,]+", word)) for _, words in boxes]
    said = [re.sub(r"[\s\d,]", "", text) for text in said]
    largest = sorted(hierarchy_of(graph).root.children, key=lambda section: -section.content)[:8]
    for section in largest:
        assert any(text.startswith(re.sub(r"[\s\d,]", "", section.name)) for text in said)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from([None, 3, 4, 10, 40, 300]))
def test_every_page_is_in_one_box_whatever_the_detail(seed, max_nodes):
    crawl = random_site(seed)
    graph, audit = audited(crawl)
    root = model_of(crawl, max_nodes=max_nodes)
    boxes = list(root.walk())
    own = Counter(page for box in boxes for page in ([box.page] if box.children else box.pages) if page is not None)
    assert own == Counter(kinds_of(graph).content)
    assert len(boxes) <= (max_nodes or 90)
    assert (root.broken, root.orphans) == (len(audit.broken_links), len(audit.orphans))
    if max_nodes is None:
        assert all(box.count <= root.count / 10 for box in boxes if box.role in (Role.REST, Role.RUN))


@pytest.mark.parametrize("max_nodes", [3, 30, 700])
@pytest.mark.parametrize("folders", [1, 4, 60])
def test_more_detail_makes_it_larger_but_never_tall(max_nodes, folders):
    crawl = site(*(f"/part{n % folders}/x{n}" for n in range(600)))
    drawn = sum(is_box for *_, is_box in nodes(source_of(crawl, view="map", max_nodes=max_nodes)))
    width, height = size_of(picture_of(crawl, view="map", max_nodes=max_nodes))
    assert height < width
    assert drawn == 601 + folders if max_nodes == 700 else 1 < drawn <= max_nodes


def test_many_pages_of_one_sort_are_a_stack():
    crawl = site(*(f"/blog/tea{n}" for n in range(140)), *(f"/help{a}/{b}" for a in "abcdef" for b in "wxyz"))
    assert outline(model_of(crawl))["Blog"] == {"140 posts": 140}


def test_a_sparse_map_names_a_few_of_each_stack():
    crawl = site(*(f"/blog/tea{n}" for n in range(140)))
    assert outline(model_of(crawl))["Blog"] == {"Tea0": 1, "Tea1": 1, "Tea2": 1, "137 more posts": 137}


def test_archives_come_last_and_are_no_content():
    tags = [f"/tag/t{n}" for n in range(5)]
    crawl = site("/tea/green", links={"/": tags} | {tag: ["/tea/green"] for tag in tags})
    root = model_of(crawl)
    assert (root.count, root.children[-1].name, root.children[-1].count) == (3, "Archives", 5)


def test_a_folder_of_archives_is_called_neither_content_nor_sound():
    tags = [f"/tag/t{n}" for n in range(5)]
    crawl = site("/tea/green", links={"/": [*tags, "/gone"]} | {tag: ["/tea/green"] for tag in tags})
    words = words_on(crawl, focus="/tag/")
    assert "5 archives of Acme" in words
    assert "broken links" not in words


def test_faults_are_on_their_boxes_and_named():
    crawl = site("/tea/green", "/tea/black", "/coffee/beans", links={"/tea/green": ["/gone"], "/coffee/lost": []})
    boxes = {words[0]: words[1:] for _, words, is_box in nodes(source_of(crawl, view="map")) if is_box}
    assert (boxes["Green"], boxes["Lost"], boxes["Black"]) == (["✕1"], ["◆1"], [])
    assert {"/gone", "404 · on 1 page", "/coffee/lost", "Fix first"} <= set(words_on(crawl))


def test_the_largest_and_the_deepest_section_say_so():
    source = source_of(site("/tea/a", "/tea/b", "/tea/c", "/tea/d", "/cups/old/x", "/pots/y"), view="map")
    frames = {words[0]: frame for frame, words, _ in nodes(source) if words}
    for tag, section in ("Largest", "Tea"), ("Deepest", "Cups"):
        assert frames[section][0] < frames[tag][0] < frames[section][2]


PAGES = ["guide/start", "guide/next-steps", "api/calls", "api/errors"]


@pytest.mark.parametrize(
    ("editions", "mirrors"),
    [
        (["/de/", "/en/", "/fr/"], "2 more languages: de, fr"),
        (["/", "/pt-br/"], "Another language: pt-br"),
        (["/v9/", "/v10/", "/v8/"], "2 more versions: v8, v9"),
    ],
)
def test_editions_that_mirror_each_other_are_drawn_once(editions, mirrors):
    root = model_of(site(*(edition + page for edition in editions for page in PAGES)))
    names = [box.name for box in root.walk()]
    assert len([name for name in names if "start" in name.lower()]) == 1
    assert (root.children[-1].name, root.children[-1].count) == (mirrors, 7 * (len(editions) - 1))
    assert [len(section.children) for section in root.children if section.children] == [2, 2]


def test_folders_that_only_look_like_editions_are_drawn():
    root = model_of(site(*(f"/{name}/{name}{n}" for name in ("it", "hr", "1", "2") for n in range(4))))
    assert Role.MIRRORS not in {box.role for box in root.walk()}


@pytest.mark.parametrize(
    ("origin", "titles", "name"),
    [
        ("http://127.0.0.1:8000", {"/": "Welcome", "/a": "A – Acme Ltd", "/b": "B – Acme Ltd"}, "Acme Ltd"),
        ("http://127.0.0.1:8000", {"/": "Home | Acme", "/a": "A", "/b": "B"}, "Acme"),
        ("http://127.0.0.1:8000", {}, "Website"),
        ("https://example.com:8443", {}, "example.com"),
    ],
)
def test_the_heading_is_the_name_of_the_site(origin, titles, name):
    words = words_on(crawl_of({"/": ["/a", "/b"], "/a": [], "/b": []}, titles, origin))
    assert name in words
    assert not re.search("8000|8443|127", " ".join(words))


@pytest.mark.parametrize(("folder", "name"), [("/srv/atlas/_build/html", "atlas"), ("/home/me/public", "Website")])
def test_a_folder_without_titles_goes_by_its_project(folder, name):
    crawl = crawl_of({"/": []}, origin="http://site.invalid")
    crawl.source, crawl.scope = folder, crawl.scope._replace(reach="folder")
    graph = SiteGraph(crawl)
    assert site_name(graph, Names(graph)) == name


def test_focus_draws_a_branch_with_its_own_faults():
    crawl = site("/tea/green/sencha", "/tea/black", "/coffee/beans", links={"/coffee/beans": ["/gone"]})
    root = model_of(crawl, focus="/tea/")
    assert (root.name, outline(root)) == ("Tea", {"Green": {"Sencha": 1}, "Black": 1})
    assert "/gone" not in words_on(crawl, focus="/tea/")
    assert "/gone" in words_on(crawl, focus="/coffee/")
    assert "Links in" in words_on(crawl, focus="/tea/black")


def test_focus_names_the_pages_of_a_stack():
    assert len(model_of(site(*(f"/blog/tea{n}" for n in range(40))), focus="/blog/").children) == 40


def test_a_fault_in_the_footer_is_named_once_and_not_on_every_box():
    pages = in_folders(f"/{folder}/x{n}" for folder in "ab" for n in range(9))
    crawl = crawl_of({path: ["/a/", "/b/", "/terms", *links] for path, links in pages.items()}, named(pages))
    assert [box.name for box in model_of(crawl).walk() if box.broken] == ["Home"]
    words = words_on(crawl)
    assert (words.count("404 · on 21 pages"), words.count("✕1")) == (1, 1)


def test_focus_draws_a_folder_that_has_no_page():
    pages = {"/": ["/a/x", "/a/y", "/b"], "/a/x": [], "/a/y": [], "/b": []}
    assert outline(model_of(crawl_of(pages, named(pages)), focus="/a/")) == {"X": 1, "Y": 1}


@pytest.mark.parametrize(
    ("color", "key"), [("segment", "posts (20)"), ("depth", "2 clicks (20)"), ("status", "OK (22)")]
)
def test_colours_have_a_key(color, key):
    assert key in words_on(site(*(f"/blog/tea{n}" for n in range(20))), color=color)


def test_a_cut_crawl_shows_where_more_lies():
    crawl = site("/tea/a", "/tea/b", "/tea/c", "/cups/d", "/about", links={"/about": ["/tea/a"]})
    crawl.options, crawl.known = Options(depth=1), {}
    for path in "/tea/a", "/tea/b", "/tea/c", "/cups/d":
        del crawl.records[url := crawl.urls.ids[ORIGIN + path]]
        crawl.skipped[url] = Skip.DEPTH
    assert {box.name: box.unread for box in model_of(crawl).children} == {"Tea": 3, "Cups": 1, "About": 0}
    assert {"+3", "+1", "Incomplete", "pages so far"} <= set(words_on(crawl))


@pytest.mark.parametrize("text", ['<b>"A" & \\N \\', "</td></tr></table>> ]}", "&amp; &#x41; $x$"])
def test_a_sites_text_stays_text(either_graphviz, capfd, text):  # noqa: F811
    pages = in_folders(["/a/b"])
    crawl = crawl_of(pages, {"/": f"1 {text}", "/a/": f"2 {text}", "/a/b": f"3 {text}"})
    shown = "".join(each.text for each in ElementTree.fromstring(picture_of(crawl, view="map")).iter(SVG + "text"))
    for number in "23":
        assert (number + text).replace(" ", "") in re.sub(r"\s", "", shown)
    assert capfd.readouterr().err == ""


def test_a_chain_of_thousands_is_drawn():
    pages = {f"/x{n}": [f"/x{n + 1}"] for n in range(2000)} | {"/": ["/x0"], "/x2000": []}
    assert "2,002" in words_on(crawl_of(pages))


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_plain_dot_draws_the_same_picture():
    crawl = random_site(5)
    made = subprocess.run(
        ["dot", "-Tsvg"], input=source_of(crawl, view="map").encode(), capture_output=True, check=True
    )
    assert (size_of(made.stdout), made.stderr) == (size_of(picture_of(crawl, view="map")), b"")


def before_and_after():
    old = in_folders(["/tea/green", "/tea/black", "/tea/white", "/cups/mug", "/pots/iron"])
    new = in_folders(["/tea/green", "/tea/oolong", "/cups/mug", "/cups/white"])
    new["/"] += ["/pots/", "/pots/iron", "/tea/white"]
    new["/tea/"].append("/tea/black")
    new["/cups/"].remove("/cups/mug")
    gone = dict.fromkeys(["/pots/", "/pots/iron", "/tea/black", "/tea/white"], 404)
    return Sitemap.from_links(old, titles=named(old)), Sitemap.from_links(new, titles=named(new), statuses=gone)


def test_the_map_of_a_diff_shows_each_change_in_its_place():
    old, new = before_and_after()
    source = old.diff(new).render("dot").decode()
    boxes = {words[0]: (frame[0], words[1:]) for frame, words, is_box in nodes(source) if is_box}
    signs = {name: boxes[name][1] for name in ("Green", "Oolong", "Black", "White", "Mug", "Iron")}
    assert signs == {
        "Green": [],
        "Oolong": ["added"],
        "Black": ["removed"],
        "White": ["moved"],
        "Mug": ["cut off"],
        "Iron": ["removed"],
    }
    assert boxes["Black"][0] == boxes["Green"][0] != boxes["White"][0] == boxes["Mug"][0] != boxes["Iron"][0]
    assert {"\N{MINUS SIGN} 3 removed", "→ /cups/white"} <= set(texts(source))
    with pytest.raises(OutputError, match="Choose svg"):
        old.diff(new).render("csv")


def test_diff_writes_its_picture_and_keeps_a_strangers_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for crawl, name in zip(before_and_after(), ("old.db", "new.db"), strict=True):
        crawl.save(name)
    for _ in range(2):
        assert cli.main(["diff", "old.db", "new.db", "--svg"]) == 0
    assert b"Oolong" in (tmp_path / "sitemap-diff.svg").read_bytes()
    assert "Wrote sitemap-diff.svg, sitemap-diff.dot." in capsys.readouterr().out
    (tmp_path / "sitemap-diff.dot").write_text("mine")
    assert cli.main(["diff", "old.db", "new.db", "--svg"]) == 2
    assert (tmp_path / "sitemap-diff.dot").read_text() == "mine"
