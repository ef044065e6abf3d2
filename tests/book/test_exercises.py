"""Every published solution passes its check, and a typical wrong answer does not."""

import importlib
import re
import tomllib
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from learnq import book
from learnq.book._check import key_of
from tests.book import chapters
from tests.book.chapters import CHAPTERS, SOLUTION, exercises, tagged


def code_of(cells, tag):
    return "\n".join(cell.source for cell in cells if tag in cell.metadata.get("tags", []))


def solution_in(cells):
    return "\n".join(re.findall(r"```python\n(.*?)```", cells[-1].source, re.DOTALL))


CHECKED = [
    pytest.param(path, number, cells, id=number)
    for path in CHAPTERS
    for number, cells in exercises(path).items()
    if code_of(cells, "check")
]


@pytest.fixture
def verdict(monkeypatch, capsys, tmp_path):
    """Run the chapter's set-up cell, the starter, an attempt and the check, and nothing else."""
    monkeypatch.setattr(book, "use_style", lambda: None)  # it would change how other tests print
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.chdir(tmp_path)

    def run(path, cells, attempt):
        names = {}
        for code in (tagged(path, "setup")[0].source, code_of(cells, "starter"), attempt):
            exec(code, names)
        capsys.readouterr()
        exec(code_of(cells, "check"), names)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("path, number, cells", CHECKED)
def test_the_published_solution_is_right(verdict, path, number, cells):
    assert verdict(path, cells, solution_in(cells)) == f"Exercise {number}: right.\n"


@pytest.mark.parametrize("path, number, cells", CHECKED)
def test_the_starter_is_not_attempted(verdict, path, number, cells):
    assert verdict(path, cells, "") == f"Exercise {number}: not attempted.\n"


@pytest.mark.parametrize("path, number, cells", CHECKED)
def test_typical_mistakes_are_named(verdict, path, number, cells):
    listing = Path(__file__).parent / "wrong_answers" / f"{chapters.module_name(path)}.toml"
    mistakes = [m for m in tomllib.loads(listing.read_text("utf-8"))["mistake"] if m["exercise"] == number]
    assert mistakes
    unearned = {hint for _, hint in key_of(number).mistakes}
    for mistake in mistakes:
        said = verdict(path, cells, mistake["code"])
        assert said.startswith(f"Exercise {number}: not yet.")
        assert mistake["hint"] in said
        unearned = {hint for hint in unearned if hint not in said}
    assert not unearned, f"Add to {listing.name} an attempt by the wrong method that each of these names."


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_each_chapter_has_its_exercises_and_keys(path):
    found = exercises(path)
    assert list(found) == [f"{chapters.number(path)}.{n + 1}" for n in range(len(found))]
    assert len(found) >= 4
    assert all(SOLUTION in cells[-1].source for cells in found.values())
    keys = importlib.import_module(f"learnq.book._answers.{chapters.module_name(path)}").KEYS
    assert set(keys) == {number for number, cells in found.items() if code_of(cells, "check")}
    assert len(keys) >= 3
