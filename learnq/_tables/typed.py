"""A column once it has been read: its kind, its values, and what the user should know about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from learnq._support.notes import Note, each
from learnq._tables.columns import LARGEST, MANY_LEVELS, Column
from learnq._tables.frames import factorize
from learnq._tables.parsing import Context
from learnq._tables.text import Words, look_like_names, mean_words, share_a_word

FEWEST_ROWS = 20  # in fewer, any column may happen never to repeat
MOSTLY_NEW = 0.9  # different values for each row, in an identifier: some people share a name
THIN = 4  # rows for each category, below which little can be learnt of any of them
PHRASE, SENTENCE = 1.5, 4  # words, on average: most texts have a second word; a text that is no mere label
WELL_KNOWN = 10  # rows for each phrase, from which the phrase itself says as much as its words
TEXTS_TRIED = 300  # enough to show what sort of text a column holds
WILD = 10  # how far a wild cell lies from the nearest other value, over the range of all the others
HOUR, DAY = 3600, 86_400

_NOTES = {
    "empty": "{} is empty, and teaches nothing.",
    "constant": "{} is constant, and teaches nothing.",
    "counter": "{} looks like a row number or an identifier. If the table is sorted, it can "
    "give the label away. Drop it unless it is a real measurement.",
    "infinite": "{} holds infinite values, which the default estimator ranks beyond all others.",
    "identifier": "{} looks like an identifier: its values do not repeat enough to teach.",
    "names": "{} looks like an identifier, such as a name, so its words are not read. "
    "If it is free text, put it in lower case.",
    "wordless": "{} is free text, but no word in it turns up twice, so it teaches nothing.",
    "thin": "{} has too few rows of each category to teach much. "
    "If its values are numbers or dates, convert it; if they say which rows belong together, "
    "pass it as groups; otherwise merge the rare ones.",
}
_UNREAD = {"identifier", "names", "wordless", "thin"}


@dataclass(frozen=True)
class TypedColumn:
    """One column's rows, as the default estimator takes them."""

    column: Column  # how they were read
    kind: str  # "number", "date", "category", "text", "identifier" or "empty"
    values: np.ndarray  # floats, or whole-number codes of `column.levels`
    remark: str | None = None  # a key of _NOTES
    clock: np.ndarray | None = None  # for a date: seconds since 1970, by the local clock
    words: Words | None = None  # for text
    texts: np.ndarray | None = None  # for text: each row's position in `words`
    notes: tuple[Note, ...] = ()  # on how it was read

    @classmethod
    def of(cls, values: pd.Series, context: Context | None = None) -> "TypedColumn":
        column, read, notes = Column.fit(values, context)
        kind, remark = _judge(column, read, may_be_text=values.dtype != "category")
        if kind == "text" and remark is None and column.levels is not None:
            return cls(column, kind, read, words=Words(column.levels), texts=read, notes=tuple(notes))
        clock = column.clock(values, read) if kind == "date" else None
        notes += _wild_cell_notes(values, read) if kind == "number" else []
        return cls(column, kind, read, remark, clock, notes=tuple(notes))

    @property
    def unread(self) -> bool:
        """Could the column hold a signal that learnq had no way to see?"""
        return self.remark in _UNREAD or self.column.ambiguous

    @property
    def filled(self) -> np.ndarray:
        """Which rows have a value. Among text, an empty string counts as missing."""
        if self.column.levels is None:
            return ~np.isnan(self.values)
        blanks = np.flatnonzero(self.column.levels.isin(["", " "]))
        return (self.values >= 0) & ~np.isin(self.values, blanks)

    @property
    def calendar(self) -> dict[str, np.ndarray]:
        """A date's month (January is 1), weekday (Monday is 0) and hour. Other columns have none."""
        if self.clock is None:
            return {}
        missing = np.isnan(self.clock)
        seconds = np.floor(np.where(missing, 0, self.clock)).astype(np.int64)
        parts = {
            "month": seconds.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64) % 12 + 1,
            "weekday": (seconds // DAY + 3) % 7,  # 1970 began on a Thursday
            "hour": seconds % DAY // HOUR,
        }
        return {name: np.where(missing, np.nan, part) for name, part in parts.items()}

    def take(self, rows: np.ndarray | slice) -> "TypedColumn":
        clock = None if self.clock is None else self.clock[rows]
        texts = None if self.texts is None else self.texts[rows]
        return replace(self, values=self.values[rows], clock=clock, texts=texts)

    def read(self, values: pd.Series) -> "TypedColumn":
        """New rows, read as these were."""
        new = replace(self, values=self.column.read(values))
        if self.words is not None:
            codes, texts = factorize(values)
            return replace(new, words=Words(texts, self.words.vocabulary), texts=codes)
        return new if self.clock is None else replace(new, clock=self.column.clock(values, new.values))


