"""What a study says of the columns: which matter, which way each acts, and a text's telling words."""

import calendar
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc
from scipy.stats import entropy

from learnq._kernel_bayes.words import SMOOTHING, word_log_ratios
from learnq._questions.importance import quick_scores, rank_columns
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.scoring import Training, fit
from learnq._study.segments import named_bands
from learnq._support.notes import Note
from learnq._tables.labels import class_shares
from learnq._tables.problem import Problem, sample
from learnq._tables.typed import TypedColumn

MOST_COLUMNS = 25  # about a screenful, and each costs a fit alone and a fit without it
FALSE_WORDS = 0.2  # for each class: how many words chance alone may put on its list
HOURS = [f"{hour:02}:00" for hour in range(24)]


def rank(crossval: CrossValidation) -> tuple[pd.DataFrame, tuple[str, ...], list[Note]]:
    """The table of `feature_importance`, any formulas such as "weighed − declared", and notes on limits."""
    problem, notes = crossval.problem, []
    # A label with a rare class needs more rows to hold as much to learn from.
    most = int(np.clip(2000 / entropy(class_shares(problem.codes, problem.counts)), 10_000, 50_000))
    fewer = sample(problem, most, crossval.random_state)
    if problem.n_cases > most:
        notes.append(Note(f"To limit the work, the columns are ranked on a sample of about {most:,} cases."))
        crossval = crossval.with_problem(fewer) if len(problem.codes) > most else crossval.limited(most)

    # Each fold finds its own combinations, with slightly different coefficients, so fit once to all the rows.
    everyone = Training(replace(fewer, weights=None), np.arange(len(fewer.codes)), None, None)
    model = fit(replace(crossval, problem=fewer), None, everyone).model if problem.amounts is None else None
    directions, paired = getattr(model, "directions_", []), getattr(model, "paired_columns_", [])
    if len(problem.typed) > MOST_COLUMNS:
        # Columns that work in pairs may be useless alone.
        best_alone = np.argsort(-quick_scores(fewer), kind="stable").tolist()
        chosen = list(dict.fromkeys(paired[: MOST_COLUMNS // 2] + best_alone))[:MOST_COLUMNS]
        crossval = crossval.with_columns(list(problem.names[sorted(chosen)]), crossval.n_jobs)
        text = f"Only the {MOST_COLUMNS} most promising of the {len(problem.typed):,} columns are ranked"
        notes.append(Note(f"{text}, against one another. Q uses every column."))
    return rank_columns(crossval, None), tuple(directions), notes


def outcome_by_value(problem: Problem, name: object, positive: int | None) -> pd.DataFrame:
    """The cases, and the positive class's share or the mean amount, for each value or each quarter of them.

    A date is shown by its place in time, its month, its weekday or its hour: whichever tells most.
    """
    one = problem.with_columns([name])
    outcome = problem.targets if positive is None else problem.codes == positive
    centred = outcome - np.average(outcome, weights=problem.mass)
    sums = pd.DataFrame({"rows": problem.cases, "mass": problem.mass, "total": problem.mass * outcome})

    def told(view: pd.Categorical) -> float:
        """The sum of squares between the values, in variances, less 2 for each (Akaike's criterion)."""
        groups = pd.Series(centred).groupby(view, observed=True)
        return float(np.sum(groups.sum() ** 2 / groups.size() / centred.var() - 2))

    view = max([named_bands(one.given.iloc[:, 0], one.typed[0]), *_calendar(one.typed[0])], key=told)
    table = sums.groupby(view, observed=True).sum()
    table = table[table["rows"].rank(ascending=False, method="first") <= len(HOURS)]
    return table[["rows"]].assign(outcome=table["total"] / table["mass"]).rename_axis("value")


def _calendar(typed: TypedColumn) -> list[pd.Categorical]:
    """A date's month, weekday and hour, by their names."""
    names: dict[str, Any] = {"month": calendar.month_name, "weekday": calendar.day_name, "hour": HOURS}
    codes = {part: np.nan_to_num(values, nan=-1).astype(int) for part, values in typed.calendar.items()}
    return [pd.Categorical.from_codes(own, list(names[part])) for part, own in codes.items()]


def telling_words(problem: Problem, column: int, most: int = 8) -> dict[Hashable, list[str]]:
    """For each class, the words of a text column that point to it most surely, best first.

    Words are ranked by their log ratio less two standard errors, so a rare word needs a large ratio.
    A word is listed only if it passes a binomial test, with Bonferroni's correction for the number of words.
    """
    typed = problem.typed[column]
    if typed.words is None or typed.texts is None:
        return {}
    has_word = typed.words.of(typed.texts)
    uses = np.array([has_word[problem.codes == c].sum(axis=0) for c in range(len(problem.classes))], float)
    totals, in_all = uses.sum(axis=1, keepdims=True) + 1, uses.sum(axis=0)
    p_values = bdtrc(uses - 1, in_all.astype(int), totals / totals.sum())  # of so many uses, or more
    is_significant = p_values * np.count_nonzero(in_all > 1) < FALSE_WORDS
    standard_errors = np.sqrt(1 / (uses + 1) - 1 / (in_all + 2))
    lower_limits = word_log_ratios(uses, SMOOTHING[0]) - 2 * standard_errors
    ranked = np.argsort(-lower_limits, axis=1, kind="stable")
    best = [typed.words.vocabulary[order[is_significant[c, order]][:most]] for c, order in enumerate(ranked)]
    return {name: words.tolist() for name, words in zip(problem.classes.tolist(), best, strict=True)}
