"""What learnq's own estimators take as X: any table, or rows of one whose columns are typed already."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from learnq._tables.estimator import TableEstimator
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
