"""The two sheets that the instructor fills in: written marks and overrides."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from learnq._support.files import write_whole

from . import csvfiles
from .csvfiles import Row, as_typed, number
from .errors import CourseError
from .submissions import Submission

ANSWER = "student_answer"  # a column to read, which is rewritten each time


@dataclass
class Entry:
    """A place for one mark. `version` is a fingerprint of the work marked."""

    one: Submission
    question: str
    out_of: float
    version: str
    answer: str | None = None  # the text to show beside a written mark
    mark: float | None = None
    words: str = ""
    stale: bool = False  # the work has changed since it got this mark


class Sheet:
    """Rows are added and never removed, and they follow a renamed file."""

    def __init__(self, path: Path, words: str, most: dict[str, float]) -> None:
        """`words` names the column of text; `most` has the masters' marks."""
        self.path, self.words, self.most = path, words, most
        self.needed = ["student", "question", "out_of", "mark"]
        self.needed += [words, "page", "version"]
        new: tuple[list[str], list[Row], str, str]
        new = [*self.needed], [], ",", "utf-8"
        self.columns, self.rows, self.delimiter, self.encoding = (
            csvfiles.read(path) if path.exists() else new
        )
        if missing := [c for c in self.needed if c not in self.columns]:
            raise CourseError(
                f"{path} has no column {missing[0]!r}. Put its first row "
                "back, and save it as CSV."
            )
        if len(set(self.columns)) < len(self.columns):
            raise CourseError(f"Give each column of {path} its own name.")
        keys = set()
        for line, row in enumerate(self.rows, start=2):
            key = row["student"], row["question"], row["page"]
            if key in keys and any(key):
                fault = "it repeats an earlier row. Delete one."
            else:
                fault = self._fault_in(row)
            if fault:
                who = f"{row['student']!r}, {row['question']!r}"
                raise CourseError(f"{path}, row {line} ({who}): {fault}")
            keys.add(key)

    def _fault_in(self, row: Row) -> str:
        mark = number(row["mark"])
        # The sheet's own out_of may have been typed over, or be out of date.
        most = self.most.get(row["question"], number(row["out_of"]) or 0)
        if mark is not None and not 0 <= mark <= most:
            return f"the mark {row['mark']!r} must be 0 to {most:g}, or blank."
        if mark is not None and not row.get("reason", "none needed").strip():
            return "an override needs a reason."
        return ""

    def fill_in(self, entries: list[Entry]) -> list[Row]:
        """Give the entries their marks. Returns the marked rows left over."""
        before = [dict(row) for row in self.rows]
        written = any(entry.answer is not None for entry in entries)
        if written and ANSWER not in self.columns:
            self.columns.insert(self.columns.index("mark"), ANSWER)
        found, free = self._match(entries)
        for place, entry in enumerate(entries):
            if place not in found:
                found[place] = dict.fromkeys(self.needed, "")
                self.rows.append(found[place])
            self._use(found[place], entry)
        if not self.encoding.startswith("utf"):
            self._keep_as_saved()
        if self.rows != before:
            csvfiles.write(self.path, self.columns, self.rows, self.delimiter)
        return [row for row in free if row["mark"].strip()]

    def _keep_as_saved(self) -> None:
        """A few words among many codes are little to tell an encoding by."""
        copy = self.path.with_stem(f"{self.path.stem}-as-saved")
        write_whole(copy, self.path.read_bytes())
        print(
            f"{self.path.name} was read as {self.encoding}. If your words "
            f"look wrong in the feedback, open {copy.name} and save it over "
            f"{self.path.name} as CSV UTF-8."
        )

    def _match(self, entries: list[Entry]) -> tuple[dict[int, Row], list[Row]]:
        """Pair entries with rows, by the surest evidence first."""
        free, found = defaultdict(list), {}
        for row in self.rows:
            free[row["question"]].append(row)
        for clues in ("file", "student version", "student", "version"):
            for place, entry in enumerate(entries):
                rows = [] if place in found else free[entry.question]
                fits = [row for row in rows if _agree(row, entry, clues)]
                if len({(row["mark"], row[self.words]) for row in fits}) == 1:
                    found[place] = fits[0]
                    rows.remove(fits[0])
        return found, [row for rows in free.values() for row in rows]

    def _use(self, row: Row, entry: Entry) -> None:
        one, where = entry.one, f"{entry.question} in {self.path.name}"
        entry.mark = number(row["mark"])
        entry.words = as_typed(row[self.words])
        if entry.mark is None or not row["version"]:
            row["version"] = entry.version
        entry.stale = row["version"] != entry.version
        if entry.stale:
            one.doubt(
                f"The work has changed since you marked {where}. Check the "
                "mark, then clear its version."
            )
        if entry.mark is not None and not (
            _agree(row, entry, "file") or _agree(row, entry, "student")
        ):
            one.notes.append(f"The mark for {where} was {row['student']}'s.")
        if row["page"] != one.page and row["page"].endswith(".html"):
            outdated = self.path.parent / "feedback" / Path(row["page"]).name
            outdated.unlink(missing_ok=True)
        row.update(student=one.student, question=entry.question)
        row.update(out_of=f"{entry.out_of:g}", page=one.page)
        if entry.answer is not None:
            row[ANSWER] = csvfiles.as_text(entry.answer)


def _agree(row: Row, entry: Entry, clues: str) -> bool:
    # A page's name ends in a fingerprint of its file's, which outlasts a
    # spreadsheet's rewriting of names that look like numbers or dates.
    if clues == "file":
        return row["page"].endswith(entry.one.page.rpartition("-")[2])
    if "student" in clues and as_typed(row["student"]) != entry.one.student:
        return False
    return "version" not in clues or row["version"] == entry.version
