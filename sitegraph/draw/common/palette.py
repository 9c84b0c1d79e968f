"""Colours. Red is only for what is broken and amber only for orphans, and both come with words or shapes.

Those that share a picture stay apart for each kind of colour blindness, which `tests/test_draw_colours.py` holds.
"""

FONT = "Helvetica,Arial,DejaVu Sans,sans-serif"

INK = "#1d2733"
MUTED = "#5f6b7a"
GREY = "#a9b1bb"
PALE = "#dfe3ea"
WHITE = "#ffffff"
RED = "#c9261b"
AMBER = "#e69f00"
DARK_AMBER = "#a86200"  # for text
GREEN, PINK, SKY, PINE = "#179c79", "#ca71c0", "#50c3fc", "#194f53"
BRANCHES = ("#3b63d6", GREEN, PINK, SKY, "#6239a4", "#a3df74", PINE)
DARK_GREEN, DARK_BLUE = "#1b7a43", "#2457c5"  # for text
# The map names each section on its colour, in white. So these are dark, and need only differ from their neighbours.
SECTIONS = ("#2f5fd0", "#0d7f7a", "#7347bd", "#3f7d2c", "#ab3a82", "#17709f", "#4a4aa8")
SLATE = "#526074"
RAMP = ("#463a9c", "#2b72cf", "#1fa3b4", "#6fd0a0", "#cfe65a")  # dark to light


def tint(colour: str, strength: float) -> str:
    """
    >>> tint("#000000", 0.2)
    '#cccccc'
    """
    return "#" + bytes(round(255 - (255 - part) * strength) for part in bytes.fromhex(colour[1:])).hex()
