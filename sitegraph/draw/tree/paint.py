"""Putting a Colouring on a card."""

from sitegraph.draw.common.colouring import Colouring
from sitegraph.draw.common.palette import GREY, WHITE, tint
from sitegraph.draw.tree.cards import Card


def painted(card: Card, colouring: Colouring, page: int | None, folded: list[int], branch: str) -> Card:
    """`branch` is the colour of the branch that the card is in, if colours are by branch."""
    colour = branch
    if not colouring.by_branch:
        # Tints are too pale to tell apart, and folded pages need not be like the page that they are under.
        chip = colouring.key_of[page].colour if page in colouring.key_of else ""
        card = card._replace(chip=chip, mix=tuple((key.colour, pages) for key, pages in colouring.tally(folded)))
        colour = chip or GREY
    fill = WHITE if card.dashed else tint(colour, 0.24 if card.bold else 0.13)
    return card._replace(border=tint(colour, 0.9 if card.bold or card.dashed else 0.65), fill=fill)
