"""Can the columns do better than the predictions of a model that is already in use? (chapter 12)"""

from dataclasses import dataclass, replace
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
    column = TypedColumn.of(predictions.iloc[problem.rows])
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


@dataclass(frozen=True)
class InUse:
    """The predictions of a model in use, on the scored rows."""

    given: pd.Series
    numbers: np.ndarray  # the same, or NaN if they are no numbers
    recalibrated: HeldOut  # by the default estimator, which learns inside the folds what each one means

    @classmethod
    def of(cls, predictions: pd.Series, crossval: CrossValidation) -> "InUse":
        given = predictions.iloc[crossval.problem.rows]
        alone = replace(crossval.problem, given=given.to_frame(), typed=(TypedColumn.of(given),))
        recalibrated = score(replace(crossval, problem=alone), None)
        scored = predictions.iloc[recalibrated.baseline.rows]
        typed = TypedColumn.of(scored.astype(int) if scored.dtype == bool else scored)
        return cls(
            scored, typed.values if typed.kind == "number" else np.full(len(scored), np.nan), recalibrated
        )

    def as_given(self) -> tuple[str, HeldOut] | None:
        """How amounts, or probabilities of one of two classes, are read, and what they earn."""
        baseline, numbers = self.recalibrated.baseline, self.numbers
        if baseline.task == REGRESSION:
            return (
                ("as given", HeldOut.of(baseline, numbers[:, None])) if np.isfinite(numbers).all() else None
            )
        if len(baseline.classes) > 2 or not self._are_probabilities:
            return None
        code = int(
            baseline.mean((numbers - baseline.mean(numbers)) * baseline.codes) >= 0
        )  # that they rise with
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
        return self.numbers if self._are_probabilities else None

    @property
    def _are_probabilities(self) -> bool:
        return bool(np.all((self.numbers >= 0) & (self.numbers <= 1)) and np.any(self.numbers % 1))


def comparison(best: HeldOut, in_use: InUse) -> dict[str, Any]:
    """Predictions may rank well and yet have a poor loss, so their recalibration counts if clearly better."""
    given = in_use.as_given()
    read, heldout = "recalibrated", in_use.recalibrated
    if given and difference(heldout, given[1])[1] <= 0:
        read, heldout = given
    low, high = heldout.interval()
    lead, lead_low, lead_high = difference(best, heldout)
    return {
        "column": str(in_use.given.name),
        "read": read,
        "q_as_given": given[1].q if given else None,
        "q": heldout.q,
        "q_low": low,
        "q_high": high,
        "lead": lead,
        "lead_low": lead_low,
        "lead_high": lead_high,
        "verdict": "better" if lead_low > 0 else "worse" if lead_high < 0 else "unclear",
    }
