"""Is there a signal? A permutation test on simple statistics (interlude B)."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from learnq._inference.terms import (
    MOST_CLASSES,
    Terms,
    affordable_rows,
    basis,
    flags,
    known_already,
    normal_scores,
    residuals,
    stretches,
)
from learnq._tables.groups import time_blocks
from learnq._tables.problem import Problem
from learnq._tables.sampling import sample

N_SHUFFLES = 999
BATCH = 50  # labellings in one matrix product
FEWEST_ALIKE = 5  # groups of one size, among which labels can change places


@dataclass(frozen=True)
class SignalTest:
    pvalue: float  # never below 1 / (N_SHUFFLES + 1)
    column: Hashable | None  # the one with the strongest evidence, or None if no column varies


def signal_test(problem: Problem, random_state: int | None) -> SignalTest:
    """Could the columns' association with the label be chance?"""
    problem = sample(problem, affordable_rows(problem), random_state)
    terms, rng = Terms.of(problem), np.random.default_rng(random_state)
    if not terms.is_straight.any():
        return SignalTest(1.0, None)
    left, right = _factors(problem, terms)
    tests = []
    for units in _units(problem):
        rows, donors = shuffles(units, problem.times, rng)
        products = [np.tensordot(right[batch], left[rows], (1, 0)) for batch in donors]
        tests.append(_test(np.concatenate(products), terms, problem.names))
    # With both groups and time, neither may be able to explain the association.
    return max(tests, key=lambda test: test.pvalue)


def _factors(problem: Problem, terms: Terms) -> tuple[np.ndarray, np.ndarray]:
    """Two matrices whose product is each term's weighted covariance with the label.

    The first stays where it is, and the second is shuffled. A class's mean weight moves with its label,
    since a sample may have been drawn by class. The rest of a row's weight stays with its columns.
    """
    amounts, weights = problem.amounts, problem.mass
    label = flags(problem.codes, MOST_CLASSES) if amounts is None else normal_scores(amounts)[:, None]
    known = known_already(problem)
    of_class = (np.bincount(problem.codes, weights) / np.bincount(problem.codes))[problem.codes]
    share = (np.sqrt(weights) / of_class)[:, None]
    return residuals(terms.values, known, weights) * share, basis(residuals(label, known, weights) / share)


def _units(problem: Problem) -> list[np.ndarray]:
    """Each way in which rows must move together: by group, or by sharing a time."""
    units = [] if problem.groups is None else [problem.groups]
    if problem.times is not None and time_blocks(problem.times):  # a few times are too few to shuffle
        units += [pd.factorize(problem.times)[0], stretches(problem.times)]
    return units or [np.arange(len(problem.codes))]


def shuffles(
    units: np.ndarray, times: np.ndarray | None, rng: np.random.Generator
) -> tuple[np.ndarray, Iterator[np.ndarray]]:
    """The rows that take part, and batches of the rows whose labels they get. The real labelling is first.

    A unit's labels move as one piece to another unit of the same size, forwards or backwards. So labels
    that resemble their neighbours still do, and a column that is the same in every unit is still tested.
    """
    sizes = np.bincount(units)
    # Line the units up by size, and cut each few down to the smallest of them, by leaving out random rows.
    few = np.minimum(rankdata(sizes, "ordinal").astype(int) - 1, max(len(sizes) - FEWEST_ALIKE, 0))
    size = np.sort(sizes)[few - few % FEWEST_ALIKE][units]
    rows = np.flatnonzero(pd.Series(rng.random(len(units))).groupby(units).rank() <= size)
    rows = rows[np.lexsort((rows if times is None else times[rows], units[rows], size[rows]))]
    alike = [rows[size[rows] == one].reshape(-1, one) for one in np.unique(size)]

    def moved(pieces: np.ndarray) -> np.ndarray:
        shuffled = pieces[rng.permuted(np.tile(np.arange(len(pieces)), (BATCH, 1)), axis=1)]
        backwards = rng.integers(2, size=(BATCH, len(pieces), 1), dtype=bool)
        return np.where(backwards, shuffled[..., ::-1], shuffled).reshape(BATCH, -1)

    batches = (np.hstack([moved(pieces) for pieces in alike]) for _ in range(0, N_SHUFFLES, BATCH))
    return rows, (np.vstack([rows, batch[1:]]) if k == 0 else batch for k, batch in enumerate(batches))


def _test(covariances: np.ndarray, terms: Terms, names: pd.Index) -> SignalTest:
    """`covariances` has the shape (n_labellings, n_outputs, n_terms), and the real labelling is first."""
    by_term = np.sum(_standardised(covariances) ** 2, axis=1)
    columns, starts = np.unique(terms.column, return_index=True)
    # A cube root makes a sum of squares nearly Gaussian, so columns with many terms get no advantage.
    by_column = _standardised(np.cbrt(np.add.reduceat(by_term, starts, axis=1)))
    straight = by_term[:, terms.is_straight]
    # One strong line, one column of any shape, and many weak lines: each has the statistic that suits it.
    statistics = np.round([straight.max(axis=1), by_column.max(axis=1), straight.sum(axis=1)], 6)
    as_extreme = rankdata(-statistics, "max", axis=1)
    # The least of three p-values has had three chances, and so has every shuffle's. Their mean breaks ties.
    least = as_extreme.min(axis=0) + as_extreme.mean(axis=0) / len(by_term)
    return SignalTest(float(np.mean(least <= least[0])), names[columns[by_column[0].argmax()]])


def _standardised(values: np.ndarray) -> np.ndarray:
    """In standard deviations from the mean of all the labellings."""
    return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6)
