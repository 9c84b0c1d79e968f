"""Drawing with matplotlib: what is no graph."""
