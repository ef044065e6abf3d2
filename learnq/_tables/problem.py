"""A checked table and its label, as every estimate takes them, and samples of its cases to limit the work."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from learnq._support.notes import Note
from learnq._tables.amounts import CLASSIFICATION, REGRESSION
from learnq._tables.frames import require_columns
from learnq._tables.groups import likest_groups
from learnq._tables.typed import TypedColumn

# In a sample, a rare class keeps at least this much of an equal share. A fit learns most from the rare cases.
TO_CHECK, TO_FIT = 0.1, 0.5


@dataclass(frozen=True, kw_only=True)
class Problem:
    """The rows that can be used. Positions below refer to these, and `rows` leads back to the caller's."""

    given: pd.DataFrame  # as the caller typed it, for the caller's own estimator
    typed: tuple[TypedColumn, ...] = ()  # the same columns, as learnq read them
    rows: np.ndarray
    n_given: int  # rows in the caller's table
    notes: tuple[Note, ...]

    label_name: Hashable
    # An amount has no classes. Its quartile bands stand in for them, to balance folds and guide diagnostics.
    classes: np.ndarray
    codes: np.ndarray
    amounts: np.ndarray | None = None

    groups: np.ndarray | None = None  # rows that must stay on one side of a split
    times: np.ndarray | None = None  # larger for a later row
    has_named_groups: bool = False  # otherwise any groups are copies of one another
    dropped: tuple[TypedColumn, ...] = ()  # they do not predict, but may say which rows belong together
    weights: np.ndarray | None = None  # how much of the population each case represents
    counts: np.ndarray | None = None  # how many cases each row stands for
    # Where counts were dealt into the folds, a row is held once for each fold, and this says which.
    parts: np.ndarray | None = None

    @property
    def task(self) -> str:
        return CLASSIFICATION if self.amounts is None else REGRESSION

    @property
    def targets(self) -> np.ndarray:
        """What is predicted: each row's amount, or the code of its class."""
        return self.codes if self.amounts is None else self.amounts

    @property
    def names(self) -> pd.Index:
        return self.given.columns

    @property
    def columns(self) -> list[np.ndarray]:
        """Floats for a number, and whole-number codes for a category."""
        return [column.values for column in self.typed]

    @property
    def cases(self) -> np.ndarray:
        """How many cases each row stands for, which is 1 unless there are counts."""
        return np.ones(len(self.codes), dtype=int) if self.counts is None else self.counts

    @property
    def n_cases(self) -> int:
        return len(self.codes) if self.counts is None else int(self.counts.sum())

    @property
    def unit(self) -> str:
        return "rows" if self.counts is None else "cases"

    @property
    def mass(self) -> np.ndarray:
        """Each row's weight in a mean over the population."""
        return self.cases if self.weights is None else self.cases * self.weights

    def groups_for_fit(self, train: np.ndarray) -> np.ndarray | None:
        """The rows that a fit should leave out together."""
        groups, times = self.groups, self.times
        return groups if times is None else likest_groups(groups, times, self.codes, train)

    def with_columns(self, names: Sequence[Hashable]) -> "Problem":
        positions = require_columns(self.given, names)
        typed = tuple(self.typed[j] for j in positions)
        return replace(self, given=self.given.iloc[:, positions], typed=typed)

    def with_rows(self, keep: np.ndarray) -> "Problem":
        """These rows, in this order. Classes and groups are numbered afresh, since some may have gone."""
        by_row = ("rows", "amounts", "times", "weights", "counts", "parts")
        present, codes = np.unique(self.codes[keep], return_inverse=True)
        return replace(
            self,
            **{name: values[keep] for name in by_row if (values := getattr(self, name)) is not None},
            given=self.given.iloc[keep],
            typed=tuple(column.take(keep) for column in self.typed),
            dropped=tuple(column.take(keep) for column in self.dropped),
            classes=self.classes[present],
            codes=codes,
            groups=None if self.groups is None else pd.factorize(self.groups[keep])[0],
        )


def draw(problem: Problem, rows: np.ndarray, most: int, seed: int | None, least: float = TO_CHECK) -> tuple:
    """About `most` of these rows' cases, or all if there are no more, and the weight of each.

    A row comes once for each of its cases that is drawn, in the order given. The sample is systematic: the
    cases are lined up class by class, and taken at even steps. So each class, and each row of a table of
    counts, gets almost exactly its share. A rare class gets more, and the weights make up for that.
    """
    cases, codes = problem.cases[rows], problem.codes[rows]
    weights = problem.mass[rows] / cases
    if cases.sum() > most:
        chances = np.minimum(least * most / len(problem.classes) / np.bincount(codes, cases)[codes], 1)
        is_common = chances <= most / cases.sum()
        chances[is_common] = (most - np.sum(cases * chances * ~is_common)) / cases[is_common].sum()
        rng = np.random.default_rng(seed)
        line = rng.permutation(len(rows))
        line = line[np.argsort(codes[line], kind="stable")]
        steps = np.floor(rng.random() + np.cumsum((cases * chances)[line]))
        cases = np.diff(steps, prepend=0).astype(int)[np.argsort(line)]
        weights = weights / chances
    return np.repeat(rows, cases), np.repeat(weights, cases)


def sample(problem: Problem, most: int, seed: int | None) -> Problem:
    """The table with at most about this many cases, a row for each, in the table's order."""
    if problem.counts is None and len(problem.codes) <= most:
        return problem
    rows, weights = draw(problem, np.arange(len(problem.codes)), most, seed)
    return replace(problem.with_rows(rows), counts=None, parts=None, weights=relative(weights))


def relative(weights: np.ndarray) -> np.ndarray | None:
    """The weights with a mean of 1, or None if they are all equal."""
    return None if np.allclose(weights / weights[0], 1) else weights / weights.mean()
