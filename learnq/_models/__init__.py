"""The models whose Q is estimated. Every one is a scikit-learn estimator.

`estimators` wraps one of the `methods` with the `encoding` of a table as numbers. `others` takes care of the
caller's own estimator.
"""

from learnq._kernel_bayes import KernelBayesClassifier
from learnq._models import methods
from learnq._models.estimators import TableClassifier, TableRegressor
from learnq._tables.inputs import TypedEstimator
from learnq._tables.problem import Problem


def study_models(problem: Problem) -> dict[str, TypedEstimator]:
    """The default, and then its rivals. They are unfitted, and the cross-validation gives them its seed."""
    if problem.amounts is not None:
        stack, ridge, trees = map(TableRegressor, (methods.stacking, methods.ridge, methods.boosted_trees))
        return {"stacking": stack, "ridge regression": ridge, "boosted trees": trees}
    models: dict[str, TypedEstimator] = {"kernels": KernelBayesClassifier(random_state=None)}
    models["logistic regression"] = TableClassifier(methods.logistic_regression)
    models["boosted trees"] = TableClassifier(methods.boosted_trees)
    # A forest is slow on a long table, and gains where most of the columns are measurements.
    n_numbers = sum(column.kind == "number" for column in problem.typed)
    if n_numbers >= max(6, 0.75 * len(problem.typed)) and problem.n_cases <= 300 * min(n_numbers, 20):
        models["extremely randomised trees"] = TableClassifier(methods.extra_trees)
    return models


def default_model(problem: Problem) -> TypedEstimator:
    return next(iter(study_models(problem).values()))
