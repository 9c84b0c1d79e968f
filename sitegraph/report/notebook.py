"""How results show in Jupyter."""

from base64 import b64encode
from html import escape
from typing import TYPE_CHECKING

from sitegraph.errors import OutputError
from sitegraph.report.tables import Table

if TYPE_CHECKING:
    import pandas as pd

_DTYPES = {str: "string", int: "Int64", float: "Float64", bool: "boolean"}  # each can hold a missing value


def picture_and_summary(svg: bytes, summary: str) -> str:
    """With no script and no inline SVG, both of which GitHub strips."""
    source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    picture = f'<img src="{source}" alt="The site as a tree" style="max-width:100%">' if svg else ""
    return f'{picture}<pre style="white-space:pre-wrap">{escape(summary)}</pre>'


class Embedded:
    """A whole HTML document, shown in a frame that cannot reach the notebook."""

    def __init__(self, html: str, height: int) -> None:
        self.html, self._height = html, height

    def _repr_html_(self) -> str:
        style = f"width:100%;height:{self._height:d}px;border:0"
        allowed = "allow-scripts allow-popups allow-popups-to-escape-sandbox"
        return f'<iframe title="Explorer" sandbox="{allowed}" style="{style}" srcdoc="{escape(self.html)}"></iframe>'

    def __repr__(self) -> str:
        return "<The explorer: it shows in a running notebook>"


def frame(table: Table) -> "pd.DataFrame":
    try:
        import pandas as pd
    except ImportError:
        raise OutputError('to_pandas needs pandas. Install it: pip install "sitegraph[notebook]"') from None
    rows = pd.DataFrame(table.rows(), columns=list(table.columns), dtype=object)
    return rows.astype({name: _DTYPES[kind] for name, kind in table.columns.items()})
