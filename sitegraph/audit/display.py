"""An audit as a table in Jupyter."""

from html import escape

from sitegraph.audit.edits.edit import Edit
from sitegraph.words import count, printable

_MOST_ROWS = 25


def as_table(edits: list[Edit], tally: str) -> str:
    rows = [("th", "severity", "check", "edit", "where", "pages")]
    rows += (("td", e.severity, e.check, e.action, e.place, f"{e.pages:,}") for e in edits[:_MOST_ROWS])
    body = "".join(f"<tr>{''.join(_cell(tag, text) for text in cells)}</tr>" for tag, *cells in rows)
    rest = f" The table leaves out {count(len(edits) - _MOST_ROWS, 'edit')}." * (len(edits) > _MOST_ROWS)
    # The classes keep MathJax from reading a site's dollar signs as formulas.
    table = f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>'
    return f"{table}<p>Found {tally}.{rest}</p>" if edits else "<p>No findings.</p>"


def _cell(tag: str, text: str) -> str:
    return f'<{tag} style="text-align:left">{escape(printable(text))}</{tag}>'
