"""Findings, edits, advice and diffs are about content, and not about a site's lists, copies and forms."""

import pytest
from sites import Reply, links, page, redirect, urlset

import sitegraph

FORM = '<form><input name="user"><input type="password" name="word"></form>'
GONE = '<a href="/gone">our guide</a>'


def copy_of(path, *hrefs, extra=""):
    return links(*hrefs, title=f"Post {path}", head=f'<link rel="canonical" href="{path}">', extra=extra)


def post(path, copies, extra=""):
    """A post, and its copies for replying to comments."""
    replies = [f"{path}?replytocom={n}" for n in range(copies)]
    return {url: copy_of(path, "/", *replies, extra=f"<!-- {url} -->{extra}") for url in (path, *replies)}


def found(url, audit, check):
    return {url.short([each.url])[0]: url.short(each.sources) for each in audit.of(check).values()}


def test_a_copy_is_no_second_source_and_makes_no_template(serve):
    url = serve({"/": links("/a/", "/b/"), **post("/a/", 6, GONE), **post("/b/", 0, GONE)})
    audit = sitegraph.crawl(url, trap_guards=False).audit()
    assert found(url, audit, "broken-link") == {"/gone": ["/a/", "/b/"]}
    assert audit.edits[0].pages == 2 and "template" not in str(audit.edits[0])
    assert url + "a/?replytocom=1" not in audit.link_scores
    assert audit.bottlenecks == []


def test_a_menu_is_learnt_from_content(serve):
    pages = {f"/item{n}": links("/", extra=GONE) for n in range(6)}
    url = serve({"/": links(*pages, "/a/", extra=GONE), **pages, **post("/a/", 20)})
    edit = sitegraph.crawl(url, trap_guards=False).audit().edits[0]
    assert edit.place.startswith("in the template of 7 pages")


def test_what_only_a_form_links_to_is_no_error(serve):
    login = links("/", "/help", "/?p=12", "/a#nowhere", extra=FORM)
    url = serve({"/": links("/a", "/login"), "/a": links("/"), "/login": login, "/?p=12": redirect("/a")})
    audit = sitegraph.crawl(url).audit()
    assert [(each.check, each.severity, each.url) for each in audit.findings] == [
        ("broken-utility-link", "info", url + "help")
    ]


def test_a_tool_may_send_a_stranger_to_sign_in(serve):
    routes = {"/": links("/account", "/old", "/checkout"), "/account": redirect("/account/")}
    routes |= {"/account/": redirect("/login", 302), "/login": links("/", extra=FORM), "/checkout": Reply(status=403)}
    url = serve(routes | {"/old": redirect("/new"), "/new": links("/")})
    assert [(each.check, each.url) for each in sitegraph.crawl(url).audit().findings] == [
        ("redirected-link", url + "old")
    ]


def blog(second_page):
    return {
        "/": links("/blog/", "/tag/x/", "/about"),
        "/blog/": links("/blog/a/", "/blog/page/2/", title="Blog", extra=GONE),
        "/blog/page/2/": links("/blog/", "/blog/b/", title="Blog", extra=second_page),
        "/tag/x/": links("/blog/a/", extra=GONE),
        "/blog/a/": links("/blog/", extra=GONE),
        "/blog/b/": links("/blog/"),
        "/about": links("/blog/a/"),
    }


@pytest.mark.parametrize(("second_page", "others"), [("", []), ('<a href="/gone">mine</a>', ["/blog/page/2/"])])
def test_a_fault_in_an_excerpt_is_the_posts(serve, second_page, others):
    url = serve(blog(second_page))
    assert found(url, sitegraph.crawl(url).audit(), "broken-link") == {"/gone": ["/blog/a/", *others]}


def test_a_page_that_links_to_a_post_keeps_its_own_fault(serve):
    url = serve(blog("") | {"/about": links("/blog/a/", extra=GONE)})
    assert found(url, sitegraph.crawl(url).audit(), "broken-link") == {"/gone": ["/about", "/blog/a/"]}


def test_no_advice_is_given_on_lists_copies_and_forms(serve):
    lists = ["/blog/", *(f"/blog/page/{n}/" for n in range(2, 7))]
    routes = {path: links(*lists[n + 1 : n + 2], "/", title="Blog") for n, path in enumerate(lists)}
    routes |= {"/": links("/blog/", "/login", "/2020/01/"), "/2020/01/": links("/")}
    routes |= {"/login": page(FORM, title="Blog"), "/register": page(FORM)}
    url = serve(routes | {"/sitemap.xml": urlset("/", "/blog/", "/register")})
    audit = sitegraph.crawl(url, keep_text=True).audit()
    assert {each.url for each in audit.findings} <= {url + "blog/"}
    assert (audit.suggested_links, audit.unlinked, audit.has_no_orphans) == ([], [url + "register"], True)


