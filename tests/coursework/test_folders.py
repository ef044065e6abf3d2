"""Folders as instructors have them, and the sheets that they fill in. No notebook is run."""

import errno
import io
import os
import sys

import nbformat
import pytest

from book.coursework import course
from tests.coursework.made_up import (
    SETS,
    blank,
    cell_named,
    contents,
    enter,
    error_from,
    hand_in,
    mark,
    read_csv,
    solved,
    zipped,
)

pytestmark = pytest.mark.usefixtures("runs")
CANVAS = "Student,ID,Section\nPoints Possible,,\nDoe,101,A\n"


@pytest.fixture
def folder(tmp_path):
    return hand_in(tmp_path / "class", {"student-a.ipynb": solved()})


@pytest.fixture
def sheet(folder):
    mark(folder)
    return folder.with_name("class-marks") / "written.csv"


def test_every_file_gets_a_row(folder, capsys):
    mixed = blank()
    mixed.cells += blank("problem-set-2").cells
    files = {
        "student-a (1).ipynb": solved(route=1),
        "student-b_17_problem-set-1.ipynb": blank("problem-set-2"),
        "student-c/week 1/Untitled.ipynb.txt": solved(),
        "student-c/week 1/.ipynb_checkpoints/Untitled-checkpoint.ipynb": blank(),
        "student-c/essay.pdf": "%PDF",
        "student-d.zip": "PK",
        "student-e.ipynb": nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")]),
        "student-f.ipynb": mixed,
        "student-g.ipynb": '{"cells": [3]}',
    }
    (hand_in(folder, files) / "student-h").mkdir()
    rows = mark(folder)
    assert [(row["student"], row["set"], row["status"]) for row in rows.values()] == [
        ("student-a", "problem-set-1", "doubled"),
        ("student-a", "problem-set-1", "doubled"),
        ("student-b_17", "problem-set-2", "blank"),
        ("student-c", "", "unreadable"),
        ("student-c", "problem-set-1", "marked"),
        ("student-d", "", "unreadable"),
        ("student-e", "", "unrecognised"),
        ("student-f", "", "unrecognised"),
        ("student-g", "", "unreadable"),
        ("student-h", "", "empty"),
    ]
    assert all(row["notes"] for row in rows.values() if row["status"] != "marked")
    assert all(bool(row["automatic"]) == bool(row["page"]) == bool(row["set"]) for row in rows.values())
    assert "same as in student-a.ipynb" in rows["student-c/week 1/Untitled.ipynb.txt"]["notes"]
    assert "runs students' code" in capsys.readouterr().out


def test_students_text_stays_text(tmp_path):
    notebook = solved()
    cell_named(notebook, "set1-q9-written").source = "<script>mine</script> ![a](a.png) [b](b.html)"
    # In a zip, since Windows forbids < in a file's name.
    (row,) = mark(zipped(tmp_path / "class.zip", {"=1+1 <b>é.ipynb": notebook})).values()
    assert (row["student"], row["file"]) == ("'=1+1 <b>é", "'=1+1 <b>é.ipynb")
    assert read_csv(tmp_path / "class-marks/written.csv")[0]["student"] == "'=1+1 <b>é"
    assert "=1+1 &lt;b&gt;é" in row["page"] and "&lt;script&gt;mine" in row["page"]
    assert not any(markup in row["page"] for markup in ("<script", "<b>", "<img", 'href="b'))


@pytest.mark.parametrize(
    "delimiter, encoding, typed", [(",", "utf-8", "7.5"), (";", "cp1252", "7,5"), ("\t", "utf-8-sig", " 7.5")]
)
def test_written_marks_survive_later_runs(folder, sheet, runs, delimiter, encoding, typed):
    assert mark(folder)["student-a.ipynb"]["total"] == ""
    enter(
        sheet, None, delimiter, encoding, mark=typed, comment="- Naïve, but\nclear", student="1", mine="kept"
    )
    hand_in(folder, {"student-b.ipynb": blank()})
    for _ in range(2):
        rows = mark(folder)
        assert [(row["written"], row["total"]) for row in rows.values()] == [("7.5", "47.5"), ("", "")]
        assert "</strong> - Naïve, but\nclear" in rows["student-a.ipynb"]["page"]
    assert "kept" in sheet.read_text("utf-8-sig")
    assert len(runs) == 2  # once for each notebook


