"""The choices that make one picture of a site differ from another."""

from dataclasses import dataclass

from sitegraph.errors import OptionError

VIEWS = ("map", "tree", "flow", "folders", "links")
COLORS = ("branch", "segment", "depth", "status", "score")
_FEWEST_NODES = 3  # the root, one child, and a count of the rest


@dataclass(frozen=True)
class Style:
    """What to draw, and how. None leaves a choice to the view."""

    view: str | None = None  # the map by default
    focus: str | None = None  # the canonical URL of a page or a folder
    max_nodes: int | None = None
    color: str | None = None
    names_a_fix: bool = True  # in its heading

    def __post_init__(self) -> None:
        for noun, value, choices in ("view", self.view, VIEWS), ("color", self.color, COLORS):
            if value is not None and value not in choices:
                raise OptionError(f"There is no {noun} {value!r}. Choose {', '.join(choices[:-1])} or {choices[-1]}.")
        if self.max_nodes is not None and not (isinstance(self.max_nodes, int) and self.max_nodes >= _FEWEST_NODES):
            raise OptionError(f"--max-nodes cannot be {self.max_nodes!r}. Give a whole number from {_FEWEST_NODES}.")
        if self.focus is not None and not (isinstance(self.focus, str) and self.focus):
            raise OptionError(f"--focus cannot be {self.focus!r}. Give the URL of a page or a folder.")
