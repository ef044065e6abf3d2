"""A column's different values. Counting needs only this, and so works without Arrow."""

import numpy as np
import pandas as pd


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
        raise CellError(
            f"Column {values.name!r} holds lists or other collections. Each cell of the argument must be "
            "a string, a number or a date: split the column into several, or drop it."
        ) from None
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
