"""The choices that make one picture of a site differ from another."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sitegraph.errors import OptionError
from sitegraph.words import described

VIEWS = ("map", "tree", "flow", "folders", "links")
COLORS = ("branch", "segment", "depth", "status", "score")
_FEWEST_NODES = 3  # the root, one child, and a count of the rest


@dataclass(frozen=True)
class Style:
    """What to draw, and how. None leaves a choice to the view."""

    view: str | None = None  # the map by default
    focus: str | None = None  # the canonical URL of a page or a folder
    max_nodes: int | None = None
    color: str | None = None  # one of COLORS, or a column
    names_a_fix: bool = True  # in its heading
    #: If the color is a column, its value for each page that has one.
    values: Mapping[int, object] | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.view is not None and not (isinstance(self.view, str) and self.view in VIEWS):
            choices = f"{', '.join(VIEWS[:-1])} or {VIEWS[-1]}"
            raise OptionError(f"There is no view {described(self.view)}. Choose {choices}.")
        if self.color is not None and not isinstance(self.color, str):
            raise OptionError(f"color takes a column's name, not {described(self.color)}. with_columns adds one.")
        if self.max_nodes is not None and not (isinstance(self.max_nodes, int) and self.max_nodes >= _FEWEST_NODES):
            given = described(self.max_nodes)
            raise OptionError(f"--max-nodes cannot be {given}. Give a whole number from {_FEWEST_NODES}.")
        if self.focus is not None and not (isinstance(self.focus, str) and self.focus):
            raise OptionError(f"--focus cannot be {described(self.focus)}. Give the URL of a page or a folder.")
