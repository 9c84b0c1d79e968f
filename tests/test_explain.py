import pytest
from sites import links, page, redirect, text, urlset

import sitegraph

SITE = {
    "/": links("/hub", "/barred", "/gone"),
    "/hub": links("/old", "/far"),
    "/far": links("/target", "/target#no"),
    "/old": redirect("/target"),
    "/target": links("/gone", title="Target"),
    "/lost": page(),
    "/robots.txt": text("User-agent: *\nDisallow: /barred"),
    "/sitemap.xml": urlset("/lost"),
}


@pytest.fixture
def explain(serve, cli):
    url = serve(SITE)
    cli("crawl", url)
    return lambda typed: cli("explain", typed.format(url=url, bare=url[len("http://") :])).out.replace(url, "ROOT/")


@pytest.mark.parametrize("typed", ["/target", "target", "{url}target#part", "{bare}target?utm_source=x"])
def test_a_page(explain, typed):
    place = ("  Parent: ", "  Section: ", "  Segment: ")
    assert [line for line in explain(typed).splitlines() if not line.startswith(place)] == [
        "ROOT/target",
        '  200  ok  "Target"',
        "  Kind: content.",
        "",
        "2 clicks from the start page",
        '  the start page, line 3 "to /hub" -> /hub',
        '  /hub, line 3 "to /old" -> /old',
        "",
        "Linked from 2 pages",
        '  /hub, line 3 "to /old" through /old',
        '  /far, line 3 "to /target" and 1 more link',
        "",
        "3 anchor texts",
        '  "to /old" in the content of 1 page',
        '  "to /target" in the content of 1 page',
        '  "to /target#no" in the content of 1 page',
        "",
        "4 findings",
        '  broken-link  /gone  404  at /target, line 3 "to /gone"',
        "  broken-anchor  /target#no  no such id",
        "  redirected-link  /old  301  -> /target",
        "  sitemap-omission  /target  indexable, and in no XML sitemap",
    ]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("/old", "301 redirect to /target"),
        ("/gone", "404  broken"),
        ("/lost", "No path of links from the start page"),
        ("/barred", "Never fetched: barred by robots.txt."),
        ("/targte", "no page that was read links to it, and nothing lists it. Did you mean /target"),
        ("https://other.example/", "outside the site"),
    ],
)
def test_other_urls(explain, typed, said):
    assert said in explain(typed)


def test_in_python_and_below_a_base_url(folder):
    root = folder({"index.html": links("guide/"), "guide/index.html": page()})
    explanation = sitegraph.crawl(root, base_url="https://example.com/docs/").explain("guide/index.html")
    assert (explanation.url, explanation.depth) == ("https://example.com/docs/guide/", 1)
    assert explanation.path == explanation.links_in
    assert [link.href for link in explanation.path] == ["guide/"]


def test_a_host_picks_its_own_crawl_and_a_path_the_newest(serve, cli, folder):
    cli("crawl", folder({"index.html": page()}))
    first, second = serve(SITE), serve(SITE)
    cli("crawl", first)
    cli("crawl", second)
    assert cli("explain", "/hub").out.startswith(second + "hub\n  200")
    assert cli("explain", first.removeprefix("http://") + "hub").out.startswith(first + "hub\n  200")
