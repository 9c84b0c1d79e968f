"""Where sitegraph runs: in CI logs, on Windows, and with few file descriptors."""

import os
import subprocess
import sys
from pathlib import Path

import pycurl
import pytest
from sites import links, page

import sitegraph
from sitegraph.fetch import Route, Timeouts, curl, descriptors
from sitegraph.words import printable

PROGRAM = "from sitegraph.cli import run; run()"


def program(*words, before="", **environment):
    command = [sys.executable, "-c", before + PROGRAM, *map(str, words)]
    return subprocess.run(command, capture_output=True, timeout=60, env=os.environ | environment)


@pytest.mark.parametrize(
    "text",
    ["a ##[error]b", "##VSO[task.complete]", "#\x00#[group]", "#\u200b#[group]", " ::add-mask::a", "::Error x::"],
)
def test_no_text_is_a_command_to_a_ci_runner(text):
    shown = printable(text).replace("\u200b", "").lower()
    assert "##[" not in shown and "##vso[" not in shown and not shown.lstrip().startswith("::")
    assert printable(shown) == shown


def test_no_command_prints_a_sites_commands(serve, cli, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    pages = {"/": links("/a"), "/a": page()}
    site = serve(pages)
    sitegraph.crawl(site, save="old.db")
    pages["/a"] = page('<a href="/gone">##[error]x</a>', title="::warning::##vso[a.b]")
    runs = [cli("crawl", site, "--save", "new.db"), cli("diff", "old.db", "new.db")]
    runs += [cli("explain", path, "new.db") for path in ("/a", "/gone")]
    printed = "".join(text for run in runs for text in run[1:])
    assert "## [error]" in printed and "##vso [" in printed
    assert "##[" not in printed and "##vso[" not in printed
    assert not any(line.lstrip().startswith("::warning::") for line in printed.splitlines())


def test_piped_output_is_utf_8_whatever_the_code_page(folder):
    site = folder({"index.html": page('<a href="gone.html">Привет</a>', head="<meta charset=utf-8>")})
    assert "Привет".encode() in program("crawl", site, PYTHONIOENCODING="cp1252").stdout


def test_an_annotation_names_no_file_on_another_drive(folder, monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    site = sitegraph.crawl(folder({"index.html": links("gone.html")}))
    monkeypatch.setenv("GITHUB_WORKSPACE", "D:/work")
    with monkeypatch.context() as windows:
        windows.setattr(os.path, "relpath", across_drives)
        annotations = site.render("annotations")
    assert annotations.startswith(b"::error title=")


def test_schannel_gets_a_folder_of_certificates_as_one_blob(monkeypatch):
    given = {}

    class Handle:
        setopt = given.__setitem__

    monkeypatch.setattr(curl, "_IS_SCHANNEL", True)
    monkeypatch.setattr(pycurl, "Curl", Handle)
    Path("trusted").mkdir()
    Path("trusted/a.pem").write_text("A")
    Path("trusted/b.pem").write_text("B")
    curl._Transfer(Timeouts(1, 1))._take(Route(ca="trusted"))
    assert given[pycurl.CAINFO_BLOB].split() == [b"A", b"B"]
    assert pycurl.CAPATH not in given


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such limit")
@pytest.mark.parametrize("limit", [8, 14, 24])
def test_few_descriptors_give_the_right_answer_or_one_line(serve, http, limit):
    pages = {f"/{n}": page(title=str(n)) for n in range(40)}
    site = serve({"/": links(*pages), **pages})
    before = f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({limit}, {limit}));"
    run = program("crawl", site, "--http", http, "--concurrency", 40, "--workers", 2, before=before)
    if run.returncode:
        assert run.stderr.decode().splitlines() == [f"error: {descriptors.OutOfDescriptorsError()}"]
    else:
        assert b"41 pages" in run.stdout and b"verif" not in run.stdout


def test_a_folder_that_cannot_be_listed_for_lack_of_descriptors_has_no_missing_files(folder, monkeypatch):
    def scandir(path, real=os.scandir):
        if Path(path).name == "a":
            raise OSError(24, "Too many open files")
        return real(path)

    site = folder({"index.html": links("a/"), "a/index.html": page()})
    with monkeypatch.context() as starved, pytest.raises(sitegraph.SitegraphError, match="ulimit"):
        starved.setattr(os, "scandir", scandir)
        sitegraph.crawl(site)
