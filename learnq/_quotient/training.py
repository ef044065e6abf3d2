"""What one fold trains on when rows have counts or sampling weights (chapter 14)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from learnq._support.notes import Note
from learnq._tables.inputs import encoder
from learnq._tables.problem import Problem
from learnq._tables.sampling import draw, relative

Predict = Callable[[np.ndarray], np.ndarray]  # from rows of the table to a row of predictions for each


@dataclass(frozen=True)
class Training:
    """The cases of one fit."""

    offered: np.ndarray  # the fold's training rows
    rows: np.ndarray  # the same, with each repeated once for every case that is used
    weights: np.ndarray | None = None  # for each of `rows`, with a mean of 1; None if all are equal
    notes: tuple[Note, ...] = ()

    @classmethod
    def of(cls, problem: Problem, train: np.ndarray, most_cases: int | None, seed: int | None) -> "Training":
        if most_cases is None:
            return cls(train, train, None if problem.weights is None else relative(problem.weights[train]))
        rows, weights = draw(problem, train, most_cases, seed)
        text = f"Each fit used a random subsample of about {most_cases:,} cases; every test case is scored."
        notes = (Note(text),) if problem.cases[train].sum() > most_cases else ()
        return cls(train, rows, relative(weights), notes)


def population_posterior(
    problem: Problem, training: Training, seed: int | None
) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """A function from some rows and their posterior in the sample to their posterior in the population.

    By Bayes' theorem, P(class | x) in the population is proportional to P(class | x) in the sample times
    the mean weight of the sampled cases of that class at x. Weights that depend on x alone cancel.
    """
    if training.weights is None:
        return lambda rows, posterior: posterior
    mean_weight = _mean_weight(problem, training.rows, training.weights, seed)

    def corrected(rows: np.ndarray, posterior: np.ndarray) -> np.ndarray:
        joint = posterior * mean_weight(rows)
        return joint / joint.sum(axis=1, keepdims=True)

    return corrected


def _mean_weight(problem: Problem, train: np.ndarray, weights: np.ndarray, seed: int | None) -> Predict:
    """Each class's mean weight at each row: a regression of the weights on the class and the columns."""
    codes = np.unique(problem.codes[train], return_inverse=True)[1]
    class_means = np.bincount(codes, weights) / np.bincount(codes)
    if np.allclose(weights / class_means[codes], 1):  # the class alone decides the weight
        return lambda rows: np.tile(class_means, (len(rows), 1))
    encode = encoder(problem, train)
    trees = HistGradientBoostingRegressor(
        loss="poisson",  # which fits the mean, and keeps it positive
        learning_rate=0.2,
        max_leaf_nodes=8,
        min_samples_leaf=10,
        early_stopping=len(train) >= 20,
        validation_fraction=0.2,
        n_iter_no_change=5,
        tol=1e-4,
        random_state=seed,
    ).fit(np.column_stack([codes, encode(train)]), weights)

    def predict(rows: np.ndarray) -> np.ndarray:
        inputs = encode(rows)
        as_each_class = (np.insert(inputs, 0, code, axis=1) for code in range(len(class_means)))
        return np.column_stack([trees.predict(one) for one in as_each_class])

    return predict
