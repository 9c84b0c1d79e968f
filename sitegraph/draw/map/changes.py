"""The map of a diff: the site as it is now, with what it lost put back where it was."""

from itertools import islice

from sitegraph.audit.crawl_pair import Side
from sitegraph.diff import Changes
from sitegraph.draw.common.heading import Phrase, address_beside, figure, limits
from sitegraph.draw.common.names import Names
from sitegraph.draw.common.palette import INK
from sitegraph.draw.common.site_name import site_name
from sitegraph.draw.common.subject import Subject, subject_of
from sitegraph.draw.map.captions import MOST_ITEMS, Captions, Entry, Item, Panel
from sitegraph.draw.map.cards import Cards
from sitegraph.draw.map.model import Boxes
from sitegraph.draw.map.painter import Painter
from sitegraph.draw.map.parts import Part, parts_of
from sitegraph.draw.map.signs import CHANGES, changes_on
from sitegraph.draw.map.view import drawn
from sitegraph.draw.map.wording import DASHES
from sitegraph.graph.hierarchy import Branch, hierarchy_of
from sitegraph.graph.kinds import kinds_of
from sitegraph.words import count


def changes_map(changes: Changes, old: Side, new: Side, names: Names) -> str:
    subject = subject_of(new.graph, new.audit, names, None)
    top = parts_of(subject)
    moved = {str(change.old): str(change.new) for change in changes.moved}
    listed = {"added": changes.added, "removed": changes.gone, "moved": list(moved), "cut off": changes.cut_off}
    _mark(top, old, new, {url: change for change, urls in listed.items() for url in urls}, moved)
    boxes = Boxes(subject, top)
    captions = _captions(subject, old, changes, listed, moved)
    return drawn(boxes, captions, Painter(Cards(changes_on), None, is_plain=True), None)


def _mark(top: Part, old: Side, new: Side, changed: dict[str, str], moved: dict[str, str]) -> None:
    """Put each change on its page. A page that is no longer there gets a part under the one that it was under."""
    parts = {part.page: part for part in top.walk() if part.page is not None}
    stayed = {new.landing(url) for url in map(old.urls.__getitem__, old.graph.pages) if url not in moved}
    places: dict[str, Part] = {}
    for url, change in changed.items():
        page = new.landing(moved.get(url, url))
        # A page that now redirects to one that was there already has not taken its place.
        if page in parts and not (url in moved and (page in stayed or parts[page].change)):
            places[url], parts[page].change = parts[page], change
    root = hierarchy_of(old.graph).root
    hosts = {root: top}
    for branch in root.walk():
        host = hosts[branch]
        for child in branch.children:
            if child.page is None:
                hosts[child] = _heading(child, host, old, changed)
            elif (url := old.name_for(child.page, new)) in changed and url not in places:
                hosts[child] = Part(child.name, change=changed[url])
                host.children.append(hosts[child])
            else:
                hosts[child] = places.get(url) or parts.get(new.landing(url), host)
    for part in reversed(list(top.walk())):
        part.size = int(part.page is not None or bool(part.change)) + sum(child.size for child in part.children)


def _heading(branch: Branch, host: Part, old: Side, changed: dict[str, str]) -> Part:
    """The same heading in the new site. If it is gone with all its pages, it is put back too."""
    for part in host.children:
        if part.name == branch.name:
            return part
    fates = {changed.get(old.urls[each.page]) for each in branch.walk() if each.page is not None}
    if fates != {"removed"}:
        return host
    host.children.append(Part(branch.name))
    return host.children[-1]


def _captions(
    subject: Subject, old: Side, changes: Changes, listed: dict[str, list[str]], moved: dict[str, str]
) -> Captions:
    names, site = subject.names, site_name(subject.graph, subject.names)
    had, has = (len(kinds_of(graph).content) for graph in (old.graph, subject.graph))
    before, now = (crawl.began[:16].replace("T", " ") for crawl in (old.crawl, subject.graph.crawl))
    when = f"What changed from {before} to {now} UTC" if before != now else "What changed"
    figures = [figure(has, "page", after=f", from {had:,}" if had != has else "")]
    panels, key = [], [DASHES]
    for change, urls in listed.items():
        sign = CHANGES[change]
        figures.append(Phrase(f"{len(urls):,}", change, sign.colour if urls else INK))
        if urls:
            title = f"{sign.symbol} {len(urls):,} {change}{', such as' if len(urls) > MOST_ITEMS else ''}"
            items = (Item(names.path(url), f"→ {names.path(moved[url])}" if url in moved else "") for url in urls)
            panels.append(
                Panel(title, sign.colour, tuple(islice(items, MOST_ITEMS)), weight=1.8 if change == "moved" else 1)
            )
            key.append(Entry(sign.meaning, sign))
    small_print = [text for _, text, _ in limits(subject)]
    if changes.not_compared:
        small_print.append(f"Not compared: {count(len(changes.not_compared), 'page')} that one crawl never visited.")
    subtitle = " · ".join(filter(None, (when, address_beside(site, subject))))
    return Captions(site, subtitle, figures, panels, key, small_print, tags={})
