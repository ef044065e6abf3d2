"""A note about a column goes where the column goes."""

import numpy as np
import pandas as pd
import pytest

from learnq import assess
from learnq._support.notes import attached

NOTED = {
    "odd cell": ["1", "2", "3", "about 4", "5", "6"],
    "error": ["1", "2", "#REF!", "4", "5", "6"],
    "money": ["$1", "$2", "$3", "NA", "$5", "$6"],
    "zip": ["01", "02", "03", "04", "05", "06"],
    "version": ["3.1", "3.10", "3.2"] * 2,
    "element": ["CO", "Co", "Fe", "CO", "Nickel", "NA"],
    "when": [f"2024-03-01T08:00+0{hours}:00" for hours in range(6)],
    "": list("abcabc"),
}


def test_each_note_about_a_column_names_it(read):
    frame = read(pd.DataFrame(NOTED).to_csv(index=False))
    assert {note.columns for note in attached(frame)} == {(name,) for name in frame.columns}
    for name in frame.columns:
        assert all(repr(name) in note.text for note in attached(frame[[name]]))


@pytest.mark.filterwarnings("ignore::learnq.LearnqWarning")
def test_a_dropped_columns_warning_leaves_the_report(read):
    cells = np.random.default_rng(0).integers(0, 50, (40, 2)).astype(str).astype(object)
    cells[5] = "about 4"
    frame = read(pd.DataFrame(cells, columns=["kept", "gone"]).assign(y=[0, 1] * 20).to_csv(index=False))
    assert len(frame.attrs["warnings"]) == 2
    study = assess(frame, "y", drop=["gone"])
    assert [text for text in study.notes if "about 4" in text] == [frame.attrs["warnings"][0]]
    assert frame.attrs["warnings"][0] in study.warnings
