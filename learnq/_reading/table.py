"""`read_table`, which takes a file through each step of the reader."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from learnq._reading.grid import check_size
from learnq._reading.layout import cut_table, name_columns
from learnq._support.notes import Note, announce, attach, listed
from learnq._tables.frames import as_shown
from learnq._tables.parsing import Context, parse, parse_labels
from learnq._tables.parsing.notation import TEXT
from learnq._tables.parsing.numbers import whole_if_possible

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how a zip (.xlsx and .ods) and an .xls file begin


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    header: bool | None = None,
    categorical: Iterable[str] = (),
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel or Parquet file, however it was saved, as a typed table.

    The content decides the format, whatever the file is called. The file is never changed.

    Parameters
    ----------
    path : str or path-like
        Delimited text (commas, semicolons, tabs, vertical bars or spaces), a workbook (``.xlsx``,
        ``.xls`` or ``.ods``) or a Parquet file.
    sheet : str or int, optional
        The name of a sheet, or its number, counting from 1. By default, the first that holds a table.
    header : bool, optional
        By default the header is found below any titles, and a file that seems to have none is refused.
        True takes the first full row as the header, whatever it looks like. False names the columns
        ``"1"``, ``"2"`` and so on.
    categorical : iterable of str, optional
        Columns to return as pandas categories of text, even if they look like values, and in which ``CO``
        is not ``Co``.
    decimal : {".", ","}, optional
        The decimal mark in numbers that can be read in two ways, such as ``1,234``. By default the rest of
        the column decides. Failing that, commas between the cells mean a point and a note says so; other
        files follow their other columns. If the signs disagree, the file is refused.
    dayfirst : bool, optional
        Whether ``01/02/2024`` is 1 February. By default the other dates in the file decide.
    encoding : str, optional
        The encoding of a text file. By default a byte order mark decides, then UTF-8 if the file is valid
        as that. Other files are taken for Windows-1252 unless they look like Windows-1251, GBK or Shift-JIS.
        A table has too little prose to be sure of that, so a note names the choice.

    Returns
    -------
    pandas.DataFrame
        Columns of int64, float64, datetime64, timedelta64, bool, text or category.
        ``frame.attrs["notes"]`` is a
        list of sentences that say what was changed, skipped or interpreted.

    Raises
    ------
    OSError
        If the file does not exist or cannot be opened.
    ValueError
        If the file is empty, binary, damaged, ragged, beyond the limits or ambiguous. The message is one
        line, with the cause and the remedy.

    Warns
    -----
    LearnqWarning
        For each note that tells of lost data, such as odd cells, a totals row or other sheets.

    Notes
    -----
    The first 200 rows show the separator and the header. All the rows decide a column's type.

    **Layout.** Titles, empty rows, a row of units or dashes under the header, repeated headers, and totals
    and footers at the end are skipped. So is an unnamed first column of row numbers, as pandas and R write.
    A second row of names is joined to the first, as in ``Size height``.
    A blank name becomes ``column 3`` and a repeated one
    ``age (2)``. A named Parquet index becomes a column, and a cell merged over rows fills each of them.

    **Missing values** are blanks, ``NA``, ``N/A``, ``NaN``, ``NULL``, ``?`` and spreadsheet errors.
    ``None``, ``unknown`` and ``-`` are missing among values, but categories among words. ``NA`` is kept in a
    column of codes with a name such as ``country``. If four cells in five are values, the others become
    missing, unless the column is a short scale such as 0, 1, 2, 3+.

    **Numbers** may have thousands separators, a currency or a unit. ``(12)`` is -12 and ``12%`` is 0.12.
    ``1.2m`` beside ``800000`` is refused. Codes stay text: ``007``, ``12E345``, integers too long to store
    exactly, and ``3.1`` beside ``3.10`` among at most 12 values. A spreadsheet's day numbers, such as 45306,
    stay numbers.

    **Dates** may have English month names. A two-digit year lies from 1969 to 2068. A time keeps the hour
    that its own clock shows: text loses its offset, and a Parquet column keeps its zone. **Times** of day
    (``13:05``, ``1:05PM``) and durations (``26:03:04``) become timedeltas. ``45:30`` is hours and minutes,
    except beside times such as ``1:02:10``.

    **Labels** that differ only by case, spaces or a final full stop take their commonest spelling, unless
    they are codes with both spellings common: ``Aa``, ``aa``.

    **Limits.** 2 GB, on disk or as an unpacked workbook; 10,000 columns; 200 million cells. A
    sheet that stray cells stretch over more than 10 million empty ones is refused.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> text = "Loans\\n\\namount;rate;repaid\\n$1.250,50;4,5%;Yes\\n$980,00;?;yes\\n$2.100,00;7%;No"
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "loans.csv").write_text(text)
    ...     loans = read_table(pathlib.Path(folder, "loans.csv"))
    >>> loans
       amount   rate repaid
    0  1250.5  0.045    Yes
    1   980.0    NaN    Yes
    2  2100.0  0.070     No
    >>> loans.attrs["notes"][1]
    "Skipped 1 row above the table: 'Loans'."
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal= (--decimal) must be '.' or ',', not {decimal!r}")
    if header is not None and not isinstance(header, bool):  # pandas's header=0 means the opposite of False
        raise ValueError(f"header= must be True (--header), False (--no-header) or None, not {header!r}")
    keep_text = {categorical} if isinstance(categorical, str) else set(map(str, categorical))
    failure = f"Cannot read {os.fspath(path)!r}"
    try:
        body, written, separator, notes = read_cells(Path(path).expanduser(), sheet, header, encoding)
        names, name_notes = name_columns(body, written, header is False)
        columns = {name: body[position].rename(name) for name, position in names.items()}
        if unknown := sorted(keep_text - set(columns)):
            found = f"{listed(unknown)}, but the columns are {listed(columns, 30)}"
            raise ValueError(f"categorical= (--categorical) names {found}")
        context = Context(list(columns.values()), decimal, dayfirst, separator)
        read = {name: read_column(cells, name in keep_text, context) for name, cells in columns.items()}
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise type(error)(f"{failure}: {cause}; check the name and the folder.") from None
    except ValueError as error:
        raise ValueError(f"{failure}: {' '.join(str(error).splitlines())}.") from error.__cause__
    frame = pd.DataFrame({name: values.array for name, (values, _) in read.items()}, copy=False)
    notes += name_notes + [note for _, its_notes in read.values() for note in its_notes]
    attach(frame, notes)
    announce(notes)
    return frame


def read_cells(path: Path, sheet: str | int | None, header: bool | None, encoding: str | None) -> tuple:
    """The rows of data, the names, the separator and notes. Each format's library loads when it is needed."""
    check_size(path.stat().st_size)
    with path.open("rb") as file:
        start = file.peek(8)  # which tells the format, since an extension may be wrong
        if start.startswith(WORKBOOKS):
            from learnq._reading.workbook import read_workbook

            grid, notes = read_workbook(file, sheet)
        elif not start:
            raise ValueError("the file is empty; save the table again")
        elif sheet is not None:
            raise ValueError("it is not a workbook, so leave out sheet= (--sheet)")
        elif start.startswith(b"PAR1\x15"):  # a text file could begin with a column named PAR1
            from learnq._reading.parquet import read_parquet

            return *read_parquet(file), ",", []  # programs write it, with the habits of a plain CSV
        else:
            from learnq._reading.delimited import read_delimited

            grid, notes = read_delimited(file.read(), encoding)
    body, written, layout_notes = cut_table(grid, header)
    return body, written, grid.separator, notes + layout_notes


def read_column(column: pd.Series, keep_text: bool, context: Context) -> tuple[pd.Series, list[Note]]:
    """A column as numbers, dates, times, true or false, or text with one spelling for each label."""
    if (column.dtype.kind in "fiubmM" or column.dtype == "category") and not keep_text:  # from Parquet
        return whole_if_possible(column.astype(float)) if column.dtype.kind == "f" else column, []
    parsed, notes = (None, []) if keep_text else parse(column, context)
    if parsed is not None:
        return parsed.values, notes
    text = column if column.dtype == TEXT else column.astype(object).map(as_shown, na_action="ignore")
    labels, label_notes = parse_labels(text, merge=not keep_text)
    values = labels.values
    if keep_text or values.isna().all():
        values = values.astype("category" if keep_text else float)
    elif {str(label).lower() for label in values.unique()} <= {"true", "false"}:
        values = values.str.lower() == "true"
    return values, notes + label_notes
