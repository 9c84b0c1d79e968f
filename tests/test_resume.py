"""Resuming and refreshing give what one fresh, unbroken crawl gives."""

import json
import random
import resource
import shlex
import time
from pathlib import Path
from zlib import crc32

import pytest
from processes import start, wait_until
from sites import Reply, links, page, redirect, urlset

import sitegraph


def tangled(size, delay=0.0):
    """Pages, redirects, aliases, broken links and anchors, orphans; all behind the start page's cookie."""
    rng = random.Random(size)
    pages = {"/sitemap.xml": urlset("/lost", "/1"), "/lost": links("/1", "/gone-too")}
    for n in range(1, size):
        hrefs = [f"/{child}" for child in (2 * n, 2 * n + 1) if child < size]
        hrefs += [rng.choice(["/{}", "/old/{}", "/{}#no", "/{}?alias", "/gone/{}"]).format(rng.randrange(1, size))]
        pages[f"/{n}"] = pages[f"/{n}?alias"] = Reply(links(*hrefs), delay=delay)
        pages[f"/old/{n}"] = redirect(f"/{n}")
    return {
        "/": Reply(links("/1"), headers={"Set-Cookie": "in=1"}),
        "/sitemap.xml": pages["/sitemap.xml"],
        "*": lambda request: pages.get(request.path) if request.headers["Cookie"] else Reply(status=403),
    }


def result(site):
    report = json.loads(site.render("json"))
    return {key: value for key, value in report.items() if key not in ("began", "stats", "notes")}


@pytest.mark.parametrize("seed", range(3))
def test_killed_at_random_moments(serve, seed):
    rng, url = random.Random(seed), serve(tangled(250, delay=0.03))
    unbroken = result(sitegraph.crawl(url, concurrency=64))
    url.requests.clear()
    for _ in range(3):
        goal = len(url.requests) + rng.randrange(5, 110)
        process = start("crawl", url, "--save", "a.db", "--concurrency", "4", *["--resume"] * Path("a.db").exists())
        wait_until(lambda: len(url.requests) >= goal or process.poll() is not None)  # noqa: B023
        time.sleep(rng.random() / 50)
        process.kill()
        process.communicate()
    kept = set(url.short(sitegraph.load("a.db").pages))
    url.requests.clear()
    assert result(sitegraph.crawl(save="a.db", resume=True, concurrency=64)) == unbroken
    assert result(sitegraph.load("a.db")) == unbroken
    assert len(kept.intersection(url.paths)) <= 4  # the start page, for its cookie, and witnesses against an outage


def test_after_a_full_disk(serve):
    url = serve(tangled(400, delay=0.01))

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (70_000, 70_000))

    process = start("crawl", url, "--save", "a.db", preexec_fn=small_disk)
    _, err = process.communicate()
    assert (process.returncode, len(err.splitlines())) == (2, 1)
    assert "Make room, then add --resume" in err
    assert result(sitegraph.crawl(save="a.db", resume=True)) == result(sitegraph.crawl(url))


@pytest.mark.parametrize("limit", ["--depth 2", "--depth 2 --no-check-beyond", "--max-pages 9", "--max-traffic 1kB"])
def test_the_summary_prints_the_command_that_goes_on(serve, cli, limit):
    url = serve(tangled(40, delay=0.005))
    command = cli("crawl", url, *limit.split()).out.partition("To go on: sitegraph ")[2].splitlines()[0]
    assert "Complete" in cli(*shlex.split(command)).out
    assert result(sitegraph.load()) == result(sitegraph.crawl(url))


def test_depth_2_goes_on_to_depth_4_without_reading_a_page_twice(serve, cli):
    url = serve({f"/{n or ''}": links(f"/{n + 1}") for n in range(9)})
    cli("crawl", url, "--depth", "2")
    cli("crawl", serve({"/": page()}))  # a newer crawl, of another site
    url.requests.clear()
    cli("crawl", url, "--resume", "--depth", "4", "--json")
    assert sorted(url.paths) == ["/3", "/4", "/5", "/robots.txt", "/sitemap.xml"]
    assert json.loads(Path("sitemap.json").read_text())["pages"] == result(sitegraph.crawl(url, depth=4))["pages"]


def test_a_finished_crawl_only_writes_its_outputs(serve, cli):
    url = serve(tangled(9))
    first = cli("crawl", url, "--depth", "2")
    url.requests.clear()
    assert (cli("crawl", url, "--resume"), url.requests) == (first, [])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("--depth 1", "has a higher --depth"),
        ("--query drop", "--query differs"),
        ("--auth a:b", "was not signed in"),
        ("--refresh", "Drop one of them"),
        ("{url}other", "That is a crawl of"),
    ],
)
def test_a_resume_that_would_mix_two_crawls_is_refused(serve, cli, change, message):
    url = serve(tangled(9))
    cli("crawl", url, "--depth", "2", "--save", "a.db")
    assert message in cli("crawl", "--save", "a.db", "--resume", *change.format(url=url).split()).error


@pytest.mark.parametrize("again", ["--resume", "--refresh"])
def test_a_signed_in_crawl_needs_its_credentials_again(serve, cli, again):
    url = serve(tangled(9))
    cli("crawl", url, "--depth", "1", "--header", "X-Key: 1")
    assert "credentials are never saved" in cli("crawl", url, "--depth", "2", again).error
    assert cli("crawl", url, "--depth", "2", "--header", "X-Key: 1", again).status == 0


