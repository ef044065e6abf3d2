"""The steps that every question shares: settle the folds, choose the interval, and collect the notes."""

from functools import partial
from typing import Any

from learnq._diagnostics import Choice, choose_folds, count_notes, leak_notes
from learnq._inference.interval import true_q_interval
from learnq._quotient.crossval import CrossValidation, is_default
from learnq._quotient.heldout import HeldOut
from learnq._quotient.result import Interval
from learnq._quotient.scoring import score
from learnq._support.notes import Note


def settle_folds(crossval: CrossValidation, estimator: Any) -> Choice:
    """The folds on which this estimator earns what it would on new cases, and its estimate there."""
    return choose_folds(crossval, partial(score, estimator=estimator))


def interval_of(crossval: CrossValidation, heldout: HeldOut, estimator: Any) -> Interval:
    if is_default(estimator) and not crossval.is_resubstitution:
        return true_q_interval(crossval, heldout)
    return heldout.interval


def with_interval(crossval: CrossValidation, heldout: HeldOut, estimator: Any) -> tuple[float, float, float]:
    """Q, and the two ends of its 95% interval."""
    return heldout.q, *interval_of(crossval, heldout, estimator)(0.95)


def notes_on(choice: Choice) -> list[Note]:
    """On the folds, the table, the fits, and anything in the table's shape that threatens Q."""
    problem = choice.crossval.problem
    shapes = [*count_notes(problem), *leak_notes(problem)]
    return [*choice.notes, *choice.crossval.notes, *choice.heldout.notes, *shapes]
