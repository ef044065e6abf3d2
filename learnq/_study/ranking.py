"""Ranking the columns at a cost that stays bounded on a wide or long table."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from learnq._bayes.loss import entropy
from learnq._questions.importance import quick_scores, rank_columns
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.fitting import fit
from learnq._quotient.training import Training
from learnq._support.notes import Note
from learnq._tables.labels import class_shares
from learnq._tables.sampling import sample

MOST_COLUMNS = 25  # about a screenful, and each costs a fit alone and a fit without it


@dataclass(frozen=True)
class Ranking:
    importance: pd.DataFrame
    directions: tuple[str, ...]  # formulas such as "weighed − declared", strongest first
    notes: list[Note]


def rank(crossval: CrossValidation) -> Ranking:
    problem, notes = crossval.problem, []
    # A label with a rare class needs more rows to hold as much to learn from.
    most = int(np.clip(2000 / entropy(class_shares(problem.codes, problem.counts)), 10_000, 50_000))
    fewer = sample(problem, most, crossval.random_state)
    if problem.n_cases > most:
        notes.append(Note(f"To limit the work, the columns are ranked on a sample of about {most:,} cases."))
        crossval = crossval.with_problem(fewer) if len(problem.codes) > most else crossval.limited(most)

    # Each fold finds its own combinations, with slightly different coefficients, so fit once to all the rows.
    everyone = np.arange(len(fewer.codes))
    whole = replace(crossval, problem=fewer)
    model = fit(whole, None, Training(everyone, everyone)).model if problem.amounts is None else None
    directions, paired = getattr(model, "directions_", []), getattr(model, "paired_columns_", [])
    if len(problem.typed) > MOST_COLUMNS:
        # Columns that work in pairs may be useless alone.
        best_alone = np.argsort(-quick_scores(fewer), kind="stable").tolist()
        chosen = list(dict.fromkeys(paired[: MOST_COLUMNS // 2] + best_alone))[:MOST_COLUMNS]
        crossval = crossval.with_columns(list(problem.names[sorted(chosen)]), crossval.n_jobs)
        text = f"Only the {MOST_COLUMNS} most promising of the {len(problem.typed):,} columns are ranked"
        notes.append(Note(f"{text}, against one another. Q uses every column."))
    return Ranking(rank_columns(crossval, None), tuple(directions), notes)
