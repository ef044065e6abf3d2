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

# A fall of a tenth of Q matters. But other folds move any Q a little, and a large fall always matters.
LEAST_FALL, LARGE_FALL = 0.02, 0.05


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
    choice = first = Choice(crossval, score(crossval))
    if crossval.independent or crossval.is_resubstitution or first.heldout.q < LEAST_FALL:
        return first
    leaks = list(leak_shapes(crossval.problem))
    # People come first, since a table that is sorted by person would otherwise pass for one in time order.
    for screen in (propose_people, propose_copies, propose_time):
        for proposal in screen(choice.crossval.problem, leaks) if choice.heldout.q >= LEAST_FALL else ():
            stricter = choice.crossval.with_problem(proposal.problem)
            refit = Choice(stricter, score(stricter), first.heldout, (*choice.causes, proposal.cause))
            if _is_borne_out(proposal, choice, refit, leaks, score):
                choice = refit
                break
    if choice is first:
        return first
    return replace(choice if crossval.may_change_folds else first, notes=(_note(first, choice),))


def _is_borne_out(proposal: Proposal, old: Choice, new: Choice, leaks: list[Hashable], score: Score) -> bool:
    before, after, hidden = old.heldout, new.heldout, []
    # A leak holds Q up in any folds, so the fall may show only without it.
    if leaks and not falls(before, after):
        hidden = leaks
        before, after = score(without(old.crossval, leaks)), score(without(new.crossval, leaks))
    if proposal.second_opinion is not None and falls(before, after):
        after = score(without(old.crossval.with_problem(proposal.second_opinion), hidden))
    return falls(before, after)


def without(crossval: CrossValidation, names: list[Hashable]) -> CrossValidation:
    """The same folds, in which these columns teach nothing."""
    return replace(crossval, problem=neutralised(crossval.problem, names))


def falls(before: HeldOut, after: HeldOut) -> bool:
    return bool(before.q - max(after.q, 0) >= np.clip(before.q / 10, LEAST_FALL, LARGE_FALL))


def _note(first: Choice, last: Choice) -> Note:
    aims = " and ".join(cause.phrase for cause in last.causes)
    roles = " and ".join(
        dict.fromkeys("time=" if cause.kind == "time" else "groups=" for cause in last.causes)
    )
    columns = tuple(name for cause in last.causes for name in cause.columns)
    if not first.crossval.may_change_folds:
        text = f"The rows depend on each other, and your folds ignore it. For {aims}, Q is {last.heldout.q:z.3f}."
        return warning(f"{text} Leave out cv, or split as {roles} would.", columns)
    text = (
        f"The rows depend on each other, so Q is for {aims}, as with {roles}. Shuffled folds give "
        f"{first.heldout.q:z.3f}: if you will only meet known cases, pass independent=True (--independent)."
    )
    return Note(text, columns)
