"""How large is the true Q? (chapter 9)

A model's held-out Q is too low by whatever the model failed to learn, and on a small table that can be
everything. So it sets the low end, and the high end also asks what a small model finds in all the rows.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from learnq._inference.signal import SignalTest
from learnq._inference.terms import (
    MOST_CLASSES,
    Terms,
    affordable_rows,
    basis,
    flags,
    known_already,
    residuals,
)
from learnq._quotient.baseline import Baseline, clusters_of, losses_of
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._tables.problem import Problem
from learnq._tables.sampling import sample

SIGNIFICANCE = 0.05
ROWS_PER_TERM, MOST_TERMS = 5, 150  # in a small model
ROWS_PER_STEP, MOST_STEPS = 80, 20  # in a small model's curve
NARROW_ENOUGH = 0.02  # of Q: an interval of this width has sized any signal


@dataclass(frozen=True)
class TrueQInterval:
    """Call it with a confidence level, for (low, high)."""

    baseline: Baseline
    estimates: tuple[tuple[float, float], ...]  # each Q and its standard error. The held-out one is first

    def __call__(self, confidence_level: float = 0.95) -> tuple[float, float]:
        q, error = np.transpose(self.estimates)
        t = self.baseline.margin(1.0, confidence_level)
        # The larger a saving, the more it varies: its root has a steady error. So T nats can reach
        # (sqrt(2 T) + t)^2 / 2, which is the usual T + t x SE, and t^2 / 2 nats more even where T is 0.
        reach = t * error + t**2 / 2 * self.baseline.nat(q[0])
        low, high = np.clip([q[0] - reach[0], np.max(np.maximum(q, 0) + reach)], 0, 1)
        return float(low), float(high)


def true_q_interval(crossval: CrossValidation, heldout: HeldOut) -> TrueQInterval:
    problem, estimates = crossval.problem, [_held_out(heldout)]
    # A long table leaves little unlearnt, and a sample of it would only add its own error.
    if problem.n_cases <= affordable_rows(problem):
        estimates += _small_models(sample(problem, problem.n_cases, None), heldout.baseline_loss)
    return TrueQInterval(heldout.baseline, tuple(estimates))


def _held_out(heldout: HeldOut) -> tuple[float, float]:
    # A model that does worse than the baseline shows only that Q may be 0, however much its losses vary.
    error = heldout.baseline.ratio_error(heldout.losses, heldout.baseline.losses)
    return max(heldout.q, 0.0), max(error + min(heldout.q, 0.0) / 2, 0.0)


def _small_models(problem: Problem, baseline_loss: float) -> list[tuple[float, float]]:
    """Q and its error from the terms that stand out, and from those with all the straight terms."""
    terms, weights = Terms.of(problem), problem.mass / problem.mass.mean()
    if not terms.is_straight.any():
        return []
    label = flags(problem.codes, MOST_CLASSES) if problem.amounts is None else problem.amounts[:, None]
    known = known_already(problem)
    unknown = basis(residuals(label, known, weights))
    clusters = clusters_of(problem) or [np.arange(len(label))]

    def explained(axes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each axis's share of the label's variance, and the part that clusters have with themselves."""
        own = [sum(_squared_totals(axes * y[:, None], cluster) for y in unknown.T) for cluster in clusters]
        return np.mean((unknown.T @ axes) ** 2, axis=0), np.max(own, axis=0) / unknown.shape[1]

    def estimate(inputs: np.ndarray) -> tuple[float, float]:
        axes = basis(residuals(inputs[:, : min(len(label) // ROWS_PER_TERM, MOST_TERMS)], known, weights))
        # Training Q is too high. Shrink it as adjusted R-squared does, by the share that is chance.
        total, chance = map(np.sum, explained(axes))
        if total <= chance:
            return 0.0, 0.0
        kept = (1 - chance / total) / (1 - chance)
        standard = axes * np.sqrt(len(label) / weights)[:, None]
        losses = _training_losses(problem, np.hstack([known, standard]), weights)
        before = _training_losses(problem, known, weights)
        q = np.average(before - losses, weights=weights) / baseline_loss
        influence = weights * (before - losses - q * before) / weights.sum() / baseline_loss
        return kept * q, np.sqrt(kept * max(_squared_totals(influence, cluster) for cluster in clusters))

    share, chance = explained(residuals(terms.values, known, weights))
    evidence = share / np.maximum(chance, terms.values.var(axis=0))
    n_chosen = max(np.count_nonzero(evidence > 1 + 2 * np.log(len(evidence)) / unknown.shape[1]), 1)
    chosen = np.argsort(-evidence)[:n_chosen]
    curved = ~terms.is_straight & np.isin(terms.column, terms.column[chosen])
    steps = [_steps(problem.typed[j].values) for j in terms.column[curved]]
    few = np.hstack([terms.values[:, chosen], *steps])
    return [estimate(few), estimate(np.hstack([few, terms.values[:, terms.is_straight]]))]


def _steps(values: np.ndarray) -> np.ndarray:
    """Flags for equal shares of the rows, which can follow any curve."""
    return flags(
        pd.Series(values).rank(pct=True).mul(min(len(values) // ROWS_PER_STEP, MOST_STEPS) - 1e-9) // 1
    )


def _squared_totals(values: np.ndarray, cluster: np.ndarray) -> np.ndarray:
    return np.sum(pd.DataFrame(values).groupby(cluster).sum().to_numpy() ** 2, axis=0).squeeze()


def _training_losses(problem: Problem, inputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row's loss from least squares or logistic regression, fitted to all the rows."""
    if problem.amounts is not None:
        return residuals(problem.amounts[:, None], inputs, weights)[:, 0] ** 2 / weights
    model = LogisticRegression(tol=1e-3, max_iter=1000).fit(inputs, problem.codes, weights)
    return losses_of(model.predict_proba(inputs), problem.codes, problem.task)


def has_signal(test: SignalTest, heldouts: Iterable[HeldOut]) -> bool:
    """A clearly positive held-out Q counts too, since a model can see patterns that the test cannot."""
    best = max(heldouts, key=lambda heldout: heldout.q)
    return test.pvalue <= SIGNIFICANCE or TrueQInterval(best.baseline, (_held_out(best),))()[0] > 0


def rows_to_size(heldout: HeldOut, interval: tuple[float, float]) -> int | None:
    """How many cases would make the interval no wider than Q is large, or None if it is so already.

    Halving its width takes four times the cases. A small table's held-out Q can be far too low, so Q is
    taken to be at least a third of the high end.
    """
    low, high = interval
    growth = ((high - low) / max(heldout.q, high / 3, NARROW_ENOUGH)) ** 2
    return None if growth <= 1 else int(float(f"{max(growth, 1.5) * heldout.baseline.n_in_table:.2g}"))
