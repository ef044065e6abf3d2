"""Columns that look as if they were filled in after the label was known (chapter 11).

No calculation can prove a leak. These are the shapes that one usually takes.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import betainc

from learnq._diagnostics import amount_leaks, settled
from learnq._support.notes import Note, each, listed, warning
from learnq._tables.problem import Problem
from learnq._tables.sampling import sample as drawn
from learnq._tables.typed import TypedColumn

SAMPLE = 5000  # rows are enough to see a pattern this strong
FEWEST = 20  # rows of a class, below which such patterns arise by chance
FEWEST_FOR_A_COPY = 5  # an exact copy of the label needs less evidence
NEARLY_ALL = 0.98  # of a class, which leaves room for slips in the records
STRAYS = 0.1  # rows of other classes that may carry a class's mark, for each row of the class that does
WEIGHTY = 0.25  # of the table: among many classes, a smaller one often has an honest trait of its own
TAIL = 0.005  # of a class at each end of its range, which may be slips too
MOSTLY_FILLED = 0.9  # ranges say little about a column that is filled in for fewer rows than this
ROWS_PER_VALUE = 3  # with fewer, values settle the label merely by being rare
ERRORS_LEFT = 0.01  # of those made by always guessing the commonest class
FILLED_SHARE = 0.05  # of a class: a column that is filled in for fewer can add little to Q
FILLED_RATIO = 30  # times as often in one class as in the rest: honest blanks are seldom so one-sided
BY_CHANCE = 1e-5  # small enough for a table of a thousand columns
MOST_DESCRIBED = 2  # columns, each with its own value or range. More share one warning
MOST_BANDS = 20
OFTEN = 0.1  # of the rows have the same amount
GIVES_AWAY = "gives the label away almost by itself"
REMEDY = "Check that it is known before the label is; if it is not, drop it."


def leak_notes(problem: Problem) -> list[Note]:
    """A warning for each finding, which names its columns. A column gets only the plainest that fits it."""
    problem = drawn(problem, SAMPLE, 0)
    findings = _of_classes(problem) if problem.amounts is None else _of_amounts(problem)
    notes = []
    for finding in dict.fromkeys(findings.values()):
        names = problem.names[[j for j in findings if findings[j] == finding]]
        notes.append(warning(f"{each('Column', names)} {finding}, and may be a leak. {REMEDY}", names))
    return notes


def _of_classes(problem: Problem) -> dict[int, str]:
    sample = drawn(problem, SAMPLE, 0)
    findings = dict.fromkeys(_suspects(sample), GIVES_AWAY)
    for j, typed in enumerate(problem.typed):
        if j not in findings and (code := _filled_for_one_class(typed, problem)) is not None:
            findings[j] = (
                f"is hardly ever filled in outside the class {listed([problem.classes[code]])}, "
                "so it gives those rows' label away"
            )
    partly = {j: settled.finding(sample, j) for j in range(len(sample.typed)) if j not in findings}
    found = {j: finding for j, finding in partly.items() if finding is not None}
    if len(found) > MOST_DESCRIBED:
        found = dict.fromkeys(found, "has a common value or range that settles the label")
    return findings | found


def _of_amounts(problem: Problem) -> dict[int, str]:
    sample = drawn(problem, SAMPLE, 0)
    amounts = sample.targets
    if len(amounts) < FEWEST:
        return {}
    findings = {j: GIVES_AWAY for j, typed in enumerate(sample.typed) if _gives_amount_away(typed, amounts)}
    for j, typed in enumerate(sample.typed):
        if j not in findings and not _is_measured(typed) and _copies_where_filled(typed, amounts):
            findings[j] = "gives the label away in the rows where it is filled in"
    numbers = [j for j, typed in enumerate(sample.typed) if _is_measured(typed) and j not in findings]
    for term in amount_leaks.formula_terms([sample.columns[j] for j in numbers], amounts):
        findings[numbers[term]] = "is part of an exact formula for the label"
    # An amount that is often the same, such as a claim of 0, is a label of two classes as well.
    values, sizes = np.unique(amounts, return_counts=True)
    if sizes.max() < OFTEN * len(amounts) or len(values) < 2:
        return findings
    usual = values[sizes.argmax()]
    classes, codes = np.array([f"{usual:g}", f"not {usual:g}"]), (problem.targets != usual).astype(int)
    as_classes = _of_classes(replace(problem, amounts=None, classes=classes, codes=codes))
    gives_away = f"gives away whether the label is {usual:g}"
    return {j: gives_away if text == GIVES_AWAY else text for j, text in as_classes.items()} | findings


def _is_measured(typed: TypedColumn) -> bool:
    return typed.kind in ("number", "date") and np.isfinite(typed.values).mean() >= MOSTLY_FILLED


def _copies_where_filled(typed: TypedColumn, amounts: np.ndarray) -> bool:
    """As a refund does a price, though it is blank in most rows."""
    if typed.kind not in ("number", "date"):
        return False
    known = np.isfinite(typed.values)
    is_common = known.sum() >= max(FEWEST, FILLED_SHARE * len(amounts))
    return is_common and amount_leaks.is_near_copy(typed.values[known], amounts[known])


def _gives_amount_away(typed: TypedColumn, amounts: np.ndarray) -> bool:
    """The column is the label in other units, or bands that were cut from it."""
    if _is_measured(typed) and _copies_where_filled(typed, amounts):
        return True
    levels = pd.factorize(typed.values, use_na_sentinel=False)[0]
    sizes = np.bincount(levels)
    could_be_bands = 2 <= len(sizes) <= MOST_BANDS and np.sort(sizes)[-2] >= FEWEST
    return bool(could_be_bands and _ranges_are_apart(amounts, levels))


def _suspects(sample: Problem) -> list[int]:
    """The columns that nearly settle the label alone."""
    codes = sample.codes
    second_class = np.sort(np.bincount(codes, minlength=2))[-2]
    if second_class < FEWEST_FOR_A_COPY or len(codes) < FEWEST:
        return []
    if second_class < FEWEST:
        return [j for j, values in enumerate(sample.columns) if _renames_the_label(values, codes)]
    groups = np.arange(len(codes)) if sample.groups is None else sample.groups
    return [j for j, values in enumerate(sample.columns) if _gives_label_away(values, codes, groups)]


def _filled_for_one_class(typed: TypedColumn, problem: Problem) -> int | None:
    """The class, if any, outside which a column is blank, as a date of cancellation is for those who stay."""
    is_filled = typed.filled
    if is_filled.all():
        return None
    sizes = np.bincount(problem.codes)
    filled = np.bincount(problem.codes[is_filled], minlength=len(sizes))
    code = int(filled.argmax())
    inside, outside = filled[code], filled.sum() - filled[code]
    share_inside, share_outside = inside / sizes[code], outside / max(sizes.sum() - sizes[code], 1)
    if outside > STRAYS * inside or share_inside < max(FILLED_SHARE, FILLED_RATIO * share_outside):
        return None
    # One person's many rows are one piece of evidence, not many.
    repeats = 1 if problem.groups is None else filled.sum() / len(np.unique(problem.groups[is_filled]))
    chance = betainc(inside / repeats, outside / repeats + 1, sizes[code] / sizes.sum())  # a binomial's tail
    return code if chance < BY_CHANCE else None


def _renames_the_label(values: np.ndarray, codes: np.ndarray) -> bool:
    return np.array_equal(pd.factorize(values, use_na_sentinel=False)[0], pd.factorize(codes)[0])


def _gives_label_away(values: np.ndarray, codes: np.ndarray, groups: np.ndarray) -> bool:
    levels = pd.factorize(values, use_na_sentinel=False)[0]
    counts = np.zeros((levels.max() + 1, codes.max() + 1), dtype=int)
    np.add.at(counts, (levels, codes), 1)
    if _one_value_marks_a_class(counts):
        return True
    if values.dtype.kind == "f" and _ranges_are_apart(values, codes):
        return True
    if not _levels_settle_the_label(counts):
        return False
    # A value that only one group has says no more than which group a row is in.
    n_levels = len(counts)
    n_pairs = len(np.unique(groups * n_levels + levels))  # of a group and a value
    return n_pairs >= 2 * n_levels  # two groups for each value, on average


def _one_value_marks_a_class(counts: np.ndarray) -> bool:
    """Nearly a whole class has one value, such as 0 or missing, and nearly nobody else has it."""
    sizes = counts.sum(axis=0)
    inside = counts.max(axis=0)
    outside = counts.sum(axis=1)[counts.argmax(axis=0)] - inside
    others = sizes.sum() - sizes
    marked = (inside >= NEARLY_ALL * sizes) & (outside <= STRAYS * np.minimum(inside, others))
    weighty = (np.count_nonzero(sizes) == 2) | (sizes >= WEIGHTY * sizes.sum())
    return bool(np.any(marked & weighty & (np.minimum(sizes, others) >= FEWEST)))


def _ranges_are_apart(values: np.ndarray, codes: np.ndarray) -> bool:
    """The classes' ranges do not overlap, but for their tails."""
    samples = [values[(codes == c) & ~np.isnan(values)] for c in np.unique(codes)]
    if min(map(len, samples)) == 0 or sum(map(len, samples)) < MOSTLY_FILLED * len(codes):
        return False
    ranges = sorted(
        (np.quantile(s, TAIL, method="lower"), np.quantile(s, 1 - TAIL, method="higher")) for s in samples
    )
    return all(below[1] < above[0] for below, above in pairwise(ranges))


def _levels_settle_the_label(counts: np.ndarray) -> bool:
    """The values repeat often, and rows that share one nearly always share their label."""
    if len(counts) > counts.sum() / ROWS_PER_VALUE:
        return False
    errors = counts.sum() - counts.max(axis=1).sum()
    return bool(errors <= ERRORS_LEFT * (counts.sum() - counts.sum(axis=0).max()))
