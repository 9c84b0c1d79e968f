"""Places a link: in its page's own file or what that includes, or else in the one other file that could hold it."""

import os
import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from urllib.parse import unquote

from sitegraph.model.crawl import Crawl
from sitegraph.model.links import Link
from sitegraph.sources.matching import Grade, Likeness, grade, pair
from sitegraph.sources.mentions import FILE_TAG, Form, Mention, includes_in, may_include, mentions_in
from sitegraph.sources.names import address_of
from sitegraph.sources.origin import Origin
from sitegraph.sources.pages import PageFiles
from sitegraph.sources.roots import Roots
from sitegraph.sources.tree import MOST_ENTRIES, PROSE, STYLES, Tree, ending_of

_WORD = re.compile(r"[a-z0-9]+")
_NO_CLUES = frozenset(("html", "htm", "index", "readme", "md"))
_SNIPPET_OR_MENU = re.compile(r"(?:^|/)(?:_[^/]+$|SUMMARY\.|_?(?:includes?|partials|snippets|shortcodes|shared)/)")
_DEEPEST_INCLUDE = 4
_LINKS_IN_AN_EXCERPT = 6


class Placer:
    def __init__(self, crawl: Crawl, roots: Roots, built: Path | None) -> None:
        self._crawl, self._tree = crawl, Tree(roots, built)
        self._pages = PageFiles(crawl, self._tree)
        self._placed: dict[tuple[Link, int], Mention | None] = {}
        self._elsewhere: dict[tuple[object, ...], list[tuple[Likeness, Mention]]] = {}
        # Each is worked out once, and lasts as long as this does.
        self._mentions = cache(self._mentions_in)
        self._includes = cache(self._includes_in)
        self._shared_with = cache(self._shared_files_with)
        self._whole = cache(self._whole_text)
        self._paths = cache(self._paths_of)
        self._links = cache(crawl.links_on)
        self._paired = cache(self._pair)

    @property
    def problem(self) -> str | None:
        if self._tree.is_too_large:
            return f"it holds over {MOST_ENTRIES:,} files"
        return None if self._pages.of_page else "no page could be traced to a file in it"

    def origin(self, link: Link, twin: int = 0) -> Origin | None:
        """`twin` tells apart the links that are equal in every field, line included: it counts from 0."""
        if (link, twin) not in self._placed:
            self._placed[link, twin] = self._place(link, twin)
        if mention := self._placed[link, twin]:
            file, name = self._paths(mention.file)
            return Origin(file, mention.line, name)
        return None

    def _place(self, link: Link, twin: int) -> Mention | None:
        page = self._crawl.urls.ids.get(link.source, -1)
        if page not in self._crawl.records:
            return None
        own = self._own(page, link)
        if own and (place := self._place_among_links(page, link, twin)) in own:
            return own[place]

        found = self._shared(page, link)
        if not found:
            return self._quoted(page, link)
        if len({(mention.file, mention.line) for mention in found}) == 1:
            return found[0]
        if len({mention.file for mention in found}) == 1 and found[0].text:  # one template keeps their order
            places = [place for place in self._alike(page, link) if place not in own]
            if len(places) == len(found) and (place := self._place_among_links(page, link, twin)) in places:
                return found[places.index(place)]
        return None

    def _own(self, page: int, link: Link) -> dict[int, Mention | None]:
        """What the page's own file made of its links that resemble this one, by their places."""
        if self._may_hold(page, _clue(link.href)):
            return self._paired(page, self._pages.of_page[page], address_of(link.href).key, link.kind)
        return {}

    def _quoted(self, page: int, link: Link) -> Mention | None:
        """A list of posts shows the opening of each, links and all, next to a link to the post."""
        targets, target = self._crawl.records[page].target_ids, self._crawl.urls.ids.get(link.target, -1)
        if target not in targets or not link.text:
            return None
        at, clue = targets.index(target), _clue(link.href)
        found: set[Mention | None] = set()
        for post in targets[max(0, at - _LINKS_IN_AN_EXCERPT) : at + _LINKS_IN_AN_EXCERPT]:
            if post != page and self._may_hold(post, clue) and (own := self._own(post, link)):
                written = [own.get(place) for place in self._alike(post, link)]
                # If the post has one that its author did not write, this may be the template's too.
                found.update(written[:1] if all(written) else [None])
        return found.pop() if len(found) == 1 else None

    def _alike(self, page: int, link: Link) -> list[int]:
        links = enumerate(self._links(page))
        key, label = address_of(link.href).key, (link.text, link.kind)
        return [place for place, each in links if (each.text, each.kind) == label and address_of(each.href).key == key]

    def _place_among_links(self, page: int, link: Link, twin: int) -> int:
        places = [place for place, each in enumerate(self._links(page)) if each == link]
        return places[twin] if twin < len(places) else -1

    def _pair(self, page: int, file: str, key: str, kind: str) -> dict[int, Mention | None]:
        mentions = self._expanded(file, ())
        if not self._includes(file):  # so nothing uses them
            mentions = [mention for mention in mentions if mention.form is not Form.DEFINITION]
        if all(mention.address.key != key for mention in mentions):
            return {}
        return pair(self._links(page), mentions, key, kind, self._is_named)

    def _shared(self, page: int, link: Link) -> list[Mention]:
        """The best fits in the files that are no page's own: templates, configs, data, styles and snippets."""
        is_in_style = link.source.partition("?")[0].endswith(".css")
        question = (link.href, link.target, link.text, link.kind, is_in_style)
        if question not in self._elsewhere:
            self._elsewhere[question] = list(self._fits_elsewhere(link, is_in_style))
        fits = [
            (likeness, mention)
            for likeness, mention in self._elsewhere[question]
            if _serves_other_pages(mention.file) or self._pages.may_be_of(page, mention.file)
        ]
        best = max((likeness for likeness, _ in fits), default=None)
        return [mention for likeness, mention in fits if likeness is best]

    def _fits_elsewhere(self, link: Link, is_in_style: bool) -> Iterator[tuple[Likeness, Mention]]:
        """Each with the likeness of its text alone: a template may complete one address and leave another be."""
        key = address_of(link.href).key
        for file in self._shared_with(_clue(link.href)) if key else ():
            if (ending_of(file) in STYLES) == is_in_style:
                for mention in self._mentions(file):
                    fit = grade(link, mention, self._is_named) if mention.address.key == key else None
                    if fit and self._is_enough_alone(link, mention, fit):
                        yield fit.text, mention

    def _is_enough_alone(self, link: Link, mention: Mention, fit: Grade) -> bool:
        """Nothing ties such a file to the page, so a hyperlink's text must agree, unless it is a site-wide setting."""
        if link.kind != "hyperlink" or not link.text:
            return True
        if mention.text:
            return fit.text is Likeness.SAME
        if fit.text is not Likeness.POSSIBLE:
            return True
        home = self._crawl.chain(self._crawl.start)[-1]
        return fit.address is Likeness.SAME and home in self._crawl.records and bool(self._alike(home, link))

    def _is_named(self, url: str, names: tuple[str, ...]) -> bool:
        page = self._crawl.urls.ids.get(url)
        return page is not None and self._pages.is_named(self._crawl.chain(page)[-1], names)

    def _expanded(self, file: str, within: tuple[str, ...]) -> list[Mention]:
        """A file's mentions, with those of each file that it includes in their place."""
        parts = [(mention.at, [mention]) for mention in self._mentions(file)]
        seen = {file, *within}
        for at, other in self._includes(file) if len(within) < _DEEPEST_INCLUDE else ():
            if other not in seen:
                parts.append((at, self._expanded(other, (*within, file))))
                if within:  # only the page itself may repeat one, or the work could multiply at each level
                    seen.add(other)
        return [mention for _, part in sorted(parts, key=lambda part: part[0]) for mention in part]

    def _may_hold(self, page: int, clue: bytes) -> bool:
        if page not in self._pages.of_page:
            return False
        text, names_files = self._whole(self._pages.of_page[page])
        return names_files or clue in text

    def _whole_text(self, file: str) -> tuple[bytes, bool]:
        """With all that it includes, in lower case; and whether tags there make URLs that it does not spell."""
        text, files = self._tree.lower_case(file), [file]
        if may_include(text):
            for each in files:
                files += {other for _, other in self._includes(each)}.difference(files)
            text = b"\n".join(map(self._tree.lower_case, files))
        return text, b"{" in text and any(FILE_TAG.search(self._tree.text(each)) for each in files)

    def _mentions_in(self, file: str) -> list[Mention]:
        return list(map(self._with_url, mentions_in(file, self._tree.text(file))))

    def _with_url(self, mention: Mention) -> Mention:
        if mention.names_file and (url := self._pages.url_of(mention.address.names)):
            return mention._replace(address=mention.address._replace(names=address_of(url).names))
        return mention

    def _includes_in(self, file: str) -> list[tuple[int, str]]:
        if not may_include(self._tree.lower_case(file)):
            return []
        found = ((at, self._tree.find(path, file)) for at, path in includes_in(file, self._tree.text(file)))
        return [(at, other) for at, other in found if other]

    def _shared_files_with(self, clue: bytes) -> list[str]:
        return [file for file, text in self._shared_texts.items() if clue in text]

    @cached_property
    def _shared_texts(self) -> dict[str, bytes]:
        own = set(self._pages.of_page.values())
        return {file: self._tree.lower_case(file) for file in self._tree.files if file not in own}

    def _paths_of(self, file: str) -> tuple[str, str]:
        path = os.path.normpath(self._tree.project / file)
        try:
            shown = os.path.relpath(path).replace(os.sep, "/")
        except ValueError:  # on another drive
            return Path(path).as_posix(), file
        return shown, file if shown.startswith("../") else shown


@lru_cache(maxsize=1 << 12)
def _clue(href: str) -> bytes:
    """A word that a file must hold to have made this href, so that the others need not be parsed."""
    path, _, fragment = href.partition("#")
    names = [fragment, *reversed(address_of(path).path.split("/"))]
    words = ([word for word in _WORD.findall(unquote(name).lower()) if word not in _NO_CLUES] for name in names)
    return max(next(filter(None, words), [""]), key=len).encode()


def _serves_other_pages(file: str) -> bool:
    """Prose that is no page is mostly drafts and READMEs, whose links are copies of those in the site."""
    return ending_of(file) not in PROSE or bool(_SNIPPET_OR_MENU.search(file))
