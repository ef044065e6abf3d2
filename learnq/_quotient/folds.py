"""Which rows train and which rows test (chapters 2 and 9).

From `given_folds` on, it only checks folds that the caller chose. Skip that on a first reading.
"""

import copy
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import PredefinedSplit, StratifiedGroupKFold, StratifiedKFold

from learnq._support.notes import Note, warning
from learnq._tables.groups import cut_by_time
from learnq._tables.problem import Problem

# Balancing the classes row by row is slow for more groups, and then one row of each is guide enough.
MOST_BALANCED_GROUPS = 200
FIRST_PAST = 1 / 3  # of the rows: with time, these only train, so that no fit has too little to go on
GROUP_PARTS = 3  # where groups span the times, each stretch is tested a third of its groups at a time
Fold = tuple[np.ndarray, np.ndarray]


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


def given_folds(problem: Problem, cv: Any, random_state: int | None) -> tuple[Sequence[Fold], list[Note]]:
    everyone = np.arange(len(problem.codes))
    groups = everyone if problem.groups is None else problem.groups
    if isinstance(cv, str) and cv in ("resubstitution", "loo"):
        if problem.times is not None:
            raise ValueError(f"cv={cv!r} trains on the future, which time forbids. Pass a number of folds.")
        if cv == "loo":
            return _LeaveOneOut(groups), []
        optimistic = Note("Scored on the rows that it was fitted on, so this Q tends to be too high.")
        return [(everyone, everyone)], [optimistic]
    if isinstance(cv, PredefinedSplit | list | tuple | Iterator):
        folds = _without_dropped_rows(cv.split() if isinstance(cv, PredefinedSplit) else cv, problem)
    elif hasattr(cv, "get_n_splits") and not isinstance(cv, type):
        folds = _split(problem, seeded_splitter(cv, random_state))
    else:
        choices = "a number of folds (2 or more), a scikit-learn splitter, 'loo' or 'resubstitution'"
        raise ValueError(f"cv={cv!r} cannot be used. Pass {choices}.")
    if problem.times is not None:
        folds = [_strictly_forward(fold, problem.times) for fold in folds if len(fold[1])]
    if not folds or any(len(train) == 0 or len(test) == 0 for train, test in folds):
        raise ValueError("cv gives a fold with no training rows or no test rows. Use fewer folds.")
    if any(np.isin(groups[test], groups[train]).any() for train, test in folds):
        overlap = "cv trains and tests on the same rows or groups, which inflates Q. Pass a number of folds."
        return folds, [warning(overlap)]
    return folds, []


def seeded_splitter(splitter: Any, random_state: int | None) -> Any:
    """The same call must give the same answer, so a splitter that has no seed gets ours, on a copy."""
    if getattr(splitter, "random_state", 0) is None and getattr(splitter, "shuffle", True):
        splitter = copy.copy(splitter)
        splitter.random_state = random_state
    return splitter


def _split(problem: Problem, splitter: Any) -> list[Fold]:
    """With time, the splitter sees the rows in order, as `TimeSeriesSplit` expects."""
    order = np.arange(len(problem.codes)) if problem.times is None else problem.times.argsort(kind="stable")
    groups = None if problem.groups is None else problem.groups[order]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The groups parameter is ignored")  # noted later, if it matters
        folds = splitter.split(problem.given.iloc[order], problem.codes[order], groups)
        return [(order[train], order[test]) for train, test in folds]


def _strictly_forward(fold: Fold, times: np.ndarray) -> Fold:
    """Equal times stay on one side, so rows from the first test row's time do not train."""
    train, test = fold
    if np.any(times[train] > times[test].min()):
        raise ValueError("cv trains on rows later than its test rows. Pass a number, or TimeSeriesSplit.")
    return train[times[train] < times[test].min()], test


def _without_dropped_rows(folds: Any, problem: Problem) -> list[Fold]:
    """Folds written as the caller's row positions, as positions among the rows that were kept."""
    positions = np.arange(problem.n_given)

    def renumber(part: Any) -> np.ndarray:
        return np.flatnonzero(np.isin(problem.rows, positions[np.asarray(part)] if len(part) else []))

    try:
        return [(renumber(train), renumber(test)) for train, test in folds]
    except (TypeError, ValueError, IndexError):
        wanted = f"(train, test) pairs of row positions, from 0 to {len(positions) - 1:,}"
        raise ValueError(f"cv must list {wanted}. Convert index labels with X.index.get_indexer.") from None


class _LeaveOneOut(Sequence):
    """Each row, or each group, in turn. Made on demand, since all the folds together are N x N."""

    def __init__(self, groups: np.ndarray) -> None:
        self.groups = groups

    def __len__(self) -> int:
        return int(self.groups.max()) + 1

    def __getitem__(self, group: Any) -> Any:
        if not 0 <= group < len(self):
            raise IndexError(group)
        return np.flatnonzero(self.groups != group), np.flatnonzero(self.groups == group)
