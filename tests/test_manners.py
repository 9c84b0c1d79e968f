"""robots.txt, nofollow and politeness."""

import time
from email.utils import formatdate

import pytest
from sites import Reply, faults, links, page, redirect, text

import sitegraph
from sitegraph.crawler.http.throttle import Throttle, retry_after

pytestmark = pytest.mark.usefixtures("quick_retries")


def many(count):
    return links(*(f"/{n}" for n in range(count)))


def test_robots_txt_is_obeyed_at_every_hop(serve):
    rules = "\ufeffUser-agent: *\r\nDisallow: /no\r\nAllow: /no/but\r\nDisallow: /*?sort=\r\n"
    url = serve({"/robots.txt": redirect("/rules"), "/rules": text(rules), "/via": redirect("/no2"), "*": page()})
    url.routes["/"] = links("/no", "/no/but", "/l?sort=1", "/via")
    site = sitegraph.crawl(url)
    assert site.skipped == {url + path: "robots.txt" for path in ("no", "no2", "l?sort=1")}
    assert not sitegraph.crawl(url, ignore_robots=True).skipped


def test_the_user_agents_product_token_picks_the_group(serve):
    url = serve({"/robots.txt": text("User-agent: mybot\nDisallow: /a"), "/": links("/a"), "/a": page()})
    assert len(sitegraph.crawl(url)) == 2
    assert len(sitegraph.crawl(url, user_agent="MyBot/2.0 (+https://my.example)")) == 1
    assert url.requests[-1].headers["User-Agent"] == "MyBot/2.0 (+https://my.example)"


@pytest.mark.parametrize("status", [429, 500])
def test_a_robots_txt_that_fails_forbids_everything(serve, status):
    url = serve({"/robots.txt": Reply(status=status), "/": page()})
    with pytest.raises(sitegraph.SitegraphError, match=f"robots.txt answers {status}.*--ignore-robots"):
        sitegraph.crawl(url, retries=0)
    assert url.paths == ["/robots.txt"]


def test_nofollow_is_obeyed_only_on_request(serve):
    url = serve(
        {
            "/": links("/meta", "/header", "/theirs", extra='<a rel="ugc NoFollow" href="/1"></a>'),
            "/meta": links("/2", head='<meta name="robots" content="none">'),
            "/header": Reply(links("/3"), headers={"X-Robots-Tag": "noarchive, nofollow"}),
            "/theirs": Reply(links("/4"), headers={"X-Robots-Tag": "otherbot: noindex, nofollow"}),
            "*": lambda _: page(),
        }
    )
    assert not sitegraph.crawl(url).skipped
    assert sitegraph.crawl(url, obey_nofollow=True).skipped == {url + n: "nofollow" for n in "123"}


def test_concurrency_is_used_and_never_exceeded(serve, http):
    url = serve({"/": many(12), "*": Reply(page(), delay=0.1)})
    sitegraph.crawl(url, concurrency=3, http=http)
    assert url.most_at_once == 3


@pytest.mark.parametrize(("rules", "controls"), [("User-agent: *\nCrawl-delay: 0.1", {}), ("", {"rate": 10})])
def test_requests_are_spaced_out(serve, rules, controls):
    url = serve({"/robots.txt": text(rules), "/": many(5), "*": page()})
    site = sitegraph.crawl(url, **controls)
    assert url.requests[-1].time - url.requests[0].time >= 0.09 * (len(url.requests) - 1)
    assert ("robots.txt asks for 0.1 s between requests" in site.summary()) == bool(rules)


def test_retry_after_pauses_the_whole_host(serve):
    def limited(request):
        return page() if request.earlier else Reply(status=429, headers={"Retry-After": 1})

    url = serve({"/": many(3), "/0": limited, "*": page()})
    site = sitegraph.crawl(url, concurrency=1)
    refused = url.paths.index("/0")
    assert url.requests[refused + 1].time - url.requests[refused].time >= 1
    assert faults(site) == []
    assert "The site slowed the crawl: it answered 429 or 503 1 time" in site.summary()


def test_a_wait_past_the_cap_is_not_sat_out(serve):
    url = serve({"/": links("/a"), "/a": Reply(status=429, headers={"Retry-After": 86400})})
    assert [finding.check for finding in faults(sitegraph.crawl(url))] == ["unverified-link"]
    assert url.paths.count("/a") == 1


def test_a_host_that_refuses_everything_is_left_alone(serve):
    url = serve({"/": many(500), "*": Reply(status=429, headers={"Retry-After": 0})})
    site = sitegraph.crawl(url)
    assert (site.stopped_by, site.audit().broken_links) == ("host-refused", {})
    assert len(url.requests) < 150


def test_retry_after_as_a_date():
    assert retry_after(formatdate(time.time() + 30, usegmt=True)) == pytest.approx(30, abs=5)
    assert retry_after("Sun Nov  6 08:49:37 1994") == 0
    assert retry_after("soon") is None


def test_the_limit_shrinks_on_push_back_and_recovers():
    throttle = Throttle(8, 0)
    for _ in range(8):  # refusals of requests that were sent together count once
        throttle.pushed_back(started=1, now=2, pause=True, retry_after=5)
    assert (throttle.limit, throttle.ready_at) == (4, 7)
    for _ in range(100):
        throttle.answered(0.05, now=8)
    assert (throttle.limit, throttle.lowest) == (8, 4)


def test_the_limit_follows_latency_but_not_one_slow_page():
    throttle = Throttle(8, 0)
    for latency in [0.05] * 20 + [9] + [0.05] * 27:
        throttle.answered(latency, now=1)
    assert throttle.lowest == 8
    for _ in range(32):
        throttle.answered(1.0, now=2)
    assert throttle.limit == 2
    for _ in range(300):  # slow is now normal
        throttle.answered(1.0, now=3)
    assert throttle.limit == 8


@pytest.mark.parametrize(("agent", "pages"), [("SiteGraph/0.1 # us", 1), ("*#all", 1), ("site", 2), ("sitegraphx", 2)])
def test_only_the_whole_product_token_names_us(serve, agent, pages):
    url = serve({"/robots.txt": text(f"User-agent: {agent}\rDisallow: /a"), "/": links("/a"), "/a": page()})
    assert len(sitegraph.crawl(url)) == pages


def test_a_crawl_delay_of_a_day_is_a_refusal_and_not_a_hang(serve):
    with pytest.raises(sitegraph.SitegraphError, match="asks for 86400 s"):
        sitegraph.crawl(serve({"/robots.txt": text("User-agent: *\nCrawl-delay: 86400"), "/": page()}))


def test_one_dead_section_does_not_end_the_crawl(serve):
    url = serve({"/": links(*(f"/{n}" for n in range(150)), "/last"), "/last": page(), "*": Reply(status=503)})
    site = sitegraph.crawl(url, retries=0)
    assert (site.complete, len(site), len(site.audit().broken_links)) == (True, 2, 150)
