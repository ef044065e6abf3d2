"""The quick way through a clean file: Arrow's own reader, which converts plain numbers as it splits."""

import csv
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from learnq._reading.grid import Grid, check_size
from learnq._tables.parsing.cells import TEXT, Context, trimmed
from learnq._tables.parsing.numbers import EXACT_BELOW, WITNESSES, read_plain

STRING = pa.large_string()
BLOCK = 200_000  # bytes searched at a time: few enough to stay in the processor's cache


def split_clean(data: bytes, separator: str, convert: bool) -> Grid | None:
    """The grid, if each line is one row and all are as wide as the first."""
    width = len(next(csv.reader([data[: data.index(b"\n")].decode()], delimiter=separator)))
    # Unlike the csv module, Arrow takes a quote after a space for part of the cell.
    padded = b'"' in data and any(f'{before} "'.encode() in data for before in (separator, " ", "\n"))
    if not width or padded or separator == " " or data.startswith(b" "):
        return None
    blocks = [np.frombuffer(data, "uint8")[start : start + BLOCK + 2] for start in range(0, len(data), BLOCK)]
    lines = sum(int(np.count_nonzero(block[:BLOCK] == ord("\n"))) for block in blocks)
    check_size(rows=lines, columns=width)
    widths = pd.Series(width, range(1, lines + 1), "int16")
    # With another separator, the text of one column may be needed to settle the decimal mark of the next.
    convert = convert and separator == "," and lines > WITNESSES and not any(map(has_code, blocks))
    with suppress(pa.ArrowInvalid):
        if convert and (grid := split_converting(data, widths)):
            return grid
    with suppress(pa.ArrowInvalid):
        return Grid.of(read(data, separator, [STRING] * width, lines), widths, separator)
    return None


def split_converting(data: bytes, widths: pd.Series) -> Grid | None:
    """The first lines show which columns are plain numbers. Arrow refuses a later cell that is not."""
    head = read(b"".join(islice(BytesIO(data), WITNESSES)), ",", [STRING] * widths[1], WITNESSES)
    if set(kinds := list(map(kind_of, head))) == {STRING}:
        return None
    grid = Grid.of(map(with_first_line, read(data, ",", kinds, len(widths), skip=1), head), widths, ",")
    return replace(grid, head=Grid.of(head, widths.head(WITNESSES), ",").head)


def read(data: bytes, separator: str, kinds: list[pa.DataType], lines: int, skip: int = 0) -> list[pa.Array]:
    types = {str(number): kind for number, kind in enumerate(kinds)}
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=list(types), skip_rows_after_names=skip),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=b'"' in data, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(column_types=types, null_values=[""]),
        pa.system_memory_pool(),  # so that NumPy can reuse what each column sets free
    )
    if skip + len(table) != lines:
        raise pa.ArrowInvalid("a row runs over several lines")
    return [trimmed(column) if column.type == STRING else column for column in table.columns]


def has_code(block: np.ndarray) -> bool:
    """Does a word start with 0 and go on, as 007 does? Digits and letters come after the signs in ASCII."""
    return bool(((block[:-2] < ord("-")) & (block[1:-1] == ord("0")) & (block[2:] >= ord("0"))).any())


def kind_of(head: pa.ChunkedArray) -> pa.DataType:
    cells = pd.Series(list(filter(None, head[1:].to_pylist())), dtype=TEXT)
    if not head[0].as_py() or cells.empty or read_plain(cells, Context()) is None:
        return STRING
    return pa.int64() if cells.str.fullmatch(r"-?\d+").all() else pa.float64()


def with_first_line(column: pa.ChunkedArray, head: pa.ChunkedArray) -> pa.ChunkedArray | np.ndarray:
    """A number stands in for the name of a column of numbers, which the grid's `head` keeps."""
    if column.type == STRING:
        return pa.chunked_array([*head[:1].chunks, *column.chunks])
    values = np.concatenate([[0], *(chunk.to_numpy(zero_copy_only=False) for chunk in column.chunks)])
    if np.count_nonzero((values > -EXACT_BELOW) & (values < EXACT_BELOW)) + column.null_count < len(values):
        raise pa.ArrowInvalid("a nan, or a number that a float may have rounded, needs a closer look")
    return values
