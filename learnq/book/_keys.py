"""How an exercise's answer is judged."""

import copy
import dis
import itertools
import math
import numbers
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context
from typing import Any

import numpy as np

from learnq.book._compare import each_part, flattened, lined_up, matches, unwrapped, wrong_form
from learnq.book._precision import EXACT, Near, Precision
from learnq.book._typed import items, word

NOT_ATTEMPTED = "not attempted."
RIGHT = "right."
_PERCENTAGE = "That looks like a percentage: give it as a number between 0 and 1, such as 0.25 for 25%."
_COMMA = "That is 1,000 times too large. If your comma marks the decimals, write a point."


@dataclass(frozen=True)
class Menu:
    """A part of an answer that is a choice among words. If the part is a set, several may be chosen."""

    label: str
    choices: Sequence[str]

    def chosen(self, answer: Any) -> Any:
        """The choice that `answer` spells or begins, as "moderate" begins "moderate signal"."""
        begun = [choice for choice in self.choices if f"{word(choice)} ".startswith(f"{word(answer)} ")]
        return begun[0] if len(begun) == 1 else answer

    def lacks(self, answer: Any) -> bool:
        return word(answer) not in map(word, self.choices)


@dataclass(frozen=True)
class Value:
    """An answer that is a number, a word, or a list, set or dictionary of those.

    `mistakes` pairs each usual wrong answer with a hint that names it. `precision` is the one that the
    question asks for, or a list with one for each part. `parts` has a label for each number in the answer
    and a `Menu` for each word or set, in order. A lone number needs no label, and a dictionary of numbers
    is labelled by its keys. `also` lists other right answers, such as another convention's.
    """

    right: Any
    hint: str
    mistakes: Sequence[tuple[Any, str]] = ()
    precision: Precision | Sequence[Precision] = EXACT
    parts: Sequence[str | Menu] = ()
    also: Sequence[Any] = ()

    def judge(self, answer: Any) -> str:
        if _is_blank(answer):
            return NOT_ATTEMPTED
        answer = self._in_full(self._split(answer))
        if any(matches(answer, right) for right in self.accepted()):
            return RIGHT
        if fault := wrong_form(answer, self.right, "Your answer") or self._off_the_menu(answer):
            return f"not yet. {fault}"
        hint = next((hint for wrong, hint in self.hinted() if matches(answer, wrong)), self.hint)
        return f"not yet. {self._wrong_parts(answer)}{hint}"

    def accepted(self) -> list[Any]:
        """The right answers, with each number as a `Near`. The site's boxes use these, and `hinted`."""
        return [self._held(right) for right in (self.right, *self.also)]

    def hinted(self) -> list[tuple[Any, str]]:
        """The wrong answers that have a hint of their own, in the order tried."""
        mistakes = [(self._held(wrong), hint) for wrong, hint in self.mistakes]
        return [*mistakes, *_slips(self.right, self.precisions())]

    def precisions(self) -> list[Precision]:
        """One for each part."""
        if isinstance(self.precision, Precision):
            return [self.precision] * len(flattened(self.right))
        return list(self.precision)

    def labels(self) -> list[str]:
        """One for each part, if the key names its parts."""
        parts = self.parts or (list(self.right) if isinstance(self.right, Mapping) else [])
        names = [part.label if isinstance(part, Menu) else str(part) for part in parts]
        return [name[:1].upper() + name[1:] for name in names]

    def _held(self, value: Any) -> Any:
        if isinstance(self.right, Mapping):  # a mistake may list its names in another order
            value = {name: value[name] for name in self.right}
        return _each_number(_near, value, self.precisions())

    def _wrong_parts(self, answer: Any) -> str:
        """A sentence that names them, if the answer has several parts."""
        given, labels = lined_up(answer, self.right), self.labels()
        if len(given) == 1 or len(labels) != len(given):
            return ""
        rights = [flattened(right) for right in self.accepted()]
        wrong = [
            f"“{label}”"
            for n, label in enumerate(labels)
            if not any(matches(given[n], right[n]) for right in rights)
        ]
        if len(wrong) == len(given):
            return "Look again at each part. "
        return f"Look again at {' and '.join(wrong)}. " if wrong else ""

    def _split(self, answer: Any) -> Any:
        """Several parts may come as one piece of text, such as "15%, £10,000"."""
        n_parts = len(flattened(self.right))
        if not isinstance(answer, str) or n_parts == 1 or len(items(answer)) != n_parts:
            return answer
        typed = iter(items(answer))
        return each_part(lambda _: next(typed), self.right)

    def _in_full(self, answer: Any) -> Any:
        """The answer, with each word that begins a choice replaced by that choice."""
        if isinstance(self.right, Mapping):
            if not isinstance(answer, Mapping) or set(answer) != set(self.right):
                return answer
            answer = {name: answer[name] for name in self.right}
        if len(flattened(answer)) != len(self.parts):
            return answer
        parts = iter(self.parts)

        def in_full(given: Any) -> Any:
            part = next(parts)
            return part.chosen(given) if isinstance(part, Menu) else given

        return each_part(in_full, answer)

    def _off_the_menu(self, answer: Any) -> str | None:
        for part, right, given in zip(self.parts, flattened(self.right), flattened(answer), strict=False):
            if isinstance(part, Menu) and isinstance(right, str) and part.lacks(given):
                return f"{reprlib.repr(given)} is not one of the choices: {', '.join(part.choices)}."
        return None


