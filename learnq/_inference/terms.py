"""The columns as a plain matrix, ready for least squares."""

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from learnq._tables.groups import TIME_BLOCKS, cut_by_time
from learnq._tables.problem import Problem
from learnq._tables.typed import TypedColumn

MOST_FLAGS, MOST_CLASSES = 200, 10  # the commonest stand for a column's categories or words, and the label's
MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 10_000, 1000, 2_000_000  # these limit the work


class Terms:
    """A straight line and a square for each number, and a flag for each category, word, date part or gap.

    Attributes
    ----------
    values : shape (n_rows, n_terms)
    column : the position of the column that each term comes from
    is_straight : False for the squares
    classes : a flag for each of the label's commonest classes
    known : shape (n_rows, n_known)
        What is known without any column: a constant or, with time, a trend and each stretch's own level.
        A column that drifts beside a drifting label seems to predict it, but adds nothing to these.
    """

    def __init__(self, problem: Problem) -> None:
        times, constant = problem.times, np.ones((len(problem.codes), 1))
        blocks = [block for typed in problem.typed for block in _terms(typed, times)]
        block = np.repeat(np.arange(len(blocks)), [one.shape[1] for one in blocks])
        values = np.hstack([constant[:, :0], *blocks])
        varies = np.ptp(values, axis=0) > 0
        self.values, self.column = values[:, varies], block[varies] // 2
        self.is_straight = block[varies] % 2 == 0
        self.classes = flags(problem.codes, MOST_CLASSES)
        self.known = constant if times is None else np.c_[flags(stretches(times)), times / times.max()]
        self.weights = problem.mass / problem.mass.mean()
        self._known_axes = basis(np.sqrt(self.weights)[:, None] * self.known)

    def residuals(self, values: np.ndarray) -> np.ndarray:
        """What least squares on `known` leaves of each column, times the root of its row's weight."""
        weighted = np.sqrt(self.weights)[:, None] * values
        # Rounding must not pass for variation in a column that was known already.
        left = weighted - self._known_axes @ (self._known_axes.T @ weighted)
        return left * (left.std(axis=0) > 1e-9 * weighted.std(axis=0))


def affordable_rows(problem: Problem) -> int:
    """A wide table gets fewer rows."""
    levels = [one.column.levels for one in problem.typed]
    widths = [2 if own is None else min(len(own), MOST_FLAGS) for own in levels]
    return int(np.clip(MOST_CELLS // (1 + sum(widths)), FEWEST_ROWS, MOST_ROWS))


def _terms(typed: TypedColumn, times: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """One column's straight terms, and its squares."""
    none = np.empty((len(typed.values), 0))
    if typed.words is not None and typed.texts is not None:
        words = typed.words.of(typed.texts)
        return words[:, _commonest(words.sum(axis=0), MOST_FLAGS)].toarray(), none
    if typed.column.levels is not None:
        return flags(typed.values), none
    scores = normal_scores(typed.values)
    others = np.column_stack([np.isnan(typed.values), *map(flags, typed.calendar.values())])
    # A column that only tells the time would show a drift, which says nothing of times to come.
    is_clock = times is not None and np.array_equal(scores, normal_scores(times))
    return (others, none) if is_clock else (np.hstack([scores, others]), scores**2)


def normal_scores(values: np.ndarray) -> np.ndarray:
    """A column of the Gaussian's values at the same ranks, so that no wild value matters. A gap gets 0."""
    known, scores = ~np.isnan(values), np.zeros((len(values), 1))
    scores[known, 0] = ndtri(rankdata(values[known]) / (known.sum() + 1))
    return scores


def flags(values: np.ndarray, most: int = MOST_FLAGS) -> np.ndarray:
    """A column of 0s and 1s for each of the commonest values."""
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return codes[:, None] == _commonest(sizes, most)


def _commonest(sizes: np.ndarray, most: int) -> np.ndarray:
    return np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes > 1))]


def stretches(times: np.ndarray) -> np.ndarray:
    """Number the stretches of time, which have about equally many rows, and five at least."""
    return cut_by_time(times, np.linspace(0, 1, min(len(times) // 5, TIME_BLOCKS), endpoint=False)[1:])


def basis(values: np.ndarray) -> np.ndarray:
    """Orthonormal columns that span the same space, with none for a column that repeats the others."""
    variances, axes = np.linalg.eigh(values.T @ values)
    kept = variances > 1e-10 * variances.max(initial=0)
    return values @ (axes[:, kept] / np.sqrt(variances[kept]))
