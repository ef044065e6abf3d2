"""Is a column of text really numbers, dates or times? Decide, read it, and note what that changed."""

import re

import numpy as np
import pandas as pd

from learnq._support.notes import Note, counted, quoted_cells, warning
from learnq._tables.parsing import dates, numbers
from learnq._tables.parsing.labels import AS_IT_IS, missing_notes
from learnq._tables.parsing.notation import (
    MISSING,
    NO_VALUE,
    TEXT,
    Context,
    Notation,
    Parsed,
    all_match,
    cast,
    distinct,
    matches,
    spread,
)

CLEAR_MAJORITY = 0.8  # with fewer values than this, the other cells are not typing errors
SHORT_SCALE = 12  # the most points on a scale such as 0, 1, 2, 3+


def parse(column: pd.Series, context: Context | None = None) -> tuple[Parsed | None, list[Note]]:
    """The column as values, or None if it is plain text, and notes on that. May raise `Ambiguous`."""
    context, name = context or Context(), column.name
    if column.dtype == TEXT and (quick := _parse_plain(column, context)):
        return quick
    codes, written = distinct(column)
    sizes = pd.Series(np.bincount(codes[codes >= 0], minlength=len(written)))
    marked = written.isin(MISSING).to_numpy(dtype=bool)
    cells = written[~marked & ~matches(written, NO_VALUE)]
    n_cells = sizes[cells.index].sum()
    # The first kind that suits most of the cells. Numbers come last, since "1 pm" could have a unit.
    kinds = (dates.Dates, dates.Times, numbers.Numbers)
    kind = next((kind for kind in kinds if 2 * sizes[cells.index][kind.suit(cells)].sum() > n_cells), None)
    if kind is None:
        return None, []
    if len(padded := cells[matches(cells, r"0\d+")]):
        return _kept_as_text(name, f"has leading zeros ({quoted_cells(padded, 1)})")
    notation, remedy = kind.fit(cells, context)
    values = notation.convert(cells)
    if reason := _why_text(cells, values, sizes):
        return _kept_as_text(name, reason)
    notes = missing_notes(name, sizes[marked].set_axis(written[marked]))
    notes += _reading_notes(cells[values.index], values, notation, remedy)
    if len(odd := written[~marked & ~written.index.isin(values.index)]):
        lost = f"{counted(sizes[odd.index].sum(), 'other cell')} became missing: {quoted_cells(odd)}"
        first = column.index[np.argmax(codes == odd.index[0])]
        text = f"Column {name!r} holds {kind.kind}s, so {lost}, first at row {first}"
        notes.append(warning(f"{text}; to keep the column as text, use {AS_IT_IS}.", [name]))
    if kind is numbers.Numbers:
        values = cast(cells, "int64") if _are_long(cells, values) else numbers.whole_if_possible(values)
    return Parsed(notation, spread(values, codes, column)), notes


def _kept_as_text(name: object, reason: str) -> tuple[None, list[Note]]:
    return None, [Note(f"Column {name!r} {reason}, so it was kept as text.", (name,))]


def _reading_notes(cells: pd.Series, values: pd.Series, notation: Notation, remedy: str) -> list[Note]:
    """Give an example, if any cell could be read in another way or is not written in the standard one."""
    if _merges_codes(cells, values):
        text = f"In column {cells.name!r}, cells such as 3.1 and 3.10 are one number."
        return [Note(f"{text} If they are codes, use {AS_IT_IS}.", (cells.name,))]
    examples = cells[matches(cells, numbers.EITHER) if remedy else ~matches(cells, notation.standard)]
    if examples.empty:
        return []
    shown = re.sub(r"^0 days | 00:00:00$|\.0$", "", str(values[examples.index[0]]))
    text = f"Column {cells.name!r} was read as {notation.kind}s, such as {examples.iloc[0]!r} as {shown}."
    return [Note(text + remedy, (cells.name,))]


def _parse_plain(column: pd.Series, context: Context) -> tuple[Parsed, list[Note]] | None:
    """What `parse` would find, but sooner, for a file's column of numbers as a program writes them."""
    plain_or_missing = "|".join([numbers.AS_PROGRAMS_WRITE, *map(re.escape, MISSING)])
    if context.decimal == "," or not all_match(column, plain_or_missing):
        return None
    proves_point = matches(column[:100], r".*\.(?:\d\d?|\d{4,})").any()
    marked = column.isin(MISSING).to_numpy(dtype=bool)
    if marked.all() or not (proves_point or all_match(column, "[^.]*")):
        return None
    values = numbers.whole_if_possible(cast(column.mask(marked) if marked.any() else column))
    notes = missing_notes(column.name, column[marked].value_counts(sort=False))
    return Parsed(numbers.Numbers(), values), notes


def _are_long(cells: pd.Series, values: pd.Series) -> bool:
    """Are these whole numbers that a float has rounded?"""
    large = values.dtype == float and values.abs().max() >= numbers.EXACT_BELOW
    return bool(large and matches(cells, r"-?\d+").all())


def _merges_codes(cells: pd.Series, values: pd.Series) -> bool:
    """3.1 and 3.10 are one price, but two versions."""
    if not matches(cells, r"\d+\.\d{1,2}0").any():
        return False
    return not values[matches(cells[values.index], r"\d+\.\d+(?:e0)?")].is_unique


def _why_text(cells: pd.Series, values: pd.Series, sizes: pd.Series) -> str | None:
    """The reason, if there is one, not to take these values for the column."""
    if _are_long(cells, values) and (len(cells) < len(sizes) or values.abs().max() >= 2**63):
        return "has whole numbers too long to store exactly"
    is_short = len(values) <= SHORT_SCALE
    if is_short and _merges_codes(cells, values):
        return "has codes that differ only in a final zero, such as 3.1 and 3.10"
    n_read, n_cells = sizes[values.index].sum(), sizes[cells.index].sum()
    # One odd cell is a slip, even in a short column. A word on many rows of a short scale belongs to it.
    in_scale = is_short and n_cells - n_read > max(len(cells) - len(values), 0.02 * n_cells)
    if in_scale or (n_read < CLEAR_MAJORITY * n_cells and n_read < max(3, n_cells - 1)):
        return f"mixes values with {quoted_cells(cells.drop(values.index))}"
    return None
