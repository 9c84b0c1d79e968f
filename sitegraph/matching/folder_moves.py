"""Where folders went, learnt from the pages whose new places are clear."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from sitegraph.matching.spelling import Path, shared_start

_MOST_WAYS = 8  # in which a folder's pages are followed


class FolderMoves:
    """Each answer gives folders, with the share of pages that went there."""

    def __init__(self, pairs: Mapping[Path, Path], unpaired: Iterable[Path]) -> None:
        """`pairs` are the old and new paths of pages. One that stayed says that its folder did."""
        self._pairs = pairs
        went: dict[Path, Counter[Path]] = defaultdict(Counter)
        for old, new in pairs.items():
            for left, entered in _moves(old, new):
                went[left][entered] += 1
        self._ways = {left: ways.most_common(_MOST_WAYS) for left, ways in went.items()}
        # A few namesakes among many pages that have not turned up are there by chance.
        self._pages = Counter(_general(path[:-1]) for path in unpaired)
        self._pages.update({left: ways.total() for left, ways in went.items()})

    def of(self, path: Path) -> dict[Path, float]:
        """The folders that a page would be in, had it gone with others of its own folder, or else of one above."""
        own = dict(_moves(path, self._pairs[path])) if path in self._pairs else {}
        found: dict[Path, float] = {}
        for end in range(len(path) - 1, -1, -1):
            left = _general(path[:end])
            for entered, pages in self._ways.get(left, ()):
                if others := pages - 1 if own.get(left) == entered else pages:  # it is no witness for itself
                    found[entered + path[end:-1]] = others / max(self._pages[left], others + 1)
            if found:
                break
        return found

    def under(self, path: Path) -> dict[Path, float]:
        """The folders to which the pages under this one went."""
        return {to: pages / (self._pages[path] + 1) for to, pages in self._ways.get(path, ())}


def _moves(old: Path, new: Path) -> Iterator[tuple[Path, Path]]:
    """From /a/x/page to /b/x/page, both /a/x/ and /a/ have moved."""
    kept = len(shared_start(old[-2::-1], new[-2::-1]))
    return ((_general(old[: -1 - up]), new[: -1 - up]) for up in range(kept + 1))


def _general(folder: Path) -> Path:
    """Folders that differ only in a date or an id are one."""
    return tuple("*" if name.isdigit() else name for name in folder)
