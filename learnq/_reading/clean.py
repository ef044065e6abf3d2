"""The quick ways through a clean file, in which each line is one row and all are as wide as the first."""

import csv
import re
from dataclasses import replace
from mmap import mmap

import numpy as np
import pyarrow as pa
import pyarrow.csv

from learnq._reading.grid import Grid, check_size
from learnq._tables.parsing.numbers import EXACT_BELOW, NO_PROOF, PLAIN

STRING = pa.large_string()
BLOCK = 200_000  # bytes searched at a time: few enough to stay in the processor's cache


def split_clean(data: bytes, separator: str) -> Grid:
    """Every cell as text. Raises ArrowInvalid if the file is not clean."""
    width = len(next(csv.reader([data[: data.index(b"\n")].decode()], delimiter=separator)))
    return Grid.of(read(data, separator, [STRING] * width), separator)


def convert_clean(data: mmap, start: Grid) -> Grid:
    """Convert the columns that are plain numbers at the `start` of the file, as Arrow splits the lines."""
    first = start.cells.to_numpy().T.tolist()
    kinds = [kind_of(name, cells) for name, *cells in first]
    cut_short = data[data.rfind(b"\n", 0, -1) :].count(b'"') % 2  # Arrow would close the quote unasked
    if set(kinds) == {STRING} or cut_short or any(map(has_code, blocks(data))):
        raise pa.ArrowInvalid("the cells must be seen as text")
    # A 0 stands in for the name above a column of numbers. The grid's head has the name.
    names = {str(j): pa.array([first[j][0] if k == STRING else 0], k) for j, k in enumerate(kinds)}
    table = pa.concat_tables([pa.table(names), read(data, ",", kinds, skip=1)])
    if not all(is_exact(column) for column in table.columns if column.type != STRING):
        raise pa.ArrowInvalid("a nan, or a number that a float may round, needs a closer look")
    return replace(Grid.of(table, ","), head=start.head, quoted=start.quoted)


def read(data: bytes | mmap, separator: str, kinds: list[pa.DataType], skip: int = 0) -> pa.Table:
    quotes, types = data.find(b'"') >= 0, {str(number): kind for number, kind in enumerate(kinds)}
    # Unlike the csv module, Arrow takes a quote after a space for part of the cell.
    padded = quotes and any(data.find(f'{before} "'.encode()) >= 0 for before in (separator, " ", "\n"))
    if not kinds or padded or separator == " " or data[:1] == b" ":
        raise pa.ArrowInvalid("the cells are padded")
    lines = sum(int(np.count_nonzero(block[:BLOCK] == ord("\n"))) for block in blocks(data))
    lines += data[-1:] != b"\n"
    check_size(rows=lines, columns=len(kinds))
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=list(types), skip_rows_after_names=skip),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quotes, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=types, null_values=[""]),
        pa.system_memory_pool(),  # so that NumPy can reuse what each column sets free
    )
    if skip + len(table) != lines:
        raise pa.ArrowInvalid("a row runs over several lines")
    return table


def blocks(data: bytes | mmap) -> list[np.ndarray]:
    """Each runs two bytes into the next, so that `has_code` misses nothing at a join."""
    return [np.frombuffer(data, "uint8")[start : start + BLOCK + 2] for start in range(0, len(data), BLOCK)]


def has_code(block: np.ndarray) -> bool:
    """Does a word start with 0 and go on, as 007 does? Digits and letters come after the signs in ASCII."""
    return bool(((block[:-2] < ord("-")) & (block[1:-1] == ord("0")) & (block[2:] >= ord("0"))).any())


def kind_of(name: str, cells: list[str]) -> pa.DataType:
    """The rule of `read_plain`, without pandas, which is slow to set up for thousands of short columns."""

    def all_are(pattern: str) -> bool:
        return all(map(re.compile(pattern).fullmatch, filter(None, cells)))

    if not name or not any(cells) or not all_are(PLAIN):
        return STRING
    if all_are(r"-?\d+"):
        return pa.int64()
    return STRING if all_are(NO_PROOF) else pa.float64()


def is_exact(column: pa.ChunkedArray) -> bool:
    return all((np.abs(chunk.drop_null().to_numpy()) < EXACT_BELOW).all() for chunk in column.chunks)
