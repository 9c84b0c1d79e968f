"""The links view: every page and every link between them, for Graphviz to lay out."""

from sitegraph.draw.common.colouring import Colouring
from sitegraph.draw.common.heading import Phrase, heading_of, orphan_caveats
from sitegraph.draw.common.palette import FONT
from sitegraph.draw.common.subject import Subject
from sitegraph.draw.graphviz import captions, dot
from sitegraph.draw.graphviz.run import Drawing
from sitegraph.draw.links import ranks, rings
from sitegraph.draw.links.web import Web
from sitegraph.words import count

# `dot` takes minutes over a few thousand links, and force-directed engines make a hairball of a site with a menu.
_MOST_RANKED, _MOST_RANKED_LINKS = 70, 700
_CAPTION_WIDTH = 940


def links_drawing(subject: Subject, colouring: Colouring, max_nodes: int | None) -> Drawing:
    web = Web(subject, colouring, max_nodes)
    layout = ranks if len(web.nodes) <= _MOST_RANKED and web.link_count <= _MOST_RANKED_LINKS else rings
    heading, pages = heading_of(subject), list(filter(web.ids.__contains__, subject.pages))
    if web.left_out:
        drawn = f"the {count(len(pages), 'page')} with most behind them, and the links among these"
        heading.notices.append(Phrase("In part", f"--max-nodes keeps {drawn}; {web.left_out:,} URLs are left out."))
    caption = [
        *captions.heading_lines(heading, _CAPTION_WIDTH),
        *captions.key_lines(colouring.name, colouring.tally(pages), _CAPTION_WIDTH),
        *captions.small_print(layout.explanation(web) + orphan_caveats(subject), _CAPTION_WIDTH),
        ("", 10),
    ]
    lines = [
        "digraph sitegraph {",
        f'graph [layout={layout.ENGINE} pad=0.4 outputorder=edgesfirst fontname="{FONT}" tooltip=" "]',
        f'node [fontname="{FONT}" fontsize=11]',
        *layout.statements(web),
        f"labelloc=t labeljust=l label=<{dot.stack(caption, _CAPTION_WIDTH)}>",
        "}\n",
    ]
    return Drawing("\n".join(lines), layout.ENGINE)
