"""Whatever the caller's columns are, learnq reads each as numbers or as categories."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from learnq._support.notes import Note, warning
from learnq._tables.frames import factorize
from learnq._tables.parsing import Ambiguous, Context, Notation, parse, parse_labels

MISSING, UNSEEN = -1, -2  # the codes of a category that has no level
NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}
_DATES = {"datetime", "datetime64", "date"}
MANY_LEVELS = 20  # beyond this, a category's levels are better used in their order, if they have one
LARGEST = 1e300  # leaves room for sums and differences
_EXACT_UP_TO = 2**53  # beyond this, a float cannot hold every whole number
_EPOCH = pd.Timestamp(0, tz="UTC").as_unit("s")  # in nanoseconds, a date such as 9999-12-31 would overflow

Fitted = tuple["Column", np.ndarray, list[Note]]  # how to read it, its values so read, and notes


@dataclass(frozen=True)
class Column:
    """How to read one column, decided once so that new rows are read the same way."""

    name: Hashable
    levels: pd.Index | None = None  # the categories; None for a number
    origin: int = 0  # taken off whole numbers that are too long for a float to tell apart
    order: pd.Index | None = None  # the levels of a long ordered category, which is read as their ranks
    is_date: bool = False
    zone: Any = None  # the time zone of a date, if all its rows have the same one
    notation: Notation | None = None  # of values or labels that came as text
    ambiguous: bool = False  # values that were left as text, since they can be read in two ways

    @classmethod
    def fit(cls, values: pd.Series, context: Context | None = None) -> Fitted:
        """Decide from a column's values how to read it, read it, and say what was interpreted."""
        if getattr(values.dtype, "ordered", False) and values.nunique() > MANY_LEVELS:
            column = cls(values.name, order=values.cat.categories.astype(object))
        elif holds_numbers(values):
            column = cls.of_numbers(values)
        else:
            return cls._fit_text(values, context)
        return column, column.read(values), []

    @classmethod
    def _fit_text(cls, values: pd.Series, context: Context | None) -> Fitted:
        """Text is read by the rules for a file's cells. A pandas category is taken as it is."""
        codes, levels = factorize(values)
        name, texts = values.name, [level for level in levels if isinstance(level, str)]
        # astype(str) is the usual way to say that 1, 2 and 3 are codes.
        are_codes = len(levels) <= MANY_LEVELS and "".join(texts).isdigit()
        if values.dtype == "category" or not texts or are_codes:
            return cls(name, levels), codes, []
        try:
            parsed, notes = parse(values, context) if re.search(r"\d", "".join(texts)) else (None, [])
        except Ambiguous as ambiguity:
            remedy = "Convert it with pandas.to_datetime or pandas.to_numeric, which can be told which."
            note = warning(f"{ambiguity.cause}, so the column was kept as text. {remedy}", [name])
            return cls(name, levels, ambiguous=True), codes, [note]
        if parsed is None:
            parsed, label_notes = parse_labels(values)
            codes, levels = factorize(parsed.values)
            return cls(name, levels, notation=parsed.notation), codes, notes + label_notes
        text = f"Column {name!r} holds {parsed.notation.kind}s stored as text, and is read as such."
        notes.insert(0, Note(f"{text} If they are codes, convert it with astype('category').", (name,)))
        column = cls.of_numbers(parsed.values)
        return replace(column, notation=parsed.notation), column.read(parsed.values), notes

    @classmethod
    def of_numbers(cls, values: pd.Series) -> "Column":
        """Read a column as numbers, whatever its type."""
        if _held(values) in _DATES | {"period"}:
            return cls(values.name, is_date=True, zone=getattr(_from_arrow(values).dtype, "tz", None))
        if _held(values) != "integer" or not (np.abs(as_numbers(values)) > _EXACT_UP_TO).any():
            return cls(values.name)
        middle = int(np.sort(values.dropna().to_numpy())[values.count() // 2])
        return cls(values.name, origin=middle if abs(middle) > _EXACT_UP_TO // 2 else 0)

    @property
    def is_number(self) -> bool:
        return self.levels is None and self.order is None

    @property
    def kind(self) -> str:
        return "date" if self.is_date else "number" if self.is_number else "category"

    def clock(self, values: pd.Series, seconds: np.ndarray) -> np.ndarray:
        """A date's `seconds`, which `read` gave in UTC, by the local clock."""
        values = _from_arrow(values)
        if isinstance(values.dtype, pd.DatetimeTZDtype):
            values = values.dt.tz_convert(self.zone or values.dt.tz).dt.tz_localize(None)
        elif values.dtype == object and _held(values) == "datetime":  # each row may have its own zone
            values = values.map(lambda moment: moment.replace(tzinfo=None), na_action="ignore")
        else:
            return seconds
        return self.read(values)

    def read(self, values: pd.Series) -> np.ndarray:
        """Floats with NaN for a missing value, or the position of each level, with MISSING and UNSEEN."""
        if self.notation is not None and not holds_numbers(values):
            values = self.notation.read(values)
        if self.order is not None:
            ranks = Column(self.name, self.order).read(values)
            return np.where(ranks < 0, np.nan, ranks)
        if self.levels is None:
            if self.origin and _held(values) == "integer":
                return as_numbers(values.astype(object) - self.origin)
            return as_numbers(values) - float(self.origin)
        codes, seen = factorize(values)
        positions = self.levels.get_indexer(seen)
        # pandas gives a missing value the code -1, which picks the last entry.
        return np.append(np.where(positions < 0, UNSEEN, positions), MISSING)[codes]


def as_numbers(values: pd.Series) -> np.ndarray:
    """Numbers as floats, and dates and durations as seconds. A missing value becomes NaN."""
    held = _held(values)
    if held in _DATES or held == "period":
        dates = pd.PeriodIndex(values).to_timestamp() if held == "period" else values
        try:
            since = pd.to_datetime(pd.Series(dates).astype(object) if held == "date" else dates, utc=True)
        except pd.errors.OutOfBoundsDatetime:  # pandas 2 converts a whole column only up to the year 2262
            return np.array([np.nan if pd.isna(d) else pd.Timestamp(d).timestamp() for d in dates])
        values, held = pd.Series(since - _EPOCH), "timedelta"
    if held.startswith("timedelta"):
        values = pd.to_timedelta(values).dt.total_seconds()
    elif held == "time":
        return as_numbers(pd.to_timedelta(values.astype(object).map(str, na_action="ignore")))
    try:
        return values.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError):
        factorize(values)  # which names a list or a dictionary in a cell
        remedy = "Convert it with pandas.to_numeric, or fit a KernelBayesClassifier, which takes categories."
        raise ValueError(f"Column {values.name!r} holds text where numbers are needed. {remedy}") from None


def _from_arrow(values: pd.Series) -> pd.Series:
    """Arrow's timestamps as pandas's own, which show their zone."""
    return pa.array(values).to_pandas() if isinstance(values.dtype, pd.ArrowDtype) else values


def _held(values: pd.Series) -> str:
    """pandas's word for what the cells hold, such as "integer", whatever the column's dtype."""
    held = types.infer_dtype(values, skipna=True)
    if held == "complex":
        raise ValueError(f"Complex data not supported in column {values.name!r}. Pass its two parts apart.")
    return held


def holds_numbers(values: pd.Series) -> bool:
    """Dates, durations and times of day count as numbers."""
    return _held(values) in NUMBERS | _DATES | {"timedelta", "timedelta64", "period", "time"}
