"""What each page is to the site's owner. When in doubt, it is content."""

import random
from pathlib import Path

import pytest
from sites import Reply, faults, links, page

import sitegraph

NOINDEX = '<meta name="robots" content="noindex">'
COMMENT = '<form><textarea name="comment"></textarea></form>'
REVIEW = '<form><input name="score"><textarea name="body"></textarea></form>'
PASSWORD = '<form><input name="nom"><input type="password" name="mdp"></form>'


def prose(seed, paragraphs=4):
    letters = random.Random(seed)
    return "".join(f"<p>{''.join(letters.choices('abcdefg ', k=90))}</p>" for _ in range(paragraphs))


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def teasers(*hrefs):
    return "".join(f'<article><h2><a href="{href}">More</a></h2>{prose(href, 1)}</article>' for href in hrefs)


def kinds(url, **controls):
    site = sitegraph.crawl(url, **controls)
    return {url.short([each])[0]: site.pages[each].kind for each in site}


def kind_of_last(serve, pages):
    home = links(*pages, title="Home")
    return kinds(serve({"/": home, "/post": page(prose("post")), **pages}))[list(pages)[-1]]


SHOES = links("/shoes?couleur=rouge", "/post", title="Shoes", extra=prose("shoes", 1))
ROSE = page(prose("rose"), title="Rose")
NOT_CONTENT = {
    "reply copy": ("variant", {"/a": ROSE, "/a?x=7": page(prose("rose") + "7", canonical("/a"), "Rose")}),
    "copy under another path": ("variant", {"/a": ROSE, "/b/a": page(prose("rose") + "!", canonical("/a"), "Rose")}),
    "print view": ("variant", {"/a/": ROSE, "/a/print/": page(prose("rose") + "!", title="Rose")}),
    "attachment": ("variant", {"/a/": ROSE, "/a/photo/": page('<body class="attachment single-attachment">')}),
    "sort order": ("variant", {"/list": page(title="All"), "/list?orderby=price": page(title="All, by price")}),
    "facet in French": ("variant", {"/shoes": SHOES, "/shoes?couleur=rouge": SHOES + teasers("/post")}),
    "second facet in the title": (
        "variant",
        {"/s?c=red": links("/s", title="Red shoes"), "/s?c=red&f=wide": links("/s", title="Wide red shoes")},
    ),
    "facet by number": (
        "variant",
        {"/s": links("?m=1", "?t=1", "?t=2", title="All"), "/s?m=1": links("?m=1&t=1", "?m=1&t=2", title="All")},
    ),
    "link to one answer": ("variant", {"/t?id=1": ROSE, "/t?id=1&antwort=5": ROSE + "5"}),
    "old revision": ("variant", {"/w?title=A&oldid=3": page(prose("old"), NOINDEX)}),
    "first page again": ("variant", {"/b/": page(title="Blog"), "/b/?page=1": page("1", title="Blog")}),
    "later page": ("pagination", {"/b/": page(title="Blog"), "/b/page/2/": page(prose(2), title="Blog, page 2")}),
    "offset": ("pagination", {"/t?t=5": ROSE, "/t?t=5&start=20": page(prose(2), title="Rose")}),
    "later page in Polish": (
        "pagination",
        {"/b": page(title="Blog"), "/b?strona=2": page('<a href="/b">1</a>' + prose(2), title="Blog, strona 2")},
    ),
    "tag": ("archive", {"/tag/red/": page(teasers("/post", "/post?", "/"))}),
    "tag with cards": ("archive", {"/tags/red/": page(teasers("/post", "/post?", "/").replace("article", "div"))}),
    "month": ("archive", {"/2024/05/": page(teasers("/post"))}),
    "plain tag": ("archive", {"/?tag=red": page(teasers("/post"))}),
    "tag by its template": ("archive", {"/temat/red/": page('<body class="archive tag">' + prose(1))}),
    "member": ("archive", {"/member/profile/4/": page(prose(1))}),
    "basket": ("utility", {"/basket/": page("Your basket is empty.")}),
    "log-in in French": ("utility", {"/mon-espace": page(PASSWORD)}),
    "review form in French": ("utility", {"/a/": ROSE, "/a/avis/ajouter/": page(prose("rose") + REVIEW, title="Rose")}),
    "reply form": ("utility", {"/a/": ROSE, "/a/post/create/": page("<h1>Rose</h1>" + prose(1) + REVIEW)}),
    "history": ("utility", {"/w?id=a&do=revisions": page(prose(1), NOINDEX)}),
    "special page in German": ("utility", {"/wiki/Spezial:Suche": page(prose(1))}),
    "PrestaShop's filter": (
        "variant",
        {"/3-art": page(title="Art"), "/3-art?q=Size-S": page("S", NOINDEX + canonical("/3-art"), "Art")},
    ),
    "Drupal's second page": (
        "pagination",
        {"/b": links("/", title="Blog"), "/b?page=1": links("/post", title="Blog")},
    ),
    "later page in Chinese": ("pagination", {"/b/": page(title="博客"), "/b/page/2/": page(title="博客 第2页")}),
    "Blogger's label": ("archive", {"/search/label/Roses": page(teasers("/post"))}),
    "XenForo's member": ("archive", {"/members/ann.12/": page(prose(1))}),
    "SMF's print view": ("variant", {"/i.php?action=printpage;topic=5.0": page(prose(1), NOINDEX)}),
    "SMF's profile": ("utility", {"/i.php?action=profile;u=5": page(prose(1), NOINDEX)}),
    "form that products have too": (
        "utility",
        {**{f"/{name}": page(REVIEW) for name in "abc"}, "/password-reset/": page(prose(1, 1) + REVIEW)},
    ),
    "results": ("utility", {"/?s=rose": page(teasers("/post"), NOINDEX)}),
}
CONTENT = {
    "post by number": {"/?p=2": page(prose(2) + '<a rel="prev" href="/?p=1">Older</a>', title="Rose, Home")},
    "page by number": {"/?page=12": page(prose(12), title="Prices")},
    "one title throughout": {"/item": page(title="Home"), "/item?id=5": page("Item 5", title="Home")},
    "the same by name": {"/item": page(title="Home"), "/item?name=rose": page(prose(1, 1), title="Home")},
    "wrong canonical": {"/a": page(prose(1), canonical("/"), "Hire")},
    "one canonical for all": {"/item": page(title="Items"), "/item?id=5": page(prose(5), canonical("/item"), "Rose")},
    "noindex page": {"/?page_id=5": page(prose(5), NOINDEX)},
    "manual on logging in": {"/docs/": page(), "/docs/login/": page(prose(1) + PASSWORD)},
    "manual on a tag": {"/tags/if/": page(prose(1))},
    "firm's history": {"/history/": page("Since 1901.")},
    "the same by query": {"/?action=history": page(prose(1))},
    "contact page": {"/contact/": page(REVIEW)},
    "post with comments": {"/a": page(COMMENT), "/b": page(COMMENT), "/c": page(COMMENT), "/new/": page(COMMENT)},
    "category": {"/category/news/": page(teasers("/post"))},
    "chapter": {"/book/": page(title="Book"), "/book/2/": page(prose(2), title="Spring, Book")},
    "translation": {"/a": links("/a?lang=de", title="Rose", extra=prose(1)), "/a?lang=de": ROSE + links("/a")},
    "numbered pages": {"/page1.html": page(title="Page 1"), "/page2.html": links("/page1.html", title="Page 2")},
    "numbered products": {"/s/": page(title="Shop"), "/s/p100": page(title="Rose, Shop")},
    "landing page": {"/shoes": SHOES, "/shoes?couleur=rouge": SHOES.replace("Shoes", "Shoes, rouge")},
    "page by number with the site's name": {"/?page=3": page(prose(3), title="Prices, Home")},
    "one title and canonical for all": {
        "/news": links("?n=5", title="News"),
        "/news?n=5&hash=c4": page(prose(5), canonical("/news"), "News"),
    },
    "the same with only a picture": {
        "/photo": links("?id=5", title="Photos"),
        "/photo?id=5": page('<img src="/5.png">', canonical("/photo"), "Photos"),
    },
    "the same by name, from a sorted list": {
        "/photo": links("?of=rose&sort=date", title="Photos"),
        "/photo?of=rose&sort=date": page('<img src="/5.png">', canonical("/photo"), "Rose, Photos"),
    },
    "log-in box under one title": {f"/p?n=x{n}": page(PASSWORD + prose(n, 1), title="Shop") for n in range(4)},
    "one description for all": {f"/item?id={n}": page(f"{prose('terms')}<p>No. {n}", title="Shop") for n in range(5)},
    "thread that a shorter copy names": {
        "/t?p=1": page(prose(1) + "1", canonical("/t?t=1"), "Rose"),
        "/t?t=1": page(prose(1), canonical("/t?t=1"), "Rose"),
    },
    "category behind index.php": {
        "/index.php": page("!", canonical("/"), "Home"),
        "/index.php?path=20": page(teasers("/post"), title="Shoes"),
    },
    "product by its action": {"/i.php?action=info&id=5": page(prose(1, 1) + REVIEW)},
    "Drupal's path with a form": {"/?q=node/3": page(prose(1, 1) + REVIEW)},
    "list by its action": {"/i.php?c=news&action=index": page(teasers("/post"))},
    "products with their section's title": {
        "/shop/": page(title="Shop"),
        **{f"/shop/{name}": page(prose(name) + REVIEW, title="Shop") for name in "abc"},
    },
    "log-in box on every inner page": {f"/p?id={n}": page(PASSWORD) for n in range(4)},
    "wicker basket": {"/shop/basket/": page(REVIEW, '<meta property="og:type" content="product">')},
    "French trainers": {
        **{f"/c/{name}/": page(REVIEW) for name in "abc"},
        "/c/basket/": page(REVIEW + teasers(*(f"/shoe-{n}" for n in range(12)))),
    },
    "French research": {"/recherche/equipes/": page(teasers("/post"))},
    "bank's accounts": {"/accounts/savings/": page(prose(1) + REVIEW)},
    "post number 404": {"/405.html": page(), "/404.html": page()},
    "gift tag": {"/products/gift-tag": page(prose(1, 1))},
    "steel profile": {"/profiles/beam-200": page(prose(1))},
    "user's manual by version": {"/user/1.0/install.html": page(prose(1))},
    "short page for users": {"/users/install.html": page(prose(1, 1))},
    "folder of files": {"/files": page(title="Files"), "/files?dir=minutes": page(title="Files in minutes")},
    "order of insects": {"/taxa": page(title="All taxa"), "/taxa?order=Diptera": page(prose(1, 1), title="Flies")},
    "Drupal's path": {"/?q=node/12": page(prose(12))},
}


