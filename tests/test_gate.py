"""Failing a build: --fail-on, baselines, and ignoring or regrading findings."""

import json
from pathlib import Path

import pytest
from sites import links, redirect

import sitegraph

SITE = {"/": links("/a", "/archive/", "/gone"), "/a": links("/#no"), "/archive/": links("/", "/older")}


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ([], 0),
        (["--fail-on", "error"], 1),
        (["--fail-on", "error", "--ignore", "broken-link"], 0),
        (["--fail-on", "warning", "--ignore", "broken-link"], 1),
        (["--fail-on", "error", "--ignore", "/gone"], 1),
        (["--fail-on", "error", "--ignore", "/gone", "--ignore", "broken-link /archive/*"], 0),
        (["--fail-on", "error", "--ignore", "/gone", "--ignore", "broken-anchor /archive/*"], 1),
        (["--fail-on", "warning", "--severity", "*=info"], 0),
        (["--fail-on", "error", "--severity", "broken-link /gone=error", "--severity", "broken-link=info"], 1),
    ],
)
def test_the_exit_status(serve, cli, flags, status):
    url = serve(SITE)
    cli("crawl", url)
    assert cli("report", *flags).status == cli("crawl", url, *flags).status == status


def test_the_config_grades_both_crawl_and_report(serve, cli):
    cli("crawl", url := serve(SITE))
    Path("sitegraph.toml").write_text('ignore = ["broken-link"]\n[severity]\nbroken-anchor = "error"')
    for run in (cli("report", "--fail-on", "error"), cli("crawl", url, "--fail-on", "error")):
        assert (run.status, run.out.splitlines()[-1]) == (1, "Failed: 1 finding at or above --fail-on error.")
        assert "Ignored, as asked: 2 findings." in run.out
        assert "No broken links" not in run.out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--ignore", "dead-ends"], "Did you mean dead-end?"),
        (["--severity", "dead-end=warn"], "Did you mean warning?"),
        (["--severity", "error"], "must look like"),
        (["--baseline", "nowhere.json"], "nowhere.json makes it"),
        (["--baseline", __file__], "neither a saved crawl nor"),
    ],
)
def test_bad_settings_are_refused_before_any_request(serve, cli, flags, words):
    url = serve(SITE)
    assert words in cli("crawl", url, *flags).error
    assert url.requests == []


@pytest.mark.parametrize("baseline", ["old.json", "old.db"])
def test_only_new_findings_fail_even_on_another_port(serve, cli, baseline):
    cli("crawl", serve(SITE), "--json", "old.json", "--save", "old.db")
    gate = ("--fail-on", "warning", "--baseline", baseline)
    assert cli("crawl", serve(SITE), *gate).status == 0
    url = serve(SITE | {"/a": links("/typo")})
    run = cli("crawl", url, *gate, "--json")
    assert run.status == 1
    assert f"Since {baseline}: 1 new finding, 1 fixed.\n  error    new: Fix or remove the link to /typo" in run.out
    report = json.loads(Path("sitemap.json").read_text())
    assert [finding["url"] for finding in report["findings"] if finding["is_new"]] == [url + "typo"]
    assert report["fixed"] == [{"check": "broken-anchor", "url": url + "#no"}]


def test_what_a_shallower_crawl_did_not_see_is_not_fixed(serve):
    url = serve({"/": links("/a"), "/a": links("/gone")})
    assert sitegraph.crawl(url, depth=0, baseline=sitegraph.crawl(url)).audit().baseline.fixed == []


def test_a_crawl_that_read_no_page_fails(cli, dead, folder, quick_retries):
    assert cli("crawl", dead, "--fail-on", "error").status == cli("crawl", folder({}), "--fail-on", "error").status == 2


def test_github_gets_the_file_and_line(cli, folder, monkeypatch):
    root = folder({"index.html": links("docs/"), "docs/index.html": links("/", "gone")})
    assert "::error" not in cli("crawl", root).out
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert "\n::error file=site/docs/index.html,line=4," in cli("crawl", root).out


@pytest.mark.parametrize("baseline", ["before.db", "before.json"])
def test_what_only_a_list_named_is_not_fixed_by_leaving_the_list_off(serve, baseline):
    routes = {"/": links("/typo"), "/lost": links("/"), "/loop": redirect("/loop")}
    url = serve(routes)
    Path("old.txt").write_text("/lost\n/retired\n/loop\n")
    sitegraph.crawl(url, urls="old.txt", save="before.db").write("before.json")
    routes["/"] = links()
    assert sitegraph.crawl(url, baseline=baseline).audit().baseline.fixed == [("broken-link", url + "typo")]


def test_a_report_says_which_removed_link_cut_pages_off(folder):
    site = folder({"index.html": '<a href="a.html">A</a><a href="b.html">B</a>', "a.html": "", "b.html": "B"})
    before = sitegraph.crawl(site)
    (site / "index.html").write_text('<a href="a.html">A</a>')
    report = sitegraph.crawl(site, baseline=before).render("html").decode()
    assert "Removing the link / -&gt; /b.html cut off 1 page." in report


def test_a_link_that_forgets_the_base_path_is_found(folder):
    hrefs = ["usage/", "/usage/", "/", "/pricing/", "https://example.com/faq.html", "faq.html"]
    home = "".join(f'<a href="{href}">x</a>' for href in hrefs)
    site = folder({"index.html": home, "usage/index.html": "Usage", "faq.html": "FAQ"})
    found = sitegraph.crawl(site, base_url="https://example.com/docs/").audit().of("missing-base")
    assert {url: each.fix for url, each in found.items()} == {
        "https://example.com/usage/": "https://example.com/docs/usage/"
    }
    [note] = sitegraph.crawl(site, base_url="https://example.com/docs/").audit().of("outside-base").values()
    assert (note.url, note.severity) == ("https://example.com/pricing/", "info")


def test_a_failed_gate_names_each_listed_url_and_a_rules_own_file(folder, cli):
    built = folder({"index.html": "<title>Home</title>", "_redirects": "/x /nowhere 301"})
    Path("old.txt").write_text("/jobs\n/press\n")
    lines = cli("crawl", built, "--urls", "old.txt", "--fail-on", "warning").out.splitlines()
    assert [line.strip() for line in lines if line.startswith(" " * 13)] == ["/jobs (404)", "/press (404)"]


def test_a_project_is_not_taken_for_its_build(folder, cli):
    project = folder({"mkdocs.yml": "site_name: Docs", "site/index.html": "<title>Home</title>"})
    assert f"such as {Path(project, 'site')}." in cli("crawl", project).error
