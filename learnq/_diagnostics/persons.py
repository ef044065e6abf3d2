"""Rows that belong to one person, shop or school, whose labels a model could recall (chapter 9).

A key gives the same number to one person's rows, and -1 to a row that is nobody's.
"""

from collections.abc import Collection, Hashable, Iterator

import numpy as np
import pandas as pd

from learnq._diagnostics.proposal import Cause, Proposal, neutralised, regrouped
from learnq._diagnostics.residuals import BEYOND_CHANCE, centred_label, n_waves, ranks, residuals, some_rows
from learnq._support.notes import Note, listed, warning
from learnq._tables.problem import Problem
from learnq._tables.typed import TypedColumn

FEWEST_PEOPLE, FEW_ROWS, FEW_TERMS = 12, 20, 3
LEAST_CORRELATION = 0.03  # a fainter likeness adds too little to Q to matter
NEARLY_ALL = 0.9  # of the label's variance: values that explain so much each have a label of their own
MOST_TRIED = 3  # keys, since each may cost an estimate


def propose_people(problem: Problem, leaks: Collection[Hashable]) -> Iterator[Proposal]:
    """The likeliest first. Groups that the caller named are taken at their word."""
    if problem.has_named_groups:
        return
    rows = some_rows(problem)
    cases, columns = problem.with_rows(rows), [*problem.typed, *problem.dropped]
    # Where all grow alike, as children do, a person's own level shows only in the residuals.
    labels = centred_label(cases), residuals(cases, leaks, most_terms=FEW_TERMS)
    found = [(max(_likeness(_key(one.take(rows)), label) for label in labels), one) for one in columns]
    found = sorted((pair for pair in found if pair[0] > 0), key=lambda pair: -pair[0])
    keys = [(one, _key(one)) for likeness, one in found if _names_people(one, likeness, problem, rows)]
    # A panel lists the same people in the same order in every wave, whether or not it names them.
    waves = [one.values for one in columns if 1 < n_waves(one.values) < len(one.values) ** 0.5]
    places = [(None, pd.Series(wave).groupby(wave).cumcount().to_numpy()) for wave in waves[:1]]
    for column, key in [*keys[:MOST_TRIED], *places]:
        names = () if column is None else (column.column.name,)
        # A category's means would explain the very likeness that is in question. A number's trend is fair.
        own = names if column is not None and column.column.levels is not None else ()
        if not _likeness(key[rows], residuals(cases, [*leaks, *own], most_terms=key.max() // 3)):
            continue
        if grouped := regrouped(problem, np.where(key < 0, -1 - problem.rows, key)):
            if column is not None and _is_only_a_name(column, key, problem):
                grouped = neutralised(grouped, names, np.flatnonzero(key >= 0))
            phrase = f"new values of {listed(names)}" if names else "new members of the panel"
            yield Proposal(Cause("groups", names, phrase), grouped)


def people_notes(problem: Problem) -> list[Note]:
    """For scores that come from no folds, and so cannot be made again in stricter ones."""
    names = [name for proposal in propose_people(problem, ()) for name in proposal.cause.columns][:1]
    text = f"Rows that share a value of {listed(names)} tend to share their label. If they are one person's, "
    text += "the scores give credit for recognising them: use feature_importance, which holds people out."
    return [warning(text, names)] if names else []


def _key(column: TypedColumn) -> np.ndarray:
    """Numbers keep their order, and categories get a random one."""
    values = column.values
    if values.dtype.kind != "f":
        values = np.random.default_rng(0).permutation(values.max() + 3)[values]
    # A value that fills much of a column, such as "not applicable", is nobody.
    is_common = pd.Series(values).groupby(values).transform("size") > len(values) / 10
    return pd.factorize(np.where(is_common | ~column.filled, np.nan, values), sort=True)[0]


def _likeness(key: np.ndarray, label: np.ndarray) -> float:
    """The intraclass correlation of the label within a key, or 0 if it is faint or could be chance.

    It is measured against adjacent keys. A rounded measurement repeats too, but its labels are as alike
    from one value to the next as within one.
    """
    _, places, sizes = np.unique(key[key >= 0], return_inverse=True, return_counts=True)
    if np.sum(sizes > 1) < FEWEST_PEOPLE:
        return 0.0
    # The mean product of two rows' labels, if they have the same key, and if they have adjacent ones.
    sums = np.column_stack([np.bincount(places, output) for output in label[key >= 0].T])
    squares = np.bincount(places, (label[key >= 0] ** 2).sum(axis=1))
    within = ((sums**2).sum(axis=1) - squares) / np.maximum(sizes * (sizes - 1), 1)
    across = np.pad((sums[1:] * sums[:-1]).sum(axis=1) / (sizes[1:] * sizes[:-1]), 1, mode="edge")
    excess, sizes = (within - (across[1:] + across[:-1]) / 2)[sizes > 1], sizes[sizes > 1]
    # For independent rows, m x (a key's excess) has a variance of 2m / (m - 1) + 1 squared covariances.
    covariance = label.T @ label / len(label) + 1e-9
    z = sizes @ excess / (np.linalg.norm(covariance) * np.sqrt(np.sum(2 * sizes / (sizes - 1) + 1)))
    correlation = float(np.average(excess, weights=sizes) / np.trace(covariance))
    return correlation if z > BEYOND_CHANCE and correlation > LEAST_CORRELATION else 0.0


def _names_people(column: TypedColumn, likeness: float, problem: Problem, rows: np.ndarray) -> bool:
    """People are many, with few rows each. An ordinary category has few values, which new rows share."""
    key = _key(column)
    sizes = np.bincount(key[key >= 0], problem.cases[key >= 0], minlength=1)
    if np.median(sizes) < 2 and _has_fractions(column):
        return False  # a measurement in which a few values, perhaps imputed ones, recur
    if column.column.name not in problem.names:
        return True  # it was dropped, so no honest effect of its own is at stake
    n_people, rows_each = np.sum(sizes > 1), np.median(sizes)
    others = (ranks(one.values[rows])[:, None] for one in problem.typed if one is not column)
    n_traits = sum(_likeness(key[rows], other) > 0.5 for other in others)  # columns that stay the same
    if rows_each >= n_people:
        # A few values, such as the months or a town's very unequal districts, may say much about the label.
        label = ranks(problem.targets)[rows, None]
        explained = pd.Series(label[:, 0]).groupby(key[rows]).transform("mean").var() / label.var()
        is_fixed = explained > NEARLY_ALL and _likeness(key[rows], label) > 0.5  # and not by a trend
        return bool(is_fixed or (n_traits > 1 and n_people > FEWEST_PEOPLE and sizes.std() < rows_each / 2))
    is_balanced = sizes.var() < rows_each / 4  # far more even than chance: each was followed by design
    is_personal = rows_each < min(n_people / 3, FEW_ROWS) or n_traits > 0 or likeness > 0.5
    has_much_to_recall = n_people * likeness >= FEWEST_PEOPLE
    return bool((is_personal and has_much_to_recall) or is_balanced)


def _has_fractions(column: TypedColumn) -> bool:
    return bool(np.any(np.modf(column.values[column.filled])[0]))


def _is_only_a_name(column: TypedColumn, key: np.ndarray, problem: Problem) -> bool:
    """Would a new value teach nothing? A new date still has a weekday, and a new height is still tall."""
    if column.kind != "number":
        return column.kind in ("category", "identifier")
    by_person = pd.Series(ranks(problem.targets)[key >= 0]).groupby(key[key >= 0]).mean().to_numpy()
    trend = ranks(np.arange(len(by_person)))
    has_trend = abs(trend @ by_person) > 3 * by_person.std() * np.linalg.norm(trend)
    return not has_trend and not _has_fractions(column)