def conditional(pages, validator="ETag", condition="If-None-Match"):
    def answer(request):
        if not isinstance(body := pages.get(request.path), str):
            return body
        version = f'"{crc32(body.encode())}"'
        is_same = request.headers[condition] == version
        return Reply(status=304, type=None) if is_same else Reply(body, headers={validator: version})

    return {"*": answer}


@pytest.mark.parametrize("headers", [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")])
def test_a_refresh_reuses_what_has_not_changed(serve, http, headers):
    pages = {"/": links("/a", "/b#x", "/fixed"), "/a": links("/dropped"), "/b": page("<p id=x>"), "/dropped": page()}
    url = serve(conditional(pages, *headers))
    sitegraph.crawl(url, save="old.db")
    old = Path("old.db").read_bytes()
    pages.update({"/a": links("/new"), "/new": page(), "/fixed": page()})
    site = sitegraph.crawl(refresh="old.db", save="new.db", http=http)
    assert site.stats.unchanged == 2
    assert result(site) == result(sitegraph.load("new.db")) == result(sitegraph.crawl(url))
    assert Path("old.db").read_bytes() == old


@pytest.mark.parametrize("controls", [{"depth": 0}, {"depth": 3}, {"query": "drop"}])
def test_a_refresh_under_other_controls_is_still_right(serve, controls):
    url = serve(conditional({"/": links("/1?x"), "/1?x": links("/2"), "/1": page(), "/2": links("/3"), "/3": page()}))
    sitegraph.crawl(url, depth=1, save="old.db")
    assert result(sitegraph.crawl(refresh="old.db", **controls)) == result(
        sitegraph.crawl(url, **{"depth": 1} | controls)
    )


def test_the_start_pages_cookies_are_fetched_again(serve):
    def members(request):
        return links("/more") if request.headers["Cookie"] else Reply(status=403)

    url = serve({"/": Reply(links("/in"), headers={"Set-Cookie": "a=1"}), "*": members})
    sitegraph.crawl(url, depth=0, save="a.db")
    assert len(sitegraph.crawl(resume="a.db", depth=None)) == 3


def test_signed_in_the_cookies_that_any_page_set_are_fetched_again(serve):
    def members(request):
        return links("/more") if request.headers["Cookie"] else Reply(status=403)

    url = serve({"/": links("/enter"), "/enter": Reply(links("/in"), headers={"Set-Cookie": "a=1"}), "*": members})
    sitegraph.crawl(url, depth=1, save="a.db", auth="a:b")
    assert len(sitegraph.crawl(resume="a.db", depth=None, auth="a:b")) == 4


def test_a_wrong_password_does_not_spoil_the_saved_crawl(serve, cli):
    def staff(request):
        return links(request.path + "x") if request.headers["Authorization"] == "Basic YTpi" else redirect("/", 302)

    url = serve({"/": links("/staff"), "*": staff})
    cli("crawl", url, "--depth", "1", "--auth", "a:b", "--save", "a.db")
    before = Path("a.db").read_bytes()
    assert "These credentials do not open" in cli("crawl", "--resume", "a.db", "--depth", "3", "--auth", "a:c").error
    assert Path("a.db").read_bytes() == before


def test_a_resume_keeps_its_own_limits_over_the_config_files(serve, cli):
    url = serve(tangled(9))
    Path("sitegraph.toml").write_text("depth = 1")
    cli("crawl", url, "--depth", "none")
    assert "Complete" in cli("crawl", "--resume", url).out


def test_a_raised_max_size_reads_the_pages_that_were_cut(serve):
    url = serve({"/": links("/big"), "/big": page(" " * 3000 + '<a href="/end">'), "/end": page()})
    sitegraph.crawl(url, max_size=2000, save="a.db")
    assert len(sitegraph.crawl(resume="a.db", max_size="1MB")) == 3


def test_a_refresh_contacts_no_other_host_unasked(serve):
    other = serve({"/": page()})
    sitegraph.crawl(serve({"/": links(other)}), external=True, save="a.db")
    other.requests.clear()
    assert (sitegraph.crawl(refresh="a.db").skipped, other.requests) == ({other: "external"}, [])


@pytest.mark.parametrize("again", ["resume", "refresh"])
def test_a_sign_in_is_neither_saved_nor_undone(serve, again):
    def login(request):
        return redirect("/done?ticket=s3cr3t", 303) if request.body else Reply(headers={"Set-Cookie": "s=out"})

    def members(request):
        return links(request.path + "x") if request.headers["Cookie"] == "s=in" else redirect("/login", 302)

    url = serve({"/login": login, "/done?ticket=s3cr3t": redirect("/", Set_Cookie="s=in"), "*": members})
    sitegraph.crawl(url, post=("/login", "pw=x"), depth=1, save="a.db")
    assert b"s3cr3t" not in Path("a.db").read_bytes()
    assert len(sitegraph.crawl(post=("/login", "pw=x"), depth=2, **{again: "a.db"})) == 3


@pytest.mark.parametrize("again", ["resume", "refresh"])
def test_an_expired_session_is_told_from_a_page_that_moved_or_failed(serve, again):
    url = serve({"/": links("/a", "/c"), "/a": links("/b"), "/b": page(), "/c": Reply(headers={"Set-Cookie": "x=1"})})
    sitegraph.crawl(url, cookie="s=1", depth=1, retries=0, save="a.db")
    url.routes["/a"] = page("<input type=password>")
    with pytest.raises(sitegraph.SitegraphError, match="do not open"):
        sitegraph.crawl(cookie="s=1", depth=2, **{again: "a.db"})
    url.routes.update({"/a": redirect("/b"), "/c": Reply(reset=True)})
    assert url + "b" in sitegraph.crawl(cookie="s=1", depth=2, **{again: "a.db"})
