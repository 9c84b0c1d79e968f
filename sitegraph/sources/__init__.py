"""From a link in a built page back to the line that its author wrote. `placer` leads; in doubt, it names no line."""
