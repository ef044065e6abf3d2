"""What all ways of writing values share: what counts as missing, and how to search many cells at once.

Each notation reads a column's different cells once, and spreads their values over the rows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from learnq._support.notes import quoted_cells
from learnq._tables.frames import as_shown, factorize

# Arrow keeps a column of text in one block of memory, and searches it without a Python loop.
TEXT = pd.ArrowDtype(pa.string())
PADDING = " \t\r\n\0\x1a\u00a0\u2009\u200b\u202f\u3000\ufeff"
ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
MISSING = {"", "?", "NA", "na", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "NULL", "null", "<NA>", "NaT"}
# These are missing too among values, but real categories among words.
NO_VALUE = r"(?i)none|missing|unknown|n\.a\.|[-–—.]{1,2}"


class Ambiguous(ValueError):
    """A column that can be read in two ways. The remedy is for a file."""

    def __init__(self, cells: pd.Series, choice: str, remedy: str) -> None:
        self.cause = f"{quoted_cells(cells[:1])} in column {cells.name!r} may have {choice}"
        super().__init__(f"{self.cause}; {remedy}")


@dataclass(frozen=True)
class Context:
    """What is known of a column's source. The defaults suit a DataFrame."""

    columns: Sequence[pd.Series] = ()  # the whole table, consulted only about an ambiguous column
    decimal: str | None = None  # the user's choice, as is `dayfirst`
    dayfirst: bool | None = None
    separator: str | None = None  # of a file, whose habits it hints at: "" for a workbook
    _shown: dict[Callable, set] = field(default_factory=dict, init=False)

    def shown(self, by: Callable[[pd.Series], set]) -> set:
        """All that the columns of text show. They are searched once, however many columns ask."""
        if by not in self._shown:
            texts = (distinct(column)[1] for column in self.columns if column.dtype.kind in "OU")
            self._shown[by] = set().union(*map(by, texts))
        return self._shown[by]


class Notation:
    """One way of writing values.

    A notation for numbers, dates or times also says which cells would `suit` it, and which are so `standard`
    that their reading needs no example. Its `fit` decides the details, and gives the remedy for any guess.
    """

    kind: str  # "number", "date", "time" or "label"
    standard: str

    def read(self, column: pd.Series) -> pd.Series:
        """The column's values, missing where a cell is not written in this way."""
        codes, cells = distinct(column)
        return spread(self.convert(cells), codes, column)

    def convert(self, cells: pd.Series) -> pd.Series:
        """The values of those cells that can be read, under the same index."""
        raise NotImplementedError


@dataclass(frozen=True)
class Parsed:
    """A column of text, once it has been read."""

    notation: Notation
    values: pd.Series


def distinct(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Each row's position among the column's different cells, and those as trimmed text, to be read once."""
    if column.dtype == TEXT:
        codes, levels = pd.factorize(column)
    else:
        codes, levels = factorize(column)
        levels = levels.map(_with_exponent)
    return codes, pd.Series(levels, dtype=TEXT, name=column.name).str.strip(PADDING)


def _with_exponent(cell: object) -> str:
    """A true number among text takes an exponent, since 1.234e0 cannot be mistaken for 1,234."""
    text = as_shown(cell)
    is_fraction = isinstance(cell, float | Decimal) and "." in text and "e" not in text.lower()
    return f"{text}e0" if is_fraction else text


def spread(values: pd.Series, codes: np.ndarray, column: pd.Series) -> pd.Series:
    """From the values of the different cells to those of the column's rows."""
    every = values.reindex(range(codes.max(initial=-1) + 1)).array
    return pd.Series(every.take(codes, allow_fill=True), column.index, name=column.name)


MISSING |= ERRORS | {r"\N"}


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
