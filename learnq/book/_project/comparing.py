"""The student's classifiers beside learnq, on a table of their choosing."""

import warnings
from types import ModuleType

import numpy as np
import pandas as pd

import learnq

LARGEST_TABLE = 10_000  # a plain kernel classifier compares every row with every other
_CLASSIFIERS = {"numbers": ["gaussian_nb", "neighbours", "kernel_classifier"], "categories": ["category_nb"]}


def side_by_side(mine: ModuleType, table: pd.DataFrame, label: str, groups: str | None) -> pd.DataFrame:
    table = _complete_rows(table, label, groups)
    y = _codes(table[label])
    people = np.arange(len(y)) if groups is None else _codes(table[groups])
    folds = np.asarray(mine.deal(people.max() + 1))[people]
    _require_every_class_in_training(folds, y, label)
    features = table.drop(columns=[label] if groups is None else [label, groups])
    numbers = features.select_dtypes("number")
    kinds = {"numbers": numbers, "categories": features.drop(columns=numbers.columns)}

    found = {}
    for kind, columns in kinds.items():
        if columns.empty:
            continue
        X = columns.to_numpy(float) if kind == "numbers" else columns.apply(_codes).to_numpy()
        for name in _CLASSIFIERS[kind]:
            with np.errstate(divide="ignore", invalid="ignore"):  # explained below
                found[kind, name] = mine.study(getattr(mine, name), X, y, people)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", learnq.LearnqWarning)  # each is a note too, and is printed below
            result = learnq.learning_quotient(
                columns, table[label], groups=None if groups is None else people
            )
        found[kind, "learnq"] = result.q, *result.confidence_interval()
        for note in result.notes:
            print(f"learnq, on the {kind}: {note}")
    scores = pd.DataFrame(found, index=["Q", "low", "high"]).T.rename_axis(["columns", "model"])
    if scores.isna().any(axis=None) and (flat := _without_spread(numbers, y, folds)):
        print(f"NaN: these columns have no spread in some class's training rows: {flat}. Drop them.")
    return scores


def _complete_rows(table: pd.DataFrame, label: str, groups: str | None) -> pd.DataFrame:
    named = [label] if groups is None else [label, groups]
    for name in named:
        if name not in table.columns:
            raise ValueError(f"The table has no column {name!r}. Choose from {list(table.columns)}.")
    if len(table.columns) <= len(named):
        raise ValueError(f"The table has no column from which to predict {label!r}.")
    complete = table.dropna()
    if complete.empty:
        raise ValueError("The table has no row without a missing value. Drop its emptiest columns.")
    if len(complete) > LARGEST_TABLE:
        raise ValueError(f"{len(complete):,} rows would take too long. Pass table.sample({LARGEST_TABLE}).")
    if len(complete) < len(table):
        print(f"Rows left out for a missing value: {len(table) - len(complete):,} of {len(table):,}.")
    return complete


def _without_spread(numbers: pd.DataFrame, y: np.ndarray, folds: np.ndarray) -> list[str]:
    distinct = pd.concat([numbers[folds != f].groupby(y[folds != f]).nunique() for f in np.unique(folds)])
    return list(numbers.columns[distinct.min() == 1])


def _require_every_class_in_training(folds: np.ndarray, y: np.ndarray, label: str) -> None:
    counts = pd.crosstab(folds, y)
    if y.max() == 0 or (counts.sum() - counts).min(axis=None) < 2:
        raise ValueError(
            f"{label!r} needs two or more classes, each with at least two training rows in every fold. "
            "Drop or merge its rarest classes. If it is an amount, cut it into classes first."
        )


def _codes(column: pd.Series) -> np.ndarray:
    return pd.factorize(column)[0]
