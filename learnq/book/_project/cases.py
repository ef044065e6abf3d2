"""The inputs on which a student's functions are tried.

The classes differ in size and the columns in scale, so that a forgotten prior or scale changes the answer.
"""

from typing import Any

import numpy as np

from learnq.book._project.references import Array

Case = tuple[Any, ...]


def cases_for(name: str) -> list[Case]:
    """The arguments of each call: with two classes and one column, with more of both, and at the edges."""
    rng = np.random.default_rng(0)
    ordinary = [_ordinary(rng, *size)[name] for size in [(2, 1), (3, 4), (4, 2)]]
    return ordinary + _edges(rng).get(name, [])


def nearest_mean(X_train: Array, y_train: Array, X_new: Array) -> Array:
    """A classifier whose answers depend on every training row, so that a leak shows."""
    means = np.array([X_train[y_train == c].mean(axis=0) for c in np.unique(y_train)])
    closeness = 1 / (1 + np.abs(X_new[:, np.newaxis] - means).sum(axis=2))
    return closeness / closeness.sum(axis=1, keepdims=True)


def _table(rng: np.random.Generator, n_classes: int, n_columns: int) -> tuple[Array, Array]:
    y = rng.permutation(np.repeat(np.arange(n_classes), 14 + 7 * rng.permutation(n_classes)))
    centres = rng.normal(size=(n_classes, n_columns))
    spreads = rng.uniform(0.7, 1.6, size=(n_classes, n_columns))
    return rng.normal(centres[y], spreads[y]) * 3.0 ** np.arange(1, n_columns + 1), y


def _ordinary(rng: np.random.Generator, n_classes: int, n_columns: int) -> dict[str, Case]:
    X, y = _table(rng, n_classes, n_columns)
    X_new = rng.normal(X.mean(axis=0), X.std(axis=0), size=(6, n_columns))
    codes = np.column_stack([(y + rng.integers(2, size=len(y))) % (3 + j) for j in range(n_columns)])
    priors = rng.dirichlet(np.full(n_classes, 3))
    likelihoods = rng.uniform(0.05, 0.9, size=(6, n_classes))
    losses = rng.exponential(0.4, size=20), rng.uniform(0.3, 1.2, size=20)
    return {
        "class_priors": (y,),
        "posteriors": (priors, likelihoods),
        "deal": (len(y), n_classes + 1, n_columns),
        "held_out": (nearest_mean, X, y, np.argsort(np.argsort(y, kind="stable")) % (n_classes + 2)),
        "category_nb": (codes, y, codes[:6]),
        "from_logs": (priors, np.log(likelihoods)),
        "gaussian_nb": (X, y, X_new),
        "neighbours": (X, y, X_new),
        "log_kde": (X_new, X, X.std(axis=0) * rng.uniform(0.3, 0.8, n_columns)),
        "kernel_classifier": (X, y, X_new),
        "row_losses": (rng.dirichlet(np.ones(n_classes), len(y)), y),
        "prior_losses": (y,),
        "quotient": losses,
        "interval": losses,
        "study": (nearest_mean, X, y, rng.permutation(len(y)) % (len(y) // 3)),
    }


def _edges(rng: np.random.Generator) -> dict[str, list[Case]]:
    X, y = _table(rng, 3, 2)
    codes = (X > 0).astype(int)
    far = X[:4] + 100 * X.std(axis=0) * np.array([[0], [1], [-1], [2]])
    tiny = np.array([[-5000.0, -5001.0], [-2.0, -1.5]])
    worse = np.array([0.9, 1.4, 0.2, 2.0]), np.array([0.5, 0.9, 0.5, 0.9])
    return {
        "deal": [(23,)],
        "category_nb": [(codes, y, codes[:5], 0.5), (3 * codes, y, np.array([[0, 3], [1, 0], [3, 4]]))],
        "from_logs": [(np.array([0.3, 0.7]), tiny[:1]), (np.array([0.3, 0.7]), tiny)],
        "gaussian_nb": [(X, y, far)],
        "neighbours": [(X, y, X[:8] + 0.1, 3)],
        "log_kde": [(far, X, np.array([1.5, 4.0]))],
        "kernel_classifier": [(X, y, far)],
        "row_losses": [(np.array([[1.0, 0.0], [0.2, 0.8], [0.6, 0.4]]), np.array([1, 1, 0]))],
        "quotient": [worse],
        "interval": [worse],
        "study": [(nearest_mean, X, y, np.arange(len(y)))],
    }
