"""What pages say, compared."""

import json
from pathlib import Path

import pytest
from sites import Reply, links, page, redirect

import sitegraph

NOINDEX = '<meta name="robots" content="noindex">'


def post(name, head="", title=None, canonical=None):
    link = f'<link rel="canonical" href="{{site}}{canonical or f"/blog/{name}"}">'
    return page(name, head + link, title or f"Post {name}")


SITE = {
    "/": links("/blog/", "/news/", title="Home"),
    "/news/": links("/", title="News"),
    "/blog/": links("a", "b", "c", title="Blog"),
    **{f"/blog/{name}": post(name) for name in "abc"},
}


@pytest.fixture
def compare(serve):
    def run(changes, old=(), new=(), before=()):
        url = serve(SITE | dict(before))
        first = sitegraph.crawl(url, segments={"posts": "re:/blog/."}, **dict(old))
        url.routes.update(changes)
        return first.diff(sitegraph.crawl(url, **dict(new)))

    return run


def told(diff):
    return [group["text"] for group in json.loads(diff.to_json())["fact_changes"]]


def test_changes_are_grouped_and_the_costliest_comes_first(compare):
    diff = compare(
        {
            "/news/": links("/", title="Latest"),
            "/blog/a": post("a", NOINDEX),
            "/blog/b": post("b", NOINDEX),
            "/blog/c": post("c", canonical="/"),
        }
    )
    assert told(diff) == [
        "2 posts became noindex, such as /blog/a",
        "/blog/c became canonical to another page: /blog/c -> /",
        '/news/ changed the title: "News" -> "Latest"',
    ]
    assert diff.fact_changes[2].pages[0][1:] == ("News", "Latest")
    assert "  2 posts became noindex" in str(diff) and '`"Latest"`' in diff.to_markdown()


def test_descriptions_and_fields(compare):
    def priced(price, description):
        return {"/blog/a": post("a", f'<meta name="description" content="{description}">') + f"<b>{price}</b><i>x</i>"}

    old, new = {"field": {"price": "b", "mark": "b"}}, {"field": {"price": "b", "mark": "i", "extra": "i"}}
    diff = compare(priced(12, ""), old, new, before=priced(10, "Apples"))
    assert told(diff) == [
        '/blog/a lost the description: "Apples" -> none',
        '/blog/a changed the field price: "10" -> "12"',
    ]
    assert list(diff.facts_not_compared) == ["fields.extra", "fields.mark"]


def test_a_new_parent(compare):
    diff = compare({"/blog/a": post("a", '<link rel="up" href="/news/">')})
    assert told(diff) == ["/blog/a changed the parent: /blog/ -> /news/"]


@pytest.mark.parametrize(("failure", "controls"), [({}, {"exclude": "/news/"}), ({"/news/": Reply(status=403)}, {})])
def test_a_parent_is_not_compared_when_a_page_was_not_read(compare, failure, controls):
    diff = compare(failure, new=controls, before={"/blog/a": post("a", '<link rel="up" href="/news/">')})
    assert diff.fact_changes == [] and len(diff.facts_not_compared["parent"]) == 4


def test_a_page_that_was_only_checked_is_not_compared(compare):
    diff = compare({"/blog/a": post("a", NOINDEX, "Other")}, new={"depth": 1})
    assert diff.fact_changes == [] and len(diff.facts_not_compared["title"]) == 3


def test_a_moved_page_is_compared_with_itself_and_a_merged_one_is_not(compare):
    moves = {"/blog/a": redirect("/blog/z"), "/blog/z": post("z", NOINDEX, "Post a"), "/blog/b": redirect("/")}
    assert told(compare(moves)) == ["/blog/z became noindex"]


def test_a_canonical_link_that_turns_to_another_host(compare):
    [group] = compare({"/blog/a": post("a").replace("{site}", "https://staging.example")}).fact_changes
    assert group.change == "changed the canonical link"


@pytest.mark.parametrize("names_live", [False, True])
def test_the_origin_alone_is_no_change(serve, names_live):
    site = SITE | {"/news/": links("/", title="News of {site}")}
    live = serve(site)
    staging = serve({path: html.replace("{site}", live[:-1]) for path, html in site.items()} if names_live else site)
    for old, new in ((staging, live), (live, staging)):
        diff = sitegraph.crawl(old).diff(sitegraph.crawl(new), map={old: new})
        assert (diff.fact_changes, diff.facts_not_compared) == ([], {})


def test_the_first_format_has_no_descriptions_to_compare(serve):
    old = sitegraph.load(Path(__file__).parent / "fixtures" / "version-1.db")
    url = serve({"/": page(head='<meta name="description" content="New">', title=old.pages[old.start].title)})
    diff = old.diff(sitegraph.crawl(url), map={old.start: url})
    assert (diff.fact_changes, diff.facts_not_compared) == ([], {"description": [url]})
