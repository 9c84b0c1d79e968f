"""The circles of the folder map: sections, and the branches inside the large ones."""

from typing import NamedTuple

from sitegraph.draw.common.groups import Group, Groups, rest_of

MOST_CIRCLES = 200
_MOST_SECTIONS = 30
_LEAST_SHARE = 0.004  # of the pages, for a circle inside another
_SPLIT_SHARE = 0.03  # a smaller section stays whole
_LARGE_SHARE = 0.2  # a larger branch gives way to its own


class Nest(NamedTuple):
    group: Group
    parts: list[Group]  # none, or groups that share out its pages; those left over have no label


def nests(groups: Groups, most: int = MOST_CIRCLES) -> list[Nest]:
    """Each page is in exactly one. At most `most` groups are named in all."""
    kinds = groups.kinds()
    sections = groups.sections(max(1, min(most - len(kinds), _MOST_SECTIONS)))
    total = sum(len(section.pages) for section in sections)
    least = max(5, _LEAST_SHARE * total)

    def branches(group: Group, levels: int = 3) -> list[Group]:
        found = []
        for part in groups.parts(group):
            inner = branches(part, levels - 1) if levels and len(part.pages) > _LARGE_SHARE * total else []
            if len(inner) > 1 and len(rest_of(part, inner)) < len(part.pages) / 2:
                found += inner
            elif len(part.pages) >= least:
                found.append(part)
        return found

    splits = [branches(each) if len(each.pages) > max(4 * least, _SPLIT_SHARE * total) else [] for each in sections]
    ranked = sorted((part for parts in splits for part in parts), key=lambda part: -len(part.pages))
    kept = {part.branch for part in ranked[: max(0, most - len(sections) - len(kinds))]}
    result = []
    for section, parts in zip(sections, splits, strict=True):
        named = [part for part in parts if part.branch in kept]
        rest = rest_of(section, named)
        divides = len(named) > 1 or (named and len(rest) >= least)
        result.append(Nest(section, [each for each in (*named, Group("", rest)) if each.pages] if divides else []))
    return result + [Nest(kind, []) for kind in kinds]
