"""The training rows, as the parts of the estimator see them.

Here and in those parts, arrays have a row for each class and a column for each training row, because
NumPy is several times faster at summing over a few long rows than over many short ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from learnq._kernel_bayes.axes import Axis, fit_axis
from learnq._kernel_bayes.direction import Direction
from learnq._tables.typed import DAY, TypedColumn

BLOCKS = 5  # with groups, rows are left out a fifth of the groups at a time
# A design effect from G groups is itself noisy, so its excess over 1 is multiplied by 1 + 30 / G, up to 2.5.
CAUTIOUS_GROUPS, MOST_CAUTION = 30, 2.5
MONTHS_RECUR = (365 + 31) * DAY  # dates that span this many seconds can hold a whole month twice
View = tuple[int, ...]  # the columns that a term looks at
Bins = list[np.ndarray] | dict[int, np.ndarray]  # for each column, the fine bin of each row


@dataclass(frozen=True)
class Term:
    """One estimate of how a row's values raise or lower each class."""

    kind: str  # this and the method are as `KernelBayesClassifier.terms_` shows them
    method: str
    columns: View

    def log_ratio(self, bins: Bins) -> np.ndarray:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Candidate:
    """A term, with its log ratio at each training row as estimated without that row."""

    term: Term
    left_out: np.ndarray
    gain: float  # nats that it would save over the training rows
    penalty: float = 0.0  # the complexity penalty: nats that it must save to improve a model
    siblings: tuple["Candidate", ...] = ()  # the same columns at other bandwidths, offered along with it


class Features:
    """Some rows as the search sees them: the columns, and after them each date's month, weekday and hour."""

    def __init__(self, typed: Sequence[TypedColumn], to_forecast: bool = False) -> None:
        """`to_forecast` says that these are training rows, from which later ones will be predicted."""
        parts = [(j, part) for j, column in enumerate(typed) for part in _parts(column, to_forecast)]
        self.arrays = [column.values for column in typed] + [part for _, part in parts]
        self.owners = [*range(len(typed)), *(j for j, _ in parts)]  # the column that each array comes from
        self.kinds = [column.kind for column in typed]
        # For each column of text, which words each row has.
        self.texts = {j: t.words.of(t.texts) for j, t in enumerate(typed) if t.words and t.texts is not None}


def _parts(column: TypedColumn, to_forecast: bool) -> list[np.ndarray]:
    """Until a month has come round again, it says no more than the date does, so a forecast leaves it out.

    A linear term could give the two large, opposite coefficients, which would stop cancelling in January.
    """
    parts = column.calendar
    if to_forecast and column.clock is not None:
        known = column.clock[~np.isnan(column.clock)]
        if len(known) and np.ptp(known) < MONTHS_RECUR:
            parts["month"] = np.zeros(len(column.clock))
    return list(parts.values())


class Sample:
    """The training rows in bins, their labels, and the blocks of rows that are left out together."""

    def __init__(self, features: Features, codes: np.ndarray, groups: Any, in_order: bool = False) -> None:
        """`groups` is None, or has a number for each row. `in_order` says that they are stretches of time."""
        self.features, self.in_time_order, columns = features, in_order, features.arrays
        self.groups = groups if groups is not None and np.ptp(groups) > 0 else None
        # The columns that a direction may use. The directions that are found become further columns.
        self.numbers = {j: columns[j] for j, kind in enumerate(features.kinds) if kind in ("number", "date")}
        # Nats, for each column of a direction: ln(columns) for choosing it, and 1 for its coefficient.
        # Leaving a row out of a kernel estimate does not undo that row's part in the choice of the direction.
        self.column_penalty = 1 + float(np.log(max(len(self.numbers), 1)))
        self.directions: dict[int, Direction] = {}
        self._merged: dict[tuple[int, int], tuple[Axis, np.ndarray]] = {}
        self.axes = [fit_axis(values) for values in columns]
        self.own_bins = [axis.bins(values) for axis, values in zip(self.axes, columns, strict=True)]
        self.codes, self.repeats = codes, np.ones(len(codes), dtype=np.float32)
        if len(columns) == 1 and self.groups is None and not features.texts:
            # Rows of the same bin and class are then interchangeable, so each kind is held once, and counted.
            repeats = np.bincount(codes * len(self.axes[0].counts) + self.own_bins[0])
            self.codes, self.own_bins[0] = np.divmod(np.flatnonzero(repeats), len(self.axes[0].counts))
            self.repeats = repeats[repeats > 0].astype(np.float32)
        self.bins = [axis.counted_in(own) for axis, own in zip(self.axes, self.own_bins, strict=True)]
        self.one_hot = (self.codes == np.arange(self.codes.max() + 1)[:, None]).astype(np.float32)
        self.counts = self.one_hot * self.repeats
        self.n_rows = float(self.repeats.sum(dtype=float))
        self.prior = self.counts.sum(axis=1, keepdims=True) / self.n_rows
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
        column = len(self.axes)
        self.axes.append(fit_axis(values))
        self.own_bins.append(self.axes[column].bins(values))
        self.bins.append(self.own_bins[column])
        self.directions[column] = direction
        return column

    def merged(self, column: int, n_bins: int) -> tuple[Axis, np.ndarray]:
        """A column's coarser axis, and the map from its fine bins."""
        if (column, n_bins) not in self._merged:
            self._merged[column, n_bins] = self.axes[column].merged(n_bins)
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
            at_first, at_last = _variance_ratio(self.one_hot - before, units), _variance_ratio(errors, units)
            of_errors = np.sqrt(at_first * at_last)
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
