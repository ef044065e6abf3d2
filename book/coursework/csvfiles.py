"""CSV files that pass through a spreadsheet."""

import csv
import io
import math
import re
from pathlib import Path
from typing import Any

from learnq._reading.decoding import decode
from learnq._support.files import write_whole

from .errors import CourseError

Row = dict[str, Any]
# Excel spills a cell of over 32,767 characters into the rows below it, and
# counts some characters twice.
LONGEST_TEXT = 16_000


def read(path: Path) -> tuple[list[str], list[Row], str, str]:
    """The columns, the rows, the delimiter and the encoding."""
    text, encoding = decode(path.read_bytes())
    if encoding is None or "\0" in text:
        raise CourseError(f"{path} is not text. Save it as CSV UTF-8.")
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    lines = io.StringIO(text, newline="")
    reader = csv.DictReader(lines, delimiter=delimiter, restval="")
    try:
        columns, rows = list(reader.fieldnames or []), list(reader)
    except csv.Error as error:
        raise CourseError(f"Save {path} as CSV: {error}.") from error
    for line, row in enumerate(rows, start=2):
        if None in row:
            raise CourseError(f"{path}, row {line}: too many commas.")
    return columns, rows, delimiter, encoding


def write(
    path: Path,
    columns: list[str],
    rows: list[Row],
    delimiter: str = ",",
    encoding: str = "utf-8-sig",  # with the mark that Excel needs for accents
) -> None:
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerow(columns)
    writer.writerows([_plain(r.get(c)) for c in columns] for r in rows)
    write_whole(path, text.getvalue().encode(encoding, "backslashreplace"))


def _plain(value: Any) -> str:
    """A leading apostrophe keeps a spreadsheet from seeing a formula."""
    if isinstance(value, int | float):
        return f"{value:g}"
    if re.fullmatch(r"-[\d.]+", value or ""):  # a gradebook's negative mark
        return str(value)
    return re.sub(r"^(?=\s*[-=+@].)", "'", value or "", flags=re.DOTALL)


def as_text(text: str) -> str:
    """A student's prose, as one cell that a spreadsheet leaves as text."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f]", "", text)
    if len(text) > LONGEST_TEXT:
        text = f"{text[:LONGEST_TEXT]} [The feedback page has the rest.]"
    number_or_date = re.fullmatch(r"[\W\d]+", text)
    return f"'{text}" if number_or_date else _plain(text)


def as_typed(text: str) -> str:
    return re.sub(r"^'(?=\s*[-=+@])", "", text)


def number(text: str) -> float | None:
    """None if blank, and NaN if it is not a number."""
    try:
        return float(text.replace(",", ".")) if text.strip() else None
    except ValueError:
        return math.nan