def test_a_form_in_the_xml_sitemap_is_only_to_be_taken_out(serve):
    login = links("/", head='<meta name="robots" content="noindex">', extra=FORM)
    url = serve({"/": links("/login"), "/login": login, "/sitemap.xml": urlset("/", "/login")})
    [edit] = sitegraph.crawl(url).audit().edits
    assert edit.action.startswith("Take out of the XML sitemap: /login")


@pytest.mark.parametrize("status", [200, 404])
def test_a_red_link_is_broken_and_a_wikis_own_404s_are_not(serve, status):
    red, talk = (f"/w?title={name}&action=edit&redlink=1" for name in ("Kale", "Talk:Leek"))
    tabs = f'<nav><ul><li class="new"><a href="{talk}">Talk</a></li></ul></nav>'
    text = f'<div class="wiki-text"><p>See <a class="new" href="{red}">Kale</a>.</p></div>'
    article = links("/", "/Special:WhatLinksHere/Leek", extra=tabs + text)
    url = serve({"/": links("/Leek"), "/Leek": article, red: Reply(page("Write it"), status)})
    audit = sitegraph.crawl(url).audit()
    assert found(url, audit, "broken-link") == {red: ["/Leek"]}
    assert [each.severity for each in audit.findings] == ["error"]
    assert ("links to a page that does not exist" in audit.edits[0].action) == (status == 200)


def test_spared_copies_are_not_compared_and_do_not_keep_a_fault_open(serve):
    url = serve({"/": links("/a/"), **post("/a/", 30, GONE)})
    old = sitegraph.crawl(url, trap_guards=False)
    url.routes.update(post("/a/", 30))
    new = sitegraph.crawl(url)
    assert new.skipped
    diff = old.diff(new)
    assert [each.url for each in diff.fixed_findings] == [url + "gone"]
    assert (diff.gone, diff.cut_off, diff.other_changes, diff.not_compared) == ([], [], [], sorted(new.skipped))
    assert new.diff(old).added == []
    assert "2 -> 2 pages" in str(diff)


def test_a_fault_that_only_spared_copies_hold_is_not_fixed(serve):
    url = serve({"/": links("/a/"), **post("/a/", 30)})
    spared = min(sitegraph.crawl(url).skipped)
    url.routes["/" + spared.removeprefix(url)] += GONE
    diff = sitegraph.crawl(url, trap_guards=False).diff(sitegraph.crawl(url))
    assert (diff.fixed_findings, [each.url for each in diff.findings_not_compared["old"]]) == ([], [url + "gone"])


def test_a_diff_lists_content_and_counts_the_rest(serve):
    url = serve({"/": links("/a/"), **post("/a/", 1)})
    old = sitegraph.crawl(url)
    url.routes.update(post("/a/", 3))
    assert "2 -> 2 pages, no changes to content; 2 pages other than content changed" in str(
        old.diff(sitegraph.crawl(url))
    )
    url.routes.update({"/": links("/a/", "/b/"), **post("/b/", 1)})
    diff = old.diff(sitegraph.crawl(url, trap_guards=False))
    assert (diff.added, [cause.pages for cause in diff.causes]) == ([url + "b/"], [[url + "b/"]])


def test_a_page_is_not_deep_if_a_spared_filter_may_lead_to_it(serve):
    filters = [f"/shop/?filter={n}" for n in range(40)]
    lists = ["/shop/", *(f"/shop/?page={n}" for n in range(2, 6))]
    routes = {path: links(*lists[n + 1 : n + 2], f"/item{n}", *filters, title="Shop") for n, path in enumerate(lists)}
    routes |= {path: links("/item0", title="Shop", extra=f"<!-- {path} -->") for path in filters}
    routes |= {"/": links("/shop/", "/a"), "/a": links("/b"), "/b": links("/c"), "/c": links("/d")}
    url = serve(routes | {"*": lambda _: links("/")})
    old = sitegraph.crawl(url)
    assert url.short(old.audit().of("deep-page")) == ["/d"]
    url.routes["/" + min(old.skipped).removeprefix(url)] = links("/item4", title="Shop")
    whole = sitegraph.crawl(url, trap_guards=False)
    assert url.short(whole.audit().of("deep-page")) == ["/d", "/item2", "/item3"]
    assert whole.diff(old).depth_changes == whole.diff(old).new_findings == []
