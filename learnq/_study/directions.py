"""The combinations of columns that the default estimator finds, for the report."""

import numpy as np

from learnq._kernel_bayes import KernelBayesClassifier
from learnq._tables.inputs import TypedRows
from learnq._tables.problem import Problem


def found_directions(problem: Problem, random_state: int | None) -> tuple[str, ...]:
    """Formulas such as "weighed − declared", strongest first.

    Each fold finds its own, with slightly different coefficients, so these come from one fit to all the rows.
    """
    n_numbers = sum(column.kind in ("number", "date") for column in problem.typed)
    if problem.amounts is not None or n_numbers < 2:
        return ()
    settings = KernelBayesClassifier(random_state=random_state)
    return tuple(
        settings.fit(TypedRows(problem.typed, np.arange(len(problem.codes))), problem.codes).directions_
    )
