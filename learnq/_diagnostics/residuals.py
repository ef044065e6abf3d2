"""What is left of the label once a simple model of the columns has had its say.

Two visits of one patient may have the same label merely because the patient is old. That is no dependence:
a model learns it from other old patients. Only a likeness that is left in the residuals can be memorised.
"""

from collections.abc import Collection, Hashable, Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from learnq._tables.problem import Problem, draw
from learnq._tables.typed import DAY, TypedColumn

SAMPLE = 20_000  # rows are enough to show any likeness that matters
BEYOND_CHANCE = 4  # standard errors, since every column is one more test
MOST_TERMS, MOST_PAIRED = 25, 8  # in the model; numbers whose products are among those offered
MOST_CLASSES = 8  # more are folded together, which leaves like labels alike
PERIODS = {"month": 365 * DAY, "weekday": 7 * DAY, "hour": DAY}


def some_rows(problem: Problem) -> np.ndarray:
    """The positions of a sample of the cases, in random order. A row of counts comes once for each case."""
    rng, n_rows = np.random.default_rng(0), len(problem.codes)
    rows, _ = draw(problem, rng.choice(n_rows, min(n_rows, 4 * SAMPLE), replace=False), SAMPLE, 0)
    return rng.permutation(rows)


def n_waves(values: np.ndarray) -> int:
    """The number of values, if each comes equally often and more than once, as a panel's years do. Else 0."""
    size = np.sum(values == values[0])
    is_even = size > 1 and np.all(np.unique(values, return_counts=True)[1] == size)
    return len(values) // size if is_even else 0


def centred_label(problem: Problem) -> np.ndarray:
    """An amount's rank, or a flag for each class but one, less its mean. Shape (n_rows, n_outputs)."""
    if problem.amounts is not None:
        return ranks(problem.amounts)[:, None]
    n_flags = min(len(problem.classes), MOST_CLASSES)
    flags = np.eye(n_flags)[problem.codes % n_flags, 1:]
    return flags - flags.mean(axis=0)


def ranks(values: np.ndarray) -> np.ndarray:
    """From about -1/2 to 1/2. A missing value is put in the middle."""
    shares = pd.Series(values).rank(pct=True)
    return (shares - shares.mean()).fillna(0).to_numpy()


def means_by(values: np.ndarray, by: np.ndarray) -> np.ndarray:
    """For each row, the mean of the rows that share its value of `by`."""
    return pd.DataFrame(values).groupby(by, dropna=False).transform("mean").to_numpy()


def residuals(problem: Problem, ignored: Collection[Hashable], most_terms: int = MOST_TERMS) -> np.ndarray:
    """The label less its fit by forward stepwise least squares, on all the columns but those ignored."""
    left = centred_label(problem)
    used = [one for one in problem.typed if one.column.name not in ignored]
    numbers = [ranks(one.values) for one in used if one.kind == "number"][:MOST_PAIRED]
    alone = (term for one in used for term in _terms(one, left, problem.rows))
    terms = np.vstack([np.zeros(len(left)), *alone, *(a * b for a, b in combinations(numbers, 2))])
    terms -= terms.mean(axis=1, keepdims=True)
    for _ in range(min(most_terms, MOST_TERMS, len(terms))):
        lengths = np.linalg.norm(terms, axis=1) + 1e-9
        best = np.argmax(np.linalg.norm(terms @ left, axis=1) / lengths)
        # Gram-Schmidt: take the best term's direction out of the label, and out of every term.
        direction = terms[best] / lengths[best]
        left = left - np.outer(direction, direction @ left)
        terms -= np.outer(terms @ direction, direction)
    return left


def _terms(column: TypedColumn, label: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    """A parabola in a number's rank, and the label's means in a category or in a date's recurring parts."""
    values = column.values
    if values.dtype.kind == "f":
        rank = ranks(values)
        # A trend in a date of birth is an honest effect. In the date that orders the table, it is a drift.
        if column.kind != "date" or abs(rank @ ranks(rows)) < 0.9 * rank @ rank:
            yield from (rank, rank**2)
    elif values.max() ** 2 < 3 * len(values):  # the means of more levels would be the labels themselves
        yield from means_by(label, values).T
    for part, phases in column.calendar.items():
        if column.filled.any() and np.ptp(values[column.filled]) > 2 * PERIODS[part]:
            yield from means_by(label, phases).T
