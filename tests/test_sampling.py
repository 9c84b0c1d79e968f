"""A site is not asked for all its copies and forms, and no content is lost by that."""

import random
import time
from urllib.parse import parse_qs, urlsplit

import pytest
from sites import Reply, faults, links, page, redirect, urlset
from test_kinds import NOINDEX, PASSWORD, REVIEW, canonical, prose

import sitegraph

POSTS = [f"/post-{n}/" for n in range(30)]


def post(request):
    path = request.path.partition("?")[0]
    if path.endswith("/reviews/add/"):
        return page(REVIEW)
    if path not in POSTS:
        return Reply(status=404)
    views = (*(f"{path}?answer={n}" for n in range(4)), path + "reviews/add/")
    return links(*views, title=path, head=canonical(path), extra=prose(path) + f"<!-- {request.path} -->")


def blog(serve, more=None, also=()):
    return serve({"/": links(*POSTS, *also), "*": post, **(more or {})})


def test_copies_and_forms_are_sampled_named_and_counted(serve):
    url = blog(serve, {"/sitemap.xml": urlset("/lost"), "/lost": page()})
    site = sitegraph.crawl(url)
    copies, forms = (sum(word in path for path in url.paths) for word in ("answer", "reviews"))
    assert 4 <= copies <= 8 and forms == 4
    assert site._crawl.sampled == {"*?answer=*": 120 - copies, "*/reviews/add/": 26}
    assert sorted(site.skipped.values()) == ["utility"] * 26 + ["variant"] * (120 - copies)
    assert site.complete and "?answer=" in site.summary()
    assert [(each.check, each.url) for each in faults(site)] == [("orphan-page", url + "lost")]


def test_all_are_read_without_the_guards_and_by_a_mirror(serve):
    url = blog(serve)
    assert len(sitegraph.crawl(url, trap_guards=False)) == 181
    url = blog(serve)
    sitegraph.mirror(url, "copy")
    assert sum("answer" in path for path in url.paths) == 120


def test_the_sample_does_not_depend_on_timing_or_on_a_resume(serve):
    def slowly(request):
        time.sleep(random.random() / 100)
        return post(request)

    url = serve({"/": links(*POSTS), "*": slowly})
    samples = [set(sitegraph.crawl(url, concurrency=at_once)) for at_once in (1, 3, 16)]
    sitegraph.crawl(url, max_pages=33, save="cut.db")
    assert samples == [set(sitegraph.crawl(resume="cut.db", max_pages=1000))] * 3


def test_what_is_listed_or_called_content_is_never_left(serve):
    listed = [f"{path}?answer=1" for path in POSTS]
    url = blog(serve, {"/sitemap.xml": urlset(*listed)})
    sitegraph.crawl(url, kinds={"content": ["*answer=2"]})
    assert {*listed, *(f"{path}?answer=2" for path in POSTS)} <= set(url.paths)


def test_a_view_of_a_missing_page_is_still_checked(serve):
    url = blog(serve, also=["/gone/?answer=1"])
    assert [each.url for each in faults(sitegraph.crawl(url))] == [url + "gone/?answer=1"]


def test_a_view_that_is_the_shortest_way_to_its_page_is_read(serve):
    def route(request):
        path = request.path.partition("?")[0]
        return (
            links(f"/{int(path[1:]) % 40 + 1}", "/1?from=menu", title=path) if path[1:].isdigit() else Reply(status=404)
        )

    url = serve({"/": links("/1", *(f"/{n}?from=home" for n in range(1, 41))), "*": route})
    site = sitegraph.crawl(url)
    assert {site.pages[each].depth for each in site} == {0, 1}


@pytest.mark.parametrize("on_page", [1, 2])
def test_a_family_that_is_the_only_way_to_some_content_is_read(serve, on_page):
    def shop(request):
        query = parse_qs(urlsplit(request.path).query)
        if request.path.startswith("/item/"):
            return page()
        found = [f"/shop?filter={n}x" for n in range(40)]
        if "filter" in query:
            colour, is_last = query["filter"][0], on_page == 1 or "page" in query
            found.append(f"/item/{colour}" if is_last else f"/shop?filter={colour}&page=2")
        return links(*found, title="Shop", head=canonical("/shop"))

    site = sitegraph.crawl(serve({"/": links("/shop"), "*": shop}))
    assert sum("/item/" in url for url in site) == 40


