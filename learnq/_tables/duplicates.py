"""Rows that are copies of one another.

A copy in the training rows gives away the label of its duplicate in the test rows. But identical rows are
normal in a table of categories, so they count as copies only where chance cannot explain them.
"""

import numpy as np
import pandas as pd
from scipy.special import gammainc

from learnq._tables.columns import LARGEST
from learnq._tables.typed import is_identifier

CHANCE = 0.01  # a repeat that is less likely than this is suspect
AGREEMENT = 0.9  # real copies share their label; different cases that look alike often do not
WIDESPREAD = 0.2  # of the rows: so many copies were made on purpose


def copy_groups(columns: list[np.ndarray], codes: np.ndarray) -> np.ndarray | None:
    """A number for each row that only its copies share, or None if no row is a copy."""
    n_rows = len(codes)
    columns = [values for values in columns if not is_identifier(values)]
    # A column that never repeats, such as the time of loading, can hide copies in all the others.
    repeating = [values for values in columns if _n_pairs(values) > 0]
    is_partial = len(repeating) < len(columns)
    if not repeating or (patterns := row_patterns(repeating)).max() + 1 == n_rows:
        return None
    # Rows that agree in a column agree in the same thing in other units too, and that is no coincidence.
    columns = list({_order_of(values): values for values in repeating}.values())
    numbers = [values for values in columns if values.dtype.kind == "f"]
    # Too few columns cannot tell cases apart, and too few different rows are a list of types.
    can_identify = len(numbers) > 1 or (not is_partial and (len(numbers) == 1 or len(columns) > 2))
    if not can_identify or patterns.max() + 1 < (10 if len(numbers) > 1 else 30):
        return None

    copies = np.bincount(patterns)[patterns]
    # Different cases share a standard entry: one that is very common, or has every number blank or 0.
    most = max(n_rows / 10, 10) if len(columns) > 1 else min(max(n_rows / 10, 10), 10 * np.median(copies))
    is_blank = np.all([np.isnan(values) | (values == 0) for values in numbers], axis=0) & bool(numbers)
    repeated = np.flatnonzero((copies > 1) & (copies <= most) & ~is_blank)
    # If the columns were independent, a row's twins would be Poisson, with a mean of N x its values' shares.
    expected = n_rows * np.prod([_shares(values, repeated, copies[repeated]) for values in columns], axis=0)
    chance = np.where((expected < 1) & (len(columns) > 1), gammainc(copies[repeated] - 1, expected), expected)
    if np.sum(chance < CHANCE) > WIDESPREAD * n_rows:
        # Where copying is so common, it also explains the repeats that chance could have made.
        suspects = repeated[chance < CHANCE]
        copied = repeated[copies[repeated] <= copies[suspects].max()]
    else:  # among so many rows, a few unlikely things are bound to happen
        suspects = copied = repeated[(expected < CHANCE / n_rows) & (not is_partial)]
    # Where one class is far the commonest, unrelated rows mostly agree too.
    enough = max(AGREEMENT, (1 + _n_pairs(codes) / n_rows**2) / 2)
    pairs = _n_pairs(patterns[suspects])
    if pairs == 0 or _n_pairs(patterns[suspects] * (codes.max() + 1) + codes[suspects]) < enough * pairs:
        return None
    groups = np.arange(n_rows) + n_rows  # a number of its own for each row, which no pattern has
    groups[copied] = patterns[copied]
    return pd.factorize(groups)[0]


def row_patterns(columns: list[np.ndarray]) -> np.ndarray:
    """The same number for rows that agree in every column."""
    patterns = np.zeros(len(columns[0]), dtype=np.int64)
    for values in columns:
        levels = pd.factorize(values)[0] + 1
        patterns = pd.factorize(patterns * (levels.max() + 1) + levels)[0]
        if patterns.max() + 1 == len(patterns):
            break
    return patterns


def _order_of(values: np.ndarray) -> bytes:
    """The same for columns that say the same thing, even if one falls where the other rises."""
    ranks = pd.factorize(values, sort=values.dtype.kind == "f")[0] + 1  # 0 for a missing value
    return min(ranks.tobytes(), np.where(ranks > 0, ranks.max() + 1 - ranks, 0).tobytes())


def _shares(values: np.ndarray, rows: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """How common each of these rows' values is among all other rows."""
    levels, distinct = pd.factorize(values, use_na_sentinel=False)
    others = np.bincount(levels)[levels[rows]] - copies
    # A value that nobody else has is rarer still if the column's numbers have many digits.
    steps = np.diff(np.sort(distinct[np.abs(distinct) < LARGEST])) if values.dtype.kind == "f" else np.ones(0)
    coarseness = steps.min() / np.median(steps) if len(steps) else 1
    return (others + max(coarseness, 1e-12) / 2) / len(values)


def _n_pairs(values: np.ndarray) -> float:
    """The ordered pairs of rows that have the same value."""
    sizes = np.unique(values, return_counts=True)[1]
    return float(sizes @ (sizes - 1))
