"""Find the table in its grid: the row that names the columns, and no titles, totals or footers."""

import re
import unicodedata
from itertools import count

import numpy as np
import pandas as pd

from learnq._reading.grid import SAMPLE_ROWS, Grid, as_text, filled
from learnq._support.notes import Note, counted, quoted_cells, warning
from learnq._tables.parsing import dates, numbers
from learnq._tables.parsing.notation import MISSING, NO_VALUE, matches

TOTAL = r"(?i)(grand |sub-?)?(totals?|totale?|totaal|sum|summe|gesamt)( ?\(.*\))?:?"
FOOTNOTE = r"(?i)[*#`(©]|(source|notes?|generated|exported|printed|end of)\b"
UNITS = r"(?:[-=_–— ]|[(\[][^)\]]*[)\]])*"  # dashes, with which database tools underline a header, or (cm)
YEAR = re.compile(r"(1[89]|20)\d\d(-\d\d)*")  # or a month or a day of it


class Rows:
    """A few rows of a grid, with each cell marked as a value (number, date or time), a word or neither."""

    def __init__(self, cells: pd.DataFrame) -> None:
        flat = as_text(pd.Series(cells.to_numpy(dtype=object).ravel(), dtype=object))
        value = numbers.Numbers.suit(flat) & ~matches(flat, r"\pL+")  # "Inf" is a name
        value |= dates.Dates.suit(flat) | dates.Times.suit(flat)
        word = ~value & ~flat.isin(MISSING).to_numpy(dtype=bool) & ~matches(flat, NO_VALUE)
        self.text = flat.to_numpy().reshape(cells.shape)
        self.value, self.word = np.reshape(value, cells.shape), np.reshape(word, cells.shape)
        self.filled = (self.text != "").sum(axis=1)
        self.set_apart = np.diff(cells.index, append=0) > 1  # is an empty row next?
        # The lower half is below any title, so it shows what the table is like.
        lower = slice(len(cells) // 2, None)
        self.used = (self.text[lower] != "").any(axis=0).sum()  # a number of columns
        self.of_values = self.value[lower].sum(axis=0) > self.word[lower].sum(axis=0)  # for each column

    def is_data(self, row: int) -> bool:
        return bool(self.value[row, self.of_values].sum() > self.word[row, self.of_values].sum())

    def recurring(self, row: int) -> np.ndarray:
        """Which cells of this row come again in their own column? Labels do, and names do not."""
        below = self.text[row + 1 :]
        if self.word[row].any() and (self.used > 2 or self.word[row, self.of_values].any()):
            below = below[(below != self.text[row]).any(axis=1)]  # leave out a repeat of the header
        return (below == self.text[row]).any(axis=0) & (self.text[row] != "")

    def first_row(self) -> int:
        """The first row that is no title. A title fills at most half of the columns, and has no index."""
        wide = (2 * self.filled > self.used) | ((self.text[:, 0] == "") & (self.filled == self.used - 1))
        return int(np.argmax(wide))

    def header_row(self) -> int:
        """The first row, unless it is a long title, a comment or an export's details, above the names."""
        best = self.first_row()
        for row in range(best + 1, len(self.text) - 1 if self.of_values.any() else 0):
            if self.is_data(row) and not self.text[row, 0].endswith(":"):
                break
            is_remark = bool(self.set_apart[best] or re.search("^#|:$", self.text[best, 0]))
            is_names = self.word[row, self.of_values].all() and not self.recurring(row).any()
            if is_names and self.filled[row] + is_remark > self.filled[best]:
                best = row
        if not self.is_header(best):
            cause = f"the first row ({quoted_cells(self.text[best], 4)}) looks like data"
            remedy = "use header=False (--no-header) to number the columns, or else header=True (--header)"
            raise ValueError(f"there seems to be no header, since {cause}; {remedy}")
        return best

    def is_header(self, row: int) -> bool:
        """Values are names only if they are years above other values, or the positions 0, 1, 2."""
        values, recurring = self.text[row, self.value[row]], self.recurring(row) & self.word[row]
        if not self.is_data(row):
            return self.word[row, self.of_values].any() or 2 * recurring.sum() < max(self.word[row].sum(), 1)
        last = self.text[-1, self.value[row]]
        years = all(map(YEAR.fullmatch, values)) and not all(map(YEAR.fullmatch, last))
        positions = list(values) == list(map(str, range(len(values)))) and self.filled[row] > 2
        return not recurring.any() and (years or positions)

    def with_second_row(self, row: int, names: list[str]) -> tuple[list[str], list[Note]]:
        """The names, and a note if this row, which is under them, holds units or more names."""
        if row + 1 >= len(self.text) or self.value[row].any() or self.recurring(row).any():
            return names, []
        cells = quoted_cells(filter(None, self.text[row]))
        if re.fullmatch(UNITS, " ".join(self.text[row])):
            return names, [Note(f"Skipped the units or dashes under the header: {cells}.")]
        under_labels = self.word[row, ~self.of_values].any()  # labels have no unit
        # One word among the values may be a slip in a row of data, such as "about 3".
        if self.word[row, self.of_values].sum() <= (under_labels or bool(re.search(r"\b\d", cells))):
            return names, []
        joins = under_labels or len(set(filter(None, names))) < self.filled[row - 1]
        if joins:
            names = [" ".join(dict.fromkeys(pair)) for pair in zip(names, self.text[row], strict=False)]
        text = f"The row under the header ({cells}) was {'joined to it' if joins else 'skipped, as units'}."
        return names, [warning(f"{text} If it is data, use header=True (--header).")]


def cut_table(grid: Grid, header: bool | None) -> tuple[pd.DataFrame, list[str], list[Note]]:
    """The rows of data, the names above them as they were written, and notes on what was skipped."""
    used = filled(grid.cells)
    if not used.any():
        raise ValueError("the file is empty; save the table again")
    cells, widths = (grid.cells, grid.widths) if used.all() else (grid.cells[used], grid.widths[used])
    top = Rows(cells.head(SAMPLE_ROWS))
    row = top.header_row() if header is None else top.first_row()
    if header is False and grid.separator:  # a row with many missing values must not be taken for a title
        row = int(np.argmax(widths >= top.used))
    written = [""] * widths.iloc[row] if header is False else list(top.text[row, : widths.iloc[row]])
    names, second = top.with_second_row(row + 1, written) if header is None else (written, [])
    body, closing = without_closing_rows(cells.iloc[row + (header is not False) + len(second) :], widths, top)
    notes = title_notes(top, row) + second + closing
    if len(repeats := repeated_headers(body, written) if top.word[row].any() and header is not False else []):
        body = body.drop(repeats)
        notes.append(Note(f"Skipped a repeat of the header at row {quoted_cells(repeats)}."))
    if body.empty:
        raise ValueError("there is a header but no rows of data; save the table again, with its rows")
    widths = widths.loc[body.index[0] : body.index[-1]].reindex(body.index)
    # R's write.table puts no name above its row names. A decimal comma would also make each row longer.
    one_longer = (widths == len(names) + 1).all() and filled(body[[len(names)]]).any()
    if one_longer and (grid.separator != "," or grid.quoted) and body[0].is_unique:
        names = ["", *names]
    return body.iloc[:, : len(names)], names, notes + check_widths(body, widths, names)


def title_notes(top: Rows, n_rows: int) -> list[Note]:
    titles = (" ".join(filter(None, cells)) for cells in top.text[:n_rows])
    text = f"Skipped {counted(n_rows, 'row')} above the table: {quoted_cells(titles)}."
    if any(map(top.is_data, range(n_rows))):
        return [warning(f"{text} If that is data, move it among the other rows.")]
    return [Note(text)] if n_rows else []


def repeated_headers(body: pd.DataFrame, names: list[str]) -> pd.Index:
    """In a table of one column, the name may also be a label."""
    same = body if len(names) > 1 else body[:0]
    for position, name in enumerate(names):
        same = same[as_text(same[position]) == name] if len(same) else same
    return same.index


def without_closing_rows(body: pd.DataFrame, widths: pd.Series, top: Rows) -> tuple[pd.DataFrame, list[Note]]:
    """A total is a word that stands once in its column, beside nothing but figures. A footer is a remark."""
    notes = []
    while len(body) > 1 and top.used > 1:
        last, number = Rows(body.tail(1)), body.index[-1]
        column = np.argmax(last.text[0] != "")
        label, is_short = last.text[0, column], widths[number] < top.used
        is_named_total = re.fullmatch(TOTAL, label) and last.word.sum() == 1
        is_total = is_named_total and as_text(body[column]).eq(label).sum() == 1
        alone = last.filled[0] == 1 and column == np.argmax((top.text != "").any(axis=0))
        out_of_place = is_short or top.of_values[column] or number > body.index[-2] + 1
        is_footnote = re.match(FOOTNOTE, label)
        is_remark = (alone or is_short) if is_footnote else alone and out_of_place and " " in label
        if not last.word[0, column] or not (is_total or is_remark):
            break
        kind, cells = "a totals row" if is_total else "a footer", quoted_cells(filter(None, last.text[0]))
        text = f"Skipped row {number}, which seems to be {kind}: {cells}."
        notes.append(warning(f"{text} If it is data, move it above the last row of the table."))
        body = body.iloc[:-1]
    return body, notes


def check_widths(body: pd.DataFrame, widths: pd.Series, names: list[str]) -> list[Note]:
    """In a ragged row, nobody can tell which cell belongs to which column."""
    needed = max((j + 1 for j, name in enumerate(names) if name), default=len(names))
    if len(ragged := widths[(widths < needed) | filled(body.iloc[:, len(names) :])]):
        cause = f"row {ragged.index[0]} has {counted(ragged.iloc[0], 'cell')} where the table has"
        remedy = "add or remove separators, and put quotes around any cell that contains one"
        raise ValueError(f"{cause} {len(names)} ({counted(len(ragged), 'ragged row')} in all); {remedy}")
    # A separator at the end of every row is harmless. On only some, it may have shifted their cells.
    longer = widths.index[widths > len(names)]
    text = f"Row {quoted_cells(longer)} has empty cells beyond the last column. Check for a stray separator."
    return [warning(text)] if 0 < len(longer) < len(body) else []


def name_columns(body: pd.DataFrame, written: list[str], headless: bool) -> tuple[dict[str, int], list[Note]]:
    """A name of its own for each column worth keeping, with the column's position."""
    written = [" ".join(unicodedata.normalize("NFC", name).split()) for name in written]
    kept = [j for j, name in enumerate(written) if name or filled(body[[j]]).any()]
    if headless:  # an empty column in the middle keeps its number, so that the others keep theirs
        return {str(number): j for number, j in enumerate(range(kept[0], kept[-1] + 1), 1)}, []
    notes, names = [], {}
    if len(kept) > 1 and written[kept[0]] in ("", "Unnamed: 0"):
        first = as_text(body[kept[0]])
        if first.is_unique and matches(first, r"0|[1-9]\d{0,8}").all():
            notes.append(Note("Skipped the unnamed first column, which seems to number the rows."))
            kept = kept[1:]
    for j in kept:
        stem = written[j] or f"column {j + 1}"
        numbered = (f"{stem} ({copy})" if copy > 1 else stem for copy in count(1))
        name = next(n for n in numbered if n not in names and (n == written[j] or n not in written))
        if name != written[j]:
            notes.append(Note(f"Column {j + 1} has no name of its own, so it is {name!r}.", (name,)))
        names[name] = j
    return names, notes
