"""What a user typed as the thing to crawl: a folder or a URL."""

import os
import re
from pathlib import Path

from sitegraph.errors import StartError
from sitegraph.masking import masked
from sitegraph.urls import canonical


def locate(typed: str | os.PathLike[str]) -> str | Path:
    """A path if there is one by that name, and otherwise a URL, with any credentials still in it."""
    text = os.fspath(typed).strip()
    if not re.match(r"[a-z][a-z0-9+.-]*://", text, re.I):
        if text and os.path.exists(path := os.path.expanduser(text)):  # noqa: PTH110, PTH111  (these never raise)
            return Path(path).resolve()
        authority = re.split("[/?#]", text)[0].rpartition("@")[2]
        if isinstance(typed, os.PathLike) or not re.fullmatch(r"localhost|[\w\[][^\s\\]*[.:][\w:\]]+\.?", authority):
            raise StartError(f"{_shown(text)} is neither a folder nor a URL. Give one, such as ./site or example.com.")
        is_local = re.fullmatch(r"(.+\.)?localhost|[\d.]+|\[.*\]|.*:(?!443$)\d+", authority)
        text = f"{'http' if is_local else 'https'}://{text}"
    # A "/", "?" or "#" in a password would make a host of the user name, and a path of the rest.
    if not canonical(text) or re.match(r"\w+://[^/?#@]*:(?!\d+[/?#])[^/?#@\]]*[/?#].*@", text):
        raise StartError(f"{_shown(text)} is not a valid http or https URL. Give one such as https://example.com/.")
    return text


def _shown(text: str) -> str:
    """What was typed, less anything that may be a password."""
    return repr(masked(re.sub(r"^(\w+://)?.*@", r"\1", text, flags=re.S)))
