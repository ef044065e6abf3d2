"""The default estimator for a label that is an amount: a stack of ordinary models (chapter 14).

Ridge regression finds straight lines, kernel ridge regression finds smooth curves, and boosted trees find
steps and interactions. Each is fitted on inner folds of the training rows, and non-negative least squares
on their held-out predictions gives each its weight.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import nnls
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge, RidgeCV

from learnq._models.cases import INNER_FOLDS, Cases, Model, boosted

LANDMARKS = 200  # rows on which the Nystroem method centres its kernels
# Chance alone lets the stack explain about as much as this many rows' variance, so that much is discounted.
CHANCE_ROWS = 4


def _loss(cases: Cases, predictions: np.ndarray) -> float:
    return float(cases.weights @ (cases.y - predictions) ** 2)


def ridge(cases: Cases) -> Model:
    """Leave-one-out chooses the penalty."""
    return cases.fit(RidgeCV(np.logspace(-3, 4, 15))).predict


def kernel_ridge(cases: Cases) -> Model:
    """A Gaussian kernel, along each input in proportion to how much a straight line makes of it."""
    coefficients = np.abs(cases.fit(Ridge(alpha=0.05 * len(cases.y))).coef_)
    scale = np.sqrt(coefficients + coefficients.mean() + 1e-12)
    gamma = 0.25 / max((cases.inputs * scale).var(axis=0).sum(), 1e-24)
    kernels = Nystroem(gamma=gamma, n_components=min(LANDMARKS, len(cases.y)), random_state=cases.seed)
    line = ridge(replace(cases, inputs=kernels.fit_transform(cases.inputs * scale)))
    return lambda new: line(kernels.transform(new * scale))


def boosted_trees(cases: Cases) -> Model:
    can_stop_early = len(cases.y) >= 100  # with fewer rows, none can be spared to say when to stop
    trees = HistGradientBoostingRegressor(
        max_iter=150 if can_stop_early else 30,
        learning_rate=0.17,
        max_leaf_nodes=10,
        min_samples_leaf=8,
        max_features=0.5,
        early_stopping=can_stop_early,
        n_iter_no_change=8,
        tol=1e-4,
        random_state=cases.seed,
    )
    return boosted(trees, cases, "staged_predict", _loss).predict


MEMBERS = (ridge, kernel_ridge, boosted_trees)


def stacking(cases: Cases) -> Model:
    """The weighted sum of the members, each averaged over its inner fits."""
    if len(cases.y) < 2 * INNER_FOLDS or not np.ptp(cases.inputs, axis=0).any():
        return lambda new: np.zeros(len(new))
    held_out, fits = zip(*(cases.held_out(member) for member in MEMBERS), strict=True)
    mix = _mixing_weights(np.column_stack(held_out), cases)
    return lambda new: mix @ np.mean([[model(new) for model in models] for models in fits], axis=1)


def _mixing_weights(held_out: np.ndarray, cases: Cases) -> np.ndarray:
    """Non-negative least squares, shrunk towards the mean as far as chance could explain the fit."""
    root = np.sqrt(cases.weights)
    mix, residual = nnls(root[:, None] * held_out, root * cases.y)
    explained = 1 - residual**2 / max(cases.weights @ cases.y**2, 1e-12)
    n_effective = cases.n_groups * cases.weights.mean() ** 2 / np.mean(cases.weights**2)
    by_chance = CHANCE_ROWS * (1 - explained) / n_effective
    shrinkage = max(1 - by_chance / explained, 0) if explained > 0 else 0
    # Averaging the inner fits gains more than weights above 1 would, and those are unsafe on new rows.
    return shrinkage * mix / max(mix.sum(), 1)
