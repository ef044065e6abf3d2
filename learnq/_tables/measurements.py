"""Checks on the numbers that a density is fitted to. Unlike the default estimator, it cannot take any."""

from collections.abc import Hashable, Iterable
from itertools import compress

import numpy as np
import pandas as pd

from learnq._support.notes import Note, each, listed, warning
from learnq._tables.columns import LARGEST, Column

MOST_SPREAD = 5  # standard deviation over the range of the middle 90% of the rows; a Gaussian has 0.3
FARTHEST = 1e4  # the largest distance from the median, over the usual distance


def training_numbers(frame: pd.DataFrame) -> tuple[list[Column], np.ndarray]:
    """How to read each column as numbers, and the table so read."""
    columns = [Column.of_numbers(values) for _, values in frame.items()]
    return columns, refuse_huge(finite_numbers(frame, columns), frame.columns)


def finite_numbers(frame: pd.DataFrame, columns: list[Column]) -> np.ndarray:
    numbers = np.column_stack([column.read(frame.iloc[:, j]) for j, column in enumerate(columns)])
    return _refuse(numbers, ~np.isfinite(numbers), frame.columns, "missing (NaN) or infinite values")


def finite_or_missing(column: Column, values: pd.Series) -> np.ndarray:
    read = column.read(values)
    return _refuse(read, np.isinf(read)[:, None], [values.name], "infinite values")


def refuse_huge(data: np.ndarray, names: pd.Index) -> np.ndarray:
    """Some programs write the largest possible float for "no data", and any sum of it overflows."""
    return _refuse(data, np.abs(data) > LARGEST, names, f"numbers beyond {LARGEST:g}, too large to add up")


def _refuse(data: np.ndarray, flawed: np.ndarray, names: Iterable[Hashable], what: str) -> np.ndarray:
    if columns := list(compress(names, np.ravel(flawed.any(axis=0)))):
        remedy = "Drop or replace them, or fit a KernelBayesClassifier, which takes them."
        raise ValueError(f"{each('Column', columns)} holds {what}, which have no density. {remedy}")
    return data


def spread_of(data: np.ndarray) -> np.ndarray:
    """Each column's standard deviation: exactly 0 if it is constant, and right in any units."""
    shifted = data - data[0]
    unit = np.abs(shifted).max(axis=0)
    unit[unit == 0] = 1  # dividing first keeps the squares from overflowing
    return unit * (shifted / unit).std(axis=0, ddof=1) if len(data) > 1 else np.zeros(data.shape[1])


def outlier_notes(data: np.ndarray, names: pd.Index) -> list[Note]:
    """Warn where a few outliers, and not the bulk of the rows, set the standard deviation."""
    low, high = np.quantile(data, [0.05, 0.95], axis=0, method="nearest")
    has_outliers = (high > low) & (spread_of(data) > MOST_SPREAD * (high - low))
    # Those quantiles miss an outlier in a short column, or in one that is nearly all zeros.
    for j, distances in enumerate(np.abs(data - np.median(data, axis=0)).T):
        if distances.any():
            has_outliers[j] |= distances.max() / FARTHEST > np.median(distances[distances > 0])
    found = f"Outliers set the spread of column {listed(names[has_outliers])}, so its density is too wide."
    remedy = "Remove them, take logarithms, or fit a KernelBayesClassifier, which uses ranks."
    return [warning(f"{found} {remedy}", names[has_outliers])] if has_outliers.any() else []
