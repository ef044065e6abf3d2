"""Every refusal is one line that names its cause."""

import gzip

import numpy as np
import pandas as pd
import pytest

from learnq import read_table
from learnq._reading import grid
from learnq._reading.workbook import MAX_EMPTY_CELLS

BAD = [
    (b"", "empty"),
    (" \n,,\n\n", "empty"),
    ("a,b\n", "no rows"),
    (np.random.default_rng(0).bytes(2000), "binary"),
    (bytes(100), "binary"),
    (b"%PDF-1.7\n", "PDF"),
    (gzip.compress(b"a,b\n1,2\n", mtime=0), "unpack"),
    (b"PK\x03\x04 cut short", "damaged"),
    (b"\xd0\xcf\x11\xe0 cut short", "damaged"),
    (b"PAR1\x15\x04 cut short", "damaged"),
    ("<html><table></table></html>", "HTML"),
    ('[{"a": 1, "b": 2}]', "JSON"),
    (b"a,b\n\x98\xff,\x81\n", "--encoding"),
    ("a,b,c\n1,2,3\n\n4,5\n6,7,8\n", "row 4 has 2 cells"),
    ("a,b,c\n1,2,3,4\n6,7,8\n", "row 2 has 4 cells"),
    ("a,b,c\n1,2,3\n4,5,6\n7", "row 4 has 1 cell"),
    ("a,b\n1,2,3\n4,5,6\n", "row 2 has 3 cells"),
    ('a,b\n"x\ny",1\nz,2,3\nw,4\n', "row 3 has 3 cells"),
    ('a,b\n1,x\n2,"y\n3,z\n', "line 3 opens a quote"),
    ('a,b\n1,"x\n2,"y"\n3,z\n', "line 2 opens a quote"),
    ('a,b\n1,x\n2,"y', "line 3 opens a quote"),
    (",".join(["x"] * 10_001), "10,000"),
]


@pytest.mark.parametrize("content, cause", BAD, ids=[cause for _, cause in BAD])
def test_bad_content(refusal, content, cause):
    assert cause in refusal(content).split(".csv': ")[1]


def test_bad_paths(refusal, tmp_path):
    assert "check the name" in refusal(tmp_path / "absent.csv", FileNotFoundError)
    assert tmp_path.name in refusal(tmp_path, OSError)


@pytest.mark.parametrize("name, value", [("decimal", ";"), ("header", 0), ("encoding", "nonsense")])
def test_bad_options(refusal, name, value):
    assert f"--{name}" in refusal("a,b\n1,2\n", **{name: value})


def test_a_named_encoding(read):
    assert read("a,b\nŁódź,1\n".encode("cp1250"), encoding="cp1250")["a"][0] == "Łódź"


def test_size_limits(refusal, workbook, monkeypatch):
    monkeypatch.setattr(grid, "MAX_BYTES", 50_000)
    assert "50,000 bytes" in refusal("x\n" + "1\n" * 30_000)
    assert "unpacked" in refusal(workbook(Data=[["x"], *[[1]] * 2000]))
    monkeypatch.setattr(grid, "MAX_CELLS", 100)
    assert "100 cells" in refusal("x,y\n" + "1,2\n" * 60)
    assert "100 cells" in refusal(pd.DataFrame({"x": range(101)}).to_parquet())


def test_a_stray_cell_in_the_far_corner_of_a_sheet(refusal, workbook):
    path = workbook(lambda sheet: sheet.cell(1_048_576, 27, "stray"), Data=[["x"], [1]])
    assert "row 1,048,576 and column 27" in refusal(path)


@pytest.mark.parametrize("value, form", [(-1e20, "[h]:mm:ss"), (1e20, "[h]:mm"), (-1e20, "yyyy-mm-dd")])
def test_a_cell_that_calamine_cannot_read(refusal, workbook, value, form):
    def edit(sheet):
        sheet["A2"], sheet["A2"].number_format = value, form

    assert "out of range" in refusal(workbook(edit, Data=[["x", "y"], [1, "a"], [2, "b"]]))


def test_the_docstring_states_the_limits():
    stated = " ".join(read_table.__doc__.split())
    assert f"{grid.MAX_BYTES // 10**9} GB" in stated and f"{grid.MAX_COLUMNS:,} columns" in stated
    assert all(f" {limit // 10**6} million" in stated for limit in (grid.MAX_CELLS, MAX_EMPTY_CELLS))
