"""A method, with the encoding of a table in front of it, as a scikit-learn estimator."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from learnq._models.encoding import MOST_INPUTS, Encoder
from learnq._models.methods import INNER_FOLDS, Cases, Model
from learnq._tables.inputs import TypedEstimator, TypedRows

MOST_ROWS = 50_000  # fitted or predicted at once, since a flag for each category takes much memory


class _TableModel(TypedEstimator):
    def __init__(self, method: Callable[[Cases], Model], random_state: int | None = None) -> None:
        self.method = method
        self.random_state = random_state

    def _fit(self, X: TypedRows, cases: Cases) -> Self:
        self.encoder_ = Encoder()
        self.model_ = self.method(cases._replace(inputs=self.encoder_.fit_transform(X, cases)))
        narrowed = f"Regressions and trees keep the best {MOST_INPUTS} inputs in each fold."
        self.notes_ = [narrowed] if self.encoder_.n_left_out else []
        return self

    def _cases(self, y: np.ndarray, weights: Any, groups: Any) -> Cases:
        """Too few groups to split are no groups."""
        everyone = np.arange(len(y))
        groups = everyone if groups is None or len(np.unique(groups)) < INNER_FOLDS else np.asarray(groups)
        weights = np.ones(len(y)) if weights is None else np.asarray(weights) / np.mean(weights)
        return Cases(everyone, y, weights, groups, self.random_state)

    def _predict(self, X: Any) -> np.ndarray:
        X = self._same_columns(X)
        chunks = (X.take(slice(start, start + MOST_ROWS)) for start in range(0, len(X), MOST_ROWS))
        return np.concatenate([self.model_(self.encoder_.transform(chunk)) for chunk in chunks])


class TableClassifier(ClassifierMixin, _TableModel):
    """`method` is a function from `methods`."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        cases = self._cases(codes, sample_weight, groups)
        # A rare class that was sampled heavily keeps its say in the fit. Bayes' theorem restores its prior.
        self.class_weights_ = np.bincount(codes, cases.weights) / np.bincount(codes)
        cases = cases._replace(weights=cases.weights / self.class_weights_[codes])
        return self._fit(self._training_rows(X), cases)

    def predict_proba(self, X: Any) -> np.ndarray:
        joint = self._predict(X) * self.class_weights_
        return joint / joint.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class TableRegressor(RegressorMixin, _TableModel):
    """`method` is a function from `methods`. It sees the label in standard units."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        self.mean_, self.spread_ = np.average(y, weights=sample_weight), np.std(y) or 1
        cases = self._cases((np.asarray(y) - self.mean_) / self.spread_, sample_weight, groups)
        rows = np.random.default_rng(self.random_state).permutation(len(y))[:MOST_ROWS]
        self._fit(self._training_rows(X).take(rows), cases.take(rows))
        if len(y) > MOST_ROWS:
            self.notes_.append(f"Each fit used a random subsample of {MOST_ROWS:,} training rows.")
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.mean_ + self.spread_ * self._predict(X)
