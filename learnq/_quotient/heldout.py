"""One model's held-out predictions, the Q that they earn, and how far to trust it (chapters 8 and 9)."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from learnq._quotient.baseline import Baseline, losses_of
from learnq._support.notes import Note, significant
from learnq._tables.amounts import REGRESSION

Interval = Callable[[float], tuple[float, float]]  # from a confidence level to the two ends


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Every figure that learnq reports is worked out from one of these."""

    baseline: Baseline  # the scored rows, which the two arrays follow
    predicted: np.ndarray  # shape (n_scored, n_classes), or (n_scored, 1) for an amount
    losses: np.ndarray
    notes: tuple[Note, ...] = ()  # of the fitting

    @classmethod
    def of(cls, baseline: Baseline, predicted: np.ndarray) -> "HeldOut":
        """Score predictions that needed no fit, such as those of a model in use."""
        return cls(baseline, predicted, losses_of(predicted, baseline.targets, baseline.task))

    @cached_property
    def loss(self) -> float:
        return self.baseline.mean(self.losses)

    @cached_property
    def baseline_loss(self) -> float:
        return self.baseline.mean(self.baseline.losses)

    @property
    def q(self) -> float:
        """Equation 8.1."""
        return 1 - self.loss / self.baseline_loss

    @cached_property
    def standard_error(self) -> float:
        return self.baseline.ratio_error(self.losses, self.baseline.losses) + self.baseline.allowance(self.q)

    def interval(self, confidence_level: float = 0.95) -> tuple[float, float]:
        """For what this model earns on new rows, which is at most the true Q."""
        half_width = self.baseline.margin(self.standard_error, confidence_level)
        return self.q - half_width, min(self.q + half_width, 1.0)

    @property
    def figures(self) -> dict[str, float]:
        """Q and its 95% interval, as a row of a table."""
        return dict(zip(("q", "q_low", "q_high"), (self.q, *self.interval()), strict=True))


def difference(first: HeldOut, second: HeldOut) -> tuple[float, float, float]:
    """first.q - second.q on the same rows, and its 95% interval. Pairing cancels their shared error."""
    # What a cluster's labels share is common to both fits, so the allowance is that of independent rows.
    baseline, q = first.baseline, min(first.q, second.q)
    error = baseline.ratio_error(second.losses - first.losses, baseline.losses)
    error += replace(baseline, clusters=[]).allowance(q)
    lead, half_width = first.q - second.q, baseline.margin(error, 0.95)
    return lead, lead - half_width, lead + half_width


@dataclass(frozen=True, repr=False, eq=False)
class LearningQuotient:
    """What `learning_quotient` returns (chapters 8 and 9).

    Attributes
    ----------
    q : float
        (baseline_loss - loss) / baseline_loss. It is never clipped, so an estimate can be negative.
    loss, baseline_loss : float
        L and L0: in nats for classes, and in the label's units squared for an amount.
    row_losses : array
        The loss of each scored row. Their mean, weighted by any counts and weights, is ``loss``.
    rows : array
        The position in X of each scored row.
    standard_error : float
        Of ``q``, as an estimate of what this estimator earns.
    notes : tuple of str
        What was noticed, dropped or sampled.

    Examples
    --------
    >>> from learnq import datasets, learning_quotient
    >>> result = learning_quotient(datasets.make_churn("separated"), "outcome")
    >>> round(result.baseline_loss, 3), result.probabilities.columns.tolist()
    (0.673, ['churned', 'renewed'])
    >>> low, high = result.confidence_interval()
    >>> low < datasets.churn_quotient("separated") < high
    True
    """

    q: float
    loss: float
    baseline_loss: float
    row_losses: np.ndarray
    rows: np.ndarray
    standard_error: float
    notes: tuple[str, ...]
    _heldout: HeldOut
    _interval: Interval

    @property
    def task(self) -> str:
        """How the label was taken: "classification" for classes, or "regression" for an amount."""
        return self._heldout.baseline.task

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        """The held-out probabilities: a column for each class, and a row for each of ``rows``.

        The index is ``rows`` itself. A row that ``cv`` tests several times gets its mean.
        """
        if self.task == REGRESSION:
            raise AttributeError("The label is an amount, so there are no probabilities. See predictions.")
        posterior = _by_callers_row(self._heldout.predicted, self._heldout.baseline)
        return pd.DataFrame(posterior, self.rows, self._heldout.baseline.classes, copy=True)

    @cached_property
    def predictions(self) -> pd.Series:
        """The held-out amount, or the likeliest class, of each of ``rows``, which are its index."""
        predicted = _by_callers_row(self._heldout.predicted, self._heldout.baseline)
        classes = self._heldout.baseline.classes
        values = predicted[:, 0] if self.task == REGRESSION else classes[predicted.argmax(axis=1)]
        return pd.Series(values, self.rows, name="prediction", copy=True)

    def confidence_interval(self, confidence_level: float = 0.95) -> tuple[float, float]:
        """The (low, high) that sampling error allows.

        With the default estimator it is an interval for the true Q, and lies between 0 and 1. With a
        caller's own, it is an interval for what that model earns, which may be less than 0.
        """
        return self._interval(confidence_level)

    def __repr__(self) -> str:
        (low, high), n_cases = self.confidence_interval(), self._heldout.baseline.n_cases
        size = ("" if n_cases == len(self.rows) else f"{n_cases:,} cases in ") + f"{len(self.rows):,} rows"
        losses = f"L0 = {self.baseline_loss:.3f} nats, L = {self.loss:.3f} nats"
        if self.task == REGRESSION:
            error, of_mean = significant(self.loss**0.5), significant(self.baseline_loss**0.5)
            losses = f"Root mean squared error {error}, against {of_mean} for the mean"
        headline = f"Q = {self.q:z.3f}  (95% interval {low:z.3f} to {high:z.3f})"
        return "\n".join([headline, f"{losses}, on {size}", *note_lines(self.notes)])


def note_lines(notes: tuple[str, ...]) -> list[str]:
    return [textwrap.fill(f"Note: {note}", 78, subsequent_indent="  ") for note in notes]


def as_result(heldout: HeldOut, interval: Interval, notes: tuple[str, ...]) -> LearningQuotient:
    baseline = heldout.baseline
    rows, row_losses = baseline.rows[_first_of_each(baseline.rows)], _by_callers_row(heldout.losses, baseline)
    rows.flags.writeable = row_losses.flags.writeable = False
    figures = heldout.q, heldout.loss, heldout.baseline_loss
    return LearningQuotient(*figures, row_losses, rows, heldout.standard_error, notes, heldout, interval)


def _first_of_each(rows: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(rows, prepend=-1))


def _by_callers_row(values: np.ndarray, baseline: Baseline) -> np.ndarray:
    """The cases of a row of counts are tested in several folds, and the row gets their mean."""
    starts = _first_of_each(baseline.rows)
    if len(starts) == len(values):
        return values
    totals = np.add.reduceat(values.T * baseline.cases, starts, axis=-1)
    return (totals / np.add.reduceat(baseline.cases, starts)).T
