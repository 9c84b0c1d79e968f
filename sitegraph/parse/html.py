"""What a page says about itself and where it links, as it was sent and, if it was rendered, as it became."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import chain, repeat
from operator import attrgetter
from typing import NamedTuple

import turbohtml
import webencodings
from turbohtml import Element, Node

from sitegraph.kinds import url_conventions
from sitegraph.model.link_columns import Links, add_links
from sitegraph.model.packing import pack
from sitegraph.model.page_facts import ANY_FRAGMENT, NO_SCRIPT, SANITISED
from sitegraph.model.signposts import NO_SIGNPOSTS
from sitegraph.parse import (
    details,
    guessed_urls,
    kind_signs,
    redirect_stubs,
    rendered,
    signposts,
    statements,
    weak_links,
)
from sitegraph.parse.link_rules import LineOf, links_in
from sitegraph.parse.resolver import Resolver
from sitegraph.parse.robots import directives
from sitegraph.parse.types import XHTML, Document, Reading, Rules
from sitegraph.urls import canonical
from sitegraph.words import single_spaced
lazy from sitegraph.parse import html5lib_tree

SELF_CLOSED = re.compile(rb"<(script|style|title|textarea|iframe|a)(\s[^<>]*)?/>")
_MAX_TITLE = 500


class _View(NamedTuple):
    """A page as it was sent, or as its scripts left it."""

    tree: Node
    encoding: str
    resolve: Resolver
    links: Links
    anchors: list[str]
    is_shell: bool


def read(document: Document, rules: Rules) -> Reading:
    sent = _as_sent(document, rules)
    return _read_rendered(sent, document, rules) if document.rendered else _facts_of(sent, document, rules)


def read_drawing(document: Document, rules: Rules) -> Reading:
    """The links of an SVG file. An HTML parser reads it as it reads one inside a page."""
    tree = turbohtml.parse(
        document.body, encoding=document.charset if webencodings.lookup(document.charset) else "utf-8"
    )
    facts, links = Reading(), links_in(tree, document, rules, attrgetter("source_line"))
    facts.targets = add_links(
        facts, links, Resolver(document.url, "utf-8", rules.query).all, obey_rel=rules.obey_nofollow
    )
    return facts


def read_details(document: Document, rules: Rules) -> Reading:
    """Only what `rules` asks for beyond the usual facts."""
    tree, encoding, _ = _parse(document, rules)
    if document.rendered:
        tree = _parse_rendered(document, rules)[0]
    facts = Reading()
    details.read_into(facts, tree, document, encoding, rules)
    return facts


def _parse_rendered(document: Document, rules: Rules) -> tuple[Node, str, LineOf]:
    return _parse(Document("", document.rendered.encode(errors="replace"), "", "utf-8"), rules)


def _as_sent(document: Document, rules: Rules) -> _View:
    tree, encoding, line_of = _parse(document, rules)
    links = links_in(tree, document, rules, line_of)
    is_shell = links.plain <= rendered.MOST_LINKS_OF_A_SHELL and rendered.is_shell(tree)
    resolve = Resolver(base_of(tree, document.url), encoding, rules.query)
    return _View(tree, encoding, resolve, links, _anchors(tree), is_shell)


def _read_rendered(sent: _View, document: Document, rules: Rules) -> Reading:
    tree, _, line_of = _parse_rendered(document, rules)
    resolve = Resolver(base_of(tree, document.url), sent.encoding, rules.query)
    links = rendered.merged(sent.links, links_in(tree, document, rules, line_of), resolve)
    anchors = list(dict.fromkeys(sent.anchors + _anchors(tree)))
    is_shell = sent.is_shell and rendered.is_shell(tree) and rendered.seen_text(tree) == rendered.seen_text(sent.tree)
    digest = rendered.digest_of(tree, _title(tree) or "", document.url)

    facts = _facts_of(_View(tree, sent.encoding, resolve, links, anchors, is_shell), document, rules)
    if not facts.redirect:
        facts.digest = digest
        facts.scripted = rendered.made_by_scripts(facts.targets, facts.roles, sent.links, resolve)
    return facts


def _facts_of(view: _View, document: Document, rules: Rules) -> Reading:
    """It may prune the tree."""
    tree, encoding, resolve, links, anchors, is_shell = view
    metas = tree.select("meta")  # one tag at a time comes from an index; several would walk the tree
    leaving = redirect_stubs.leaving_scripts(tree) if links.plain <= redirect_stubs.MOST_LINKS else []
    by_script = redirect_stubs.destination(leaving)
    # A script that is not understood may choose a page and an anchor for each fragment.
    is_unforeseeable = bool(leaving) and not by_script

    delay, href = redirect_stubs.refresh(document.refresh, metas)
    if href and (target := resolve(href)) and target != document.url:
        # With time to follow other links, a visitor is on a page that merely leads on by itself.
        if delay <= 1 or set(map(resolve, links.clicks())) <= {target}:
            return Reading(redirect=target, redirect_fragment="" if is_unforeseeable else _fragment(href))
        links.add(href, "refresh")
    if by_script and not document.rendered and (target := resolve(by_script)) and target != document.url:
        return Reading(redirect=target, redirect_fragment=_fragment(by_script), scripted=b"\1")

    marks = [ANY_FRAGMENT] if is_unforeseeable and not document.rendered else []
    if SANITISED in "".join(anchors) and not rendered.scripts_in(tree):
        marks.append(NO_SCRIPT)
    robots, googles = _directives(document.robots, metas, rules.robot)
    noindex = not (robots | googles).isdisjoint(("noindex", "none"))
    facts = Reading(noindex=noindex, anchors=pack(anchors + marks), is_shell=is_shell)
    if not document.take_links:
        return facts

    facts.title = _title(tree)
    for href in _guesses(tree) if rules.guess_urls else ():
        links.add(href, "guess")
    follow = not rules.obey_nofollow or robots.isdisjoint(("nofollow", "none"))
    facts.targets = add_links(
        facts, links, resolve.all, document.url, set(anchors), follow=follow, obey_rel=rules.obey_nofollow
    )
    source = document.rendered.encode(errors="replace") or document.body
    schema_types = statements.read_into(facts, tree, source, metas)
    if url_conventions.is_a_to_z_index(document.url):  # its lists are long, and say nothing of what lies under what
        facts.signposts = NO_SIGNPOSTS
    else:
        is_start = document.is_start
        facts.signposts = signposts.read(tree, source, anchors, links, resolve, facts.targets, is_start=is_start)
    facts.weak_links = weak_links.read(tree, document.url, links, resolve)
    page_signs = kind_signs.read(tree, source, metas, schema_types, facts.targets, resolve)
    page_signs.nofollow = not robots.isdisjoint(("nofollow", "none"))
    needs_gist = (
        document.take_gist
        or document.is_start
        or url_conventions.invites_doubt(document.url, facts.targets, page_signs)
    )
    details.read_into(facts, deepcopy(tree) if rules.keep_text and needs_gist else tree, document, encoding, rules)
    if needs_gist:
        facts.gist = kind_signs.gist(tree, document.url, resolve)
    facts.signs = pack(page_signs)
    return facts


def _parse(document: Document, rules: Rules) -> tuple[Node, str, LineOf]:
    body = document.body
    if document.content_type == XHTML:
        body = SELF_CLOSED.sub(rb"<\1\2></\1>", body)  # as HTML, <script/> would swallow the page
    declared = document.charset if webencodings.lookup(document.charset) else None  # unknown labels are ignored
    parsed = turbohtml.parse(body, encoding=declared, allow_declarative_shadow_roots=False)
    encoding = parsed.encoding or "utf-8"
    tree: Node = parsed
    line_of: LineOf = attrgetter("source_line")
    if rules.parser == "html5lib":
        tree, line_of = html5lib_tree.parse(body, encoding), html5lib_tree.line_of
    if tree.select("template"):
        tree.remove("template:not([shadowrootmode])")  # its content is outside the document
    return tree, encoding, line_of


def base_of(tree: Node, url: str) -> str:
    hrefs = (element.attr("href") for element in html_elements(tree, "base"))
    href = next((href for href in hrefs if href is not None), None)
    return url if href is None else canonical(href, url) or url


def _title(tree: Node) -> str | None:
    element = next(html_elements(tree, "title"), None)
    return (single_spaced(element.text)[:_MAX_TITLE] or None) if element else None


def html_elements(tree: Node, tag: str) -> Iterator[Element]:
    return (element for element in tree.select(tag) if not element.closest("svg, math, template"))


def _anchors(tree: Node) -> list[str]:
    ids = map(Element.attr, tree.select("[id]"), repeat("id"))
    return list(filter(None, chain(ids, map(Element.attr, tree.select("a[name]"), repeat("name")))))


def _directives(header: str, metas: list[Element], robot: str) -> Iterator[set[str]]:
    """What a page asks of us, and then of Google, whose index is the one that owners mean."""
    named = [((meta.attr("name") or "").lower(), meta) for meta in metas]
    for each in (robot, "googlebot"):
        contents = (meta.attr("content") or "" for name, meta in named if name in ("robots", each))
        yield directives("\n".join((header, *contents)), each)


def _fragment(href: str) -> str | None:
    return href.partition("#")[2] if "#" in href else None


def _guesses(tree: Node) -> Iterator[str]:
    handlers = (element.attr("onclick") or "" for element in tree.select("[onclick]"))
    return guessed_urls.urls_in("\n".join([*tree.strings, *handlers]))
