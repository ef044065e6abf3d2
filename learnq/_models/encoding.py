"""A table's columns as the plain numbers that scikit-learn needs, learnt from the training rows."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.feature_selection import r_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from learnq._models.methods import Cases, Model
from learnq._tables.columns import LARGEST
from learnq._tables.inputs import TypedRows

MOST_INPUTS, MOST_LEVELS = 500, 40  # in all, and for one column of categories
REACH = 3  # any tail is believed to this many times its edge's distance from the median


class Encoder:
    """Numbers in standard units, and a flag for each missing number and each common category.

    Words, and categories too many for a flag each, are target encoded: their input is the prediction of a
    ridge regression on all their flags. A training row's comes from the other inner folds.
    """

    def fit_transform(self, X: TypedRows, cases: Cases) -> np.ndarray:
        # An amount, or a flag for each class but the first.
        targets = cases.y[:, None] if cases.y.dtype.kind == "f" else np.eye(cases.y.max() + 1)[cases.y, 1:]
        arrays = _arrays(X)
        self._tamers = {j: tamer(one, targets) for j, one in enumerate(arrays) if one.dtype.kind == "f"}
        categories = [j for j in range(len(arrays)) if j not in self._tamers]
        numbers = make_pipeline(SimpleImputer(add_indicator=True, keep_empty_features=True), StandardScaler())
        levels = OneHotEncoder(handle_unknown="ignore", min_frequency=2, max_categories=MOST_LEVELS)
        self._plain = make_column_transformer((numbers, list(self._tamers)), (levels, categories))
        plain = self._plain.set_output(transform="default").fit_transform(self._matrix(arrays))
        self.n_left_out = max(plain.shape[1] - MOST_INPUTS, 0)
        strength = sum(r_regression(plain, one) ** 2 for one in targets.T) if self.n_left_out else 0
        self._kept = np.sort(np.argsort(strength)[self.n_left_out :]) if self.n_left_out else slice(None)

        self._many = {j: arrays[j].max() + 1 for j in categories if len(np.unique(arrays[j])) > MOST_LEVELS}
        flagged = cases._replace(inputs=self._flags(X, arrays), y=targets)
        self._encoded = _ridge(flagged)
        return np.hstack([_dense(plain[:, self._kept]), flagged.held_out(_ridge)[0]])

    def transform(self, X: TypedRows) -> np.ndarray:
        arrays = _arrays(X)
        plain = self._plain.transform(self._matrix(arrays))
        return np.hstack([_dense(plain[:, self._kept]), self._encoded(self._flags(X, arrays))])

    def _matrix(self, arrays: list[np.ndarray]) -> np.ndarray:
        return np.array([self._tamers.get(j, np.asarray)(one) for j, one in enumerate(arrays)], dtype=float).T

    def _flags(self, X: TypedRows, arrays: list[np.ndarray]) -> sparse.csr_matrix:
        blocks = [one.words.of(one.texts) for one in X.columns() if one.words and one.texts is not None]
        for j, n in self._many.items():  # a missing or new category gets the last row, which has no flag
            blocks.append(sparse.eye_array(n + 1, n, format="csr")[np.clip(arrays[j], -1, n)])
        return sparse.csr_matrix(sparse.hstack([sparse.csr_array((len(X), 0)), *blocks]), dtype=float)


def _arrays(X: TypedRows) -> list[np.ndarray]:
    """Each column, and each part of a date. Weekdays lie on no line, so they are categories."""
    parts = [part for one in X.columns() for part in [("", one.values), *one.calendar.items()]]
    return [np.nan_to_num(part, nan=-1).astype(int) if name == "weekday" else part for name, part in parts]


def _dense(inputs: Any) -> np.ndarray:
    return inputs.toarray() if sparse.issparse(inputs) else inputs


def _ridge(cases: Cases) -> Model:
    if cases.inputs.shape[1] == 0:
        return lambda flags: np.empty(flags.shape)
    ridge = cases.fit(Ridge(alpha=5))
    return lambda flags: ridge.predict(flags).reshape(flags.shape[0], -1)


def tamer(values: np.ndarray, targets: np.ndarray) -> Model:
    """A function that moves wild values in to the edge of the others, and brings all to a scale near 1.

    A straight line must follow a long tail, and must not follow a slip. So a long tail is believed much
    farther out, but only if the label follows it in the training rows.
    """
    known = np.abs(values) < LARGEST
    centre = np.median(values[known]) if known.any() else 0
    offsets = np.unique(values[known] - centre)
    (low, long_low), (high, long_high) = _tail(-offsets[offsets < 0]), _tail(offsets[offsets > 0])

    def tamed(new: np.ndarray, below: float, above: float) -> np.ndarray:
        new = np.clip(new, -LARGEST, LARGEST) - centre
        believed = (new / below >= -low) & (new / above <= high)
        return np.where(believed, new, np.clip(new, -low, high)) / (low + high or 1)

    def unexplained(below: float, above: float) -> float:
        """The share of the label's variance that a straight line leaves."""
        x, y = tamed(values[known], below, above), targets[known]
        return 1 - np.sum(((x - x.mean()) @ y / len(x)) ** 2) / (x.var() * y.var(axis=0).sum() + 1e-300)

    # A likelihood ratio test, at about 5%, of the whole tail against one that is cut at its edge.
    is_long = max(long_low, long_high) > REACH
    if is_long and unexplained(long_low, long_high) * np.exp(4 / known.sum()) < unexplained(1, 1):
        return lambda new: tamed(new, long_low, long_high)
    return lambda new: tamed(new, REACH, REACH)


def _tail(distances: np.ndarray) -> tuple[float, float]:
    """One side's edge, about the 99th percentile, and how many times as far its growth might carry it.

    From the 90th percentile to the 99th a normal tail grows 1.8 times, and an income's 3 to 10 times.
    """
    if len(distances) == 0:
        return 0, REACH
    inner, edge = np.quantile(distances, [0.8, 0.98], method="lower")
    return edge, max(REACH, (edge / max(inner, edge / 100)) ** 3 / 2)
