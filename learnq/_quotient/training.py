"""What one fold trains on when rows have counts or sampling weights (chapter 14)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from learnq._support.notes import Note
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
