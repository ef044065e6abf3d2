"""The check cell under each exercise."""

import importlib
from typing import Any

from learnq.book._keys import Function, Value


def keys_module(chapter: str) -> str:
    """Where the keys of a chapter, such as "3", or of an interlude, such as "A", are kept."""
    return f"interlude_{chapter.lower()}" if chapter.isalpha() else f"ch{chapter:0>2}"


def key_of(exercise: str) -> Value | Function:
    chapter = str(exercise).partition(".")[0]
    try:
        keys = importlib.import_module(f"learnq.book._answers.{keys_module(chapter)}").KEYS
        key: Value | Function = keys[str(exercise)]
    except (ModuleNotFoundError, KeyError):
        raise ValueError(f"Exercise {exercise!r} has no check. Use the number in the check cell.") from None
    return key


def check(exercise: str, answer: Any) -> None:
    """Print "not attempted", "right", or "not yet" with a hint. A wrong answer never raises an error.

    The hint says which part of the answer is wrong, and names a usual mistake or a wrong type or size.

    Parameters
    ----------
    exercise : str
        The exercise's number, such as "3.2".
    answer
        Fractions, floats and NumPy values are alike. A number must be as precise as the question asks.
        Text is read as it is written: "£10,000", "15%", "3 days", or a word in British or American spelling.
        A function is tried on several inputs.

    Examples
    --------
    >>> check("1.1", None)
    Exercise 1.1: not attempted.
    """
    print(f"Exercise {exercise}: {key_of(exercise).judge(answer)}")
