"""Encodings, separators, headers and the rows around a table."""

import pandas as pd
import pytest

CLEAN = "age,income,city,repaid\n31,1250.5,Zürich,Yes\n45,980.25,Köln,No\n27,2100.75,Zürich,Yes\n"
EXPECTED = {
    "age": [31, 45, 27],
    "income": [1250.5, 980.25, 2100.75],
    "city": ["Zürich", "Köln", "Zürich"],
    "repaid": ["Yes", "No", "Yes"],
}
HEADER, ROWS = CLEAN.split("\n", 1)
HARMLESS = {
    "clean": CLEAN,
    **{
        name: CLEAN.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    **{f"separator {mark!r}": CLEAN.replace(",", mark) for mark in (";", "\t", "|", " ", ", ", " ; ")},
    **{f"line end {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",,\n")},
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "no last line end": CLEAN.strip(),
    "title": "Loans\n" + CLEAN,
    "title with commas": "Loans, March, 2024\n\n" + CLEAN,
    "padded title": "Loans,,,\n,,,\n" + CLEAN,
    "export details": "Exported:,2024-03-01\nRows:,3\n\n" + CLEAN,
    "comment": "# one, two, three, four\n" + CLEAN,
    "author": "Prepared by,Ann,,\n" + CLEAN,
    "repeated header": CLEAN.replace("27,", HEADER + "\n27,"),
    "empty rows": CLEAN.replace("45,", ",,,\n  \n45,") + ",,,\n",
    "underlined header": f"{HEADER}\n---,------,----,------\n{ROWS}",
    "dashes for units": f"{HEADER}\n-,-,-,\n{ROWS}",
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "separator after data only": HEADER + "\n" + ROWS.replace("\n", ",\n"),
    "pandas index": pd.DataFrame(EXPECTED).to_csv(),
    "R row names": HEADER.replace(",", "\t")
    + "\n"
    + pd.DataFrame(EXPECTED, index=[1, 2, 3]).to_csv(sep="\t", header=False),
    "no-break spaces": CLEAN.replace(",", "\u00a0,"),
    "separate accents": CLEAN.replace("ö", "o\u0308"),
}
LOSSY = {
    "totals": CLEAN + "Total,4331.5,,\n",
    "Source": CLEAN + "\nSource: the lender\n",
    "printed": CLEAN + "Total,4331.5,,\nprinted on Monday,,,\n",
    "units": f"{HEADER}\nyears,EUR,,\n{ROWS}",
}


@pytest.mark.parametrize("name", HARMLESS)
def test_variant_gives_the_clean_table(read, name):
    frame = read(HARMLESS[name])
    pd.testing.assert_frame_equal(frame, pd.DataFrame(EXPECTED))
    assert frame.attrs["warnings"] == []


@pytest.mark.parametrize("word", LOSSY)
def test_rows_that_are_not_data_are_skipped_with_a_warning(read, word):
    frame = read(LOSSY[word])
    pd.testing.assert_frame_equal(frame, pd.DataFrame(EXPECTED))
    assert any(word in warning for warning in frame.attrs["warnings"])


def test_a_first_row_of_minus_signs_is_data_where_they_come_again(read):
    frame = read("swab,blood\n-,-\n+,-\n+,+\n-,+\n")
    assert frame.to_dict("list") == {"swab": ["-", "+", "+", "-"], "blood": ["-", "-", "+", "+"]}


def test_a_clean_file_needs_no_notes(read):
    assert read(CLEAN).attrs["notes"] == []


@pytest.mark.parametrize(
    "text",
    [
        "size,x\nsmall,1\nlarge,2\nAverage,3\n",
        "size,x\nTotal,1\nlarge,2\nTotal,3\n",
        "name,x\nfirst one,1\nsecond one,2\nthird one,\n",
        "x,y,z\nunknown,unknown,a\n1,2,b\n3,4,c\n",
        "x,y\nabout 3,\n1,a\n2,b\n",
    ],
)
def test_rows_of_data_are_kept(read, text):
    assert len(read(text)) == 3


def test_quotes(read):
    frame = read('note,x\n"one,\r\ntwo ""2""" ,1\n5" disk,2\n')
    assert frame.to_dict("list") == {"note": ['one,\ntwo "2"', '5" disk'], "x": [1, 2]}


def test_blank_and_repeated_names(read):
    frame = read("a,a,,a (2),b\n1,2,3,4,5\n6,7,8,9,0\n")
    assert frame.iloc[0].to_dict() == {"a": 1, "a (3)": 2, "column 3": 3, "a (2)": 4, "b": 5}


def test_unnamed_first_column(read):
    assert read(",x\nfirst,1\nsecond,2\n").columns.tolist() == ["column 1", "x"]
    shuffled = read(",x\n7,1\n3,2\n")
    assert shuffled.columns.tolist() == ["x"] and "seems to number the rows" in shuffled.attrs["notes"][0]


@pytest.mark.parametrize(
    "text, values",
    [
        ("x\n1\n2\n", [1, 2]),
        ("x\n1,5\n2\n3,25\n", [1.5, 2, 3.25]),
        ("x\nyes\nno\nyes\n", ["yes", "no", "yes"]),
        ("x\nNew York\nSan Jose\n", ["New York", "San Jose"]),
        ("My title\n\nx\n1\n2\n", [1, 2]),
    ],
)
def test_one_column(read, text, values):
    assert read(text).to_dict("list") == {"x": values}


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n0.5,1.5,0\n2.5,3.5,1\n",
        "0,1,label\n5,7,a\n3,2,b\n4,4,a\n",
        "0,1,target\n5,7,0\n3,2,1\n4,4,0\n",
        "1890,1900\n5,7\n3,2\n",
        "2019,2020\n5,7\n3,2\n",
        "country,2019,2020\nPeru,5,7\nChad,3,2\n",
        "shop,2024-01-01,2024-02-01\nnorth,5,7\nsouth,3,2\n",
        "colour,size\nred,big\nblue,big\nred,small\n",
        "spam,x\nspam,1\nham,2\nspam,3\n",
    ],
)
def test_unusual_names_are_a_header(read, text):
    assert ",".join(read(text).columns) == text.split("\n")[0]


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "1,2,3\n4,5,6\n7,8,9\n",
        "0,1,yes\n1,1,no\n0,0,yes\n",
        "red,big\nblue,big\nred,small\n",
        "?,2.5,a\n1,3.5,b\n2,4.5,a\n",
        "2019,5\n2020,7\n2021,9\n",
    ],
)
def test_no_header(read, refusal, text):
    message = refusal(text)
    assert "header=False (--no-header)" in message and "header=True (--header)" in message
    frame = read(text, header=False)
    assert len(frame) == 3 and frame.columns.tolist()[:2] == ["1", "2"]
    assert ",".join(read(text, header=True).columns) == text.split("\n")[0]


