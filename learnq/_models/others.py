"""The care of other people's estimators: copying, checking and weighting them. Skip it on a first reading."""

from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import normalize
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from learnq._models.encoding import Encoder
from learnq._models.methods import Cases, Model, boosted_trees
from learnq._tables.inputs import TypedRows
from learnq._tables.problem import Problem

WRONG_KIND = (
    "estimator={!r} does not suit the label. Classes need a classifier with predict_proba, such as "
    "LogisticRegression() or yours in CalibratedClassifierCV; an amount needs a regressor, such as Ridge(). "
    "If the label was misread, pass task='classification' or task='regression'."
)


def fresh_copy(estimator: Any, is_amount: bool) -> Any:
    """An unfitted copy. What it can predict is asked later, since a stack knows only once it is fitted."""
    kind = get_tags(estimator).estimator_type if isinstance(estimator, BaseEstimator) else None
    is_model = hasattr(estimator, "fit") and not isinstance(estimator, type)
    if not is_model or kind == ("classifier" if is_amount else "regressor"):
        raise ValueError(WRONG_KIND.format(estimator))
    model = clone(estimator, safe=False)
    if any(map(_keeps_its_fit, [model, *settings_of(model).values()])):
        cause = "The estimator, or a part, is frozen or prefitted, so it may have seen the test rows' labels."
        raise ValueError(f"{cause} Pass an unfitted one, or score this one on new rows.")
    return model


def settings_of(model: Any) -> dict[str, Any]:
    return model.get_params() if hasattr(model, "get_params") else {}


def _keeps_its_fit(part: Any) -> bool:
    """Has this part learnt from labels in a way that copying does not undo? A frozen scaler has not."""
    if isinstance(part, type) or not hasattr(part, "__sklearn_clone__"):
        return False
    if clone(part) is not part:
        return bool(getattr(part, "prefit", False)) or str(getattr(part, "cv", None)) == "prefit"
    predicts_or_selects = hasattr(part, "predict_proba") or hasattr(part, "get_support")
    return predicts_or_selects or get_tags(part).target_tags.required


def asking_for(name: str, model: Any) -> list[str]:
    """The arguments of `fit` that hand over the "groups", the "time" or the "sample_weight"."""
    if has_fit_parameter(model, name):
        return [name]
    if get_config()["enable_metadata_routing"]:
        return sorted(get_routing_for_object(model).consumes("fit", [name]))
    if isinstance(model, Pipeline):
        steps = model.steps[-1:] if name == "sample_weight" else model.steps
        return [f"{step}__{asked}" for step, part in steps for asked in asking_for(name, part)]
    if name != "sample_weight":
        return sorted(get_routing_for_object(getattr(model, "cv", None)).consumes("split", [name]))
    if isinstance(model, GridSearchCV | RandomizedSearchCV):
        return asking_for(name, model.estimator)
    members = [part for _, part in getattr(model, "estimators", []) if part != "drop"]  # a vote or a stack
    return [name] if members and all(has_fit_parameter(part, name) for part in members) else []


def checked_predictions(model: Any, X: Any, is_amount: bool) -> np.ndarray:
    """A row of probabilities, or of one amount, for each row of X."""
    if not hasattr(model, method := "predict" if is_amount else "predict_proba"):
        raise ValueError(WRONG_KIND.format(model))
    predictions = np.asarray(getattr(model, method)(X), dtype=float).reshape(len(X), -1)
    totals = predictions @ np.ones(predictions.shape[1])
    if not np.all(np.isfinite(totals) if is_amount else np.abs(totals - 1) < 1e-3):
        fault = f"{type(model).__name__}.{method} gave NaN, infinity, or probabilities whose sum is not 1"
        raise ValueError(f"{fault}. Check for missing values, constant columns and zero counts.")
    return predictions


def population_posterior(in_sample: Model, problem: Problem, train: Any, weights: Any, seed: Any) -> Model:
    """The population's probabilities, from a classifier that takes no sampling weights (chapter 14).

    Both models take rows of the table. `weights` are those of the training rows.

    By Bayes' theorem, P(class | x) in the population is proportional to P(class | x) in the sample times
    the mean weight of the sampled cases of that class at x. Weights that depend on x alone cancel.
    """
    codes = np.unique(problem.codes[train], return_inverse=True)[1]
    totals = np.bincount(codes, weights)
    factors = totals / np.bincount(codes)
    if np.allclose(weights / factors[codes], 1):  # the class alone decides the weight
        return lambda rows: normalize(in_sample(rows) * factors, "l1")

    # Weights are products of chances, so their logarithms suit a regression, on the class and the columns.
    cases = Cases(train, np.log(weights), np.ones(len(train)), np.arange(len(train)), seed)
    encoder = Encoder()
    inputs = encoder.fit_transform(TypedRows(problem.typed, train), cases)
    # Every split may choose among all the inputs, or the class would stand in for a column that it follows.
    log_weight = boosted_trees(cases._replace(inputs=np.insert(inputs, 0, codes, axis=1)), max_features=1.0)

    def joint(rows: np.ndarray) -> np.ndarray:
        inputs = encoder.transform(TypedRows(problem.typed, rows))
        by_class = [log_weight(np.insert(inputs, 0, code, axis=1)) for code in range(len(totals))]
        return in_sample(rows) * np.exp(np.column_stack(by_class))

    # Calibration in the large, by iterative scaling: each class's predicted total must be its weighted total.
    trained, factors = joint(train), np.ones(len(totals))
    for _ in range(20):
        factors *= totals / np.maximum(weights @ normalize(trained * factors, "l1"), totals / 10)
    return lambda rows: normalize(joint(rows) * factors, "l1")
