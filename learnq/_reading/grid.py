"""A file as a rectangle of cells, before the table in it has been found."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from learnq._tables.frames import as_shown
from learnq._tables.parsing.notation import PADDING, TEXT

# Beyond these, an ordinary computer runs out of memory, or takes too long. `read_table` states them.
MAX_BYTES, MAX_COLUMNS, MAX_CELLS = 2_000_000_000, 10_000, 200_000_000
SAMPLE_ROWS = 200  # enough to get past any titles, and show how the table is written


@dataclass(frozen=True)
class Grid:
    cells: pd.DataFrame  # indexed by the row's number in a spreadsheet, with "" for an empty cell
    widths: pd.Series  # how many cells each row had, before short rows were padded
    separator: str = ""  # there is none in a workbook
    quoted: bool = False  # do its rows begin with a quote?


def as_text(column: pd.Series) -> pd.Series:
    """A column's cells as a spreadsheet shows them."""
    text = column if column.dtype == TEXT else column.astype(object).map(as_shown).astype(TEXT)
    return text.str.strip(PADDING)


def filled(cells: pd.DataFrame) -> np.ndarray:
    """Which rows have anything in them? Most show it in the first column."""
    used = np.zeros(len(cells), dtype=bool)
    for _, column in cells.items():
        used[~used] = (as_text(column[~used] if used.any() else column) != "").to_numpy(dtype=bool)
    return used


def check_size(size: int = 0, rows: int = 0, columns: int = 0) -> None:
    found = {"bytes, unpacked": size, "columns": columns, "cells": rows * columns}
    for (what, number), limit in zip(found.items(), (MAX_BYTES, MAX_COLUMNS, MAX_CELLS), strict=True):
        if number > limit:
            raise ValueError(f"the table is beyond the limit of {limit:,} {what}; save a part of it")
