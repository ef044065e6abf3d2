"""The label: finding it, checking that it is one, and numbering its classes."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from learnq._tables.frames import as_frame, as_shown, require_columns

MAX_CLASSES = 200


def names_a_column(y: Any, X: Any = None) -> bool:
    """A tuple is one value for each row, unless X has a column of that name."""
    if isinstance(y, tuple):
        return isinstance(X, pd.DataFrame) and any(isinstance(c, tuple) and c == y for c in X.columns)
    return y is not None and pd.api.types.is_scalar(y)


def split_label(X: Any, y: Any) -> tuple[pd.DataFrame, pd.Series]:
    """Separate the columns from the label, which is array-like or the name of a column of X."""
    if y is None:
        raise ValueError("This requires y to be passed, but the target y is None. Pass the labels.")
    frame = as_frame(X)
    if names_a_column(y, frame):
        (position,) = require_columns(frame, [y])
        return as_frame(frame.iloc[:, np.arange(frame.shape[1]) != position]), frame.iloc[:, position]
    return frame, one_per_row(X, len(frame), y, "y")


def one_per_row(X: Any, n_rows: int, values: Any, argument: str) -> pd.Series:
    """One value for each row of X, matched by position."""
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series):
        _refuse_reordered(X, values, argument)
    elif isinstance(values, pd.Index | pd.api.extensions.ExtensionArray):
        values = pd.Series(values)
    elif isinstance(values, list) and all(isinstance(key, tuple) and len(key) > 1 for key in values):
        values = pd.Series(values)  # keys of several parts, as from zip
    elif isinstance(values, np.ma.MaskedArray) and values.ndim == 1:
        values = pd.Series(values.tolist())  # a masked cell becomes a missing value
    else:
        array = np.array(values, dtype=object) if isinstance(values, list | tuple) else np.asarray(values)
        values = pd.Series(array if array.ndim == 1 else column_or_1d(array, warn=True)).infer_objects()
    if len(values) != n_rows:
        raise ValueError(f"X has {n_rows:,} rows but {argument} has {len(values):,}. Pass one for each row.")
    return values if values.name is not None else values.rename(argument)


def _refuse_reordered(X: Any, values: pd.Series, argument: str) -> None:
    """pandas would match these rows by index and scikit-learn by position, so we cannot guess."""
    if not isinstance(X, pd.DataFrame | pd.Series) or len(X) != len(values) or X.index.equals(values.index):
        return
    if X.index.to_flat_index().isin(values.index.to_flat_index()).any():
        found = f"X and {argument} share index values, but in different orders or only in part"
        raise ValueError(f"{found}. Pass {argument}.loc[X.index], or .to_numpy() to go by position.")


def encode(label: pd.Series, counts: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's position among them (-1 where the label is missing)."""
    try:
        codes, found = pd.factorize(label)
    except (TypeError, NotImplementedError):
        raise ValueError(f"The label {label.name!r} holds lists. Give each row one class.") from None
    classes = pd.Series(np.asarray(found.astype(object))).infer_objects().to_numpy()
    # A column put together from two sources may hold both 0 and "0". The one that is no text stands for both.
    typed = {spelling: c for c in classes if not isinstance(c, str) for spelling in (str(c), as_shown(c))}
    if any(isinstance(c, str) and c in typed for c in classes):
        return encode(label.astype(object).map(lambda c: typed.get(c, c)), counts)
    _refuse_unusable(label.name, classes, int(np.sum((codes >= 0) * (1 if counts is None else counts))))
    try:
        order = np.argsort(classes)
    except TypeError:  # text and numbers together
        order = np.argsort(classes.astype(str))
    # A missing label has the code -1, which picks the -1 at the end.
    return classes[order], np.append(np.argsort(order), -1)[codes]


def looks_continuous(values: np.ndarray, n_rows: int) -> bool:
    """Are these different values too many, for a label of this length, to be classes?"""
    fractional = values.dtype.kind == "f" and not np.array_equal(values, np.round(values))
    mostly_distinct = len(values) > max(20, n_rows / 3)
    return mostly_distinct or (fractional and len(values) > min(20, n_rows / 2))


def _refuse_unusable(name: Hashable, classes: np.ndarray, n_rows: int) -> None:
    if len(classes) < 2:
        found = f"only one class, {str(classes[0])!r}" if len(classes) else "no values"
        raise ValueError(f"The label {name!r} has {found}. Supply rows of at least two classes.")
    if classes.dtype.kind == "f" and np.isinf(classes).any():
        raise ValueError(f"The label {name!r} has infinite values. Give those rows a class, or drop them.")
    found = f"The label {name!r} has {len(classes):,} different values in {n_rows:,} rows"
    remedy = "Merge the rare ones or, if it is an amount, pass numbers and task='regression' (--task)."
    if looks_continuous(classes, n_rows):
        raise ValueError(f"{found}, so it looks continuous, or like an identifier. {remedy}")
    if len(classes) > MAX_CLASSES:
        raise ValueError(f"{found}, and the limit is {MAX_CLASSES} classes. {remedy}")


def class_shares(codes: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """The prior: each class's share of the rows (equation 7.1)."""
    sizes = np.bincount(codes, weights)
    return sizes / sizes.sum()


def values_of(X: Any, frame: pd.DataFrame, given: Any, argument: str) -> pd.Series:
    """The values of an argument that is a column's name, or has a value for each row."""
    if names_a_column(given, frame):
        return frame.iloc[:, require_columns(frame, [given])[0]]
    return one_per_row(X, len(frame), given, argument)
