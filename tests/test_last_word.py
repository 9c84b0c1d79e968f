"""What the user says of a site's pages, at the crawl or after it."""

from pathlib import Path

import pytest
from sites import links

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
