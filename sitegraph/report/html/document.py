"""Fills a template, and puts the styles, the scripts and their data inside it."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import partial
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sitegraph.draw.common import palette
from sitegraph.report.html.contents import Contents
from sitegraph.report.html.payload import pack_json, pack_lists
from sitegraph.words import count, printable

_LINES_IN_VIEW = 3  # of one cell; the rest are folded away


def render(template: str, styles: Sequence[str], scripts: Sequence[str], contents: Contents, **facts: object) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(digits="{:,}".format, count=count)
    environment.globals.update(
        lines_in_view=_LINES_IN_VIEW, palette=palette, tables=contents.tables, href=partial(_href, contents.origin)
    )

    data = contents._asdict()
    payload = {"links": pack_lists(data.pop("links")), "page-sets": pack_lists(data.pop("page_sets"))}
    script = _joined(f"scripts/{name}.js" for name in scripts)
    return environment.get_template(template).render(
        facts,
        problems=contents.problems,
        payload=payload | {"data": pack_json(data | {"lines_in_view": _LINES_IN_VIEW})},
        styles=_joined(f"styles/{name}.css" for name in styles),
        script=script,
        # The policy lets this one script run, and nothing that a site's text might smuggle in.
        script_hash="sha256-" + b64encode(sha256(script.encode()).digest()).decode(),
    )


def _joined(paths: Iterable[str]) -> Markup:
    return Markup("\n".join(files(__package__).joinpath(path).read_text("utf-8") for path in paths))


def _href(origin: str, short: str) -> str:
    """Where a path or a URL leads; empty if a browser could not follow it."""
    url = origin + short if short.startswith("/") else short
    return url if origin and url.startswith(("http://", "https://")) else ""
