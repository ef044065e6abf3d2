"""Right answers of any shape earn every mark. Copied results and library shortcuts do not."""

import html
import re

import pytest

from book.coursework.masters import points_of, role_of
from tests.coursework.made_up import ANSWERS, SETS, blank, cell_named, hand_in, mark, read_csv, solved

pytestmark = pytest.mark.usefixtures("in_process")


def marked(tmp_path, notebook):
    return mark(hand_in(tmp_path / "class", {"student.ipynb": notebook}))["student.ipynb"]


def cells_of(name, role):
    return [cell for cell in SETS[name].master.cells if role_of(cell) == role]


@pytest.mark.parametrize("name", SETS)
def test_every_question_has_its_trial_answers(name):
    hidden = {cell.id.removesuffix("-hidden"): cell.source for cell in cells_of(name, "hidden")}
    assert list(ANSWERS[name]) == list(hidden)
    for question, answers in ANSWERS[name].items():
        assert len(set(answers["right"])) == 3
        assert ("shortcuts" in answers) == ("# Not allowed:" in hidden[question])


@pytest.mark.parametrize("route", range(3))
@pytest.mark.parametrize("name", SETS)
def test_a_right_answer_earns_every_mark(tmp_path, name, route):
    notebook = solved(name, route)
    notebook.cells = [cell for cell in notebook.cells if cell.id != "set3-q7-answer"]
    row = marked(tmp_path, notebook)
    assert re.findall(r'class="result failed"><strong>(.*)', row["page"]) == []
    assert row["automatic"] == row["automatic_out_of"] != "0"


@pytest.mark.parametrize("name", SETS)
def test_a_blank_copy_earns_nothing(tmp_path, name):
    row = marked(tmp_path, blank(name))
    assert (row["automatic"], row["status"]) == ("0", "blank") and "blank handout" in row["notes"]
    assert "Not attempted" in row["page"]


@pytest.mark.parametrize("name", SETS)
def test_a_copied_result_fails_the_hidden_tests_and_learns_none_of_their_code(tmp_path, name):
    notebook = blank(name)
    for question, answers in ANSWERS[name].items():
        cell = cell_named(notebook, f"{question}-answer")
        cell.source = cell.source.replace("raise NotImplementedError()", f"return {answers['copied']}")
    row = marked(tmp_path, notebook)
    assert float(row["automatic"]) == sum(map(points_of, cells_of(name, "visible")))
    assert row["page"].count("Hidden tests: 0 of") == len(cells_of(name, "hidden"))
    public = "".join(cell.source for cell in blank(name).cells)
    lines = [line.strip() for cell in cells_of(name, "hidden") for line in cell.source.splitlines()]
    secret = [line for line in lines if len(line) > 20 and line not in public]
    assert secret
    assert [line for line in secret if line in html.unescape(row["page"])] == []


@pytest.mark.parametrize(
    "name, question, shortcut",
    [
        pytest.param(name, question, shortcut, id=f"{question}-{number}")
        for name in SETS
        for question, answers in ANSWERS[name].items()
        for number, shortcut in enumerate(answers.get("shortcuts", []))
    ],
)
def test_a_shortcut_costs_its_own_question_and_no_other(tmp_path, name, question, shortcut):
    notebook = solved(name)
    cell_named(notebook, f"{question}-answer").source = shortcut
    if name == "problem-set-2":  # the last question is slow, and uses none of the others
        cell_named(notebook, "set2-q8-answer").source = ""
    row = marked(tmp_path, notebook)
    marks = [part["mark"] for part in read_csv(tmp_path / "class-marks/questions.csv")]
    lost = [q for q, got in zip(ANSWERS[name], marks, strict=False) if got != "5" and q != "set2-q8"]
    assert lost == [question]
    assert row["page"].count("Write it by hand") == 2 and "library shortcut" in row["notes"]


@pytest.mark.parametrize("groups", ["None", "east", "east + north"])
def test_blocks_that_are_wrong_or_left_to_learnq_earn_no_hidden_marks(tmp_path, groups):
    notebook = blank("problem-set-2")
    cell_named(notebook, "set2-q8-answer").source = f"""def q_by_blocks(table, columns, label, size):
    east, north = table["longitude"] // size, table["latitude"] // size
    return learning_quotient(table[columns], table[label], groups={groups})"""
    assert float(marked(tmp_path, notebook)["automatic"]) <= 1
