"""Pictures of a site: DOT sources, and Graphviz to render them."""

from sitegraph.draw.engines import render
from sitegraph.draw.picture import tree_source
from sitegraph.draw.whole import whole_source

__all__ = ["render", "tree_source", "whole_source"]
