"""What a reader with no Python needs: labelled boxes, menus, and solutions that the boxes accept."""

import importlib
import json
import re
from collections.abc import Mapping

import pytest

from learnq.book._compare import flattened, matches
from learnq.book._keys import Menu, Value
from tests.book import chapters
from tests.book.chapters import BOOK, CHAPTERS, SOLUTION, exercises

FIGURE = r"[-−]?£?\d+(?:,\d{3})*(?:\.\d+)?"
NUMBER = re.compile(rf"{FIGURE}(?:/{FIGURE})?%?|[A-Za-z]+")


def plain_exercises(path):
    """The number, key and cells of each exercise that has an answer box."""
    keys = importlib.import_module(f"learnq.book._answers.{chapters.module_name(path)}").KEYS
    return [
        (number, keys[number], cells)
        for number, cells in exercises(path).items()
        if isinstance(keys.get(number), Value) and any("check" in c.metadata.get("tags", []) for c in cells)
    ]


PLAIN = [
    pytest.param(key, cells, id=number) for path in CHAPTERS for number, key, cells in plain_exercises(path)
]


@pytest.mark.parametrize("key, cells", PLAIN)
def test_each_part_has_a_label_and_each_word_a_menu(key, cells):
    right = flattened(key.right)
    parts = key.parts or (list(key.right) if isinstance(key.right, Mapping) else ["The only part"])
    labels = {part.label if isinstance(part, Menu) else part for part in parts}
    assert len(labels) == len(parts) == len(right), "Give the key a different label for each of its parts."
    for value in [key.right, *(wrong for wrong, _ in key.mistakes)]:
        for part, item in zip(parts, flattened(value), strict=True):
            assert isinstance(part, Menu) == isinstance(item, str | set | frozenset)
            if isinstance(part, Menu):
                assert len(part.choices) > 1
                assert ({item} if isinstance(item, str) else item) <= set(part.choices)


@pytest.mark.parametrize("key, cells", PLAIN)
def test_hints_and_instructions_make_sense_beside_a_box(key, cells):
    """The box shows labels, and not the names of the starter's blanks. By hand, there is no starter."""
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    blanks = re.findall(r"^(\w+) = (?:\[?None|\{$)", code, re.MULTILINE)
    hints = " ".join([key.hint, *(hint for _, hint in key.mistakes)])
    assert [name for name in blanks if "_" in name and re.search(rf"\b{name}\b", hints)] == []
    if "(by hand" in cells[0].source:
        assert [name for name in blanks if f"`{name}`" in cells[0].source] == []


def prose_of(solution):
    """A solution's sentences and tables as the page shows them, without its code."""
    text = re.sub(r"```.*?```", "", solution.partition(SOLUTION)[2], flags=re.DOTALL)
    text = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", text)
    return text.replace("{,}", ",").replace(r"\%", "%")


def states(prose, right, part):
    """Whether the prose has some words which, given as this part of the answer, are marked right."""
    if isinstance(right, set | frozenset):
        return all(states(prose, item, part) for item in right)
    if isinstance(right, str):
        words = prose.split()
        phrases = (" ".join(words[i : i + n]) for n in range(1, 20) for i in range(len(words)))
        return any(matches(part.chosen(phrase.rstrip(",;:.")), right) for phrase in phrases)
    return any(matches(found, right) for found in NUMBER.findall(prose))


@pytest.mark.parametrize("key, cells", PLAIN)
def test_the_solutions_own_wording_is_marked_right(key, cells):
    right = flattened(key.right)
    prose = prose_of(cells[-1].source)
    parts = zip(right, flattened(key.accepted()[0]), key.parts or [None] * len(right), strict=True)
    unstated = [item for item, held, part in parts if not states(prose, held, part)]
    assert not unstated, "The solution's prose must give these, as precisely as the key asks."


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_each_chapter_has_an_exercise_to_work_by_hand_and_check_on_the_page(path):
    headings = [
        re.search("^### Exercise .*", cells[0].source, re.M)[0] for *_, cells in plain_exercises(path)
    ]
    assert any("(by hand" in heading for heading in headings)


NUMBERED = json.loads((BOOK / "_tools" / "numbered_answers.json").read_bytes())


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_an_exercise_that_keeps_its_id_keeps_its_answer(path):
    """Browsers hold answers under these ids, and must never show one under another question."""
    keys = {number: key for number, key, _ in plain_exercises(path)}
    today = {f"{path.stem}/{cells[0].id}": number for number, cells in exercises(path).items()}
    changed = [
        today[old["id"]]
        for old in NUMBERED.values()
        if old["id"] in today and not accepts(keys.get(today[old["id"]]), old["right"])
    ]
    assert changed == [], "Give the cell with each one's heading a new id."


def accepts(key, given):
    """Whether a key takes what a box holds: a list of texts for each part."""
    if key is None or len(given) != len(flattened(key.right)):
        return False
    parts = [texts if len(texts) > 1 else texts[0] for texts in given]
    return any(all(map(matches, parts, flattened(right))) for right in key.accepted())
