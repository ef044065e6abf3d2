"""Fitting any estimator to one fold's training rows."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import dummy

from learnq._models import default_model, others
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.given import seeded_splitter
from learnq._support.notes import Note, listed
from learnq._tables.inputs import TypedEstimator, TypedRows, with_uniform_names
from learnq._tables.problem import Problem
from learnq._tables.sampling import draw, relative

Predict = Callable[[np.ndarray], np.ndarray]  # from rows of the table to a row of predictions for each


class Training:
    """The cases of one fit."""

    def __init__(self, problem: Problem, train: np.ndarray, most: int | None, seed: int | None) -> None:
        # `rows` repeats each of the fold's training rows once for every case that is used.
        self.offered, self.rows, self.notes = train, train, []
        weights = None if problem.weights is None else problem.weights[train]
        if most is not None:
            self.rows, weights = draw(problem, train, most, seed)
            text = f"Each fit used a random subsample of about {most:,} cases; every test case is scored."
            self.notes = [Note(text)] if problem.cases[train].sum() > most else []
        self.weights = None if weights is None else relative(weights)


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
    is_amount = problem.amounts is not None
    estimator = default_model(problem) if estimator is None else estimator
    model = _seeded(others.fresh_copy(estimator, is_amount), seed)
    if np.ptp(problem.targets[rows]) == 0 or not problem.typed:  # there is nothing to learn from
        model = dummy.DummyRegressor() if is_amount else dummy.DummyClassifier()
    lost_weights = None if others.asking_for("sample_weight", model) else training.weights
    if lost_weights is not None and is_amount:
        raise ValueError(f"{type(model).__name__} takes no sample_weight. Pass a regressor that does.")

    # Our own estimators take the typed columns and the classes' codes. Others take the table as it was
    # given, and the classes' names in case they refer to them, unless scikit-learn would refuse those.
    is_ours = isinstance(model, TypedEstimator)
    named = not is_ours and pd.api.types.infer_dtype(problem.classes) in ("string", "integer", "boolean")
    labels = problem.classes if named else np.arange(len(problem.classes))

    def inputs(rows: np.ndarray) -> Any:
        return TypedRows(problem.typed, rows) if is_ours else with_uniform_names(problem.given.iloc[rows])

    def predict(fitted: Any, new: np.ndarray) -> np.ndarray:
        predictions = others.checked_predictions(fitted, inputs(new), is_amount)
        known = fitted.classes_ if hasattr(fitted, "classes_") else np.unique(y)  # maybe not in our order
        return predictions if is_amount else predictions[:, np.argsort(pd.Index(labels).get_indexer(known))]

    def without(column: int) -> Predict | None:
        smaller = model.without(column)
        return None if smaller is model else partial(predict, smaller)

    y = problem.targets[rows] if is_amount else labels[problem.codes[rows]]
    _train(model, inputs(rows), y, problem, training)
    notes = tuple(map(Note, getattr(model, "notes_", ())))
    if lost_weights is not None:
        corrected = others.population_posterior(partial(predict, model), problem, rows, lost_weights, seed)
        return Fit(model, corrected, notes)
    return Fit(model, partial(predict, model), notes, without if hasattr(model, "without") else None)


def _seeded(model: Any, seed: int | None) -> Any:
    """Our seed goes wherever the caller left none, so that one call has one answer."""
    for name, value in others.settings_of(model).items():
        if name.endswith("random_state") and value is None:
            model.set_params(**{name: seed})
        elif hasattr(value, "get_n_splits"):
            model.set_params(**{name: seeded_splitter(value, seed)})
    return model


def _train(model: Any, X: Any, y: np.ndarray, problem: Problem, training: Training) -> None:
    """The rows' groups, times and weights go to a model that asks for them."""
    by_row = {"groups": problem.groups_for_fit(training.rows), "time": problem.times}
    offered = {name: values[training.rows] for name, values in by_row.items() if values is not None}
    offered |= {} if training.weights is None else {"sample_weight": training.weights}
    asked = {argument: offered[name] for name in offered for argument in others.asking_for(name, model)}
    try:
        model.fit(X, y, **asked)
    except ValueError as error:
        # scikit-learn says that it met text, a missing value or an infinity, but not in which column.
        is_plain = [one.kind == "number" and np.isfinite(one.values).all() for one in problem.typed]
        if all(is_plain) or not re.search("could not convert|contains NaN|contains infinity", str(error)):
            raise
        cause = f"{type(model).__name__} cannot read the text, missing values or infinities in column"
        remedy = "Put it in a pipeline after an encoder and an imputer, or use the default."
        raise ValueError(f"{cause} {listed(problem.names[~np.array(is_plain)])}. {remedy}") from error
