"""Putting a student's cells among the master's, in the order of running."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from nbgrader import utils

from .cells import Cell
from .masters import TESTS, ProblemSet, gist, name_of, points_of, role_of
from .running import Outcome


@dataclass(eq=False)
class Step:
    """One cell of the notebook that is marked."""

    question: str
    role: str  # as in masters.role_of, or "extra" if the student added it
    cell: Cell
    master: str = ""  # the master's source, with its solution or tests
    seen: str | None = None  # the cell's source in the student's file
    out_of: float = 0
    outcome: Outcome = field(default_factory=Outcome)
    mark: float | None = None  # None until a test is run or an answer read
    comment: str = ""


def assemble(
    problem_set: ProblemSet, cells: list[Cell]
) -> tuple[list[Step], list[str]]:
    """The steps to run, and notes on what had to be put right.

    Tests and given code always come from the master, so editing or deleting
    them gains nothing. An added cell stays after the cell that it followed.
    """
    blanks = {name_of(c): c.source for c in problem_set.student_copy.cells}
    theirs, added = _sort_cells(cells, blanks)
    question = "Introduction"
    steps = [Step(question, "extra", cell) for cell in added[""]]
    odd = defaultdict(list)
    for master in problem_set.master.cells:
        name, role = name_of(master), role_of(master)
        cell = Cell(name, master.cell_type == "code", blanks[name])
        own = theirs.get(name)
        if role == "prose" and cell.source.startswith("## "):
            question = cell.source.splitlines()[0].removeprefix("## ")
        if not own:
            if role not in ("prose", "given"):
                odd["Cells that were deleted"].append(name)
        elif own.untouched or _same(own, cell.source):
            pass
        elif utils.is_solution(master) or "nbgrader" not in master.metadata:
            if cell.is_code and not own.is_code:
                odd["Not in a code cell, so not run"].append(name)
            cell = own
        else:
            odd["Changed, so the master's cell was used"].append(name)
            added[name].insert(0, own)  # it may hold an import, or an answer
        seen, points = own.saved if own else None, points_of(master)
        steps.append(Step(question, role, cell, master.source, seen, points))
        steps += [Step(question, "extra", extra) for extra in added[name]]
    for step in [step for step in steps if step.role == "answer"]:
        blank = blanks[step.cell.name]
        for function in re.findall(r"^def (\w+)", blank, re.MULTILINE):
            if note := _find_answer(function, step, blank, steps):
                odd[note].append(function)
    return steps, [f"{note}: {', '.join(odd[note])}." for note in odd]


def _same(cell: Cell, source: str) -> bool:
    return cell.source.split() == source.split()


def _sort_cells(
    cells: list[Cell], blanks: dict[str, str]
) -> tuple[dict[str, Cell], dict[str, list[Cell]]]:
    """The master's cells by name, and the added cells that follow each."""
    theirs: dict[str, Cell] = {}
    added: dict[str, list[Cell]] = {name: [] for name in ["", *blanks]}
    names, last = {cell.name for cell in cells}, ""
    blank_words = {name: text.split() for name, text in blanks.items()}
    for cell in cells:
        # Some editors lose a cell's name, so it is also known by its text.
        words = cell.source.split()
        alike = [name for name in blanks if words == blank_words[name]]
        free = [n for n in alike if n not in theirs and n not in names]
        name = cell.name if cell.name in blanks or not free else free[0]
        if name in blanks and name not in theirs:
            theirs[name], last = cell, name
        elif not alike:  # a pasted copy of the master's own cell adds nothing
            added[last].append(cell)
    return theirs, added


def _find_answer(name: str, step: Step, blank: str, steps: list[Step]) -> str:
    """If only another cell defines the function, let that one count."""
    answered = step.cell.is_code and gist(step.cell.source) != gist(blank)
    defines = re.compile(rf"^(def {name}\b|{name} *= *lambda)", re.MULTILINE)
    others = [
        other
        for other in steps
        if other.role in ("extra", "answer")
        and other is not step
        and other.cell.is_code
        and defines.search(other.cell.source)
    ]
    if not others:
        return ""
    if answered and defines.search(step.cell.source):
        return "Defined in several cells, and marked as it stood at its tests"
    if not answered:  # the stub would replace the student's function
        step.cell = Cell(step.cell.name, True, "")
    slot, last = steps.index(step), steps.index(others[-1])
    if last > slot and steps[last].role == "extra":
        first = last
        while steps[first - 1].role == "extra":  # its imports and helpers
            first -= 1
        moved = steps[first : last + 1]
        del steps[first : last + 1]
        steps[slot + 1 : slot + 1] = moved
        for each in moved:
            each.question = step.question
    return "Found in another cell, and marked"


def subtotal(steps: list[Step], *roles: str) -> tuple[float | None, float]:
    """The marks and the most possible. None while any is still to be given."""
    chosen = [s for s in steps if s.role in (roles or (*TESTS, "written"))]
    marks = [step.mark for step in chosen if step.mark is not None]
    complete = len(marks) == len(chosen)
    return sum(marks) if complete else None, sum(s.out_of for s in chosen)
