"""The loss to beat on each scored row, and the sampling error of Q (chapter 7 and interlude B)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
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


def clusters_of(problem: Problem, rows: np.ndarray | slice = slice(None)) -> list[np.ndarray]:
    """The ways in which these rows depend on each other: by group, and by stretch of time."""
    groups = [] if problem.groups is None else [problem.groups[rows]]
    return groups if problem.times is None else groups + time_blocks(problem.times[rows])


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
    def of(cls, problem: Problem, folds: Sequence[Fold], scored: np.ndarray | slice) -> "Baseline":
        if np.ptp(problem.targets[scored]) == 0:
            same = "is of one class" if problem.amounts is None else "has the same amount"
            raise ValueError(
                f"Every test row {same}, so Q is undefined. Use stratified folds or, with time, "
                "check that it is when each row was recorded."
            )
        if problem.times is None:
            losses, guesses = _without_columns(problem, scored, scored)
        else:
            # The loss to beat is that of the best of these forecasts. None of them sees the future.
            forecasts = [_from_the_past(problem, problem.times, folds, share) for share in RECENT_SHARES]
            best = min(forecasts, key=lambda forecast: problem.mass @ forecast[0])
            losses, guesses = (values[scored] for values in best)
        return cls(
            task=problem.task,
            rows=problem.rows[scored],
            codes=problem.codes[scored],
            classes=problem.classes,
            targets=problem.targets[scored],
            losses=losses,
            guesses=guesses,
            clusters=clusters_of(problem, scored),
            n_in_table=problem.n_cases,
            cases=problem.cases[scored],
            mass=problem.mass[scored],
        )

    def within(self, inside: np.ndarray) -> "Baseline":
        """The baseline of some of the scored rows, which answers with their own mean or class shares."""
        targets, mass = self.targets[inside], self.mass[inside]
        summary = np.average(targets, weights=mass) if self.task == REGRESSION else np.bincount(targets, mass)
        losses, guesses = _answering_with(summary, targets)
        return replace(
            self,
            rows=self.rows[inside],
            codes=self.codes[inside],
            targets=targets,
            losses=losses,
            guesses=guesses,
            # Within one cluster the rows are all there is to go on.
            clusters=[cluster[inside] for cluster in self.clusters if np.ptp(cluster[inside]) > 0],
            cases=self.cases[inside],
            mass=mass,
        )

    def mean(self, values: np.ndarray) -> float:
        """The mean over the scored cases, as an estimate of the population's."""
        return float(np.average(values, weights=self.mass))

    @cached_property
    def n_cases(self) -> int:
        return int(self.cases.sum())

    @cached_property
    def design_effect(self) -> float:
        """How many cases are worth one independent case: that of the clusters, times Kish's for weights."""
        return self._design_effect(np.ones(len(self.mass)))

    @cached_property
    def design_effect_on_fit(self) -> float:
        """The same for a fit, to which a row matters by its squared residual.

        A sample that keeps every rare case has its large residuals on its small weights. It then teaches
        nearly as much as the whole population would, and its design effect is below 1.
        """
        if self.task == REGRESSION:
            return self.design_effect
        return self._design_effect(np.expm1(-self.losses) ** 2)  # the baseline's (1 - p) squared

    @cached_property
    def _of_clusters(self) -> float:
        return max((design_effect(self.codes, c, self.cases) for c in self.clusters), default=1.0)

    def _design_effect(self, importance: np.ndarray) -> float:
        weights = self.mass / self.cases
        mean_weight = self.mass.sum() / self.n_cases
        return self._of_clusters * float(np.average(weights, weights=self.mass * importance) / mean_weight)

    @cached_property
    def nats_per_case(self) -> float:
        """L0 in nats, which says how much there is to learn from a case."""
        return NATS_OF_AN_AMOUNT if self.task == REGRESSION else self.mean(self.losses)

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
        if self.clusters:
            totals = [np.bincount(cluster, influence)[np.bincount(cluster) > 0] for cluster in self.clusters]
            variance = max(np.sum(total**2) * len(total) / max(len(total) - 1, 1) for total in totals)
        else:
            variance = np.sum(influence**2 / self.cases) * self.n_cases / max(self.n_cases - 1, 1)
        return float(np.sqrt(variance) / np.sum(self.mass * denominators))

    def nat(self, q: float) -> float:
        """What one nat of the total loss is worth in Q. For an amount, it shrinks with the noise left."""
        left = 1 - max(q, 0) if self.task == REGRESSION else 1
        return left * self.design_effect_on_fit / (self.n_cases * self.nats_per_case)

    def standard_error(self, values: np.ndarray) -> float:
        """The standard error of mean(values) / L0, with the allowance for the fit's own sampling error."""
        return self.ratio_error(values, self.losses) + FITTING_ERROR * self.n_outputs * self.nat(0)

    def margin(self, standard_error: float, confidence_level: float) -> float:
        """Half the width of an interval, from Student's t. Fewer clusters make it wider."""
        if not 0 < confidence_level < 1:
            raise ValueError(
                f"confidence_level={confidence_level} is not between 0 and 1. For 95%, pass 0.95."
            )
        n_units = min((np.count_nonzero(np.bincount(c)) for c in self.clusters), default=self.n_cases)
        return float(stdtrit(max(n_units - 1, 1), (1 + confidence_level) / 2) * standard_error)


def _without_columns(
    problem: Problem, known: np.ndarray | slice, scored: np.ndarray | slice
) -> tuple[np.ndarray, np.ndarray]:
    """The scored rows' losses and guesses, if each is given the known rows' mean or class shares."""
    mass, targets = problem.mass[known], problem.targets[scored]
    if problem.amounts is not None:
        return _answering_with(np.average(problem.amounts[known], weights=mass), targets)
    sizes = np.bincount(problem.codes[known], mass, len(problem.classes))
    # A class not yet seen gets half a case, as it does from the models. One that is never met needs none.
    if problem.times is not None:
        sizes[sizes == 0] = 0.5 * mass.sum() / problem.cases[known].sum()
    return _answering_with(sizes, targets)


def _answering_with(summary: Any, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The losses and guesses of one answer for every row. `summary` is a mean, or each class's size."""
    if np.ndim(summary) == 0:
        return (targets - summary) ** 2, np.broadcast_to(summary, len(targets))
    return -np.log(summary[targets] / summary.sum()), np.broadcast_to(summary.argmax(), len(targets))


def _from_the_past(
    problem: Problem, times: np.ndarray, folds: Sequence[Fold], share: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's loss and guess from the latest share of the times before its fold's test rows."""
    losses, guesses = np.zeros(len(times)), np.zeros_like(problem.targets)
    for _, test in folds:
        now = times[test].min()  # times are ranks, so this is also about the number of earlier ones
        since = min(now - share * (now - times.min()), times[times < now].max())
        losses[test], guesses[test] = _without_columns(problem, (since <= times) & (times < now), test)
    return losses, guesses
