"""Can the columns do better than the predictions of a model that is already in use? (chapter 12)"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut, difference
from learnq._quotient.scoring import score
from learnq._support.notes import counted, listed
from learnq._tables.amounts import REGRESSION
from learnq._tables.problem import Problem
from learnq._tables.typed import TypedColumn


def class_code(name: Any, classes: np.ndarray) -> int:
    """The position of the class with this name."""
    if (code := _find(name, classes.tolist())) < 0:
        raise ValueError(f"The label has no class {name!r}. Choose from {listed(classes, 12)}.")
    return code


def _find(name: Any, classes: list) -> int:
    """Or -1. The command line gives text, so 1 may come as "1", and True as "true"."""
    if name in classes:
        return classes.index(name)
    wanted, *spellings = (str(one).strip().casefold().removesuffix(".0") for one in [name, *classes])
    return spellings.index(wanted) if spellings.count(wanted) == 1 else -1


def refuse_unusable(predictions: pd.Series, problem: Problem) -> None:
    column, need = TypedColumn.of(predictions.iloc[problem.rows]), "compare= (--compare) needs predictions"
    if len(rows := np.unique(problem.rows[~column.filled])):
        gaps = f"{predictions.name!r} has none in {counted(len(rows), 'row')}, first in row {rows[0] + 1:,}"
        raise ValueError(f"{need}, but {gaps} (counting from 1). Fill them, or drop them.")
    if column.kind not in ("number", "category"):
        remedy = "Name one of probabilities, scores, classes or amounts."
        raise ValueError(f"{need}, but {predictions.name!r} is of the kind {column.kind!r}. {remedy}")


class InUse:
    """The predictions of a model in use, on the scored rows."""

    def __init__(self, predictions: pd.Series, crossval: CrossValidation) -> None:
        given = predictions.iloc[crossval.problem.rows]
        alone = replace(crossval.problem, given=given.to_frame(), typed=(TypedColumn.of(given),))
        # The default estimator learns, inside the folds, what each prediction means.
        self.recalibrated = score(replace(crossval, problem=alone), None)
        self.given = predictions.iloc[self.recalibrated.baseline.rows]
        typed = TypedColumn.of(self.given.astype(int) if given.dtype == bool else self.given)
        self.numbers = typed.values if typed.kind == "number" else np.full(len(self.given), np.nan)
        self.are_probabilities = np.all((self.numbers >= 0) & (self.numbers <= 1)) and any(self.numbers % 1)

    def as_given(self) -> tuple[str, HeldOut] | None:
        """How amounts, or probabilities of one of two classes, are read, and what they earn."""
        baseline, numbers = self.recalibrated.baseline, self.numbers
        if baseline.task == REGRESSION and np.isfinite(numbers).all():
            return "as given", HeldOut.of(baseline, numbers[:, None])
        if len(baseline.classes) > 2 or not self.are_probabilities:
            return None
        covariance = baseline.mean((numbers - baseline.mean(numbers)) * baseline.codes)
        code = int(covariance >= 0)  # of the class that they follow
        posterior = np.column_stack([1 - numbers, numbers] if code else [numbers, 1 - numbers])
        return f"as the probability of {str(baseline.classes[code])!r}", HeldOut.of(baseline, posterior)

    def risks_as_run(self, positive: int) -> np.ndarray | None:
        """What its user acts on: a class, a flag or a probability. A score does not say where they cut it."""
        classes = self.recalibrated.baseline.classes.tolist()
        levels, values = pd.factorize(self.given)
        codes = np.array([_find(value, classes) for value in values])
        if codes.min() >= 0:
            return (codes[levels] == positive).astype(float)
        if np.isin(self.numbers, (0, 1)).all():
            return self.numbers
        if len(values) == 2:  # a flag in words, which is raised for the riskier cases
            risks = pd.Series(self.recalibrated.predicted[:, positive]).groupby(levels).mean()
            return (levels == risks.idxmax()).astype(float)
        if reading := self.as_given():
            return reading[1].predicted[:, positive]
        return self.numbers if self.are_probabilities else None


def comparison(best: HeldOut, in_use: InUse) -> dict[str, Any]:
    """Predictions may rank well and yet have a poor loss, so their recalibration counts if clearly better."""
    given = in_use.as_given()
    read, heldout = "recalibrated", in_use.recalibrated
    if given and difference(heldout, given[1])[1] <= 0:
        read, heldout = given
    lead = dict(zip(("lead", "lead_low", "lead_high"), difference(best, heldout), strict=True))
    verdict = "better" if lead["lead_low"] > 0 else "worse" if lead["lead_high"] < 0 else "unclear"
    about = {"column": str(in_use.given.name), "read": read, "q_as_given": given[1].q if given else None}
    return about | heldout.figures | lead | {"verdict": verdict}
