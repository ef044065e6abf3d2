"""Downloads from Canvas, Moodle and Blackboard, and the files that go back. No notebook is run."""

import io
import zipfile

import nbformat
import pytest

from book.coursework import downloads
from book.coursework.downloads import sender_of
from tests.coursework.made_up import (
    blank,
    cell_named,
    contents,
    enter,
    error_from,
    hand_in,
    mark,
    read_csv,
    solved,
    with_cell,
    zipped,
)

pytestmark = pytest.mark.usefixtures("runs")
WHEN = "_attempt_2025-03-01-09-30-00"


@pytest.mark.parametrize(
    "file, student, platform, late",
    [
        ("doejane_101_5001_problem-set-1.ipynb", "doejane_101", "Canvas", False),
        ("doejane_LATE_101_5002_ps_1_2025-1.ipynb", "doejane_101", "Canvas", True),
        ("submissions.zip/müllerzoë_102_5003_work.zip/a.ipynb", "müllerzoë_102", "Canvas", False),
        ("LATE_anon_aB3x9_5004_a.ipynb", "anon_aB3x9", "Canvas", True),
        ("doejane_101_text.html", "doejane_101", "Canvas", False),
        ("Jane Doe_77_assignsubmission_file/a.ipynb", "Jane Doe_77", "Moodle", False),
        ("Jane Doe_77_assignsubmission_file_/a.ipynb", "Jane Doe_77", "Moodle", False),
        ("Participant_78_assignsubmission_file_ps_1_20_a.ipynb", "Participant_78", "Moodle", False),
        (f"Problem set 1_j_doe{WHEN}_a.ipynb", "j_doe", "Blackboard", False),
        ("jane/ps_1_2025_final.ipynb", "jane", "", False),
        ("2025_10_14_jane.ipynb", "2025_10_14_jane", "", False),
        ("jane.zip/work/a.ipynb", "jane", "", False),
        ("jane_17_problem-set-1.ipynb", "jane_17", "", False),
    ],
)
def test_a_name_says_whose_file_it_is(file, student, platform, late):
    sender = sender_of(tuple(file.split("/")))
    assert (sender.student, sender.platform, sender.late) == (student, platform, late)


def test_the_latest_canvas_attempt_counts_and_keeps_the_written_mark(tmp_path):
    folder = hand_in(tmp_path / "class", {})
    folder.mkdir()
    first = {"doejane_101_999_a.ipynb": solved(), "doejane_102_998_a.ipynb": solved(route=2)}
    zipped(folder / "submissions.zip", first)
    mark(folder)
    enter(tmp_path / "class-marks/written.csv", mark="7")
    second = {"doejane_LATE_101_1000_a-1.ipynb": solved(route=1), "doejane_102_998_a.ipynb": solved(route=2)}
    zipped(folder / "submissions (1).zip", second)
    rows = {row["student"]: row for row in mark(folder).values() if row["status"] == "marked"}
    assert len(read_csv(tmp_path / "class-marks/marks.csv")) == len(rows) == 2
    late = rows["doejane_101"]
    assert late["file"].endswith("a-1.ipynb") and late["written"] == "7"
    assert "late" in late["notes"] and "replaces the earlier attempt" in late["notes"]


def test_a_class_whose_names_only_look_like_canvas_loses_no_file(tmp_path):
    files = {f"ps_10_2025{number}_student.ipynb": blank() for number in range(6)}
    assert [row["status"] for row in mark(hand_in(tmp_path / "class", files)).values()] == ["doubled"] * 6


def test_a_zip_writes_nothing_and_may_hold_students_own_zips(tmp_path):
    own = zipped(io.BytesIO(), {"work/a.ipynb": solved(), "__MACOSX/work/._a.ipynb": ""}).getvalue()
    files = {"../../out.ipynb": blank(), f"{tmp_path}/out.txt": "", "..\\out2.txt": "", "jane.zip": own}
    (tmp_path / "a/b").mkdir(parents=True)
    download = zipped(tmp_path / "a/b/class.zip", files)
    before = contents(tmp_path)
    rows = mark(download)
    assert rows["jane.zip/work/a.ipynb"]["student"] == "jane" and len(rows) == 4
    new = contents(tmp_path).keys() - before.keys()
    assert all(path.is_relative_to(tmp_path / "a/b/class-marks") for path in new)


