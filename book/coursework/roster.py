"""The platform's own list of students: its columns, and whose each row is.

The forms are those of Canvas's gradebook_importer.rb, Moodle's
importgradeslib.php and gradingtable.php, and Blackboard's help page on working offline.
"""

import math
import re
from collections import defaultdict
from itertools import chain, takewhile
from pathlib import Path
from unicodedata import normalize

from . import csvfiles
from .csvfiles import Row, number
from .errors import CourseError
from .masters import ProblemSet
from .submissions import Submission

# The columns that tell a platform's roster. The first identifies a student.
FORMS = {
    "Canvas": ["ID", "Section"],
    "Moodle": ["Identifier", "Grade"],
    "Blackboard": ["Username"],
}
NAMES = ["Student", "First Name", "Last Name", "Full name"]
# What a student's folder or file may be named after, outside any platform.
LOGINS = ["SIS User ID", "SIS Login ID", "Username", "Student ID"]
LOGINS += ["ID number", "Email address"]
MOODLE = ["Maximum grade", "Scale", "Status", "Group", "Feedback comments"]
KNOWN = [*NAMES, *LOGINS, *MOODLE, *chain(*FORMS.values())]
# What follows an assignment's title: " (123)" in Canvas, and in Blackboard
# " [Total Pts: 50 Score] |123".
AFTER_TITLE = re.compile(r"\s*(\(\s*\d+\s*\)|(\[[^\[]*\]\s*)?\|\s*\d+)\s*$")
# In such a heading once it is folded: the maximum, and how marks are shown.
TOTAL_POINTS = re.compile(r"\[totalpts:(?:upto)?([\d.,]+)([^\[\]]*)\]")
NO_MAXIMUM = {
    "Canvas": "Give the assignment points, and keep the row 'Points Possible'.",
    "Moodle": "Mark the assignment in points, and keep 'Maximum grade'.",
    "Blackboard": "Make the column there first, and download the grades again.",
}


