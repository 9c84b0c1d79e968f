"""Links placed at their lines in the files that a site was made from."""

import csv
import json
from pathlib import Path

import pytest
from lxml import etree
from sites import links, page

import sitegraph
from sitegraph.sources import tree

BASE = "https://example.com/docs/"
GONE = '<a href="../gone/">the guide</a>'


@pytest.fixture
def placed(folder):
    """Each faulty link's `file:line`, or None, for a built site and its sources."""

    def place(built, written, sources="src"):
        folder(written, "src")
        site = sitegraph.crawl(folder({"index.html": page(), **built}), base_url=BASE, sources=sources)
        return places_in(json.loads(site.render("json")))

    return place


def places_in(result):
    found = [link for each in result["findings"] if "broken" in each["check"] for link in each["links"]]
    return [f"{link['source_file']}:{link['source_line']}" if "source_file" in link else None for link in found]


@pytest.mark.parametrize(
    ("ending", "text", "line"),
    [
        ("md", "See [the *guide*](gone.md 'Title').", 1),
        ("md", "See [the\nguide](./gone/index.md).", 2),
        ("md", "[the guide][G]\n\n[g]: </gone/>", 3),
        ("md", "[The Guide]\n\n[the guide]: {{ site.baseurl }}/gone/", 3),
        ("md", "[the `guide`]({{ '/gone/' | relative_url }})", 1),
        ("md", "```\n[the guide](gone.md)\n```\n[the guide](gone.md)", 4),
        ("md", "`[the guide](gone.md)`\n<!--\n[the guide](gone.md) -->\n[the guide](gone.md)", 4),
        ("md", "Code:\n\n    [the guide](gone.md)\n\n- Item\n\n    [the guide](gone.md)", 7),
        ("md", "```{note}\nText\n```\n[the guide](gone.md)\n```\n[the guide](gone.md)\n```", 4),
        ("md", "[another](gone.md)\n[the guide](gone.md)\n[the guide](gone.md#part)", 2),
        ("md", "---\nactions:\n  - text: The guide\n    link: /gone\n---", 4),
        ("md", "\ufeff# Use\r\n\r\n[the guide](g%6Fne.md) gone\r\n", 3),
        ("mdx", '{/* <Card href="/gone" /> */}\n<Card title="The guide"\n  href="/gone" />', 3),
        ("rst", "::\n\n  `the guide <../gone/>`_\n\n.. `the guide <../gone/>`_\n\n`the guide\n<../gone/>`_", 8),
        ("rst", "`The guide`_\n\n.. _the guide: ../gone/", 3),
        ("rst", "`A page <../gone/>`_\n\n`the guide <A page_>`_", 1),
        ("html", '---\n---\n<a class="x"\n href="{{ "/gone/" | url }}">the <b>guide</b></a>', 4),
    ],
)
def test_a_link_is_found_however_it_was_written(placed, ending, text, line):
    assert placed({"use/index.html": page(GONE)}, {f"use.{ending}": text}) == [f"src/use.{ending}:{line}"]


@pytest.mark.parametrize(
    "sources",
    [
        {"use.md": "The guide is gone."},
        {"use.md": "[something else](gone.md)"},
        {"use.md": "[the guide](other/gone.md)"},
        {"use.md": "[the guide](https://other.example/gone/)"},
        {"use.md": "{% if a %}[the guide](gone.md)\n{% else %}[the guide](gone.md){% endif %}"},
        {"use.md": "", "_includes/a.html": GONE, "_includes/b.html": GONE},
        {"use.md": "", "config.yml": "redirects:\n  - /gone/"},
        {"use.md": "[the guide]: /gone/"},
        {"use.md": "", "drafts/new.md": "[the guide](/gone/)", "notes.txt": "../gone/"},
        {"use.md": "", "config.yml": "help_url: ../gone/"},
        {"use.md": "", "index.md": "[the guide](gone.md)"},
        {"node_modules/x/use.md": GONE, ".git/use.md": GONE, "env/pyvenv.cfg": "", "env/use.md": GONE},
        {"public/index.html": "", "public/use/index.html": GONE},
    ],
)
def test_in_doubt_no_line_is_named(placed, sources):
    assert placed({"use/index.html": page(GONE)}, sources) == [None]


def test_a_page_is_traced_by_permalink_slug_title_or_path(placed):
    paths = ("a/company", "b/2024/hello", "c/why-we-moved", "d/fr/setup", "d/setup", "e/setup")
    built = {f"{path}/index.html": page('<a href="/docs/gone/">x</a>', title=f"{path} | Site") for path in paths}
    heads = {
        "about.md": "---\npermalink: /a/company/\n---",
        "_posts/2024-01-05-first.md": '+++\nslug = "hello"\n+++',
        "second.md": "\n\n# C: why we moved",
        "d/fr/setup.md": "\n\n",
        "d/01-setup.md": "\n\n",
        "e/setup/_index.md": "\n\n",
    }
    sources = {file: f"{head}\n[x](/gone/)" for file, head in heads.items()}
    assert placed(built, sources) == [f"src/{file}:4" for file in heads]


def test_versions_that_paths_do_not_tell_apart_are_not_guessed(placed):
    built = {f"{path}/index.html": page('<h1>Use</h1><a href="/docs/gone/">x</a>') for path in ("use", "next/use")}
    sources = dict.fromkeys(("docs/use.md", "versioned/version-2/use.md"), "# Use\n[x](/gone/)")
    assert placed(built, sources) == [None, None]


