"""Rows that stand for more than themselves: counts of cases, and sampling weights (chapter 14).

A count of 300 is 300 independent cases, which narrow the interval. A weight of 300 is one case that
represents 300 in the population, which does not.
"""

import numpy as np
import pandas as pd

from learnq._support.notes import Note, counted, quoted_cells, warning

MOST_CASES = 10**15  # a float holds every whole number up to here


def checked_counts(column: pd.Series) -> np.ndarray:
    counts = _non_negative(column, "count", "a whole number of 0 or more")
    remedy = "Counts are whole numbers. If these are sampling weights, pass sample_weight= (--weights)."
    _refuse_rows(column, counts != np.round(counts), "count", remedy)
    if counts.sum() > MOST_CASES:
        raise ValueError(f"The counts in {column.name!r} add up to over {MOST_CASES:g}. Check the column.")
    return counts.astype(np.int64)


def checked_weights(column: pd.Series) -> np.ndarray:
    """Only the weights' ratios matter, so they are scaled to make the largest 1."""
    weights = _non_negative(column, "weight", "a finite number of 0 or more")
    return weights / weights.max()


def weight_notes(name: object, weights: np.ndarray) -> list[Note]:
    """Warn where the heaviest 1% of the rows hold over a third of the weight."""
    n_few = int(np.ceil(len(weights) / 100))
    share = np.sort(weights)[-n_few:].sum() / weights.sum()
    effective = weights.sum() ** 2 / np.sum(weights**2)  # Kish's effective sample size
    text = f"A few weights decide the result: {share:.0%} of {name!r} is on {counted(n_few, 'row')}, so the "
    text += f"{len(weights):,} rows are worth about {effective:,.0f}. Check those weights, or trim them."
    return [warning(text)] if share >= 1 / 3 and len(weights) >= 30 else []


def _non_negative(column: pd.Series, noun: str, allowed: str) -> np.ndarray:
    numbers = pd.to_numeric(column.astype(object), errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    _refuse_rows(column, ~np.isfinite(numbers) | (numbers < 0), noun, f"Make it {allowed}, or drop the row.")
    if not numbers.any():
        raise ValueError(f"Every {noun} in {column.name!r} is 0, so no case is left. Check the column.")
    return numbers


def _refuse_rows(column: pd.Series, is_bad: np.ndarray, noun: str, remedy: str) -> None:
    if len(bad := np.flatnonzero(is_bad)):
        cell = column.iloc[bad[:1]]
        shown = "missing" if cell.isna().all() else quoted_cells(cell.astype(str))
        where = f"row {bad[0] + 1:,} (counting from 1; its index is {cell.index[0]})"
        others = f", and {counted(len(bad) - 1, 'more row')} cannot be used" if len(bad) > 1 else ""
        raise ValueError(f"The {noun} in {column.name!r} is {shown} in {where}{others}. {remedy}")


def deal(counts: np.ndarray, n_parts: int, seed: int | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Deal each row's cases at random into parts, as a shuffle of the written-out table would.

    For each share that is not empty, return its row, its part and its count.
    """
    shares = np.random.default_rng(seed).multinomial(counts, np.full(n_parts, 1 / n_parts))
    rows, parts = np.nonzero(shares)
    return rows, parts, shares[rows, parts]
