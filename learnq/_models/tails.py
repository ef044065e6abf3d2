"""How far out a number is believed. A straight line must follow a long tail, and must not follow a slip."""

from collections.abc import Callable

import numpy as np

from learnq._tables.columns import LARGEST

REACH = 3  # any tail is believed to this many times its edge's distance from the median


def tamer(values: np.ndarray, targets: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A function that moves wild values in to the edge of the others, and brings all to a scale near 1.

    A long tail is believed much farther out, but only if the label follows it in the training rows.
    """
    known = np.abs(values) < LARGEST
    centre = np.median(values[known]) if known.any() else 0
    offsets = np.unique(values[known] - centre)
    (low, long_low), (high, long_high) = _tail(-offsets[offsets < 0]), _tail(offsets[offsets > 0])

    def tamed(new: np.ndarray, below: float, above: float) -> np.ndarray:
        new = np.clip(new, -LARGEST, LARGEST) - centre
        believed = (new / below >= -low) & (new / above <= high)
        return np.where(believed, new, np.clip(new, -low, high)) / (low + high or 1)

    def unexplained(below: float, above: float) -> float:
        """The share of the label's variance that a straight line leaves."""
        x, y = tamed(values[known], below, above), targets[known]
        return 1 - np.sum(((x - x.mean()) @ y / len(x)) ** 2) / (x.var() * y.var(axis=0).sum() + 1e-300)

    # A likelihood ratio test, at about 5%, of the whole tail against one that is cut at its edge.
    is_long = max(long_low, long_high) > REACH
    if is_long and unexplained(long_low, long_high) * np.exp(4 / known.sum()) < unexplained(1, 1):
        return lambda new: tamed(new, long_low, long_high)
    return lambda new: tamed(new, REACH, REACH)


def _tail(distances: np.ndarray) -> tuple[float, float]:
    """One side's edge, about the 99th percentile, and how many times as far its growth might carry it.

    From the 90th percentile to the 99th a normal tail grows 1.8 times, and an income's 3 to 10 times.
    """
    if len(distances) == 0:
        return 0, REACH
    inner, edge = np.quantile(distances, [0.8, 0.98], method="lower")
    return edge, max(REACH, (edge / max(inner, edge / 100)) ** 3 / 2)
