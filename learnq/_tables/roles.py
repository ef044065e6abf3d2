"""Columns with a job other than predicting: the groups, the time, the counts and the weights."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from learnq._tables.frames import as_frame, require_columns
from learnq._tables.labels import names_a_column, one_per_row
from learnq._tables.typed import TypedColumn


def values_of(X: Any, frame: pd.DataFrame, given: Any, argument: str) -> pd.Series:
    """The values of an argument that is a column's name, or has a value for each row."""
    if names_a_column(given, frame):
        return frame.iloc[:, require_columns(frame, [given])[0]]
    return one_per_row(X, len(frame), given, argument)


def take_roles(
    X: Any, frame: pd.DataFrame, label: pd.Series, given: Mapping[str, Any]
) -> dict[str, pd.Series]:
    """The values of each role that was given. `frame` is X without its label."""
    taken = {} if label.name in frame.columns else {label.name: "the label"}
    for role, name in given.items():
        if names_a_column(name, frame) and taken.setdefault(name, role) != role:
            raise ValueError(f"Column {name!r} cannot be both {taken[name]} and {role}. Change one.")
    return {role: values_of(X, frame, one, role) for role, one in given.items() if one is not None}


def predictors(
    frame: pd.DataFrame, given: Mapping[str, Any], drop: Sequence[Hashable], keeps_dates: bool
) -> pd.DataFrame:
    """The columns that predict. A date that shapes the folds still has a weekday, an hour and a season."""
    named = [name for name in given.values() if names_a_column(name, frame)]
    gone = [name for name in named if not (keeps_dates and TypedColumn.of(frame[name]).kind == "date")]
    require_columns(frame, drop)
    return as_frame(frame.drop(columns=[*gone, *drop])) if gone or drop else frame
