"""Answers to the exercises of chapter 11."""

from collections.abc import Callable, Sequence

from learnq.book._keys import Function, Menu, Value
from learnq.book._precision import EXACT, Within

_QOf = Callable[[Sequence[str]], float]


def _copies_and_partners(columns: Sequence[str]) -> float:
    """x and y are near copies, a and b work only together, and w teaches a little."""
    kept = set(columns)
    return max(0.2 * ("x" in kept), 0.195 * ("y" in kept)) + 0.3 * ({"a", "b"} <= kept) + 0.03 * ("w" in kept)


def _lost(q_of: _QOf, columns: Sequence[str]) -> dict[str, float]:
    return {name: q_of(columns) - q_of([other for other in columns if other != name]) for name in columns}


def _eliminate(q_of: _QOf, columns: Sequence[str], most_lost: float) -> set[str]:
    lost = _lost(q_of, columns)
    if not lost or min(lost.values()) >= most_lost:
        return set(columns)
    weakest = min(lost, key=lost.__getitem__)
    return _eliminate(q_of, [name for name in columns if name != weakest], most_lost)


def _all_at_once(q_of: _QOf, columns: Sequence[str], most_lost: float) -> set[str]:
    return {name for name, lost in _lost(q_of, columns).items() if lost >= most_lost}


def _by_q_alone(q_of: _QOf, columns: Sequence[str], most_lost: float) -> set[str]:
    return {name for name in columns if q_of([name]) >= most_lost}


KEYS = {
    "11.1": Value(
        [0.28, 0.10, 0.04],
        "For each sensor, compare the loss of the other two with the loss of all three.",
        [
            ([0.14, 0.05, 0.02], "Those are in nats. Divide by the baseline loss."),
            ([0.0, 0.30, 0.28], "Those are the quotients alone. Ask what is lost without each sensor."),
            (
                [0.32, 0.50, 0.56],
                "Those are the quotients that remain. Subtract each from the Q of all three.",
            ),
        ],
        parts=["Heat", "Sound", "Vibration"],
        precision=EXACT,
    ),
    "11.2": Function(
        _eliminate,
        [
            (_copies_and_partners, ["x", "y", "a", "b", "noise"], 0.01),
            (_copies_and_partners, ["w", "a", "y", "x"], 0.01),
            (_copies_and_partners, ["w", "a", "b", "y"], 0.05),
            (_copies_and_partners, ["a", "noise"], 0.01),
        ],
        "In each round, find every kept column's unique quotient, and drop only the smallest.",
        [
            (_all_at_once, "That drops both of two copies. Drop one column, then measure the rest again."),
            (_by_q_alone, "That judges each column alone. Use what is lost without it."),
        ],
    ),
    "11.3": Value(
        [0.0, 0.21],
        "Give feature_importance just the two columns, and read the row for species.",
        [
            (
                [0.0, 0.01],
                "With the other measurements present, species is redundant. Use only two columns.",
            ),
            ([0.32, 0.53], "Those are the quotients of body mass. Read the row for species."),
            ([0.0, 0.53], "That is the Q of both columns. Subtract the Q that remains without species."),
        ],
        parts=["Quotient alone", "Unique quotient"],
        precision=Within(0.03),
    ),
    "11.5": Value(
        [0.2, 0.4, "predictive parity"],
        "In each region, divide the good loans that are refused by all the good loans.",
        [
            (
                [0.5, 0.5, "predictive parity"],
                "Those are shares of the refused loans. The false positive rate is a share of the good ones.",
            ),
            (
                [0.2, 0.4, "equalised odds"],
                "Equalised odds needs both error rates to agree, and only one does.",
            ),
            ([0.2, 0.4, "demographic parity"], "Compare the shares of all the loans that are refused."),
        ],
        parts=[
            "False positive rate in the north",
            "False positive rate in the south",
            Menu("The model satisfies", ["demographic parity", "equalised odds", "predictive parity"]),
        ],
        precision=EXACT,
    ),
}