def test_endless_filters_end_once_their_content_is_had(serve):
    def shop(request):
        if request.path.startswith("/item/"):
            return page()
        chosen = set(parse_qs(urlsplit(request.path).query).get("filter", []))
        others = ("/shop?" + "&".join(f"filter={f}" for f in sorted(chosen ^ {name})) for name in "abcdefghijklmnop")
        return links(*others, *(f"/item/{name}" for name in chosen), title="Shop")

    url = serve({"/": links("/shop"), "*": shop})
    site = sitegraph.crawl(url)
    assert (site.complete, sum("/item/" in each for each in site)) == (True, 16)
    assert len(url.paths) < 100


@pytest.mark.parametrize(
    "route",
    [
        lambda request: page(prose(request.path), title="Shop"),
        lambda request: page(request.path, title="Shop"),
        lambda request: page(prose(request.path), NOINDEX + canonical("/item")),
        lambda request: redirect("/new/" + request.path.partition("=")[2]) if "?" in request.path else page(),
        lambda _: Reply(status=404),
    ],
)
def test_pages_by_number_are_all_asked_for(serve, route):
    items = [f"/item?id={n}" for n in range(100)]
    url = serve({"/": links("/item", *items, title="Shop"), "/item": page(title="Shop"), "*": route})
    assert sitegraph.crawl(url).complete
    assert set(items) <= set(url.paths)


def test_one_value_that_is_content_is_found_among_copies(serve):
    def route(request):
        path, _, query = request.path.partition("?")
        if query == "tab=story":
            return page(prose(request.path))
        return links(*(f"{path}?tab={tab}" for tab in ("big", "small")), title=path, head=canonical(path), extra=query)

    url = serve({"/": links(*POSTS, "/post-7/?tab=story"), "*": route})
    assert url + "post-7/?tab=story" in sitegraph.crawl(url)


def test_a_wikis_machinery_is_not_followed_into_its_depths(serve):
    def wiki(request):
        if "?" in request.path:
            closed = '<meta name="robots" content="noindex,nofollow">'
            return links(request.path + "1", f"/user/{len(request.path)}", "https://other.example/", head=closed)
        return links(*(f"/w?action={action}&title={request.path}" for action in ("edit", "history")))

    url = serve({"/": links(*POSTS), "*": wiki})
    site = sitegraph.crawl(url)
    assert site.complete and len(site) < 45
    assert set(site.skipped.values()) == {"utility", "external"}


def test_a_page_that_only_a_view_links_to_is_read(serve):
    def route(request):
        name = request.path.partition("&")[0]
        return page(prose(name) + f"<!-- {request.path} -->", title=name)

    items = [f"/item?id={n}" for n in range(60)]
    url = serve({"/": links(*items[:-1], *(f"{item}&from=menu" for item in items)), "*": route})
    assert sitegraph.crawl(url).pages[url + "item?id=59&from=menu"].kind == "content"
    assert len(url.paths) < 75


@pytest.mark.parametrize("most", [redirect("/login", 302), redirect("/item", 302), page(PASSWORD, title="Log in")])
def test_one_public_item_is_found_among_those_for_members(serve, most):
    items = [f"/item?id={n}" for n in range(60)]
    pages = {"/item": page(), "/login": page(PASSWORD), "/item?id=7": page(prose(7))}
    url = serve({"/": links("/item", *items), **pages, "*": most})
    assert url + "item?id=7" in sitegraph.crawl(url)


