"""Where the explorer's overview has each page's dot and each folder's circle."""

from msgspec import Struct

from sitegraph.draw.folders.packing import DOT_RADIUS, pack
from sitegraph.graph.site_graph import SiteGraph
from sitegraph.report.html.table import shown

_UNIT = 16  # steps between neighbouring dots; whole numbers keep the file small


class Folder(Struct):
    x: float
    y: float
    radius: float
    level: int
    name: str
    caption: str  # the name as it fits the room above the circle, at `font_size`
    font_size: float
    is_leftovers: bool


class Map(Struct):
    x: list[int]
    y: list[int]
    spacing: int  # between neighbouring dots
    dot_radius: float
    folders: list[Folder]
    bounds: tuple[float, float, float, float]


def map_of(graph: SiteGraph) -> Map:
    packing = pack(graph)
    folders = [
        Folder(
            x=round(circle.x * _UNIT),
            y=round(circle.y * _UNIT),
            radius=round(circle.radius * _UNIT),
            level=circle.level,
            name=shown(circle.label if circle.level else f"{circle.label} ({circle.pages:,})"),
            caption=shown(circle.caption),
            font_size=circle.font_size * _UNIT,
            is_leftovers=not circle.url,
        )
        for circle in packing.circles
    ]
    x, y = ([round(packing.positions[page][axis] * _UNIT) for page in graph.pages] for axis in (0, 1))
    return Map(x, y, _UNIT, DOT_RADIUS * _UNIT, folders, (0, 0, packing.width * _UNIT, packing.height * _UNIT))
