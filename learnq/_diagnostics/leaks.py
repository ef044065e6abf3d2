"""Columns that look as if they were filled in after the label was known (chapter 11).

No calculation can prove a leak. These are the shapes that one usually takes.

A strong, honest measurement also has a range with one class in it, but nears it gradually. A rule, such as
"only the eligible can take part", leaves a step: right beside the range, the label is as mixed as anywhere.
"""

from collections.abc import Collection, Hashable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.ndimage import binary_dilation
from scipy.special import betainc

from learnq._diagnostics.residuals import ranks
from learnq._support.notes import Note, each, listed, warning
from learnq._tables.groups import design_effect, time_blocks
from learnq._tables.problem import Problem, sample

SAMPLE = 5000  # rows are enough to see a pattern this strong
FEWEST = 20  # rows, below which such patterns arise by chance
NEARLY_ALL = 0.98  # which leaves room for slips in the records
GIVES_AWAY = "gives the label away almost by itself"
COMMON = 0.15  # of a class's rows, that the value or range must hold
SLIPS = 0.02  # of the rate of exceptions outside it, which leaves room for slips in the records
STEP = 0.5  # of the rate of exceptions in all other rows, that the rows beside a range must have
BY_CHANCE = 1e-6  # small enough for a table of a thousand columns


def leak_notes(problem: Problem, known: Collection[Hashable] = ()) -> list[Note]:
    """A warning for each finding. The caller vouches that the `known` columns come before the label."""
    shapes, notes = leak_shapes(problem, known), []
    for finding in dict.fromkeys(shapes.values()):
        names = [name for name in shapes if shapes[name] == finding]
        remedy = "Check that it is known before the label is; if it is not, drop it."
        notes.append(warning(f"{each('Column', names)} {finding}, and may be a leak. {remedy}", names))
    return notes


def may_leak(problem: Problem, known: Collection[Hashable]) -> list[Hashable]:
    """Nobody need be asked about a table's only column, or about the date by which its rows are in order."""
    order = np.argsort(problem.rows if problem.times is None else problem.times)
    dates = [one for one in problem.typed if one.kind == "date"]
    timestamps = [one.column.name for one in dates if np.all(np.diff(one.values[order]) >= 0)]
    return [name for name in problem.names if len(problem.typed) > 1 and name not in (*known, *timestamps)]


def leak_shapes(problem: Problem, known: Collection[Hashable] = ()) -> dict[Hashable, str]:
    """What each suspect does to the label, in words that follow its name."""
    if problem.n_cases < FEWEST or not (names := may_leak(problem, known)):
        return {}
    cases = sample(problem, SAMPLE, 0).with_columns(names)
    return _of_classes(cases) if cases.amounts is None else _of_amounts(cases, cases.amounts)


def _of_classes(cases: Problem, gives_away: str = GIVES_AWAY) -> dict[Hashable, str]:
    findings = {
        name: gives_away if _gives_class_away(cases.columns[j], cases) else settled_finding(cases, j)
        for j, name in enumerate(cases.names)
    }
    return {name: finding for name, finding in findings.items() if finding}


def _gives_class_away(values: np.ndarray, cases: Problem) -> bool:
    levels, sizes = pd.factorize(values, use_na_sentinel=False)[0], np.bincount(cases.codes)
    counts = np.zeros((levels.max() + 1, len(sizes)), dtype=int)
    np.add.at(counts, (levels, cases.codes), 1)
    if np.sort(sizes)[-2] < FEWEST:  # then only an exact copy of the label is evidence
        return bool(np.sort(sizes)[-2] >= 5 and np.count_nonzero(counts) == len(counts) == len(sizes))
    # Rows that share a value share their label. That says little of a value that few people have.
    people = cases.groups if cases.groups is not None else np.arange(len(levels))
    is_shared = len(np.unique(people * len(counts) + levels)) >= 3 * len(counts)
    errors = len(levels) - counts.max(axis=1).sum()
    if is_shared and errors <= 0.01 * (len(levels) - sizes.max()):
        return True
    # Nearly a whole class has one value, such as 0, and nearly nobody else has it.
    inside = counts.max(axis=0)
    strays = counts.sum(axis=1)[counts.argmax(axis=0)] - inside
    is_marked = (inside >= NEARLY_ALL * sizes) & (strays <= np.minimum(inside, len(levels) - sizes) / 10)
    # Among many classes, a small one often has an honest trait of its own.
    is_weighty = (len(sizes) == 2) | (sizes >= len(levels) / 4)
    return bool(np.any(is_marked & is_weighty)) or _ranges_are_apart(values, cases.codes)


