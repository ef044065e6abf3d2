"""An answer box says what `check` says."""

import itertools
from collections.abc import Mapping

import numpy as np
import pytest
from playwright.sync_api import expect

from book._tools.site_answers import box
from learnq.book._check import key_of
from learnq.book._compare import each_part, flattened
from learnq.book._keys import Menu, Value, is_number
from tests.book import chapters
from tests.book.typed_answers import TYPED, UNREAD, key_for
from tests.browser.built import CHAPTERS, ROOT

SUBMIT = """(box, attempts) => attempts.map((typed) => {
  box.querySelectorAll(".part").forEach((part, n) => {
    for (const field of part.querySelectorAll("input, select")) {
      if (field.type === "checkbox") field.checked = typed[n].includes(field.value);
      else field.value = typed[n];
    }
  });
  box.requestSubmit();
  return box.querySelector("[role=status]").textContent;
})"""


def each_number(value, change):
    return each_part(
        lambda part: part if isinstance(part, str | bool | set | frozenset) else change(part), value
    )


def typed(value, key):
    """What a reader types, chooses or ticks for each part."""

    def text(part):
        if isinstance(part, bool):
            return "Yes" if part else "No"
        return list(part) if isinstance(part, set | frozenset) else str(part)

    in_order = [value[name] for name in key.right] if isinstance(value, Mapping) else value
    return [text(part) for part in flattened(in_order)]


def attempts(key):
    """The right answer and each hinted one, exact and with a reader's slips, and some that are just wrong."""
    changes = [
        lambda x: x,
        lambda x: float(f"{float(x):.3g}"),
        lambda x: float(f"{float(x):.2g}"),
        lambda x: f"{100 * float(x):.4f}%",
        lambda x: 100 * x,
        lambda x: 1000 * x,
        lambda x: 1.0137 * x,
        lambda x: x + 0.4321,
    ]
    values = [key.right, *key.also, *(wrong for wrong, _ in key.mistakes)]
    tried = [each_number(value, change) for value in values for change in changes]
    return tried + [with_one_part_moved(key.right, n) for n in range(len(flattened(key.right)))]


def with_one_part_moved(value, position):
    positions = itertools.count()
    return each_part(
        lambda part: part + 7 if next(positions) == position and is_number(part) else part, value
    )


def assert_agrees(form, number, key):
    tried = attempts(key)
    said = form.evaluate(SUBMIT, [typed(value, key) for value in tried])
    assert said == [f"Exercise {number}: {key.judge(value)}" for value in tried]
    assert said[0].endswith(": right.")


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_plain_key_has_a_box_that_agrees_with_check(visit, name):
    checked = [
        number
        for number, cells in chapters.exercises(ROOT / f"{name}.ipynb").items()
        if any("check" in cell.metadata.get("tags", []) for cell in cells)
    ]
    plain = {number: key for number in checked if isinstance(key := key_of(number), Value)}
    page = visit(name, maths=False)
    assert page.locator(".answer-box:visible").count() == len(plain)
    assert not page.locator(".tag_check .cell_output").count()
    assert page.locator(".needs-kit").count() >= len(checked) - len(plain)
    for number, key in plain.items():
        assert_agrees(page.locator(f".answer-box[data-exercise='{number}']"), number, key)


SCRIPT = f"<script>{(ROOT / 'book' / '_static' / 'answers.js').read_text('utf-8')}</script>"
MIXED = Value(
    [0.25, "weak signal", {"age", "home town"}, True],
    "Think.",
    [([np.inf, "no signal", {"age"}, False], 'Not <b>"that"</b>.')],
    parts=[
        "share",
        Menu("Verdict", ["no signal", "weak signal"]),
        Menu("Columns", ["age", "home town", "job"]),
        "Worth it?",
    ],
)


@pytest.fixture(scope="module")
def box_for(browser):
    """A box on a blank page."""
    page = browser.new_page()

    def make(key):
        page.goto("about:blank")
        page.set_content(f"{SCRIPT}<section>{box('A.1', key)}</section>")
        return page.locator("form")

    yield make
    page.close()


def test_typed_text_is_read_as_check_reads_it(box_for):
    for right in dict.fromkeys(right for right, _, _ in TYPED):
        key = key_for(right)
        cases = [(text, said) for other, text, said in TYPED if other == right]
        shown = box_for(key).evaluate(SUBMIT, [[text] for text, _ in cases])
        for (text, said), verdict in zip(cases, shown, strict=True):
            assert said in verdict, text
            if said != UNREAD:  # check speaks of Python's types, and the box does not
                assert verdict == f"Exercise A.1: {key.judge(text)}"


def test_every_kind_of_part_agrees_with_check(box_for):
    assert_agrees(box_for(MIXED), "A.1", MIXED)


def test_a_blank_part_is_named(box_for):
    said = box_for(MIXED).evaluate(SUBMIT, [["", "", [], ""], ["0.25", "", ["age"], "Yes"]])
    assert said == ["Exercise A.1: not attempted.", "Exercise A.1: not yet. “Verdict” is still blank."]


def test_a_box_works_by_keyboard_on_a_phone_and_is_not_printed(visit):
    page = visit(CHAPTERS[0], width=390, maths=False)
    field = page.get_by_role("textbox", name="Your answer to exercise 1.1")
    verdict = page.locator(".answer-box[data-exercise='1.1']").get_by_role("status")
    field.press_sequentially("8%")
    field.press("Enter")
    expect(verdict).to_contain_text("close")
    expect(field).to_have_value("8%")
    field.fill("45/544")
    expect(verdict).to_be_empty()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(verdict).to_have_text("Exercise 1.1: right.")
    page.emulate_media(media="print")
    expect(field).to_be_hidden()
