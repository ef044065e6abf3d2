"""From the numbers to plain words. The page "The command line and the report" states these rules."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from learnq._diagnostics.chi_squared import associated_columns
from learnq._diagnostics.dependence import Cause, Dependence
from learnq._diagnostics.diagnosis import Diagnosis
from learnq._diagnostics.reliance import MODERATE, STRONG, Reliance
from learnq._diagnostics.small_table import scarce_class
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut, difference
from learnq._study.models import MODELS, Estimates, leader
from learnq._study.sampling import sampled
from learnq._support.notes import Note, listed, texts
from learnq._tables.amounts import REGRESSION
from learnq._tables.problem import Problem
from learnq._tables.typed import TypedColumn

WORTH_FINDING = 0.05  # "no signal found" means that a simple pattern with this Q is ruled out
# Chance moves a total saving of 10 nats by 4 or 5, so it will seldom look like none at all. But it takes
# one of 40, which chance moves by 9, to earn the verdict of a signal four times in five.
NATS_TO_RULE_OUT, NATS_TO_FIND = 10, 40
COMMON_WORD = 0.01  # of the rows: a rarer word is too rare to be worth finding by itself
GRID_ROWS = 10_000  # ample for a grid to show a pattern worth finding
MOST_NAMED = 3  # columns, in the verdict
SMALL_STEP = 0.02  # of Q, from half the rows to all of them
# The best of four estimates has had four chances to be too high, so each gets a quarter of the 5%.
CONFIDENCE = 1 - 0.05 / max(map(len, MODELS.values()))
RESTS_ON = {
    Cause.TIME: "time order",
    Cause.PERSON: "recognising groups",
    Cause.COPIES: "near copies",
    Cause.OVERSAMPLING: "near copies",
}


class Verdict(StrEnum):
    STRONG = "strong signal"
    MODERATE = "moderate signal"
    WEAK = "weak signal"
    TIME_ORDER = "signal rests on time order"
    GROUPS = "signal rests on recognising groups"
    NEAR_COPIES = "signal rests on near copies"
    NO_SIGNAL = "no signal found"
    NONE_IN_COLUMNS_READ = "no signal in the columns read"
    TOO_FEW_ROWS = "too few rows to tell"


@dataclass(frozen=True)
class Judgement:
    """A verdict, and the words with which a report opens."""

    verdict: Verdict
    headline: str
    explanation: str
    warnings: tuple[str, ...] = ()  # those that the explanation does not already give
    rests_on: str | None = None  # what the signal rests on, if it would not hold for new rows
    leading_columns: tuple[Hashable, ...] = ()  # those that it asks about, since they may be leaks

    @property
    def has_signal(self) -> bool:
        return self.verdict in (Verdict.STRONG, Verdict.MODERATE, Verdict.WEAK)

    @property
    def with_caution(self) -> str:
        caution = " Read the warnings before you rely on this verdict." if self.warnings else ""
        return self.explanation + caution


def judge(
    crossval: CrossValidation, results: Estimates, diagnosis: Diagnosis, notes: Sequence[Note] = ()
) -> Judgement:
    name = leader(results)
    best, warnings = results[name], [note for note in notes if note.is_warning]
    if best.interval(CONFIDENCE)[0] <= 0:
        verdict, explanation = _without_a_signal(crossval, results, diagnosis)
        size = f" as large as Q = {WORTH_FINDING}" if verdict is Verdict.NO_SIGNAL else ""
        headline = f"{verdict.capitalize()}{size}: the best Q is {best.q:z.3f} (the estimate from {name})."
        return Judgement(verdict, headline, explanation, texts(warnings))
    if diagnosis.dependence is not None:
        judgement = _resting_on(best, diagnosis.dependence, warnings)
    else:
        judgement = _with_a_signal(best, name, diagnosis, warnings)
    if diagnosis.reliance is None:
        return judgement
    explanation = f"{judgement.explanation} {_question(diagnosis.reliance, diagnosis.hidden is not None)}"
    return replace(judgement, explanation=explanation, leading_columns=diagnosis.reliance.columns)


def _resting_on(best: HeldOut, dependence: Dependence, warnings: list[Note]) -> Judgement:
    cause = RESTS_ON[dependence.sign.cause]
    verdict = Verdict(f"signal rests on {cause}")
    fall = f"Q falls from {best.q:z.3f} to {dependence.remaining.result.q:z.3f} in a stricter test."
    others = texts(note for note in warnings if note != dependence.note)
    return Judgement(verdict, f"{verdict.capitalize()}: {fall}", dependence.note.text, others, cause)


def _with_a_signal(best: HeldOut, name: str, diagnosis: Diagnosis, warnings: list[Note]) -> Judgement:
    verdict, reliance = Verdict(f"{strength(best.q)} signal"), diagnosis.reliance
    headline = f"{verdict.capitalize()}: Q is about {best.q:z.3f} (the estimate from {name})."
    if reliance is not None:
        how_many = "one column" if len(reliance.columns) == 1 else f"{len(reliance.columns)} columns"
        but = "but it may be a leak" if reliance.is_suspected else f"mostly from {how_many}"
        without = f"{reliance.q:.3f} without {listed(reliance.columns, MOST_NAMED)}"
        headline = f"{verdict.capitalize()}, {but}: Q is about {best.q:z.3f}, and {without}."
    # The interval allows for sampling error alone, so it promises nothing of a Q that may be false.
    low = 0 if diagnosis.may_be_too_high else best.interval()[0]
    return Judgement(verdict, headline, share_removed(best.q, low, best.baseline.task), texts(warnings))


def _question(reliance: Reliance, hides_dependence: bool) -> str:
    """A table cannot prove a leak, so ask the one who can."""
    names = listed(reliance.columns, MOST_NAMED)
    subject = names if len(reliance.columns) == 1 else f"each of {names}"
    also = ", follow the warning about dependent rows," if hides_dependence else ""
    return (
        f"When is {subject} filled in? If only once the label is known, it is a leak: drop it{also} and "
        f"expect a Q of about {reliance.q:.3f}. If before, it can stay."
    )


def strength(q: float) -> str:
    shown = round(q, 3)  # as the report prints it, so that 0.100 is never called weak
    return "strong" if shown >= STRONG else "moderate" if shown >= MODERATE else "weak"


def share_removed(q: float, low: float, task: str) -> str:
    """Q as a percentage. It keeps a decimal where a whole number would seem to earn another verdict."""
    shown, whole = round(q, 3), "the label's variance" if task == REGRESSION else "the label's uncertainty"
    if shown < 0.01:
        return f"By this estimate the columns remove less than 1% of {whole}."
    about = f"{q:.0%}" if strength(round(100 * q) / 100) == strength(q) else f"{shown:.1%}"
    least = f", and probably at least {math.floor(100 * low)}%" if low >= 0.01 else ""
    return f"The columns remove about {about} of {whole}{least}."


def _without_a_signal(
    crossval: CrossValidation, results: Estimates, diagnosis: Diagnosis
) -> tuple[Verdict, str]:
    problem, best = crossval.problem, results[leader(results)]
    # The report shows 95% intervals, and the reader may see one that lies above zero.
    tries = f", given that {len(results)} were tried" if best.interval()[0] > 0 else ""
    baseline = "the classes' shares" if problem.amounts is None else "the mean"
    opening = f"No model did clearly better than {baseline} alone{tries}."
    unseen = _unseen(problem, diagnosis)
    if (doubt := _reason_to_doubt(crossval, results)) is not None:
        advice = [] if diagnosis.looks_like_counts else [_more_rows(problem, best)]
        return Verdict.TOO_FEW_ROWS, " ".join([opening, f"But {doubt}.", *advice, *unseen])
    ruled_out = (
        f"The table is large enough to rule out a simple pattern worth Q = {WORTH_FINDING}. "
        "A smaller or more intricate effect may still be real."
    )
    if unseen:
        return Verdict.NONE_IN_COLUMNS_READ, " ".join([opening, ruled_out, *unseen])
    return Verdict.NO_SIGNAL, f"{opening} {ruled_out} To predict the label, look for better columns."


def _unseen(problem: Problem, diagnosis: Diagnosis) -> list[str]:
    """A sentence for each part of the table in which no model had the chance to find a signal."""
    sentences = []
    if unread := [one.column.name for one in problem.typed if one.unread]:
        sentences.append(f"The values of {listed(unread)} could not be read, and may hold a signal.")
    if diagnosis.unused_dates:
        sentences.append(
            f"The dates in {listed(diagnosis.unused_dates)} only shaped the folds, and may hold a signal: "
            "to predict from them too, add a copy of the column."
        )
    if diagnosis.looks_like_counts:
        sentences.append("If the rows are counts, this verdict says nothing until you name the count column.")
    return sentences


def _more_rows(problem: Problem, best: HeldOut) -> str:
    # A margin of error that hides a signal worth finding must shrink. Halving it takes four times the rows.
    narrow_enough = problem.n_cases * max(2, (2 * best.standard_error / WORTH_FINDING) ** 2)
    target = float(f"{max(rows_needed(problem, best, NATS_TO_FIND), narrow_enough):.2g}")  # two figures
    unit = "rows" if problem.counts is None else "cases"
    sentences = []
    if (scarce := scarce_class(problem)) is not None:
        sentences.append(f"The trouble is few cases of the rarer class ({scarce[1]:,} of {scarce[0]}).")
    if problem.n_cases < (least := rows_needed(problem, best, NATS_TO_RULE_OUT)):
        sentences.append(
            f"Merely to rule out a simple pattern worth Q = {WORTH_FINDING} takes {least:,} {unit}."
        )
    pattern = "one" if problem.n_cases < least else f"a simple pattern worth Q = {WORTH_FINDING}"
    advice = f"try again with about {target:,.0f} {unit}{_from_where(problem)}."
    return " ".join([*sentences, f"For a good chance of finding {pattern}, {advice}"])


def _from_where(problem: Problem) -> str:
    """More rows of the same groups, or of the same days, would teach little."""
    if problem.has_named_groups:
        return ", from more groups"
    return "" if problem.times is None else ", over a longer time"


def _reason_to_doubt(crossval: CrossValidation, results: Estimates) -> str | None:
    """Why a signal that no model found may still be there."""
    best = results[leader(results)]
    # A cautious model falls back on the prior, and scores 0 with a narrow interval. So ask all four.
    highest = max(result.interval(CONFIDENCE)[1] for result in results.values())
    if highest >= WORTH_FINDING or crossval.problem.n_cases < rows_needed(
        crossval.problem, best, NATS_TO_RULE_OUT
    ):
        return "a useful signal could hide in a table of this size"
    # A coarse grid catches only part of a pattern, so half of what is worth finding counts.
    least_saving = WORTH_FINDING / 2 * best.baseline.nats_per_case
    associated = associated_columns(sampled(crossval, GRID_ROWS), least_saving, best.baseline.design_effect)
    return f"the label varies with {listed(associated)} in a way that no model learnt" if associated else None


def rows_needed(problem: Problem, result: HeldOut, clear_nats: float) -> int:
    """Each scored row of a signal saves Q x L0 nats. Learning it costs half a nat for each slope."""
    nats = clear_nats + sum(map(_slopes, problem.typed)) * result.baseline.n_outputs / 2
    scored = result.baseline.design_effect_on_fit * nats / (WORTH_FINDING * result.baseline.nats_per_case)
    return math.ceil(scored * problem.n_cases / result.baseline.n_cases)


def _slopes(typed: TypedColumn) -> int:
    """One for a number, one for each category but the first, and one for each common word."""
    if typed.words is not None and typed.texts is not None:
        return int((typed.words.of(typed.texts).sum(axis=0) >= COMMON_WORD * len(typed.texts)).sum())
    if typed.kind == "category":
        return len(np.unique(typed.values)) - 1
    calendar = sum(len(np.unique(part)) - 1 for part in typed.calendar.values())
    return calendar + (typed.kind in ("number", "date"))


def trend(half: HeldOut, whole: HeldOut) -> str:
    """Is Q still rising with more rows?"""
    _, low, high = difference(whole, half)
    if high < SMALL_STEP:
        return "level"
    return "rising" if low > 0 else "unclear"
