"""Fewer rows: to see whether Q is still rising, and to limit the work on a long table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from learnq._quotient.crossval import CrossValidation
from learnq._tables.problem import Problem
from learnq._tables.sampling import sample as drawn


def sampled(crossval: CrossValidation, most: int) -> Problem:
    """The table, or a random sample of this many of its rows. Counts are written out."""
    if crossval.problem.counts is not None:
        return drawn(crossval.problem, most, 0)
    everyone = np.arange(len(crossval.problem.codes))
    if len(everyone) <= most:
        return crossval.problem
    return crossval.problem.with_rows(_first(everyone, _random_order(crossval), most))


def thinned(crossval: CrossValidation, most: int, parts: int = 1) -> CrossValidation:
    """The same test rows, with at most this many training rows, and of those one in every `parts`.

    Each fold only loses training rows, so with time it still trains on its own past alone.
    """
    if parts == 1 and training_rows(crossval) <= most:
        return crossval
    if crossval.problem.counts is not None:
        return replace(crossval, most_cases=max(min(training_rows(crossval), most) // parts, 1))
    order = _random_order(crossval)
    folds = [
        (_first(rows, order, max(min(len(rows), most) // parts, 1)), test) for rows, test in crossval.folds
    ]
    return replace(crossval, folds=folds)


def with_fewer_tests(crossval: CrossValidation, most: int) -> CrossValidation:
    """The same training rows, with about this many test rows in all. Every class keeps a test row."""
    tested = np.concatenate([test for _, test in crossval.folds])
    if len(tested) <= most:
        return crossval
    keys = np.random.default_rng(crossval.random_state).random(len(tested))
    keys[np.unique(crossval.problem.codes[tested], return_index=True)[1]] = -1
    is_kept = np.isin(np.arange(len(crossval.problem.codes)), tested[np.argsort(keys)[:most]])
    folds = [(train, test[is_kept[test]]) for train, test in crossval.folds if is_kept[test].any()]
    return replace(crossval, folds=folds)


def training_rows(crossval: CrossValidation) -> int:
    """The most rows that one fit is given. In a table of counts, these are cases."""
    counts = crossval.problem.counts
    if counts is None:
        return max(len(train) for train, _ in crossval.folds)
    return min(max(int(counts[train].sum()) for train, _ in crossval.folds), crossval.most_cases)


def _random_order(crossval: CrossValidation) -> np.ndarray:
    """A random key for each row. Taking the smallest keys keeps the classes' shares, or whole groups."""
    codes, groups = crossval.problem.codes, crossval.problem.groups
    rng = np.random.default_rng(crossval.random_state)
    if groups is not None:
        return rng.random(groups.max() + 1)[groups]
    shuffled = pd.Series(codes).sample(frac=1, random_state=rng)
    place_in_class = np.empty(len(codes))
    place_in_class[shuffled.index] = shuffled.groupby(shuffled.to_numpy()).cumcount()
    return place_in_class / np.bincount(codes)[codes] + 1e-9 * rng.random(len(codes))  # chance breaks ties


def _first(rows: np.ndarray, order: np.ndarray, most: int) -> np.ndarray:
    return rows if len(rows) <= most else np.sort(rows[np.argpartition(order[rows], most)[:most]])
