"""Folds that the caller chose. We did not make them, so we check them. Skip this on a first reading."""

import copy
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.model_selection import PredefinedSplit

from learnq._support.notes import Note, warning
from learnq._tables.problem import Problem

Fold = tuple[np.ndarray, np.ndarray]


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
