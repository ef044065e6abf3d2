"""Neither a file's length nor a quick way through it changes how it is read."""

import numpy as np
import pandas as pd
import pytest

from learnq._tables.parsing import Ambiguous, Context, column, parse
from learnq._tables.parsing.notation import TEXT

N_ROWS = 14
COLUMNS = {
    "whole": lambda n: str(n),
    "decimal": lambda n: f"{n % 7}.25",
    "three places": lambda n: f"{1 + n % 9}.{100 + n}",
    "thousands": lambda n: f"{10 + n % 80},{100 + n}",
    "decimal comma": lambda n: f"{n % 3},5",
    "ticked": lambda n: f"{1 + n % 3},{4 + n % 4}",
    "version": lambda n: ["3.1", "3.10", "3.9"][n % 3],
    "money": lambda n: f"${1000 + n:,}",
    "date": lambda n: f"{1 + n % 28:02}/{1 + n % 12:02}/2024",
    "label": lambda n: ["yes", "no", "café"][n % 3],
}
ODD_CELLS = ["007", "", "NA", "-nan", "1.234", "+5", "0x1A", "9007199254740993", "1e3", " 7", "inf", "closed"]
ODD_CELLS += [
    " 007",
    "\u00a0007",
    "1,5",
    "-0",
    ".5",
    "5.",
    "+1.234",
    "3.10",
    "-",
    "1e999",
    "-Infinity",
    "1_0",
]
LAYOUTS = ["plain", "R", "pandas", "title", "totals", "empty row", "repeated header", "two lines", "ragged"]


def random_file(seed):
    """A function that writes the same rows, some of them odd, any number of times over."""
    rng = np.random.default_rng(seed)
    layout = LAYOUTS[seed % len(LAYOUTS)]
    separator = str(rng.choice(list(",,,;\t")))
    names = ["label", *rng.choice(list(COLUMNS)[:-1], 3, replace=False)]
    rows = [[COLUMNS[name](n) for name in names] for n in rng.integers(0, 800, N_ROWS).tolist()]
    for row in rng.choice(np.arange(2, N_ROWS), 2, replace=False):
        rows[row][1] = ODD_CELLS[seed % len(ODD_CELLS)]
    if layout == "two lines":
        rows[5][0] = "two\nlines"
    line_end = str(rng.choice(["\n", "\r\n", "\r"]))
    encoding = str(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))

    def line(cells):
        return separator.join(f'"{cell}"' if separator in cell or "\n" in cell else cell for cell in cells)

    def write(copies):
        header, body = line(names), [line(row) for row in rows] * copies
        if layout in ("R", "pandas"):
            body = [f'"{number}"{separator}{text}' for number, text in enumerate(body, 1)]
        above = {"pandas": [separator + header], "title": [line(["Sales", "", "", ""]), header]}
        below = {"totals": [line(["Total", "5", "", ""])], "ragged": [line(["no", "1"])]}
        among = {"empty row": [line([""] * 4)], "repeated header": [header]}
        lines = (
            above.get(layout, [header]) + body[:5] + among.get(layout, []) + body[5:] + below.get(layout, [])
        )
        return (line_end.join(lines) + line_end).encode(encoding)

    return write


def outcome(read, content):
    try:
        frame = read(content)
    except ValueError as error:
        return pd.DataFrame(), [str(error)], []
    return frame, frame.attrs["notes"], frame.attrs["warnings"]


def without_figures(messages):
    return ["".join(c for c in message if not c.isdigit() and c != ",") for message in messages]


@pytest.mark.parametrize("seed", range(18))
def test_a_file_is_read_as_a_short_one_with_the_same_rows(read, seed):
    write = random_file(seed)
    copies = [75, 150][seed % 2]  # beyond 1,000 rows, and beyond 2,000
    short, short_notes, short_warnings = outcome(read, write(2))
    long, long_notes, long_warnings = outcome(read, write(2 * copies))
    pd.testing.assert_frame_equal(long, pd.concat([short] * copies, ignore_index=True), check_exact=True)
    assert without_figures(long_notes) == without_figures(short_notes)
    assert len(long_warnings) == len(short_warnings)


@pytest.mark.parametrize("n_rows, name", [(60, "age"), (1100, "age"), (60, "a" * 1200)], ids=range(3))
def test_row_names_from_r_leave_each_name_on_its_column(read, n_rows, name):
    frame = read(f'"{name}","passed"\n' + "".join(f'"{n + 1}",{20 + n},"no"\n' for n in range(n_rows)))
    assert frame.iloc[-1].to_dict() == {name: 19 + n_rows, "passed": "no"}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_end_of_a_long_file_is_heeded(read, refusal, line_end):
    def saved(last):
        return ("x,label\n" + "1.5,a\n" * 1100 + last).replace("\n", line_end)

    assert "line 1102 opens a quote" in refusal(saved('2,"open'))
    assert "row 1102 has 1 cell" in refusal(saved("2"))
    assert len(read(saved("2,a\n\x1a"))) == 1101
    assert read(saved("2,café crème").encode("cp1252"))["label"].iloc[-1] == "café crème"


def test_empty_lines_above_do_not_hide_the_separator(read):
    assert read("\n" * 1100 + "x;y\n1;a\n2;b\n").to_dict("list") == {"x": [1, 2], "y": ["a", "b"]}


def test_a_totals_row_is_quoted_as_it_was_written(read):
    frame = read("label,x,n\n" + "a,1.5,2\n" * 1100 + "Total,12.50,0\n")
    assert len(frame) == 1100 and "totals row: 'Total', '12.50', '0'" in frame.attrs["warnings"][0]


@pytest.mark.parametrize("last", ["2.5,3", "NA,3", "about 3,3"])
def test_a_file_of_several_of_arrows_blocks(read, last):
    frame = read("x,n,padding\n" + f"1.5,2,{'p' * 300}\n" * 4000 + f"{last},p\n")
    assert frame["x"].sum() == 6000 + 2.5 * last.startswith("2") and frame["n"].sum() == 8003
    frame.loc[0, "x"] = 0.5  # Arrow's own memory could not be edited


@pytest.mark.parametrize("usual", ["{}", "{}.5", "{}.125"])
@pytest.mark.parametrize("decimal", [None, ","])
def test_the_quick_way_with_plain_numbers_changes_no_value_and_no_note(monkeypatch, usual, decimal):
    def parsed(odd):
        cells = pd.Series([*map(usual.format, range(1, 9)), odd, "4"], name="x", dtype=TEXT)
        try:
            found, notes = parse(cells, Context([cells], decimal, separator=","))
        except Ambiguous as error:
            return str(error)
        return found and (found.values.dtype, found.values.map(repr).tolist()), notes

    quick = list(map(parsed, [*ODD_CELLS, "7\0", "1e+16", "1.5000"]))
    monkeypatch.setattr(column, "_parse_plain", lambda *_: None)
    assert quick == list(map(parsed, [*ODD_CELLS, "7\0", "1e+16", "1.5000"]))
