"""Choose the folds: a screen proposes stricter ones, and a refit accepts or rejects them (chapter 9)."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from learnq._diagnostics.copies import propose_copies
from learnq._diagnostics.drift import propose_time
from learnq._diagnostics.leaks import leak_shapes
from learnq._diagnostics.persons import propose_people
from learnq._diagnostics.proposal import Cause, Proposal, neutralised
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._support.notes import Note, warning

Score = Callable[[CrossValidation], HeldOut]

LEAST_Q = 0.02  # a smaller one cannot be much too high
# The fall in Q that changes the folds. Forward folds train on fewer rows, which costs a little by itself.
LEAST_FALL = {"groups": 0.02, "copies": 0.02, "time": 0.04}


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
    if crossval.independent or crossval.is_resubstitution or first.heldout.q < LEAST_Q:
        return first
    leaks = list(leak_shapes(crossval.problem))
    # People come first, since a table that is sorted by person would otherwise pass for one in time order.
    for screen in (propose_people, propose_copies, propose_time):
        for proposal in screen(choice.crossval.problem, leaks):
            if choice.heldout.q < LEAST_Q or _already_allows_for(proposal, choice.crossval):
                continue
            stricter = choice.crossval.with_problem(proposal.problem)
            refit = Choice(stricter, score(stricter), first.heldout, (*choice.causes, proposal.cause))
            if _is_borne_out(proposal, choice, refit, leaks, score):
                choice = refit
                break
    if choice is first:
        return first
    return replace(choice if crossval.may_change_folds else first, notes=(_note(first, choice),))


def _already_allows_for(proposal: Proposal, crossval: CrossValidation) -> bool:
    """A caller's splitter may keep people apart, or go forward in time, without a word to say so."""
    (train, test), new = crossval.folds[0], proposal.problem
    if proposal.cause.kind == "time" and new.times is not None:
        return bool(new.times[train].max() <= new.times[test].min())
    groups = new.groups if proposal.cause.kind == "groups" else None
    return groups is not None and set(groups[train]).isdisjoint(groups[test])


def _is_borne_out(proposal: Proposal, old: Choice, new: Choice, leaks: list[Hashable], score: Score) -> bool:
    before, after, hidden = old.heldout.q, max(new.heldout.q, 0), []
    least = LEAST_FALL[proposal.cause.kind]
    # A leak holds Q up in any folds, so the fall may show only without it.
    if leaks and before - after < least:
        hidden = leaks
        before, after = (max(score(without(one.crossval, leaks)).q, 0) for one in (old, new))
    if proposal.second_opinion and before - after >= least:
        splits = (old.crossval.with_problem(problem) for problem in proposal.second_opinion)
        before, after = (max(score(without(one, hidden)).q, 0) for one in splits)
    return before - after >= least


def without(crossval: CrossValidation, names: list[Hashable]) -> CrossValidation:
    """The same folds, in which these columns teach nothing."""
    return replace(crossval, problem=neutralised(crossval.problem, names))


def _note(first: Choice, last: Choice) -> Note:
    aims = " and ".join(cause.phrase for cause in last.causes)
    roles = " and ".join(sorted({"time=" if cause.kind == "time" else "groups=" for cause in last.causes}))
    columns = tuple(name for cause in last.causes for name in cause.columns)
    if not first.crossval.may_change_folds:
        found = f"For {aims}, as with {roles} and no cv, Q is {last.heldout.q:z.3f}."
        return warning(f"The rows depend on each other, and your folds do not allow for it. {found}", columns)
    found = f"The rows depend on each other, so Q is for {aims}, as with {roles}."
    remedy = "if you will only meet known cases, pass independent=True (--independent)."
    return Note(f"{found} Shuffled folds give {first.heldout.q:z.3f}: {remedy}", columns)
