"""Kernel estimates in one, two or three columns, made on a grid so that they take linear time."""

from dataclasses import dataclass, replace

import numpy as np

from learnq._kernel_bayes.axes import FINE_BINS, Axis, NumberAxis
from learnq._kernel_bayes.sample import Bins, Candidate, Sample, Term, View

KINDS = {1: "single", 2: "pair", 3: "triple"}  # by the number of columns
GRID = {1: FINE_BINS, 2: 32, 3: 12}  # bins along each column
# In standard deviations, from nearly a straight line down to about one bin of the grid.
BANDWIDTHS = {1: (1.5, 0.6, 0.25, 0.1, 0.03), 2: (1.2, 0.6, 0.3, 0.15, 0.07), 3: (1.0, 0.5, 0.25)}
PSEUDO_ROWS = 1.0  # added to the observed and the expected sums alike, as in Laplace's rule
# A new row shares a bin with its nearest training row, but a left-out row can be alone in its own. The
# two are treated alike only by a kernel that spans several rows: bandwidth x rows must be at least this.
ROWS_PER_UNIT = 15
WIDER_PENALTY = 1.0  # nats, for one more weight
EDGE_PENALTY = 3.0  # nats that placing one edge can gain by chance, which leaving rows out does not undo
STRONG_GAIN = 10.0  # a term that gains fewer nats than this is offered at one bandwidth only


@dataclass(frozen=True)
class BinnedTerm(Term):
    bandwidth: float  # 0 for a sharp edge
    merges: list[np.ndarray]  # for each column, from its fine bins to the grid's
    table: np.ndarray  # the log ratio of each class in each cell

    def log_ratio(self, bins: Bins) -> np.ndarray:
        places = [into[bins[j]] for j, into in zip(self.columns, self.merges, strict=True)]
        return _at(self.table, np.ravel_multi_index(places, self.table.shape[1:]))


def binned_candidate(sample: Sample, columns: View, expected: np.ndarray | None = None) -> Candidate:
    """Observed over expected kernel sums (equation 13.2), at the bandwidth that gains most.

    `expected` is each row's posterior so far, which at first is the prior.
    """
    expected = np.broadcast_to(sample.prior, sample.one_hot.shape) if expected is None else expected
    axes, merges = zip(*(sample.merged(j, GRID[len(columns)]) for j in columns), strict=True)
    grid = _Grid(sample, columns, list(merges), expected)
    fewest_tried = 3 if len(columns) == 1 else 2
    found: list[Candidate] = []
    for bandwidth in BANDWIDTHS[len(columns)]:
        if len(found) >= 2 and bandwidth * sample.n_rows < ROWS_PER_UNIT:
            break
        found.append(grid.candidate(axes, bandwidth))
        if len(found) >= fewest_tried and found[-1].gain <= found[-2].gain:
            break
    best = max(found, key=lambda candidate: candidate.gain)
    numbers = [k for k, axis in enumerate(axes) if isinstance(axis, NumberAxis) and len(axis.values) > 2]
    if not numbers or best.gain < STRONG_GAIN or best is found[0]:
        return best
    # A gain comes from one Newton step, which overrates a strong term's narrow kernels. Offer a wider too.
    siblings = [replace(found[found.index(best) - 1], penalty=WIDER_PENALTY)]
    sharp = _Grid(sample, columns, _edges(grid, numbers), expected).candidate((), 0.0)
    if sharp.gain - EDGE_PENALTY * len(numbers) > best.gain:
        siblings.append(replace(sharp, penalty=EDGE_PENALTY * len(numbers)))
    return replace(best, siblings=tuple(siblings))


