"""The student's file: how it starts, and how it is read. Nothing here changes a file that exists."""

import ast
import inspect
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

import numpy as np

from learnq.book._project import solutions
from learnq.book._project.steps import STEPS
from learnq.textbook import scott_bandwidth

FILE = Path("my_project.py")  # in the notebook's folder
_UNWRITTEN = "raise NotImplementedError"
_OPENING = '''\
"""My own classifiers, and my own learning quotient.

X is a NumPy array with a row for each case and a column for each feature.
y is an array of labels: the whole numbers 0, 1, 2, ... with none left out.
A classifier is a function of (X_train, y_train, X_new). It returns an array
of probabilities, with a row for each new row and a column for each class.
"""

import numpy as np

from learnq.textbook import scott_bandwidth  # equation 6.4, for step 7

# Stuck? List the step here, as in [3] or [3, "B"]. The book's solution will
# stand in for it, and your own attempt stays below for another day.
BORROWED = []
'''


def source_of(name: str) -> str:
    return inspect.getsource(getattr(solutions, name))


def starter() -> str:
    parts = [_OPENING]
    for step, names in STEPS.items():
        parts.append(f"# ---------- Step {step} ----------\n")
        for name in names:
            heading = source_of(name).rpartition('"""')[0]
            parts.append(f'{heading}"""\n    {_UNWRITTEN}  # replace this line with your code\n')
    return "\n\n".join(parts)


def step_named(step: object) -> str:
    if (name := str(step).upper()) not in STEPS:
        raise ValueError(f"The project has no step {step!r}. Its steps are {', '.join(STEPS)}.")
    return name


def define(module: ModuleType, sources: Iterable[str]) -> None:
    """Add functions to the module, where they call its other functions, whoever wrote those."""
    vars(module).setdefault("np", np)
    vars(module).setdefault("scott_bandwidth", scott_bandwidth)
    exec("\n".join(sources), vars(module))


class Attempt:
    """The file as it is now. It is run afresh and never imported, so an edit needs no new kernel."""

    def __init__(self) -> None:
        source = FILE.read_bytes() if FILE.exists() else b""
        code = compile(source, str(FILE), "exec")
        self._own = ModuleType(FILE.stem)
        exec(code, vars(self._own))
        self._as_written = dict(vars(self._own))
        listed = getattr(self._own, "BORROWED", [])
        listed = listed if isinstance(listed, list | tuple | set) else [listed]
        self.borrowed = {step_named(step) for step in listed}
        # If a name is defined twice, the last definition counts, as it does for Python.
        stubs = {n.name: _is_stub(n) for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)}
        self.written = {name for name in self._as_written if not stubs.get(name)}

    def lent(self) -> set[str]:
        """The functions that the book supplies: those that are borrowed, and those not written yet."""
        everything = [(step, name) for step, names in STEPS.items() for name in names]
        return {name for step, name in everything if step in self.borrowed or name not in self.written}

    def module(self, lent: Iterable[str]) -> ModuleType:
        """The student's functions, with the book's in place of those in `lent`, until the next call."""
        vars(self._own).update(self._as_written)
        define(self._own, map(source_of, lent))
        return self._own


def described(error: Exception) -> str:
    """The error, with the last line of the student's file that it passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == str(FILE)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename == str(FILE) and error.lineno:
        lines, message = [error.lineno], error.msg
    place = f" at line {lines[-1]} of {FILE}" if lines else ""
    return f"{type(error).__name__}{place}: {message}".rstrip(".: ") + "."


def _is_stub(function: ast.FunctionDef) -> bool:
    body = function.body[1:] if ast.get_docstring(function) else function.body
    return all(ast.unparse(line) in (_UNWRITTEN, "pass", "...") for line in body)
