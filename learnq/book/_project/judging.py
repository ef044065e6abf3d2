"""Trying a student's function, and finding the hint that fits what it returned."""

import copy
import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from learnq.book._project import references, solutions
from learnq.book._project.cases import Case, cases_for
from learnq.book._project.file import Attempt, define, described, source_of
from learnq.book._project.steps import HINTS, MISTAKES, STEPS, Mistake

EVERY_FUNCTION = [name for names in STEPS.values() for name in names]


def verdict(attempt: Attempt, name: str) -> str:
    """Judge the student's own function, even if its step is borrowed, so that they can come back to it."""
    if name not in attempt.written:
        return "not attempted."
    if fault_in(attempt.module(attempt.lent() - {name}), name) is None:
        return "right."
    # With the book's functions all round it, any fault that is left is its own.
    if fault := _fault_alone(attempt, name):
        return f"not yet. {fault}"
    earlier = [other for other in EVERY_FUNCTION[: EVERY_FUNCTION.index(name)] if other not in attempt.lent()]
    wrong = [other for other in earlier if _fault_alone(attempt, other)]
    suspect = " or ".join(wrong) or "one of your other functions"
    return f"not yet. It works with the book's other functions, so the fault is in {suspect}."


def fault_in(module: ModuleType, name: str) -> str | None:
    """What is wrong with the module's function of this name, if anything."""
    cases = cases_for(name)
    try:
        results = _results(getattr(module, name), cases)
    except Exception as error:  # a student's bug must not stop Run All
        return f"It raised {described(error)} {HINTS[name]}"
    expected = _results(getattr(references, name), cases)
    if all(map(_same, results, expected)):
        return None
    for mistake in MISTAKES[name]:
        if all(map(_same, results, _results(_mistaken(name, mistake), cases))):
            return mistake.hint
    case, result, right = next(t for t in zip(cases, results, expected, strict=True) if not _same(*t[1:]))
    given = map(_sketch, inspect.signature(getattr(solutions, name)).parameters, case)
    return f"Given {', '.join(given)}, {_difference(result, right)} {HINTS[name]}"


def _fault_alone(attempt: Attempt, name: str) -> str | None:
    return fault_in(attempt.module(set(EVERY_FUNCTION) - {name}), name)


def _mistaken(name: str, mistake: Mistake) -> Any:
    module = ModuleType("mistaken")
    define(module, [*map(source_of, EVERY_FUNCTION), source_of(name).replace(mistake.right, mistake.wrong)])
    return getattr(module, name)


def _results(function: Callable[..., Any], cases: list[Case]) -> list[Any]:
    with np.errstate(all="ignore"):
        return [function(*copy.deepcopy(case)) for case in cases]


def _numbers(result: Any) -> np.ndarray | None:
    try:
        return None if result is None else np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        return None


def _close(found: np.ndarray, right: np.ndarray) -> np.ndarray:
    # Loose enough for 1.959964 in place of 1.96, and tight enough to tell N from N - 1.
    return np.isclose(found, right, rtol=1e-4, atol=5e-5, equal_nan=True)


def _same(result: Any, expected: Any) -> bool:
    found, right = _numbers(result), np.asarray(expected, dtype=float)
    return found is not None and found.shape == right.shape and bool(_close(found, right).all())


def _difference(result: Any, expected: Any) -> str:
    found, right = _numbers(result), np.asarray(expected, dtype=float)
    if result is None:
        return "it returns nothing. Is a `return` missing?"
    if found is None:
        return f"it returns a {type(result).__name__} that is not an array of numbers."
    if found.shape != right.shape:
        return f"it returns {_shape(found)}, where {_shape(right)} is wanted."
    place = tuple(np.argwhere(~_close(found, right))[0])
    entry = f"entry [{', '.join(map(str, place))}] of its result" if place else "its result"
    return f"{entry} is {found[place]:.5g}, where {right[place]:.5g} is wanted."


def _shape(array: np.ndarray) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "one number"


def _sketch(name: str, argument: Any) -> str:
    if isinstance(argument, np.ndarray):
        return f"{name} of shape {argument.shape}"
    return "a classifier" if callable(argument) else f"{name}={argument}"