def type_columns(frame: pd.DataFrame) -> tuple[TypedColumn, ...]:
    context = Context([values for _, values in frame.items()])
    return tuple(TypedColumn.of(values, context) for _, values in frame.items())


def column_notes(typed: Sequence[TypedColumn]) -> list[Note]:
    """How each column was read, and then one note for each remark, which names all of its columns."""
    notes = [note for one in typed for note in one.notes]
    for remark in dict.fromkeys(one.remark for one in typed if one.remark is not None):
        names = tuple(one.column.name for one in typed if one.remark == remark)
        notes.append(Note(_NOTES[remark].format(each("Column", names)), names, remark == "counter"))
    return notes


def _wild_cell_notes(cells: pd.Series, values: np.ndarray) -> list[Note]:
    """Name a value, such as 999999 for "not known", that lies far beyond all the others."""
    finite = values[np.abs(values) < LARGEST]
    for end in (finite.max(), finite.min()) if len(finite) >= FEWEST_ROWS else ():
        others = finite[finite != end]
        if len(others) > 0.9 * len(finite) and 0 < np.ptp(others) < np.abs(others - end).min() / WILD:
            row = np.argmax(values == end)
            found = f"Column {cells.name!r} has {cells.iloc[row]} at row {cells.index[row]}"
            text = f"{found}, far beyond its other values. If it is a slip, or means missing, replace it."
            return [Note(text, (cells.name,))]
    return []


def is_identifier(values: np.ndarray) -> bool:
    """Text that is nearly always new, or whole numbers that count the rows."""
    if values.dtype.kind != "f":
        known = values[values >= 0]
        n_levels = np.count_nonzero(np.bincount(known))
        return len(known) >= FEWEST_ROWS and bool(n_levels > MOSTLY_NEW * len(known))
    whole = (np.abs(values) < LARGEST).all() and (values == np.round(values)).all()
    first = values[:100]  # a repeat among these spares most columns the sorting
    if len(values) < FEWEST_ROWS or not whole or len(np.unique(first)) < len(first):
        return False
    steps = np.diff(np.sort(values))
    in_order = bool(np.all(np.diff(values) > 0) or np.all(np.diff(values) < 0))
    return bool(steps.min() >= 1 and (in_order or steps.mean() < 2))


def _judge(column: Column, values: np.ndarray, may_be_text: bool) -> tuple[str, str | None]:
    """A column's kind, and the remark that applies to it, if any."""
    if (np.isnan(values) if column.levels is None else values < 0).all():
        return "empty", "empty"
    if (values == values[0]).all():
        return column.kind, "constant"
    if column.ambiguous:
        return "category", None  # it has its note already
    if column.levels is not None:
        return _judge_levels(column.levels, values, may_be_text)
    if column.kind == "number" and is_identifier(values):
        return "number", "counter"
    return column.kind, "infinite" if np.isinf(values).any() else None


def _judge_levels(levels: pd.Index, codes: np.ndarray, may_be_text: bool) -> tuple[str, str | None]:
    never_repeats = is_identifier(codes)
    if len(levels) <= MANY_LEVELS and not never_repeats:
        return "category", None
    # At random, since evenly spaced texts could all be of one sort where sorts take turns.
    tried = np.random.default_rng(0).choice(len(levels), min(len(levels), TEXTS_TRIED), replace=False)
    texts = levels[tried]
    well_known = np.count_nonzero(codes >= 0) >= WELL_KNOWN * len(levels)
    if may_be_text and mean_words(texts) >= (SENTENCE if well_known else PHRASE):
        if never_repeats and look_like_names(texts):
            return "identifier", "names"
        return "text", "wordless" if never_repeats and not share_a_word(levels) else None
    if never_repeats:
        return "identifier", "identifier"
    return "category", "thin" if len(codes) < THIN * len(levels) else None
