"""Is there a signal? A permutation test on simple statistics (interlude B)."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from learnq._inference.terms import Terms, affordable_rows, basis, normal_scores, stretches
from learnq._tables.groups import time_blocks
from learnq._tables.problem import Problem, sample

N_BATCHES, BATCH = 20, 50  # 1,000 labellings: the real one, and 999 shuffles
FEWEST_ALIKE = 5  # units of one size, among which labels can change places


def signal_test(problem: Problem, random_state: int | None) -> float:
    """The p-value: could the columns' association with the label be chance?"""
    problem = sample(problem, affordable_rows(problem), random_state)
    terms, rng = Terms(problem), np.random.default_rng(random_state)
    if not terms.is_straight.any():
        return 1.0
    label = terms.classes if problem.amounts is None else normal_scores(problem.amounts)
    # A class's mean weight moves with its label, since a sample may have been drawn by class. The rest of
    # a row's weight stays with its columns. So stays.T @ moves holds the weighted covariances.
    of_class = np.bincount(problem.codes, terms.weights) / np.bincount(problem.codes)
    share = (np.sqrt(terms.weights) / of_class[problem.codes])[:, None]
    stays, moves = terms.residuals(terms.values) * share, basis(terms.residuals(label) / share)
    pvalues = []
    for units in _units(problem):
        pieces = alike_pieces(units, problem.times, rng)
        taking_part = stays[np.hstack([alike.ravel() for alike in pieces])]
        covariances = [np.tensordot(moves[donors], taking_part, (1, 0)) for donors in shuffles(pieces, rng)]
        pvalues.append(_pvalue(np.concatenate(covariances), terms))
    # A signal must stand up to every way in which the rows depend on each other.
    return max(pvalues)


def _units(problem: Problem) -> list[np.ndarray]:
    """Each way in which rows must move together: by group, by sharing a time, or by a stretch of time."""
    units = [] if problem.groups is None else [problem.groups]
    if problem.times is not None and time_blocks(problem.times):  # a few times are too few to shuffle
        units += [pd.factorize(problem.times)[0], stretches(problem.times)]
    return units or [np.arange(len(problem.codes))]


def alike_pieces(units: np.ndarray, times: np.ndarray | None, rng: np.random.Generator) -> list[np.ndarray]:
    """For each size of unit, an array of rows with the shape (n_units, size). A unit's rows keep their order.

    Labels can only change places between units of one size. So the units are lined up by size, and each
    few are cut down to the smallest of them, by leaving out rows at random.
    """
    sizes = np.bincount(units)
    place = np.minimum(rankdata(sizes, "ordinal").astype(int) - 1, max(len(sizes) - FEWEST_ALIKE, 0))
    size = np.sort(sizes)[place - place % FEWEST_ALIKE][units]
    rows = np.flatnonzero(pd.Series(rng.random(len(units))).groupby(units).rank() <= size)
    rows = rows[np.lexsort((rows if times is None else times[rows], units[rows]))]
    return [rows[size[rows] == one].reshape(-1, one) for one in np.unique(size)]


def shuffles(pieces: list[np.ndarray], rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Batches of labellings, each a list of the rows whose labels are given out. The real one is first.

    A unit's labels move as one piece, so those that resemble their neighbours still do. Half are turned
    backwards, or a column that runs the same way in every unit, such as "before, after", would escape.
    """
    for batch in range(N_BATCHES):
        donors = []
        for alike in pieces:
            moved = alike[rng.permuted(np.tile(np.arange(len(alike)), (BATCH, 1)), axis=1)]
            is_turned = rng.integers(2, size=(BATCH, len(alike), 1), dtype=bool)
            moved = np.where(is_turned, moved[..., ::-1], moved)
            moved[0] = alike if batch == 0 else moved[0]
            donors.append(moved.reshape(BATCH, -1))
        yield np.hstack(donors)


def _pvalue(covariances: np.ndarray, terms: Terms) -> float:
    """`covariances` has the shape (n_labellings, n_outputs, n_terms), and the real labelling is first."""
    by_term = np.sum(_standardised(covariances) ** 2, axis=1)
    starts = np.unique(terms.column, return_index=True)[1]
    # A cube root makes a sum of squares nearly Gaussian, so columns with many terms get no advantage.
    by_column = _standardised(np.cbrt(np.add.reduceat(by_term, starts, axis=1)))
    straight = by_term[:, terms.is_straight]
    # One strong line, one column of any shape, and many weak lines: each has the statistic that suits it.
    statistics = np.round([straight.max(axis=1), by_column.max(axis=1), straight.sum(axis=1)], 6)
    as_extreme = rankdata(-statistics, "max", axis=1)
    # The least of three p-values has had three chances, and so has every shuffle's. Their mean breaks ties.
    least = as_extreme.min(axis=0) + as_extreme.mean(axis=0) / len(by_term)
    return float(np.mean(least <= least[0]))


def _standardised(values: np.ndarray) -> np.ndarray:
    """In standard deviations from the mean of all the labellings, or 0 where they all agree."""
    return np.round(values - values.mean(axis=0), 12) / (values.std(axis=0) + 1e-6)