@dataclass(frozen=True)
class Function:
    """An answer that is a function, tried on each tuple of arguments in `cases`.

    `mistakes` pairs each usual wrong function with a hint that names it. A function has no reason to
    round, so its results must be exact unless `precision` says otherwise.
    """

    right: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    hint: str
    mistakes: Sequence[tuple[Callable[..., Any], str]] = ()
    precision: Precision = EXACT

    def judge(self, answer: Any) -> str:
        if _is_blank(answer):
            return NOT_ATTEMPTED
        if not callable(answer):
            return "not yet. Pass the function itself, without brackets after its name."
        results = []
        for case in self.cases:
            try:
                results.append(_call(answer, case))
            except NotImplementedError:
                return NOT_ATTEMPTED
            except Exception as error:  # a reader's bug must not stop Run All
                fault = f"{type(error).__name__} when given {_shown(case)}: {str(error).rstrip('.')}"
                return f"not yet. Your function raised {fault}. {self.hint}"
        if _is_blank(results) and not _uses_its_arguments(answer):
            return NOT_ATTEMPTED
        expected = self._results(self.right)
        if matches(results, self._held(expected)):
            return RIGHT
        return f"not yet. {self._fault(results, expected)}"

    def _fault(self, results: list[Any], expected: list[Any]) -> str:
        mistakes = [(self._held(self._results(wrong)), hint) for wrong, hint in self.mistakes]
        for wrong, hint in [*mistakes, *_slips(expected, [self.precision] * len(flattened(expected)))]:
            if matches(results, wrong):
                return hint
        for case, result, right in zip(self.cases, results, expected, strict=True):
            if result is None:
                return f"Your function returns nothing when given {_shown(case)}. Is a `return` missing?"
            if fault := wrong_form(result, right, "Its result"):
                return f"Your function was given {_shown(case)}. {fault}"
        tried = zip(self.cases, results, self._held(expected), strict=True)
        failed = next(case for case, result, right in tried if not matches(result, right))
        return f"Your function's result is wrong when it is given {_shown(failed)}. {self.hint}"

    def _held(self, results: list[Any]) -> Any:
        return _each_number(_near, results, itertools.repeat(self.precision))

    def _results(self, function: Callable[..., Any]) -> list[Any]:
        return [_call(function, case) for case in self.cases]


def _call(function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
    with np.errstate(all="ignore"):
        return function(*copy.deepcopy(case))


def _shown(case: tuple[Any, ...]) -> str:
    return "(" + ", ".join(reprlib.repr(unwrapped(argument)) for argument in case) + ")"


def _uses_its_arguments(function: Callable[..., Any]) -> bool:
    """A starter returns None, and so does an attempt that forgets `return`. Only the attempt does work."""
    code = getattr(function, "__code__", None)
    if code is None:
        return True
    steps = [step for step in dis.get_instructions(code) if step.opcode in dis.haslocal + dis.hasfree]
    used = {name for step in steps for name in np.atleast_1d(step.argval)}  # one step may name two
    return not used.isdisjoint(code.co_varnames[: code.co_argcount])


def is_number(part: Any) -> bool:
    return isinstance(part, numbers.Real) and not isinstance(part, bool)


def _each_number(
    change: Callable[[Any, Precision], Near], value: Any, precisions: Iterable[Precision]
) -> Any:
    """The value with `change` applied to each of its numbers, and to that number's precision."""
    remaining = iter(precisions)

    def changed(part: Any) -> Any:
        precision = next(remaining)
        return change(part, precision) if is_number(part) else part

    return each_part(changed, value)


def _slips(right: Any, precisions: Sequence[Precision]) -> list[tuple[Any, str]]:
    """A right method deserves a hint about the slip, and not one about the method."""
    asked = {str(p) for part, p in zip(flattened(right), precisions, strict=True) if is_number(part)}
    rounded = "That is close. Round only at the end"
    if asked == {str(EXACT)}:
        rounded = "That is close. Give the exact value"
    elif len(asked) == 1 and precisions[0].step(1):
        rounded += f", to {asked.pop()}"
    slips = [(_roughly, f"{rounded}."), (_as_percentage, _PERCENTAGE), (_without_its_point, _COMMA)]
    return [(_each_number(slip, right, precisions), hint) for slip, hint in slips]


def _near(value: Any, precision: Precision) -> Near:
    return precision.near(float(value))


def _roughly(value: Any, precision: Precision) -> Near:
    """Rounded too far, cut short, or out by one in the last digit, but within a tenth of the value."""
    near = _near(value, precision)
    if isinstance(value, int) or not math.isfinite(value):
        return near
    value = float(value)
    contexts = [Context(figures, rule) for figures in (1, 2, 3, 4) for rule in (ROUND_HALF_UP, ROUND_DOWN)]
    found = {float(context.create_decimal(str(value))) for context in contexts}
    rough = [(one, 1e-6 * abs(one)) for one in sorted(found) if abs(one - value) <= abs(value) / 10]
    last_digit = (precision.rounded(value), min(1.5 * precision.step(value), abs(value) / 10))
    return near | Near((*rough, last_digit))


def _as_percentage(value: Any, precision: Precision) -> Near:
    near = _near(value, precision)
    return near if isinstance(value, int) or not 0 < value <= 1 else near | _times(100, value, precision)


def _without_its_point(value: Any, precision: Precision) -> Near:
    """1,151 is read as more than a thousand, though in much of the world it means 1.151."""
    near = _near(value, precision)
    return near | _times(1000, value, precision) if 1 <= abs(value) < 1000 else near


def _times(factor: int, value: Any, precision: Precision) -> Near:
    ranges = _roughly(value, precision).ranges
    return Near(tuple((factor * centre, factor * margin) for centre, margin in ranges))


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if isinstance(answer, list | tuple) and answer:
        return all(map(_is_blank, answer))
    return answer is None or answer is Ellipsis or (isinstance(answer, str) and not answer.strip())
