"""An estimate of Q that can be made again, by the same estimator, on a changed table."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._tables.problem import Problem
from learnq._tables.typed import TypedColumn

# Other folds move Q a little anyway. A fall counts if it is more than this, and more than this share of Q.
LEAST_FALL, LEAST_SHARE = 0.03, 0.2
LOSS_RATIO = 4  # which doubles an amount's typical error
CLEAR = 1.5  # standard errors: no more, since a screen has already passed a strict test


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """Nothing is fitted until `result` is read."""

    crossval: CrossValidation
    score: Callable[[CrossValidation], HeldOut]
    can_drop: bool = True  # a caller's estimator may name its columns, and so must be given them all
    columns: Collection[Hashable] | None = None  # those that predict, if not all
    known: HeldOut | None = None

    @cached_property
    def result(self) -> HeldOut:
        return self.known or self.score(replace(self.crossval, problem=self.predictors))

    @property
    def predictors(self) -> Problem:
        problem = self.crossval.problem
        if self.columns is None:
            return problem
        return problem.with_columns([name for name in self.columns if name in problem.names])

    @property
    def is_testable(self) -> bool:
        """A Q within its own error of zero claims nothing, and resubstitution has a note of its own."""
        if self.crossval.is_resubstitution:
            return False
        return self.result.q >= max(LEAST_FALL, self.result.standard_error)

    def on(self, problem: Problem) -> "Estimate":
        """With new folds, for a table whose rows, groups or times have changed."""
        return replace(self, crossval=self.crossval.with_problem(problem), known=None)

    def without(self, names: Collection[Hashable], groups: np.ndarray | None = None) -> "Estimate":
        """On the same folds, with these columns dropped or, where that is not allowed, shuffled."""
        if not names:
            return self
        problem = self.crossval.problem
        if self.can_drop:
            problem = problem.with_columns([name for name in problem.names if name not in names])
        else:
            problem = _shuffled(problem, names, groups)
        return replace(self, crossval=replace(self.crossval, problem=problem), known=None)

    def with_column(self, typed: TypedColumn) -> "Estimate":
        """On the same folds, with one more column for the default estimator."""
        problem = self.crossval.problem
        given = problem.given.copy()
        given[typed.column.name] = typed.values
        problem = replace(problem, given=given, typed=(*problem.typed, typed))
        return replace(self, crossval=replace(self.crossval, problem=problem), known=None)

    def falls_to(self, other: "Estimate") -> bool:
        """By enough to matter, and either by more than the other's sampling error or to almost nothing."""
        before, after = self.result, other.result
        fall = before.q - after.q
        is_clear = fall > CLEAR * after.standard_error or after.q < before.q / 3
        return is_clear and fall > max(LEAST_FALL, LEAST_SHARE * before.q)

    def errs_far_less_than(self, other: "Estimate") -> bool:
        """Against a stale baseline Q can stay high, though the loss is several times what it was."""
        before, after = self.result, other.result
        return after.loss > LOSS_RATIO * before.loss and before.q - after.q > LEAST_FALL


def could_not_run(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0].rstrip(".")
    return f"could not run ({type(error).__name__}: {first_line})"


def _shuffled(problem: Problem, names: Collection[Hashable], groups: np.ndarray | None) -> Problem:
    """Deal these columns' values out afresh, to the rows or to whole groups."""
    groups = np.arange(len(problem.codes)) if groups is None else groups
    first_rows = np.unique(groups, return_index=True)[1]
    donors = np.random.default_rng(0).permutation(first_rows)[groups]
    given, typed = problem.given.copy(), list(problem.typed)
    for j, name in enumerate(problem.names):
        if name in names:
            given.isetitem(j, given.iloc[donors, j].array)
            typed[j] = typed[j].take(donors)
    return replace(problem, given=given, typed=tuple(typed))
