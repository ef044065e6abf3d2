"""Notes: how learnq says what it noticed, changed or left out.

Notes travel one way. Each step returns its own, with its result, and a public function announces them.
"""

import re
import warnings
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

_RECORDS = "_learnq_notes"
LONGEST_QUOTE = 60  # characters: enough to recognise a cell by


class LearnqWarning(UserWarning):
    """Something in the data threatens a result. The result's ``notes`` say the same.

    Examples
    --------
    >>> import warnings
    >>> from learnq import LearnqWarning
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("ignore", LearnqWarning)  # read the notes instead
    """


@dataclass(frozen=True)
class Note:
    """Something that the user should know. Code reads its fields, and never its wording."""

    text: str
    columns: tuple[Hashable, ...] = ()  # those that it is about, if any
    is_warning: bool = False  # it threatens the result, and so is also raised as a `LearnqWarning`


def warning(text: str, columns: Iterable[Hashable] = ()) -> Note:
    return Note(text, tuple(columns), is_warning=True)


def texts(notes: Iterable[Note]) -> tuple[str, ...]:
    """The notes as the public sees them: plain text, each once."""
    return tuple(dict.fromkeys(note.text for note in notes))


def announce(notes: Sequence[Note]) -> tuple[str, ...]:
    """Raise each warning for the caller of a public function, and return the text of every note."""
    for text in texts(note for note in notes if note.is_warning):
        warnings.warn(text, LearnqWarning, stacklevel=3)
    return texts(notes)


def attach(table: Any, notes: Sequence[Note]) -> None:
    """Let a table carry its notes. pandas saves `attrs` as JSON, so the records go as plain values."""
    table.attrs["notes"] = list(texts(notes))
    table.attrs[_RECORDS] = {note.text: [note.is_warning, *map(str, note.columns)] for note in notes}


def attached(table: object) -> list[Note]:
    """The notes that a table carries, less those about columns that it has since lost."""
    attrs, names = getattr(table, "attrs", {}), set(map(str, getattr(table, "columns", ())))
    records = attrs.get(_RECORDS, {}).items()
    notes = [Note(text, tuple(columns), is_warning) for text, (is_warning, *columns) in records]
    return [note for note in notes if not note.columns or names.intersection(note.columns)]


def first_few(items: Sequence[str], most: int) -> str:
    """Write "a, b, c and 4 more"."""
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest


def listed(names: Iterable[object], most: int = 6) -> str:
    """Quote a few names for a message, and count the rest."""
    return first_few([repr(str(name)) for name in names], most)


def each(noun: str, names: Collection[object]) -> str:
    """Write "Column 'a'" or "Each of the columns 'a', 'b'", so that one verb suits any number of names."""
    if len(names) == 1:
        return f"{noun} {listed(names)}"
    plural = noun.split()[-1].lower() + ("es" if noun.endswith("s") else "s")
    return f"{'Each' if noun[0].isupper() else 'each'} of the {plural} {listed(names)}"


def quoted_cells(cells: Iterable[object], most: int = 3) -> str:
    """Quote a few cells. They can be many and long, so unlike `listed` this cuts and never counts."""
    first = list(islice(cells, most + 1))  # the extra one shows whether there are more
    shown = [repr(shortened(cell, LONGEST_QUOTE) if isinstance(cell, str) else cell) for cell in first[:most]]
    return ", ".join(shown + ["..."] * (len(first) > most))


def shortened(text: str, longest: int) -> str:
    """Long names often differ only at the end, so cut from the middle."""
    half = (longest - 3) // 2
    return text if len(text) <= longest else f"{text[:half]}...{text[-half:]}"


def counted(number: int, noun: str) -> str:
    """Write "1 row" or "1,200 rows"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def significant(value: float) -> str:
    """Write an amount to three significant figures, as 0.0123 or 45,700."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:z,.0f}" if 100 <= abs(rounded) < 1e15 or rounded == 0 else f"{rounded:#.3g}"


def printable(text: object) -> str:
    """Users' text stays text: a terminal would obey an escape code in a column's name."""
    spaced = re.sub(r"\s", " ", str(text))
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in spaced)  # Python's own escape
