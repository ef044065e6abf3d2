"""Which way a column acts: the outcome by its value (chapter 11)."""

import calendar

import numpy as np
import pandas as pd

from learnq._study.segments import named_bands
from learnq._tables.problem import Problem
from learnq._tables.typed import TypedColumn

MOST_VALUES = 24  # the hours of a day


def outcome_by_value(problem: Problem, name: object, positive: int | None) -> pd.DataFrame:
    """The cases, and the positive class's share or the mean amount, for each value or each quarter of them.

    A date is shown by its place in time, its month, its weekday or its hour: whichever tells most.
    """
    one = problem.with_columns([name])
    outcome = problem.targets if positive is None else problem.codes == positive
    centred = outcome - np.average(outcome, weights=problem.mass)
    sums = pd.DataFrame({"rows": problem.cases, "mass": problem.mass, "total": problem.mass * outcome})

    def told(view: pd.Categorical) -> float:
        """The sum of squares between the values, in variances, less 2 for each (Akaike's criterion)."""
        groups = pd.Series(centred).groupby(view, observed=True)
        return float(np.sum(groups.sum() ** 2 / groups.size() / centred.var() - 2))

    view = max([named_bands(one.given.iloc[:, 0], one.typed[0]), *_calendar(one.typed[0])], key=told)
    table = sums.groupby(view, observed=True).sum()
    table = table[table["rows"].rank(ascending=False, method="first") <= MOST_VALUES]
    return table[["rows"]].assign(outcome=table["total"] / table["mass"]).rename_axis("value")


def _calendar(typed: TypedColumn) -> list[pd.Categorical]:
    names = {
        "month": list(calendar.month_name)[1:],
        "weekday": list(calendar.day_name),
        "hour": [f"{hour:02}:00" for hour in range(24)],
    }
    codes = {
        part: np.nan_to_num(values - (part == "month"), nan=-1) for part, values in typed.calendar.items()
    }
    return [pd.Categorical.from_codes(own.astype(int), names[part]) for part, own in codes.items()]
