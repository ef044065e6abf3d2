"""The steps of a study that fit models, in order. The verdict comes first, since ranking takes longest."""

from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import pandas as pd

from learnq._diagnostics.diagnosis import diagnose
from learnq._diagnostics.estimate import Estimate
from learnq._diagnostics.reliance import MOST, is_strong
from learnq._diagnostics.small_table import interval_notes
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._quotient.result import as_result
from learnq._study import models
from learnq._study.ranking import DefaultFits, ranking
from learnq._study.verdict import Judgement, judge, trend
from learnq._support.notes import Note, each, texts
from learnq._support.progress import progress_bar

DOMINANT = 0.8  # a column whose Q alone is higher than this may be a leak
Listener = Callable[[Judgement], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def on_verdict(listener: Listener) -> Iterator[None]:
    """Within this block, a study tells the listener its verdict as soon as that is known."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def run_study(crossval: CrossValidation, carried: list[Note]) -> tuple[dict[str, Any], list[Note]]:
    """The fields of an `Assessment` that come from fitting, and their notes.

    `carried` are the notes that came with the table, whose warnings the verdict must allow for.
    """
    problem, fits = crossval.problem, DefaultFits(crossval)
    with progress_bar("Verdict", 3) as step_done:
        default = fits.score()
        step_done()
        results = models.estimate(
            crossval, models.MODELS[problem.task], {models.DEFAULT[problem.task]: default}
        )
        best_model = models.leader(results)
        best = results[best_model]
        step_done()
        # A rival can be fooled where the default is not, so it is the best that is put to the test.
        diagnosis = diagnose(Estimate(crossval=crossval, score=models.best_estimate, known=best))
    notes = [*crossval.notes, *default.notes, *diagnosis.notes]
    notes += interval_notes(problem, default, diagnosis.may_be_too_high)
    quotient = as_result(default, default.interval, texts(notes))
    judgement = judge(crossval, results, diagnosis, [*carried, *notes])
    if (listener := _listener.get()) is not None:
        listener(judgement)
    with progress_bar("Ranking", 2) as step_done:
        importance, ranking_notes = ranking(crossval, fits)
        step_done()
        growth, growth_notes = models.growth(crossval, results)
    notes += [*models.rival_notes(crossval, results), *ranking_notes, *growth_notes]
    notes += _dominant_notes(importance, default.q, judgement.leading_columns)
    fields = {
        "verdict": judgement.verdict.value,
        "explanation": judgement.explanation,
        "at_least": max(best.q, 0.0),
        "q_remaining": diagnosis.dependence.remaining.result.q if diagnosis.dependence else None,
        "best_model": best_model,
        "quotient": quotient,
        "models": _with_intervals(results, "model"),
        "growth": _with_intervals(growth, "rows"),
        "trend": trend(*list(growth.values())[-2:]),
        "importance": importance,
        "_best": best,
        "_judgement": judgement,
    }
    return fields, notes


def _dominant_notes(importance: pd.DataFrame, q: float, named: Collection[Hashable]) -> list[Note]:
    """What the verdict's quick scores miss: leaks that cover for one another, or that work as a pair."""
    if named or len(importance) == 1:
        return []
    findings = {
        f"has a Q above {DOMINANT} alone": importance["q_alone"] > DOMINANT,
        "is needed for most of Q": (importance["q_unique"] > MOST * q) & is_strong(q),
    }
    notes = []
    for finding, holds in findings.items():
        if holds.any():
            text = f"{each('Column', importance.index[holds])} {finding}."
            notes.append(
                Note(f"{text} Check that it is known before the label is.", tuple(importance.index[holds]))
            )
    return notes


def _with_intervals(results: dict[Any, HeldOut], index_name: str) -> pd.DataFrame:
    rows = [(result.q, *result.interval()) for result in results.values()]
    return pd.DataFrame(rows, pd.Index(list(results), name=index_name), ["q", "q_low", "q_high"])
