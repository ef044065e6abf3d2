"""The loss to beat on each scored row, and the sampling error of Q (chapter 7 and interlude B)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

from learnq._bayes.loss import row_losses
from learnq._quotient.folds import Fold
from learnq._tables.amounts import REGRESSION
from learnq._tables.groups import design_effect, time_blocks
from learnq._tables.problem import Problem

# The row losses show the sampling error of the test rows, but not that of the fit. Fitting to noise moves
# the total loss by about this many nats for each class beyond the first. The same rows train and test, so
# the two errors can move together, and we add them in full.
FITTING_ERROR = 2.0
# A Gaussian's log loss is its squared error over twice the variance, so L0 is worth half a nat for each row.
NATS_OF_AN_AMOUNT = 0.5
# With time, the baseline answers from all of the past or, if the label drifts, from its latest part.
RECENT_SHARES = 0.5 ** np.arange(7)
BY_ROW = ("rows", "codes", "targets", "cases", "mass")  # what a baseline takes from its table

Rows = np.ndarray | slice
Answers = tuple[np.ndarray, np.ndarray]  # each row's loss, and its guess


def clusters_of(problem: Problem, rows: Rows = slice(None)) -> list[np.ndarray]:
    """The ways in which these rows depend on each other: by group, and by stretch of time."""
    groups = [] if problem.groups is None else [problem.groups[rows]]
    return groups if problem.times is None else groups + time_blocks(problem.times[rows])


def cluster_squares(values: np.ndarray, clusters: list[np.ndarray]) -> np.ndarray:
    """For each column, the sum of its clusters' squared totals, by whichever clusters make that largest.

    With no clusters, each row stands alone.
    """
    rows = np.arange(len(values))
    totals = [sparse.csr_array((np.ones(len(rows)), (cluster, rows))) @ values for cluster in clusters]
    return np.max([np.sum(total**2, axis=0) for total in totals or [values]], axis=0)


def losses_of(predictions: np.ndarray, targets: np.ndarray, task: str) -> np.ndarray:
    """Each row's squared loss if the label is an amount, and its log loss if it is a class."""
    return (predictions[:, 0] - targets) ** 2 if task == REGRESSION else row_losses(predictions, targets)


@dataclass(frozen=True, kw_only=True)
class Baseline:
    """What every estimate on the same folds shares. Each array but `classes` follows the scored rows."""

    task: str
    rows: np.ndarray  # positions in the caller's table. Where counts were dealt out, they repeat
    codes: np.ndarray
    classes: np.ndarray
    targets: np.ndarray
    losses: np.ndarray
    guesses: np.ndarray  # the baseline's likeliest class, or its amount
    clusters: list[np.ndarray]  # ways in which rows depend on each other: by group, and by stretch of time
    cases: np.ndarray  # see `Problem`
    mass: np.ndarray
    n_in_table: int  # cases, scored or not

    @classmethod
    def of(cls, problem: Problem, folds: Sequence[Fold], scored: Rows) -> "Baseline":
        if np.ptp(problem.targets[scored]) == 0:
            same = "is of one class" if problem.amounts is None else "has the same amount"
            raise ValueError(f"Every test row {same}, so Q is undefined. Stratify the folds, or check time.")
        if problem.times is None:
            losses, guesses = _without_columns(problem, scored, scored)
        else:
            forecast = _from_the_past(problem, problem.times, folds, _best_share(problem, folds))
            losses, guesses = (values[scored] for values in forecast)
        by_row = {name: getattr(problem, name)[scored] for name in BY_ROW}
        shared = {name: getattr(problem, name) for name in ("task", "classes")} | by_row
        clusters, n_cases = clusters_of(problem, scored), problem.n_cases
        return cls(**shared, losses=losses, guesses=guesses, clusters=clusters, n_in_table=n_cases)

    def within(self, inside: np.ndarray) -> "Baseline":
        """The baseline of some of the scored rows, which answers with their own mean or class shares."""
        targets, mass = self.targets[inside], self.mass[inside]
        summary = np.average(targets, weights=mass) if self.task == REGRESSION else np.bincount(targets, mass)
        losses, guesses = _answering_with(summary, targets)
        by_row = {name: getattr(self, name)[inside] for name in BY_ROW}
        # Within one cluster the rows are all there is to go on.
        clusters = [cluster[inside] for cluster in self.clusters if np.ptp(cluster[inside]) > 0]
        return replace(self, **by_row, losses=losses, guesses=guesses, clusters=clusters)

    def mean(self, values: np.ndarray) -> float:
        """The mean over the scored cases, as an estimate of the population's."""
        return float(np.average(values, weights=self.mass))

    @cached_property
    def n_cases(self) -> int:
        return int(self.cases.sum())

    @cached_property
    def _n_units(self) -> int:
        """How many independent things the errors rest on."""
        return min((int(np.count_nonzero(np.bincount(c))) for c in self.clusters), default=self.n_cases)

    @cached_property
    def _total_nats(self) -> float:
        """How much there is to learn: L0 in nats, times the independent cases that the rows are worth."""
        is_amount = self.task == REGRESSION
        of_clusters = max((design_effect(self.codes, c, self.cases) for c in self.clusters), default=1.0)
        # Kish's design effect for weights, except that a row matters to a fit by its squared residual. A
        # sample that keeps every rare case has its large residuals on its small weights, and loses little.
        importance = self.mass if is_amount else self.mass * np.expm1(-self.losses) ** 2
        weight = np.average(self.mass / self.cases, weights=importance)
        per_case = NATS_OF_AN_AMOUNT if is_amount else self.mean(self.losses)
        return float(per_case * self.mass.sum() / (of_clusters * weight))

    @cached_property
    def n_outputs(self) -> int:
        """The numbers that a model must predict for a row: an amount, or all the probabilities but one."""
        return 1 if self.task == REGRESSION else int(np.count_nonzero(np.bincount(self.codes))) - 1

    def ratio_error(self, numerators: np.ndarray, denominators: np.ndarray) -> float:
        """The standard error of mean(numerators) / mean(denominators), by the delta method.

        The two are paired row by row, since a rare row is costly in both. Each cluster counts once.
        """
        ratio = self.mean(numerators) / self.mean(denominators)
        influence = self.mass * (numerators - ratio * denominators)  # of all of a row's cases together
        # The cases of one row are independent, unless they share a cluster.
        squares = cluster_squares(influence / (1 if self.clusters else np.sqrt(self.cases)), self.clusters)
        variance = squares * self._n_units / max(self._n_units - 1, 1)
        return float(np.sqrt(variance) / np.sum(self.mass * denominators))

    def nat(self, q: float) -> float:
        """What one nat of the total loss is worth in Q. For an amount, it shrinks with the noise left."""
        return (1 - max(q, 0) if self.task == REGRESSION else 1) / self._total_nats

    def allowance(self, q: float) -> float:
        """What the fit's own sampling error adds to the standard error of a Q of about this size."""
        return FITTING_ERROR * self.n_outputs * self.nat(q)

    def margin(self, standard_error: float, confidence_level: float) -> float:
        """Half the width of an interval, from Student's t. Fewer clusters make it wider."""
        if not 0 < confidence_level < 1:
            raise ValueError(f"confidence_level={confidence_level} is not within 0 to 1. For 95%, pass 0.95.")
        return float(stdtrit(max(self._n_units - 1, 1), (1 + confidence_level) / 2) * standard_error)


