"""What a baseline catches: removed pages and new links to known faults. And the baseline that is fit to commit."""

import json
from pathlib import Path

import pytest
from sites import Reply, links, redirect

import sitegraph

KINDS = ["crawl.db", "report.json", "known.json"]
NOINDEX = '<meta name="robots" content="noindex">'


def baseline(kind, source):
    site = sitegraph.crawl(source, save="crawl.db")
    site.write("report.json")
    site.write("known.json", "write-baseline")
    return kind


def failing(site):
    return {(each.check, "/" + each.url.split("/", 3)[3]) for each in site.audit().failures("warning")}


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_is_removed_only_if_it_was_content_and_is_seen_to_be_gone(serve, kind):
    paths = ["/gone", "/moved", "/misled", "/unlinked", "/denied", "/hidden"]
    old = {path: links("/") for path in paths} | {"/": links(*paths), "/hidden": links("/", head=NOINDEX)}
    new = {"/": links("/new"), "/new": links("/"), "/moved": redirect("/new"), "/misled": redirect("/none")}
    url = serve(new | {"/unlinked": links("/"), "/denied": Reply(status=403)})
    site = sitegraph.crawl(url, baseline=baseline(kind, serve(old)), save="new.db")
    assert failing(site) == {("removed-page", "/gone"), ("removed-page", "/misled")}
    assert failing(sitegraph.load("new.db", baseline=kind)) == failing(site)
    assert list(site) == [url, url + "new"]
    assert "Redirect or restore /gone, /misled" in site.summary()
    for format in ("json", "csv", "junit", "markdown", "annotations"):
        assert site.render(format)

    for limit in ({"depth": 0}, {"max_pages": 1}, {"exclude": ["/gone", "/misled"]}):
        partial = sitegraph.crawl(url, baseline=kind, **limit)
        assert failing(partial) == set()
        assert "of the baseline" in partial.summary()


def test_a_file_that_has_gone_from_a_folder(folder):
    old = folder({"index.html": links("guide/", "a.html"), "guide/index.html": links("/"), "a.html": links("/")}, "old")
    new = folder({"index.html": links("a.html"), "a.html": links("/")}, "new")
    known = baseline("known.json", old)
    assert failing(sitegraph.crawl(new, baseline=known)) == {("removed-page", "/guide/")}


def blog(size, *footer, about=()):
    posts = [f"/blog/{n}" for n in range(size)]
    return {post: links("/", *footer) for post in posts} | {"/": links("/about", *posts), "/about": links("/", *about)}


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_link_to_a_known_404_is_new_unless_a_known_template_holds_it(serve, kind):
    known = baseline(kind, serve(blog(12, "/footer", about=["/old"])))
    assert failing(sitegraph.crawl(serve(blog(14, "/footer", about=["/old"])), baseline=known)) == set()
    site = sitegraph.crawl(serve(blog(12, "/footer", "/old", about=["/old", "/footer"])), baseline=known)
    assert failing(site) == {("broken-link", "/footer"), ("broken-link", "/old")}
    assert site.audit().broken_links[site.start + "footer"].sources[0] == site.start + "about"
    assert len(sitegraph.crawl(serve(blog(12)), baseline=known).audit().baseline.fixed) >= 2


def test_a_tiny_site_may_grow_with_its_footer(serve):
    def tiny(*paths):
        return serve({path: links("/", *paths, "/footer") for path in ("/", *paths)})

    assert failing(sitegraph.crawl(tiny("/a", "/b"), baseline=sitegraph.crawl(tiny("/a")))) == set()


def test_the_committed_baseline_is_the_same_bytes_on_another_port_and_other_lines(serve):
    routes = blog(12, "/footer", about=["/old"])
    shifted = {path: html.replace("</head>", "</head>\n\n") for path, html in routes.items()}
    one, other = (sitegraph.crawl(serve(each)).render("write-baseline") for each in (routes, shifted))
    assert one == other
    assert {"check": "broken-link", "url": "/footer", "template": "/", "but_for": ["/", "/about"]} in json.loads(one)[
        "findings"
    ]


def test_the_committed_baseline_knows_that_its_host_was_indexable(folder):
    site = folder({"index.html": links()})
    sitegraph.crawl(site, base_url="https://example.com/").write("known.json", "write-baseline")
    (site / "index.html").write_text(links(head=NOINDEX))
    for host, errors in (("example.com", 1), ("preview.example.com", 0)):
        audit = sitegraph.crawl(site, base_url=f"https://{host}/", baseline="known.json").audit()
        assert len(audit.failures("error")) == errors


def test_the_json_of_the_first_release_is_still_a_baseline(serve):
    old = (Path(__file__).parent / "fixtures" / "version-1.json").read_text()
    Path("old.json").write_text(old)
    assert failing(sitegraph.crawl(serve({"/": links()}), baseline="old.json")) == set()
