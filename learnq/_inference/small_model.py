"""What a small model finds in all the rows, less what chance would have given it.

Its Q is never reported. It only keeps the interval's high end from ruling out a pattern that the table is
too small to learn.
"""

import numpy as np
from scipy.special import ndtr
from sklearn.linear_model import LogisticRegression

from learnq._inference.terms import MOST_CLASSES, Terms, basis, flags, normal_scores
from learnq._quotient.baseline import cluster_squares, clusters_of, losses_of
from learnq._tables.problem import Problem

ROWS_PER_TERM, MOST_TERMS = 5, 150
ROWS_PER_RAMP, MOST_RAMPS = 40, 25  # of a curve


def small_models(problem: Problem, baseline_loss: float) -> list[tuple[float, float]]:
    """Q and its standard error from the terms that stand out: alone, with every straight term, and curved."""
    terms, clusters = Terms(problem), clusters_of(problem)
    weights, n_rows = terms.weights, len(problem.codes)
    label = flags(problem.codes, MOST_CLASSES) if problem.amounts is None else problem.amounts[:, None]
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
