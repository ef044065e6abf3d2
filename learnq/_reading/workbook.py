"""Excel and OpenDocument workbooks: choose a sheet and take its cells, with the types that they have."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

import pandas as pd
import python_calamine as calamine

from learnq._reading.grid import Grid, check_size
from learnq._support.notes import Note, counted, quoted_cells, warning

# Calamine takes 32 bytes for each cell of a sheet's rectangle, even an empty one.
MAX_EMPTY_CELLS = 10_000_000
XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')  # unless it is empty
ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?=[ />])([^>]*)")


def read_workbook(file: BinaryIO, sheet: str | int | None) -> tuple[Grid, list[Note]]:
    try:
        archive = zipfile.ZipFile(file) if zipfile.is_zipfile(file) else None
        notes = inspect_archive(archive) if archive else []
        file.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(file)
        # Calamine finds no merged cells in an .ods, and since version 0.12 must be told whether to look.
        merges = not (archive and "content.xml" in archive.namelist())
        asked: dict[str, Any] = {"load_merged_cells": merges} if hasattr(calamine, "CellError") else {}
        tables = [about for about in book.sheets_metadata if about.typ == calamine.SheetTypeEnum.WorkSheet]
        tables.sort(key=lambda about: about.visible != calamine.SheetVisibleEnum.Visible)
        names = [about.name for about in tables] if sheet is None else [named_sheet(book.sheet_names, sheet)]
        sheets = [found for name in names if (found := book.get_sheet_by_name(name, **asked)).height]
        if not sheets:
            raise ValueError(f"sheet {quoted_cells(names)} is empty; choose another with sheet= (--sheet)")
        chosen = max(sheets, key=lambda one: min(one.height, one.width) > 1)  # the first but a cover page
        cells = read_cells(chosen, merges and chosen.merged_cell_ranges or [])
    except (ValueError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # zipfile and zlib have errors of their own, and a panic is no Exception
        cause = "it is damaged, has a password or a date far out of range, or is some other kind of archive"
        raise ValueError(f"the file is not a workbook that can be read: {cause}; save it as CSV") from error
    if ignored := quoted_cells([other.name for other in sheets if other is not chosen], 10):
        notes.append(warning(f"Read sheet {chosen.name!r}, not {ignored}; choose with sheet= (--sheet)."))
    return Grid(cells, pd.Series(cells.shape[1], cells.index)), notes


def read_cells(sheet: calamine.CalamineSheet, merged: list[Any]) -> pd.DataFrame:
    """A merged cell keeps its value in its first row alone, so it is copied into the others."""
    rows = {number: row for number, row in enumerate(sheet.iter_rows(), 1) if row.count("") < len(row)}
    cells = pd.DataFrame(rows.values(), list(rows), dtype=object)
    left = sheet.start[1] if sheet.start else 0  # each row begins at the sheet's first filled column
    for (top, column), (bottom, _) in merged:
        if top + 1 in rows and column - left in cells:
            cells.loc[top + 1 : bottom + 1, column - left] = cells.loc[top + 1, column - left]
    return cells


def named_sheet(names: list[str], sheet: str | int) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {} if isinstance(sheet, int) else {name.strip().casefold(): name for name in names}
    if name := known.get(str(sheet).strip().casefold()):
        return name
    choices = f"one of {quoted_cells(names, 20)}, or to its number, counting from 1"
    raise ValueError(f"there is no sheet {sheet!r}; set sheet= (--sheet) to {choices}")


def inspect_archive(archive: zipfile.ZipFile) -> list[Note]:
    """Refuse a small file that would fill the memory, and count the errors, which calamine hides."""
    check_size(sum(part.file_size for part in archive.infolist()))
    errors = 0
    for name in filter(re.compile(r"worksheets/[^/]+\.xml$|^content\.xml$").search, archive.namelist()):
        xml = archive.read(name)
        errors += xml.count(b' t="e"') + xml.count(b'value-type="error"')
        n_cells = height = width = 0
        for row, column in ods_cells(xml) if name == "content.xml" else xlsx_cells(xml):
            n_cells, height, width = n_cells + 1, max(height, row), max(width, column)
        if height * width > MAX_EMPTY_CELLS + 10 * n_cells:
            cause = f"a nearly empty sheet reaches row {height:,} and column {width:,}"
            raise ValueError(f"{cause}; delete the stray cells there, or save the table as CSV")
    text = f"The workbook has {counted(errors, 'error cell')}, such as #N/A, read as missing."
    return [warning(f"{text} If the table needs values there, mend the formulas.")] if errors else []


def xlsx_cells(xml: bytes) -> Iterator[tuple[int, int]]:
    """The row and the column of each filled cell, which has an address such as B7."""
    for letters, row in map(re.Match.groups, XLSX_CELL.finditer(xml)):
        yield int(row), sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))


def ods_cells(xml: bytes) -> Iterator[tuple[int, int]]:
    """The same, where a cell has no address, and a row or a cell may stand for many."""
    row = column = 0
    for tag, attributes in map(re.Match.groups, ODS_TAG.finditer(xml)):
        times = int(found[1]) if (found := re.search(rb'-repeated="(\d+)"', attributes)) else 1
        row, column = {b"": (0, 0), b"-row": (row + times, 0), b"-cell": (row, column + times)}[tag]
        if b"value-type" in attributes:
            yield row, column
