"""Rows in an order along which both the label and the columns drift (chapter 9)."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from learnq._diagnostics.proposal import Cause, Proposal, regrouped
from learnq._diagnostics.residuals import BEYOND_CHANCE, SAMPLE, centred_label, means_by, ranks, residuals
from learnq._support.notes import listed
from learnq._tables.groups import time_blocks
from learnq._tables.problem import Problem
from learnq._tables.sampling import draw
from learnq._tables.typed import TypedColumn

LAGS = 10  # rows that count as a row's neighbours, so that a slow, faint drift adds up
FEW_VALUES = 10  # a column of so few numbers is sorted by as a category is
MOST_CLOCKS = 3  # columns tried as the time


def propose_time(problem: Problem, aside: Collection[Hashable]) -> Iterator[Proposal]:
    if problem.times is not None:
        return
    clocks = [one for one in (*problem.typed, *problem.dropped) if _is_clock(one)]
    clocks = sorted(clocks, key=lambda one: one.kind != "date")[:MOST_CLOCKS]
    for clock in [*clocks, None]:
        values = problem.rows if clock is None else clock.values
        times = pd.factorize(values, sort=True)[0].clip(0)  # a row without a time only trains
        rows, _ = draw(problem, np.arange(len(times)), SAMPLE, 0)
        rows = np.random.default_rng(0).permutation(rows)  # equal times have no order
        ordered = problem.with_rows(rows[np.argsort(times[rows], kind="stable")])
        names = () if clock is None else (clock.column.name,)
        is_date = clock is not None and clock.kind == "date"
        if not _drifts(ordered, aside) or (clock is None and problem.counts is not None):
            continue
        cause = Cause("time", names, f"later rows, by {listed(names)}" if names else "later rows")
        forward = replace(problem, times=times, parts=None)
        if is_date or not _is_sorted_by_a_measurement(ordered):
            yield Proposal(cause, forward)
            return
        # Forward folds would have to reach beyond the values seen, and might fail for that. Blocks need not.
        for blocks in time_blocks(times):
            if (blocked := regrouped(replace(problem, groups=None), blocks)) is not None:
                yield Proposal(cause, forward, blocked)
                return


def _is_clock(column: TypedColumn) -> bool:
    """A date, a counter of the rows, or evenly spaced numbers with as many rows each, as a panel's years."""
    if column.kind == "date":
        return bool(column.filled.mean() > 0.9 and column.remark is None)
    if column.kind != "number" or column.remark is not None or not column.filled.all():
        return column.remark == "counter"
    values, sizes = np.unique(column.values, return_counts=True)
    steps = np.diff(values)
    return bool(len(values) > FEW_VALUES and np.ptp(sizes) == 0 and np.ptp(steps) < steps.min() / 2)


def _drifts(ordered: Problem, aside: Collection[Hashable]) -> bool:
    """Are neighbours alike in their label by more than the columns explain, and the other way round?"""
    groups = ordered.rows if ordered.groups is None else ordered.groups
    label, runs = centred_label(ordered), _sorted_runs(ordered)
    # Sorting by the label or by categories puts like labels together too, but leaves no pattern in each run.
    if not _neighbours_agree(label - means_by(label, runs), groups):
        return False
    left = residuals(ordered, aside)
    if not _neighbours_agree(left - means_by(left, runs), groups):
        return False
    columns = (ranks(values)[:, None] for values in ordered.columns)
    return any(_neighbours_agree(rank - means_by(rank, ordered.codes), groups) for rank in columns)


def _neighbours_agree(centred: np.ndarray, groups: np.ndarray) -> bool:
    """Is the autocorrelation beyond chance? Neighbours in one group share a fold, and so do not count."""
    by_lag = [
        (centred[lag:] * centred[:-lag]).sum(axis=1)[groups[lag:] != groups[:-lag]]
        for lag in range(1, LAGS + 1)
    ]
    products = np.concatenate(by_lag)
    return bool(products.sum() > BEYOND_CHANCE * np.linalg.norm(products) + 1e-9)


def _sorted_runs(ordered: Problem) -> np.ndarray:
    """Number the runs that sorting has made, whichever of the label and the categories it went by."""
    keys = [v for v in ordered.columns if v.dtype.kind != "f" or len(pd.unique(v)) <= FEW_VALUES]
    runs = np.zeros(len(ordered.codes), dtype=int)
    for key in 3 * [ordered.codes, *keys]:  # a table is seldom sorted more than three deep
        finer = pd.factorize(runs * (len(key) + 1) + pd.factorize(key)[0])[0]
        if np.all(np.diff(finer) >= 0) and finer[-1] < len(key) / 3:  # any column makes runs of one row
            runs = finer
    return runs


def _is_sorted_by_a_measurement(ordered: Problem) -> bool:
    """Does some number other than a counter only rise, or only fall, within each run?"""
    same_run = np.diff(_sorted_runs(ordered)) == 0
    numbers = (one.values for one in ordered.typed if one.kind == "number" and one.remark is None)
    steps = (np.diff(values)[same_run] for values in numbers)
    return any(np.any(step > 0) != np.any(step < 0) for step in steps)
