"""Each folder of released/ holds student copies and sheets that the version of that name made and marked.

Each class has wrong or missing answers. In 1.1.0, set 2 has a cell that uses the names which the set made,
and set 3 has lost its cells' names. In 1.2.0, set 2 has lost them and sorts its table, and an answer in set 3
asks for `expected_loss` before it defines its function.
"""

import re
import shutil
from pathlib import Path

import nbformat
import pytest

from book.coursework.cells import Cell
from book.coursework.csvfiles import as_typed
from book.coursework.masters import role_of
from book.coursework.migration import migrate
from book.coursework.submissions import find_submissions
from tests.coursework.made_up import SETS, hand_in, mark, read_csv, solved

RELEASED = Path(__file__).parent / "released"
TOTALS = {"1.0.0": ["35.5", "39", "36"], "1.1.0": ["44", "40", "40"], "1.2.0": ["43", "47.5", "37"]}


def notebooks(version):
    return {path.stem: path.read_text("utf-8") for path in sorted((RELEASED / version).glob("*.json"))}


@pytest.mark.parametrize("version", TOTALS)
def test_saved_copies_and_sheets_give_the_same_marks_and_lose_nothing(tmp_path, in_process, version):
    folder, output = hand_in(tmp_path / "class", notebooks(version)), tmp_path / "class-marks"
    shutil.copytree(RELEASED / version, output, ignore=shutil.ignore_patterns("*.json"))
    before = {path.name: read_csv(path) for path in output.iterdir()}
    released = before.pop("marks.csv")
    assert [row["total"] for row in released] == TOTALS[version]

    pages = [row["page"] for row in mark(folder).values()]

    for row, old in zip(read_csv(output / "marks.csv"), released, strict=True):
        assert list((row | {"notes": old["notes"]}).items()) == list(old.items())
        assert old["notes"] in row["notes"] and "changed" not in row["notes"].lower()
    assert before["written.csv"][0]["comment"] in pages[0]
    assert not re.search("NameError: name '(humidity_gap|lucky|luck_of)'", pages[1])
    for name, old_rows in before.items():
        for row, old in zip(read_csv(output / name), old_rows, strict=True):
            assert {column: as_typed(row[column]) for column in old} == old
    assert all(row["student_answer"] for row in read_csv(output / "written.csv"))
    for number, row in enumerate(released):
        (folder / row["file"]).rename(folder / f"someone-{number}.ipynb")
    assert [row["total"] for row in mark(folder).values()] == TOTALS[version]


@pytest.mark.parametrize("version", TOTALS)
def test_an_earlier_handout_is_known_to_be_blank(tmp_path, version):
    notebook = nbformat.reads(next(iter(notebooks(version).values())), 4)
    given = {c.id for c in SETS["problem-set-1"].master.cells if role_of(c) not in ("answer", "written")}
    notebook.cells = [cell for cell in notebook.cells if cell.id in given]
    (one,) = find_submissions(hand_in(tmp_path, {"a.ipynb": notebook}), [*SETS.values()])
    assert one.blank


@pytest.mark.parametrize("version", TOTALS)
def test_every_cell_that_was_handed_out_becomes_todays(tmp_path, version):
    """If this fails after you reword a master, add the old text of the cells named to reworded.json."""
    for one in find_submissions(hand_in(tmp_path, notebooks(version)), [*SETS.values()]):
        texts = [cell.source.split() for cell in one.cells]
        master, handout = one.problem_set.master, one.problem_set.student_copy
        fixed = [
            cell
            for cell, solution in zip(handout.cells, master.cells, strict=True)
            if role_of(solution) not in ("answer", "written")
        ]
        names = {cell.name for cell in one.cells}
        added_since = [cell for cell in fixed if version == "1.0.0" and cell.id not in names]
        assert [c.id for c in fixed if c.source.split() not in texts and c not in added_since] == []


@pytest.mark.parametrize(
    "saved, migrated",
    [
        ("expected_loss = r.expected_loss", "expected_loss = r.reference_loss"),
        ("print(f'{study.at_least:.2f}', model.doubt_)", "print(f'{study.best_q:.2f}', model.prior_weight_)"),
        ("at_least = sum(null >= real); x.at_least_one", None),
        ("table['expected_loss'] = 1\ntable.expected_loss.sum()", None),
    ],
)
def test_only_learnqs_own_attributes_are_renamed(saved, migrated):
    (cell,) = migrate([Cell("mine", True, saved, saved=saved)], SETS["problem-set-3"])
    assert (cell.source, cell.saved) == (migrated or saved, saved)


def test_todays_copy_needs_no_migration(tmp_path):
    files = {f"{name}.ipynb": solved(name) for name in SETS}
    assert not any(one.outdated for one in find_submissions(hand_in(tmp_path, files), [*SETS.values()]))
