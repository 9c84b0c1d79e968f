"""Steps for a column of numbers, so that a legend can name them."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise


def steps(values: Sequence[float], most: int) -> list[tuple[float, str]]:
    """The least value of each step, with its label. Each holds about as many values, since traffic is very uneven.

    >>> [least for least, _ in steps([1, 1, 2, 8, 13, 40, 95, 310, 2200], 3)]
    [1, 8.0, 95.0]
    """
    ordered = sorted(values)
    if len(distinct := list(dict.fromkeys(ordered))) <= most:
        return [(value, figure(value)) for value in distinct]
    lows, start = [ordered[0]], 0
    for left in range(most, 1, -1):
        # One value may fill more than its share, so the rest are shared out afresh.
        edge = max(ordered[start + (len(ordered) - start) // left], distinct[bisect_left(distinct, ordered[start]) + 1])
        rounded = float(f"{edge:.2g}")
        lows.append(rounded if ordered[start] < rounded <= ordered[-1] else edge)
        start = bisect_left(ordered, lows[-1])
        if ordered[start] == ordered[-1]:
            break
    gap = 1 if all(value == int(value) for value in distinct) else 0
    highs = [*(after - gap for _, after in pairwise(lows)), ordered[-1]]
    return [(low, _span(low, high)) for low, high in zip(lows, highs, strict=True)]


def _span(low: float, high: float) -> str:
    return figure(low) if low == high else f"{figure(low)}{' to ' if low < 0 else '–'}{figure(high)}"


def figure(value: float) -> str:
    """
    >>> figure(12345.6), figure(3.0), figure(0.004567)
    ('12,346', '3', '0.00457')
    """
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"
