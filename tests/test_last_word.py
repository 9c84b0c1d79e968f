"""What the user says of a site's pages, at the crawl or after it."""

import json
from pathlib import Path

import pytest
from sites import links, urlset

import sitegraph
from sitegraph.errors import OptionError
from sitegraph.model.kinds import Kind
from sitegraph.options.table import Options

SAID = {
    "kinds": (("utility", ("/z",)), ("archive", ("/a", "sort="))),
    "segments": (("our news", ("/?p=*",)),),
    "parents": (("/z*", "/?cat=1"), ("/a*", "/")),
}
CONFIG = """
[kinds]
Utility = "/z"
archive = ["/a", "sort="]
[segments]
"our news" = ["/?p=*"]
[parents]
"/z*" = "/?cat=1"
"/a*" = "/"
"""


def said_of(site):
    return {name: getattr(site._graph.crawl.options, name) for name in SAID}


def test_tables_keep_their_order_from_a_config_and_through_a_saved_crawl(serve):
    Path("site.toml").write_text(CONFIG)
    url = serve({"/": links("/a", "/z", "/?cat=1"), "*": links()})
    sitegraph.crawl(url, save="plain.db")
    assert said_of(sitegraph.load("plain.db", config="site.toml")) == SAID
    assert said_of(sitegraph.crawl(url, save="told.db", config="site.toml")) == SAID
    assert said_of(sitegraph.load("told.db")) == SAID
    assert said_of(sitegraph.load("told.db", kinds={})) == SAID | {"kinds": ()}


def test_flags_say_the_same_as_tables():
    options = Options.read({"segments": ["our news=/?p=*"], "parents": ["/z* /?cat=1", "/a* /"]})
    assert (options.segments, options.parents) == (SAID["segments"], SAID["parents"])


def test_every_kind_can_be_named():
    assert [name for name, _ in Options.read({"kinds": dict.fromkeys(Kind, "/a")}).kinds] == list(Kind)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"kinds": {"archives": "/a"}}, "Did you mean archive?"),
        ({"kinds": {"/a": "archive"}}, "takes a name and then its patterns"),
        ({"kinds": "archive"}, "must look like archive=/topics/"),
        ({"segments": {"posts": {"a": 1}}}, "must give posts a pattern"),
        ({"segments": {"posts": "re:("}}, "bad regular expression"),
        ({"parents": {"/blog/": ["/a", "/b"]}}, "one page's URL"),
        ({"parents": {"/blog/": "/posts/*"}}, "one page's URL"),
        ({"parents": 3}, "must look like"),
    ],
)
def test_mistakes(given, said):
    with pytest.raises(OptionError, match=said):
        Options.read(given)


def test_a_saved_crawl_takes_the_users_word(serve):
    url = serve({"/": links("/hub", "/a", "/b"), "*": lambda _: links("/")})
    sitegraph.crawl(url, save="a.db")
    site = sitegraph.load("a.db", kinds={"content": "/a", "utility": ["/a", "/b"]}, parents={"/a": "/hub"})
    assert (site.pages["/a"].kind, site.pages["/b"].kind, site.pages["/a"].parent) == (
        "content",
        "utility",
        url + "hub",
    )


def test_a_parent_that_is_no_page_gets_a_line(serve, cli):
    url = serve({"/": links("/blog/", "/a"), "*": links()})
    Path("sitegraph.toml").write_text('[parents]\n"/a" = "/blgo/"\n"/b" = "/blog/"')
    for run in (cli("crawl", url), cli("report")):
        [line] = [line for line in run.out.splitlines() if "[parents]" in line]
        assert (run.status, line.partition(". ")[2]) == (0, "The crawl never saw /blgo/. Did you mean /blog/?")
    Path("sitegraph.toml").write_text('[parents]\n"/a" = "/blog/"')
    assert "[parents]" not in cli("report").out


@pytest.fixture
def tagged(serve):
    """The only way to /post is through the tags."""
    routes = {
        "/": links("/tag/", "/about"),
        "/tag/": links("/tag/one", "/gone", "/typo"),
        "/tag/one": links("/post"),
        "/post": links("/", "/gone"),
        "/about": links("/"),
        "/lost": links("/"),
        "/sitemap.xml": urlset("/", "/post", "/lost"),
    }
    sitegraph.crawl(url := serve(routes), save="site.db")
    url.requests.clear()
    return url


def test_hidden_pages_still_lead_to_others(tagged):
    whole, site = sitegraph.load("site.db"), sitegraph.load("site.db", exclude="/tag/*")
    assert list(site) == [tagged + path for path in ("", "about", "lost", "post")]
    assert (site.complete, site.pages["/post"].depth, list(site.audit().orphans)) == (True, 3, [tagged + "lost"])
    assert site.audit().link_scores == {url: whole.audit().link_scores[url] for url in site}
    assert {url: f.sources for url, f in site.audit().broken_links.items()} == {tagged + "gone": (tagged + "post",)}
    assert str(site.explain("/tag/one")) == str(whole.explain("/tag/one"))
    assert "Left out by --exclude /tag/*: 2 pages." in site.summary()
    assert tagged + "tag/" not in site.what_if(add=[("/", "/lost")])
    assert not tagged.requests


def test_what_is_hidden_is_not_called_absent_or_fixed(tagged):
    whole = sitegraph.load("site.db")
    site = sitegraph.load("site.db", exclude=["/lost", "/gone", "/typo"], baseline=whole)
    assert not site.audit().orphans and not site.audit().broken_links
    assert "No orphans" not in site.summary() and "No broken" not in site.summary()
    assert site.audit().baseline.fixed == []
    changes = whole.diff(site)
    assert not (changes.gone or changes.fixed_findings or site.diff(whole).added)


def test_the_start_page_is_never_hidden(tagged):
    assert list(sitegraph.load("site.db", exclude="*")) == [tagged]


@pytest.mark.parametrize("pattern", ["/tag/", "/"])
def test_every_output_can_be_tidied(tagged, cli, pattern):
    flags = ["--svg", "--html", "--json", "--csv", "--graphml", "--markdown", "--junit", "--xml-sitemap", "map.xml"]
    assert cli("report", "site.db", "--exclude", pattern, "--structure", *flags).status == 0
    assert not [each for each in json.loads(Path("sitemap.json").read_text())["pages"] if "/tag/" in each["url"]]
    for name in ("sitemap.svg", "sitemap.csv", "sitemap.graphml", "sitemap-findings.csv", "map.xml"):
        assert tagged + "tag/" not in Path(name).read_text(), name
    site = sitegraph.load("site.db", exclude=pattern)
    for view in (None, "tree", "folders", "links"):
        assert (tagged + "tag/").encode() not in site.render("svg" if view else "dot", view=view)
