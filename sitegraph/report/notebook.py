"""How results show in Jupyter."""

from base64 import b64encode
from html import escape
from importlib import import_module
from typing import TYPE_CHECKING

from sitegraph.errors import OptionError, OutputError
from sitegraph.report.tables import Table

if TYPE_CHECKING:
    import pandas as pd

_DTYPES = {str: "string", int: "Int64", float: "Float64", bool: "boolean"}  # each can hold a missing value
_WIDEST = 1000  # CSS pixels


class Picture:
    """A PNG, since GitHub and untrusted notebooks strip SVG and much of HTML."""

    def __init__(self, png: bytes) -> None:
        self.png = png

    @property
    def _width(self) -> int:
        """Less than its pixels, so that it is sharp and its letters are the size of the notebook's."""
        return min(_WIDEST, int.from_bytes(self.png[16:20]) * 2 // 3)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png, {"width": self._width}

    def as_html(self) -> str:
        source = f"data:image/png;base64,{b64encode(self.png).decode()}"
        return f'<img src="{source}" alt="A picture of the site" width="{self._width}" style="max-width:100%">'

    def __repr__(self) -> str:
        return "<A picture of the site: it shows in a notebook>"


def display(picture: Picture | None, summary: str) -> None:
    """As two outputs, because a viewer shows only one form of each."""
    send = import_module("IPython.display").display
    if picture:
        send(picture)
    send({"text/plain": summary.rstrip()}, raw=True)


def as_html(picture: Picture | None, summary: str) -> str:
    return f'{picture.as_html() if picture else ""}<pre style="white-space:pre-wrap">{escape(summary)}</pre>'


class Embedded:
    """A whole HTML document, shown in a frame that cannot reach the notebook."""

    def __init__(self, html: str, height: int) -> None:
        if not isinstance(height, int) or height < 1:
            raise OptionError(f"The height cannot be {height!r}. Give a number of pixels, such as 640.")
        self.html, self._height = html, height

    def _repr_html_(self) -> str:
        style = f"width:100%;height:{self._height}px;border:0"
        allowed = "allow-scripts allow-popups allow-popups-to-escape-sandbox"
        return f'<iframe title="Explorer" sandbox="{allowed}" style="{style}" srcdoc="{escape(self.html)}"></iframe>'

    def __repr__(self) -> str:
        return "<The explorer: it shows in a running notebook>"


def frame(table: Table) -> pd.DataFrame:
    try:
        import pandas as pd
    except ImportError:
        raise OutputError('to_pandas needs pandas. Install it: pip install "sitegraph[notebook]"') from None
    rows = pd.DataFrame(table.rows(), columns=list(table.columns), dtype=object)
    return rows.astype({name: _DTYPES[kind] for name, kind in table.columns.items()})
