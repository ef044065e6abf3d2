"""The conventions that let a chapter be tested, and look right both in the book and in JupyterLab."""

import re

import pytest

from learnq import textbook
from tests.book.chapters import CHAPTERS, NOTEBOOKS, cells, claims, number, tagged

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def code(path):
    return [cell for cell in cells(path) if cell.cell_type == "code"]


def prose(path):
    return "\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")


def test_the_chapters_are_numbered_without_a_gap():
    numbers = [int(number(path)) for path in CHAPTERS if number(path).isdigit()]
    assert numbers == list(range(1, max(len(numbers), 13) + 1))


@each_notebook
def test_outputs_are_stored_from_one_clean_run(path):
    """nbval passes a notebook that has no outputs to compare."""
    assert [cell.execution_count for cell in code(path)] == list(range(1, len(code(path)) + 1))
    outputs = [output for cell in code(path) for output in cell.outputs]
    assert outputs
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert not re.search(r"/(home|Users|tmp|root|work)/|\d+%\|", str([o.get("text") for o in outputs]))


@each_notebook
def test_every_figure_has_alt_text(path):
    for cell in code(path):
        if any("image/png" in o.get("data", {}) and "text/html" not in o.data for o in cell.outputs):
            assert len(cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")) > 40, cell.source


@each_chapter
def test_every_figure_and_slider_has_a_caption(path):
    for cell in code(path):
        if any(kind.startswith("image/") for o in cell.outputs for kind in o.get("data", {})):
            assert len(cell.metadata.get("mystnb", {}).get("figure", {}).get("caption", "")) > 20, cell.source


PARTS = (
    "area|arrow|background|band|bar|block|cell|circle|colour|contour|cross|curve|dash|diagonal|dot|edge|grey|line"
    "|mark|marker|outline|part|patch|patche|point|region|ring|shade|shading|square|star|strip|tick|blue|green|orange"
)
LIGHTNESS = re.compile(
    r"\b(?:(?:dark|pale)(?:e?r|e?st)?|(?<=\bin )(?:white|black)(?=[,.;:)])"
    rf"|(?:white|black|(?:light|bright)(?:er|est)?),? (?:\w+ed )?(?:{PARTS})s?)\b",
    re.IGNORECASE,
)


@each_notebook
def test_no_part_of_a_figure_is_named_by_a_lightness_that_the_dark_theme_inverts(path):
    words = [prose(path)]
    for cell in code(path):
        words.append(str(cell.metadata.get("mystnb", "")))  # the caption and the alt text
        words += [
            o.data["text/plain"]
            for o in cell.outputs
            if "learnq-slider" in o.get("data", {}).get("text/html", "")
        ]
    assert LIGHTNESS.findall(" ".join(" ".join(words).split())) == [], "Name it by its hue, shape or place."


def test_lightness_is_told_from_the_other_senses_of_its_words():
    named = [
        "the dark parts",
        "White dots",
        "black dashed lines",
        "a lighter band",
        "drawn in black.",
        "paler",
    ]
    others = ["the light is on", "lighter penguins", "a black box", "white applicants", "the grey area"]
    assert [words for words in named + others if LIGHTNESS.search(words)] == named


@each_chapter
def test_each_chapter_ends_with_two_or_three_things_to_read(path):
    heading, _, items = prose(path).rpartition("\n## ")[2].partition("\n")
    assert heading == "Further reading"
    assert 2 <= len(re.findall(r"^- ", items, re.MULTILINE)) <= 3


@each_notebook
def test_no_markup_that_breaks_in_jupyterlab(path):
    assert not re.search(r"```\{|\{(eq|ref|doc|term|cite)\}`|^:::|\\\$", prose(path), re.MULTILINE)


@each_chapter
def test_an_output_that_nbval_ignores_is_guarded_by_a_claim(path):
    guards = claims(path)
    assert guards and all("assert" in source for source in guards.values())
    unguarded = None
    for cell in code(path):
        ignored = "nbval-ignore-output" in cell.metadata.get("tags", [])
        unguarded = None if cell.id in guards else cell if ignored else unguarded
    assert unguarded is None, unguarded.source


@each_notebook
def test_no_hidden_cell_stops_a_student_who_changes_an_example(path):
    assert not tagged(path, "remove-cell")
    assert not [cell.source for cell in code(path) if re.search(r"^\s*assert ", cell.source, re.MULTILINE)]


@each_chapter
def test_each_chapter_has_quick_questions(path):
    assert prose(path).count("<details><summary>Answer</summary>") >= 2


@each_chapter
def test_numbered_equations_and_textbook_functions_pair_up(path):
    documented = "\n".join(str(getattr(textbook, name).__doc__) for name in dir(textbook))
    functions = sorted(re.findall(rf"^Equation ({number(path)}\.\d+)", documented, re.MULTILINE))
    assert re.findall(r"\\tag\{(\w+\.\d+)\}", prose(path)) == functions


@each_notebook
def test_a_downloaded_chapter_relies_on_public_names_only(path):
    assert not re.search(r"learnq[.\w]*(\._| import _)", "\n".join(cell.source for cell in code(path)))
