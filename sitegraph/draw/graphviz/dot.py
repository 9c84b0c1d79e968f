"""A site's text in the DOT language. Graphviz unescapes each kind of attribute differently."""

from html import escape

from sitegraph.draw.common.direction import directed
from sitegraph.draw.graphviz import anchors
from sitegraph.words import printable

# Graphviz cannot read a string of over 16,384 bytes, and escaping makes text up to five times as long.
_LONGEST_TOOLTIP_LINE = 500
_LONGEST_RUN = 2000

Line = tuple[str, float]  # markup and its height


def _escaped(text: str, backslashes: int) -> str:
    return escape(text, quote=False).replace('"', "&quot;").replace("\\", "\\" * backslashes)


def quoted(text: str) -> str:
    """The value of a `label` or a `URL`."""
    if len(text) <= _LONGEST_RUN:
        return f'"{_escaped(printable(text), 2)}"'
    return " + ".join(quoted(text[at : at + _LONGEST_RUN]) for at in range(0, len(text), _LONGEST_RUN))


def tooltip(*lines: str) -> str:
    """The value of a `tooltip`, which Graphviz unescapes twice."""
    shown = (directed(printable(line[:_LONGEST_TOOLTIP_LINE])) for line in lines if line)
    return '"' + "\\n".join(_escaped(line, 4) for line in shown) + '"'


def markup(text: str, colour: str, size: float = 11, bold: bool = False) -> str:
    """Text inside an HTML-like label."""
    inner = _escaped(directed(printable(text)), 2) or " "  # an empty element is a syntax error
    run = f"<b>{inner}</b>" if bold else inner
    return f'<font color="{colour}" point-size="{size}">{run}</font>'


def cell(content: str, width: float = 0, align: str = "left") -> str:
    # Graphviz sets bold text a point higher than plain.
    lowered = ' valign="bottom" height="14"' if "<b>" in content else ""
    marker = anchors.marker(align) if content.startswith("<font") and content.count("<font") == 1 else ""
    return f'<td align="{align}" width="{width:.0f}"{lowered}{marker}>{content}</td>'


def swatch(colour: str, width: float, height: float) -> str:
    """A cell that is a block of colour."""
    return f'<td fixedsize="true" width="{width:.0f}" height="{height:.0f}" bgcolor="{colour}"></td>'


def row(*cells: str) -> str:
    """Cells side by side.

    A browser may use another font than Graphviz measured. Runs of text within one cell would then
    overlap, so each run gets a cell, as wide as the run can be in any font.
    """
    return _table(f"<tr>{''.join(cells)}</tr>")


def stack(lines: list[Line], width: float) -> str:
    """Lines of given heights, flush left."""
    return _table(
        "".join(
            f'<tr><td align="left" width="{width:.0f}" height="{height:.0f}">{line}</td></tr>' for line, height in lines
        )
    )


def flush_left(width: float, *cells: tuple[str, float]) -> str:
    """A row of contents and their widths, filled up to `width` lest Graphviz spread them out."""
    filler = cell("", max(0, width - sum(taken for _, taken in cells)))
    return row(*(cell(content, taken) for content, taken in cells), filler)


def _table(rows: str) -> str:
    return f'<table border="0" cellspacing="0" cellpadding="0">{rows}</table>'
