"""The students' notebooks, and what is odd about each before it is run."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import utils

from .cells import Cell, fingerprint
from .downloads import EMPTY, Sender, files_in, sender_of
from .errors import CourseError
from .masters import (
    MARKERS,
    PRIVATE,
    TESTS,
    ProblemSet,
    gist,
    name_of,
    role_of,
)
from .migration import migrate


@dataclass(eq=False)
class Submission:
    """One file. Without a `problem_set` it cannot be marked: see `notes`."""

    sender: Sender
    file: str
    status: str = "marked"
    notes: list[str] = field(default_factory=list)
    problem_set: ProblemSet | None = None
    cells: list[Cell] = field(default_factory=list)
    attempt: int = 0  # a later attempt on a platform has a higher number
    blank: bool = False  # it is the handout, with nothing added
    in_doubt: bool = False  # if so, its total is not sent to the platform
    total: float | None = None
    ruling: str = ""  # the instructor's reason, if they overrode the total

    @property
    def student(self) -> str:
        return self.sender.student

    @property
    def set_name(self) -> str:
        return self.problem_set.name if self.problem_set else ""

    @property
    def outdated(self) -> bool:
        """Whether it had to be migrated from an earlier release."""
        return any(cell.source != cell.saved for cell in self.cells)

    @cached_property
    def page(self) -> str:
        """A name for the feedback page that is safe and unique."""
        words = re.findall(r"[A-Za-z0-9]+", self.student)
        stem = "-".join([self.set_name, *words])[:80]
        return f"{stem}-{fingerprint(self.file)[:8]}.html"

    def doubt(self, note: str, status: str = "") -> None:
        self.status, self.in_doubt = status or self.status, True
        self.notes.append(note)


def find_submissions(folder: Path, sets: list[ProblemSet]) -> list[Submission]:
    found: list[Submission] = []
    for path, content in files_in(folder):
        one = Submission(sender_of(path), "/".join(path).rstrip("/"))
        one.attempt = one.sender.attempt
        while any(each.file == one.file for each in found):
            one.file += " (again)"  # a zip can hold a name twice
        if isinstance(content, bytes):
            _read(one, content, sets)
        else:
            one.status = "empty" if content == EMPTY else "unreadable"
            one.notes.append(content)
        if one.sender.late:
            one.notes.append("Handed in late.")
        found.append(one)
    if not found:
        raise CourseError(f"{folder} is empty. Put the submissions in it.")
    return found


def _read(one: Submission, content: bytes, sets: list[ProblemSet]) -> None:
    """Only names and sources are taken, so stored outputs earn nothing."""
    try:
        notebook = json.loads(content)
        one.cells = [_cell(raw) for raw in notebook["cells"]]
        private = PRIVATE in notebook.get("metadata", {})
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        one.status = "unreadable"
        one.notes.append(
            "The notebook is damaged. Ask for it again."
            if one.file.lower().endswith(".ipynb")
            else "It is not a notebook."
        )
        return
    seen = {c.name for c in one.cells} | {gist(c.source) for c in one.cells}
    matching = [each for each in sets if seen & _landmarks(each)]
    ours_private = PRIVATE in sets[0].student_copy.metadata
    if private and not ours_private:
        reason = "It comes from a private master. Mark it with --masters."
    elif len(matching) > 1:
        reason = "It mixes cells of several sets. Ask for a notebook for each."
    elif not matching:
        reason = "It has no test of any set. Paste it into a student copy."
    else:
        one.problem_set = matching[0]
        one.cells = migrate(one.cells, matching[0])
        one.blank = _is_blank(one.cells, matching[0])
        _note_copying(one, matching[0])
        if ours_private and not private:
            one.notes.append("It may come from the public master, not yours.")
        return
    one.doubt(reason, "unrecognised")


def _cell(raw: dict[str, Any]) -> Cell:
    # Half of a Unicode pair is valid JSON, but cannot be sent to a kernel.
    source = "".join(raw["source"]).encode(errors="replace").decode()
    metadata = {"nbgrader": raw.get("metadata", {}).get("nbgrader") or {}}
    cell = nbformat.from_dict({**raw, "source": source, "metadata": metadata})
    checksum = cell.metadata.nbgrader.get("checksum")
    untouched = bool(checksum) and checksum == utils.compute_checksum(cell)
    is_code = cell.cell_type == "code"
    return Cell(name_of(cell), is_code, source, untouched, saved=source)


def _landmarks(problem_set: ProblemSet) -> set[str]:
    tests = [c for c in problem_set.master.cells if role_of(c) in TESTS]
    return {name_of(c) for c in tests} | {gist(c.source) for c in tests} - {""}


def _is_blank(cells: list[Cell], problem_set: ProblemSet) -> bool:
    handed_out = [
        cell.source.split() for cell in problem_set.student_copy.cells
    ]
    return all(
        cell.untouched or cell.source.split() in [[], *handed_out]
        for cell in cells
    )


def _note_copying(one: Submission, problem_set: ProblemSet) -> None:
    theirs = {gist(cell.source) for cell in one.cells}
    theirs -= {gist(cell.source) for cell in problem_set.student_copy.cells}
    copied = defaultdict(list)
    for cell in problem_set.master.cells:
        copied[role_of(cell)].append(gist(cell.source) in theirs)
    text = "".join(cell.source for cell in one.cells)
    secrets = copied["written"] + copied["hidden"]
    if any(secrets) or any(marker in text for marker in MARKERS):
        note = "It holds a master's markers, hidden test or model answer."
        one.doubt(note, "flagged")
    # One short answer can match by chance, but not most of them.
    elif sum(copied["answer"]) > max(len(copied["answer"]) / 2, 1):
        one.notes.append("Most of its code is the master's, word for word.")