def test_equal_links_take_their_lines_in_order_and_a_menu_its_own(placed):
    home = '<a href="../">home</a>'
    built = {"use/index.html": page(f'<nav>{GONE}<a href="./">Use</a></nav>{home}{GONE}{GONE}{home}')}
    sources = {
        "use.md": "[home](/)\n[the guide](gone.md)\n[the guide](gone.md)\n[home](/)",
        "menu.yml": "# - url: /gone/\n- name: The guide\n  url: /gone/",
    }
    assert placed(built, sources) == ["src/menu.yml:3", "src/use.md:2", "src/use.md:3"]


def test_includes_images_styles_and_files_named_by_tags(placed):
    body = '<link rel=stylesheet href="../s.css"><img src="../a%20b.png"><a href="/docs/docs/team/">us</a>' + GONE
    built = {"use/index.html": page(body), "team/index.html": page(), "s.css": "a{background:url(bg.png)}"}
    sources = {
        "use.md": '![](<a b.png>)\n[us]({{ base }}{% link about.md %})\n--8<-- "parts/b.md"',
        "about.md": "---\nslug: team\n---",
        "parts/a.md": "[the guide](gone.md)",
        "parts/b.md": "{% include b.md %}\n[the guide](gone.md)",
        "_sass/base.scss": "// url(bg.png)\na { background: url('bg.png') }",
    }
    assert placed(built, sources) == ["src/use.md:1", "src/_sass/base.scss:2", "src/use.md:2", "src/parts/b.md:2"]


def test_a_template_of_many_tags_is_read_in_one_pass(placed):
    tags = "{{ a }}" * 200
    assert placed({"use/index.html": page(GONE)}, {"use.html": f'<a {tags}>\n<a href="{tags}\n{GONE}'}) == [
        "src/use.html:3"
    ]


def test_one_image_may_become_several_links(placed):
    built = {"use/index.html": page("<link rel=preload as=image href=a.png><a href=a.png><img src=a.png alt=A></a>")}
    assert placed(built, {"use.md": "\n![A](a.png)"}) == ["src/use.md:2"] * 3


def test_an_excerpt_leads_to_its_post(placed):
    built = {"blog/index.html": page('<a href="../post/">Post</a>' + GONE), "post/index.html": page(GONE)}
    assert placed(built, {"post.md": "\n[the guide](/gone/)"}) == ["src/post.md:2"] * 2


def test_a_generators_config_shows_where_the_sources_are(placed):
    Path("mkdocs.yml").write_text("nav:\n  - Plans: plans/")
    built = {"use/index.html": page(GONE + '<a href="../plans/">Plans</a>')}
    assert placed(built, {"use.md": "[the guide](gone.md)"}, sources=None) == ["src/use.md:1", "mkdocs.yml:2"]


def test_edit_links_show_it_for_a_served_site(serve, folder):
    folder({"odd.md": "\n[to /gone](/gone)", "index.md": "[to /gone](/gone)"}, "docs")
    site = sitegraph.crawl(serve({"/": links("/gone", "https://forge.example/o/r/edit/main/docs/odd.md")}))
    assert places_in(json.loads(site.render("json"))) == ["docs/odd.md:2"]
    assert site.source_of(site.audit().edits[0].link) == ("docs/odd.md", 2)


def test_every_output_of_a_saved_crawl_names_the_source(folder, cli, monkeypatch):
    folder({"use.md": "\n[the guide](gone.md)", "more.md": "[the guide](gone.md)"}, "docs")
    folder({"index.html": links("more/", "use/"), "more/index.html": page(GONE), "use/index.html": page(GONE)})
    assert "site/more/index.html:3" in cli("crawl", "site").out

    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    out = cli("report", "--sources", "docs", "--fail-on", "error", "--junit", "j.xml", "--csv", "--markdown").out
    assert 'on docs/more.md:1 "the guide"' in out and 'docs/use.md:2 "the guide": ../gone/' in out
    assert "::error file=docs/more.md,line=1," in out and "::error file=docs/use.md,line=2," in out
    assert etree.parse("j.xml").xpath("//testcase[failure]/@*[name()='file' or name()='line']") == ["docs/more.md", "1"]
    row = next(csv.DictReader(Path("sitemap-findings.csv").read_text("utf-8-sig").splitlines()))
    assert (row["source_file"], row["source_line"]) == ("docs/more.md", "1")
    assert "docs/more.md:1" in Path("sitemap.md").read_text()


def test_a_configs_sources_are_beside_it(folder, cli):
    files = {"sitegraph.toml": 'source = "out"\nsources = "text"', "text/index.md": "[to gone](gone)"}
    folder({**files, "out/index.html": links("gone")}, "project")
    assert "project/text/index.md:1" in cli("crawl", "--config", "project/sitegraph.toml").out


def test_sources_of_no_use_are_said_to_be(folder, cli, monkeypatch):
    folder({"index.html": links("gone")})
    folder({"a.md": "", "b.md": ""}, "docs")
    assert "does not exist" in cli("crawl", "site", "--sources", "nowhere").error
    assert "is a file" in cli("crawl", "site", "--sources", "docs/a.md").error
    assert "no page could be traced" in cli("crawl", "site", "--sources", "docs").out
    monkeypatch.setattr(tree, "MOST_ENTRIES", 1)
    assert "it holds over" in cli("crawl", "site", "--sources", "docs").out


def test_a_sound_site_reads_no_source(folder, cli, monkeypatch):
    monkeypatch.delattr(tree.Tree, "_walk")
    folder({"index.html": page()})
    assert cli("crawl", "site", "--sources", folder({"index.md": ""}, "docs"), "--json").status == 0
