"""Encodings, quotes and long cells."""

import csv
import io
import subprocess
import sys

import numpy as np
import pytest

WESTERN = ["Zürich Köln", "José Muñoz Peña", "Orléans Besançon", "Malmö Århus Tromsø", "Zoë"]
SCRIPTS = [("gbk", "北京 上海 广州"), ("shift_jis", "東京 大阪 さいたま")]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


def saved(words, rows):
    cells = (words.split() * rows)[:rows]
    return cells, "place,age\r\n" + "".join(f"{cell},{20 + row}\r\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    "encoding, words, rows",
    [("cp1252", words, rows) for words in WESTERN for rows in (3, 60)]
    + [(encoding, words, 30) for encoding, words in SCRIPTS]
    + [(encoding, "Zürich 北京 Пермь", 30) for encoding in UNICODE],
)
def test_encodings(read, encoding, words, rows):
    cells, text = saved(words, rows)
    frame = read(text.encode(encoding))
    assert frame.columns[0] == "place" and frame["place"].tolist() == cells
    assert any("--encoding" in note for note in frame.attrs["notes"]) == (not encoding.startswith("utf-8"))


@pytest.mark.parametrize("rows", [2, 50])
@pytest.mark.parametrize(
    "words", ["£5x £7x", "€", "é", "±°²", "ÀÉÎÕÜ", "Boë Régô-Leçnötâ", "额恫酚搏", "✅✅"]
)
def test_utf_8_is_never_taken_for_another_encoding(read, words, rows):
    cells, text = saved(words, rows)
    frame = read(text.encode())
    assert frame["place"].tolist() == cells and not frame.attrs["notes"]


@pytest.mark.parametrize(
    "words, encoding",
    [("£5x £7x", "cp1252"), ("3€x µg", "cp1252"), ("Москва Пермь", "cp1251"), ("Bern Oslo", "utf-16-le")],
)
def test_a_few_signs_or_names_can_mislead_but_never_silently(read, words, encoding):
    cells, text = saved(words, 10)
    try:
        guessed = read(text.encode(encoding))
        assert guessed["place"].tolist() == cells or "--encoding" in guessed.attrs["notes"][0]
    except ValueError as error:
        assert "--encoding" in str(error)
    assert read(text.encode(encoding), encoding=encoding)["place"].tolist() == cells


def test_a_cell_may_hold_a_document(read):
    document = "word\n" * 40_000 + "end"
    assert read(f'x,text\n1,"{document}"\n2,short\n')["text"][0] == document


def test_cells_are_split_as_the_csv_module_splits_them(read):
    rng = np.random.default_rng(0)
    pieces = ["a", "é", " b ", '"c"', '"d,e;f"', '"g ""h"""', 'k"', '"i" ', '"j"k', ' "l,m"', '"n\no"']
    for separator in ",;\t" * 5:
        lines = [separator.join(["p", "q", "r"]), *map(separator.join, rng.choice(pieces, (8, 3)))]
        rows = csv.reader(io.StringIO("\n".join(lines)), delimiter=separator, skipinitialspace=True)
        expected = [[cell.strip() for cell in row] for row in rows][1:]
        assert read("\n".join(lines), header=True).to_numpy().tolist() == expected


def test_ascii_that_looks_nothing_like_prose_is_not_taken_for_utf_16(read):
    for padding in ("", "x"):  # UTF-16 needs an even number of bytes
        frame = read(f"n,code{padding}\n" + "1,~^|{}#@\n2,<>&*%_^\n" * 20)
        assert frame["n"].tolist() == [1, 2] * 20 and not frame.attrs["notes"]


def test_each_formats_library_loads_only_when_needed():
    program = "import sys, learnq; learnq.read_table; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"python_calamine", "pyarrow.parquet", "bs4"} & set(loaded)


def test_counting_works_without_arrow():
    # pandas imports Arrow if it can, so the import is made to fail.
    program = """
import sys
sys.modules["pyarrow"] = None
import learnq
print(*learnq.bayes_table(["a", "b"], [0, 1], given={0: "a"})["posterior"])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["1.0", "0.0"]
