"""The small signs on a box: its faults, or in the map of a diff its changes."""

from typing import NamedTuple

from sitegraph.draw.common.palette import DARK_AMBER, DARK_BLUE, DARK_GREEN, MUTED, RED
from sitegraph.draw.map.model import Box


class Sign(NamedTuple):
    symbol: str
    meaning: str
    colour: str


BROKEN = Sign("✕", "broken links (distinct URLs per box)", RED)
ORPHANS = Sign("◆", "orphans", DARK_AMBER)
UNREAD = Sign("+", "linked, but not read", MUTED)
CHANGES = {
    "added": Sign("+", "added", DARK_GREEN),
    "removed": Sign("\N{MINUS SIGN}", "removed", RED),
    "moved": Sign("→", "moved", DARK_BLUE),
    "cut off": Sign("◆", "cut off", DARK_AMBER),
}


def faults_on(box: Box) -> dict[Sign, int]:
    counts = {BROKEN: box.broken, ORPHANS: box.orphans, UNREAD: box.unread}
    return {sign: number for sign, number in counts.items() if number}


def changes_on(box: Box) -> dict[Sign, int]:
    return {sign: box.changes[change] for change, sign in CHANGES.items() if box.changes[change]}