class Roster:
    def __init__(
        self, path: Path, column: str | None, sets: list[ProblemSet]
    ) -> None:
        self.path = path
        headings, rows, *_ = csvfiles.read(path)
        # A platform respells its headings from version to version, but wants
        # its own spelling back. In between, we use ours.
        ours = {_folded(name): name for name in KNOWN}
        self.columns = [ours.get(_folded(h), h) for h in headings]
        self.spellings = dict(zip(self.columns, headings, strict=True))
        if twice := [c for c in KNOWN if self.columns.count(c) > 1]:
            raise CourseError(
                f"{path} has two columns {twice[0]!r}. Delete one."
            )
        self.rows = [
            {column: row[h] for column, h in self.spellings.items()}
            for row in rows
        ]
        forms = [p for p, need in FORMS.items() if {*need} <= {*self.columns}]
        if not forms:
            raise CourseError(
                f"{path} is not a Canvas gradebook, a Moodle grading "
                "worksheet or a Blackboard grade download. Export it in "
                "English, as CSV."
            )
        self.platform, self.key = forms[0], FORMS[forms[0]][0]
        self.assignments = [c for c in self.columns if AFTER_TITLE.search(c)]
        if self.platform == "Moodle":  # whose worksheet is for one assignment
            self.assignments = ["Grade"]
        self.targets = {
            s.name: self._titled(column) if column else self._column_for(s)
            for s in sets
        }
        if len(set(self.targets.values())) < len(sets):
            raise CourseError(
                "One column cannot hold several sets. Mark each set apart."
            )
        self.most = {s.name: self._most(s) for s in sets}

    def choices(self) -> str:
        """What --column can be, as a sentence."""
        titles = [repr(_title(heading)) for heading in self.assignments]
        return f"Its assignments are: {', '.join(titles) or 'none'}."

    def _titled(self, text: str) -> str:
        """The column with this whole heading, or else with this title."""
        whole = [h for h in self.assignments if _folded(h) == _folded(text)]
        fitting = whole or [
            heading
            for heading in self.assignments
            if _words(_title(heading)) == _words(text)
        ]
        if not fitting:
            raise CourseError(
                f"{self.path} has no column {text!r}. {self.choices()}"
            )
        return _only(fitting)

    def _column_for(self, problem_set: ProblemSet) -> str:
        """The assignment whose title begins as the set's name, if any."""
        if self.platform == "Moodle":
            return "Grade"
        words = _words(problem_set.name)
        fitting = [
            heading
            for heading in self.assignments
            if _words(_title(heading)).startswith(words)
        ]
        return _only(fitting) if fitting else problem_set.name

    def _most(self, problem_set: ProblemSet) -> float:
        """What the set's column is out of. No upload is written on a guess."""
        column = self.targets[problem_set.name]
        texts = [r.get(column, "") for r in self.rows if self.holds_points(r)]
        if self.platform == "Canvas" and texts and column not in self.columns:
            return problem_set.out_of  # the upload states it, in that row
        if self.platform == "Moodle":
            self._refuse_scale("Scale" in self.columns, column)
            texts = [row.get("Maximum grade", "") for row in self.rows]
        if self.platform == "Blackboard":
            stated = TOTAL_POINTS.findall(_folded(column))
            shown = {how for _, how in stated} - {"", "score"}
            self._refuse_scale(bool(shown), column)
            texts = [points for points, _ in stated]
        found = {number(text) for text in texts} - {None}
        most = found.pop() if len(found) == 1 else None
        if most is None or not 0 < most < math.inf:
            raise CourseError(
                f"{self.path} does not say what {column!r} is out of, so its "
                f"marks cannot be scaled. {NO_MAXIMUM[self.platform]} "
                f"{self.choices()}"
            )
        return most

    def _refuse_scale(self, is_scale: bool, column: str) -> None:
        if is_scale:
            raise CourseError(
                f"In {self.path}, {column!r} is marked on a scale, and not in "
                f"points. Change it to points in {self.platform} and export it "
                "again, or leave out --roster and enter the marks by hand."
            )

    def holds_points(self, row: Row) -> bool:
        """Canvas gives the columns' maximums a row of their own."""
        return "pointspossible" in _folded(row[self.columns[0]])

    def kept(self, column: str) -> list[str]:
        """Other marks and comments are left out, so none can be undone."""
        if self.platform == "Moodle":
            return [c for c in self.columns if c != "Feedback comments"]
        if self.platform == "Canvas":
            return [*self.columns[: self.columns.index("Section") + 1], column]
        return [c for c in self.columns if c in NAMES + LOGINS] + [column]

    def name_in(self, row: Row) -> str:
        names = [row[column] for column in NAMES if column in row]
        return " ".join([*names, f"({row[self.key]})"])

    def files_by_row(
        self, name: str, found: list[Submission]
    ) -> dict[int | None, list[Submission]]:
        """A set's files, and those of no set. None holds those of no row."""
        files: dict[int | None, list[Submission]] = defaultdict(list)
        ids = [one.sender.id for one in found if one.set_name == name]
        # How many parts, each ending in "_", all of those begin with.
        by_place = zip(
            *(each.split("_")[:-1] for each in ids if each), strict=False
        )
        shared = len(
            list(takewhile(lambda parts: len(set(parts)) == 1, by_place))
        )
        for one in found:
            if one.set_name in (name, ""):
                places: list[int | None] = [*self._places_of(one, shared)]
                for place in places or [None]:
                    files[place].append(one)
        return files

    def note_statuses(self, found: list[Submission]) -> None:
        """Only Moodle's worksheet tells which files are drafts, or late."""
        for one in found if self.platform == "Moodle" else []:
            places = self._places_of(one, 0)
            if not places or not one.problem_set:
                continue
            # Such as "Submitted for grading - 2 days 3 hours late - Graded".
            status = self.rows[places[0]].get("Status", "")
            state, *details = status.split(" - ")
            if state and not _folded(state).startswith("submitted"):
                draft = "draft" in _folded(state) and one.status == "marked"
                note = f"Its status in Moodle is “{state}”."
                one.doubt(note, "draft" if draft else "")
            for detail in details:
                if late := re.match(r".* late\b", detail):
                    one.notes.append(f"Handed in {late[0]}.")

    def members(self, one: Submission) -> list[int]:
        """The rows of the Moodle group after which this work is named."""
        if self.platform != "Moodle" or one.sender.platform != "Moodle":
            return []
        name = _letters(one.student.rpartition("_")[0])
        groups = [row.get("Group", "") for row in self.rows]
        alike = {
            group for group in groups if group and _letters(group) == name
        }
        return [p for p, group in enumerate(groups) if {group} == alike]

    def _places_of(self, one: Submission, shared: int) -> list[int]:
        """A group's rows, or else this student's, if there is just one.

        Blackboard joins a title to a username, and both may hold "_". The
        title is at most the first `shared` words, which every file begins with.
        """
        if members := self.members(one):
            return members
        sender = one.sender
        wanted, columns = [sender.student], LOGINS
        if sender.platform == self.platform:
            wanted, columns = [sender.id], [self.key]
            if self.platform == "Moodle":
                wanted = [f"Participant {sender.id}"]
            if self.platform == "Blackboard":
                splits = range(shared + 1)
                wanted = [sender.id.split("_", n)[-1] for n in splits]
        for text in wanted:
            places = [
                place
                for place, row in enumerate(self.rows)
                if text.lower() in [row.get(c, "").lower() for c in columns]
                and _same_person(row, one)
            ]
            if places:
                return places if len(places) == 1 else []
        return []


def _folded(heading: str) -> str:
    """Without regard to case or spacing."""
    return "".join(heading.casefold().split())


def _title(heading: str) -> str:
    return AFTER_TITLE.sub("", heading)


def _words(text: str) -> str:
    """So that "Problem Set 1" is "problemset1", but does not begin set 10."""
    words = re.findall(r"\d+|[^\W\d_]+", text.casefold())
    return "".join(f"<{word}>" if word.isdigit() else word for word in words)


def _only(headings: list[str]) -> str:
    if len(headings) > 1:
        listed = ", ".join(map(repr, headings))
        raise CourseError(f"Choose one of these with --column: {listed}.")
    return headings[0]


def _same_person(row: Row, one: Submission) -> bool:
    """Moodle numbers a group's folder by the group, not by a participant.

    So the name must agree too, unless anonymous marking has hidden it.
    """
    anonymous = one.student.endswith(f"Participant_{one.sender.id}")
    if one.sender.platform != "Moodle" or anonymous:
        return True
    if name := _letters(row.get("Full name", "")):
        return name in _letters(one.student)
    return "Group" not in row


def _letters(name: str) -> str:
    """Without accents, which macOS stores in another way, or punctuation."""
    return re.sub(r"[\W_]", "", normalize("NFD", name))
