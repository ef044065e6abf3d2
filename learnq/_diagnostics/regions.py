"""A common value or range of one column within which the label is settled (chapter 11).

A strong, honest measurement also has a range with one class in it, but nears it gradually. A rule, such as
"only the eligible can take part", leaves a step: right beside the range, the label is as mixed as anywhere.
"""

import numpy as np
from scipy.ndimage import binary_dilation
from scipy.special import betainc

from learnq._support.notes import listed
from learnq._tables.groups import design_effect, time_blocks
from learnq._tables.problem import Problem

COMMON = 0.15  # of a class's rows, that the value or range must hold
SLIPS = 0.02  # of the rate of exceptions outside it, which leaves room for slips in the records
STEP = 0.5  # of the rate of exceptions in all other rows, that the rows beside a range must have
BY_CHANCE = 1e-6  # small enough for a table of a thousand columns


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
