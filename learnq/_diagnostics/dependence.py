"""Does Q rest on rows that depend on each other? (chapter 9)

`people`, `near_duplicates` and `order` say cheaply where they might. Only an estimate
without their help can say that they do.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from learnq._diagnostics import near_duplicates, order, people
from learnq._diagnostics.estimate import LEAST_FALL, Estimate, could_not_run
from learnq._support.notes import Note, listed, warning
from learnq._tables.groups import TIME_BLOCKS, cut_by_time
from learnq._tables.problem import Problem
from learnq._tables.sampling import sample as drawn

SAMPLE = 20_000  # cases, from a table of counts
ABOUT_AS_LOW = 1 / 3  # of the way up from the lowest Q that any sign leaves to the whole Q


class Cause(Enum):
    PERSON = auto()
    OVERSAMPLING = auto()
    COPIES = auto()
    TIME = auto()


@dataclass(frozen=True)
class Sign:
    """A way in which the rows may depend on each other."""

    cause: Cause
    adjusted: Problem  # with the groups, times or rows that would allow for it
    columns: tuple[Hashable, ...] = ()  # those that name the person, or the time
    is_identifier: bool = False  # if so, a value that has not been seen before teaches nothing

    @property
    def names_people(self) -> bool:
        """Is its column nothing but a name for each person?"""
        return self.cause is Cause.PERSON and self.is_identifier

    @property
    def description(self) -> str:
        shared = " and of ".join(listed([name]) for name in self.columns)
        return {
            Cause.PERSON: f"recognising rows that share a value of {shared}",
            Cause.OVERSAMPLING: "rows that were made by oversampling",
            Cause.COPIES: "near copies of the same rows",
            Cause.TIME: f"the time order of {listed(self.columns) or 'the rows'}",
        }[self.cause]

    def remedy(self, keeps_column: bool, can_drop: bool) -> str:
        """What to do. With `keeps_column`, the column that shapes the folds must also predict."""
        if self.cause is Cause.OVERSAMPLING:
            return "Use only the original rows."
        if self.cause is Cause.COPIES:
            return (
                "Keep one row of each case, or number the cases and pass that column as groups= (--groups)."
            )
        if not self.columns:
            return (
                "If the rows are in the order of their recording, number them in a new column, and name it "
                "as the time (--time). If neighbouring rows are one person's or place's, name a column that "
                "says whose as the groups (--groups). If the table was only sorted, nothing needs doing."
            )
        role, aim = ("time", "later rows") if self.cause is Cause.TIME else ("groups", "for new ones")
        if len(self.columns) > 1:
            return f"To predict {aim}, join those columns in a new one, and pass it as {role}= (--{role})."
        remedy = f"To predict {aim}, pass {role}={self.columns[0]!r} (--{role})."
        if self.cause is Cause.PERSON and not self.adjusted.with_columns(self.columns).typed[0].filled.all():
            remedy += " First give each row in which it is missing a value of its own."
        if keeps_column:
            remedy += " That column then stops predicting, so first add a copy of it to predict from."
        elif not can_drop:
            remedy += " If your estimator needs that column, pass its values in place of its name."
        return remedy


@dataclass(frozen=True)
class Dependence:
    """A sign that was borne out."""

    sign: Sign
    remaining: Estimate
    keeps_column: bool = False
    set_aside: tuple[Hashable, ...] = ()  # possible leaks and row counters, which hid it

    @property
    def note(self) -> Note:
        q, (low, high) = self.remaining.result.q, self.remaining.result.interval()
        condition = {
            Cause.PERSON: "for values not seen before",
            Cause.OVERSAMPLING: "without them",
            Cause.COPIES: "with near copies kept on one side of each split",
            Cause.TIME: "when earlier rows predict later ones",
        }[self.sign.cause]
        opening = f"Without {listed(self.set_aside)}, which may be a leak, " if self.set_aside else ""
        remedy = self.sign.remedy(self.keeps_column, self.remaining.can_drop)
        return warning(
            f"{opening}Q rests on {self.sign.description}. It is {q:z.3f} (95% interval {low:z.3f} to "
            f"{high:z.3f}) {condition}. {remedy}",
            (*self.set_aside, *self.sign.columns),
        )


def find_signs(problem: Problem) -> list[Sign]:
    """The most particular come first."""
    if not problem.typed:
        return []
    cases = drawn(problem, SAMPLE, 0)  # which have no order of their own if they were counted
    signs = [] if problem.has_named_groups else [*_people(problem, cases), *_copies(problem)]
    return signs if problem.times is not None else [*signs, *_drift(problem, cases)]


def _people(problem: Problem, cases: Problem) -> list[Sign]:
    signs = []
    for columns in people.recognised(cases):
        adjusted = replace(
            problem, groups=people.groups_of(problem, columns), has_named_groups=True, parts=None
        )
        is_identifier = len(columns) == 1 and people.is_only_a_name(cases, columns[0])
        signs.append(Sign(Cause.PERSON, adjusted, tuple(problem.names[columns]), is_identifier))
    return signs


def _copies(problem: Problem) -> list[Sign]:
    if problem.counts is not None:  # the cases of one row are alike, but independent
        return []
    if problem.amounts is None and (made := near_duplicates.interpolated(problem)) is not None:
        return [Sign(Cause.OVERSAMPLING, problem.with_rows(np.flatnonzero(~made)))]
    copies = near_duplicates.near_copies(problem)
    return (
        [] if copies is None else [Sign(Cause.COPIES, replace(problem, groups=copies, has_named_groups=True))]
    )


def _drift(problem: Problem, cases: Problem) -> list[Sign]:
    if (columns := order.drifting(cases)) is None:
        return []
    times = problem.columns[columns[0]] if columns else np.arange(len(problem.codes))
    is_counter = any(problem.typed[j].remark == "counter" for j in columns)
    adjusted = replace(problem, times=times, parts=None)
    return [Sign(Cause.TIME, adjusted, tuple(problem.names[columns]), is_counter)]


def find_dependence(estimate: Estimate, signs: list[Sign]) -> tuple[Dependence | None, list[Note]]:
    """What the estimate rests on, if anything, and a warning for each sign that could not be tested."""
    found, untested = [], []
    for sign in signs:
        try:
            if dependence := _tested(estimate, sign):
                found.append(dependence)
                if dependence.remaining.result.q <= ABOUT_AS_LOW * estimate.result.q:
                    break  # no later sign could be preferred to this one
        except Exception as error:  # a caller's estimator may raise anything, and its result still stands
            text = f"Q may rest on {sign.description}, but the check for that {could_not_run(error)}."
            untested.append(warning(f"{text} {sign.remedy(False, estimate.can_drop)}", sign.columns))
    # Of causes that explain about as much, the first is the most particular.
    lowest = max(min((one.remaining.result.q for one in found), default=0), 0)
    about_as_low = lowest + ABOUT_AS_LOW * (estimate.result.q - lowest)
    return next((one for one in found if one.remaining.result.q <= about_as_low), None), untested


def _tested(estimate: Estimate, sign: Sign) -> Dependence | None:
    remaining = estimate.on(sign.adjusted)
    if sign.names_people:  # identifiers may have been given out in order of outcome
        remaining = remaining.without(sign.columns, sign.adjusted.groups)
    if not _is_worse(remaining, estimate, sign):
        return None
    if sign.cause is Cause.TIME and not _order_matters(remaining, sign):
        return None
    if len(sign.columns) != 1 or sign.names_people:
        return Dependence(sign, remaining)
    # The remedy takes the column away, but a new day still has a weekday. Quote the better of the two.
    dropped = remaining.without(sign.columns)
    if not sign.is_identifier and remaining.result.q > dropped.result.q + LEAST_FALL:
        return Dependence(sign, remaining, keeps_column=True)
    return Dependence(sign, dropped) if estimate.falls_to(dropped) else None


def _is_worse(after: Estimate, before: Estimate, sign: Sign) -> bool:
    has_time_column = sign.cause is Cause.TIME and bool(sign.columns) and not sign.is_identifier
    return before.falls_to(after) or (has_time_column and before.errs_far_less_than(after))


def _order_matters(forward: Estimate, sign: Sign) -> bool:
    """Forward folds can lower an honest Q in two ways, which we rule out."""
    problem = forward.crossval.problem
    times = np.asarray(problem.times)
    # They train on fewer rows, which costs as much if the times are shuffled.
    placebo = forward.on(replace(problem, times=np.random.default_rng(0).permutation(times)))
    if not _is_worse(forward, placebo, sign):
        return False
    if not order.sorted_by_a_measurement(problem):
        return True
    # In a table sorted by a measurement, they must extrapolate beyond the values seen. Blocks need not.
    blocks = cut_by_time(times, np.arange(1, TIME_BLOCKS) / TIME_BLOCKS)
    return placebo.falls_to(forward.on(replace(problem, times=None, groups=blocks, has_named_groups=True)))
