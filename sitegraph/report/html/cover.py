"""What the auditor adds: a logo, two names and an introduction. None of it can run, or ask for anything."""

from base64 import b64encode
from typing import NamedTuple

from markupsafe import Markup
lazy from markdown_it import MarkdownIt

from sitegraph.errors import OutputError
from sitegraph.options.cover import read_introduction, read_logo
from sitegraph.options.table import Options

_LINKS = ("http://", "https://", "mailto:", "tel:", "#")


class Cover(NamedTuple):
    logo: str  # a data URL: as the source of an <img>, even an SVG runs no script and fetches nothing
    client: str | None
    author: str | None
    introduction: Markup


def cover_of(options: Options) -> Cover:
    try:
        logo = _data_url(*read_logo(options.logo)) if options.logo else ""
        from_file = options.introduction_file and read_introduction(options.introduction_file)
    except ValueError as error:  # it was sound when the crawl began
        raise OutputError(f"The report's logo or introduction {error}.") from None
    text = "\n\n".join(filter(None, (options.introduction, from_file)))
    return Cover(logo, options.client, options.author, _from_markdown(text) if text else Markup())


def _data_url(content_type: str, picture: bytes) -> str:
    return f"data:{content_type};base64,{b64encode(picture).decode()}"


def _from_markdown(text: str) -> Markup:
    """HTML stays as it was typed, a picture gives way to its description, and headings rank below the report's."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    markdown.validateLink = lambda url: url.lower().startswith(_LINKS)  # type: ignore[method-assign]
    blocks = markdown.parse(text.encode(errors="replace").decode())
    for block in blocks:
        if block.type in ("heading_open", "heading_close"):
            block.tag = f"h{min(int(block.tag[1]) + 2, 6)}"
        for piece in block.children or ():
            if piece.type == "image":
                piece.type = "text"
            elif piece.type == "link_open" and not str(piece.attrs["href"]).startswith("#"):
                piece.attrs |= {"target": "_blank", "rel": "noreferrer"}
    return Markup(markdown.renderer.render(blocks, markdown.options, {}))
