"""CSV and its relatives: decode the text, find the separator, and let Arrow split the rows."""

import csv
import re
from functools import partial
from io import BytesIO
from itertools import islice
from statistics import mode

import pandas as pd
import pyarrow as pa
from pyarrow.csv import ConvertOptions, InvalidRow, ParseOptions, ReadOptions, read_csv

from learnq._reading.decoding import decode
from learnq._reading.grid import SAMPLE_ROWS, Grid, check_size
from learnq._support.notes import Note
from learnq._tables.parsing.notation import TEXT

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", " ": "spaces"}
OTHER_FORMAT = r'\s*(%PDF|<(\?xml|!doctype|html|table)|(\[\s*)?\{\s*"[^"]*"\s*:)|(.*?[\x00-\x08]){3}'
DECLARED_SEPARATOR = rb'(?i)"?sep=([ -~\t])"?[,; ]*(?=\n)'  # a first line that Excel obeys
ENCODING = "name the right one with encoding= (--encoding), such as utf-8, cp1252 or cp1250"


def read_delimited(data: bytes, encoding: str | None) -> tuple[Grid, list[Note]]:
    try:
        text, found = (data.decode(encoding), encoding) if encoding else decode(data)
    except (LookupError, UnicodeError):
        raise ValueError(f"the file's encoding is not {encoding!r}; {ENCODING}") from None
    if found is None or re.match(OTHER_FORMAT, text[:100], re.I | re.S):
        cause = "the file is binary, compressed, PDF, HTML, XML or JSON; unpack it, or save it as CSV"
        raise ValueError(f"{cause}. If it is text in a rare encoding, {ENCODING}")
    guess = Note(f"The text was read as {found}; if it looks wrong, {ENCODING}.")
    notes = [] if found in (encoding, "utf-8") else [guess]
    del data  # a long file must not be held three times over
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    data = text.replace("\ufeff", "").encode()
    del text
    if declared := re.match(DECLARED_SEPARATOR, data):
        data = data[declared.end() :]
    separator = declared[1].decode() if declared else find_separator(first_lines(data))
    if separator in SEPARATORS:
        notes.append(Note(f"The cells are separated by {SEPARATORS[separator]}."))
    return split(with_plain_quotes(data, separator.encode()), separator), notes


def first_lines(data: bytes) -> list[str]:
    lines = (line.decode().removesuffix("\n") for line in BytesIO(data))
    return list(islice(filter(str.strip, lines), SAMPLE_ROWS))


def widths_of(lines: list[str], separator: str) -> list[int]:
    """How many cells each row has. What stands in quotes is part of one cell."""
    bare = re.sub(rf'(?<![^{re.escape(separator)}\n ])"(?:[^"]|"")*+(?:"|$)', "x", "\n".join(lines))
    return [len(line.split() if separator == " " else line.split(separator)) for line in bare.split("\n")]


def find_separator(lines: list[str]) -> str:
    """The separator that splits most lines into one and the same number of cells."""

    def agreement(separator: str) -> float:
        widths = widths_of(lines, separator)
        usual = widths.count(mode([width for width in widths if width > 1] or [0]))
        return usual / len(widths) if usual > 1 or widths[0] > 1 else 0

    below = lines[1:]
    if below and "," not in lines[0] and all(re.fullmatch(r"-?[\d.,]+\s*", line) for line in below):
        return "\x1f"  # one column of numbers: its commas separate nothing, and nor does this character
    best = max("\t;,|", key=agreement)  # the comma loses a tie, since it may be a decimal comma
    if agreement(best) >= 0.3:  # the other lines may be titles and notes
        return best
    # Spaces also stand between words, so the rows must agree, and hold a number or a quoted cell.
    spaced = below and " " in lines[0] and len(set(widths_of(below, " "))) == 1
    return " " if spaced and re.search(r'(^| )(-?[\d.]+|".*") | -?[\d.]+$', lines[-1]) else ","


def with_plain_quotes(data: bytes, separator: bytes) -> bytes:
    """Arrow takes a quote after a space for text, and lets a stray quote make one cell of the rows below."""
    edge = re.escape(separator) + rb"\n"
    if separator == b" " or (b'"' in data and b' "' in data):
        data = re.sub(rb'(?<![^%b])(?: *("(?:[^"]++|"")*+")| +)' % edge, rb"\1", data)
    # A quote is inside a cell, or is closed on its line, or is closed where a cell ends.
    sound = rb'(?:[^"]++|(?<=[^%b])"|"(?:[^"\n]++|"")*+"|"(?:[^"]++|"")*+" *(?![^%b]))*+' % (edge, edge)
    if b'"' in data and (found := re.match(sound, data)) and found.end() < len(data):
        line = data.count(b"\n", 0, found.end()) + 1
        raise ValueError(f"line {line} opens a quote that is not closed; close or remove it")
    return data


def split(data: bytes, separator: str) -> Grid:
    """Arrow takes the rows of the usual width, and hands back the others, such as titles."""
    width = mode(widths_of(first_lines(data), separator))
    check_size(rows=data.count(b"\n"), columns=width)
    odd: dict[int, list[str]] = {}

    def set_aside(row: InvalidRow) -> str:
        odd[row.number] = next(csv.reader([row.text], delimiter=separator))
        return "skip"

    names = [str(number) for number in range(width)]
    rules = ParseOptions(delimiter=separator, newlines_in_values=b'"' in data, ignore_empty_lines=False)
    rules.invalid_row_handler = set_aside
    as_text = ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
    read = partial(read_csv, parse_options=rules, convert_options=as_text)
    table = read(pa.BufferReader(data), ReadOptions(column_names=names))
    if odd:  # with threads, Arrow does not number the rows that it hands back
        odd.clear()
        table = read(pa.BufferReader(data), ReadOptions(column_names=names, use_threads=False))
    rows = pd.RangeIndex(1, len(table) + len(odd) + 1).difference(list(odd))
    cells = table.to_pandas(types_mapper=pd.ArrowDtype).set_axis(rows).set_axis(range(width), axis=1)
    sizes = pd.Series(width, rows, "int32")
    if odd:
        check_size(rows=len(cells) + len(odd), columns=max(map(len, odd.values())))
        cells = pd.concat([cells, pd.DataFrame(odd.values(), list(odd)).astype(TEXT)]).sort_index().fillna("")
        sizes = pd.concat([sizes, pd.Series(map(len, odd.values()), list(odd))]).sort_index()
    return Grid(cells, sizes, separator, quoted=b'\n"' in data[:100_000])
