"""Parse errors: the harmful ones with their effect, and no word about what is right."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sites import Reply, links, page

import sitegraph
from sitegraph.parse.markup import MOST_ERRORS, errors_in

TWO_LINKS = '<a href="/a">a</a>\n<a href="/b">b</a>\n'
CANONICAL = '<link rel="canonical" href="/">'


def said(html):
    return [(error.line, error.message) for error in errors_in(html)]


def harm(html):
    return [(e.line, e.message, e.hidden_links, *e.lost_tags) for e in errors_in(html) if e.is_harmful]


@pytest.mark.parametrize(
    ("before", "after", "what", "hidden"),
    [
        ("<!-- menu ->", "", "comment", 2),
        ("<!-- menu", "<!-- end --><a href=/c>c</a>", "comment", 2),
        ("<textarea>", "", "<textarea>", 2),
        ("<TEXTAREA>", "<textarea></textarea>", "<textarea>", 2),
        ("<title>x<title>", "", "<title>", 2),
        ('<script src="x.js"/>', "<script>go()</script><a href=/c>c</a>", "<script>", 2),
        ("<script>go()", "<script src=/scripts/x.js></script>", "<script>", 2),
        ("<style>p {}", "", "<style>", 2),
        ('<iframe src="x"/>', "", "<iframe>", 2),
        ("<noscript>", "", "<noscript>", 2),
        ("<template>", "", "<template>", 2),
        ('<img alt="x>', "", "quote in <img>", 1),
        ("<img alt='x>", "", "quote", 2),
        ('<span class="x" ', "", "tag <span>", 1),
    ],
)
def test_what_swallows_links(before, after, what, hidden):
    html = page(f"{before}\n{TWO_LINKS}{after}")
    assert harm(html) == harm(html.replace("\n", "\r\n")) == [(3, f"an unclosed {what}", hidden)]
    assert len(errors_in(html)) == 1


@pytest.mark.parametrize(
    ("stray", "name"),
    [("<div></div>", "a stray <div>"), ("<img src=x>", "a stray <img>"), ("Warning", "stray text")],
)
def test_what_pushes_tags_out_of_the_head(stray, name):
    assert harm(page(head=f"\n{stray}{CANONICAL}")) == [(3, name, 0, "<title>", "<link rel=canonical>")]


def test_a_second_byte_order_mark_is_named():
    assert harm("\ufeff" + page()) == [(1, "a stray byte order mark", 0, "<title>")]


@pytest.mark.parametrize(
    "html",
    [
        page(TWO_LINKS + "<!-- the end"),
        page(f"<!-- <div>{TWO_LINKS}</div> <!-- /.old -->"),
        page(f"<!-- Not in winter {TWO_LINKS} <!-- a note --> -->"),
        f"<!DOCTYPE html><head><title>x</title>{CANONICAL}<div></div></head>",
        "<!DOCTYPE html><h1>No head</h1><title>x</title>",
        page('<a title="<b>say</b> <a href="x">hi</a>">x</a>'),
    ],
)
def test_an_error_with_no_effect_is_not_harmful(html):
    assert harm(html) == []


@pytest.mark.parametrize(
    "html",
    [
        page('Q & A, R&D <a href="?a=1&copy=2&b=3&region=4">x</a><!-- a -- b --->'),
        page("<select><button><selectedcontent></selectedcontent></button><option><img src=x>a<hr></select>"),
        page("<search><p>a</search><p>b<dialog><p>c</dialog><ruby><rb>a<rt>b</ruby>"),
        page("<table><template><tr><td>x</template><tr><td>y</table><ul><li>a<li>b</ul>"),
        page('<template><script>if (a<b) say("it\'s")</script></template>' + TWO_LINKS),
        page("<svg><title/><style/><path/><linearGradient></linearGradient></svg><br/><wbr/>" + TWO_LINKS),
        page(f"<!-- {TWO_LINKS} --><!--[if IE]>{TWO_LINKS}<![endif]--><iframe src=x>{TWO_LINKS}</iframe>"),
        page(f"<body><script>write(`{TWO_LINKS}<script src=x><\\/script>`)</script>"),
        page(f"<textarea>{TWO_LINKS}<textarea>&lt;/textarea></textarea><p data-tip='{TWO_LINKS}'>"),
        page(head=f"<noscript><img src=pixel></noscript><template><div></div></template>{CANONICAL}"),
        '<?xml version="1.0"?><!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "x.dtd"><title>x</title>',
        "google-site-verification: google1.html",
    ],
)
def test_what_is_right_today_is_no_error(html):
    assert said(html) == []


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<div><span></div>", "<span> is not closed before </div>"),
        ("<div><p><ul></ul></p></div>", "</p> matches no open element"),
        ("<div></body>", "<div> is not closed before </body>"),
        ("<div>", "<div> is never closed"),
        ("<a href=x><a href=y></a>", "<a> is inside another <a>"),
        ("<p id=a\nid=b>", "<p> has the same attribute twice"),
        ("&nosuch;", "&nosuch; is not a valid character reference"),
        ("&copy 2020", "&copy lacks its semicolon"),
        ("<table><div></div></table>", "<div> is in a table but in no cell"),
    ],
)
def test_plain_words(body, message):
    assert said(page(body)) == [(3, message)]


def test_errors_are_bounded_and_the_harmful_one_leads():
    errors = errors_in(page("</b>\n" * 5000 + "<!--" + TWO_LINKS))
    assert (len(errors), errors[0].line, errors[0].hidden_links, errors[1].line) == (MOST_ERRORS, 5003, 2, 3)


SOUP = [*"<>\"'=/&;-\n\0 x", "<!--", "-->", "<a href=x>", "&#", "<head>", "</head>", "<body>", "<frameset>", "<html>"]
SOUP += [f"<{end}{tag}>" for end in ("", "/") for tag in ("table", "select", "svg", "template", "title", "script", "b")]


@given(st.lists(st.sampled_from(SOUP), max_size=30).map("".join))
def test_any_soup_gets_errors_on_its_own_lines(html):
    assert all(1 <= error.line <= html.count("\n") + 1 and error.message for error in errors_in(html))


def test_a_template_fault_reads_the_same_on_every_page(serve):
    routes = {"/": links("/a", "/b", "/c", "/d"), "/a": page("</b>\n<textarea>" + TWO_LINKS)}
    routes["/b"] = page("<textarea>" + TWO_LINKS + "<a href=/c>c</a>")
    routes["/c"] = page(head=f"<img src=/>{CANONICAL}")
    routes["/d"] = Reply(page("<div/>"), type="application/xhtml+xml")
    url = serve(routes)
    found = [f for f in sitegraph.crawl(url, markup=True).audit().findings if "markup" in f.check]
    assert sorted((*url.short([f.url]), f.check, f.line, f.detail) for f in found) == [
        ("/a", "harmful-markup", 4, "an unclosed <textarea> hides up to 3 links"),
        ("/a", "markup-error", 3, "</b> matches no open element"),
        ("/b", "harmful-markup", 3, "an unclosed <textarea> hides up to 3 links"),
        ("/c", "harmful-markup", 2, "a stray <img> pushes <title> and <link rel=canonical> out of <head>"),
    ]
    assert not sitegraph.crawl(url).audit().of("markup-error")
