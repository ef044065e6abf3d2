"""Fitting any estimator to one fold's training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier, DummyRegressor

from learnq._models import default_model, others
from learnq._models.population import population_posterior
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.given import seeded_splitter
from learnq._quotient.training import Predict, Training
from learnq._support.notes import Note, listed
from learnq._tables.estimator import with_uniform_names
from learnq._tables.inputs import TypedEstimator, TypedRows
from learnq._tables.problem import Problem


@dataclass(frozen=True)
class Fit:
    """A fitted estimator. It predicts a probability for each class trained on, or one column of amounts."""

    model: Any
    predict: Predict
    notes: tuple[Note, ...] = ()
    # A quick route to the fit without one column, where there is one. It gives None if nothing changes.
    without: Callable[[int], Predict | None] | None = None


def fit(crossval: CrossValidation, estimator: Any, training: Training) -> Fit:
    """Fit a fresh copy of the estimator. None stands for the task's default."""
    problem, rows, seed = crossval.problem, training.rows, crossval.random_state
    model = _seeded(
        others.fresh_copy(default_model(problem) if estimator is None else estimator, problem), seed
    )
    if np.ptp(problem.targets[rows]) == 0 or not problem.typed:  # there is nothing to learn from
        model = DummyClassifier() if problem.amounts is None else DummyRegressor()
    is_unweighted = training.weights is not None and not others.asking_for("sample_weight", model)
    if is_unweighted and problem.amounts is not None:
        raise ValueError(f"{type(model).__name__} takes no sample_weight. Pass a regressor that does.")
    y = _labels(model, problem)[problem.codes[rows]] if problem.amounts is None else problem.amounts[rows]
    try:
        model.fit(_inputs(model, problem, rows), y, **_fit_arguments(model, problem, training))
    except ValueError as error:
        if names := others.unreadable_columns(problem, error):
            raise ValueError(
                f"{type(model).__name__} cannot read the text, missing values or infinities in column "
                f"{listed(names)}. Put it in a pipeline after an encoder and an imputer, or use the default."
            ) from error
        raise

    def predictor(fitted: Any, dropped: int | None = None) -> Predict:
        def predict(new: np.ndarray) -> np.ndarray:
            predictions = others.checked_predictions(fitted, _inputs(fitted, problem, new), problem)
            if problem.amounts is not None:
                return predictions
            # The model may keep its classes in another order than ours.
            known = fitted.classes_ if hasattr(fitted, "classes_") else np.unique(y)
            return predictions[:, np.argsort(pd.Index(_labels(fitted, problem)).get_indexer(known))]

        if training.weights is None or not is_unweighted:
            return predict
        table = tuple(column for j, column in enumerate(problem.typed) if j != dropped)
        return population_posterior(
            predict, TypedRows(table, rows), problem.codes[rows], training.weights, seed
        )

    def without(column: int) -> Predict | None:
        smaller = model.without(column)
        return None if smaller is model and not is_unweighted else predictor(smaller, column)

    notes = tuple(map(Note, getattr(model, "notes_", ())))
    has_quick_route = hasattr(model, "without") and len(problem.typed) > 1
    return Fit(model, predictor(model), notes, without if has_quick_route else None)


def _seeded(model: Any, seed: int | None) -> Any:
    """Our seed goes wherever the caller left none, so that one call has one answer."""
    for name, value in others.settings_of(model).items():
        if name.endswith("random_state") and value is None:
            model.set_params(**{name: seed})
        elif hasattr(value, "get_n_splits"):
            model.set_params(**{name: seeded_splitter(value, seed)})
    return model


def _inputs(model: Any, problem: Problem, rows: np.ndarray) -> Any:
    """Our own estimators take the columns as they were typed, and others as the caller gave them."""
    if isinstance(model, TypedEstimator):
        return TypedRows(problem.typed, rows)
    return with_uniform_names(problem.given.iloc[rows])


def _labels(model: Any, problem: Problem) -> np.ndarray:
    """The classes' own names, in case the estimator refers to them, unless scikit-learn refuses those."""
    named = pd.api.types.infer_dtype(problem.classes) in ("string", "integer", "boolean")
    return (
        problem.classes
        if named and not isinstance(model, TypedEstimator)
        else np.arange(len(problem.classes))
    )


def _fit_arguments(model: Any, problem: Problem, training: Training) -> dict[str, np.ndarray]:
    """The training rows' groups, times and weights, for a model that asks for them."""
    by_row = {"groups": problem.groups_for_fit(training.rows), "time": problem.times}
    offered = {name: values[training.rows] for name, values in by_row.items() if values is not None}
    if training.weights is not None:
        offered["sample_weight"] = training.weights
    return {asked: values for name, values in offered.items() for asked in others.asking_for(name, model)}
