"""Rows that belong to one person, shop or school, whose labels a model could recall (chapter 9).

A key gives the same number to one person's rows, and -1 to a row that is nobody's.
"""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from learnq._diagnostics.proposal import Cause, Proposal, neutralised, regrouped
from learnq._diagnostics.residuals import BEYOND_CHANCE, SAMPLE, centred_label, ranks, residuals
from learnq._support.notes import Note, listed, warning
from learnq._tables.problem import Problem
from learnq._tables.sampling import sample
from learnq._tables.typed import TypedColumn

FEWEST_PEOPLE = 12
LEAST_CORRELATION = 0.03  # a fainter likeness adds too little to Q to matter
MOST_TRIED = 3  # keys, since each may cost an estimate


@dataclass(frozen=True)
class Likeness:
    """How alike the labels are in rows that share a key."""

    correlation: float  # the intraclass correlation
    z: float  # how many standard errors that is from zero

    @property
    def is_clear(self) -> bool:
        return self.z > BEYOND_CHANCE and self.correlation > LEAST_CORRELATION


def propose_people(problem: Problem, aside: Collection[Hashable]) -> Iterator[Proposal]:
    if problem.has_named_groups:
        return
    for columns, key in _recognised(problem, aside):
        names = tuple(one.column.name for one in columns)
        groups = np.where(key < 0, -1 - problem.rows, key)
        if (grouped := regrouped(problem, pd.factorize(groups)[0])) is None:
            continue
        if len(columns) == 1 and _is_only_a_name(columns[0], key, problem):
            grouped = neutralised(grouped, names, np.flatnonzero(key >= 0))
        phrase = f"new values of {' with '.join(listed([name]) for name in names)}"
        yield Proposal(Cause("groups", names, phrase if names else "new members of the panel"), grouped)


def people_notes(problem: Problem) -> list[Note]:
    """For scores that come from no folds, and so cannot be made again in stricter ones."""
    for columns, _ in _recognised(problem, ()):
        if names := [one.column.name for one in columns]:
            text = (
                f"Rows that share a value of {listed(names)} tend to share their label. If they are one "
                "person's, the scores give credit for recognising them: use feature_importance instead."
            )
            return [warning(text, names)]
    return []


