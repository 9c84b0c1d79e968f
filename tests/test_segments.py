"""Which sort each page is of."""

import pytest
from sites import links, page

import sitegraph
from sitegraph import Sitemap
from sitegraph.graph.segments import segments_of


def segments(site):
    graph = site._graph
    short = {page: graph.crawl.scope.short(graph.crawl.urls[page]) for page in graph.pages}
    return {short[page]: segments_of(graph).of(page) for page in graph.pages}


@pytest.mark.parametrize(
    "expected",
    [
        {"/blog/": "pages", "/blog/hello/": "posts", "/2024/05/older": "posts", "/blog/tag/tea/": "tags"},
        {"/collections/hats": "collections", "/collections/hats/products/cap": "products", "/about": "pages"},
        {"/shop/hats/": "categories", "/shop/hats/cap": "products", "/product-category/hats/": "categories"},
        {"/?p=12": "posts", "/?page_id=2": "pages", "/?cat=3": "categories", "/?tag=tea": "tags"},
        {"/2024/05/": "months", "/?m=202406": "months"},
        {"/viewtopic.php?f=1&t=2": "topics", "/viewforum.php?f=1": "forums", "/i.php?product_id=4": "products"},
        {"/wiki/Owl": "articles", "/wiki/Category:Birds": "categories", "/w.php?title=Category:Fish": "categories"},
        {"/product-12.html": "products", "/product-care.html": "pages", "/de/produkt/hut": "produkte"},
        {f"/{language}/paseos/{n}": "paseos" for language in ("es", "en") for n in "ab"},
        {f"/retket/{n}": "retket pages" for n in "abc"} | {"/few/a": "pages", "/few/b": "pages"},
        {"/api/java/awt/event/Key": "pages", "/fr/docs/events/fair": "events"},
        {f"/index.php/retket/{n}": "retket pages" for n in "abc"},
        dict.fromkeys([f"/guide/{path}" for path in ("a", "b", "c", "a/a", "a/b", "b/a")], "pages"),
    ],
)
def test_by_urls(expected):
    assert segments(Sitemap.from_links({"/": list(expected)})) == {"/": "pages"} | expected


def test_by_what_pages_say_of_themselves(serve):
    def marked(classes="", og="", schema=""):
        head = f'<meta property="og:type" content="{og}">' if og else ""
        data = f'<script type="application/ld+json">{{"@context": "https://schema.org", "@type": "{schema}"}}</script>'
        return page(f'<body class="single-sidebar {classes}">', head + data)

    said = {
        "/a": (marked("single single-post single-format-standard category-tea", "article"), "posts"),
        "/b": (marked("page page-products", "article"), "pages"),
        "/c": (marked("archive category category-tea"), "categories"),
        "/d": (marked("single-case-study"), "case studies"),
        "/e": (marked("catalog-product-view"), "products"),
        "/f": (marked(og="product"), "products"),
        "/g": (marked(schema="DiscussionForumPosting"), "topics"),
        "/h": (marked("class-declaration-page"), "classes"),
        "/shop/Owl": (marked("mediawiki"), "articles"),
        "/i": (marked(og="article"), "articles"),
    }
    home = links(*said, extra='<body class="single-sidebar">')
    site = sitegraph.crawl(serve({"/": home} | {path: body for path, (body, _) in said.items()}))
    assert segments(site) == {"/": "pages"} | {path: name for path, (_, name) in said.items()}


def test_the_user_has_the_last_word_and_the_first_match_wins():
    Sitemap.from_links({"/": ["/blog/a", "/blog/tea-1", "/blog/tea-2", "/gone"]}, statuses={"/gone": 404}).save("a.db")
    graph = sitegraph.load("a.db", segments={"tastings": "tea-2", "notes": ["tea", "/gone"]})._graph
    found = {
        name: [graph.crawl.scope.short(graph.crawl.urls[p]) for p in pages]
        for name, pages in segments_of(graph).pages.items()
    }
    assert found == {"tastings": ["/blog/tea-2"], "notes": ["/blog/tea-1"], "posts": ["/blog/a"], "pages": ["/"]}