def test_no_header_keeps_a_first_row_with_missing_values(read):
    assert len(read("a,,,\nb,1,2,3\na,4,5,6\n", header=False)) == 3
    assert len(read("Loans\n" + ROWS, header=False)) == 3


@pytest.mark.parametrize(
    "above, names",
    [
        ("Size,Size,Outcome\nheight,width,y", ["Size height", "Size width", "Outcome y"]),
        ("Size,,Outcome\nheight,width,y", ["height", "width", "y"]),
        ("Size,Size,\nheight,width,y", ["height", "width", "y"]),
        ("Size,Size,Outcome\nheight,width,", ["Size height", "Size width", "Outcome"]),
        ("Size,Weight,Outcome\nheight,mass,y", ["Size height", "Weight mass", "Outcome y"]),
        ("Title,,\n,,\nSize,Size,Outcome\nQ 1,Q 2,Outcome", ["Size Q 1", "Size Q 2", "Outcome"]),
        ("height,width,y\n(cm),(cm),(-)", ["height", "width", "y"]),
        ("height,width,y\ncm,cm,", ["height", "width", "y"]),
    ],
)
def test_two_header_rows(read, above, names):
    frame = read(above + "\n1.5,2,a\n2.5,3,b\n3.5,1,a\n4.5,2,b\n")
    assert frame.columns.tolist() == names and frame.iloc[:, 1].tolist() == [2, 3, 1, 2]


def test_names_of_groups_above_the_header_are_a_title(read):
    frame = read(",2019,,2020,\nshop,low,high,low,high\na,1,2,3,4\nb,5,6,7,8\n")
    assert frame.columns.tolist() == ["shop", "low", "high", "low (2)", "high (2)"]
    assert "2019 2020" in frame.attrs["notes"][0]


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("row_names", [["1", "2", "3"], ["Mazda RX4", "Fiat 128", "Volvo"]])
@pytest.mark.parametrize("x", [[1.5, 3, 2], ["low, very", "high, very", "low, very"]])
def test_r_write_table(read, separator, row_names, x):
    rows = [["x", "y"], *zip(row_names, x, "aba", strict=True)]
    frame = read("".join(separator.join(map(repr, row)).replace("'", '"') + "\n" for row in rows))
    named = {} if row_names[0] == "1" else {"column 1": row_names}
    assert frame.to_dict("list") == {**named, "x": x, "y": list("aba")}


def test_a_cell_of_several_lines_does_not_set_the_last_row_apart(read):
    assert len(read('name,x\nfirst one,1\n"second\none",2\nthird one,\n')) == 3