def _without_columns(problem: Problem, known: Rows, scored: Rows) -> Answers:
    """The scored rows' losses and guesses, if each is given the known rows' mean or class shares."""
    mass, targets = problem.mass[known], problem.targets[scored]
    if problem.amounts is not None:
        return _answering_with(np.average(problem.amounts[known], weights=mass), targets)
    sizes = np.bincount(problem.codes[known], mass, len(problem.classes))
    # A class not yet seen gets half a case, as it does from the models. One that is never met needs none.
    if problem.times is not None:
        sizes[sizes == 0] = 0.5 * mass.sum() / problem.cases[known].sum()
    return _answering_with(sizes, targets)


def _answering_with(summary: Any, targets: np.ndarray) -> Answers:
    """The losses and guesses of one answer for every row. `summary` is a mean, or each class's size."""
    if np.ndim(summary) == 0:
        return (targets - summary) ** 2, np.broadcast_to(summary, len(targets))
    return -np.log(summary[targets] / summary.sum()), np.broadcast_to(summary.argmax(), len(targets))


def _best_share(problem: Problem, folds: Sequence[Fold]) -> float:
    """The loss to beat is that of the best length of past. No forecast from one sees the future."""
    losses = [problem.mass @ _from_the_past(problem, problem.times, folds, one)[0] for one in RECENT_SHARES]
    return RECENT_SHARES[np.argmin(losses)]


def _from_the_past(problem: Problem, times: Any, folds: Sequence[Fold], share: float) -> Answers:
    """Each row's loss and guess from the latest share of the times before its fold's test rows."""
    losses, guesses = np.zeros(len(times)), np.zeros_like(problem.targets)
    for _, test in folds:
        known = _latest(times, times[test].min(), share)
        losses[test], guesses[test] = _without_columns(problem, known, test)
    return losses, guesses


def _latest(times: Any, now: int, share: float) -> np.ndarray:
    """Which rows are in this share of the past? Times are ranks, so `now` about counts the earlier ones."""
    return (min(now - share * (now - times.min()), times[times < now].max()) <= times) & (times < now)


def recent_rows(problem: Problem, folds: Sequence[Fold], test: np.ndarray) -> np.ndarray:
    """The latest rows, from which the baseline answers for these. None are, if it goes by the whole past."""
    times, share = cast(np.ndarray, problem.times), _best_share(problem, folds)
    now = times[test].min()
    return np.flatnonzero(share < 1 and now > times.min() and _latest(times, now, share))
