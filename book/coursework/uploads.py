"""Sending totals back, in the file that the platform itself exported."""

import re
from pathlib import Path

from . import csvfiles
from .choosing import counted
from .csvfiles import Row, number
from .masters import ProblemSet
from .roster import Roster
from .submissions import Submission

NOTHING = "handed nothing in"
ZERO = "has 0, which Moodle may skip on import: check it, or enter it by hand"
# What a platform writes where there is no mark yet.
NO_MARK = re.compile(r"|-|needs (grading|marking)|in progress", re.IGNORECASE)
EXCUSED = re.compile(r"ex|excused|exempt(ed)?|n/a", re.IGNORECASE)


class Upload:
    """One set's column of the roster, filled in."""

    def __init__(
        self,
        roster: Roster,
        problem_set: ProblemSet,
        found: list[Submission],
        replace: bool,
    ) -> None:
        """With `replace`, a total takes the place of the gradebook's mark."""
        self.roster, self.name = roster, problem_set.name
        self.column, self.replace = roster.targets[self.name], replace
        self.out_of, self.most = problem_set.out_of, roster.most[self.name]
        self.rows = [dict(row) for row in roster.rows]
        self.left_out: list[Row] = []
        self.kept = self.replaced = 0
        files = roster.files_by_row(self.name, found)
        self.strangers = sorted({one.student for one in files[None]})
        for student in self.strangers:
            self._leave_out(student, "not in the roster")
        for place, row in enumerate(self.rows):
            if roster.holds_points(row):
                row.setdefault(self.column, self.out_of)
            elif not row[roster.key].strip():
                continue
            elif why := self._fill(row, files[place]):
                self._leave_out(roster.name_in(row), why)

    def _leave_out(self, student: str, why: str) -> None:
        self.left_out.append(
            {"student": student, "set": self.name, "why": why}
        )

    def _fill(self, row: Row, files: list[Submission]) -> str:
        """Enter a student's total, or else say why it will not arrive."""
        if all(one.status == "empty" for one in files):
            return NOTHING
        one = counted(files)
        if isinstance(one, str):
            return one
        assert one.total is not None
        total = round(one.total * self.most / self.out_of, 2)
        held = row.get(self.column, "").strip()
        if not NO_MARK.fullmatch(held) and number(held) != total:
            if EXCUSED.fullmatch(held) or not self.replace:
                self.kept += 1
                why = f"gradebook's “{held}” is kept, in place of {total:g}"
                one.notes.append(f"The {why}.")
                return f"the {why}"
            self.replaced += 1
            one.notes.append(f"{total:g} replaces the gradebook's “{held}”.")
        row[self.column] = total
        is_new_zero = total == 0 and number(held) != 0
        return ZERO if is_new_zero and self.roster.platform == "Moodle" else ""

    def write(self, output: Path) -> Path:
        path = output / f"upload-{self.name}.csv"
        columns = self.roster.kept(self.column)
        spelt = {c: self.roster.spellings.get(c, c) for c in columns}
        rows = [{spelt[c]: row.get(c) for c in columns} for row in self.rows]
        csvfiles.write(path, list(spelt.values()), rows, encoding="utf-8")
        return path

    def remarks(self) -> list[str]:
        """What the instructor should know before importing it."""
        lines = [f"It fills the column {self.column!r}."]
        if self.column not in self.roster.columns:
            lines = [
                f"It makes a new column, {self.column!r}. To fill one of the "
                f"gradebook's, give --column. {self.roster.choices()}"
            ]
        if self.most != self.out_of:
            lines.append(
                f"Totals are scaled from {self.out_of:g} to the column's "
                f"{self.most:g}."
            )
        if self.kept:
            lines.append(
                f"Gradebook entries that differ, and are kept: {self.kept}. "
                "--replace (REPLACE=yes) changes all but the excused."
            )
        if self.replaced:
            lines.append(f"Gradebook marks replaced: {self.replaced}.")
        for row in self.left_out:
            if row["why"] == NOTHING:
                lines.append(f"{row['student']!r} {NOTHING} for {self.name}.")
            if row["why"] == ZERO:
                lines.append(f"{row['student']!r} {ZERO}.")
        return lines