@pytest.mark.parametrize("case", NOT_CONTENT)
def test_what_is_not_content(serve, case):
    kind, pages = NOT_CONTENT[case]
    assert kind_of_last(serve, pages) == kind


@pytest.mark.parametrize("case", CONTENT)
def test_what_only_looks_like_it_is_content(serve, case):
    assert kind_of_last(serve, CONTENT[case]) == "content"


def test_on_a_site_that_is_all_noindex_that_is_no_sign(serve):
    url = serve({"/": links("/?action=history", head=NOINDEX), "/?action=history": page(prose(1), NOINDEX)})
    assert set(kinds(url).values()) == {"content"}


def test_the_user_has_the_last_word(serve):
    url = serve({"/": links("/basket/", "/a"), "/basket/": page(), "/a": page()})
    found = kinds(url, kinds={"content": ["/basket/"], "utility": ["/a$"]})
    assert found == {"/": "content", "/basket/": "content", "/a": "utility"}


@pytest.mark.parametrize(
    ("href", "mark"),
    [("/w?title=B&action=edit&redlink=1", "new"), ("/wiki?id=b", "wikilink2"), ("/wiki/B", "missing wiki")],
)
def test_a_red_link_is_broken_whatever_it_answers(serve, href, mark):
    tab = f'<nav><a class="{mark}" href="{href.replace("=", "=Talk:", 1)}?">Talk</a></nav>'
    url = serve({"/": page(f'{tab}<p>A wiki on <a class="{mark}" href="{href}">B</a>'), "*": lambda _: page(prose(1))})
    site = sitegraph.crawl(url)
    assert [(url.short([each.url])[0], each.check) for each in faults(site)] == [(href, "broken-link")]
    assert [site.pages[each].kind for each in site] == ["content", "utility"]


def test_a_special_list_with_no_rows_is_no_broken_link(serve):
    url = serve({"/": links("/wiki/Special:WhatLinksHere/A", "/login"), "*": Reply(status=404)})
    assert url.short([each.url for each in faults(sitegraph.crawl(url))]) == ["/login"]


def test_the_error_page_is_not_drawn_but_its_faults_are_errors(folder):
    lost = links("/gone.html", title="Page not found", extra='<img src="/gone.png" alt="">')
    site = sitegraph.crawl(folder({"index.html": links("a.html"), "a.html": page(), "404.html": lost}))
    assert site.pages["/404.html"].kind == "utility" and any(url.endswith("/404.html") for url in site)
    assert [each.url.rpartition("/")[2] for each in site.audit().failures("error")] == ["gone.html", "gone.png"]
    assert not [each for each in site.audit().findings if each.url.endswith("/404.html")]
    site.draw("map.svg")
    assert "Page not found" not in Path("map.svg").read_text()
