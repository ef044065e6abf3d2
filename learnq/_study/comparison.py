"""Can the columns do better than the predictions of a model that is already in use? (chapter 12)"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from learnq._quotient.baseline import Baseline, losses_of
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut, difference
from learnq._quotient.scoring import score
from learnq._support.notes import counted
from learnq._tables.amounts import REGRESSION
from learnq._tables.problem import Problem
from learnq._tables.typed import type_columns

RECALIBRATED = "recalibrated"


def as_only_column(predictions: pd.Series, problem: Problem) -> Problem:
    """The table with the predictions in use as its one column, which is checked before any fitting."""
    given = predictions.iloc[problem.rows].to_frame()
    (column,) = type_columns(given)
    if not column.filled.all():
        rows = np.unique(problem.rows[~column.filled])
        raise ValueError(
            f"compare= (--compare) finds no prediction in {counted(len(rows), 'row')} of "
            f"{predictions.name!r}, first in row {rows[0] + 1:,} (counting from 1). Fill them, or drop them."
        )
    if column.kind not in ("number", "category"):
        raise ValueError(
            f"compare= (--compare) needs predictions, but {predictions.name!r} is a column of the kind "
            f"{column.kind!r}. Name one of probabilities, scores, classes or amounts."
        )
    return replace(problem, given=given, typed=(column,))


@dataclass(frozen=True)
class InUse:
    """The predictions of a model in use, on the scored rows."""

    given: pd.Series
    read: str  # how they are best read
    result: HeldOut  # when so read
    q_as_given: float | None  # if they are amounts or probabilities

    def risks(self, positive: int) -> np.ndarray:
        """What its user acts on. A model that names classes, or raises a flag, has made its decisions."""
        baseline = self.result.baseline
        named, classes = self.given.map(spelling).to_numpy(), list(map(spelling, baseline.classes))
        if np.isin(named, classes).all():
            return (named == classes[positive]).astype(float)
        risks = self.result.predicted[:, positive]
        if self.given.nunique() == 2:
            return (named == pd.Series(risks).groupby(named).mean().idxmax()).astype(float)
        return risks


def model_in_use(alone: Problem, crossval: CrossValidation) -> InUse:
    """A score, a grade or an overconfident probability may rank well and yet have a poor loss.

    So the default estimator also learns, inside the folds, what each prediction means, and that reading
    counts if it is clearly better.
    """
    recalibrated = score(replace(crossval, problem=alone), None)
    baseline, readings = recalibrated.baseline, {}
    tested = np.unique(np.concatenate([test for _, test in crossval.folds]))
    given = alone.given.iloc[tested, 0]
    if alone.typed[0].kind == "number":
        for name, predicted in _as_given(alone.columns[0][tested], baseline):
            losses = losses_of(predicted, baseline.targets, alone.task)
            readings[name] = HeldOut(baseline, predicted, losses)
    if not readings:
        return InUse(given, RECALIBRATED, recalibrated, None)
    read, as_given = max(readings.items(), key=lambda reading: reading[1].q)
    if difference(recalibrated, as_given)[1] > 0:
        return InUse(given, RECALIBRATED, recalibrated, as_given.q)
    return InUse(given, read, as_given, as_given.q)


def spelling(value: object) -> str:
    """A class's name, whether it comes as 1, 1.0 or "1", and as True or "true"."""
    return str(value).strip().casefold().removesuffix(".0")


def _as_given(values: np.ndarray, baseline: Baseline) -> Iterator[tuple[str, np.ndarray]]:
    if baseline.task == REGRESSION:
        if np.isfinite(values).all():
            yield "as given", values[:, None]
    elif len(baseline.classes) == 2 and values.min() >= 0 and values.max() <= 1:
        if np.isin(values, (0, 1)).all():
            return  # these are flags, and no probabilities
        posterior = np.column_stack([values, 1 - values])
        for name, order in zip(baseline.classes, (posterior, posterior[:, ::-1]), strict=True):
            yield f"as the probability of {str(name)!r}", order


def comparison(best: HeldOut, in_use: InUse) -> dict[str, Any]:
    low, high = in_use.result.interval()
    lead, lead_low, lead_high = difference(best, in_use.result)
    return {
        "column": str(in_use.given.name),
        "read": in_use.read,
        "q_as_given": in_use.q_as_given,
        "q": in_use.result.q,
        "q_low": low,
        "q_high": high,
        "lead": lead,
        "lead_low": lead_low,
        "lead_high": lead_high,
        "verdict": "better" if lead_low > 0 else "worse" if lead_high < 0 else "unclear",
    }
