"""What a screen hands to the loop that chooses the folds."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from learnq._tables.problem import Problem


@dataclass(frozen=True)
class Cause:
    """A way in which rows depend on each other."""

    kind: Literal["groups", "time", "copies"]
    columns: tuple[Hashable, ...]  # those that say whose a row is, or when it was recorded
    phrase: str  # it completes "Q is for ...", as "later rows" does


@dataclass(frozen=True)
class Proposal:
    cause: Cause
    problem: Problem  # with the groups, times or rows that allow for the cause
    second_opinion: tuple[Problem, ...] = ()  # two more ways to split, between which Q must fall as well


def regrouped(problem: Problem, groups: np.ndarray) -> Problem | None:
    """With these groups joined to any that it has, or None if one would then hold much of the table."""
    if problem.groups is not None:
        # A graph whose nodes are the groups of both kinds, and in which each row joins its two.
        groups, n_nodes = np.unique(groups, return_inverse=True)[1], 2 * len(groups)
        links = coo_array((problem.cases, (groups, problem.groups + len(groups))), shape=(n_nodes, n_nodes))
        groups = connected_components(links, directed=False)[1][groups]
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return None if sizes.max() > len(groups) / 5 else replace(problem, groups=groups, parts=None)


def neutralised(problem: Problem, names: Collection[Hashable], rows: np.ndarray | None = None) -> Problem:
    """The table in which these columns teach nothing, in all the rows or in those at the positions given.

    The columns keep their places, since a caller's pipeline may name them. A category takes one of its
    values throughout. Numbers are shuffled, since some estimators refuse a constant.
    """
    rows = np.arange(len(problem.codes)) if rows is None else rows
    given, typed = problem.given.copy(deep=False), list(problem.typed)
    for j in np.flatnonzero(problem.names.isin(names)).tolist():
        donors = np.arange(len(problem.codes))
        is_number = typed[j].column.levels is None
        donors[rows] = np.random.default_rng(0).permutation(rows) if is_number else rows[0]
        given.isetitem(j, given.iloc[donors, j].array)
        typed[j] = typed[j].take(donors)
    return replace(problem, given=given, typed=tuple(typed))
