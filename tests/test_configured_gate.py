"""A config that holds the gate and the outputs, and what a failing gate prints."""

import json
from pathlib import Path

import pytest
from sites import links

import sitegraph
from sitegraph.cli.arguments import OUTPUTS


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "project" / "public").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    Path("public/index.html").write_text(links("./gone"))


def configure(*lines):
    Path("sitegraph.toml").write_text("\n".join(['source = "public"', *lines]))


def test_a_bare_crawl_gates_and_writes_and_flags_outrank_it(cli):
    configure('fail-on = "error"', 'json = "out/site.json"', "markdown = true", "csv = false", 'view = "tree"')
    assert cli("crawl", "--json", "mine.json", "--markdown", "none", "--fail-on", "none").status == 0
    assert {path.name for path in Path().iterdir()} == {"public", "sitegraph.toml", ".sitegraph", "mine.json"}
    assert cli("crawl").status == cli("report").status == 1
    assert json.loads(Path("out/site.json").read_text())["findings"]
    assert Path("sitemap.md").exists()


def test_every_output_is_a_key_which_python_leaves_aside():
    configure(*(f'{name} = "out.{name}"' for name in OUTPUTS))
    assert len(sitegraph.crawl(config="sitegraph.toml")) == 1
    assert not list(Path().glob("out.*"))


def test_the_style_is_that_of_the_flags(cli):
    configure('dot = "-"', 'view = "tree"', 'colour = "depth"')
    styled = cli("crawl").out
    assert json.loads(cli("report", "--json", "-").out)
    configure()
    assert styled == cli("report", "--dot", "-", "--view", "tree", "--color", "depth").out


def test_a_found_config_replaces_only_our_files(cli):
    Path("notes.md").write_text("Mine")
    configure('markdown = "notes.md"')
    assert "sitegraph did not write it" in cli("crawl").error
    assert Path("notes.md").read_text() == "Mine"
    assert cli("crawl", "--config", "sitegraph.toml").status == cli("crawl").status == 0


@pytest.mark.parametrize(
    "line", ['json = "../a.json"', 'json = "up/a.json"', 'csv = "a.csv"', 'text = ".git/a"', 'baseline = "../a.json"']
)
def test_a_found_config_stays_in_its_folder(cli, line):
    Path("up").symlink_to("..")
    Path("a-links.csv").symlink_to("../made.csv")
    configure(line)
    assert "outside its folder" in cli("crawl").error
    assert [path.name for path in Path("..").iterdir()] == ["project"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('fail-on = "warn"', "Did you mean warning?"),
        ('failon = "error"', "Did you mean fail_on?"),
        ("json = 3", "must be a file name"),
        ("xml-sitemap = true", "no default file"),
        ('view = "round"', "There is no view"),
    ],
)
def test_a_bad_value_names_the_config(cli, line, words):
    configure(line)
    error = cli("crawl").error
    assert error.startswith("error: In sitegraph.toml: ")
    assert words in error


def test_writing_the_configs_baseline_accepts_what_is_found(cli):
    configure('fail-on = "error"', 'baseline = "known.json"')
    assert cli("crawl", "--json", "known.json").status == cli("crawl").status == 0
    Path("public/index.html").write_text(links("./gone", "typo"))
    assert [cli("crawl", *flags).status for flags in ([], ["--json", "known.json"], [])] == [1, 0, 0]


def test_a_failing_gate_prints_every_href_and_a_templates_once(cli):
    hrefs = [f"./x/../{'long' * 30}-{n}.html" for n in range(30)]
    for n, href in enumerate(hrefs):
        Path(f"public/p{n}.html").write_text(links("/", href, "/in-footer"))
    Path("public/index.html").write_text(links(*(f"p{n}.html" for n in range(30)), "/in-footer"))
    out = cli("crawl", "public", "--fail-on", "error").out
    assert [href for href in hrefs if f": {href} (404" not in out] == []
    assert out.count(": /in-footer (404)") == 1
    assert len(cli("report").out.splitlines()) < 24
