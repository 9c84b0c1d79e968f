"""No file of the user's is lost: not to a default name, not as an input, and not to a write that fails."""

import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from sites import links, page

import sitegraph
from sitegraph.errors import OutputError
from sitegraph.report import files

MINE = "written by hand\n"
DEFAULTS = ["--svg", "--png", "--pdf", "--html", "--json", "--csv", "--graphml", "--markdown", "--junit"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")


@pytest.fixture
def url(serve):
    return serve({"/": links("/a", "/gone"), "/a": page()})


@pytest.fixture
def site():
    return sitegraph.Sitemap.from_links({"https://example.com/": ["/a", "/b"], "/a": [], "/b": []})


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("plan.dot", "digraph sitegraph {\ncli -> crawler\n}", "--svg plan.svg"),
        ("audit-links.csv", "\ufeffsource,line,target,href,text,kind,my_notes\r\n", "--csv audit.csv"),
        ("sitemap.csv", "\ufeffurl,status\r\n", "--csv"),
        ("sitemap.html", "<!DOCTYPE html>\n<p>See <!-- Made by sitegraph --></p>", "--open"),
        ("sitemap.json", '{"start": "/", "pages": []}', "--json"),
        ("sitemap.md", "## sitegraph: my notes\n\nRun it weekly.\n", "--markdown"),
        ("sitemap.svg", MINE, "--view links"),
        ("sitemap.graphml", MINE, "--graphml"),
        ("sitemap-junit.xml", "<?xml version='1.0'?>\n<testsuites>\n<testsuite name='pytest'>", "--junit"),
    ],
)
def test_a_file_that_was_not_named_is_refused_before_the_crawl(url, cli, name, content, flags):
    Path(name).write_text(content, encoding="utf-8")
    before = everything()
    assert f"{name} would be replaced" in cli("crawl", url, *flags.split()).error
    assert (everything(), url.requests) == (before, [])


@pytest.mark.parametrize("format", ["png", "pdf", "svg"])
def test_the_users_own_chart_is_not_taken_for_ours(url, cli, format):
    Figure().savefig(f"sitemap.{format}")
    assert "would be replaced" in cli("crawl", url, f"--{format}").error


def test_a_named_file_is_replaced_even_under_the_default_name(url, cli):
    Path("sitemap.md").write_text(MINE)
    assert cli("crawl", url, "--markdown", "sitemap.md").status == 0
    assert Path("sitemap.md").read_text() != MINE


@pytest.mark.parametrize("view", ["tree", "folders"])
def test_our_own_outputs_are_known_again_and_still_open(url, cli, view):
    assert [cli("crawl", url, *DEFAULTS, "--structure", "--view", view).status for _ in range(2)] == [0, 0]
    assert imread("sitemap.png").size
    for name in ("sitemap.svg", "sitemap.graphml", "sitemap-junit.xml"):
        ElementTree.parse(name)
    for name in ("sitemap.svg", "sitemap.png", "sitemap.pdf"):
        assert b"Made by sitegraph" in Path(name).read_bytes()


@pytest.mark.parametrize("view", ["tree", "folders", "links", "whole"])
def test_the_first_releases_outputs_are_known(url, cli, view):
    with zipfile.ZipFile(Path(__file__).parent / "fixtures" / "outputs-0.1.0.zip") as old:  # all but PDFs are cut short
        for name in old.namelist():
            if name.startswith(view):
                Path(Path(name).name).write_bytes(old.read(name))
    assert everything()
    assert cli("crawl", url, *DEFAULTS).status == 0


@pytest.mark.parametrize(
    ("name", "format", "part"),
    [("a.csv", "csv", "a-findings.csv"), ("a.csv", "csv", "a-2.csv"), ("a.xml", "xml-sitemap", "a-2.xml")],
)
def test_no_file_of_an_output_is_written_if_one_is_the_users(site, monkeypatch, name, format, part):
    monkeypatch.setattr("sitegraph.report.csv.MOST_ROWS", 2)
    monkeypatch.setattr("sitegraph.report.xml_sitemap.MOST_URLS", 2)
    Path(part).write_text(MINE)
    with pytest.raises(OutputError, match=part):
        site.write(name, format)
    assert everything() == {Path(part): MINE.encode()}
    Path(part).unlink()
    assert site.write(name, format) == site.write(name, format)