def _ranges_are_apart(values: np.ndarray, codes: np.ndarray) -> bool:
    """A number is nearly always filled in, and the classes' ranges do not overlap but for their tails."""
    if values.dtype.kind != "f" or np.isfinite(values).mean() < 0.9:
        return False
    by_class = pd.Series(values).groupby(codes)
    lows, highs = by_class.quantile(0.005, "lower"), by_class.quantile(0.995, "higher")
    order = np.argsort(lows.to_numpy())
    return bool(np.all(highs.to_numpy()[order][:-1] < lows.to_numpy()[order][1:]))


def _of_amounts(cases: Problem, amounts: np.ndarray) -> dict[Hashable, str]:
    columns = dict(zip(cases.names, cases.columns, strict=True))
    findings = {name: GIVES_AWAY for name, values in columns.items() if _gives_amount_away(values, amounts)}
    numbers = {name: v for name, v in columns.items() if v.dtype.kind == "f" and name not in findings}
    table = pd.DataFrame(numbers).replace([-np.inf, np.inf], np.nan)
    table = table.dropna(axis=1, thresh=int(0.9 * len(amounts))).dropna()
    findings |= dict.fromkeys(_formula_terms(table, amounts), "is part of an exact formula for the label")
    # An amount that is often the same, such as a claim of 0, is a label of two classes as well.
    usual = pd.Series(amounts).mode()[0]
    if not 0.1 <= np.mean(amounts == usual) < 1:
        return findings
    classes, codes = np.array([f"{usual:g}", f"not {usual:g}"]), (amounts != usual).astype(int)
    as_classes = replace(cases, amounts=None, classes=classes, codes=codes)
    return _of_classes(as_classes, f"gives away whether the label is {usual:g}") | findings


def _gives_amount_away(values: np.ndarray, amounts: np.ndarray) -> bool:
    """The column is bands that were cut from the label or, wherever it is filled in, a near copy of it."""
    levels = pd.factorize(values, use_na_sentinel=False)[0]
    sizes = np.sort(np.bincount(levels))
    if 2 <= len(sizes) <= FEWEST <= sizes[-2] and _ranges_are_apart(amounts, levels):
        return True
    filled = np.isfinite(values)
    if values.dtype.kind != "f" or filled.sum() < max(FEWEST, len(values) / 20):
        return False
    own, label = ranks(values[filled]), ranks(amounts[filled])
    is_monotone = abs(own @ label) > NEARLY_ALL * np.linalg.norm(own) * np.linalg.norm(label)
    # Among a few grades, an honest column is often equal to the label too.
    by_chance = np.mean(values == np.random.default_rng(0).permutation(amounts))
    return bool(is_monotone or (by_chance < 0.02 and np.mean((values == amounts)[filled]) > 0.25))


def _formula_terms(table: pd.DataFrame, amounts: np.ndarray) -> list[Hashable]:
    """The columns of which the label is an exact weighted sum or, in logarithms, a product or a ratio."""
    label = amounts[table.index]
    if not 2 <= table.shape[1] <= min(100, len(table) / 3) or len(table) < FEWEST:
        return []
    terms = _exact_terms(table, label)
    if not terms and label.min() > 0:
        terms = _exact_terms(np.log(table.loc[:, table.min() > 0]), np.log(label))
    return terms


def _exact_terms(table: pd.DataFrame, label: np.ndarray) -> list[Hashable]:
    """Regress the label on the columns. If that leaves no more than rounding, name those that took part."""
    both = np.column_stack([label, table])
    both = both / (np.abs(both).max(axis=0) + 1e-300)  # first, so that the squares cannot overflow
    both = (both - both.mean(axis=0)) / (both.std(axis=0) + 1e-12)
    coefficients = np.linalg.lstsq(both[:, 1:], both[:, 0], rcond=None)[0]
    error = np.std(both[:, 0] - both[:, 1:] @ coefficients)
    is_exact = error < 0.01 * np.ptp(np.quantile(both[:, 0], [0.25, 0.75]))
    return list(table.columns[is_exact & (np.abs(coefficients) > 0.01)])


