"""Colours. Red is only for what is broken and amber only for orphans, and both come with words."""

FONT = "Helvetica,Arial,DejaVu Sans,sans-serif"

INK = "#1d2733"
MUTED = "#5f6b7a"
GREY = "#7d8896"
WHITE = "#ffffff"
RED = "#c9261b"
AMBER = "#bd6f00"
BRANCHES = ("#2f6fbf", "#1b9e8a", "#7b5cc4", "#5b9a2f", "#1f9bc9", "#b0589f", "#8a6d3b", "#4a5a9a")


def tint(colour: str, strength: float) -> str:
    """
    >>> tint("#000000", 0.2)
    '#cccccc'
    """
    return "#" + bytes(round(255 - (255 - part) * strength) for part in bytes.fromhex(colour[1:])).hex()
