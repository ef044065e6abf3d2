"""All the checks on one estimate, in an order in which one finding does not hide another."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from learnq._diagnostics.count_column import count_notes
from learnq._diagnostics.dependence import Cause, Dependence, Sign, find_dependence, find_signs
from learnq._diagnostics.estimate import Estimate, could_not_run
from learnq._diagnostics.leaks import leak_notes
from learnq._diagnostics.order import sorted_by_a_measurement
from learnq._diagnostics.reliance import MOST, Reliance, leading_columns
from learnq._kernel_bayes import KernelBayesClassifier
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._quotient.scoring import score
from learnq._support.notes import Note, warning

Names = tuple[Hashable, ...]
SECOND_TRY = 2  # standard errors
MANY_PEOPLE = 100  # a category with fewer values is more likely to name places or kinds


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    notes: tuple[Note, ...] = ()
    looks_like_counts: bool = False
    unused_dates: Names = ()
    may_be_too_high: bool = False  # by the word of some warning
    dependence: Dependence | None = None  # what the estimate rests on
    reliance: Reliance | None = None  # the columns that it rests on, once that is allowed for
    hidden: Dependence | None = None  # what it would rest on without those columns


@dataclass(frozen=True)
class _Remainder:
    """What is left of an estimate without some columns, and without any dependence that they hid."""

    whole: Estimate
    columns: Names
    rest: Estimate
    hidden: Dependence | None
    notes: tuple[Note, ...]


def diagnose_result(
    crossval: CrossValidation,
    result: HeldOut,
    estimator: Any,
    columns: Collection[Hashable] | None = None,
) -> Diagnosis:
    """For a Q that came from this estimator, and from these columns if not from all."""
    estimate = Estimate(
        crossval=crossval,
        score=partial(score, estimator=estimator),
        can_drop=estimator is None or type(estimator) is KernelBayesClassifier,
        columns=columns,
        known=result,
    )
    return diagnose(estimate, wants_reliance=False)


def diagnose(estimate: Estimate, wants_reliance: bool = True) -> Diagnosis:
    """Without `wants_reliance`, columns are set aside only where they could hide dependent rows.

    Each such test costs further estimates. So a column with no shape of a leak, which merely carries most
    of Q, is then set aside only if another column names many people.
    """
    problem = estimate.crossval.problem
    signs = find_signs(problem) if estimate.is_testable else []
    dependence, untested = find_dependence(estimate, signs)
    first = (dependence.note, *untested) if dependence else tuple(untested)
    times = dependence.sign.adjusted.times if dependence and dependence.sign.cause is Cause.TIME else None
    leaks = leak_notes(estimate.predictors if times is None else replace(estimate.predictors, times=times))
    suspects = tuple(name for note in leaks for name in note.columns)
    seeks_hidden = estimate.is_testable and not first and _could_hide_dependence(estimate, suspects, signs)
    second = Diagnosis()
    if seeks_hidden or (wants_reliance and estimate.is_testable):
        current = dependence.remaining if dependence else estimate
        tries_leading = wants_reliance or any(map(_names_many_people, signs))
        second = _check_for_leaks(current, suspects, signs, seeks_hidden, tries_leading)
    counts, dates = count_notes(problem), []
    inflating = (*counts, *leaks, *first, *second.notes)
    return replace(
        second,
        notes=(*inflating, *dates),
        looks_like_counts=bool(counts),
        unused_dates=tuple(name for note in dates for name in note.columns),
        may_be_too_high=bool(inflating or second.reliance or _counters(estimate)),
        dependence=dependence or second.dependence,
    )


def _could_hide_dependence(estimate: Estimate, suspects: Names, signs: list[Sign]) -> bool:
    """A leak or a row counter holds Q up in any folds, and may mislead the screens as well."""
    set_aside = (*suspects, *_counters(estimate))
    return bool(signs or (set_aside and find_signs(estimate.without(set_aside).crossval.problem)))


def _names_many_people(sign: Sign) -> bool:
    groups = sign.adjusted.groups
    return sign.names_people and groups is not None and groups.max() >= MANY_PEOPLE


def _check_for_leaks(
    estimate: Estimate, suspects: Names, signs: list[Sign], seeks_hidden: bool, tries_leading: bool
) -> Diagnosis:
    suspects = tuple(name for name in estimate.predictors.names if name in suspects)
    people = [name for sign in signs if sign.is_identifier for name in sign.columns] if seeks_hidden else []
    try:
        found = _set_aside(estimate, suspects, seeks_hidden)
        # With dependent rows found, any further leak shows when their advice is taken.
        if tries_leading and not found.notes:
            found = _with_leading_columns(found, people, seeks_hidden)
        return _conclude(found, bool(suspects))
    except Exception as error:  # a caller's estimator may raise anything, and its result still stands
        text = f"The check for a leak {could_not_run(error)}. Ask when each column is filled in."
        return Diagnosis(notes=(warning(text),))


def _set_aside(estimate: Estimate, columns: Names, seeks_hidden: bool) -> _Remainder:
    rest = estimate.without(columns)
    hidden, untested = _hidden_dependence(estimate, rest, columns) if seeks_hidden else (None, [])
    if hidden is None:
        return _Remainder(estimate, columns, rest, None, tuple(untested))
    return _Remainder(estimate, columns, hidden.remaining, hidden, (hidden.note, *untested))


def _with_leading_columns(screened: _Remainder, people: list[Hashable], seeks_hidden: bool) -> _Remainder:
    """Set aside the columns that carry most of what is left, if there are any."""
    if not (leading := leading_columns(screened.rest, people)):
        return screened
    found = _set_aside(screened.whole, (*screened.columns, *leading), seeks_hidden)
    return found if found.notes or found.rest.result.q < MOST * screened.rest.result.q else screened


def _conclude(found: _Remainder, is_suspected: bool) -> Diagnosis:
    estimate = found.whole
    if found.hidden is not None and set(found.columns) <= set(_counters(estimate)):
        return Diagnosis(notes=found.notes, dependence=found.hidden)  # nobody would predict from a counter
    reliance = Reliance(found.columns, found.rest, is_suspected) if estimate.falls_to(found.rest) else None
    return Diagnosis(notes=found.notes, reliance=reliance, hidden=found.hidden)


def _hidden_dependence(
    whole: Estimate, rest: Estimate, possible_leaks: Names
) -> tuple[Dependence | None, list[Note]]:
    """What the rest of the columns depend on, with any row counters set aside too."""
    counters = tuple(name for name in _counters(rest) if name not in possible_leaks)
    if not possible_leaks and not counters:
        return None, []
    rest = rest.without(counters)
    signs = find_signs(rest.crossval.problem)
    if possible_leaks and sorted_by_a_measurement(whole.predictors.with_columns(possible_leaks)):
        # The rows' own order is then the leak's, and says nothing of time.
        signs = [sign for sign in signs if sign.cause is not Cause.TIME or sign.columns]
    if not signs or not rest.is_testable:
        return None, []
    found, untested = find_dependence(rest, signs)
    if found is None or not _is_clear(rest.result, found.remaining.result):
        return None, untested
    return replace(found, set_aside=(*possible_leaks, *counters)), untested


def _is_clear(before: HeldOut, after: HeldOut) -> bool:
    """The rows have passed the check once. Each further try could raise a false alarm, so ask more."""
    return before.q - after.q > SECOND_TRY * after.standard_error


def _counters(estimate: Estimate) -> Names:
    return tuple(one.column.name for one in estimate.predictors.typed if one.remark == "counter")