def settled_finding(cases: Problem, column: int) -> str | None:
    """What the column does to the label, in words that follow its name."""
    typed, sizes = cases.typed[column], np.bincount(cases.codes)
    filled, levels = typed.filled, np.unique(typed.values, return_inverse=True)[1]
    is_ordered = typed.values.dtype.kind == "f" and levels.max() > 1
    # Among several classes, a small region is often one class's honest trait.
    fewest = np.maximum(COMMON * sizes, len(levels) / 4 * (len(sizes) > 2))
    for code, name in enumerate(cases.classes):
        is_other = cases.codes != code
        # As a date of cancellation is. Honest blanks are seldom so one-sided, so more slips are allowed.
        is_one_sided = filled[~is_other].mean() >= max(0.05, 30 * filled[is_other].mean())
        if is_one_sided and _settles(filled, is_other, cases, 5 * SLIPS):
            return f"is hardly ever filled in outside the class {listed([name])}, so it gives the label away"
        if sizes[code] < fewest[code] or typed.remark == "counter":
            continue
        regions = {"missing": ~filled, "values": _pure_values(levels, is_other, is_ordered) & filled}
        if is_ordered and filled.any():
            regions["range"] = filled.copy()
            regions["range"][filled] = _purest_range(levels[filled], is_other[filled])
        for where, inside in regions.items():
            if inside.sum() >= fewest[code] and _settles(inside, is_other, cases, SLIPS):
                cells = cases.given.iloc[inside, column].iloc[np.unique(levels[inside], True)[1]]
                ends = f"from {cells.iloc[0]} to {cells.iloc[-1]}"
                value = ends if where == "range" and len(cells) > 1 else listed(cells, 3)
                rows = f"{inside.mean():.0%} of the rows, all or nearly all of the class {listed([name])}"
                return f"settles the label where it is {where if where == 'missing' else value} ({rows})"
    return None


def _settles(inside: np.ndarray, is_other: np.ndarray, cases: Problem, slips: float) -> bool:
    if inside.all() or is_other[inside].mean() > slips * is_other[~inside].mean():
        return False
    # A label that drifts stays the same for a spell, and so does any column that drifts.
    blocks = [] if cases.times is None else time_blocks(cases.times)
    if any(len(np.unique(block[inside])) < (block.max() + 1) / 4 for block in blocks):
        return False
    repeats = design_effect(cases.codes, cases.groups)  # one person's many rows are one piece of evidence
    n_own, n_others = np.bincount(is_other[inside], minlength=2) / repeats
    return bool(betainc(n_own, n_others + 1, 1 - is_other.mean()) < BY_CHANCE)  # a binomial's tail


def _pure_values(levels: np.ndarray, is_other: np.ndarray, is_ordered: bool) -> np.ndarray:
    """The rows of values that have almost no exceptions, where several were to be expected."""
    sizes = np.bincount(levels)
    expected = sizes * is_other.mean()
    is_pure = (expected >= 7) & (np.bincount(levels, is_other) <= SLIPS * expected)
    inside, beside = is_pure[levels], (binary_dilation(is_pure, iterations=10) & ~is_pure)[levels]
    if not is_ordered or not beside.any():
        return inside
    # Numbers must be heaps amid rare values of all classes, as when one class's blanks were given means.
    return inside & (np.median(sizes) <= 2) & (is_other[beside].mean() >= STEP * is_other[~inside].mean())


def _purest_range(levels: np.ndarray, is_other: np.ndarray) -> np.ndarray:
    """The rows of the run of values that is most nearly of one class, if it ends in a step."""
    sizes, others = np.bincount(levels), np.bincount(levels, is_other)
    # The maximum subarray: each row adds a little, and each exception takes away 1.
    totals = np.cumsum(np.append(0, is_other.mean() * sizes / 10 - others))
    stop = int(np.argmax(totals - np.minimum.accumulate(totals)))
    start = int(np.argmin(totals[: stop + 1]))
    inside = (start <= levels) & (levels < stop)
    # Where the class is hardly found outside the range, the column simply separates the classes.
    n_beside = min(inside.sum(), np.sum(~inside & ~is_other)) / 4
    if n_beside < 10:
        return np.zeros_like(inside)
    sides = np.arange(start)[::-1], np.arange(stop, len(sizes))
    beside = np.concatenate([side[np.cumsum(sizes[side]) - sizes[side] < n_beside] for side in sides])
    rate_beside = others[beside].sum() / sizes[beside].sum()
    return inside & (rate_beside >= max(STEP * is_other[~inside].mean(), 10 / n_beside))
