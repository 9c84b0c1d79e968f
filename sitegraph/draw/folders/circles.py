"""The geometry of the folder map: discs, each with a label on top, set close together. y grows downward."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]  # one x, y a row

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_SPREAD = 0.62  # sets a sunflower's points just under 1 apart
_PLACES = 9000
_AT_ONCE = 256


class Bubble(NamedTuple):
    radius: float
    label_width: float
    label_height: float

    def shapes(self) -> Points:
        """The disc and the label as rounded boxes: the centre's y, half the width and height, and the rounding."""
        disc = (0, 0, 0, self.radius)
        label = (-self.radius - self.label_height / 2, self.label_width / 2, self.label_height / 2, 0)
        return np.array([disc, label] if self.label_width else [disc], float)


def sunflower(number: int) -> Points:
    """Points that fill a disc evenly, from the centre out."""
    turns = np.arange(number)
    distances = _SPREAD * np.sqrt(turns + (0.5 if number > 1 else 0))
    return np.column_stack([distances * np.cos(turns * _GOLDEN_ANGLE), distances * np.sin(turns * _GOLDEN_ANGLE)])


def sunflower_radius(number: int) -> float:
    return float(_SPREAD * np.sqrt(number) + 0.7)


def arrange(bubbles: list[Bubble], gap: float, aspect: float = 1) -> Points:
    """The centre of each: from the largest down, the free place that is nearest the middle."""
    area = sum((2 * bubble.radius + gap) ** 2 + bubble.label_width * (bubble.label_height + gap) for bubble in bubbles)
    reach = np.sqrt(area)
    order = np.argsort([-bubble.radius for bubble in bubbles], kind="stable")
    while True:
        places = sunflower(_PLACES) * reach / sunflower_radius(_PLACES) * (aspect, 1)
        if (centres := _first_fits([bubbles[at] for at in order], places, gap)) is not None:
            return centres[np.argsort(order)]
        reach *= 1.5


def _first_fits(bubbles: list[Bubble], places: Points, gap: float) -> Points | None:
    centres, taken = [], np.empty((0, 5))
    for bubble in bubbles:
        shapes = bubble.shapes()
        for start in range(0, len(places), _AT_ONCE):
            free = places[start : start + _AT_ONCE]
            for y, half_width, half_height, rounding in shapes:
                across = np.abs(free[:, :1] - taken[:, 0]) - half_width - taken[:, 2]
                down = np.abs(free[:, 1:] + y - taken[:, 1]) - half_height - taken[:, 3]
                clear = across.clip(0) ** 2 + down.clip(0) ** 2 >= (rounding + taken[:, 4] + gap) ** 2
                free = free[clear.all(axis=1)]
            if len(free):
                break
        else:
            return None
        centre = free[0]
        centres.append(centre)
        placed = np.column_stack([np.full(len(shapes), centre[0]), shapes[:, 0] + centre[1], shapes[:, 1:]])
        taken = np.vstack([taken, placed])
        places = places[np.hypot(*(places - centre).T) > bubble.radius + gap]
    return np.array(centres).reshape(-1, 2)


def enclose(bubbles: list[Bubble], centres: Points) -> tuple[Points, float]:
    """The centre and radius of nearly the smallest circle round them all, by Bădoiu and Clarkson's steps."""
    rims = np.array(
        [
            rim
            for (x, y), (radius, width, height) in zip(centres, bubbles, strict=True)
            for rim in ((x, y, radius), *((x + side * width / 2, y - radius - height, 0) for side in (-1, 1)))
        ]
    )
    middle = centres[0]
    for step in range(2, 80):
        offsets = rims[:, :2] - middle
        distances = np.hypot(*offsets.T)
        far = np.argmax(distances + rims[:, 2])
        middle = middle + offsets[far] * (1 + rims[far, 2] / max(distances[far], 1e-9)) / step
    return middle, float(np.max(np.hypot(*(rims[:, :2] - middle).T) + rims[:, 2]))