def test_a_large_or_damaged_zip_is_refused(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(downloads._Zips, "room", 100_000)
    large = zipped(tmp_path / "large.zip", {"a.txt": "0" * 60_000, "b.txt": "0" * 60_000})
    assert "over 1 GB" in error_from(capsys, large)
    assert "damaged" in error_from(capsys, hand_in(tmp_path, {"cut.zip": "PK"}) / "cut.zip")
    rows = mark(zipped(tmp_path / "class.zip", {"jane.zip": large.read_bytes(), "joe.ipynb": solved()}))
    assert "over 1 GB" in rows["jane.zip"]["notes"] and rows["joe.ipynb"]["status"] == "marked"


def sent(tmp_path, files, roster, *options, encoding="utf-8-sig"):
    """Mark a download, give every written answer 7, and return the upload's lines and who is left out."""
    download, output = zipped(tmp_path / "class.zip", files), tmp_path / "class-marks"
    (tmp_path / "roster.csv").write_text(roster, encoding)
    mark(download)
    enter(output / "written.csv", {}, mark="7")
    mark(download, "--roster", tmp_path / "roster.csv", *options)
    lines = (output / "upload-problem-set-1.csv").read_text("utf-8").replace('"', "").splitlines()
    return lines, {row["student"]: row["why"] for row in read_csv(output / "missing.csv")}


def notes(tmp_path):
    return {row["file"]: row["notes"] for row in read_csv(tmp_path / "class-marks/marks.csv")}


def feedback(tmp_path):
    with zipfile.ZipFile(tmp_path / "class-marks/feedback-problem-set-1.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


CANVAS = """Student,ID,SIS Login ID,Section,Essay (8),Problem Set 1 (9),Problem set 10 (10),Final Score
    Points Possible,,,,20.00,50.00,5.00,(read only)
"Doe, Jane",101,jd1,A,12,,,60
"Doe, Jane",102,jd2,A,13,EX,,65
"Roe, Rik",103,rr,B,,,,
"Poe, Pat",104,pp,B,,,,
"""


def test_canvas(tmp_path, capsys):
    files = {
        "doejane_101_5001_a.ipynb": solved(),
        "roerik_103_5002_a.ipynb": solved(words="### BEGIN SOLUTION"),
        "poepat_104_5003_a.ipynb": solved(route=1),
        "poepat_104_5004_a-1.ipynb": "{",
        "newnia_105_5005_a.ipynb": blank(),
    }
    lines, left_out = sent(tmp_path, files, CANVAS)
    assert lines == [
        "Student,ID,SIS Login ID,Section,Problem Set 1 (9)",
        "    Points Possible,,,,50.00",
        "Doe, Jane,101,jd1,A,47",
        "Doe, Jane,102,jd2,A,EX",
        "Roe, Rik,103,rr,B,",
        "Poe, Pat,104,pp,B,",
    ]
    assert left_out == {
        "newnia_105": "not in the roster",
        "Doe, Jane (102)": "handed nothing in",
        "Roe, Rik (103)": "see the notes in marks.csv",
        "Poe, Pat (104)": "see the notes in marks.csv",
    }
    assert "'Doe, Jane (102)' handed nothing in" in capsys.readouterr().out
    ruling = {"student": "roerik_103", "question": "problem-set-1-total"}
    enter(tmp_path / "class-marks/overrides.csv", ruling, mark="0", reason="Copied")
    assert "Roe, Rik,103,rr,B,0" in sent(tmp_path, files, CANVAS)[0]
    mark(tmp_path / "class.zip")  # with no roster, so the old upload would go out of date
    assert list(tmp_path.glob("class-marks/upload*")) == []


def test_moodle(tmp_path, capsys):
    roster = (
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 77,Zoë O'Neil,Submitted,,100.00,-\n"
        "Participant 7,Rik Roe,No submission,,100.00,-\n"
    )
    files = {
        "Zoë ONeil_77_assignsubmission_file/a.ipynb": solved(),
        "Group B_7_assignsubmission_file/a.ipynb": solved(route=1),
    }
    with_comments = roster.replace("(grade)", "(grade),Feedback comments").replace(",-", ",-,- Late")
    lines, left_out = sent(tmp_path, files, with_comments)
    assert lines == roster.replace("Submitted,", "Submitted,94").splitlines()
    assert left_out == {"Group B_7": "not in the roster", "Rik Roe (Participant 7)": "handed nothing in"}
    assert list(feedback(tmp_path)) == ["Zoë ONeil_77_assignsubmission_file/feedback.html"]
    assert "scaled from 50 to the column's 100" in capsys.readouterr().out


def test_blackboard(tmp_path):
    column = "problem_set_1 [Total Pts: 50 Score] |123"
    roster = (
        f"Last Name\tFirst Name\tUsername\tAvailability\t{column}\nDoe\tJ\tj_doe\tYes\t\nDoe\tK\tdoe\tYes\t\n"
    )
    files = {
        f"problem_set_1_j_doe{WHEN}.txt": "Name: J Doe",
        f"problem_set_1_j_doe{WHEN}_a.ipynb": solved(),
        "problem_set_1_j_doe_attempt_2025-02-28-23-00-00_z.ipynb": blank(),
    }
    lines, left_out = sent(tmp_path, files, roster, encoding="utf-16")
    assert lines == [f"Last Name,First Name,Username,{column}", "Doe,J,j_doe,47", "Doe,K,doe,"]
    assert left_out == {"K Doe (doe)": "handed nothing in"}
    assert [row["file"] for row in read_csv(tmp_path / "class-marks/marks.csv")] == [list(files)[1]]


def test_a_blackboard_mark_never_goes_to_a_username_that_only_ends_alike(tmp_path):
    files = {f"set_1_{name}{WHEN}_a.ipynb": solved(words=name) for name in ("j_doe", "roe")}
    roster = "Last Name,Username,Problem set 1 [Total Pts: 50 Score] |1\nDoe,doe,\nRoe,roe,\n"
    lines, left_out = sent(tmp_path, files, roster)
    assert lines[1:] == ["Doe,doe,", "Roe,roe,47"]
    assert left_out == {"1_j_doe": "not in the roster", "Doe (doe)": "handed nothing in"}


def test_a_total_is_held_back_if_an_answer_needs_a_package_that_is_absent(tmp_path, in_process):
    needy, tidy = solved(), with_cell(solved(), "set1-intro-text", "import absent_package")
    answer = cell_named(needy, "set1-q1-answer")
    answer.source = f"import absent_package\n{answer.source}"
    lines, left_out = sent(tmp_path, {"rr.ipynb": needy, "pp.ipynb": tidy}, CANVAS)
    assert lines[4:] == ["Roe, Rik,103,rr,B,", "Poe, Pat,104,pp,B,47"]
    assert left_out["Roe, Rik (103)"] == "see the notes in marks.csv"


def test_folders_named_by_login_fill_a_new_column(tmp_path):
    lines, _ = sent(tmp_path, {"RR/a.ipynb": solved()}, CANVAS.replace("Problem Set 1 (9)", "Quiz (9)"))
    assert lines[0].endswith("Section,problem-set-1") and lines[1].endswith(",50")
    assert lines[4] == "Roe, Rik,103,rr,B,47"


def test_a_roster_that_cannot_serve_is_refused_before_any_run(tmp_path, capsys, runs):
    folder = hand_in(tmp_path / "class", {"a.ipynb": blank(), "b.ipynb": blank("problem-set-2")})
    hand_in(tmp_path, {"other.csv": "name,score\n", "canvas.csv": CANVAS})
    assert "is not a Canvas" in error_from(capsys, folder, "--roster", tmp_path / "other.csv")
    options = folder, "--roster", tmp_path / "canvas.csv", "--column"
    for wrong in ("Esay", "ID"):
        line = error_from(capsys, *options, wrong)
        assert (
            f"no column {wrong!r}. Its assignments are: 'Essay', 'Problem Set 1', 'Problem set 10'." in line
        )
    hand_in(tmp_path, {"twice.csv": CANVAS.replace("Problem set 10", "Essay")})
    line = error_from(capsys, folder, "--roster", tmp_path / "twice.csv", "--column", "essay")
    assert "'Essay (8)', 'Essay (10)'" in line
    assert "several sets" in error_from(capsys, *options, "Essay (8)")
    assert runs == []


@pytest.mark.parametrize("numbers", [(5001, 5002), (5002, 5001)])
@pytest.mark.parametrize(
    "other, total, note",
    [
        (blank, "47", "is left out"),
        (lambda: solved(route=1), "", "One of 2 files"),
        (lambda: with_cell(blank(), "set1-q1-answer", "1 + 1"), "", "One of 2 files"),
        (lambda: "{", "", "cannot be marked"),
        (lambda: blank("problem-set-2"), "47", ""),
    ],
)
def test_no_mark_comes_silently_from_the_wrong_one_of_two_files(tmp_path, numbers, other, total, note):
    work, second = (f"roerik_103_{number}_problem-set-1.ipynb" for number in numbers)
    lines, _ = sent(tmp_path, {work: solved(), second: other()}, CANVAS, "--column", "problem set 1")
    assert lines[4] == f"Roe, Rik,103,rr,B,{total}"
    assert note in notes(tmp_path)[work] and notes(tmp_path)[second]


@pytest.mark.parametrize("work", [{}, {"submissions/roerik_103_5001_a.ipynb": solved()}])
def test_a_blank_handout_that_comes_alone_or_last_sends_no_mark(tmp_path, work):
    lines, left_out = sent(tmp_path, work | {"submissions (1)/roerik_103_5002_a.ipynb": blank()}, CANVAS)
    assert lines[4] == "Roe, Rik,103,rr,B," and "notes" in left_out["Roe, Rik (103)"]
    assert all("blank handout" in note for note in notes(tmp_path).values())


@pytest.mark.parametrize(
    "held, options, uploaded, note",
    [
        ("EX", [], "EX", "“EX” is kept, in place of 47"),
        ("Excused", ["--replace"], "Excused", "is kept"),
        ("40.00", [], "40.00", "“40.00” is kept"),
        ("-2", [], "-2", "is kept"),
        ("0", ["--replace"], "47", "47 replaces the gradebook's “0”"),
        ("47.00", [], "47", ""),
        ("Needs Grading", [], "47", ""),
    ],
)
def test_what_the_gradebook_holds_is_changed_only_when_asked(tmp_path, held, options, uploaded, note):
    roster = CANVAS.replace("rr,B,,", f"rr,B,,{held}")
    lines, left_out = sent(tmp_path, {"roerik_103_5001_a.ipynb": solved()}, roster, *options)
    assert lines[4] == f"Roe, Rik,103,rr,B,{uploaded}"
    (written,) = notes(tmp_path).values()
    assert note in written and bool(note) == bool(written)
    assert ("Roe, Rik (103)" in left_out) == ("kept" in note)


def test_anonymous_moodle_work_is_matched_by_number_and_a_draft_is_held_back(tmp_path):
    roster = """Identifier,Full name,Status,Maximum grade,Grade
Participant 501,Jane Doe,Submitted for grading - 2 days 3 hours late - ,50.00,
Participant 502,Rik Roe,Draft (not submitted) - ,50.00,
"""
    files = {f"Participant_{n}_assignsubmission_file/a.ipynb": solved(words=str(n)) for n in (501, 502)}
    lines, left_out = sent(tmp_path, files, roster)
    assert [line.rpartition(",")[2] for line in lines[1:]] == ["47", ""]
    assert list(notes(tmp_path).values()) == [
        "Handed in 2 days 3 hours late.",
        "Its status in Moodle is “Draft (not submitted)”.",
    ]
    assert list(left_out) == ["Rik Roe (Participant 502)"]
    page = feedback(tmp_path).pop("Participant_501_assignsubmission_file/feedback.html")
    assert b"47 of 50" in page and len(feedback(tmp_path)) == 1
    ruling = {"student": "Participant_502", "question": "problem-set-1-total"}
    enter(tmp_path / "class-marks/overrides.csv", ruling, mark="45", reason="Draft accepted")
    assert sent(tmp_path, files, roster)[0][2].endswith(",45")


def test_canvas_feedback_is_named_by_the_two_numbers_and_is_of_the_students_kind(tmp_path):
    own = zipped(io.BytesIO(), {"a.ipynb": solved(route=1)}).getvalue()
    files = {
        "doejane_LATE_101_5001_link_7.ipynb": solved(words="<b>Mine</b>"),
        "roerik_103_5002_work.zip": own,
        "anon_aB3x9_5003_a.ipynb": solved(route=2),
        "poepat_104_5004_a.ipynb": blank(),
    }
    sent(tmp_path, files, CANVAS)
    returned = feedback(tmp_path)
    assert sorted(returned) == [
        "anon_aB3x9_5003_feedback.ipynb",
        "doejane_101_5001_feedback.ipynb",
        "roerik_103_5002_feedback.zip",
    ]
    notebook = nbformat.reads(returned["doejane_101_5001_feedback.ipynb"].decode(), 4)
    nbformat.validate(notebook)
    page = notebook.cells[0].outputs[0].data["text/html"]
    assert "47 of 50" in page and "&lt;b&gt;Mine" in page
    with zipfile.ZipFile(io.BytesIO(returned["roerik_103_5002_feedback.zip"])) as archive:
        assert b"roerik_103" in archive.read("feedback.html")
    enter(tmp_path / "class-marks/written.csv", {}, mark="")
    mark(tmp_path / "class.zip")
    assert list(tmp_path.glob("class-marks/*.zip")) == []  # it would give the old totals


def test_blackboard_takes_a_plain_title(tmp_path):
    files = {f"Gunnels_doe{WHEN}_a.ipynb": solved()}
    roster = "Username,Gunnels [new] (week 2) [Total Pts: 25 Score] |123\ndoe,\n"
    assert sent(tmp_path, files, roster, "--column", "gunnels [new] (week 2)")[0][1] == "doe,23.5"


# For each platform: a student's file, and a roster whose assignment is out of 100.
OUT_OF_100 = {
    "Moodle": (
        "Jo Doe_77_assignsubmission_file/a.ipynb",
        "Identifier,Full name,Status,Maximum grade,Grade\nParticipant 77,Jo Doe,Submitted,100.00,\n",
    ),
    "Canvas": (
        "doejo_101_5001_a.ipynb",
        "Student,ID,Section,Problem set 1 (9)\n    Points Possible,,,100.00\nJo Doe,101,A,\n",
    ),
    "Blackboard": (
        f"Set_doe{WHEN}_a.ipynb",
        "Last Name,Username,Problem set 1 [Total Pts: 100 Score] |123\nDoe,doe,\n",
    ),
}
SPELLINGS = {
    "lower": str.lower,
    "upper": str.upper,
    "title": str.title,
    "no spaces": lambda heading: heading.replace(" ", ""),
    "more spaces": lambda heading: f" {heading} ".replace(" ", "\u00a0 "),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("platform", OUT_OF_100)
def test_headings_are_read_in_any_case_and_spacing_and_sent_back_as_they_came(tmp_path, platform, spelling):
    file, roster = OUT_OF_100[platform]
    first, _, rest = roster.partition("\n")
    first = ",".join(map(SPELLINGS[spelling], first.split(",")))
    rest = rest.replace("Points Possible", SPELLINGS[spelling]("Points Possible"))
    lines, left_out = sent(tmp_path, {file: solved()}, f"{first}\n{rest}")
    assert lines[0] == first and lines[-1].endswith(",94") and not left_out


@pytest.mark.parametrize(
    "platform, old, new, cause",
    [
        ("Moodle", "Maximum grade", "Scale", "marked on a scale"),
        ("Moodle", "Maximum grade", "Out of", "does not say what 'Grade' is out of"),
        ("Moodle", "100.00", "", "does not say"),
        ("Canvas", "100.00", "0.00", "does not say"),
        ("Canvas", "    Points Possible,,,100.00\n", "", "Points Possible"),
        ("Blackboard", "Score", "Letter", "marked on a scale"),
        ("Blackboard", "Score", "Complete/Incomplete", "marked on a scale"),
        ("Blackboard", "[Total Pts: 100 Score] ", "", "does not say"),
        ("Blackboard", "Problem set 1", "Essay", "Make the column there first"),
    ],
)
def test_no_upload_is_written_on_an_unknown_scale(tmp_path, capsys, runs, platform, old, new, cause):
    file, roster = OUT_OF_100[platform]
    hand_in(tmp_path, {"roster.csv": roster.replace(old, new), f"class/{file}": solved()})
    assert cause in error_from(capsys, tmp_path / "class", "--roster", tmp_path / "roster.csv")
    assert runs == [] and not list(tmp_path.rglob("upload*"))


def test_a_zero_for_moodle_is_listed_since_its_import_may_skip_it(tmp_path, capsys):
    file, roster = OUT_OF_100["Moodle"]
    sent(tmp_path, {file: solved()}, roster)
    enter(
        tmp_path / "class-marks/overrides.csv", {"question": "problem-set-1-total"}, mark="0", reason="Late"
    )
    lines, left_out = sent(tmp_path, {file: solved()}, roster)
    assert lines[1].endswith(",0") and "by hand" in left_out["Jo Doe (Participant 77)"]
    assert "'Jo Doe (Participant 77)' has 0" in capsys.readouterr().out


def test_a_moodle_groups_mark_and_feedback_go_to_its_members_and_nobody_else(tmp_path):
    groups = {7: "Team A", 8: "Team B", 9: "Team B", 10: "Team 1.1", 11: "Team 11"}
    roster = "Identifier,Full name,Group,Status,Maximum grade,Grade\n" + "".join(
        f"Participant {n},Student {n},{group},Submitted,50,\n" for n, group in groups.items()
    )
    files = {
        f"{name}_assignsubmission_file/a.ipynb": solved(words=name) for name in ("Team B_7", "Team 11_3")
    }
    lines, left_out = sent(tmp_path, files, roster)
    assert [line.rpartition(",")[2] for line in lines[1:]] == ["", "47", "47", "", ""]
    assert list(feedback(tmp_path)) == ["Team B_7_assignsubmission_file/feedback.html"]
    assert left_out["Team 11_3"] == "not in the roster"  # a folder's name may have lost its punctuation
