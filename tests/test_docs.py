"""The manual's examples run, and its reference agrees with the code."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from sites import page

import sitegraph
from sitegraph.audit.registry import CHECKS
from sitegraph.cli.arguments import help_of, parse
from sitegraph.model.skips import Skip
from sitegraph.options.table import CONTROLS, flag_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(autouse=True)
def sample(tmp_path):
    shutil.copytree(ROOT / "samples" / "site", tmp_path / "samples" / "site")


def blocks(language, *paths):
    found = [block for p in paths for block in re.findall(rf"```{language}\n(.*?)```", p.read_text(), re.S)]
    assert found
    return found


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_python_examples(name):
    exec("\n".join(blocks("python", ROOT / name)), {})


def test_hook_examples(serve, capsys):
    url = serve({"/": page("Prices")})
    exec("\n".join(blocks("python", ROOT / "docs" / "hooks.md")).replace("https://example.com/", url), {})
    assert capsys.readouterr().out == f"{url}\n"


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text(), flags=re.S)


def anchors(path):
    """As GitHub makes them from headings."""
    return {
        re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in re.findall(r"^#+ (.*)", prose(path), re.M)
    }


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_files_and_headings(path):
    for href in re.findall(r"""(?:]\(|src=")(?!\w+:)([^)"]+)""", prose(path)):
        name, _, fragment = href.partition("#")
        target = path.parent / name if name else path
        assert target.exists(), href
        assert not fragment or fragment in anchors(target), href


def test_the_readme_leads_to_every_page():
    assert [path.name for path in PAGES[1:] if f"(docs/{path.name})" not in prose(PAGES[0])] == []


def test_every_command_line_is_one_that_the_program_takes():
    commands = re.findall(r"(?:^|&& )sitegraph (.*)", "".join(blocks("sh", *PAGES)), re.M)
    assert len(commands) > 5
    for command in commands:
        assert parse(shlex.split(command, comments=True)).command == command.split()[0]


def test_console_examples(cli):
    for block in blocks("console", *PAGES):
        for command, shown in re.findall(r"\$ sitegraph (.*)\n([^$]*)", block):
            assert cli(*command.split()).out.startswith(shown)


def test_config_examples(serve, monkeypatch):
    monkeypatch.setenv("PASSWORD", "x")
    for block in blocks("toml", *PAGES):
        Path("example.toml").write_text(block)
        assert len(sitegraph.crawl(serve({"*": page()}), config="example.toml")) == 1


@pytest.mark.parametrize("name", CONTROLS)
def test_each_control_has_its_row(name):
    usage = f"{flag_of(name)} {CONTROLS[name].value_name}".strip()
    row = f"| `{usage}` | {help_of(name)} |".replace("*", "\\*")
    assert row in (ROOT / "docs" / "controls.md").read_text().replace("\\|", "|")


def test_each_check_and_each_reason_is_described():
    assert [name for name in CHECKS if f"`{name}`" not in (ROOT / "docs" / "findings.md").read_text()] == []
    assert [name for name in Skip if f"`{name}`" not in (ROOT / "docs" / "crawling.md").read_text()] == []
