"""The optional questions of a study: a positive class, costs, segments and a model in use.

Each is checked before the study starts, and answered afterwards from its held-out predictions.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._study.comparison import as_only_column, comparison, model_in_use, spelling
from learnq._study.costs import IN_USE, MODEL, Costs, policies
from learnq._study.decision import measures, rarest_class
from learnq._study.segments import segment_names, segments
from learnq._support.notes import listed
from learnq._tables.problem import Problem


@dataclass(frozen=True, kw_only=True)
class Questions:
    positive: int | None
    costs: Costs | None
    by: pd.Series | None  # a value for each of the caller's rows
    segment_names: pd.Categorical | None
    in_use: Problem | None

    @classmethod
    def of(
        cls,
        crossval: CrossValidation,
        positive: Any,
        costs: Any,
        by: pd.Series | None,
        compare: pd.Series | None,
    ) -> "Questions":
        problem = crossval.problem
        if problem.amounts is not None and (positive is not None or costs is not None):
            raise ValueError(
                f"positive= and costs= (--positive, --costs) need classes, but {problem.label_name!r} is "
                "taken as an amount. Leave them out, or use a label of classes."
            )
        if positive is None and costs is not None and len(problem.classes) > 2:
            raise ValueError(
                "With more than two classes, costs= (--costs) needs the class to treat. "
                f"Pass positive= (--positive) with one of {listed(problem.classes)}."
            )
        return cls(
            positive=None if positive is None else _tested_class(positive, crossval),
            costs=None if costs is None else Costs.of(costs),
            by=by,
            segment_names=None if by is None else segment_names(by),
            in_use=None if compare is None else as_only_column(compare, problem),
        )

    def answers(self, crossval: CrossValidation, best: HeldOut) -> dict[str, Any]:
        """The fields of an `Assessment` that come from the best model's held-out predictions."""
        positive = rarest_class(best.baseline) if self.positive is None else self.positive
        fields = measures(best, positive)
        in_use = None if self.in_use is None else model_in_use(self.in_use, crossval)
        if in_use is not None:
            fields["comparison"] = comparison(best, in_use)
        if self.costs is not None and positive is not None:
            risks = {MODEL: best.predicted[:, positive]}
            if in_use is not None:
                risks[IN_USE] = in_use.risks(positive)
            fields["costs"] = policies(self.costs, risks, best.baseline, positive)
            fields |= {"threshold": self.costs.threshold, "_costs": self.costs}
        if self.by is not None:
            table = segments(best, self.segment_names, positive, fields.get("threshold"))
            fields |= {"segments": table, "_by": self.by.name}
        return fields


def class_code(name: Any, classes: np.ndarray) -> int:
    """The class with this name. The command line gives text, so 1 may come as "1", and True as "true"."""
    known = classes.tolist()
    if name in known:
        return known.index(name)
    alike = [code for code, one in enumerate(known) if spelling(one) == spelling(name)]
    if len(alike) != 1:
        raise ValueError(f"The label has no class {name!r}. Choose from {listed(known, 12)}.")
    return alike[0]


def _tested_class(name: Any, crossval: CrossValidation) -> int:
    code = class_code(name, crossval.problem.classes)
    if not any(code in crossval.problem.codes[test] for _, test in crossval.folds):
        raise ValueError(
            f"The class {name!r} occurs only in the earliest rows, which just train. Choose another."
        )
    return code
