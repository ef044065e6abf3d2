"""Adding the instructor's marks to the tests', and writing up the result."""

from itertools import groupby
from pathlib import Path

from . import csvfiles
from .assembling import Step, subtotal
from .cells import fingerprint
from .csvfiles import Row
from .feedback import write_page
from .masters import TESTS, ProblemSet, name_of, points_of
from .sheets import Entry, Sheet
from .submissions import Submission

Marked = list[tuple[Submission, list[Step]]]


def open_sheets(output: Path, sets: list[ProblemSet]) -> tuple[Sheet, Sheet]:
    most: dict[str, float] = {}
    for one in sets:
        points = {name_of(cell): points_of(cell) for cell in one.master.cells}
        most |= points | {f"{one.name}-total": sum(points.values())}
    return (
        Sheet(output / "written.csv", "comment", most),
        Sheet(output / "overrides.csv", "reason", most),
    )


def enter_marks(marked: Marked, written: Sheet, overrides: Sheet) -> list[Row]:
    """Apply both sheets. Returns their marks that fit no file."""
    answers, tests, totals = [], [], []
    for one, steps in marked:
        # An override is for this very notebook, and never for a like answer.
        whole = _version([c.saved for c in one.cells if c.saved is not None])
        for step in steps:
            place = one, step.cell.name, step.out_of
            if step.role == "written":
                part = [s for s in steps if s.question == step.question]
                version = _version([_seen(s) for s in part])
                entry = Entry(*place, version, _answer(step, part))
                answers.append((step, entry))
            elif step.role in TESTS:
                tests.append((step, Entry(*place, whole)))
        if steps:
            name, out_of = f"{one.set_name}-total", subtotal(steps)[1]
            totals.append((steps, Entry(one, name, out_of, whole)))
    answers.sort(key=lambda pair: pair[1].question)  # to mark one at a time
    unused = written.fill_in([entry for _, entry in answers])
    entries = [entry for _, entry in tests] + [entry for _, entry in totals]
    unused += overrides.fill_in(sorted(entries, key=lambda e: e.one.file))

    for step, entry in answers:
        step.mark, step.comment = entry.mark, entry.words
    for step, entry in tests:
        if entry.mark is not None:
            step.mark, step.comment = entry.mark, entry.words
    for steps, entry in totals:
        entry.one.total = subtotal(steps)[0]
        if entry.mark is not None:
            entry.one.total, entry.one.ruling = entry.mark, entry.words
            entry.one.in_doubt = entry.stale
    for entry in (entry for entry in entries if entry.mark is not None):
        note = f"{entry.question} is overridden to {entry.mark:g}"
        entry.one.notes.append(f"{note} ({entry.words}).")
    return unused


def _seen(step: Step) -> str:
    """The student's own text, so that mending a master changes no version."""
    texts = step.seen, step.cell.saved, step.cell.source
    return next(text for text in texts if text is not None)


def _answer(written: Step, question: list[Step]) -> str:
    """The written cell, with any prose that the student put beside it."""
    given = {"YOUR ANSWER HERE"}
    for step in question:
        if step.role == "prose":
            given |= set(step.cell.source.splitlines()) - {""}
    texts = [
        step.cell.source
        for step in question
        if step is written or (step.role == "extra" and not step.cell.is_code)
    ]
    lines = "\n\n".join(texts).splitlines()
    return "\n".join(line for line in lines if line not in given).strip()


def _version(work: list[str]) -> str:
    return f"v{fingerprint(work)[:6]}"


def write_results(marked: Marked, output: Path) -> None:
    by_question = []
    for one, steps in marked:
        if steps:
            write_page(output / "feedback" / one.page, one, steps)
        for question, part in groupby(steps, lambda step: step.question):
            mark, out_of = subtotal(list(part))
            if out_of:
                row = {"question": question, "mark": mark, "out_of": out_of}
                by_question.append(_who(one) | row | {"file": one.file})
    rows = [_marks_row(one, steps) for one, steps in marked]
    csvfiles.write(output / "marks.csv", list(rows[0]), rows)
    columns = ["student", "set", "question", "mark", "out_of", "file"]
    csvfiles.write(output / "questions.csv", columns, by_question)


def _who(one: Submission) -> Row:
    return {"student": one.student, "set": one.set_name}


def _marks_row(one: Submission, steps: list[Step]) -> Row:
    """A file that was not marked has blanks, which are not zeros."""
    automatic, automatic_out_of = subtotal(steps, *TESTS)
    written, written_out_of = subtotal(steps, "written")
    results = {
        "automatic": automatic,
        "automatic_out_of": automatic_out_of,
        "written": written,
        "written_out_of": written_out_of,
        "total": one.total,
        "out_of": subtotal(steps)[1],
        "feedback": f"feedback/{one.page}",
    }
    return {
        **_who(one),
        "status": one.status,
        **(results if steps else dict.fromkeys(results)),
        "file": one.file,
        "notes": " ".join(dict.fromkeys(one.notes)),
    }
