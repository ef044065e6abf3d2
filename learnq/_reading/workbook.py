"""Excel and OpenDocument workbooks: choose a sheet and write its cells as text."""

import os
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, BinaryIO

import pandas as pd
import python_calamine
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from learnq._reading.grid import Grid, build_grid, check_size
from learnq._support.notes import Note, counted, quoted_cells, warning
from learnq._tables.parsing.cells import as_shown

# Calamine takes 32 bytes for each cell of a sheet's rectangle, even an empty one.
MAX_EMPTY_CELLS = 10_000_000
# A cell in a sheet's XML, such as <c r="B7">, unless it is empty. The groups are its column and its row.
FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')


def read_workbook(file: BinaryIO, sheet: str | int | None) -> tuple[Grid, list[Note]]:
    try:
        error_notes = inspect_archive(file) if zipfile.is_zipfile(file) else []
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        # Calamine finds no merged cells in an .ods. Since version 0.12 it must be told whether to look.
        has_merges = not (zipfile.is_zipfile(file) and "content.xml" in zipfile.ZipFile(file).namelist())
        asked = {"load_merged_cells": has_merges} if hasattr(python_calamine, "MergedCellsNotLoaded") else {}
        load = partial(book.get_sheet_by_name, **asked)
        chosen, sheet_notes = (
            first_table(book, load) if sheet is None else (named_sheet(book, load, sheet), [])
        )
        with without_stderr() if sys.__stderr__ else nullcontext():  # a windowed program has no stderr
            rows, merge_notes = read_rows(chosen, has_merges)
    except (ValueError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # zipfile and zlib have errors of their own, and a panic is no Exception
        raise ValueError(
            "the file is not a workbook that can be read: it is damaged, has a password or a date far out of "
            "range, or is some other kind of archive; unpack it, or save it again as CSV"
        ) from error
    # The empty row after each stands for all the empty rows there, which may be a million.
    lines = sorted({*rows, *(line + 1 for line in rows)})
    grid = build_grid(((line, list(map(as_shown, rows.get(line, [])))) for line in lines), None)
    grid.stored = pd.DataFrame(list(rows.values()), index=list(rows), dtype=object)
    return grid, error_notes + sheet_notes + merge_notes


@contextmanager
def without_stderr() -> Iterator[None]:
    """Calamine's Rust code would print its panic at an impossible date, beside our own message."""
    with open(os.devnull, "w") as nowhere, open(os.dup(2), "w") as usual:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(usual.fileno(), 2)


def read_rows(sheet: CalamineSheet, has_merges: bool) -> tuple[dict[int, list[Any]], list[Note]]:
    """The rows that hold anything, by number."""
    rows = {line: row for line, row in enumerate(sheet.iter_rows(), 1) if row.count("") < len(row)}
    left = sheet.start[1] if sheet.start else 0  # each row begins at the sheet's first filled column
    tall = [
        (first, last) for first, last in (has_merges and sheet.merged_cell_ranges) or [] if last[0] > first[0]
    ]
    for (top, column), (bottom, _) in tall:  # a merged cell keeps its value in its first row alone
        for line in range(top + 2, bottom + 2):
            if top + 1 in rows and 0 <= column - left < sheet.width and line <= sheet.total_height + 1:
                rows.setdefault(line, [""] * sheet.width)[column - left] = rows[top + 1][column - left]
    return rows, [Note("A cell merged over several rows gave its value to each of them.")] if tall else []


def inspect_archive(file: BinaryIO) -> list[Note]:
    """Refuse a small file that would fill the memory, and count the errors, which calamine hides."""
    archive, errors = zipfile.ZipFile(file), 0
    check_size(sum(part.file_size for part in archive.infolist()))
    for name in filter(re.compile(r"worksheets/[^/]+\.xml$").search, archive.namelist()):
        xml = archive.read(name)
        errors += xml.count(b' t="e"')
        cells, height, columns = 0, 0, {b"A"}
        for cell in FILLED_CELL.finditer(xml):
            cells, height = cells + 1, int(cell[2])
            columns.add(cell[1])
        letters = max(columns, key=lambda letters: (len(letters), letters))
        width = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))
        if height * width > MAX_EMPTY_CELLS + 10 * cells:
            raise ValueError(
                f"a nearly empty sheet reaches row {height:,} and column {letters.decode()}; delete the "
                "stray cells there, or save the table as CSV"
            )
    if not errors:
        return []
    text = (
        f"The workbook has {counted(errors, 'error cell')}, such as #N/A, read as missing. "
        "If the table needs values there, mend the formulas."
    )
    return [warning(text)]


def named_sheet(book: CalamineWorkbook, load: Callable, sheet: str | int) -> CalamineSheet:
    by_name = {name.strip().casefold(): name for name in book.sheet_names}
    by_number = {str(number): name for number, name in enumerate(book.sheet_names, 1)}
    known = by_number if isinstance(sheet, int) else by_number | by_name
    name = known.get(str(sheet).strip().casefold())
    if name is None or not (asked := load(name)).height:
        raise ValueError(
            f"sheet {sheet!r} is {'empty' if name else 'not there'}; set sheet= (--sheet) to one of "
            f"{quoted_cells(book.sheet_names, 20)}, or to its number, counting from 1"
        )
    return asked


def first_table(book: CalamineWorkbook, load: Callable) -> tuple[CalamineSheet, list[Note]]:
    listed = sorted(book.sheets_metadata, key=lambda about: about.visible != SheetVisibleEnum.Visible)
    sheets = [load(about.name) for about in listed if about.typ == SheetTypeEnum.WorkSheet]
    if not (sheets := [sheet for sheet in sheets if sheet.height]):
        raise ValueError("the workbook is empty; save the table again")
    chosen = max(sheets, key=lambda sheet: min(sheet.height, sheet.width) > 1)  # the first but a cover page
    if ignored := quoted_cells([sheet.name for sheet in sheets if sheet is not chosen], 10):
        return chosen, [warning(f"Read sheet {chosen.name!r}, not {ignored}; choose with sheet= (--sheet).")]
    return chosen, []
