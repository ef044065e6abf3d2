"""The training rows, as the parts of the estimator see them.

Here and in those parts, arrays have a row for each class and a column for each training row, because
NumPy is several times faster at summing over a few long rows than over many short ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from learnq._kernel_bayes.axes import Axis, fit_axis
from learnq._kernel_bayes.direction import Direction

BLOCKS = 5  # with groups, rows are left out a fifth of the groups at a time
# A design effect from G groups is itself noisy, so its excess over 1 is multiplied by 1 + 30 / G, up to 2.5.
CAUTIOUS_GROUPS, MOST_CAUTION = 30, 2.5
Bins = list[np.ndarray] | dict[int, np.ndarray]  # for each column, the fine bin of each row


class Term(Protocol):
    """One estimate of how a row's values raise or lower each class."""

    @property
    def columns(self) -> tuple[int, ...]: ...

    def log_ratio(self, bins: Bins) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Candidate:
    """A term, with its log ratio at each training row as estimated without that row."""

    term: Term
    left_out: np.ndarray
    gain: float  # nats that it would save over the training rows
    penalty: float = 0.0  # the complexity penalty: nats that it must save to improve a model
    siblings: tuple["Candidate", ...] = ()  # the same columns at other bandwidths, offered along with it


@dataclass
class Sample:
    axes: list[Axis]
    own_bins: list[np.ndarray]  # where a new row with the same values would fall
    codes: np.ndarray
    groups: np.ndarray | None
    repeats: np.ndarray  # how many identical rows each one stands for
    texts: dict = field(default_factory=dict)  # for each column of text, which words each row has
    in_time_order: bool = False  # whether the groups are stretches of time, numbered in order
    numbers: dict[int, np.ndarray] = field(default_factory=dict)  # the columns that a direction may use
    dates: frozenset[int] = frozenset()  # those of them that are dates
    directions: dict[int, Direction] = field(default_factory=dict)  # these become further columns
    _merged: dict = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        columns: list[np.ndarray],
        codes: np.ndarray,
        groups: np.ndarray | None,
        texts: dict | None = None,
        in_time_order: bool = False,
        kinds: Sequence[str] = (),
    ) -> "Sample":
        """`kinds` are those of the first columns. The others are parts of dates."""
        axes = [fit_axis(values) for values in columns]
        bins = [axis.bins(values) for axis, values in zip(axes, columns, strict=True)]
        groups = groups if groups is not None and np.ptp(groups) > 0 else None
        if len(columns) > 1 or groups is not None or texts:
            once = np.ones(len(codes), dtype=np.float32)
            numbers = {j: columns[j] for j, kind in enumerate(kinds) if kind in ("number", "date")}
            dates = frozenset(j for j in numbers if kinds[j] == "date")
            return cls(axes, bins, codes, groups, once, texts or {}, in_time_order, numbers, dates)
        return cls.counted(axes[0], bins[0], codes)[0]

    @classmethod
    def counted(cls, axis: Axis, bins: np.ndarray, codes: np.ndarray) -> tuple["Sample", np.ndarray]:
        """With one column, rows of the same bin and class are interchangeable, so count them.

        It also gives, for each row, the position of the counted row that stands for it.
        """
        cells = codes * len(axis.counts) + bins
        repeats = np.bincount(cells)
        kept_codes, kept_bins = np.divmod(np.flatnonzero(repeats), len(axis.counts))
        sample = cls([axis], [kept_bins], kept_codes, None, repeats[repeats > 0].astype(np.float32))
        return sample, (np.cumsum(repeats > 0) - 1)[cells]

    def __post_init__(self) -> None:
        """Derive the rows' bins, the labels in three forms, and the blocks of groups left out together."""
        self.bins = [axis.counted_in(own) for axis, own in zip(self.axes, self.own_bins, strict=True)]
        self.one_hot = (self.codes == np.arange(self.codes.max() + 1)[:, None]).astype(np.float32)
        self.counts = self.one_hot * self.repeats
        self.n_rows = float(self.repeats.sum(dtype=float))
        self.prior = self.counts.sum(axis=1, keepdims=True) / self.n_rows
        self.own_prior = self.prior[self.codes, 0]
        self.blocks: list[np.ndarray] = []
        if self.groups is not None:
            self.groups = np.unique(self.groups, return_inverse=True)[1]
            # Neighbours in time are alike, so they share a block. Other groups may be sorted by class.
            n_groups = self.groups.max() + 1
            self.block_of = self.groups * BLOCKS // n_groups if self.in_time_order else self.groups % BLOCKS
            self.blocks = [self.block_of == block for block in np.unique(self.block_of)]

    def add_direction(self, direction: Direction) -> int:
        """Make a column of the rows' places along this direction, and return its position."""
        values = direction.project(self.numbers)
        axis, column = fit_axis(values), len(self.axes)
        self.axes.append(axis)
        self.own_bins.append(axis.bins(values))
        self.bins.append(self.own_bins[column])
        self.directions[column] = direction
        return column

    @property
    def column_penalty(self) -> float:
        """Nats, for each column of a direction: ln(columns) for choosing it, and 1 for its coefficient.

        Leaving a row out of a kernel estimate does not undo that row's part in the choice of the direction.
        """
        return 1 + float(np.log(max(len(self.numbers), 1)))

    def merged(self, column: int, n_bins: int) -> tuple[Axis, np.ndarray, np.ndarray]:
        """A column's coarser axis, the map from its fine bins, and each row's coarse bin."""
        if (column, n_bins) not in self._merged:
            axis, into = self.axes[column].merged(n_bins)
            fine = self.bins[column]
            self._merged[column, n_bins] = axis, into, into.astype(fine.dtype)[fine]
        return self._merged[column, n_bins]

    def gain(self, log_ratio: np.ndarray, expected: np.ndarray | None = None) -> float:
        """The loss that this term would save at its best weight, by one step of Newton's method."""
        expected = self.prior if expected is None else expected
        centred = log_ratio - (expected * log_ratio).sum(axis=0)
        gradient = np.vdot(self.counts, centred)
        hessian = np.vdot(expected * centred, centred * self.repeats)
        weight = max(gradient, 0) / (hessian + 1e-6)
        gain = float(weight * gradient / 2)
        if self.groups is None or weight == 0:
            return gain
        after = expected * np.exp(np.clip(weight * centred, -30, 30))
        return gain / self.design_effect(log_ratio, expected, after / after.sum(axis=0))

    def design_effect(self, log_ratio: np.ndarray, before: np.ndarray, after: np.ndarray) -> float:
        """How many times larger a chance gain can be than on independent rows, from the two posteriors.

        Sampling errors add up within a group only if the residuals and the term are both correlated there.
        So a column that is independent from row to row keeps its gain, however much the labels cluster.
        """
        if self.groups is None:
            return 1.0
        errors = self.one_hot - after
        term = log_ratio - log_ratio.mean(axis=0)
        term = term - term.mean(axis=1, keepdims=True)
        effects = [1.0, _variance_ratio((errors * term).sum(axis=0, keepdims=True), self.groups)]
        for units in [self.groups, self.block_of] if self.in_time_order else [self.groups]:
            # With few units the product above is noisy, so predict it from its two factors as well (Moulton).
            # A true term explains some of the correlation, and a spurious one hides some: take the middle.
            of_errors = np.sqrt(
                _variance_ratio(self.one_hot - before, units) * _variance_ratio(errors, units)
            )
            companions = np.bincount(units)[units].mean() - 1
            of_term = _variance_ratio(term, units)
            effects.append(1 + max(of_errors - 1, 0) * (of_term - 1) / max(companions, 1e-9))
        caution = min(1 + CAUTIOUS_GROUPS / (self.groups.max() + 1), MOST_CAUTION)
        return 1 + (max(effects) - 1) * caution


def _variance_ratio(values: np.ndarray, units: np.ndarray) -> float:
    """The variance of the units' totals, over what it would be if their rows were independent."""
    of_totals = sum((np.bincount(units, row) ** 2).sum() for row in values)
    return float(of_totals / ((values**2).sum() + 1e-12))


def points(tables: dict[int, np.ndarray], bins: Bins) -> np.ndarray:
    """Each row as a point, given each column's table of coordinates for its bins."""
    coordinates = [table.T.take(bins[column], axis=1) for column, table in tables.items()]
    return np.vstack(coordinates).T  # so stored, each coordinate is one long row