def _recognised(
    problem: Problem, aside: Collection[Hashable]
) -> Iterator[tuple[list[TypedColumn], np.ndarray]]:
    """Each key that seems to tell people apart, with the columns that make it. The likeliest is first."""
    cases = sample(problem, SAMPLE, 0)
    label = centred_label(cases)
    rows = np.searchsorted(problem.rows, cases.rows)
    found = [(_likeness(key[rows], label), columns, key) for columns, key in _keys(problem, cases, label)]
    found = [one for one in found if one[0].is_clear and _tells_cases_apart(*one, problem)]
    for _, columns, key in sorted(found, key=lambda one: -one[0].correlation)[:MOST_TRIED]:
        # A category's means would explain the very likeness that is in question. A number's trend is fair.
        ignored = [*aside, *(one.column.name for one in columns if one.column.levels is not None)]
        left = residuals(cases, ignored, most_terms=key.max() // 3)
        if _likeness(key[rows], left).is_clear:
            yield columns, key


def _keys(
    problem: Problem, cases: Problem, label: np.ndarray
) -> Iterator[tuple[list[TypedColumn], np.ndarray]]:
    """The keys worth testing. A long table's columns are first tried on the sample, to save time."""
    columns, sampled = (*problem.typed, *problem.dropped), (*cases.typed, *cases.dropped)
    z = [_likeness(_key(one), label).z for one in sampled]
    likely = [columns[j] for j in np.argsort(z)[::-1][: 2 * MOST_TRIED] if z[j] > BEYOND_CHANCE / 2]
    keys = [_key(one) for one in likely]
    for j, (first, key) in enumerate(zip(likely, keys, strict=True)):
        yield [first], key
        for second, other in zip(likely[:j], keys, strict=False):
            # Two traits of one person come in far fewer combinations than chance would make of them.
            both, by_chance = _both(key, other), _both(key, np.random.default_rng(0).permutation(other))
            if 1.5 * max(key.max(), other.max()) < both.max() < by_chance.max() / 2:
                yield [second, first], both
    # A panel has the same people in every wave, in the same order, whether or not it names them.
    for waves, seen in zip(columns, sampled, strict=True):
        sizes = pd.Series(seen.values).value_counts()
        if sizes.min() > max(0.7 * sizes.max(), len(sizes)) and len(sizes) > 1:
            wave = pd.Series(waves.values).groupby(waves.values, dropna=False)
            if wave.size().nunique() == 1:
                yield [], wave.cumcount().to_numpy()
                return


def _key(column: TypedColumn) -> np.ndarray:
    """Numbers keep their order, and categories get a random one."""
    values = column.values
    if values.dtype.kind != "f":
        values = np.random.default_rng(0).permutation(values.max() + 3)[values]
    key = pd.factorize(np.where(column.filled, values, np.nan), sort=True)[0]
    # A value that fills much of a column, such as "not applicable", is nobody.
    is_common = np.bincount(key + 1)[key + 1] > len(key) / 10
    return pd.factorize(np.where(is_common | (key < 0), np.nan, key), sort=True)[0]


def _both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    pairs = first * (second.max() + 1.0) + second
    return pd.factorize(np.where((first < 0) | (second < 0), np.nan, pairs), sort=True)[0]


def _likeness(key: np.ndarray, label: np.ndarray) -> Likeness:
    """The covariance of the labels of two rows with one key, less that of two rows with adjacent keys.

    A rounded measurement repeats too, but its labels are as alike from one value to the next as within one.
    """
    by_key = pd.DataFrame(np.c_[label, (label**2).sum(axis=1)][key >= 0]).groupby(key[key >= 0])
    sizes, totals = by_key.size().to_numpy(), by_key.sum().to_numpy()
    repeated = sizes > 1
    if repeated.sum() < FEWEST_PEOPLE:
        return Likeness(0, 0)
    sums, squares = totals[:, :-1], totals[:, -1]
    within = ((sums**2).sum(axis=1) - squares) / np.maximum(sizes * (sizes - 1), 1)
    means = sums / sizes[:, None]
    steps = np.pad((means[1:] * means[:-1]).sum(axis=1), 1, mode="edge")
    excess = (within - (steps[1:] + steps[:-1]) / 2)[repeated]
    sizes, covariance = sizes[repeated], label.T @ label / len(label)
    # For independent rows, m x (one key's excess) has this variance, in units of the squared covariance.
    error = np.linalg.norm(covariance) * np.sqrt(np.sum(2 * sizes / (sizes - 1) + 1))
    total = float(sizes @ excess)
    return Likeness(total / (sizes.sum() * np.trace(covariance) + 1e-9), total / (error + 1e-9))


def _tells_cases_apart(
    likeness: Likeness, columns: list[TypedColumn], key: np.ndarray, problem: Problem
) -> bool:
    """People are many, with few rows each. An ordinary category has few values, which new rows share."""
    sizes = np.bincount(key[key >= 0], problem.cases[key >= 0])
    if np.median(sizes) < 2 and any(_has_fractions(one) for one in columns):
        return False  # a measurement in which a few values, perhaps imputed ones, recur
    if not any(one.column.name in problem.names for one in columns):
        return True  # it cannot predict, so no honest effect of its own is at stake
    sizes = sizes[sizes > 1]
    is_balanced = sizes.var() < sizes.mean() / 4  # far more even than chance: each was followed by design
    has_few_rows = np.median(sizes) < len(sizes) / 3 or likeness.correlation > 0.5
    has_much_to_recall = len(sizes) * likeness.correlation >= FEWEST_PEOPLE
    return bool((has_few_rows and has_much_to_recall) or (is_balanced and sizes.mean() < len(sizes)))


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
