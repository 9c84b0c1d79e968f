"""Scope, limits and content controls, and where controls come from."""

import json
import re
from pathlib import Path

import pytest
from sites import Reply, faults, links, page, redirect, text

import sitegraph

DOCS = {"/": links("/docs/"), "/docs/": links("a", "/blog/", "/gone"), "/docs/a": page(), "/blog/": links("/blog/a")}


@pytest.mark.parametrize(
    ("start", "controls", "pages"),
    [
        ("docs/", {}, ["/docs/", "/docs/a"]),
        ("docs/", {"scope": "host"}, ["/blog/", "/docs/", "/docs/a"]),
        ("docs", {}, ["/blog/", "/docs/", "/docs/a"]),
        ("docs", {"scope": "path"}, ["/docs/", "/docs/a"]),
        ("", {"scope_prefix": "/docs"}, ["/", "/docs/", "/docs/a"]),
        ("", {"include": "/docs/*"}, ["/", "/docs/", "/docs/a"]),
        ("", {"exclude": ["/blog", "*/a$"]}, ["/", "/docs/"]),
    ],
)
def test_what_is_read(serve, start, controls, pages):
    url = serve({**DOCS, "/docs": redirect("/docs/")})
    assert url.short(sitegraph.crawl(url + start, **controls)) == pages


def test_the_rest_of_the_host_is_checked_but_not_read(serve):
    url = serve(DOCS)
    site = sitegraph.crawl(url + "docs/")
    assert (site.complete, url.short(site.audit().broken_links)) == (True, ["/gone"])
    assert "/blog/a" not in url.paths


def test_the_earlier_preference_is_fetched_first(serve):
    url = serve({"/": links("/a", "/b", "/c", "/d"), "/d": links("/d/deep"), "*": page()})
    sitegraph.crawl(url, prefer=["/d", "/c"], concurrency=1)
    assert url.paths[2:7] == ["/d", "/d/deep", "/c", "/a", "/b"]


def test_queries_can_be_dropped(serve):
    url = serve({"/": links("/l?sort=1&id=1", "/l?id=2"), "*": lambda _: page()})
    assert url.short(sitegraph.crawl(url, drop_param="sort")) == ["/", "/l?id=1", "/l?id=2"]
    assert url.short(sitegraph.crawl(url, query="drop")) == ["/", "/l"]


@pytest.mark.parametrize("limit", [{"max_time": "300ms"}, {"max_traffic": "20kB"}])
def test_a_budget_ends_the_crawl_and_says_so(serve, limit):
    url = serve({"*": lambda request: Reply(links(request.path + "x", extra="x" * 5000), delay=0.05)})
    site = sitegraph.crawl(url, **limit)
    reason = next(iter(limit)).replace("_", "-")
    assert (site.stopped_by, set(site.skipped.values())) == (reason, {reason})
    assert f"--{reason} was reached" in site.summary()


def test_assets_can_be_left_unchecked(serve):
    url = serve({"/": page("<img src=/gone.png>")})
    assert sitegraph.crawl(url, assets=False).skipped == {url + "gone.png": "no-assets"}


def test_content_types_to_search_and_to_download(serve):
    routes = {"/a.css": text("p{background:url(/in-css)}", "text/css"), "/b.txt": text("see {site}/in-text.")}
    url = serve({"/": links("/b.txt", "/c", head="<link rel=stylesheet href=a.css>"), **routes})
    url.routes["/c"] = Reply(bytes(900_000), type="application/pdf")
    site = sitegraph.crawl(url, search_types="text/html,text/plain", download_types=["text/*", "*/pdf"])
    assert "/in-text" in url.paths
    assert "/in-css" not in url.paths
    assert site.stats.bytes > 900_000


def test_a_guess_finds_pages_and_is_never_a_broken_link(serve):
    script = '<script>go("/found"); x = "/wrong"</script><script src="/app.js"></script>'
    url = serve({"/": page(script), "/app.js": text('a={"u":"\\/also"}', "text/javascript")})
    url.routes.update({"/found": page(), "/also": page()})
    assert len(sitegraph.crawl(url)) == 1
    site = sitegraph.crawl(url, guess_urls=True)
    assert (url.short(site), faults(site)) == (["/", "/also", "/found"], [])


@pytest.mark.parametrize(
    ("controls", "message"),
    [
        ({"dpeth": 1}, "Did you mean depth?"),
        ({"no_assets": True}, "Set assets to false"),
        ({"depth": -1}, "--depth must be a whole number, 0 or more"),
        ({"depth": True}, "--depth must be a whole number"),
        ({"scope": "domian"}, "Did you mean domain?"),
        ({"scope": "any"}, "Add --depth or --max-pages"),
        ({"max_size": "lots"}, "a size such as 500kB"),
        ({"timeout": 0}, "a time such as 30"),
        ({"external": "yes"}, "must be true or false"),
        ({"exclude": r".*\.pdf"}, "for a regular expression, write 're:"),
        ({"exclude": "re:("}, "bad regular expression"),
        ({"auth": "s3cr3t"}, "must look like user:password"),
        ({"header": "X: s3cr3t\r\nY: 1"}, "must be one line"),
        ({"header": "X: ${UNSET_VARIABLE}"}, "needs the environment variable UNSET_VARIABLE"),
        ({"ca_file": "no.pem"}, "does not exist"),
        ({"base_url": "https://a.example/"}, "is for a folder"),
    ],
)
def test_a_bad_control_says_what_is_right(dead, controls, message):
    with pytest.raises(sitegraph.SitegraphError) as raised:
        sitegraph.crawl(dead, **controls)
    assert message in str(raised.value)
    assert "s3cr3t" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("sitegraph.toml", 'depth = 0\nexclude = ["/blog"]\nmax-time = "1m"', "utf-8"),
        ("sitegraph.toml", 'depth = 0\r\nexclude = "/blog"\r\n', "utf-8-sig"),
        ("sitegraph.toml", '[tool.sitegraph]\ndepth = 0\nexclude = "/blog"', "utf-16"),
        ("pyproject.toml", '[project]\nname = "x"\n[tool.sitegraph]\ndepth = 0\nexclude = ["/blog"]', "utf-8"),
    ],
)
def test_a_config_file_is_read_and_a_flag_outranks_it(serve, cli, name, content, encoding):
    Path(name).write_text(content, encoding)
    url = serve(DOCS)
    assert json.loads(cli("crawl", url, "--json", "-").out)["stats"]["pages"] == 1
    assert json.loads(cli("crawl", url, "--json", "-", "--depth", "none").out)["stats"]["pages"] == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("max_page = 1", "In sitegraph.toml: There is no option named max_page. Did you mean max_pages?"),
        ("a =", "TOML"),
    ],
)
def test_a_bad_config_file_is_named(cli, dead, content, message):
    Path("sitegraph.toml").write_text(content)
    assert message in cli("crawl", dead).error


@pytest.mark.parametrize("expression", [re.compile("/admin", re.I), re.compile("(?i)/ad min", re.X)])
def test_a_compiled_pattern_keeps_its_flags(serve, expression):
    url = serve({"/": links("/Admin"), "/Admin": page()})
    assert sitegraph.crawl(url, exclude=expression).skipped == {url + "Admin": "filter"}
