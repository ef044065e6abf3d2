"""Whatever table the caller passes, learnq sees a DataFrame, and finds its columns and their values."""

import difflib
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from learnq._support.notes import listed


def as_frame(X: Any) -> pd.DataFrame:
    """Make a DataFrame of a DataFrame, Series, array or list. One dimension means one column."""
    if sparse.issparse(X):
        raise ValueError("X is a sparse matrix, which learnq does not read. Pass X.toarray().")
    if hasattr(X, "to_pandas"):  # Polars and Arrow tables
        return as_frame(X.to_pandas())
    if isinstance(X, pd.Series) or (isinstance(X, list) and X and all(isinstance(row, dict) for row in X)):
        X = pd.DataFrame(X)
    if not isinstance(X, pd.DataFrame | dict | np.ma.MaskedArray):  # pandas reads a masked cell as missing
        # As objects, so that NumPy does not turn the numbers of a mixed list into text.
        X = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
        if X.ndim not in (1, 2):
            raise ValueError(f"X has {X.ndim} dimensions. Pass a table: one row for each case.")
    frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X).infer_objects()
    if len(frame) == 0:
        raise ValueError("X has no rows. Check the filter or the file that it came from.")
    if frame.shape[1] == 0:
        found = f"X has 0 feature(s) (shape={frame.shape}) while a minimum of 1 is required."
        raise ValueError(f"{found} Pass at least one column besides the label.")
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()].unique()
        raise ValueError(f"More than one column is named {listed(repeated)}. Give each its own name.")
    return frame


def as_names(names: Any) -> list[Hashable]:
    """One column name, or several, as a list."""
    return list(names) if pd.api.types.is_list_like(names) else [names]


def require_columns(frame: pd.DataFrame, names: Iterable[Hashable]) -> list[int]:
    """The position of each name. Refuse one that is not a column, and offer the nearest ones."""
    positions, everything = [], np.arange(frame.shape[1])
    for name in names:
        # get_loc gives a position, or a slice or a mask: the top level of a MultiIndex can name several.
        where = frame.columns.get_loc(name) if name in frame.columns else []
        found = np.ravel(everything[where])
        if len(found) != 1:
            raise ValueError(f"There is no column named {name!r}. {_suggestion(name, frame.columns)}")
        positions.append(int(found[0]))
    return positions


def _suggestion(name: Hashable, columns: pd.Index) -> str:
    known = {str(column).lower(): column for column in columns}
    near = [known[match] for match in difflib.get_close_matches(str(name).lower(), known)]
    return f"Did you mean {listed(near)}?" if near else f"Choose from {listed(columns, 12)}."


class CellError(TypeError, ValueError):
    """A cell that is no single value. scikit-learn expects the first base, and our users the second."""


def as_shown(cell: object) -> str:
    """A cell as text. A workbook, or a column with a missing value, stores the whole number 3 as 3.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def factorize(values: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """A column's different values, and each row's position among them."""
    try:
        codes, levels = pd.factorize(values)
    except (TypeError, NotImplementedError):
        remedy = "Each cell of the argument must be a string, a number or a date: split it, or drop it."
        raise CellError(f"Column {values.name!r} holds lists or other collections. {remedy}") from None
    return codes, pd.Index(np.asarray(levels.astype(object)), dtype=object, tupleize_cols=False)


def countable(values: pd.Series) -> pd.Series:
    """The same values, matched by position, in a type that pandas can sort and group by."""
    codes, levels = factorize(values)
    if isinstance(values.dtype, pd.ArrowDtype | pd.SparseDtype) or values.dtype == "float16":
        values = values.astype(object)
    try:
        pd.factorize(levels, sort=values.dtype == object)
    except TypeError:  # such as a number beside a date, which then go in the order of their text
        by_text = levels[levels.map(str).argsort()]
        in_order = pd.Categorical.from_codes(codes, levels).reorder_categories(by_text)
        return pd.Series(in_order, name=values.name)
    return values.reset_index(drop=True)
