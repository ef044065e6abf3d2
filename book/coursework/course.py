"""Make the student copies of the problem sets, or mark submissions."""

import argparse
import io
import math
import os
import sys
from collections import Counter
from pathlib import Path

from learnq._support.files import write_whole

from . import csvfiles
from .assembling import Step, assemble
from .choosing import choose
from .errors import CourseError
from .marking import left_untried, remarks, run_and_score, troubles
from .masters import SOURCE, ProblemSet, load_sets, release
from .results import enter_marks, open_sheets, write_results
from .returning import feedback_zip, final_files
from .roster import Roster
from .submissions import Submission, find_submissions
from .uploads import Upload

RELEASE = Path(__file__).parents[2] / "_build" / "coursework"
WARNING = (
    "Marking runs students' code, with your permissions and no sandbox. "
    "Use an account or a machine that holds nothing private."
)
OUTDATED = (
    "It was handed out with an earlier learnq, which may be why a cell fails."
)


def hand_out(options: argparse.Namespace) -> None:
    masters = options.masters.resolve()
    # The site offers whatever is in RELEASE, so private copies go elsewhere.
    usual = RELEASE if masters == SOURCE.resolve() else f"{masters}-copies"
    output = Path(options.output or usual)
    if output.resolve().is_relative_to(masters):
        raise CourseError("Choose an --output outside the masters' folder.")
    print(*release(load_sets(masters), output), sep="\n")


def mark(options: argparse.Namespace) -> None:
    if not options.folder:  # as a path, "" would mean this whole folder
        raise CourseError("Name the folder that holds the submissions.")
    if not 0 < options.time_limit < math.inf:
        raise CourseError("--time-limit must be a number of seconds above 0.")
    if (options.column or options.replace) and not options.roster:
        raise CourseError("--column and --replace need a --roster. Give one.")
    folder, sets = _path(options.folder).resolve(), load_sets(options.masters)
    found = choose(find_submissions(folder, sets))
    stem = folder if folder.is_dir() else folder.with_suffix("")
    output = (options.output or Path(f"{stem}-marks")).resolve()
    if output.is_relative_to(folder) or folder.is_relative_to(output):
        raise CourseError(
            "The marks and the submissions need separate folders. Choose "
            "another --output."
        )
    present = _sets_handed_in(sets, found)
    roster = options.roster and Roster(options.roster, options.column, present)
    if roster:
        roster.note_statuses(found)
    open_sheets(output, sets)  # find a slip before the long wait
    (output / "feedback").mkdir(parents=True, exist_ok=True)
    print(WARNING, flush=True)
    marked = []
    for number, one in enumerate(found, start=1):
        print(f"[{number}/{len(found)}] {one.file!r}", flush=True)
        marked.append((one, _run(one, options.time_limit, output / "runs")))
    # Read again, since marks may have been entered while the notebooks ran.
    for row in enter_marks(marked, *open_sheets(output, sets)):
        who = f"{row['student']!r}, {row['question']!r}"
        print(f"Your mark for {who} is kept, but fits no file now.")
    uploads = [
        Upload(roster, each, found, options.replace)
        for each in (present if roster else [])
    ]
    write_results(marked, output)
    _summarise(found, output)
    written = _send_marks(uploads, output)
    for each in present:
        written += _send_feedback(each.name, found, uploads, output)
    _remove_outdated(sets, written, output)


def _sets_handed_in(
    sets: list[ProblemSet], found: list[Submission]
) -> list[ProblemSet]:
    """A zipped folder may hold the blank handouts of the other sets too."""
    worked = [one for one in found if one.problem_set and not one.blank]
    names = {one.set_name for one in worked or found}
    return [each for each in sets if each.name in names]


def _run(one: Submission, time_limit: float, runs: Path) -> list[Step]:
    if one.problem_set is None:
        return []
    steps, notes = assemble(one.problem_set, one.cells)
    run_and_score(steps, time_limit, runs)
    trouble = troubles(steps)
    one.notes += notes + trouble + remarks(steps)
    if one.outdated and any(step.outcome.error for step in steps):
        one.notes.append(OUTDATED)
    one.in_doubt |= any(map(left_untried, steps))
    if trouble and one.status == "marked":
        one.status = "interrupted"
    return steps


def _summarise(found: list[Submission], output: Path) -> None:
    counts = Counter(one.status for one in found)
    print(", ".join(f"{n} {status}" for status, n in counts.items()) + ".")
    print(f"Marks: {output / 'marks.csv'}\nFeedback: {output / 'feedback'}")
    if noted := sum(bool(one.notes) for one in found):
        print(f"Rows with notes to read: {noted}.")
    if waiting := sum(bool(o.set_name) and o.total is None for o in found):
        print(
            f"Notebooks awaiting written marks: {waiting}. Enter them in "
            f"{output / 'written.csv'}, then run this again."
        )


