"""Each key holds an answer to what its question asks for, and refuses the wrong methods that it names."""

import re

import pytest

from learnq.book._check import key_of
from learnq.book._compare import each_part, flattened, lined_up
from learnq.book._keys import RIGHT, Function, Value, is_number
from learnq.book._precision import EXACT, About
from tests.book.chapters import CHAPTERS, exercises

KEYS = [
    (number, key_of(number), cells)
    for path in CHAPTERS
    for number, cells in exercises(path).items()
    if any("check" in cell.metadata.get("tags", []) for cell in cells)
]
VALUES = [pytest.param(key, cells, id=number) for number, key, cells in KEYS if isinstance(key, Value)]
FUNCTIONS = [pytest.param(key, id=number) for number, key, _ in KEYS if isinstance(key, Function)]

ASKS = re.compile(
    r"\w+ decimal places?|\w+ significant figures?"
    r"|(?<=to )(?:the nearest (?:whole number|\d+(?:,\d{3})*)|within \d+(?:[.,]\d+)*)"
)


def question_of(cells):
    return " ".join(
        " ".join(cell.source for cell in cells[:-1] if cell.cell_type == "markdown").split()
    ).lower()


def numbers_of(key):
    parts = zip(flattened(key.right), key.precisions(), strict=True)
    return [(float(part), precision) for part, precision in parts if is_number(part)]


def as_asked(value, key):
    """The value as a reader who obeys the question would round it."""
    parts = zip(lined_up(value, key.right), key.precisions(), strict=True)
    rounded = (p.near(float(part)).ranges[-1][0] if is_number(part) else part for part, p in parts)
    return each_part(lambda _: next(rounded), key.right)


@pytest.mark.parametrize("key, cells", VALUES)
def test_the_key_has_the_precision_that_the_question_asks_for(key, cells):
    question, held = question_of(cells), {precision for _, precision in numbers_of(key)}
    assert set(ASKS.findall(question)) == {str(precision) for precision in held - {EXACT, About()}}
    if About() in held:
        assert re.search(r"\b(about how|roughly)\b", question)
    endless = [part for part, p in numbers_of(key) if p is EXACT and abs(part - round(part, 4)) > 1e-12]
    assert not endless, "Nobody can type these exactly. Ask for a precision, and give it to the key."


@pytest.mark.parametrize("key, cells", VALUES)
def test_right_answers_pass_and_each_named_mistake_gets_its_hint_rounded_or_not(key, cells):
    for right in (key.right, *key.also):
        assert key.judge(right) == key.judge(as_asked(right, key)) == RIGHT
    for wrong, hint in key.mistakes:
        assert key.judge(wrong).endswith(hint), "At this precision, the mistake looks like another answer."
        assert key.judge(as_asked(wrong, key)).endswith(hint)


@pytest.mark.parametrize("key", FUNCTIONS)
def test_each_named_wrong_function_gets_its_hint(key):
    assert key.judge(key.right) == RIGHT
    for wrong, hint in key.mistakes:
        assert key.judge(wrong) == f"not yet. {hint}"
