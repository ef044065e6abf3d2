"""Cells of text: what counts as missing, and how to search many at once."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# Arrow keeps a column of text in one block of memory, and searches it without a Python loop.
TEXT = pd.ArrowDtype(pa.string())
PADDING = " \t\r\n\0\x1a\u00a0\u2009\u200b\u202f\u3000\ufeff"
ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
MISSING = {"", "?", "NA", "na", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "NULL", "null", "<NA>", "NaT"}
MISSING |= ERRORS | {r"\N"}
# These are missing too among values, but real categories among words.
NO_VALUE = r"(?i)none|missing|unknown|n\.a\.|[-–—.]{1,2}"


def matches(cells: pd.Series, pattern: str) -> np.ndarray:
    """Which cells are, from end to end, an instance of the pattern?"""
    return np.asarray(pc.match_substring_regex(pa.array(cells), f"^(?:{pattern})$"), dtype=bool)


def all_match(cells: pd.Series, pattern: str) -> bool:
    """The same as `matches(...).all()`. One search of the cells, joined together, is three times as quick."""
    together = pa.ListArray.from_arrays([0, len(cells)], pa.table([cells], ["cells"])[0].combine_chunks())
    return bool(matches(pc.binary_join(together, "\r\x1e"), rf"(?:{pattern})(?:\r\x1e(?:{pattern}))*")[0])


def swap(cells: pd.Series, pattern: str, replacement: str) -> pd.Series:
    return cells.str.replace(pattern, replacement, regex=True)


def fields(cells: pd.Series, pattern: str) -> pd.DataFrame:
    """A row for each cell that matches the pattern, and a column for each of its named groups."""
    return cells[matches(cells, pattern)].str.extract(f"^(?:{pattern})$")


def cast(cells: pd.Series, kind: str = "float64") -> pd.Series:
    """Arrow's own reading of text that is written as a program writes it. Any other raises ArrowInvalid."""
    return pd.Series(np.asarray(pc.cast(pa.array(cells), kind)), cells.index, copy=True)