def _send_marks(uploads: list[Upload], output: Path) -> list[Path]:
    if not uploads:
        return []
    written = []
    for upload in uploads:
        written.append(upload.write(output))
        print(f"To import into {upload.roster.platform}: {written[-1]}")
        print(*upload.remarks(), sep="\n")
    left_out = [row for upload in uploads for row in upload.left_out]
    missing = output / "missing.csv"
    csvfiles.write(missing, ["student", "set", "why"], left_out)
    print(f"Marks left out: {len(left_out)}. See {missing}")
    return [*written, missing]


def _send_feedback(
    name: str, found: list[Submission], uploads: list[Upload], output: Path
) -> list[Path]:
    files = [one for one in found if one.set_name == name]
    moodle = [one for one in files if one.sender.platform == "Moodle"]
    if moodle and not uploads:
        print(
            "Without a --roster, Moodle's drafts, late work and groups "
            "cannot be told from the rest."
        )
    # A number that the roster does not know may be someone else's in Moodle.
    strangers = {student for each in uploads for student in each.strangers}
    unknown = [one for one in moodle if one.student in strangers]
    final, waiting = final_files([one for one in files if one not in unknown])
    path = output / f"feedback-{name}.zip"
    if final:
        pages = [output / "feedback" / one.page for one in final]
        texts = [page.read_text("utf-8") for page in pages]
        write_whole(path, feedback_zip(list(zip(final, texts, strict=True))))
        print(f"Feedback to upload, for {len(final)} of the class: {path}")
    if any(each.roster.members(one) for each in uploads for one in final):
        print(
            "Moodle gives a group's feedback to all its members. An old "
            "version gives it to the participant who has the group's number."
        )
    if waiting:
        print(
            f"Students not in {path.name} until their total is final: {waiting}."
        )
    return [path] if final else []


def _remove_outdated(
    sets: list[ProblemSet], written: list[Path], output: Path
) -> None:
    """A file from an earlier run would send the old marks."""
    zips = [output / f"feedback-{each.name}.zip" for each in sets]
    for path in [*output.glob("upload-*.csv"), output / "missing.csv", *zips]:
        if path not in written:
            path.unlink(missing_ok=True)


def _path(text: str) -> Path:
    """A shell may leave the tilde in SUBMISSIONS=~/x or --roster=~/x."""
    return Path(os.path.expanduser(text))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m book.coursework.course", description=__doc__
    )
    commands = parser.add_subparsers(dest="command", required=True)
    releasing = commands.add_parser("release", help="write the student copies")
    releasing.add_argument(
        "--output",
        type=_path,
        help="where to put them (default: _build/coursework, or "
        "FOLDER-copies for --masters FOLDER)",
    )
    marking = commands.add_parser(
        "mark", help="mark a folder of submissions", description=WARNING
    )
    marking.add_argument(
        "folder", help="a folder of submissions, or a platform's zip file"
    )
    marking.add_argument(
        "--output",
        type=_path,
        help="where to put the marks (default: FOLDER-marks, beside FOLDER)",
    )
    marking.add_argument(
        "--time-limit",
        type=float,
        default=120.0,
        metavar="SECONDS",
        help="for each cell (default: 120)",
    )
    marking.add_argument(
        "--roster",
        type=_path,
        metavar="FILE",
        help="the platform's grade sheet, to be filled in for import",
    )
    marking.add_argument(
        "--column",
        metavar="TITLE",
        help="the assignment to fill in (default: the one named as the set)",
    )
    marking.add_argument(
        "--replace",
        action="store_true",
        help="replace the marks that the roster holds, but for the excused",
    )
    for command, action in ((releasing, hand_out), (marking, mark)):
        command.set_defaults(action=action)
        command.add_argument(
            "--masters",
            type=_path,
            default=SOURCE,
            metavar="FOLDER",
            help="your own masters (default: the book's, which are public)",
        )
    return parser


def main(arguments: list[str] | None = None) -> int:
    # A student's name may hold letters that the console's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        options.action(options)
    except CourseError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        remedy = "Check the path, and close the file if it is open elsewhere."
        # An error from write_whole has no number, and gives its own remedy.
        message = f"{error}. {remedy}" if error.errno else error
        print(f"Error: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. Run the same command to carry on.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
