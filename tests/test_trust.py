"""What a config that was only found, or a saved crawl, may ask for."""

import dataclasses
from pathlib import Path

import pytest
from sites import links, page

import sitegraph

LOGIN = 'auth = "me:${WORD}"'


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / "outside.txt").write_text("/private\n")
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("WORD", "s3cr3t")


@pytest.fixture
def mine(serve):
    return serve({"/": links("/a"), "*": page()})


@pytest.fixture
def other(serve):
    return serve({"*": page()})


def configure(*lines):
    Path("sitegraph.toml").write_text("\n".join(lines))


def test_a_bare_crawl_takes_the_source_and_says_which_config(mine, cli):
    configure(f'source = "{mine.removeprefix("http://")}"', 'header = { Accept-Language = "de" }', "click-goal = 2")
    run = cli("crawl", "--text")
    assert (run.out.splitlines()[0], run.err.splitlines()[0]) == (mine, "Using the settings in sitegraph.toml.")
    for command in (["report"], ["explain", "/a"], ["crawl", "--refresh"], ["diff"], ["mirror", mine, "copy"]):
        assert cli(*command).err == "Using the settings in sitegraph.toml.\n"


def test_a_source_folder_is_relative_to_the_config(folder, cli):
    root = folder({"index.html": page()})
    Path("../common.toml").write_text('source = "site"')
    Path("site").mkdir()
    assert sitegraph.crawl(config="../common.toml")._crawl.source == str(root)
    configure('source = "../site"')
    assert "outside its folder" in cli("crawl").error
    assert cli("crawl", root).status == 0


def test_a_named_saved_crawl_outranks_the_source(mine, other, cli):
    cli("crawl", other, "--save", "other.db")
    configure(f'source = "{mine}"')
    assert (cli("crawl", "--refresh", "other.db").status, mine.requests) == (0, [])


@pytest.mark.parametrize(
    "setting",
    [LOGIN, 'cookie = "a=b"', 'header = { Accept = "${WORD}" }', 'header = "X-Key: 1"', "insecure = true"],
)
def test_credentials_need_their_site_to_be_named(mine, other, cli, setting):
    configure(setting)
    assert "as source" in cli("crawl", mine).error
    configure(f'source = "{mine}"', setting)
    Path("clients.txt").write_text(mine)
    for command in (["crawl"], ["crawl", other], ["mirror", other, "copy"], ["crawl", "--sites", "clients.txt"]):
        assert "--config sitegraph.toml" in cli(*command).error
    assert mine.requests == other.requests == []
    assert cli("crawl", mine).status == cli("crawl", "--config", "sitegraph.toml").status == cli("report").status == 0


def test_credentials_for_https_are_not_sent_in_the_clear(mine, cli):
    configure(f'source = "{mine.replace("http:", "https:")}"', LOGIN)
    assert "names its source" in cli("crawl", mine).error


@pytest.mark.parametrize(
    "setting",
    [
        'proxy = "http:OTHER"',
        'scheduler = "tcp:OTHER"',
        'auth = { "http:OTHER" = "me:${WORD}" }',
        'post = [["http:OTHER", "a=${WORD}"]]',
        'post = [["OTHER", "a=${WORD}"]]',
        'urls = ["../outside.txt"]',
        'urls = "link.txt"',
        'cookie_file = "~/cookies.txt"',
        'ca_file = "../outside.txt"',
    ],
)
def test_what_reaches_further_needs_the_config_to_be_named(mine, other, cli, setting):
    Path("link.txt").symlink_to("../outside.txt")
    configure(f'source = "{mine}"', setting.replace("OTHER", other.removeprefix("http:")))
    error = cli("crawl", mine).error
    assert "was found, not named" in error
    assert "s3cr3t" not in error
    assert mine.requests == other.requests == []


def test_a_flag_outranks_what_would_be_refused(mine, other, cli):
    configure(f'proxy = "{other}"')
    assert (cli("crawl", mine, "--proxy", "none").status, other.requests) == (0, [])


def forged(url, **controls):
    site = sitegraph.crawl(url, depth=0)
    site._crawl.options = dataclasses.replace(site._crawl.options, **controls)
    site.save("theirs.db")


@pytest.mark.parametrize("how", ["--resume", "--refresh"])
@pytest.mark.parametrize("name", ["proxy", "urls"])
def test_a_saved_crawl_chooses_no_proxy_and_no_file_elsewhere(mine, other, cli, how, name):
    value = other if name == "proxy" else str(Path("../outside.txt").resolve())
    forged(mine, **{name: str(value) if name == "proxy" else (value,)})
    assert f"Give --{name}" in cli("crawl", how, "theirs.db", "--depth", 2).error
    assert other.requests == []
    assert "/private" not in mine.paths
    assert cli("crawl", how, "theirs.db", "--depth", 2, f"--{name}", value).status == 0


def test_a_saved_crawl_turns_no_certificate_check_off(mine, cli):
    forged(mine, insecure=True)
    assert sitegraph.crawl(refresh="theirs.db")._crawl.options.insecure is False
    mine.requests.clear()
    assert "Give --insecure again" in cli("crawl", "--resume", "theirs.db", "--depth", 2).error
    assert mine.requests == []
    assert cli("crawl", "--resume", "theirs.db", "--depth", 2, "--insecure").status == 0


@pytest.mark.parametrize("how", ["--resume", "--refresh"])
def test_a_saved_crawl_chooses_no_certificates_to_trust(mine, cli, how):
    Path("theirs.pem").write_text("sent along with the crawl")
    forged(mine, ca_file=str(Path("theirs.pem").resolve()))
    assert "Give --ca-file again" in cli("crawl", how, "theirs.db", "--depth", 2).error


def test_a_saved_crawl_reads_no_variable(mine, cli):
    forged(mine, header=["Accept: ${WORD}"], cookie=["a=${WORD}"], post=[["/in", "a=${WORD}"]])
    assert cli("crawl", "--refresh", "theirs.db").status == 0
    assert "s3cr3t" not in "".join(str(request.headers) for request in mine.requests)
    assert "/in" not in mine.paths


def test_no_variable_is_saved(mine):
    sitegraph.crawl(mine, header="From: ${WORD}", save="a.db")
    assert mine.requests[-1].headers["From"] == "s3cr3t"
    assert b"s3cr3t" not in Path("a.db").read_bytes()
