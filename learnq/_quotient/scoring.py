"""The one fold loop: fit on each fold's training rows, and predict its test rows (chapters 2 and 9)."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import dummy
from sklearn.preprocessing import normalize

from learnq._bayes.loss import SMALLEST_PROBABILITY
from learnq._models import default_model, others
from learnq._quotient.baseline import Baseline, losses_of, recent_rows
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.folds import Fold, seeded_splitter
from learnq._quotient.heldout import HeldOut
from learnq._support.notes import Note, counted, each, listed, warning
from learnq._support.progress import run_each
from learnq._support.threads import threads_for
from learnq._tables.inputs import TypedEstimator, TypedRows, with_uniform_names
from learnq._tables.problem import TO_FIT, Problem, draw, relative

Predict = Callable[[np.ndarray], np.ndarray]  # from rows of the table to a row of predictions for each


class Training:
    """The cases of one fit."""

    def __init__(self, problem: Problem, train: np.ndarray, most: int | None, seed: int | None) -> None:
        # `rows` repeats each of the fold's training rows once for every case that is used.
        self.offered, self.rows, self.notes = train, train, []
        weights = None if problem.weights is None else problem.weights[train]
        if most is not None:
            self.rows, weights = draw(problem, train, most, seed, TO_FIT if problem.amounts is None else 0)
            text = f"Each fit used a random subsample of about {most:,} cases; every test case is scored."
            self.notes = [Note(text)] if problem.cases[train].sum() > most else []
        self.weights = None if weights is None else relative(weights)


Predictions = tuple[list[np.ndarray], Sequence[Note]]  # one array or more, and the notes of the fitting
Work = Callable[[Training, np.ndarray], Predictions]  # from one fold's training cases and test rows


def score(crossval: CrossValidation, estimator: Any) -> HeldOut:
    """The Q of one estimator. Its notes are those of the fitting, and raise no warning."""

    def work(training: Training, test: np.ndarray) -> Predictions:
        fitted = fit(crossval, estimator, training)
        return [fitted.predict(test)], fitted.notes

    (predictions,), notes = hold_out(crossval, work)
    return gather(crossval, predictions, notes)


def hold_out(crossval: CrossValidation, work: Work, title: str = "Folds") -> tuple[list[tuple], list[Note]]:
    """Do the work in every fold. For each array that it gives, return that array of every fold."""
    problem = crossval.problem

    def one_fold(fold: Fold) -> Predictions:
        train, test = fold
        training = Training(problem, train, crossval.most_cases, crossval.random_state)
        with threads_for(len(training.rows) * len(problem.typed)):
            arrays, notes = work(training, test)
        arrays, absent = _for_every_class(arrays, problem, training)
        return arrays, [*training.notes, *notes, *absent]

    done = run_each(one_fold, crossval.folds, title, crossval.n_jobs)
    by_array = list(zip(*(arrays for arrays, _ in done), strict=True))
    return by_array, [note for _, notes in done for note in notes]


def _for_every_class(posteriors: list[np.ndarray], problem: Problem, training: Training) -> Predictions:
    """Give a class that the training rows lack the share of half a row, and not an infinite loss."""
    present = np.bincount(problem.codes[training.rows], minlength=len(problem.classes)) > 0
    if problem.amounts is not None or present.all():
        return posteriors, []

    wider = np.full((len(posteriors), len(posteriors[0]), len(present)), 0.5 / len(training.rows))
    wider[:, :, present] = posteriors
    text = f"{each('The class', problem.classes[~present])} is absent from some training rows"
    note = warning(f"{text}, so it cannot be predicted there, which lowers Q. Collect more, or merge it.")
    return list(wider / wider.sum(axis=2, keepdims=True)), [note]


def gather(crossval: CrossValidation, by_fold: Sequence[np.ndarray], notes: Sequence[Note] = ()) -> HeldOut:
    """Put the folds' predictions back in row order, and score them. A row tested twice gets its mean."""
    problem, n_rows = crossval.problem, len(crossval.problem.codes)
    tested, predictions = np.concatenate([test for _, test in crossval.folds]), np.vstack(by_fold)
    turns = np.bincount(tested, minlength=n_rows)
    scored = slice(None) if turns.all() else np.flatnonzero(turns)  # a slice copies nothing

    def by_row(values: np.ndarray) -> np.ndarray:
        return np.bincount(tested, values, n_rows)[scored] / turns[scored]

    losses = by_row(losses_of(predictions, problem.targets[tested], problem.task))
    baseline = Baseline.of(problem, crossval.folds, scored)
    predicted = np.column_stack([by_row(column) for column in predictions.T])
    return HeldOut(baseline, predicted, losses, (*notes, *map(Note, _remarks(problem, losses))))


def _remarks(problem: Problem, losses: np.ndarray) -> Iterator[str]:
    share = f"{len(losses):,} of the {len(problem.codes):,} rows"
    if problem.times is not None:
        yield f"Q is for {share}, each predicted from earlier rows. The baseline, too, knows only the past."
    elif len(losses) < len(problem.codes):
        yield f"cv tests {share}, and Q is for those."
    if problem.amounts is None and (impossible := np.sum(losses >= -np.log(SMALLEST_PROBABILITY) - 1e-6)):
        yield f"In {counted(impossible, 'row')} the true class got probability 0; the loss is cut to 36 nats."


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

    def predictor(fitted: Any) -> Predict:
        own: Predict = partial(predict, fitted)
        if lost_weights is not None:
            own = others.population_posterior(own, problem, rows, lost_weights, seed)
        # In the caller's folds, a KernelBayesClassifier that found a signal scores as it would by hand.
        is_exempt = not crossval.may_change_folds and getattr(fitted, "prior_weight_", 1) < 0.5
        follows_level = problem.times is not None and isinstance(estimator, TypedEstimator) and not is_exempt
        return partial(_at_recent_level, own, crossval, problem.codes[rows]) if follows_level else own

    def without(column: int) -> Predict | None:
        smaller = model.without(column)
        return None if smaller is model else predictor(smaller)

    y = problem.targets[rows] if is_amount else labels[problem.codes[rows]]
    _train(model, inputs(rows), y, problem, training)
    notes = tuple(map(Note, getattr(model, "notes_", ())))
    is_quick = hasattr(model, "without") and lost_weights is None
    return Fit(model, predictor(model), notes, without if is_quick else None)


def _at_recent_level(predict: Predict, crossval: CrossValidation, trained: Any, test: np.ndarray) -> Any:
    """A forecaster's intercept correction: move the predictions by their mean error on the latest rows.

    The baseline knows the label's recent level. A model that did not would lose more by that than its
    columns gain, and Q would hide them.
    """
    problem, recent = crossval.problem, recent_rows(crossval.problem, crossval.folds, test)
    if len(recent) == 0:
        return predict(test)
    mass = problem.mass[recent] * problem.cases[recent].sum() / problem.mass[recent].sum()
    if problem.amounts is not None:
        return predict(test) + np.average(problem.amounts[recent] - predict(recent)[:, 0], weights=mass)
    observed = np.bincount(problem.codes[recent], mass, len(problem.classes))[np.unique(trained)]
    # As in the baseline, a class that those rows lack gets half a case.
    return normalize(predict(test) * observed.clip(0.5) / (mass @ predict(recent)).clip(0.5), "l1")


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
