"""The second half of a study: which columns matter, which way they act, and whether more rows would help."""

from dataclasses import replace

import numpy as np
import pandas as pd

from learnq._study import models
from learnq._study.assessment import Assessment
from learnq._study.findings import Judgement
from learnq._study.outcomes import outcome_by_value
from learnq._study.ranking import rank
from learnq._study.telling_words import telling_words
from learnq._support.notes import texts
from learnq._tables.problem import Problem
from learnq._tables.sampling import sample
from learnq._tables.typed import as_table

MOST_SHOWN = 4  # columns, whose outcome by value is given


def explain(judgement: Judgement) -> Assessment:
    crossval = judgement.choice.crossval
    problem, ranking = crossval.problem, rank(crossval)
    growth = models.growth(crossval, judgement.best_model, judgement.choice.heldout)
    table = as_table(problem.typed, problem.names)
    table = table.iloc[np.unique(problem.rows, return_index=True)[1]]  # a row of counts is held once a fold
    kinds = dict(zip(problem.names, (one.kind for one in problem.typed), strict=True))
    columns = pd.DataFrame(
        {"kind": kinds.values(), "missing": table.isna().sum(), "distinct": table.nunique()}
    )

    useful = ranking.importance.query("q_alone_low > 0 or q_unique_low > 0").index
    shown = [name for name in useful if kinds[name] in ("number", "date", "category")][:MOST_SHOWN]
    worded = [name for name in ranking.importance.index if kinds[name] == "text" and problem.amounts is None]
    fewer = sample(problem.with_columns(worded), 50_000, crossval.random_state)
    return Assessment(
        **vars(replace(judgement, notes=(*judgement.notes, *texts(ranking.notes)))),
        importance=ranking.importance,
        outcomes={name: outcome_by_value(problem, name, judgement.positive) for name in shown},
        directions=ranking.directions,
        telling_words={name: telling_words(fewer, j) for j, name in enumerate(worded)},
        growth=models.with_intervals(growth, "rows"),
        trend=models.trend(*growth.values()),
        label=problem.label_name,
        rows=len(table),
        rows_dropped=problem.n_given - len(table),
        cases=problem.n_cases,
        classes=_class_sizes(problem),
        columns=columns.rename_axis(["column"] * table.columns.nlevels),
    )


def _class_sizes(problem: Problem) -> pd.Series:
    sizes = np.bincount(problem.codes, problem.counts).astype(np.int64)
    by_class = pd.Series(sizes, pd.Index(problem.classes, name="class"), name="rows")
    return by_class if problem.amounts is None else by_class.iloc[:0]