@pytest.mark.parametrize(
    "comment, encoding",
    [(text, "cp1252") for text in ("é", "Naïve", "£3,000", "don’t", "Très bien", "½ mark", "Søren: não")]
    + [("Хорошо, но коротко", "utf-8"), ("很好，但是太短了", "utf-8-sig"), ("Zoë", "utf-16")],
)
@pytest.mark.parametrize("answer", ["", "It’s the model with “all nine” clues. " * 50], ids=["short", "long"])
def test_a_sheet_is_read_as_a_spreadsheet_saved_it(folder, sheet, comment, encoding, answer):
    enter(sheet, encoding=encoding, mark="7", comment=comment, student_answer=answer)
    assert f"</strong> {comment}</p>" in mark(folder)["student-a.ipynb"]["page"]


@pytest.mark.parametrize("comment, encoding", [("Хорошо, но коротко", "cp1251"), ("很好，但是太短了", "gbk")])
def test_a_sheet_whose_encoding_is_guessed_is_kept_as_it_was_saved(folder, sheet, capsys, comment, encoding):
    enter(sheet, encoding=encoding, mark="7", comment=comment, student_answer="")
    assert mark(folder)["student-a.ipynb"]["written"] == "7"
    assert "as CSV UTF-8" in capsys.readouterr().out
    assert comment in sheet.with_name("written-as-saved.csv").read_text(encoding)


@pytest.mark.parametrize("name", ["student-a (1).ipynb", "student-a/final.ipynb", "Smith, A.ipynb"])
def test_marks_follow_a_renamed_file(folder, sheet, name):
    hand_in(folder, {"student-b.ipynb": solved(words="Something else.")})
    enter(sheet, mark="6")
    enter(sheet.with_name("overrides.csv"), mark="0", reason="Copied")
    (folder / "student-a.ipynb").unlink()
    for _ in range(2):
        rows = mark(hand_in(folder, {name: solved()}))
        assert (rows[name]["total"], rows["student-b.ipynb"]["written"]) == ("45", "")
    assert len(read_csv(sheet)) == len(list(sheet.with_name("feedback").iterdir())) == 2


def test_a_mark_for_work_that_changed_or_left_is_kept_and_pointed_out(folder, sheet, capsys):
    enter(sheet, mark="6")
    row = mark(hand_in(folder, {"student-a.ipynb": solved(words="Second thoughts.")}))["student-a.ipynb"]
    assert row["written"] == "6" and "has changed" in row["notes"]
    enter(sheet, version="")
    assert mark(folder)["student-a.ipynb"]["notes"] == ""
    (folder / "student-a.ipynb").unlink()
    mark(hand_in(folder, {"student-b.ipynb": solved()}))
    assert "fits no file" in capsys.readouterr().out
    assert [row["mark"] for row in read_csv(sheet)] == ["6", ""]


@pytest.mark.parametrize(
    "typed", [{"mark": text} for text in ("11", "-1", "good", "nan")] + [{"mark": "12", "out_of": "20"}]
)
def test_an_impossible_written_mark_is_refused(folder, sheet, capsys, typed):
    enter(sheet, **typed)
    before = sheet.read_bytes()
    assert "row 2 ('student-a', 'set1-q9-written')" in error_from(capsys, folder)
    assert sheet.read_bytes() == before


def test_an_override_needs_a_reason_and_survives_reruns(folder, sheet, capsys):
    overrides, test = sheet.with_name("overrides.csv"), {"question": "set1-q3-hidden"}
    enter(sheet, mark="6")
    enter(overrides, test, mark="1.5")
    assert "needs a reason" in error_from(capsys, folder)
    enter(overrides, test, mark="5", reason="Hard-coded <b>")
    assert "0 to 4" in error_from(capsys, folder)
    enter(overrides, test, mark="1.5")
    for _ in range(2):
        row = mark(folder)["student-a.ipynb"]
        assert (row["automatic"], row["total"]) == ("37.5", "43.5")
        assert "Hard-coded <b>" in row["notes"] and "Hard-coded &lt;b&gt;" in row["page"]
    by_question = [row["mark"] for row in read_csv(sheet.with_name("questions.csv"))]
    assert by_question == ["5", "5", "2.5", "5", "5", "5", "5", "5", "6"]
    enter(overrides, {"question": "problem-set-1-total"}, mark="39", reason="A day late")
    row = mark(folder)["student-a.ipynb"]
    assert row["total"] == "39" and "set the total to 39.</strong> A day late" in row["page"]


