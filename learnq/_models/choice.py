"""Which models to try on a table."""

from typing import Any

from learnq._kernel_bayes import KernelBayesClassifier
from learnq._models import classifiers, regressors
from learnq._models.estimators import TableClassifier, TableRegressor
from learnq._tables.problem import Problem


def default_model(problem: Problem) -> Any:
    """Its seed is left open, as are all those below, for the cross-validation to fill in."""
    if problem.amounts is None:
        return KernelBayesClassifier(random_state=None)
    return TableRegressor(regressors.stacking)


def study_models(problem: Problem) -> dict[str, Any]:
    """The default and its rivals, unfitted, with the default first."""
    if problem.amounts is not None:
        return {
            "stacking": default_model(problem),
            "ridge regression": TableRegressor(regressors.ridge),
            "boosted trees": TableRegressor(regressors.boosted_trees),
        }
    models = {
        "kernels": default_model(problem),
        "logistic regression": TableClassifier(classifiers.logistic_regression),
        "boosted trees": TableClassifier(classifiers.boosted_trees),
    }
    # A forest is slow on a long table, and gains only where there are several measurements to combine.
    n_numbers = sum(column.kind == "number" for column in problem.typed)
    if problem.n_cases <= min(300 * n_numbers, 6000) and n_numbers >= 4:
        models["extremely randomised trees"] = TableClassifier(classifiers.extra_trees)
    return models
