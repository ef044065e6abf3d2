"""Choose the folds: a screen proposes stricter ones, and a refit accepts or rejects them (chapter 9)."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

import numpy as np

from learnq._diagnostics.copies import propose_copies
from learnq._diagnostics.drift import propose_time
from learnq._diagnostics.leaks import leak_shapes
from learnq._diagnostics.persons import propose_people
from learnq._diagnostics.proposal import Cause, Proposal, neutralised
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._support.notes import Note, warning

Score = Callable[[CrossValidation], HeldOut]

# People come first, since a table that is sorted by person would otherwise pass for one in time order.
SCREENS = (propose_people, propose_copies, propose_time)
# A fall of a tenth of Q matters. But other folds move any Q a little, and a large fall always matters.
LEAST_FALL, MATERIAL = 0.02, 0.05
CLEAR = 1.5  # standard errors: no more, since a screen has already passed a strict test
ROLES = {"groups": "groups= (--groups)", "copies": "groups= (--groups)", "time": "time= (--time)"}


@dataclass(frozen=True)
class Choice:
    """The folds that a study uses, and the estimate that was made in them."""

    crossval: CrossValidation
    heldout: HeldOut
    shuffled: HeldOut | None = None  # the estimate in the first folds, if they were replaced
    causes: tuple[Cause, ...] = ()
    notes: tuple[Note, ...] = ()


def choose_folds(crossval: CrossValidation, score: Score) -> Choice:
    """Folds that test on new cases. Each screen starts from the folds that the last one left."""
    first = Choice(crossval, score(crossval))
    if crossval.independent or crossval.is_resubstitution or first.heldout.q < LEAST_FALL:
        return first
    # A leak or a row counter holds Q up in any folds, and would mislead the screens too.
    counters = [one.column.name for one in crossval.problem.typed if one.remark == "counter"]
    aside = [*leak_shapes(crossval.problem), *counters]
    choice = first
    for screen in SCREENS:
        for proposal in screen(choice.crossval.problem, aside):
            if stricter := _refit(choice, proposal, aside, score):
                choice = stricter
                break
    if choice is first:
        return first
    if not crossval.may_change_folds:
        return replace(first, notes=(_warning(choice),))
    return replace(choice, shuffled=first.heldout, notes=(_note(choice, first.heldout),))


def _refit(choice: Choice, proposal: Proposal, aside: list[Hashable], score: Score) -> Choice | None:
    """The proposed folds, if Q falls in them: with all the columns, or without those that are set aside."""
    if choice.heldout.q < LEAST_FALL:
        return None
    stricter = choice.crossval.with_problem(proposal.problem)
    heldout = score(stricter)
    before, after = choice.heldout, heldout
    hidden = [] if falls(before, after) else aside
    if hidden:
        before, after = score(without(choice.crossval, hidden)), score(without(stricter, hidden))
    if not falls(before, after):
        return None
    if proposal.second_opinion is not None:
        second = without(choice.crossval.with_problem(proposal.second_opinion), hidden)
        if not falls(before, score(second)):
            return None
    return Choice(stricter, heldout, causes=(*choice.causes, proposal.cause))


def without(crossval: CrossValidation, names: list[Hashable]) -> CrossValidation:
    """The same folds, in which these columns teach nothing."""
    return replace(crossval, problem=neutralised(crossval.problem, names))


def falls(before: HeldOut, after: HeldOut) -> bool:
    """By enough to matter, and either to almost nothing or with clearly worse losses on the same rows."""
    if before.q < LEAST_FALL or before.q - after.q < np.clip(before.q / 10, LEAST_FALL, MATERIAL):
        return False
    if after.q < before.q / 3:
        return True
    rows, baseline = before.baseline.rows, after.baseline
    # A row of counts is scored once in each fold. A row that was not scored before has no say.
    n_rows = max(rows.max(), baseline.rows.max()) + 1
    mass = np.bincount(rows, before.baseline.mass, n_rows)[baseline.rows]
    earlier = np.bincount(rows, before.baseline.mass * before.losses, n_rows)[baseline.rows]
    rise = after.losses - np.divide(earlier, mass, out=after.losses.copy(), where=mass > 0)
    return baseline.mean(rise) / after.baseline_loss > CLEAR * baseline.ratio_error(rise, baseline.losses)


def _aims(choice: Choice) -> tuple[str, str, list[Hashable]]:
    """What the stricter Q is for, the arguments that would ask for its folds, and the columns involved."""
    aims = " and ".join(cause.phrase for cause in choice.causes)
    roles = " and ".join(dict.fromkeys(ROLES[cause.kind] for cause in choice.causes))
    return aims, roles, [name for cause in choice.causes for name in cause.columns]


def _note(choice: Choice, shuffled: HeldOut) -> Note:
    aims, roles, columns = _aims(choice)
    text = (
        f"The rows depend on each other, so Q is for {aims}, as with {roles}. Shuffled folds give "
        f"{shuffled.q:z.3f}, which holds only for cases already known: for that, pass independent=True "
        "(--independent)."
    )
    return Note(text, tuple(columns))


def _warning(choice: Choice) -> Note:
    aims, roles, columns = _aims(choice)
    text = (
        f"Your folds test on rows that depend on the training rows. For {aims}, Q is "
        f"{choice.heldout.q:z.3f}. To get that, leave out cv, or split as {roles} would."
    )
    return warning(text, columns)
