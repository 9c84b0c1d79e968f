"""What a site asks of robots: robots.txt (RFC 9309), and the directives of a page."""

import re

import webencodings
lazy from protego import Protego

MAX_SIZE = 1 << 20  # RFC 9309 §2.5 asks for at least 500 KiB
_AGENT_LINE = re.compile(r"(?i)(?:^|(?<=[\r\n]))[ \t]*user[- ]?agent[ \t:]+(\*(?![^\s#])|[\w-]*)[^\r\n]*")
_US = "us"


class Robots:
    """The rules of one robots.txt for one robot."""

    def __init__(self, body: bytes, robot: str) -> None:
        self._rules = None
        self.sitemaps: list[str] = []
        self.delay = 0.0
        if body:
            self._rules = Protego.parse(_addressed_to(robot, webencodings.decode(body, "utf-8")[0]))
            self.sitemaps = list(self._rules.sitemaps)
            self.delay = self._rules.crawl_delay(_US) or 0.0

    def allows(self, url: str) -> bool:
        return self._rules is None or self._rules.can_fetch(url, _US)


def _addressed_to(robot: str, text: str) -> str:
    """Protego would take "site" to name sitegraph, and "sitegraph/1.0" not to. Only the whole token counts."""
    names = {"*": "*", robot: _US}
    return _AGENT_LINE.sub(lambda line: f"User-agent: {names.get(line[1].lower(), 'another')}", text)


def product_token(user_agent: str) -> str:
    """The name that robots.txt knows an agent by.

    >>> product_token("MyBot/2.0"), product_token("Mozilla/5.0 (compatible; Googlebot/2.1)")
    ('mybot', 'googlebot')
    """
    match = re.search(r"compatible; *([\w-]+)", user_agent) or re.search(r"([\w-]+)", user_agent)
    return match[1].lower() if match else "*"


def directives(lines: str, robot: str) -> set[str]:
    """The words of X-Robots-Tag headers or robots meta tags, less those addressed to other robots."""
    words: set[str] = set()
    for line in lines.lower().splitlines():
        is_ours = True
        for part in line.split(","):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and name.startswith(("max-", "unavailable_after")):
                continue  # "max-image-preview: none" is not "none"
            if colon and " " not in name:
                is_ours = name == robot
            if is_ours:
                words.update((rest if colon else name).split())
    return words
