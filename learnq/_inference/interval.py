"""How large is the true Q? (chapter 9)

A model's held-out Q is too low by whatever the model failed to learn, and on a small table that can be
everything. So it sets the low end, and the high end also asks what a small model finds in all the rows,
less what chance would have given it. That model's Q is never reported. It only keeps the high end from ruling
out a pattern that the table is too small to learn.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr
from sklearn.linear_model import LogisticRegression

from learnq._inference.terms import Terms, affordable_rows, basis, normal_scores
from learnq._quotient.baseline import cluster_squares, clusters_of, losses_of
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._tables.problem import Problem, sample

SIGNIFICANCE = 0.05
NARROW_ENOUGH = 0.02  # of Q: an interval of this width has sized any signal
ROWS_PER_TERM, MOST_TERMS = 5, 150
ROWS_PER_RAMP, MOST_RAMPS = 40, 25  # of a curve


@dataclass(frozen=True)
class TrueQInterval:
    """Call it with a confidence level, for (low, high)."""

    heldout: HeldOut
    others: Iterable[tuple[float, float]] = ()  # each small model's Q, and its standard error

    def __call__(self, confidence_level: float = 0.95) -> tuple[float, float]:
        low, high = self.heldout.interval(confidence_level)
        t = self.heldout.baseline.margin(1.0, confidence_level)
        # The larger a saving, the more it varies, and it is its root that has a steady error. So T nats can
        # reach (sqrt(2 T) + t)^2 / 2: the usual T + t x SE, and t^2 / 2 nats more, even where T is 0.
        more = t**2 / 2 * self.heldout.baseline.nat(self.heldout.q)
        reach = max((q + t * error for q, error in self.others), default=0) + more
        return max(low, 0.0), float(min(max(high, reach), 1))


def true_q_interval(crossval: CrossValidation, heldout: HeldOut) -> TrueQInterval:
    most, baseline = affordable_rows(crossval.problem), heldout.baseline
    # A table with this many nats to teach leaves little unlearnt, and a sample would only add its own error.
    if 1 / baseline.nat(0) > most / baseline.n_outputs:
        return TrueQInterval(heldout)
    problem = sample(crossval.problem, most, crossval.random_state)
    return TrueQInterval(heldout, small_models(problem, heldout.baseline_loss))


def has_signal(pvalue: float, heldouts: Iterable[HeldOut]) -> bool:
    """A clearly positive held-out Q counts too, since a model can see patterns that the test cannot."""
    best = max(heldouts, key=lambda heldout: heldout.q)
    return pvalue <= SIGNIFICANCE or TrueQInterval(best)(1 - SIGNIFICANCE)[0] > 0


def rows_to_size(heldout: HeldOut, interval: tuple[float, float]) -> int | None:
    """How many cases in all would make the interval no wider than Q is large, or None if it is already.

    Halving its width takes four times the cases. A small table's held-out Q can be far too low, so Q is
    taken to be at least a third of the high end.
    """
    low, high = interval
    growth = ((high - low) / max(heldout.q, high / 3, NARROW_ENOUGH)) ** 2
    needed = max(growth, 1.5) * heldout.baseline.n_in_table  # a few more would hardly show
    return None if growth <= 1 else int(float(f"{needed:.2g}"))  # two figures


def small_models(problem: Problem, baseline_loss: float) -> list[tuple[float, float]]:
    """Q and its standard error from the terms that stand out: alone, with every straight term, and curved."""
    terms, clusters = Terms(problem), clusters_of(problem)
    weights, n_rows = terms.weights, len(problem.codes)
    label = terms.classes if problem.amounts is None else problem.amounts[:, None]
    outputs = basis(terms.residuals(label)).T
    if not terms.is_straight.any() or len(outputs) == 0:
        return []

    def explained(axes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each axis's share of the label's variance, and the part that is only each cluster's own square."""
        chance = [cluster_squares(axes * output[:, None], clusters) for output in outputs]
        return np.mean((outputs @ axes) ** 2, axis=0), np.mean(chance, axis=0)

    def training_losses(axes: np.ndarray) -> np.ndarray:
        """From least squares or logistic regression, on these axes and what is known already."""
        if problem.amounts is not None:
            left = terms.residuals(label)[:, 0]
            return (left - axes @ (left @ axes)) ** 2 / weights
        inputs = np.hstack([terms.known, axes * np.sqrt(n_rows / weights)[:, None]])
        model = LogisticRegression(tol=1e-3, max_iter=1000).fit(inputs, problem.codes, weights)
        return losses_of(model.predict_proba(inputs), problem.codes, problem.task)

    before = training_losses(np.empty((n_rows, 0)))

    def estimate(inputs: np.ndarray) -> tuple[float, float]:
        axes = basis(terms.residuals(inputs[:, : min(n_rows // ROWS_PER_TERM, MOST_TERMS)]))
        total, chance = map(np.sum, explained(axes))
        # Training Q is too high, so keep only the share that is not chance, as adjusted R-squared does.
        n_units = min((len(np.unique(cluster)) for cluster in clusters), default=n_rows)
        real = (total - chance * n_units / (n_units - 1)) / (1 - max(axes.shape[1] / n_rows, 1 / n_units))
        if real <= 1e-12:
            return 0.0, 0.0
        saved = before - training_losses(axes)
        q = np.mean(weights * saved) / baseline_loss
        influence = weights * (saved - q * before) / (n_rows * baseline_loss)  # as in equation B.2
        return q * real / total, np.sqrt(cluster_squares(influence, clusters) * real / total)

    share, chance = explained(terms.residuals(terms.values))
    evidence = share / np.maximum(chance, terms.values.var(axis=0))  # about 1 for a useless term
    # The best of m useless terms reaches about 2 ln m. The best is kept in any case.
    n_chosen = max(np.count_nonzero(evidence > 1 + 2 * np.log(len(evidence)) / len(outputs)), 1)
    chosen = np.argsort(-evidence)[: min(n_chosen, MOST_TERMS)]
    rest = np.setdiff1d(np.flatnonzero(terms.is_straight), chosen)
    models = [terms.values[:, chosen]] + ([terms.values[:, np.append(chosen, rest)]] if len(rest) else [])
    if problem.amounts is not None:  # an amount shows the detail of a curve, which classes seldom do
        numbers = np.intersect1d(terms.column[chosen], terms.column[~terms.is_straight])
        models.append(np.hstack([models[0], *(_ramps(problem.typed[j].values) for j in numbers)]))
    return [estimate(inputs) for inputs in models]


def _ramps(values: np.ndarray) -> np.ndarray:
    """Terms that each rise over an equal share of the rows. Together they follow any curve, or a step."""
    n_ramps = min(len(values) // ROWS_PER_RAMP, MOST_RAMPS)
    return np.clip(n_ramps * ndtr(normal_scores(values)) - np.arange(n_ramps), 0, 1)