@pytest.mark.parametrize(
    "words, shown",
    [
        ('Use "all nine".\n\nIt finds 29; très bien, 很好.', None),
        ("=HYPERLINK(A1)", "'=HYPERLINK(A1)"),
        ("- First\n- Second", "'- First\n- Second"),
        ("1/2", "'1/2"),
        ("YOUR ANSWER HERE\n\nLow\0 tide.", "Low tide."),
        pytest.param("a" * 200_000, "a" * 16_000 + " [The feedback page has the rest.]", id="long"),
    ],
)
def test_a_written_answer_stands_beside_its_mark_as_text(folder, sheet, words, shown):
    mark(hand_in(folder, {"student-a.ipynb": solved(words=words)}))
    (row,) = read_csv(sheet)
    assert list(row)[3:5] == ["student_answer", "mark"] and row["student_answer"] == (shown or words)
    enter(sheet, mark="7")
    saved = sheet.read_bytes()
    assert mark(folder)["student-a.ipynb"]["total"] == "47"
    assert sheet.read_bytes() == saved  # so it may stay open in a spreadsheet


def test_answers_to_one_question_are_together_wherever_they_were_typed(tmp_path):
    moved = solved("problem-set-3", words="YOUR ANSWER HERE")
    cell_named(moved, "set3-q6-text-2").source += "\n\nUnder the rubric."
    place = moved.cells.index(cell_named(moved, "set3-q7-written"))
    moved.cells.insert(place + 1, nbformat.v4.new_markdown_cell("In a new cell."))
    mark(hand_in(tmp_path / "class", {"a.ipynb": moved, "b.ipynb": solved("problem-set-3", words="Mine.")}))
    answers = [row["student_answer"] for row in read_csv(tmp_path / "class-marks/written.csv")]
    assert answers == ["Under the rubric.", "Mine.", "In a new cell.", "Mine."]


def test_a_tilde_is_the_home_folder_in_every_path(folder, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(folder)
    hand_in(tmp_path, {"masters/problem-set-1.ipynb": SETS["problem-set-1"].master, "r.csv": CANVAS})
    assert course.main(["mark", "--masters=~/masters", "--roster=~/r.csv", "--output=~/out", "~/class"]) == 0
    assert course.main(["release", "--output=~/copies"]) == 0
    assert (tmp_path / "out/missing.csv").exists() and (tmp_path / "copies/problem-set-1.ipynb").exists()


def test_a_name_that_the_console_cannot_show_stops_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    (row,) = mark(hand_in(tmp_path / "班", {"李明.ipynb": solved()})).values()
    assert row["student"] == "李明"


def test_a_full_disk_leaves_each_file_whole_and_the_error_names_it(tmp_path, capsys, monkeypatch):
    folder, output = tmp_path / "class", tmp_path / "class-marks"
    hand_in(tmp_path, {"class/doe_101_5001_a.ipynb": solved(), "r.csv": CANVAS})
    options = folder, "--roster", tmp_path / "r.csv"
    mark(*options)
    enter(output / "written.csv", mark="7")
    mark(*options)
    hand_in(folder, {"roe_102_5002_a.ipynb": solved(route=1)})
    named, room = set(), 0

    def fsync(_):
        nonlocal room
        room -= 1
        if room < 0:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    for files in [0, 1, 1, 1, 2, 3, 4, 5, 6]:  # the run and the two sheets are each written only once
        before, room = contents(output), files
        line = error_from(capsys, *options)
        path = output / line.split("'")[1]
        assert "no space left" in line and contents(output).get(path) == before.get(path)
        named.add(path.parent.name if path.parent != output else path.name)
    assert named == {"runs", "feedback", *(path.name for path in output.glob("*.*"))}


def test_errors_take_one_line(folder, tmp_path, capsys):
    (tmp_path / "nothing").mkdir()
    assert "not a folder" in error_from(capsys, tmp_path / "absent")
    assert "is empty" in error_from(capsys, tmp_path / "nothing")
    assert "Name the folder" in error_from(capsys, "")
    assert "separate folders" in error_from(capsys, folder, "--output", folder / "marks")
    assert "above 0" in error_from(capsys, folder, "--time-limit", "0")
    hand_in(tmp_path, {"class-marks/written.csv": "name,score\n", "file": ""})
    assert "no column" in error_from(capsys, folder)
    assert "Check the path" in error_from(capsys, folder, "--output", tmp_path / "file")
