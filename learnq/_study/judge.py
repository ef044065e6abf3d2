"""The first half of a study: choose the folds, score the models, and decide."""

from functools import cache
from typing import Any

import pandas as pd

from learnq._diagnostics import choose_folds, count_notes, leak_notes, suspected_leak
from learnq._inference.interval import has_signal, true_q_interval
from learnq._inference.signal import signal_test
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._quotient.result import as_result
from learnq._study import models
from learnq._study.comparison import InUse, class_code, comparison
from learnq._study.costs import IN_USE, MODEL, RECALIBRATED, Costs, policies
from learnq._study.findings import Judgement
from learnq._study.metrics import measure, rarest_class
from learnq._study.request import Request
from learnq._study.segments import segments
from learnq._study.verdict import decide, explanation_of, leak_question, verdict_of
from learnq._support.notes import listed, texts
from learnq._tables.amounts import REGRESSION


def judge(request: Request) -> Judgement:
    estimate = cache(models.estimate)

    def best_on(crossval: CrossValidation) -> HeldOut:
        return estimate(crossval)[models.leader(estimate(crossval))]

    # A rival can be fooled where the default is not, so it is the best that is put to the test.
    choice = choose_folds(request.crossval, best_on)
    crossval, problem, best = choice.crossval, choice.crossval.problem, choice.heldout
    estimates = estimate(crossval)
    default = next(iter(estimates.values()))

    test = signal_test(problem, crossval.random_state)
    is_found = has_signal(test, list(estimates.values()))
    interval = true_q_interval(crossval, best)(0.95)
    verdict = verdict_of(is_found, best.q, interval[1])

    leak = suspected_leak(crossval, best, best_on, request.known) if is_found else None
    explanation = explanation_of(verdict, test.pvalue, best, interval, problem)
    explanation += f" Much of that comes from {listed(leak.columns, 3)}." if leak else ""
    counts = [note for note in count_notes(problem) if note.columns[0] not in request.known]
    doubts = [*texts(counts), *([leak_question(leak)] if leak else [])]
    notes = [*request.notes, *choice.notes, *crossval.notes, *default.notes, *models.rival_notes(estimates)]
    notes += [*counts, *leak_notes(problem, request.known)]

    positive = _positive_class(request.positive, best)
    in_use = None if request.in_use is None else InUse(request.in_use, crossval)
    compared = None if in_use is None else comparison(best, in_use)
    costs = _policies(request.costs, best, in_use, positive or 0) if request.costs else None
    threshold = request.costs.threshold if request.costs else None
    decision, reason = decide(doubts, verdict, best.q, request.costs, costs, compared)
    return Judgement(
        **measure(best, positive),
        decision=decision,
        reason=reason,
        verdict=verdict,
        explanation=explanation,
        q=best.q,
        interval=interval,
        pvalue=test.pvalue,
        q_shuffled=choice.shuffled.q if choice.shuffled else None,
        rests_on=tuple(cause.kind for cause in choice.causes),
        possible_leaks=leak.columns if leak else (),
        best_model=models.leader(estimates),
        models=models.with_intervals(estimates, "model"),
        quotient=as_result(default, true_q_interval(crossval, default), texts(notes)),
        lift_class=None if positive is None else problem.classes.tolist()[positive],
        threshold=threshold,
        costs=costs,
        segments=None if request.by is None else segments(best, request.by, positive, threshold),
        comparison=compared,
        notes=texts(notes),
        warnings=texts(note for note in notes if note.is_warning),
        request=request,
        choice=choice,
        positive=positive,
    )


def _positive_class(name: Any, best: HeldOut) -> int | None:
    if best.baseline.task == REGRESSION:
        return None
    code = rarest_class(best.baseline) if name is None else class_code(name, best.baseline.classes)
    if code not in best.baseline.codes:
        raise ValueError(f"Class {name!r} is only in the earliest rows, which just train. Choose another.")
    return code


def _policies(costs: Costs, best: HeldOut, in_use: InUse | None, positive: int) -> pd.DataFrame:
    risks = {MODEL: best.predicted[:, positive]}
    if in_use is not None:
        if (as_run := in_use.risks_as_run(positive)) is not None:
            risks[IN_USE] = as_run
        risks[RECALIBRATED] = in_use.recalibrated.predicted[:, positive]
    return policies(costs, risks, best.baseline, positive)