@pytest.mark.parametrize("step", ["after=x{}y", "month=2024-{:02}"])
def test_a_list_is_followed_past_pages_whose_items_are_linked_elsewhere(serve, step):
    def route(request):
        if not request.path.startswith("/list"):
            return page()
        n = next((n for n in range(1, 13) if request.path.endswith(step.format(n))), 0)
        return links(f"/item/{n}", "/list?" + step.format(min(n + 1, 12)), title="List", head=canonical("/list"))

    url = serve({"/": links("/list", *(f"/item/{n}" for n in range(12))), "*": route})
    assert url + "item/12" in sitegraph.crawl(url)


def test_a_closed_search_page_may_be_the_only_list(serve):
    closed = '<meta name="robots" content="noindex,nofollow">'
    url = serve({"/": links("/search"), "/search": links("/job", head=closed), "/job": page()})
    assert url + "job" in sitegraph.crawl(url)


def test_a_failure_behind_the_sample_does_not_end_its_family(serve):
    def shop(request):
        if request.path.startswith("/item/"):
            return Reply(status=500)
        colour = request.path.partition("=")[2]
        found = [f"/item/{colour}"] if colour else [f"/shop?filter={n}x" for n in range(12)]
        return links(*found, title="Shop")

    url = serve({"/": links("/shop"), "*": shop})
    sitegraph.crawl(url, retries=0)
    assert len({path for path in url.paths if "/item/" in path}) == 12


def test_copies_are_spared_where_the_pages_themselves_have_a_query(serve):
    def forum(request):
        name, _, number = request.path.partition("=")
        topic = int(number) // 10 if name.endswith("p") else int(number)
        posts = (f"?p={topic * 10 + n}" for n in range(10))
        return links(*posts, title=f"Topic {topic}", head=canonical(f"?t={topic}"), extra=prose(topic) + number)

    url = serve({"/": links(*(f"/topic?{each}" for n in range(40) for each in (f"t={n}", f"p={n}9"))), "*": forum})
    site = sitegraph.crawl(url)
    assert sum(page.kind == "content" for page in site.pages.values()) == 41
    assert len(url.paths) < 60


@pytest.mark.parametrize(
    ("shape", "body", "head"),
    [
        ("action=info&id={}", prose, NOINDEX),
        ("action=info&id={}", str, NOINDEX.replace("noindex", "noindex,nofollow")),
        ("id={}", lambda n: f"{PASSWORD}<h1>Rose {n}</h1>", ""),
        ("show=item&id={}", lambda n: f'{PASSWORD}<img src="/{n}.png">', ""),
    ],
)
def test_items_that_look_like_tools_are_content(serve, shape, body, head):
    items = {f"/i.php?{shape.format(n)}": page(body(n), head, title="Shop") for n in range(20)}
    url = serve({"/": links(*items), **items})
    site = sitegraph.crawl(url, assets=False)
    assert url.short(each for each in site if site.pages[each].kind == "content") == sorted(["/", *items])


def shop_with_tails(serve, tail, rel=""):
    def route(request):
        number = request.path.split("/")[2]
        if request.path.endswith("/ajouter/"):
            return tail(number)
        return page(f'{prose(number)}<a {rel} href="avis/ajouter/">Avis</a>', title=f"Rose {number}")

    return serve({"/": links(*(f"/p/{n}/" for n in range(20))), "/entrer": page(PASSWORD), "*": route})


@pytest.mark.parametrize(
    ("tail", "rel", "asked"),
    [
        (lambda n: page(REVIEW, title=f"Rose {n}"), "", 4),
        (lambda _: redirect("/entrer", 302), "rel=nofollow", 4),
        (lambda _: redirect("/entrer", 302), "", 20),
        (lambda n: page(prose(n + "more")), "rel=nofollow", 20),
    ],
)
def test_forms_are_sampled_in_any_language(serve, tail, rel, asked):
    urls = [shop_with_tails(serve, tail, rel) for _ in range(2)]
    assert all(sitegraph.crawl(url, concurrency=at_once).complete for url, at_once in zip(urls, (1, 8), strict=True))
    one, other = ({path for path in url.paths if "ajouter" in path} for url in urls)
    assert one == other and len(one) == asked
