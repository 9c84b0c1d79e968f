"""Parents, headings, order and names from menus and tables of contents."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sitegraph.graph.hierarchy.by_urls import Folders
from sitegraph.graph.hierarchy.claims import Claim, Evidence
from sitegraph.graph.hierarchy.clues import Clues, Menu
from sitegraph.model.signposts import CLOSE, LINK, NOWHERE, OPEN

_FEWEST_HOLDERS = 3
_MOST_ACROSS = 0.1


class Entry(NamedTuple):
    page: int
    under: int | None  # the nearest page that it is nested in
    headings: tuple[str, ...]  # those between the two


class Menus:
    def __init__(self, clues: Clues, folders: Folders) -> None:
        self._clues, self._folders = clues, folders
        self._votes: dict[int, dict[int, int]] = defaultdict(Counter)
        #: For each page, the menus that have it, the foremost first, each with its entry there.
        self.entries: dict[int, list[tuple[Menu, Entry]]] = defaultdict(list)
        main = self._main_menu()
        #: The pages in the site's main menu.
        self.main = dict.fromkeys(entry.page for menu in main for entry in self._entries(menu))
        #: For each page, its place in the order of all the menus.
        self.rank: dict[int, int] = {}
        self._own: dict[int, list[Menu]] = defaultdict(list)  # those that only one page holds
        self._own_headings: dict[int, dict[int, tuple[str, ...]]] = {}
        self._holders: Counter[Entry] = Counter()
        for menu in dict.fromkeys([*main, *clues.on_start, *sorted(clues.menus, key=lambda each: -len(each.holders))]):
            if len(menu.holders) == 1:
                self._own[menu.holders[0]].append(menu)
            for entry in self._trusted_entries(menu):
                if entry.under is not None:
                    self._votes[entry.page][entry.under] += len(menu.holders)
                if entry not in self._holders:
                    self.entries[entry.page].append((menu, entry))
                    self.rank.setdefault(entry.page, len(self.rank))
                self._holders[entry] += len(menu.holders)
        self._main_pages_under = Counter(entry.headings for page in self.main for _, entry in self.entries[page][1:])

    def _trusted_entries(self, menu: Menu) -> list[Entry]:
        """None from a list such as "previous" and "next", whose words and order are those of one page."""
        is_on_start, is_shared = menu in self._clues.on_start, len(menu.holders) >= _FEWEST_HOLDERS
        if not (is_on_start or is_shared or LINK + OPEN in menu.shape):
            return []
        entries = self._entries(menu)
        if any(entry.under is not None for entry in entries):
            return entries if is_shared or not self._cuts_across_folders(entries) else []
        # The pages of a section's menu have that menu, though each may have its own entry opened.
        holding = len(set(menu.holders).intersection(entry.page for entry in entries))
        return entries if is_on_start or (is_shared and holding >= len(entries) / 3) else []

    def _main_menu(self) -> list[Menu]:
        """The start page's first whose pages most others link to. A short bar of extras may stand before it."""
        graph, common = self._clues.graph, []
        for menu in self._clues.on_start:
            pages = [entry.page for entry in self._entries(menu)]
            if sum(graph.inlinks[page] >= (len(graph.pages) - 1) / 2 for page in pages) > len(pages) / 2:
                common.append(menu)
        nested = [menu for menu in common[:2] if LINK + OPEN in menu.shape]
        return (nested or [menu for menu in common if len(menu.targets) > 2] or common)[:1]

    def _entries(self, menu: Menu) -> list[Entry]:
        clues, entries = self._clues, []
        targets, labels = iter(menu.targets), iter(menu.labels)
        around: list[tuple[int | None, tuple[str, ...]]] = [(None, ())]
        page, is_home, opened_by = NOWHERE, False, [""]
        for letter in menu.shape:
            under, headings = around[-1]
            if letter == OPEN:
                label = next(labels)
                if page != NOWHERE:
                    around.append((page, ()))
                else:
                    # Neither a letter of an index, nor an echo, nor a logo.
                    is_heading = len(label) > 1 and label != opened_by[-1] and not is_home
                    around.append((under, (*headings, label) if is_heading else headings))
                opened_by.append(label)
            elif letter == CLOSE:
                around.pop()
                opened_by.pop()
            else:
                page = clues.page_for(next(targets)) if letter == LINK else NOWHERE
                is_home = page == clues.graph.start
                if is_home or page not in clues.content:
                    page = NOWHERE
                elif page != under:
                    entries.append(Entry(page, under, headings))
        return _less_titles(entries)

    def _cuts_across_folders(self, entries: list[Entry]) -> bool:
        """As a tree of classes, or a page's "see also", does. Contents mostly agree with URLs."""
        folders, start = self._folders, self._clues.graph.start
        nested = [(entry.under, folders.parent(entry.page)) for entry in entries if entry.under is not None]
        across = sum(head is not None and head != start and not folders.holds(head, under) for under, head in nested)
        return across > _MOST_ACROSS * len(nested)

    def claims(self) -> Iterator[Claim]:
        """By majority, then by URL."""
        folders = self._folders
        for page in filter(self._votes.__contains__, self._clues.graph.pages):
            votes = self._votes[page]
            for parent in sorted(votes, key=lambda each: (-votes[each], not folders.holds(each, page))):
                # Translations and versions are each nested under the other, in the menu that switches them.
                if votes[parent] > 2 * self._votes.get(parent, {}).get(page, 0):
                    yield page, parent, Evidence.NESTED

    def is_shared(self, page: int) -> bool:
        """Whether a menu that several pages repeat has it."""
        return page in self.main or any(self._holders[entry] > 1 for _, entry in self.entries.get(page, ()))

    def headings(self, page: int, parent: int) -> tuple[str, ...]:
        """The words with no page that stand between the two."""
        entries = [entry for _, entry in self.entries.get(page, ())]
        # A side bar may repeat the main menu's pages under a title such as "Categories".
        if page in self.main and all(self._main_pages_under[entry.headings] > 1 for entry in entries[1:]):
            return entries[0].headings if entries and entries[0].under in (None, parent) else ()
        for entry in entries:
            if entry.headings and (entry.under == parent or (entry.under is None and self._holders[entry] > 1)):
                return entry.headings
        if parent not in self._own_headings:
            own = (entry for menu in self._own.get(parent, ()) for entry in self._entries(menu))
            self._own_headings[parent] = {entry.page: entry.headings for entry in own if entry.headings}
        return self._own_headings[parent].get(page, ())


def _less_titles(entries: list[Entry]) -> list[Entry]:
    """A heading over the whole of a menu, such as "Contents", is its title."""
    tops = [entry.headings for entry in entries if entry.under is None]
    shared = 0
    while tops and all(len(each) > shared and each[shared] == tops[0][shared] for each in tops):
        shared += 1
    if not shared:
        return entries
    return [entry._replace(headings=entry.headings[shared:]) if entry.under is None else entry for entry in entries]
