"""Sites without end are cut and named; big honest sites stay whole."""

import random
import re
from datetime import date, timedelta
from itertools import product
from urllib.parse import parse_qs, quote, urlsplit

import pytest
from sites import links, page

import sitegraph
from sitegraph.crawler.policy.traps import Traps
from sitegraph.model.crawl import Crawl
from sitegraph.model.record import Record, State

FILTERS = [f"{name}-{n}" for name in ("colour", "size", "brand") for n in range(7)]


def number(request):
    return int(re.findall(r"\d+", request.path)[-1])


def months(request):
    year, month = map(int, re.findall(r"\d+", request.path))
    near = (divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1))
    return links(*(f"/t/{y}/{m + 1:02}/" for y, m in near), title=f"{date(2000, month, 1):%B} {year}")


def days(request):
    day = date.fromisoformat(request.path[-10:])
    return links(*(f"/t?on={day + timedelta(step)}" for step in (-7, -1, 1, 7)), title=f"{day:%A %d}")


def query_filters(request):
    chosen = set(parse_qs(urlsplit(request.path).query).get("f", []))
    return links(*("/t?" + "&".join(f"f={f}" for f in sorted(chosen ^ {name})) for name in FILTERS))


def path_filters(request):
    chosen = set(request.path.split("/")[2:-1])
    return links(*("/t/" + "".join(f"{f}/" for f in sorted(chosen ^ {name})) for name in FILTERS))


def joined_filters(request):
    chosen = set(filter(None, request.path[3:].split("+")))
    return links(*("/t/" + "+".join(sorted(chosen ^ {name})) for name in FILTERS))


def months_with_noise(request):
    """With a sign-in link that echoes the URL, and a sidebar of random posts."""
    if not request.path.startswith("/t/"):
        return page()
    posts = random.Random(request.path).sample(range(40), 3)
    noise = [f"/login?next={quote(request.path, safe='')}", *(f"/post/{n}" for n in posts)]
    return months(request) + "".join(f'<a href="{href}">x</a>' for href in noise)


def diary(request):
    day = date.fromisoformat(request.path[3:])
    prose = "".join(random.Random(request.path).choices("abcdefg ", k=200))
    return links(f"/t/{min(day + timedelta(1), date(2003, 9, 27))}", extra=f"<p>{prose}")


@pytest.mark.parametrize(
    ("first", "route", "named"),
    [
        ("/t/", lambda _: links("more/"), "/t/more/more/... (a path that repeats itself)"),
        ("/t/", lambda _: links("a/", "b/", "c/", "d/"), "/t/*/*/... (the same folders"),
        ("/t/2020/01/", months, "/t/{date}/ (an endless calendar)"),
        ("/t?on=2020-01-01", days, "/t?on={date} (an endless calendar)"),
        ("/t?", query_filters, "/t?*&*&* (filters in ever new combinations)"),
        ("/t/", path_filters, "/t/*/*/... (the same folders"),
        ("/t?page=1", lambda r: links(f"?page={number(r) + 1}"), "/t?page={n} (endless numbering)"),
        ("/t/", joined_filters, "/t/*&*&* (filters"),
        ("/t/2020/01/", months_with_noise, "/t/{date}/ (an endless calendar)"),
        ("/t", lambda r: links(*(f"/{to}?next={quote(r.path, safe='')}" for to in "xy")), "URLs nested in queries"),
        ("/t?a=1", lambda r: links(r.path + "&a=1"), "/t?*&*&*"),
    ],
)
def test_a_trap_is_ended_and_named_and_starves_nothing(serve, first, route, named):
    url = serve({"/": links(first, "/a"), "/a": links("/b"), "/b": links("/c"), "/c": page(), "*": route})
    site = sitegraph.crawl(url, max_pages=5000, workers=0)
    assert site.stopped_by == "trap"
    assert named in site.summary()
    assert url + "c" in site


@pytest.mark.parametrize(
    ("first", "route", "pages"),
    [
        ("/t/page/1", lambda r: links(f"/t/page/{min(number(r) + 1, 2000)}"), 2000),
        ("/t/2001-01-01", diary, 1000),
        (
            "/t/2001-01-01",
            lambda r: links(
                f"/t/{min(date.fromisoformat(r.path[3:]) + timedelta(1), date(2003, 9, 27))}",
                extra=f'<img src="https://pictures.example/{r.path[3:]}.png">',
            ),
            1000,
        ),
    ],
)
def test_a_long_archive_is_whole(serve, first, route, pages):
    site = sitegraph.crawl(serve({"/": links(first), "*": route}), workers=0)
    assert (site.complete, len(site)) == (True, pages + 1)


@pytest.mark.parametrize(
    "paths",
    [
        (f"/product?id={n}" for n in range(50_000)),
        (f"/index.php?view=item&id={n}&lang={lang}" for n in range(10_000) for lang in ("en", "de", "fr")),
        (f"/list?category={c}&page={n}" for c in range(200) for n in range(100)),
        (f"/{y}/{m}/{d}/post/" for y, m, d in product(range(2000, 2030), range(1, 13), range(1, 29))),
        (
            f"/{lang}/v{version}/{part}/{topic}/"
            for lang, version in product(["en", "de", "fr", "ja"], range(30))
            for part in ("ref", "howto", "topics/db", "topics/http")
            for topic in ("db", "http", "models", "forms", "ref", *(f"t{n}" for n in range(30)))
        ),
        (
            f"{lang}/docs{version}/s{section}/p{n}/"
            for lang, version in product(["", "/de", "/fr", "/ja"], ["", "/v1", "/v2", "/v3"])
            for section, n in product(range(20), range(20))
        ),
        (f"/topic?f={t % 5}&t={t}&start={n}" for t in range(300) for n in range(20)),
        iter(["/api/api/", "/1/1/1/1/1/1/", "/faq?q=why?+how?", "/login?next=/list?page=2"]),
    ],
)
def test_the_urls_of_big_honest_sites_are_no_trap(paths):
    crawl = Crawl("", None, {}, "", 10)
    traps = Traps(crawl)
    for path in paths:  # the hardest case: every page looks like every other
        url = crawl.urls.add("https://site.example" + path)
        traps.found(url)
        assert traps.bars(url) is None, path
        crawl.records[url] = Record(State.OK)
        traps.read(url, 3, [])


def test_the_guards_can_be_turned_off(serve):
    url = serve({"/": links("/t/"), "*": lambda _: links("more/")})
    assert len(sitegraph.crawl(url, trap_guards=False, max_pages=20)) == 20


def test_a_comma_in_a_host_is_no_filter(folder):
    assert len(sitegraph.crawl(folder({"index.html": page()}), base_url="http://www,shop.example/")) == 1
