"""Which rows train and which rows test (chapters 2 and 9)."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from learnq._quotient.given import Fold, given_folds
from learnq._support.notes import Note
from learnq._tables.groups import cut_by_time
from learnq._tables.problem import Problem

# Balancing the classes row by row is slow for more groups, and then one row of each is guide enough.
MOST_BALANCED_GROUPS = 200
FIRST_PAST = 1 / 3  # of the rows: with time, these only train, so that no fit has too little to go on
GROUP_PARTS = 3  # where groups span the times, each stretch is tested a third of its groups at a time


def is_number_of_folds(cv: Any) -> bool:
    return isinstance(cv, int | np.integer) and bool(cv >= 2)


def make_folds(problem: Problem, cv: Any, random_state: int | None) -> tuple[Sequence[Fold], list[Note]]:
    """The (training rows, test rows) of each fold, and the notes on them."""
    if not is_number_of_folds(cv):
        return given_folds(problem, cv, random_state)
    if problem.times is not None:
        return _forward_folds(problem.times, problem.groups, int(cv), random_state), []
    if problem.parts is not None:
        folds = _dealt_folds(problem.parts)
    else:
        folds = _stratified_folds(problem, int(cv), random_state)
    fewer = Note(f"There are too few rows or groups for {cv} folds, so {len(folds)} are used.")
    return folds, [fewer] if len(folds) < cv else []


def _dealt_folds(parts: np.ndarray) -> list[Fold]:
    """The cases of a table of counts are already dealt into parts, and each part is tested in turn."""
    if np.ptp(parts) == 0:
        raise ValueError("The counts add up to too few cases to split. Supply more.")
    return [(np.flatnonzero(parts != part), np.flatnonzero(parts == part)) for part in np.unique(parts)]


def _stratified_folds(problem: Problem, most_folds: int, random_state: int | None) -> list[Fold]:
    n_groups = len(problem.codes) if problem.groups is None else problem.groups.max() + 1
    n_folds = int(min(most_folds, np.bincount(problem.codes).max(), n_groups))
    if n_folds < 2:
        raise ValueError("There are too few rows to hold any out. Supply more.")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # our own note names the class
        if problem.groups is None:
            return _shuffled_folds(problem.codes, n_folds, random_state)
        return _grouped_folds(problem.codes, problem.groups, n_folds, random_state)


def _shuffled_folds(codes: np.ndarray, n_folds: int, random_state: int | None) -> list[Fold]:
    return list(StratifiedKFold(n_folds, shuffle=True, random_state=random_state).split(codes, codes))


def _grouped_folds(codes: np.ndarray, groups: np.ndarray, n_folds: int, seed: int | None) -> list[Fold]:
    """Each group goes whole into one fold, and the folds have about the same shares of the classes."""
    n_groups = groups.max() + 1
    if n_groups > max(MOST_BALANCED_GROUPS, n_folds * (codes.max() + 1)):
        first_rows = np.unique(groups, return_index=True)[1]
        tested = [np.isin(groups, test) for _, test in _shuffled_folds(codes[first_rows], n_folds, seed)]
        return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tested]
    # The splitter's own shuffle spoils its balance before scikit-learn 1.8, so we renumber the groups.
    renumbered = np.random.default_rng(seed).permutation(n_groups)[groups]
    return [fold for fold in StratifiedGroupKFold(n_folds).split(codes, codes, renumbered) if len(fold[1])]


def _forward_folds(times: np.ndarray, groups: Any, n_folds: int, seed: int | None) -> list[Fold]:
    """Cut the later rows into stretches, and test each on a fit to all that came before it."""
    stretch = cut_by_time(times, np.linspace(FIRST_PAST, 1, n_folds + 1)[:-1])
    folds = [(np.flatnonzero(stretch < k), np.flatnonzero(stretch == k)) for k in range(1, stretch.max() + 1)]
    if groups is not None:
        part = np.random.default_rng(seed).permutation(groups.max() + 1)[groups] % GROUP_PARTS
        folds = [smaller for fold in folds for smaller in _with_new_groups(fold, groups, part)]
    if not folds:
        raise ValueError("No group has rows that are later than another group's. Leave out time or groups.")
    return folds


def _with_new_groups(fold: Fold, groups: np.ndarray, part: np.ndarray) -> list[Fold]:
    """Take the test rows' groups out of the past. If that would take much of it, test a part at a time."""
    past, future = fold
    tests = [future]
    if np.isin(groups[past], groups[future]).mean() > 1 / GROUP_PARTS:
        tests = [future[part[future] == k] for k in np.unique(part[future])]
    folds = [(past[~np.isin(groups[past], groups[test])], test) for test in tests]
    return [fold for fold in folds if len(fold[0])]
