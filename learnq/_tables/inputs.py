"""What learnq's estimators take as X: any table, or rows of one whose columns are typed already."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from learnq._support.notes import listed
from learnq._tables.frames import as_frame
from learnq._tables.typed import TypedColumn, type_columns


@dataclass(frozen=True)
class TypedRows:
    """Some rows of a typed table. Nothing is copied until a model asks for the columns."""

    table: tuple[TypedColumn, ...]
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: np.ndarray | slice) -> "TypedRows":
        return TypedRows(self.table, self.rows[positions])

    def columns(self) -> list[TypedColumn]:
        return [column.take(self.rows) for column in self.table]


class TableEstimator(BaseEstimator):
    """An estimator that checks its own input, and remembers its columns as scikit-learn's do."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # scikit-learn's validation refuses a one-dimensional X. Ours reads it as one column.
        tags.no_validation = True
        return tags

    def _remember_columns(self, frame: pd.DataFrame) -> None:
        validate_data(self, with_uniform_names(frame), skip_check_array=True, reset=True)
        self._names = frame.columns.tolist()

    def _same_columns(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        frame = as_frame(X)
        if frame.shape[1] == 1 < self.n_features_in_ and np.ndim(X) == 1:
            remedy = "Reshape your data: a single row is written [[1.0, 2.0]]."
            raise ValueError(f"X is one column, but {self.n_features_in_} were fitted. {remedy}")
        if isinstance(X, pd.DataFrame) or frame.shape[1] > 1 or self.n_features_in_ > 1:
            validate_data(self, with_uniform_names(frame), skip_check_array=True, reset=False)
        # scikit-learn compares names only if they are text.
        names = frame.columns.tolist()
        if isinstance(X, pd.DataFrame) and names != self._names and set(names) == set(self._names):
            raise ValueError(f"X's columns are out of order. Put them as in fit: {listed(self._names)}.")
        return frame


def with_uniform_names(frame: pd.DataFrame) -> pd.DataFrame:
    """scikit-learn refuses names that are partly text, as after `DataFrame(array).assign(extra=...)`."""
    text = [isinstance(name, str) for name in frame.columns]
    return frame.rename(columns=str) if any(text) and not all(text) else frame


class TypedEstimator(TableEstimator):
    """An estimator that types its columns, unless cross-validation has done so once for all the folds."""

    def _training_rows(self, X: Any) -> TypedRows:
        if not isinstance(X, TypedRows):
            self._remember_columns(frame := as_frame(X))
            X = TypedRows(type_columns(frame), np.arange(len(frame)))
        self._typed = X.take(np.arange(0)).columns()
        return X

    def _same_columns(self, X: Any) -> Any:
        """New rows, read as the training rows were."""
        if isinstance(X, TypedRows):
            return X
        frame = super()._same_columns(X)
        table = tuple(column.read(frame.iloc[:, j]) for j, column in enumerate(self._typed))
        return TypedRows(table, np.arange(len(frame)))
