"""Each column as a row of bins, and the kernel that says how alike two bins are."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from learnq._tables.columns import LARGEST

FINE_BINS = 256


class NumberAxis:
    """Bins of about equal count, with a last one for missing values.

    A bin's normal score is where its rank would fall on a standard normal curve. Scores have no units and
    no outliers, so one set of bandwidths suits every column.
    """

    def __init__(self, edges: np.ndarray, counts: np.ndarray, values: np.ndarray) -> None:
        """Each bin has a count of training rows, and a middle value in the column's own units."""
        self.edges, self.counts, self.values = edges, counts, values
        known = counts[:-1]
        self.ranks = (np.cumsum(known) - known / 2 + 0.5) / (known.sum() + 1)
        scores, standardised = ndtri(self.ranks), self._standardised()
        # Ranks shorten a long tail, and values keep clusters apart. Kernels work halfway between the two.
        halfway = ((scores + standardised) / 2).astype(np.float32)
        self.places = {"rank": scores, "value": standardised, "halfway": halfway}

    @classmethod
    def fit(cls, x: np.ndarray) -> "NumberAxis":
        ordered = np.sort(np.clip(x[~np.isnan(x)], -LARGEST, LARGEST))
        n_missing = len(x) - len(ordered)
        n_bins = FINE_BINS if len(x) > 5000 else FINE_BINS // 2
        if len(ordered) == 0:
            return cls(np.zeros(0), np.array([0, n_missing]), np.zeros(1))
        starts = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
        if len(starts) >= n_bins:
            middles = (np.append(0, starts) + np.append(starts, len(ordered))) / (2 * len(ordered))
            starts = starts[_cuts(middles, n_bins) - 1]
        bounds = np.concatenate([[0], starts, [len(ordered)]])
        # Just off the midpoint, where a new value could land exactly and rounding would choose its side.
        edges = ordered[starts - 1] + (ordered[starts] - ordered[starts - 1]) * 0.4999
        counts = np.append(np.diff(bounds), n_missing)
        return cls(edges, counts, values=ordered[(bounds[:-1] + bounds[1:]) // 2])

    def bins(self, x: np.ndarray) -> np.ndarray:
        bins = np.searchsorted(self.edges, np.clip(x, -LARGEST, LARGEST)).astype(np.int16)
        bins[np.isnan(x)] = len(self.counts) - 1
        return bins

    def counted_in(self, bins: np.ndarray) -> np.ndarray:
        """A number is always counted in its own bin. A category may not be."""
        return bins

    def merged(self, n_bins: int) -> tuple["NumberAxis", np.ndarray]:
        """A coarser axis, and the bin of it that each of these bins falls in."""
        starts = np.arange(len(self.values))
        if len(starts) > n_bins:
            starts = np.append(0, _cuts(self.ranks, n_bins))
        counts = np.append(np.add.reduceat(self.counts[:-1], starts), self.counts[-1])
        into = np.append(np.searchsorted(starts, np.arange(len(self.values)), "right") - 1, len(starts))
        middles = (starts + np.append(starts[1:], len(self.values))) // 2
        return NumberAxis(self.edges[starts[1:] - 1], counts, self.values[middles]), into

    def smooth(self, table: np.ndarray, bandwidth: float) -> np.ndarray:
        """Gaussian kernel sums along each row of the table. A missing value resembles only another."""
        apart = (self.places["halfway"][:, None] - self.places["halfway"]) / bandwidth
        kernel = np.exp(-np.minimum(apart**2, 40) / 2)  # smaller numbers slow the processor down
        return np.hstack([table[:, :-1] @ kernel, table[:, -1:]])

    def coordinates(self, scale: str) -> np.ndarray:
        """Each bin as a point: its place on the line, and a flag if the column has missing values."""
        place = np.append(self.places[scale].astype(float), 0.0)
        is_missing = np.arange(len(place)) == len(place) - 1
        return np.column_stack([place, 2.0 * is_missing]) if self.counts[-1] else place[:, None]

    def _standardised(self) -> np.ndarray:
        """The values themselves, with outliers clipped, at mean 0 and standard deviation 1."""
        low, high = self.values[np.minimum(np.searchsorted(self.ranks, [0.03, 0.97]), len(self.values) - 1)]
        if low == high:
            return ndtri(self.ranks)
        x = np.clip(self.values, low - (high - low), high + (high - low))
        x = (x - low) / (high - low)
        shares = self.counts[:-1] / self.counts[:-1].sum()
        x -= x @ shares
        return x / np.sqrt(x**2 @ shares)


def _cuts(ranks: np.ndarray, n_bins: int) -> np.ndarray:
    """Where to start new bins among values with these ranks. The tails get slightly finer bins."""
    levels = ndtr(1.2 * ndtri(np.arange(1, n_bins) / n_bins))
    cuts = np.unique(np.searchsorted(ranks, levels))
    return cuts[(cuts > 0) & (cuts < len(ranks))]


class CategoryAxis(NamedTuple):
    """A bin for each level, commonest first, then one for the unseen levels and one for missing values.

    Leave out the only row of a level, and that level is unseen. So such *lone* rows are counted in the
    unseen bin, where they show what to expect of a level never met before. Their own bins count 0.
    """

    bin_of: np.ndarray  # indexed by level; the codes for unseen and missing, -2 and -1, reach the last two
    counts: np.ndarray

    @classmethod
    def fit(cls, codes: np.ndarray) -> "CategoryAxis":
        sizes = np.bincount(codes[codes >= 0])
        # Only a level of two rows, with one left out, can show what a lone row is worth to a new one.
        fewest = 1 if np.any(sizes == 2) else 2
        levels = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= fewest)]
        bin_of = np.full(len(sizes) + 2, len(levels))
        bin_of[levels] = np.arange(len(levels))
        bin_of[-1] = len(levels) + 1
        repeated = np.where(sizes[levels] > 1, sizes[levels], 0)
        n_missing = len(codes) - sizes.sum()
        return cls(bin_of, np.append(repeated, [np.count_nonzero(sizes == 1), n_missing]))

    def bins(self, codes: np.ndarray) -> np.ndarray:
        return self.bin_of[np.minimum(codes.astype(int), len(self.bin_of) - 2)].astype(np.int32)

    def counted_in(self, bins: np.ndarray) -> np.ndarray:
        """The same bins, but with a lone level's replaced by the unseen bin."""
        unseen = len(self.counts) - 2
        return np.where((bins < unseen) & (self.counts[bins] == 0), unseen, bins)

    def merged(self, n_bins: int) -> tuple["CategoryAxis", np.ndarray]:
        """A coarser axis, and the bin of it that each of these bins falls in."""
        if n_bins >= FINE_BINS:
            return self, np.arange(len(self.counts))
        kept = min(int(np.count_nonzero(self.counts[:-2])), n_bins)
        into = np.append(np.minimum(np.arange(len(self.counts) - 1), kept), kept + 1)
        return CategoryAxis(into[self.bin_of], np.bincount(into, self.counts).astype(int)), into

    def smooth(self, table: np.ndarray, bandwidth: float) -> np.ndarray:
        """Kernel sums along each row of the table: 1 for the same level, and a little for any other."""
        other = min(bandwidth**2 / 4 / np.count_nonzero(self.counts), 0.5)
        return (1 - other) * table + other * table.sum(axis=-1, keepdims=True)

    def coordinates(self, scale: str) -> np.ndarray:
        """Each bin as a point: one-hot, for the commonest levels."""
        shown = np.argsort(-self.counts, kind="stable")[: min(np.count_nonzero(self.counts), 24)]
        if len(shown) == 2:
            return 2.0 * (np.arange(len(self.counts))[:, None] == shown[1:])
        return np.sqrt(2) * (np.arange(len(self.counts))[:, None] == shown)


Axis = NumberAxis | CategoryAxis


def fit_axis(values: np.ndarray) -> Axis:
    return NumberAxis.fit(values) if values.dtype.kind == "f" else CategoryAxis.fit(values)
