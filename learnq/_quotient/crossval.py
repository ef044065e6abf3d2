"""A checked table and its folds, which every estimate starts from."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from learnq._kernel_bayes import KernelBayesClassifier
from learnq._quotient.folds import Fold, is_number_of_folds, make_folds
from learnq._support.notes import Note
from learnq._tables.prepare import prepare
from learnq._tables.problem import Problem

MOST_CASES = 40_000  # written out for one fit, so that memory does not grow with the counts
MOST_COUNTED_FOLDS = 100  # with counts, each row is held once for each fold


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """A table and its folds. Estimates from one cross-validation can be compared row by row."""

    problem: Problem
    folds: Sequence[Fold]
    random_state: int | None
    n_jobs: int | None
    notes: tuple[Note, ...] = ()  # on the table and on the folds
    most_cases: int | None = None  # that one fit may draw from its training rows
    cv: Any = 5  # as the caller gave it
    independent: bool = False  # the caller's word that there are no groups or times but those named

    @property
    def may_change_folds(self) -> bool:
        """A splitter, or a list of folds, is obeyed."""
        return is_number_of_folds(self.cv)

    @property
    def is_resubstitution(self) -> bool:
        return np.array_equal(*self.folds[0])

    @property
    def training_cases(self) -> int:
        """The most cases that one fit is given."""
        offered = max(int(self.problem.cases[train].sum()) for train, _ in self.folds)
        return min(offered, self.most_cases or offered)

    def limited(self, most_cases: int) -> "CrossValidation":
        """The same folds, with each fit given a sample of its training cases if it has more than this."""
        return replace(self, most_cases=min(most_cases, self.most_cases or most_cases))

    def with_columns(self, names: Sequence[Hashable], n_jobs: int | None = 1) -> "CrossValidation":
        """The same folds on fewer columns. Such runs mostly share the workers, so each uses one."""
        return replace(self, problem=self.problem.with_columns(names), n_jobs=n_jobs)

    def with_problem(self, problem: Problem, cv: Any = None) -> "CrossValidation":
        """New folds, for a table whose rows, labels, groups or times have changed."""
        cv = cv or (self.cv if self.may_change_folds else 5)
        folds, notes = make_folds(problem, cv, self.random_state)
        return replace(self, problem=problem, folds=folds, notes=(*problem.notes, *notes))


def is_default(estimator: Any) -> bool:
    """The default stands for the columns themselves: it reads dates, and its interval is for the true Q."""
    return estimator is None or isinstance(estimator, KernelBayesClassifier)


def set_up(
    X: Any,
    y: Any,
    cv: Any = 5,
    random_state: int | None = 0,
    n_jobs: int | None = None,
    independent: bool = False,
    estimators: Sequence[Any] = (),
    **options: Any,
) -> CrossValidation:
    """The first steps of every study: check the table, and split it. `options` are those of `prepare`."""
    if not isinstance(random_state, int | np.integer | None):
        raise ValueError(f"random_state={random_state!r} cannot be used. Pass a whole number, such as 0.")
    n_parts = 1 if options.get("counts") is None else _parts_of_counts(cv)
    options.setdefault("keeps_dates", all(map(is_default, estimators)))
    problem = prepare(X, y, independent=independent, n_parts=n_parts, random_state=random_state, **options)
    folds, notes = make_folds(problem, cv, random_state)
    most_cases = None if problem.counts is None else MOST_CASES
    notes = [*problem.notes, *notes]
    return CrossValidation(problem, folds, random_state, n_jobs, tuple(notes), most_cases, cv, independent)


def _parts_of_counts(cv: Any) -> int:
    if isinstance(cv, str) and cv == "resubstitution":
        return 1
    if is_number_of_folds(cv) and cv <= MOST_COUNTED_FOLDS:
        return int(cv)
    raise ValueError(f"With counts, cases are split and not rows, so pass cv=2 to {MOST_COUNTED_FOLDS}.")