def observed_over_expected(sums: np.ndarray, pseudo_rows: float = PSEUDO_ROWS) -> np.ndarray:
    """The first half of the rows holds the observed sums. Pseudo-rows pull a thin estimate towards 1."""
    padded = sums + pseudo_rows
    return np.log(padded[: len(sums) // 2] / padded[len(sums) // 2 :])


class _Grid:
    """The observed and the expected count of each class in each cell."""

    def __init__(self, sample: Sample, columns: View, merges: list[np.ndarray], expected: np.ndarray) -> None:
        self.sample, self.columns, self.merges, self.expected = sample, columns, merges, expected
        self.shape = tuple(int(into[-1]) + 1 for into in merges)
        places = [into.take(sample.bins[j]) for j, into in zip(columns, merges, strict=True)]
        self.cells = np.ravel_multi_index(places, self.shape)
        self.both = np.concatenate([sample.one_hot, expected])
        self.totals = self._totals(self.cells, self.both * sample.repeats)
        of_blocks = [self._totals(self.cells[block], self.both[:, block]) for block in sample.blocks]
        self.others = [_balanced(self.totals - of_block) for of_block in of_blocks]

    def candidate(self, axes: tuple[Axis, ...], bandwidth: float) -> Candidate:
        sums = _smooth(self.totals, axes, bandwidth)
        left_out = _at(sums, self.cells) - self.both  # a row's kernel on itself is 1
        for block, rest in zip(self.sample.blocks, self.others, strict=True):
            left_out[:, block] = _at(_smooth(rest, axes, bandwidth), self.cells[block])
        log_ratio = observed_over_expected(left_out)
        kind, table = KINDS[len(self.columns)], observed_over_expected(sums + self._lone())
        term = BinnedTerm(kind, "kernel estimate", self.columns, bandwidth, self.merges, table)
        return Candidate(term, log_ratio, self.sample.gain(log_ratio, self.expected))

    def _totals(self, cells: np.ndarray, weights: np.ndarray) -> np.ndarray:
        totals = [np.bincount(cells, row, np.prod(self.shape)) for row in weights]
        return np.array(totals, dtype=np.float32).reshape(-1, *self.shape)

    def _lone(self) -> np.ndarray | int:
        """A new row that shares a level with one training row must see it, as each of two such rows does."""
        own, counted = self.sample.own_bins[self.columns[0]], self.sample.bins[self.columns[0]]
        if len(self.columns) > 1 or own is counted:
            return 0
        return self._totals(own[own != counted], self.both[:, own != counted])


def _edges(grid: _Grid, numbers: list[int]) -> list[np.ndarray]:
    """Give each of these columns just three bins: below an edge, above it, and missing.

    The edges start in the middle. Each in turn moves to where the counts differ most from those expected.
    """
    merges = list(grid.merges)

    def place(k: int, edge: int) -> None:
        merges[k] = np.append(np.arange(len(merges[k]) - 1) > edge, 2)

    for k in numbers:
        place(k, len(merges[k]) // 2 - 1)
    for k in numbers * min(len(numbers), 2):
        merges[k] = np.arange(len(merges[k]))
        totals = _Grid(grid.sample, grid.columns, merges, grid.expected).totals
        sums = totals.swapaxes(k + 1, -1)[..., :-1].cumsum(axis=-1)
        below_and_above = np.stack([sums, sums[..., -1:] - sums], axis=1)[..., :-1]
        observed, expected = np.split(below_and_above, 2)
        chi_squared = (observed - expected) ** 2 / (expected + PSEUDO_ROWS)
        by_edge = chi_squared.reshape(-1, chi_squared.shape[-1]).sum(axis=0)
        place(k, int(by_edge.argmax()))
    return merges


def _balanced(totals: np.ndarray) -> np.ndarray:
    """Leaving out a block that is rich in one class leaves the rest poor in it. Rescale to match."""
    observed, expected = np.split(np.maximum(totals, 0), 2)
    grid = tuple(range(1, totals.ndim))
    scale = (observed.sum(axis=grid, keepdims=True) + 1) / (expected.sum(axis=grid, keepdims=True) + 1)
    return np.concatenate([observed, expected * scale])


def _smooth(table: np.ndarray, axes: tuple[Axis, ...], bandwidth: float) -> np.ndarray:
    """A product kernel can be applied one column at a time."""
    for dimension, axis in enumerate(axes, start=1):
        turned = table.swapaxes(dimension, -1)
        flat = axis.smooth(turned.reshape(-1, turned.shape[-1]), bandwidth)
        table = flat.reshape(turned.shape).swapaxes(dimension, -1)
    return table


def _at(table: np.ndarray, cells: np.ndarray) -> np.ndarray:
    return table.reshape(len(table), -1).take(cells, axis=1)
