"""Which row holds the column names? Judge by the first rows: a name is a word that stands above values."""

import re

import numpy as np
import pandas as pd

from learnq._reading.grid import as_text
from learnq._support.notes import Note, quoted_cells, warning
from learnq._tables.parsing import dates, numbers
from learnq._tables.parsing.cells import MISSING, NO_VALUE, matches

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
