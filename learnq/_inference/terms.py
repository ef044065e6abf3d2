"""The columns and the label as plain matrices, ready for least squares."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from learnq._tables.groups import TIME_BLOCKS, cut_by_time
from learnq._tables.problem import Problem
from learnq._tables.typed import TypedColumn

MOST_FLAGS = 200  # for one column's commonest categories or words
MOST_CLASSES = 10  # the commonest stand for the label
MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 10_000, 1000, 2_000_000  # these limit the work


@dataclass(frozen=True)
class Terms:
    """A straight line and a square for each number, and a flag for each category, word or kind of gap."""

    values: np.ndarray  # shape (n_rows, n_terms)
    column: np.ndarray  # the position of the column that each term comes from
    is_straight: np.ndarray  # False for the squares

    @classmethod
    def of(cls, problem: Problem) -> "Terms":
        blocks = [block for typed in problem.typed for block in _terms(typed, problem.times)]
        values = np.hstack([np.empty((len(problem.codes), 0)), *blocks])
        block = np.repeat(np.arange(len(blocks)), [one.shape[1] for one in blocks])
        varies = np.ptp(values, axis=0) > 0
        return cls(values[:, varies], block[varies] // 2, block[varies] % 2 == 0)


def affordable_rows(problem: Problem) -> int:
    """A wide table gets fewer rows."""
    levels = [one.column.levels for one in problem.typed]
    n_terms = sum(2 if one is None else min(len(one), MOST_FLAGS) for one in levels)
    return int(np.clip(MOST_CELLS // max(n_terms, 1), FEWEST_ROWS, MOST_ROWS))


def _terms(typed: TypedColumn, times: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """One column's straight terms, and its squares."""
    none = np.empty((len(typed.values), 0))
    if typed.words is not None and typed.texts is not None:
        words = typed.words.of(typed.texts)
        return words[:, _commonest(words.sum(axis=0), MOST_FLAGS)].toarray(), none
    if typed.column.levels is not None:
        return flags(typed.values), none
    others = np.column_stack([np.isnan(typed.values), *map(flags, typed.calendar.values())])
    # A column that only tells the time would show a drift, which says nothing of times to come.
    if times is not None and np.array_equal(rankdata(typed.values), rankdata(times)):
        return others, none
    scores = normal_scores(typed.values)[:, None]
    return np.hstack([scores, others]), scores**2


def normal_scores(values: np.ndarray) -> np.ndarray:
    """Replace each value by the Gaussian's at the same rank, so that no wild one matters. A gap gets 0."""
    known, scores = ~np.isnan(values), np.zeros(len(values))
    scores[known] = ndtri(rankdata(values[known]) / (known.sum() + 1))
    return scores


def flags(values: np.ndarray, most: int = MOST_FLAGS) -> np.ndarray:
    """A column of 0s and 1s for each of the commonest values."""
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return codes[:, None] == _commonest(sizes, most)


def _commonest(sizes: np.ndarray, most: int) -> np.ndarray:
    return np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes > 1))]


def known_already(problem: Problem) -> np.ndarray:
    """What is known without any column: a constant and, with time, a trend and each stretch's own level.

    A column that drifts beside a drifting label seems to predict it, but adds nothing to these.
    """
    if problem.times is None:
        return np.ones((len(problem.codes), 1))
    return np.column_stack([flags(stretches(problem.times)), problem.times / problem.times.max()])


def stretches(times: np.ndarray) -> np.ndarray:
    """Number the stretches of time, which have about equally many rows."""
    n_stretches = np.clip(len(times) // 5, 1, TIME_BLOCKS)
    return cut_by_time(times, np.arange(1, n_stretches) / n_stretches)


def basis(values: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span the same space, with none for a column that repeats the others."""
    variances, axes = np.linalg.eigh(values.T @ values)
    kept = variances > 1e-10 * variances.max(initial=0)
    return values @ (axes[:, kept] / np.sqrt(variances[kept]))


def residuals(values: np.ndarray, known: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """What least squares on `known` leaves of each column, times the root of its row's weight."""
    root = np.sqrt(weights)[:, None]
    axes = basis(root * known)
    return root * values - axes @ (axes.T @ (root * values))
