"""The links view: the pages, and the links between them."""

from sitegraph.draw.common.colouring import Colouring
from sitegraph.draw.common.heading import link_count
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.graphviz.run import Drawing
from sitegraph.draw.links.bundles import bundled_drawing
from sitegraph.draw.links.ranks import linked_urls, ranked_drawing

# `dot` takes minutes over a few thousand links, and force-directed engines make a hairball of a site with a menu.
_MOST_RANKED, _MOST_RANKED_LINKS = 70, 700


def links_drawing(subject: Subject, colouring: Colouring, max_nodes: int | None) -> Drawing:
    most = min(_MOST_RANKED, max_nodes or _MOST_RANKED)
    if len(subject.pages) <= most and len(linked_urls(subject)) <= most and link_count(subject) <= _MOST_RANKED_LINKS:
        return ranked_drawing(subject, colouring)
    return bundled_drawing(subject, colouring, max_nodes)
