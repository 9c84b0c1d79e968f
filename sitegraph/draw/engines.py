"""Rendering DOT that already has positions, with whichever Graphviz is at hand."""

import subprocess
import sys

from sitegraph.errors import OutputError

_PNG_DPI = 120
_TIME_LIMIT = 60  # seconds; the first run on a machine builds the font cache
_BUNDLED = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog="nop2"))
"""


def render(source: str, format: str) -> bytes:
    """The picture as "svg", "png" or "pdf"."""
    if format == "png":  # in an SVG, a dpi would crop the picture
        source = f"{source.rstrip().removesuffix('}')}dpi={_PNG_DPI}\n}}\n"
    data = source.encode()
    if picture := _with_system_graphviz(data, format) or _with_bundled_graphviz(data, format):
        return picture
    raise OutputError(
        f"No working Graphviz was found to draw the {format.upper()}. "
        "Install it: apt install graphviz, brew install graphviz or winget install graphviz."
    )


def _with_system_graphviz(source: bytes, format: str) -> bytes | None:
    import graphviz

    try:
        return bytes(graphviz.pipe("neato", format, source, neato_no_op=2, quiet=True))
    except (graphviz.ExecutableNotFound, subprocess.CalledProcessError, OSError):
        return None


def _with_bundled_graphviz(source: bytes, format: str) -> bytes | None:
    # In this process the library would ignore Ctrl-C and print Fontconfig's warnings.
    # -P keeps the working folder, which may be a stranger's site, off the import path.
    command = [sys.executable, "-P", "-c", _BUNDLED, format]
    try:
        child = subprocess.run(command, input=source, capture_output=True, timeout=_TIME_LIMIT, check=True)
    except (subprocess.SubprocessError, OSError):
        return None
    return child.stdout
