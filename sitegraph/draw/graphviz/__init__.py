"""Writing DOT, and running Graphviz on it."""
