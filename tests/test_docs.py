"""The manual's examples run, and its reference agrees with the code."""

import json
import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml
from sites import page

import sitegraph
from sitegraph.audit.registry import CHECKS
from sitegraph.cli.arguments import help_of, parse
from sitegraph.model.skips import Skip
from sitegraph.options.table import CONTROLS, flag_of

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


@pytest.fixture(autouse=True)
def samples(tmp_path):
    shutil.copytree(ROOT / "samples", tmp_path / "samples", ignore=shutil.ignore_patterns("*.png"))


def blocks(language, *paths):
    return [block for p in paths for block in re.findall(rf"```{language}\n(.*?)```", p.read_text(), re.S)]


def each_page_with(language):
    paths = [path for path in PAGES if blocks(language, path)]
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


@each_page_with("python")
def test_python_examples_print_what_is_shown(path, capsys):
    exec("\n".join(blocks("python", path)), {})
    assert capsys.readouterr().out.startswith("".join(blocks("text", path)))


def steady(text):
    """Without the seconds that a crawl took."""
    return re.sub(r"[\d.]+ s\b", "", text)


@each_page_with("console")
def test_commands_print_what_is_shown(path, cli):
    """A line of three dots stands for any lines."""
    for command, shown in re.findall(r"\$ sitegraph (.*)\n([^$]*)", "".join(blocks("console", path))):
        run = cli(*shlex.split(command))
        printed = steady(run.out + run.err)
        pattern = r"(?:.*\n)*".join(map(re.escape, steady(shown).split("...\n")))
        assert run.status != 2 and re.fullmatch(pattern, printed), f"{command}\n{printed}"


def test_every_command_line_is_one_that_the_program_takes():
    commands = re.findall(r"(?:^|&& )sitegraph (.*)", "".join(blocks("sh", *PAGES)), re.M)
    assert len(commands) > 5
    for command in commands:
        assert parse(shlex.split(command, comments=True)).command == command.split()[0]


def test_config_examples(serve, monkeypatch):
    monkeypatch.setenv("PASSWORD", "x")
    shutil.copy("samples/site/images/logo.svg", ".")
    url = serve({"*": page()})
    for block in blocks("toml", *PAGES):
        Path("example.toml").write_text(block)
        assert len(sitegraph.crawl(url, config="example.toml")) == 1


def test_the_guide_names_each_input_of_the_action():
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    [step] = yaml.safe_load(blocks("yaml", DOCS / "guides/gate.md")[0])
    assert step["with"].keys() <= inputs.keys()
    assert unnamed(inputs.keys() - step["with"].keys(), "guides/gate.md") == []


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text(), flags=re.S)


def anchors(path):
    """As GitHub makes them from headings."""
    return {
        re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in re.findall(r"^#+ (.*)", prose(path), re.M)
    }


def test_links_lead_to_files_and_headings():
    for path in [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("*/README.md")]:
        for href in re.findall(r"""(?:]\(|src=")(?!\w+:)([^)"]+)""", prose(path)):
            name, _, fragment = href.partition("#")
            target = path.parent / name if name else path
            assert target.exists(), (path, href)
            assert not fragment or fragment in anchors(target), (path, href)


def test_the_readme_leads_to_every_page():
    assert [path for path in PAGES[1:] if f"({path.relative_to(ROOT).as_posix()})" not in prose(PAGES[0])] == []


def unnamed(names, *pages):
    """Those that are in no code span of these pages."""
    spans = " ".join(span for name in pages for span in re.findall(r"`([^`]+)`", prose(DOCS / name)))
    return sorted(name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", spans))


def test_each_option_of_a_crawl_has_its_row():
    usages = {name: f"{flag_of(name)} {control.value_name}".strip() for name, control in CONTROLS.items()}
    rows = [f"| `{usage}` | {help_of(name)} |".replace("*", "\\*") for name, usage in usages.items()]
    assert [row for row in rows if row not in (DOCS / "options.md").read_text().replace("\\|", "|")] == []


@pytest.mark.parametrize("command", ["crawl", "report", "explain", "diff", "import", "redirects", "mirror"])
def test_each_option_of_a_command_is_named(command, capsys):
    with pytest.raises(SystemExit):
        parse([command, "--help"])
    options = re.findall(r"^  (--[\w-]+)", capsys.readouterr().out, re.M)
    assert options and unnamed(options, *PAGES) == []


def test_each_check_and_each_skip_reason_is_named():
    assert unnamed(CHECKS, "findings.md") == []
    assert unnamed(Skip, "crawling.md") == []


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def test_each_column_key_and_python_name_is_named():
    site = sitegraph.crawl("samples/site", urls="samples/clicks.csv", structure=True, save="site.db")
    columns = {name for file in site.write("site.csv") for name in file.read_text("utf-8-sig").split()[0].split(",")}
    assert unnamed(columns | keys_in(json.loads(site.render("json"))), "exports.md") == []
    assert unnamed(json.loads(site.diff(site).to_json()), "commands.md") == []
    members = [name for name in vars(sitegraph.Sitemap) if not name.startswith("_")]
    assert unnamed([*sitegraph.__all__, *members], "python.md") == []
    with closing(sqlite3.connect("site.db")) as database:
        tables = database.execute("SELECT name FROM sqlite_schema WHERE type != 'index'").fetchall()
        blobs = database.execute("SELECT name FROM pragma_table_info('records') WHERE type = 'BLOB'").fetchall()
    assert blobs and unnamed([name for (name,) in tables + blobs], "saved-crawls.md") == []