@posix
@pytest.mark.parametrize("name", ["list.txt", "soft.txt", "hard.txt", "sitegraph.toml"])
def test_what_a_config_names_is_an_input_under_any_name(url, cli, name):
    Path("list.txt").write_text("/a\n")
    Path("soft.txt").symlink_to("list.txt")
    Path("hard.txt").hardlink_to("list.txt")
    Path("sitegraph.toml").write_text('urls = ["list.txt"]')
    assert "an input" in cli("crawl", url, "--text", name).error
    assert url.requests == []
    with pytest.raises(OutputError, match="an input"):
        sitegraph.crawl(url, config="sitegraph.toml", save="a.db").write(name, "text")
    assert "an input" in cli("report", "a.db", "--text", name).error
    assert "an input" in cli("diff", "a.db", "a.db", "--json", name).error


def test_a_baseline_is_an_input(url, cli):
    cli("crawl", url, "--json", "known.json", "--save", "known.db")
    with pytest.raises(OutputError, match="an input"):
        sitegraph.crawl(url, baseline="known.json").write("known.json")
    assert cli("crawl", url, "--baseline", "known.db", "--save", "known.db", "--overwrite").status == 2
    assert cli("crawl", url, "--baseline", "known.json", "--json", "next.json").status == 0


@posix
def test_a_page_of_the_folder_is_refused_before_the_crawl(folder, cli):
    root = folder({"index.html": page('<img src="logo.svg">'), "lost.html": page(), "logo.svg": MINE})
    Path("page.html").hardlink_to(root / "lost.html")
    Path("logo.svg").hardlink_to(root / "logo.svg")
    assert "part of the site" in cli("crawl", root, "--html", "page.html").error
    assert "part of the site" in cli("crawl", root, "--svg", "logo.svg").err


@pytest.mark.parametrize("name", ["sites/sites.csv", "sites/site/summary.txt", "sites/site/edits.md"])
def test_many_sites_replace_only_our_own_files(folder, cli, name):
    folder({"index.html": page()})
    Path("clients.txt").write_text("site")
    command = ("crawl", "--sites", "clients.txt", "--markdown", "edits.md", "--text", "a.txt", "--extract-text", "b")
    assert [cli(*command).status for _ in range(2)] == [0, 0]
    Path(name).write_text(MINE)
    before = everything()
    assert "would be replaced" in cli(*command).error
    assert everything() == before


def test_the_users_gitignore_is_kept(url, cli):
    Path(".sitegraph").mkdir()
    Path(".sitegraph/.gitignore").write_text(MINE)
    cli("crawl", url)
    assert Path(".sitegraph/.gitignore").read_text() == MINE


@pytest.mark.parametrize(("mishap", "raised"), [(OSError(28, "Full"), OutputError), (KeyboardInterrupt,) * 2])
def test_a_write_that_fails_changes_nothing(mishap, raised):
    def half():
        yield b"half"
        raise mishap

    Path("first").write_text(MINE)
    with pytest.raises(raised):
        files.write([(Path("first"), [b"whole"]), (Path("second"), half())])
    assert everything() == {Path("first"): MINE.encode()}


@posix
def test_a_link_is_followed_and_the_mode_kept(site):
    Path("real.txt").touch()
    Path("real.txt").chmod(0o640)
    Path("link.txt").symlink_to("real.txt")
    site.write("link.txt")
    assert Path("link.txt").is_symlink()
    assert (Path("real.txt").read_bytes(), Path("real.txt").stat().st_mode & 0o777) == (site.render("text"), 0o640)


def test_a_file_that_is_mounted_by_itself_is_written_over(site, monkeypatch):
    def busy(*_):
        raise OSError(16, "Busy")

    monkeypatch.setattr(Path, "replace", busy)
    Path("map.txt").write_text(MINE * 99)
    site.write("map.txt")
    assert everything() == {Path("map.txt"): site.render("text")}


@posix
def test_pipes_and_devices_are_written_to_with_nothing_beside_them(site):
    os.mkfifo("pipe.csv")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(Path("pipe.csv").read_bytes)
        assert site.write("pipe.csv") == [Path("pipe.csv")]
        assert read.result() == site.render("csv")
    assert site.write(os.devnull, "text") == [Path(os.devnull)]


@posix
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_redirected_stream_is_added_to(site, stream):
    site.save("a.db")
    Path("log").write_text(MINE)
    with Path("log").open("a") as log:
        command = [sys.executable, "-m", "sitegraph", "report", "a.db", "--text", f"/dev/{stream}"]
        subprocess.run(command, check=True, **{stream: log})
    assert Path("log").read_bytes() == MINE.encode() + site.render("text")


def test_a_pipe_given_as_a_list_is_not_taken_for_a_page(serve, cli):
    os.mkfifo("list")
    assert "is a folder or a pipe" in cli("crawl", serve({"/": page()}), "--urls", Path("list").resolve()).error
