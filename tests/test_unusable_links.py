"""Links that work for no visitor."""

import pytest
from sites import links, page

import sitegraph
from sitegraph.report.formats import FORMATS

BASE = "https://example.com/"
LOCAL = ["http://localhost:1313/a.html", "http://192.168.1.9/x", "http://[::1]/", "http://wiki.internal/", "//build/"]
MALFORMED = [
    *("file:///Users/me/a.md", "C:\\docs\\a.md", "htps://example.org/a#b", "malito:me@example.com", "https://"),
    *("http://exa mple.org/", "localhost:8000/a", "std::vector"),
]
SOUND = [
    *("mailto:me@example.com", "tel:+1555", "vscode://open", "ftps://example.org/", "git+https://example.org/a"),
    *(
        "javascript:void(0)",
        "about:blank",
        "https://{{ host }}/",
        "https://8.8.8.8/",
        "https://local.example.org/",
        "a.html",
    ),
]


def guides(hrefs):
    return page("".join(f'<a href="{href}">Guide</a>\n' for href in hrefs))


def hrefs_of(site, check):
    return sorted(link.href for finding in site.audit().of(check).values() for link in finding.links)


def test_they_are_warnings_in_every_output_and_fixed_once_gone(folder):
    root = folder({"index.html": guides(LOCAL + MALFORMED + SOUND), "a.html": guides(["htp://me:s3cr3t@example.org/"])})
    site = sitegraph.crawl(root, base_url=BASE, save="crawl.db")
    assert hrefs_of(site, "local-link") == sorted(LOCAL)
    assert hrefs_of(sitegraph.load("crawl.db"), "malformed-link") == sorted([*MALFORMED, "htp://example.org/"])
    assert site.audit().of("local-link")[LOCAL[0]].fix == BASE + "a.html"
    slip = site.audit().of("malformed-link")["htps://example.org/a#b"]
    assert (slip.severity, slip.fix, slip.links[0].line) == ("warning", "https://example.org/a#b", 10)
    for name in FORMATS.keys() & {"json", "markdown", "junit", "html"}:
        assert b"s3cr3t" not in site.render(name)

    (root / "index.html").write_text(links("a.html"))
    fixed = sitegraph.crawl(root, base_url=BASE, baseline="crawl.db").audit().baseline.fixed
    assert sum(check in ("local-link", "malformed-link") for check, _ in fixed) == len(LOCAL + MALFORMED)


def test_a_tutorial_that_shows_the_address_means_it(folder):
    shown = links("http://127.0.0.1:8000/", "file:///tmp/a.html", "http://host:port/", "b.html")
    shown = '<link rel="canonical" href="file:///usr/share/doc/index.html">' + shown
    site = sitegraph.crawl(folder({"index.html": shown, "b.html": guides(["http://127.0.0.1:8000/"])}), base_url=BASE)
    assert [finding.sources for finding in site.audit().of("local-link").values()] == [(BASE + "b.html",)]
    assert hrefs_of(site, "malformed-link") == []


@pytest.mark.parametrize("base", ["http://localhost:8000/", "https://docs.internal/", "http://10.0.0.5/"])
def test_a_site_that_is_itself_local_may_link_so(folder, base):
    site = sitegraph.crawl(folder({"index.html": guides([*LOCAL, "htp://example.org/"])}), base_url=base)
    assert (hrefs_of(site, "local-link"), hrefs_of(site, "malformed-link")) == ([], ["htp://example.org/"])
