"""A page's readable blocks, its own words, and thin pages."""

import json

import pytest
import turbohtml
from hypothesis import given
from hypothesis import strategies as st
from sites import links, page

import sitegraph
from sitegraph.errors import OutputError
from sitegraph.parse import text
from sitegraph.parse.words import word_counts
from sitegraph.report import page_text


def blocks(body):
    return text.read(turbohtml.parse(page(body))).blocks


def exported(source, *, repeated=True, asides=True, **controls):
    graph = sitegraph.crawl(source, keep_text=True, **controls)._graph
    lines = b"".join(page_text.chunks(graph, repeated=repeated, asides=asides)).splitlines()
    return {graph.crawl.scope.short(line["url"]): line for line in map(json.loads, lines)}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<h1>One</h1>two<p>three\n  four</p>five<hr>six", ["One", "two", "three four", "five", "six"]),
        ("<b>W</b>or<a href=x>d</a>s<!-- x -->mith<wbr>er&shy;y", ["Wordsmithery"]),
        ("a<br>b<img alt=no>c<svg><text>no</text></svg>d<input value=no>e", ["a b c d e"]),
        ("<table><tr><th>a<td>b<tr><td>c</table><ul><li>d<li>e<ol><li>f</ol>g</ul>", list("abcdefg")),
        ("<select><option>a<option>b</select><dl><dt>c<dd>d</dl>", list("abcd")),
        ("<a href=a>Home</a><a href=b>Shop</a><button>Yes</button><button>No</button>", ["Home Shop Yes No"]),
        ("<script>no</script><style>no</style><template>no</template><noscript>no</noscript>a", ["a"]),
        ("<p hidden>no<p style='display: none'>no</p><dialog>no</dialog><iframe>no</iframe>a", ["a"]),
        ("<details><summary>a</summary>b</details><p hidden=until-found>c", list("abc")),
        ("<ruby>漢<rp>(<rt>kan<rp>)</ruby>字&nbsp;&amp;", ["漢字 &"]),
        ("<pre>\nif a:\n    <b>b</b>()<br>c\n</pre>", ["if a:\n    b()\nc\n"]),
    ],
)
def test_blocks(body, expected):
    assert blocks(body) == expected


PARTING = ["<p>", "<br>", "<li>", "<img>", "<div>", "<hr>", "<h2>", "<pre>", "<button>", "<svg></svg>", "<dd>"]


@given(st.lists(st.tuples(st.sampled_from(PARTING), st.sampled_from(["<b>", "</b>", "<span>", "<em>", ""]))))
def test_no_words_are_welded_or_split(tags):
    body = "".join(f"{parting}wo{inline}rd" for parting, inline in tags)
    assert " ".join(blocks(body)).split() == ["word"] * len(tags)


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("It's a well-known fact - 3 times.", 6),
        ("我们喜欢园艺。", 3),
        ("コーヒーを飲む", 4),
        ("우리는 정원을 좋아한다", 3),
    ],
)
def test_words(sentence, words):
    assert list(word_counts([sentence])) == [words]


@pytest.mark.parametrize("parser", ["turbohtml", "html5lib"])
def test_keeping_text_leaves_the_links_alone(serve, parser):
    url = serve({"/": page("<p>Go<p hidden><a href=/a>a</a>", title="Home"), "/a": page("<pre>x\n y</pre>")})
    pages = exported(url, parser=parser)
    assert pages["/"] == {"url": url, "title": "Home", "words": 1, "blocks": ["Go"]}
    assert pages["/a"]["blocks"] == ["x\n y"]


def test_blocks_that_repeat_in_the_site_or_a_section(serve):
    paths = [f"/{section}/{n}" for section in ("docs", "blog", "shop") for n in range(5)]
    routes = {p: page(f"<nav>In {p[1:5]}</nav><p>About {p}<p>Shared by {p[-1]}<footer>Ours</footer>") for p in paths}
    pages = exported(serve({"/": links(*paths), **routes}), repeated=False)
    assert (pages["/docs/1"]["blocks"], pages["/docs/1"]["words"]) == (["About /docs/1", "Shared by 1"], 5)


def test_copies_of_a_page_keep_their_text(serve):
    pages = exported(serve({"/": links("/a", "/b", "/c"), "*": page("Same", title="x")}), repeated=False)
    assert pages["/b"]["blocks"] == ["Same"]


def test_asides_go_and_code_stays(serve):
    body = "<p>Sow (in May (or June)), then wait.[1][2] Call f(x)[0] :)<p>(All)<p>花（はな）です<pre>if (a) b</pre>"
    assert exported(serve({"/": page(body)}), asides=False)["/"]["blocks"] == [
        "Sow, then wait. Call f(x)[0] :)",
        "花です",
        "if (a) b",
    ]


def test_a_crawl_without_text_says_how_to_get_it(serve):
    graph = sitegraph.crawl(serve({"/": page("x")}), keep_pages=False)._graph
    with pytest.raises(OutputError, match="--keep-pages"):
        page_text.chunks(graph)


def test_only_a_page_with_nothing_to_offer_is_thin(serve):
    footer = "<footer><a href=/>Home</a><img src=/logo>" + "word " * 50 + "</footer><script src=/app></script>"
    bodies = {
        "/stub": "Coming soon",
        "/long": "many words " * 20,
        "/chinese": "我们喜欢园艺" * 12,
        "/listing": "<a href=/stub>a</a> <a href=/long>b</a> <a href=/photo>c</a>",
        "/photo": "A rose <img src=/rose>",
        "/contact": "Write to us <textarea></textarea>",
        "/map": "Find us <iframe src=https://maps.example/></iframe>",
        "/diagram": "Parts <svg><text>Stem</text></svg>",
        "/shell": "<div id=root></div>",
        "/noindex": "<meta name=robots content=noindex>Thank you",
        "/copy": "<link rel=canonical href=/long>A copy",
    }
    url = serve({"/": links(*bodies), **{path: page(body + footer) for path, body in bodies.items()}})
    thin = sitegraph.crawl(url, keep_text=True).audit().of("thin-page")
    assert [(f.url, f.detail) for f in thin.values()] == [(url + "stub", "2 words of its own")]
