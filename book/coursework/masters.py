"""The master notebooks, and the student copies that nbgrader makes of them."""

import ast
import copy
import difflib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from learnq._support.files import write_whole

from .errors import CourseError

SOURCE = Path(__file__).parent / "source"
TESTS = ("visible", "hidden")
MARKERS = [
    f"{end} {region}"
    for region in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
    for end in ("BEGIN", "END")
]
# Stamped on a copy of a private master, whose cells may look like ours.
PRIVATE = "learnq_private"

# The steps of `nbgrader generate_assignment` that need no gradebook.
RELEASE_STEPS = [
    preprocessors.LockCells(),
    preprocessors.ClearSolutions(),
    preprocessors.ClearOutput(),
    preprocessors.ClearHiddenTests(),
    preprocessors.ClearMarkScheme(),
    preprocessors.ComputeChecksums(),
]
FAULTS = (OSError, ValueError, RuntimeError, SyntaxError, ValidationError)

as_python = cache(TransformerManager().transform_cell)


@dataclass(frozen=True)
class ProblemSet:
    """A master and its student copy, which have the same cells in order."""

    name: str
    master: NotebookNode
    student_copy: NotebookNode

    @property
    def out_of(self) -> float:
        return sum(map(points_of, self.master.cells))


def load_sets(source: Path = SOURCE) -> list[ProblemSet]:
    paths = sorted([*source.glob("*.ipynb"), *source.glob("[!.]*/*.ipynb")])
    if not paths:
        raise CourseError(f"{source} is not a folder of master notebooks.")
    if len({path.stem for path in paths}) < len(paths):
        raise CourseError(f"Give each master in {source} a name of its own.")
    private = source.resolve() != SOURCE.resolve()
    sets = [_load(path, private) for path in paths]
    # A notebook's set, and a written mark's maximum, are known by these IDs.
    ids = [name_of(c) for s in sets for c in s.master.cells if points_of(c)]
    if repeated := [name for name in ids if ids.count(name) > 1]:
        raise CourseError(
            f"Several masters in {source} have a cell {repeated[0]}. Give "
            "each set's cells IDs of their own."
        )
    return sets


def _load(path: Path, private: bool) -> ProblemSet:
    where = str(path)
    try:
        master = nbformat.read(path, as_version=4)
        MetadataValidator().validate_nb(master)
        if not any(MARKERS[0] in cell.source for cell in master.cells):
            raise ValueError("it has no solutions. Is it a student copy?")
        student_copy = copy.deepcopy(master)
        for cell in student_copy.cells:
            where = f"{path}, cell {name_of(cell)}"
            _clear(cell)
    except FAULTS as error:
        cause = str(error).splitlines()[0]
        raise CourseError(f"Mend the master {where}: {cause}") from error
    student_copy.metadata.pop("widgets", None)  # they can hold outputs
    if private:
        student_copy.metadata[PRIVATE] = True
    return ProblemSet(path.stem, master, student_copy)


def _clear(cell: NotebookNode) -> None:
    """Remove a cell's secrets. nbgrader would keep a mistyped region."""
    for begin, end in zip(MARKERS[::2], MARKERS[1::2], strict=True):
        order = re.findall(f"{begin}|{end}", cell.source)
        if order != [begin, end] * (len(order) // 2):
            raise ValueError(f"each {begin} needs its own {end}, spelt so.")
    for line in cell.source.splitlines():
        if _looks_like_a_marker(line) and not any(m in line for m in MARKERS):
            raise ValueError(f"{line.strip()!r} looks like a mistyped marker.")
    if utils.is_task(cell):  # whose points would be left out of the total
        raise ValueError("make this task a manually graded answer.")
    if cell.cell_type == "code":
        ast.parse(as_python(cell.source), "its code")
    for step in RELEASE_STEPS:
        step.preprocess(NotebookNode(cells=[cell], metadata={}), {})
    if (
        "hidden" in name_of(cell)
        and utils.is_grade(cell)
        and gist(cell.source)
    ):
        raise ValueError("it has code outside its hidden-test markers.")


def _looks_like_a_marker(line: str) -> bool:
    # 0.86 allows two wrong letters, and lets a plain "# Hidden tests" by.
    words = " ".join(re.findall("[A-Z]+", line.upper()))
    close = difflib.get_close_matches(words, MARKERS, cutoff=0.86)
    return bool(close or re.match(r" *[#=]+ *(BEGIN|END)\b", line))


def release(sets: list[ProblemSet], folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{one.name}.ipynb" for one in sets]
    for one, path in zip(sets, paths, strict=True):
        write_whole(path, f"{nbformat.writes(one.student_copy)}\n".encode())
    return paths


def name_of(cell: NotebookNode) -> str:
    """A cell's nbgrader ID, or else its Jupyter ID, which more editors keep."""
    settings = cell.get("metadata", {}).get("nbgrader") or {}
    return str(settings.get("grade_id") or cell.get("id", ""))


def role_of(cell: NotebookNode) -> str:
    """What a master's cell is for."""
    if utils.is_solution(cell):
        return "written" if utils.is_grade(cell) else "answer"
    if utils.is_grade(cell):
        return "hidden" if "BEGIN HIDDEN TESTS" in cell.source else "visible"
    return "given" if cell.cell_type == "code" else "prose"


def points_of(cell: NotebookNode) -> float:
    return cell.metadata.nbgrader.points if utils.is_grade(cell) else 0


def gist(source: str) -> str:
    """A cell's text without its comments, headings and spacing."""
    return "".join(re.sub("#.*", "", source).split())
