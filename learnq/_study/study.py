"""One call from a table to a decision. `judge` is the first half of that study, and `explain` the second."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from learnq._diagnostics import choose_folds, count_notes, leak_notes, suspected_leak
from learnq._inference.interval import has_signal, true_q_interval
from learnq._inference.signal import signal_test
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut, as_result
from learnq._study import models
from learnq._study.assessment import Assessment
from learnq._study.columns import outcome_by_value, rank, telling_words
from learnq._study.comparison import InUse, class_code, comparison
from learnq._study.findings import Judgement
from learnq._study.metrics import IN_USE, MODEL, RECALIBRATED, Costs, measure, policies, rarest_class
from learnq._study.request import Request
from learnq._study.segments import segments
from learnq._study.verdict import decide, explanation_of, leak_question, verdict_of
from learnq._support.notes import announce, attached, listed, texts, warning
from learnq._tables.amounts import REGRESSION
from learnq._tables.problem import sample


def assess(
    X: Any,
    y: Any,
    *,
    drop: Iterable[Hashable] = (),
    categorical: Iterable[Hashable] = (),
    known: Iterable[Hashable] = (),
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    task: str | None = None,
    counts: Any = None,
    sample_weight: Any = None,
    positive: Any = None,
    costs: Any = None,
    running_cost: float = 0.0,
    by: Any = None,
    compare: Any = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Assessment:
    """Study whether these columns can predict that label (chapter 12).

    It first chooses folds that test on new cases, as `learning_quotient` does, and every figure comes from
    those. It estimates Q with the default estimator and with a few ordinary models, tests whether there is
    a signal, asks about any likely leak, and recommends what to do. Then it ranks the columns, and asks
    whether Q is still rising with more rows. On a wide or long table it limits its own work, and says how.

    Parameters
    ----------
    X, y, groups, time, independent, task, counts, sample_weight, random_state
        As in `learning_quotient`. The notes of a table from `read_table` are carried over.
    drop : column names
        Columns to leave out, such as identifiers and leaks. They may still say which rows belong together.
    categorical : column names
        Columns whose numbers are only codes. That may include the label.
    known : column names
        Columns that you vouch for: each is known before the label is, and is no count of cases. The study
        makes no recommendation while it has such a question about a column.
    positive : a class, optional
        The class that the lift, the bands, the costs and the segments are about. By default the rarest,
        but ``costs`` needs it to be named.
    costs : (false_alarm, miss), optional
        The cost of treating a case that is not positive, and of failing to treat one that is, each
        beyond the cost of the right decision. It fills ``threshold`` and ``costs``.
    running_cost : float
        What a new model would cost for each case, in the units of ``costs``. The decision allows for it.
    by : array-like, or the name of a column of X, optional
        Judge the held-out predictions within each of its values, and fill ``segments``. A named column
        still predicts unless it is in ``drop``. More than 12 numbers or dates are cut at their quartiles.
    compare : array-like, or the name of a column of X, optional
        The predictions of a model in use: probabilities, scores, classes or amounts. They do not predict,
        and they fill ``comparison``.
    n_jobs : int, optional
        Processes to share the fits. By default a table of 40,000 to a million cells, or a smaller one with
        an amount, uses up to five, but no more than NumPy may use threads. The result is always the same.

    Returns
    -------
    Assessment

    Warns
    -----
    LearnqWarning
        For each note that threatens the result.

    Examples
    --------
    >>> from learnq import assess, datasets
    >>> study = assess(datasets.make_subscribers(), "outcome", drop=["customer"])
    >>> study.verdict, study.importance.index[0]
    ('moderate signal', 'activity')
    """
    judgement = judge(Request(**locals()))  # which are just the arguments
    raised = {note.text for note in attached(X)}  # when the table was read
    announce([warning(text) for text in judgement.warnings if text not in raised])
    return explain(judgement)


def explain(judgement: Judgement) -> Assessment:
    crossval = judgement.choice.crossval
    problem, (importance, directions, notes) = crossval.problem, rank(crossval)
    growth = models.growth(crossval, judgement.best_model, judgement.choice.heldout)
    once = problem.with_rows(np.unique(problem.rows, return_index=True)[1])  # counts are held once a fold
    sizes = [(one.kind, np.sum(~one.filled), len(pd.unique(one.values[one.filled]))) for one in once.typed]
    columns = pd.DataFrame(sizes, problem.names, ["kind", "missing", "distinct"])
    kinds = dict(columns["kind"].items())

    useful = importance.query("q_alone_low > 0 or q_unique_low > 0").index
    shown = [name for name in useful if kinds[name] in ("number", "date", "category")][:4]
    worded = [name for name in importance.index if kinds[name] == "text" and problem.amounts is None]
    fewer = sample(problem.with_columns(worded), 50_000, crossval.random_state)
    cases = np.bincount(problem.codes, problem.counts).astype(np.int64)
    classes = pd.Series(cases, pd.Index(problem.classes, name="class"), name="rows")
    return Assessment(
        **vars(replace(judgement, notes=(*judgement.notes, *texts(notes)))),
        importance=importance,
        outcomes={name: outcome_by_value(problem, name, judgement.positive) for name in shown},
        directions=directions,
        telling_words={name: telling_words(fewer, j) for j, name in enumerate(worded)},
        growth=models.with_intervals(growth, "rows"),
        trend=models.trend(*growth.values()),
        label=problem.label_name,
        rows=len(once.rows),
        rows_dropped=problem.n_given - len(once.rows),
        cases=problem.n_cases,
        classes=classes if problem.amounts is None else classes.iloc[:0],
        columns=columns.rename_axis(["column"] * columns.index.nlevels),
    )


def judge(request: Request) -> Judgement:
    estimate = cache(models.estimate)

    def best_on(crossval: CrossValidation) -> HeldOut:
        return estimate(crossval)[models.leader(estimate(crossval))]

    # A rival can be fooled where the default is not, so it is the best that is put to the test.
    choice = choose_folds(request.crossval, best_on)
    crossval, problem = choice.crossval, choice.crossval.problem
    estimates = estimate(crossval)
    default = next(iter(estimates.values()))

    pvalue = signal_test(problem, crossval.random_state)
    is_found = has_signal(pvalue, list(estimates.values()))
    # Where there is no signal, the highest of several estimates is only the luckiest.
    best_model = models.leader(estimates) if is_found else next(iter(estimates))
    choice = replace(choice, heldout=(best := estimates[best_model]))
    true_q = true_q_interval(crossval, best)
    verdict = verdict_of(is_found, best.q, true_q(0.95)[1])

    leak = suspected_leak(crossval, best, best_on, request.known) if is_found else None
    explanation = explanation_of(verdict, pvalue, best, true_q(0.95), problem)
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
        interval=true_q(0.95),
        pvalue=pvalue,
        q_shuffled=choice.shuffled.q if choice.shuffled else None,
        rests_on=tuple(cause.kind for cause in choice.causes),
        possible_leaks=leak.columns if leak else (),
        best_model=best_model,
        models=models.with_intervals(estimates, "model"),
        quotient=as_result(default, replace(true_q, heldout=default), texts(notes)),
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
