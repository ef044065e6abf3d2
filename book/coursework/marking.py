"""Running the assembled steps, and scoring their tests."""

import ast
import json
import re
import symtable
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path

from learnq._support.files import write_whole

from .assembling import Step
from .cells import fingerprint
from .masters import TESTS, as_python
from .running import Outcome, run_cells

# A line of a hidden test, such as "# Not allowed: sklearn, scipy".
NOT_ALLOWED = re.compile(r"^# Not allowed:(.*)", re.MULTILINE)
BENCH = "__import__('IPython').get_ipython().bench"


def run_and_score(steps: list[Step], time_limit: float, runs: Path) -> None:
    owners, sources = zip(*program(steps), strict=True)
    outcomes = _outcomes(list(sources), time_limit, runs)
    for step, outcome in zip(owners, outcomes, strict=True):
        if step:
            step.outcome = outcome
        if step and step.role in TESTS:
            step.mark = step.out_of if outcome.state == "ok" else 0


def program(steps: list[Step]) -> list[tuple[Step | None, str]]:
    """The cells to send to a kernel, each with the step that it reports to."""
    code = [s for s in steps if s.cell.is_code or s.role == "answer"]
    asked = [n for s in code if s.role == "answer" for n in _made(s.master)]
    cells: list[tuple[Step | None, str]] = [
        (None, f"book.coursework.bench.start(get_ipython(), {asked})")
    ]
    needed = _needed_by_tests(code)
    own: list[str] = []
    banned: list[str] = []
    for place, step in enumerate(code):
        if step.role == "answer":
            after = takewhile(lambda s: s.role != "answer", code[place + 1 :])
            lines = NOT_ALLOWED.findall("\n".join(s.master for s in after))
            own, banned = _made(step.master), re.findall(r"\w+", str(lines))
        if step.role not in TESTS and step.cell.is_code:
            cells.append((step, step.cell.source))
        if place in needed:
            details = step.role, as_python(step.master), own, banned
            owner = step if step.role in TESTS else None
            cells.append((owner, f"{BENCH}.execute{details!r}"))
    return cells


def _needed_by_tests(code: list[Step]) -> set[int]:
    """The places of the tests, and of the given cells that they depend on."""
    places: set[int] = set()
    wanted: set[str] = set()
    for place, step in reversed(list(enumerate(code))):
        if step.role in TESTS or (
            step.role == "given" and wanted.intersection(_made(step.master))
        ):
            places.add(place)
            wanted |= _used(step.master)
    return places


@cache  # every student's notebook is put among the same master's cells
def _made(source: str) -> list[str]:
    """The names that a master's cell defines."""
    symbols = symtable.symtable(as_python(source), "master", "exec")
    return [s.get_name() for s in symbols.get_symbols() if s.is_local()]


@cache
def _used(source: str) -> set[str]:
    return {
        node.id
        for node in ast.walk(ast.parse(as_python(source)))
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }


def _outcomes(
    sources: list[str], time_limit: float, runs: Path
) -> list[Outcome]:
    """Runs are kept, so that adding written marks does not repeat them."""
    key = fingerprint(sources, time_limit, version("learnq"))
    kept = runs / f"{key}.json"
    try:
        return [Outcome(**each) for each in json.loads(kept.read_bytes())]
    except (FileNotFoundError, ValueError, TypeError):
        outcomes = run_cells(sources, time_limit)
    runs.mkdir(exist_ok=True)
    write_whole(kept, json.dumps([asdict(o) for o in outcomes]).encode())
    return outcomes


def troubles(steps: list[Step]) -> list[str]:
    """What cut the run short."""
    code = [step for step in steps if step.cell.is_code]
    sayings = {
        "timeout": "A cell ran out of time in “{}”.",
        "crash": "Python stopped in “{}”.",
        "not run": "Nothing more was run, from “{}” on.",
    }
    first = {step.outcome.state: step.question for step in reversed(code)}
    return [
        saying.format(first[state])
        for state, saying in sayings.items()
        if state in first
    ]


def left_untried(step: Step) -> bool:
    """Whether marks may have been lost by an answer that never got to run."""
    if step.role == "answer":
        return step.outcome.error == "ModuleNotFoundError"
    return step.role in TESTS and step.outcome.state == "not run"


def remarks(steps: list[Step]) -> list[str]:
    """What else the instructor should know of the run."""
    notes = []
    for step in steps:
        if step.outcome.skipped_install:
            notes.append("A command to install packages was skipped.")
        if step.outcome.error == "Shortcut":
            notes.append(f"“{step.question}” takes a library shortcut.")
        if step.outcome.error == "ModuleNotFoundError":
            notes.append(f"{step.outcome.message[:100]} is installed here.")
    return list(dict.fromkeys(notes))
