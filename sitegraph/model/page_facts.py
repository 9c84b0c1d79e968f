"""What is read from the body of a page."""

from msgspec import Struct

from sitegraph.model.packing import unpack

# Marks among a Record's anchors. No id can hold a NUL.
ANY_FRAGMENT = "\0any"  # a script may take the visitor, and the fragment, elsewhere
NO_SCRIPT = "\0no script"  # nothing on the page can lead a fragment to its sanitised id
SANITISED = "user-content-"  # what Markdown sanitisers put before every id


class PageFacts(Struct, gc=False, kw_only=True):
    """Each fact is declared here alone. The parser's result, the Record and the saved crawl's columns follow.

    The default of a new fact must be None, which is "not recorded": older files have no such column.
    """

    digest: int = 0  # of a whole HTML body
    title: str | None = None
    noindex: bool = False
    anchors: bytes = b""  # packed: the names that a fragment can lead to
    roles: bytes = b""  # a Role for each target
    # Packed columns: place among the targets, href, text, line; then the kind and rel of the last few.
    links: bytes = b""
    fragments: bytes = b""  # packed pairs: a place among the targets, and the fragments to look for there
    gist: bytes | None = None  # 32-bit hashes of its longest passages, if its kind or worth is in doubt
    signposts: bytes | None = None  # packed Signposts: its trails, categories and lists of links
    markup: bytes = b""  # packed: its parse errors, if they were asked for
    text: bytes = b""  # packed: its readable blocks, if they were asked for
    # For each target, whether its hyperlinks are all made by scripts, or whether a redirect is; empty if none.
    scripted: bytes = b""
    signs: bytes | None = None  # packed Signs
    weak_links: bytes | None = None  # packed pairs: a Weakness, and the URL that such a link leads to
    unusable_links: bytes | None = None  # packed UnusableLinks
    # Each of these is empty if the page has none.
    description: str | None = None
    h1: str | None = None  # the first that has words
    language: str | None = None  # as <html> declares it
    schema_types: str | None = None  # of schema.org, in JSON-LD and microdata; sorted, with spaces between
    fields: bytes | None = None  # packed pairs: a selector of the user's, and what it found

    def field_values(self) -> dict[str, str | None]:
        """By selector, so that a field can be renamed or redefined."""
        return dict(unpack(self.fields)) if self.fields else {}


FACTS = PageFacts.__struct_fields__
