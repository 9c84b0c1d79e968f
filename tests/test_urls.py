import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegraph.options.location import locate
from sitegraph.parse.resolver import Resolver
from sitegraph.urls import Place, QueryRule, Scope, canonical, compile_patterns, spellings_of

BASE = "https://site.example/a/b/page?x=1"


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("c", "https://site.example/a/b/c"),
        ("", BASE),
        ("?y=2", "https://site.example/a/b/page?y=2"),
        ("?", "https://site.example/a/b/page?"),
        ("../../../../up", "https://site.example/up"),
        ("%2e%2E/c", "https://site.example/a/c"),
        ("..\\win\\path", "https://site.example/a/win/path"),
        (" /pad\nded\t ", "https://site.example/padded"),
        ("//other.example", "https://other.example/"),
        ("HTTP://Site.Example:80/Case//kept/", "http://site.example/Case//kept/"),
        ("https://site.example:443", "https://site.example/"),
        ("https://me:secret@site.example/u@v", "https://site.example/u@v"),
        ("https://faß.example/é", "https://xn--fa-hia.example/%C3%A9"),
        ("http://[0:0::1]:8080", "http://[::1]:8080/"),
        ("/%7euser/%2f%c3%a9%2B", "https://site.example/~user/%2F%C3%A9%2B"),
        ("/100%/%%34%31", "https://site.example/100%/%%34%31"),
        ("/p?b=2&utm_source=x&a=1&fbclid=y", "https://site.example/p?b=2&a=1"),
        ("/p;jsessionid=A1?PHPSESSID=b2", "https://site.example/p"),
        ("/p?sid=7", "https://site.example/p?sid=7"),
        (f"/p?sid={'ab12' * 8}&t=7", "https://site.example/p?t=7"),
        ("mailto:a@site.example", None),
        (" JavaScript:void(0)", None),
        ("file:///etc/hosts", None),
        ("http://[", None),
        pytest.param("a" * 3_000_000, None, id="endless"),
    ],
)
def test_canonical_urls(href, expected):
    assert canonical(href, BASE) == expected


def test_without_a_base_only_a_whole_url_will_do():
    assert (canonical("http:site.example/a"), canonical("/a")) == ("http://site.example/a", None)


def test_parameters_can_be_dropped_by_name_or_all_together():
    assert canonical("?sort=up&f_a=1&id=2", BASE, QueryRule(("sort", "f_*"))).endswith("/page?id=2")
    assert canonical("?sort=up&id=2", BASE, QueryRule.of("drop", ())).endswith("/page")


PIECES = [
    *"/\\.?#&=;%:@ \téa1A~[]",
    *("..", "../", "./", "//", "%2e", "%2F", "%41", "%25", "%5f", "http:", "https://", "x.example"),
    *("utm_a=1", ";jsessionid=1", "index.html", "https://site.example/", "http://x.example/"),
]
hrefs = st.lists(st.sampled_from(PIECES), max_size=9).map("".join)


@settings(max_examples=1500)
@given(hrefs)
def test_a_canonical_url_is_its_own_canonical_url(href):
    url = canonical(href, BASE)
    assert url is None or canonical(url) == url


@settings(max_examples=1500)
@given(hrefs, st.sampled_from([BASE, "http://x.example/", "http://x.example/a//b/?q=/c/"]))
def test_the_resolvers_short_cuts_change_no_answer(href, base):
    assert Resolver(base, "utf-8", QueryRule())(href) == canonical(href, base)


@settings(max_examples=500)
@given(st.lists(hrefs | st.sampled_from(["", "?p=2", "a", "/d/a", "http:", " "]), max_size=5))
def test_what_the_resolver_remembers_from_one_page_holds_for_the_next(found):
    for base in ("http://x.example/d/a", "http://x.example/d/b?q", "http://x.example/d/", "https://x.example/"):
        assert Resolver(base, "utf-8", QueryRule()).all(found) == [canonical(href, base) for href in found]


@pytest.mark.parametrize(
    ("pattern", "matches", "misses"),
    [
        ("/tag/*", "/tag/a", "/blog/tag/a"),
        ("/tag", "/tags", "/a/tag"),
        ("*.pdf$", "/a/b.pdf", "/a/b.pdf.html"),
        ("/docs/*$", "/docs/a", "/doc"),
        ("/%7eu%c3%a9", "/~u%C3%A9", "/~ue"),
        ("sort=", "/l?sort=up", "/sorted"),
        ("/café", "/caf%C3%A9/menu", "/cafe"),
        ("https://site.example/a", "/ab", "/b/https://site.example/a"),
        (r"re:(?i)/P\d+$", "/p12", "/p12/a"),
    ],
)
def test_patterns(pattern, matches, misses):
    compiled = compile_patterns(["/unrelated", pattern])
    assert compiled.search("https://site.example" + matches)
    assert not compiled.search("https://site.example" + misses)


@pytest.mark.parametrize(
    ("reach", "url", "place"),
    [
        ("host", "http://shop.co.uk/a", Place.NEARBY),
        ("host", "https://blog.shop.co.uk/", Place.EXTERNAL),
        ("host", "https://www.shop.co.uk:8443/", Place.EXTERNAL),
        ("host", "https://www.shop.co.uk.other.example/", Place.EXTERNAL),
        ("domain", "https://blog.shop.co.uk/", Place.INSIDE),
        ("domain", "https://rival.co.uk/", Place.EXTERNAL),
        ("any", "https://rival.co.uk/", Place.INSIDE),
    ],
)
def test_scope(reach, url, place):
    origin = "https://www.shop.co.uk"
    assert Scope(origin + "/", frozenset(spellings_of(origin)), reach).place(url) is place


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("example.com", "https://example.com"),
        (" example.com/docs/ ", "https://example.com/docs/"),
        ("localhost:8000", "http://localhost:8000"),
        ("127.0.0.1/a", "http://127.0.0.1/a"),
        ("[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_a_source_needs_no_scheme(typed, url):
    assert locate(typed) == url


def test_a_stray_percent_changes_no_other_segment_or_parameter():
    assert canonical("/%41?utm_term=50%&q=%42", BASE) == "https://site.example/A?q=B"
    assert canonical("/%41/50%", BASE) == "https://site.example/A/50%"
