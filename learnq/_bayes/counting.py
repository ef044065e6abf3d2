"""Bayes' theorem by counting (chapters 1 and 3)."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any

import pandas as pd

from learnq._support.notes import listed
from learnq._tables.frames import countable, require_columns
from learnq._tables.labels import split_label


def count_table(X: Any, y: Any, *, margins: bool = False) -> pd.DataFrame:
    """Count the rows of each class, for each combination of the columns' values (chapter 1).

    Parameters
    ----------
    X : table of categories
        A missing value is counted as a value of its own.
    y : array-like, or the name of a column of X
    margins : bool
        Add a row and a column of totals.

    Returns
    -------
    DataFrame with a row for each combination that occurs, and a column for each class.

    Examples
    --------
    >>> from learnq import count_table, datasets
    >>> count_table(datasets.load_loans(), "outcome")  # doctest: +NORMALIZE_WHITESPACE
    outcome     default  repay
    employment
    FT                1     59
    PT                4     36
    """
    frame, label = split_label(X, y)
    keys = [countable(values) for _, values in frame.items()] + [countable(label)]
    counts = keys[0].groupby(keys, dropna=False, observed=True).size().unstack(-1, fill_value=0)
    if margins:
        _add_totals(counts)
    return counts.astype(int)


def _add_totals(counts: pd.DataFrame) -> None:
    if "total" in counts.columns or "total" in counts.index:
        raise ValueError("A value is named 'total', like the margins. Rename it, or pass margins=False.")
    # An index of categories or dates has no room for the word "total".
    n_levels = counts.index.nlevels
    counts.columns = counts.columns.astype(object)
    if n_levels == 1:
        counts.index = counts.index.astype(object)
    counts["total"] = counts.sum(axis=1)
    last_row = "total" if n_levels == 1 else ("total",) + ("",) * (n_levels - 1)
    counts.loc[last_row, :] = counts.sum()


def bayes_table(
    X: Any, y: Any, *, given: Mapping[Hashable, Any], alpha: float = 0, exact: bool = False
) -> pd.DataFrame:
    """Work Bayes' theorem for one case, with a row for each class (chapter 1, equation 1.2).

    With several columns in ``given`` their likelihoods are multiplied, which is naive Bayes
    (chapter 3, equations 3.1 and 3.2).

    Parameters
    ----------
    X : table of categories
        A row with a missing value in a column is left out of that column's likelihood.
    y : array-like, or the name of a column of X
    given : dict
        The case: a value for each column to use.
    alpha : number
        Imaginary rows added to every count of a likelihood (equation 3.3).
    exact : bool
        Give ``fractions.Fraction`` values instead of floats.

    Returns
    -------
    DataFrame with the prior, a likelihood for each given column, their product (the score), and the
    posterior.

    Examples
    --------
    >>> from learnq import bayes_table, datasets
    >>> table = bayes_table(datasets.load_loans(), "outcome", given={"employment": "FT"}, exact=True)
    >>> table.loc["default", "posterior"]
    Fraction(1, 60)
    """
    frame, label = split_label(X, y)
    positions = require_columns(frame, given)
    check_alpha(alpha)
    if label.isna().any():
        raise ValueError(f"The label {label.name!r} has missing values. Drop those rows first.")
    label = countable(label)
    class_sizes = label.groupby(label, observed=True).size()
    table = class_sizes.map(lambda size: Fraction(size, len(label))).to_frame("prior")
    for position, (name, value) in zip(positions, given.items(), strict=True):
        values = countable(frame.iloc[:, position])
        table[f"P({name} = {value} | class)"] = _likelihoods(values, value, label, Fraction(str(alpha)))
    table["score"] = table.prod(axis=1)
    if table["score"].sum() == 0:
        raise ValueError("Every class has a zero count for this case. Smooth the counts with alpha=1.")
    table["posterior"] = table["score"] / table["score"].sum()
    return table if exact else table.astype(float)


def check_alpha(alpha: float) -> None:
    if not 0 <= alpha < float("inf"):
        raise ValueError(f"alpha is a number of imaginary rows, so it cannot be {alpha}. Pass 0 or more.")


def _likelihoods(values: pd.Series, value: Any, label: pd.Series, alpha: Fraction) -> list[Fraction]:
    if pd.isna(value) is True:
        raise ValueError(f"A missing value is no evidence. Leave column {values.name!r} out of given.")
    levels = values.dropna().unique()
    if not values.isin([value]).any():
        raise ValueError(f"Column {values.name!r} never has the value {value!r}. It has {listed(levels)}.")
    matches = values.isin([value]).groupby(label, observed=True).sum()
    known = values.notna().groupby(label, observed=True).sum()
    if alpha == 0 and known.min() == 0:
        raise ValueError(f"Column {values.name!r} is empty in a whole class. Smooth the counts with alpha=1.")
    return [(int(k) + alpha) / (int(n) + alpha * len(levels)) for k, n in zip(matches, known, strict=True)]
