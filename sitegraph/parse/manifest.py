"""The pictures that a web app manifest names."""

import json
from typing import Any

from sitegraph.model.link_columns import Links


def links_in(text: str) -> Links:
    """As a browser does, it passes over whatever has the wrong shape."""
    links = Links()
    try:
        manifest = json.loads(text)
    except ValueError, RecursionError:
        return links
    pictures = _objects(manifest, "icons") + _objects(manifest, "screenshots")
    for shortcut in _objects(manifest, "shortcuts"):
        pictures += _objects(shortcut, "icons")
    for picture in pictures:
        if isinstance(src := picture.get("src"), str) and src.strip() and src.isprintable():
            links.add(src, "image")
    return links


def _objects(parent: Any, key: str) -> list[dict[str, Any]]:
    members = parent.get(key) if isinstance(parent, dict) else None
    return [member for member in members if isinstance(member, dict)] if isinstance(members, list) else []
