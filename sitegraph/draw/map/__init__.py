"""The map: Home on top, and the sections under it in the site's own order and words."""
