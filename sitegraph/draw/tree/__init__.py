"""The pictures made of boxes in columns: a folded tree, and the links of one page."""
