"""Whether an answer means the same as a key's value and, if it has the wrong form, how to say so."""

import numbers
import reprlib
from collections.abc import Callable, Mapping, ValuesView
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from learnq.book._precision import EXACT, Near
from learnq.book._typed import items, number, word

_UNREADABLE = (TypeError, ValueError, KeyError, ArithmeticError)


def matches(answer: Any, expected: Any) -> bool:
    """Compare by meaning, so that a fraction, a float and a NumPy value are alike.

    A number in `expected` must be met exactly, unless it is given as a `Near`.
    """
    try:
        return _matches(answer, expected)
    except _UNREADABLE:
        return False


def _matches(answer: Any, expected: Any) -> bool:
    if isinstance(expected, Mapping):
        answer = dict(answer)
        return len(answer) == len(expected) and all(_matches(answer[k], expected[k]) for k in expected)
    if isinstance(expected, set | frozenset):
        readings = [items(answer), " ".join(items(answer)).split()] if isinstance(answer, str) else [answer]
        return any(set(map(word, reading)) == set(map(word, expected)) for reading in readings)
    answer, expected = unwrapped(answer), unwrapped(expected)
    if isinstance(expected, list):
        pairs = zip(answer if isinstance(answer, list) else [answer], expected, strict=True)
        return all(_matches(one, other) for one, other in pairs)
    if isinstance(answer, list):
        return len(answer) == 1 and _matches(answer[0], expected)
    if isinstance(expected, str) or (isinstance(expected, bool) and isinstance(answer, str)):
        return word(answer) == word(expected)
    found = _number(answer)
    near = expected if isinstance(expected, Near) else EXACT.near(float(expected))
    return any(
        abs(found - centre) <= margin if np.isfinite(centre) else str(found) == str(centre)
        for centre, margin in near.ranges
    )


def wrong_form(answer: Any, expected: Any, subject: str) -> str | None:
    """A sentence on the first part of `answer` that has the wrong type or size, if any has."""
    if isinstance(expected, Mapping) and isinstance(answer, pd.Series):
        answer = answer.to_dict()
    answer, expected = unwrapped(answer), unwrapped(expected)
    if isinstance(answer, list) and len(answer) == 1 and not isinstance(expected, list):
        answer = answer[0]
    if not _same_form(answer, expected):
        return f"{subject} should be {_form(expected)}, but is {_found(answer)}."
    if isinstance(expected, Mapping):
        parts = [(answer[k], expected[k], f"The value for {k!r}") for k in expected]
    elif isinstance(expected, list) and isinstance(answer, list):
        whole = subject[0].lower() + subject[1:]
        parts = [(one, expected[i], f"Item {i + 1} of {whole}") for i, one in enumerate(answer)]
    else:
        parts = []
    return next(filter(None, (wrong_form(*part) for part in parts)), None)


def _same_form(answer: Any, expected: Any) -> bool:
    if isinstance(expected, Mapping):
        return isinstance(answer, Mapping) and set(answer) == set(expected)
    if isinstance(expected, set | frozenset):  # its size is part of the answer
        return isinstance(answer, set | frozenset | list | str)
    if isinstance(expected, list):
        return len(answer) == len(expected) if isinstance(answer, list) else len(expected) == 1
    if isinstance(expected, str):
        return isinstance(answer, str)
    if isinstance(expected, bool) and isinstance(answer, str):
        return word(answer) in ("yes", "no")
    try:
        return expected is None or not np.isnan(_number(answer)) or np.isnan(float(expected))
    except _UNREADABLE:
        return False


def _form(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"a dictionary with the keys {', '.join(map(repr, value))}"
    if isinstance(value, list):
        return f"a list of {len(value)} {'item' if len(value) == 1 else 'items'}"
    kinds = {bool: "True or False", str: "text", set: "a set", frozenset: "a set"}
    return kinds.get(type(value), "one number")


def _found(value: Any) -> str:
    if isinstance(value, Mapping | list | set | frozenset):
        return _form(value)
    if isinstance(value, str):
        return f"the text {reprlib.repr(value)}"
    if isinstance(value, float) and np.isnan(value):
        return "nan, which comes from a missing value or from 0/0"
    if isinstance(value, numbers.Real | Decimal):
        return "one number"
    if value is None or value is Ellipsis:
        return "still blank"
    return "a function: call it, with brackets" if callable(value) else f"of the type {type(value).__name__}"


def _number(value: Any) -> float:
    return number(value) if isinstance(value, str) else float(value)


def unwrapped(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic | pd.Series | pd.Index | pd.DataFrame):
        return np.asarray(value).tolist()
    return list(value) if isinstance(value, tuple | range | ValuesView) else value


def flattened(value: Any) -> list[Any]:
    """The numbers, words and sets in a value, in order."""
    value = unwrapped(list(value.values()) if isinstance(value, Mapping) else value)
    return [part for item in value for part in flattened(item)] if isinstance(value, list) else [value]


def lined_up(answer: Any, expected: Any) -> list[Any]:
    """The parts of an answer that has the right form, in the order of `flattened(expected)`."""
    if isinstance(expected, Mapping):
        return [part for name in expected for part in lined_up(answer[name], expected[name])]
    answer, expected = unwrapped(answer), unwrapped(expected)
    if not isinstance(expected, list):
        return [answer]
    pairs = zip(answer if isinstance(answer, list) else [answer], expected, strict=True)
    return [part for pair in pairs for part in lined_up(*pair)]


def each_part(change: Callable[[Any], Any], value: Any) -> Any:
    """A value of the same shape, with `change` applied to each of its parts in order."""
    value = unwrapped(value)
    if isinstance(value, Mapping):
        return {name: each_part(change, item) for name, item in value.items()}
    return [each_part(change, item) for item in value] if isinstance(value, list) else change(value)
