"""A method, with the encoding of a table in front of it, as a scikit-learn estimator."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from learnq._models.cases import INNER_FOLDS, Cases, Model
from learnq._models.encoding import MOST_INPUTS, Encoder
from learnq._tables.inputs import TypedEstimator

MOST_ROWS = 50_000  # fitted or predicted at once, since a flag for each category takes much memory


class _TableModel(TypedEstimator):
    def __init__(self, method: Callable[[Cases], Model], random_state: int | None = None) -> None:
        self.method = method
        self.random_state = random_state

    def _fit(self, X: Any, y: np.ndarray, weights: np.ndarray, groups: Any) -> Self:
        if groups is None or len(np.unique(groups)) < INNER_FOLDS:
            groups = np.arange(len(y))
        cases, self.encoder_ = Cases(None, y, weights, np.asarray(groups), self.random_state), Encoder()
        X, self.notes_ = self._training_rows(X), []
        if len(y) > MOST_ROWS and y.dtype.kind == "f":  # classes are sampled before, to keep the rare ones
            rows = np.random.default_rng(self.random_state).permutation(len(y))[:MOST_ROWS]
            X, cases = X.take(rows), cases._replace(inputs=y).take(rows)
            self.notes_.append(f"Each fit used a random subsample of {MOST_ROWS:,} training rows.")
        self.model_ = self.method(cases._replace(inputs=self.encoder_.fit_transform(X, cases)))
        if self.encoder_.n_left_out:
            self.notes_.append(f"Regressions and trees keep the best {MOST_INPUTS} inputs in each fold.")
        return self

    def _predict(self, X: Any) -> np.ndarray:
        X = self._same_columns(X)
        chunks = (X.take(slice(start, start + MOST_ROWS)) for start in range(0, len(X), MOST_ROWS))
        return np.concatenate([self.model_(self.encoder_.transform(chunk)) for chunk in chunks])


class TableClassifier(ClassifierMixin, _TableModel):
    """`method` is a function from `classifiers`."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        weights = np.ones(len(codes)) if sample_weight is None else np.asarray(sample_weight)
        # A rare class that was sampled heavily keeps its say in the fit. Bayes' theorem restores its prior.
        self.class_weights_ = np.bincount(codes, weights) / np.bincount(codes)
        return self._fit(X, codes, weights / self.class_weights_[codes], groups)

    def predict_proba(self, X: Any) -> np.ndarray:
        joint = self._predict(X) * self.class_weights_
        return joint / joint.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class TableRegressor(RegressorMixin, _TableModel):
    """`method` is a function from `regressors`. It sees the label in standard units."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        y = np.asarray(y, dtype=float)
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        self.mean_, self.spread_ = np.average(y, weights=weights), y.std() or 1
        return self._fit(X, (y - self.mean_) / self.spread_, weights / weights.mean(), groups)

    def predict(self, X: Any) -> np.ndarray:
        return self.mean_ + self.spread_ * self._predict(X)
