"""Rendering DOT with whichever Graphviz is at hand: the system's, or the one in the pygraphviz wheel."""

import subprocess
import sys
from typing import NamedTuple

lazy import graphviz

from sitegraph.draw.graphviz.anchors import anchored
from sitegraph.errors import OutputError
from sitegraph.fetch import descriptors

_PLACED = "nop2"  # the engine that draws things where the DOT says
_PNG_DPI = 120
_LONGEST_PNG = 32_000  # pixels; Cairo stops at 32,767
_TIME_LIMIT = 60  # seconds; the first run on a machine also builds the font cache
_DRAW_LESS = "Draw less with --focus URL or --max-nodes 500, or use --view folders."
_BUNDLED = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog=sys.argv[2]))
"""


class Drawing(NamedTuple):
    source: str
    engine: str = _PLACED


def render(drawing: Drawing, format: str) -> bytes:
    """The picture as "svg", "png" or "pdf"."""
    source = (_sized_for_png(drawing.source) if format == "png" else drawing.source).encode()
    was_killed = False
    for draw in _system_graphviz, _bundled_graphviz:
        try:
            if picture := draw(source, format, drawing.engine):
                return anchored(picture) if format == "svg" else picture
        except subprocess.TimeoutExpired:
            raise OutputError(f"Graphviz did not finish the picture in {_TIME_LIMIT} s. {_DRAW_LESS}") from None
        except subprocess.CalledProcessError as error:
            was_killed |= error.returncode < 0  # as when memory runs out
        except OSError as error:
            descriptors.rule_out_lack(error)
    if was_killed:
        raise OutputError(f"Graphviz crashed on the picture. {_DRAW_LESS}")
    raise OutputError(
        f"No working Graphviz was found to draw the {format.upper()}. "
        "Install it: apt install graphviz, brew install graphviz or winget install graphviz."
    )


def _sized_for_png(source: str) -> str:
    """In an SVG, a dpi would crop the picture. A `size` further down, if there is one, replaces this one."""
    opening, _, rest = source.partition("{")
    return f"{opening}{{dpi={_PNG_DPI} size={_LONGEST_PNG // _PNG_DPI}\n{rest}"


def _system_graphviz(source: bytes, format: str, engine: str) -> bytes:
    if engine != _PLACED:  # a layout may take hours, and `graphviz.pipe` has no time limit
        return _run(["dot", f"-K{engine}", f"-T{format}"], source)
    try:
        return bytes(graphviz.pipe("neato", format, source, neato_no_op=2, quiet=True))
    except graphviz.ExecutableNotFound:
        return b""


def _bundled_graphviz(source: bytes, format: str, engine: str) -> bytes:
    # In this process the library would ignore Ctrl-C and print Fontconfig's warnings.
    # -P keeps the working folder, which may be a stranger's site, off the import path.
    return _run([sys.executable, "-P", "-c", _BUNDLED, format, engine], source)


def _run(command: list[str], source: bytes) -> bytes:
    return subprocess.run(command, input=source, capture_output=True, timeout=_TIME_LIMIT, check=True).stdout
