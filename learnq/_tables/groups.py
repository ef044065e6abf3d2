"""Rows that belong together, and how much less they teach than independent rows (chapter 9)."""

from typing import Any

import numpy as np
import pandas as pd

from learnq._support.notes import Note, counted, quoted_cells
from learnq._tables.columns import Column, holds_numbers
from learnq._tables.labels import class_shares
from learnq._tables.parsing import Ambiguous, parse

# Longer blocks share less with their neighbours, but it takes several to show how much they vary.
TIME_BLOCKS, FEWEST_BLOCKS = 20, 5


def time_ranks(time: pd.Series) -> tuple[np.ndarray, list[Note]]:
    """0 for the earliest time, 1 for the next, and so on. Notes on how the times were read come too."""
    moments, notes = _as_moments(time)
    ranks = pd.factorize(moments, sort=True)[0]
    if ranks.min() < 0:
        found = f"is missing or unreadable in {counted(np.sum(ranks < 0), 'row')}"
        raise ValueError(f"The time in {time.name!r} {found}. Give every row a time, or drop those rows.")
    if ranks.max() == 0:
        raise ValueError(f"All rows have the same time in {time.name!r}. Supply several, or omit time.")
    return ranks, notes


def _as_moments(time: pd.Series) -> tuple[np.ndarray, list[Note]]:
    if getattr(time.dtype, "ordered", False):
        return np.where(time.isna(), np.nan, time.cat.codes), []
    if time.dtype == "category":
        time = time.astype(object).infer_objects()
    if holds_numbers(time):
        return Column.of_numbers(time).read(time), []
    remedy = "Convert it to dates with pandas.to_datetime, to numbers, or to an ordered category."
    try:
        parsed, notes = parse(time)
    except Ambiguous as ambiguity:
        raise ValueError(f"The time cannot be read: {ambiguity.cause}. {remedy}") from None
    if parsed is not None:
        return Column.of_numbers(parsed.values).read(parsed.values), notes
    # Months and quarters, such as 2024-03 and 2024Q1, are in order as they are written.
    if time.astype(str).str.fullmatch(r"\d{4}(?:[-/]\d\d|[- ]?(?:Q\d|W\d\d))").all():
        return time.astype(str).str.replace(r"\D", "", regex=True).to_numpy(dtype=float), notes
    raise ValueError(f"The time in {time.name!r} is text, such as {quoted_cells(time, 1)}. {remedy}")


def group_codes(groups: pd.Series) -> np.ndarray:
    codes = pd.factorize(groups)[0]
    if codes.min() < 0:
        raise ValueError(f"The groups in {groups.name!r} have missing values. Give every row a group.")
    if codes.max() == 0:
        raise ValueError(f"All rows are in one group of {groups.name!r}. Supply several, or omit groups.")
    return codes


def design_effect(codes: np.ndarray, groups: np.ndarray | None, counts: np.ndarray | None = None) -> float:
    """How many cases it takes to learn as much about the label as from one independent case.

    It is 1 if the labels in a group are independent, and the groups' mean size if they always agree.
    `counts` says how many cases each row stands for.
    """
    if groups is None:
        return 1.0
    cases = np.ones(len(codes)) if counts is None else counts
    residuals = [(codes == c) - share for c, share in enumerate(class_shares(codes, counts))]
    together = sum((np.bincount(groups, cases * residual) ** 2).sum() for residual in residuals)
    apart = sum((cases * residual**2).sum() for residual in residuals)
    return float(np.clip(together / max(apart, 1e-9), 1, cases.sum() / len(np.unique(groups))))


def cut_by_time(times: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Number the stretches that begin after about these shares of the rows. Equal times stay together."""
    ordered = np.sort(times)
    starts = np.flatnonzero(ordered[1:] > ordered[:-1]) + 1
    if len(starts) == 0:
        return np.zeros(len(times), dtype=int)
    nearest = np.searchsorted((starts[1:] + starts[:-1]) / 2, shares * len(times))
    return np.searchsorted(ordered[starts[np.unique(nearest)]], times, side="right")


def time_blocks(times: np.ndarray) -> list[np.ndarray]:
    """Neighbours in time as groups. The list is empty if there are too few different times for that."""
    blocks = cut_by_time(times, np.arange(1, TIME_BLOCKS) / TIME_BLOCKS)
    return [blocks] if blocks.max() + 1 >= FEWEST_BLOCKS else []


def likest_groups(groups: Any, times: np.ndarray, codes: np.ndarray, train: np.ndarray) -> np.ndarray | None:
    """The groups, or blocks of time: whichever hold training rows whose labels are more alike."""
    choices = [] if groups is None else [groups]
    for blocks in time_blocks(times[train]):
        choices.append(np.zeros(len(times), dtype=int))
        choices[-1][train] = blocks
    return max(choices, key=lambda choice: design_effect(codes[train], choice[train]), default=None)
