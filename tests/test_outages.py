"""A site that fails part-way says nothing about its links."""

import time
from pathlib import Path

import pytest
from sites import Reply, faults, links, page, redirect, urlset

import sitegraph

pytestmark = pytest.mark.usefixtures("quick_retries")

PAGES = [f"/{section}/{number}" for section in "abc" for number in range(30)]
SOUND = {"/": links(*PAGES), "/sitemap.xml": urlset(*PAGES)} | {path: links("/") for path in PAGES}
SIGN_IN = page("<form><input type=password></form>", title="Sign in")
FAILURES = {
    "gateway": Reply(status=502),
    "firewall": Reply(status=403),
    "deployment": Reply(status=404),
    "hang-up": Reply(reset=True),
    "challenge": Reply(status=403, headers={"cf-mitigated": "challenge"}),
    "notice": page("Back soon", title="Maintenance"),
    "sent to a notice": redirect("/maintenance", 302),
}


def failing(serve, failure, after=25, seconds=float("inf"), spares=()):
    """A site of 91 pages that fails after so many requests. Its `mend()` ends that."""
    began = []

    def route(path):
        def answer(_request):
            if len(url.requests) > after and not began:
                began.append(time.monotonic())
            is_down = began and time.monotonic() < began[0] + seconds and not path.startswith(spares)
            return failure if is_down else SOUND[path]

        return answer

    url = serve({path: route(path) for path in SOUND})
    url.mend = lambda: url.routes.update(SOUND)
    return url


@pytest.mark.parametrize("failure", FAILURES)
def test_a_long_outage_stops_the_crawl_and_resume_asks_again(serve, failure):
    url = failing(serve, FAILURES[failure])
    site = sitegraph.crawl(url, save="crawl.db")
    assert (site.stopped_by, faults(site)) == ("host-refused", [])
    assert "Pages that had worked began to give" in site.summary()
    assert len(set(url.paths)) < 75
    url.mend()
    site = sitegraph.crawl(resume="crawl.db")
    assert (site.complete, len(site), faults(site)) == (True, 91, [])
    assert "Maintenance" not in {page.title for page in site.pages.values()}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_short_outage_is_ridden_out(serve, monkeypatch, failure):
    monkeypatch.setattr("sitegraph.crawler.http.outages.PATIENCE", 15)
    site = sitegraph.crawl(failing(serve, FAILURES[failure], seconds=0.6))
    assert (site.complete, len(site), faults(site)) == (True, 91, [])
    assert "Maintenance" not in {page.title for page in site.pages.values()}


def test_resuming_while_the_site_is_still_down_records_nothing(serve):
    url = failing(serve, Reply(status=502))
    sitegraph.crawl(url, save="crawl.db")
    site = sitegraph.crawl(resume="crawl.db")
    assert (site.stopped_by, faults(site)) == ("host-refused", [])


@pytest.mark.parametrize(("status", "check"), [(500, "broken-link"), (404, "broken-link"), (403, "unverified-link")])
def test_a_section_that_fails_is_only_that(serve, status, check):
    url = serve(SOUND | {path: Reply(status=status) for path in PAGES[30:]})
    site = sitegraph.crawl(url)
    assert (site.complete, len(site.audit().of(check))) == (True, 60)


def test_a_page_that_works_only_once_is_no_outage(serve):
    once = {"/a/29": lambda request: Reply(status=410) if request.earlier else links("/a/members")}
    site = sitegraph.crawl(serve(SOUND | once | {"/a/members": Reply(status=403)}), concurrency=1)
    assert (site.complete, [finding.check for finding in faults(site)]) == (True, ["unverified-link"])


@pytest.mark.parametrize("lapse", [SIGN_IN, redirect("/login", 302), Reply(status=401)], ids=["form", "302", "401"])
def test_a_sign_in_that_lapses_stops_the_crawl(serve, lapse):
    url = failing(serve, lapse, after=15)
    url.routes["/"] = SOUND["/"]  # which needs no sign-in
    site = sitegraph.crawl(url, cookie="id=1", concurrency=2)
    assert (site.stopped_by, faults(site)) == ("signed-out", [])
    assert "Sign in" not in {page.title for page in site.pages.values()}


def test_pages_beyond_a_members_rights_are_no_lapse(serve):
    url = serve(SOUND | {"/login": SIGN_IN} | {path: redirect("/login", 302) for path in PAGES[60:]})
    assert sitegraph.crawl(url, cookie="id=1").complete


def test_a_mirror_keeps_its_pages_through_a_lapse(serve):
    url = failing(serve, SIGN_IN, after=130)
    assert sitegraph.mirror(url, "copy", cookie="id=1").pages == 91
    assert sitegraph.mirror(url, "copy", cookie="id=1").site.stopped_by == "signed-out"
    assert not [file for file in Path("copy").rglob("*.html") if "password" in file.read_text()]


def test_cookies_that_have_all_expired_are_refused(serve, cli):
    Path("cookies.txt").write_text(
        "127.0.0.1\tFALSE\t/\tFALSE\t1600000000\tid\t1\nb.example\tFALSE\t/\tFALSE\t0\tid\t1"
    )
    assert "has expired" in cli("crawl", serve(SOUND), "--cookie-file", "cookies.txt").error


def test_a_crawl_that_the_site_failed_passes_no_gate_and_replaces_no_xml_sitemap(serve, cli):
    url = failing(serve, Reply(status=502), after=130)
    assert cli("crawl", url, "--xml-sitemap", "out.xml", "--fail-on", "error").status == 0
    run = cli("crawl", url, "--junit", "--fail-on", "error")
    assert (run.status, "passes no gate" in run.out) == (1, True)
    assert "<failure" in Path("sitemap-junit.xml").read_text()
    assert [finding.check for finding in sitegraph.load().audit().failures()] == ["outage"]
    assert cli("report", "--xml-sitemap", "out.xml").status == 2
    assert Path("out.xml").read_text().count("<loc>") == 91


def test_a_sign_in_form_on_every_page_is_no_lapse(serve):
    pages = {path: links(*PAGES, extra="<input type=password>") for path in ("/", *PAGES)}
    assert len(sitegraph.crawl(serve(pages), cookie="id=1")) == 91
