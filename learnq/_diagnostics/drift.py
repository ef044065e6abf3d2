"""Rows in an order along which both the label and the columns drift (chapter 9)."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from learnq._diagnostics.proposal import Cause, Proposal, regrouped
from learnq._diagnostics.residuals import (
    BEYOND_CHANCE,
    centred_label,
    means_by,
    n_waves,
    ranks,
    residuals,
    some_rows,
)
from learnq._support.notes import listed
from learnq._tables.groups import cut_by_time
from learnq._tables.problem import Problem
from learnq._tables.typed import TypedColumn

LAGS = 10  # rows that count as a row's neighbours, so that a slow, faint drift adds up
FEW_VALUES = 10  # a column of so few numbers is sorted by as a category is
MOST_CLOCKS = 3  # columns tried as the time


def propose_time(problem: Problem, leaks: Collection[Hashable]) -> Iterator[Proposal]:
    """The first of the clocks, or else the rows' own order, along which the table drifts."""
    if problem.times is not None:
        return
    columns = sorted((*problem.typed, *problem.dropped), key=lambda one: one.kind != "date")
    clocks: list[TypedColumn | None] = [one for one in columns if _is_clock(one)]
    del clocks[MOST_CLOCKS:]
    # The cases of a table of counts have no order, and whoever names groups has said what the order means.
    if problem.counts is None and not problem.has_named_groups:
        clocks.append(None)
    rows = some_rows(problem)  # in random order, since equal times have none
    for clock in clocks:
        values, names = (problem.rows, ()) if clock is None else (clock.values, (clock.column.name,))
        ordered = problem.with_rows(rows[np.argsort(values[rows], kind="stable")])
        # Later rows that all have one label leave nothing to forecast.
        if np.ptp(ordered.targets[len(rows) // 2 :]) > 0 and _drifts(ordered, leaks):
            times = pd.factorize(values, sort=True)[0].clip(0)  # a row without a time only trains
            is_date = clock is not None and clock.kind == "date"
            cause = Cause("time", names, f"later rows by {listed(names)}" if names else "later rows")
            forward = replace(problem, times=times, parts=None)
            yield Proposal(cause, forward, () if is_date else _blocks(problem, times, ordered))
            return


def _is_clock(column: TypedColumn) -> bool:
    """A date, a counter of the rows, or evenly spaced numbers with as many rows each, as a panel's years."""
    if column.kind == "number" and n_waves(column.values) > FEW_VALUES:
        return bool(np.ptp(np.diff(np.unique(column.values))) == 0)
    return column.remark == "counter" or (column.kind == "date" and column.filled.mean() > 0.9)


def _drifts(ordered: Problem, leaks: Collection[Hashable]) -> bool:
    """Are neighbours alike in their label by more than the columns explain, and the other way round?"""
    label, runs, groups = centred_label(ordered), _sorted_runs(ordered), _groups(ordered)
    # Sorting by the label or by categories puts like labels together too, but leaves no pattern in each run.
    if not _neighbours_agree(label - means_by(label, runs), groups):
        return False
    left = residuals(ordered, leaks)
    if not _neighbours_agree(left - means_by(left, runs), groups):
        return False
    columns = (ranks(values)[:, None] for values in ordered.columns)
    return any(_neighbours_agree(rank - means_by(rank, ordered.codes), groups) for rank in columns)


def _neighbours_agree(centred: np.ndarray, groups: np.ndarray) -> bool:
    """Is the autocorrelation beyond chance? Neighbours in one group share a fold, and so do not count."""
    products = np.zeros(len(centred))  # of each row with its neighbours
    for lag in range(1, LAGS + 1):
        products[lag:] += (centred[lag:] * centred[:-lag]).sum(axis=1) * (groups[lag:] != groups[:-lag])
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


def _blocks(problem: Problem, times: np.ndarray, ordered: Problem) -> tuple[Problem, ...]:
    """Sham blocks and real blocks of rows as groups, for a second opinion on an order that may not be time.

    Forward folds can fail for no fault of the rows. Along a sorted measurement they must extrapolate, which
    short blocks need not. Where batches were sorted by the label, they meet the wrong shares of the classes,
    and so do blocks. The sham blocks have those same shares, but of rows from anywhere in the table.
    """
    same_run = np.diff(_sorted_runs(ordered)) == 0
    numbers = [one.values for one in ordered.typed if one.kind == "number" and not one.remark]
    steps = (np.diff(values)[same_run] for values in numbers)
    n_blocks = 60 if any(np.any(step > 0) != np.any(step < 0) for step in steps) else 20
    # A group goes with its first row, so that none is parted.
    _, firsts, groups = np.unique(_groups(problem), return_index=True, return_inverse=True)
    blocks = pd.Series(cut_by_time(times[firsts], np.arange(1, n_blocks) / n_blocks))
    sham = blocks.groupby(problem.codes[firsts]).transform(np.random.default_rng(0).permutation)
    splits = [regrouped(problem, one.to_numpy()[groups]) for one in (sham, blocks)]
    return tuple(filter(None, splits)) if all(splits) else ()


def _groups(problem: Problem) -> np.ndarray:
    return np.arange(len(problem.codes)) if problem.groups is None else problem.groups
