"""Answers to the exercises of chapter 7."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from learnq.book._keys import Function, Value
from learnq.book._precision import Decimals, Figures

_DESK_LOSS = -np.log([0.5, 0.8, 0.1, 0.25]).mean()
_RAIN = -(0.25 * np.log(0.25) + 0.75 * np.log(0.75))
_BITS = "That is in bits. Use the natural logarithm for nats."
_SIGN = "A loss is never negative. Remember the minus sign."


def _shares(labels: Sequence[Any]) -> np.ndarray:
    return np.unique(labels, return_counts=True)[1] / len(labels)


def _entropy(labels: Sequence[Any]) -> float:
    return float(-_shares(labels) @ np.log(_shares(labels)))


def _average_loss(actual: float, believed: float) -> float:
    return float(-actual * np.log(believed) - (1 - actual) * np.log(1 - believed))


def _extra_loss(actual: float, believed: float) -> float:
    return _average_loss(actual, believed) - _average_loss(actual, actual)


KEYS = {
    "7.1": Value(
        _DESK_LOSS,
        "Take minus the logarithm of the true class's probability in each row, and average.",
        [
            (_DESK_LOSS / np.log(2), _BITS),
            (-_DESK_LOSS, _SIGN),
            (4 * _DESK_LOSS, "That is the total. The loss is the average over the rows."),
            (
                -np.log([0.5, 0.8, 0.6, 0.5]).mean(),
                "Charge each row for its true class, even where the model preferred another.",
            ),
        ],
        precision=Figures(3),
    ),
    "7.2": Function(
        _entropy,
        [(["yes", "no", "no", "no"],), ([3, 1, 2, 3, 3, 1, 7],), (["same", "same"],)],
        "Turn the counts of the classes into shares, then follow equation 7.4.",
        [
            (lambda labels: _entropy(labels) / np.log(2), _BITS),
            (lambda labels: -_entropy(labels), _SIGN),
            (
                lambda labels: -np.log(_shares(labels)).mean(),
                "Weight each class's surprise by its share of the rows.",
            ),
        ],
    ),
    "7.3": Function(
        _extra_loss,
        [(0.1, 0.01), (0.01, 0.1), (0.7, 0.4), (0.3, 0.3)],
        "Faulty parts are charged -ln(believed), and sound ones -ln(1 - believed).",
        [
            (_average_loss, "That is the whole loss. Subtract the loss of giving the right share."),
            (
                lambda actual, believed: _extra_loss(believed, actual),
                "The two shares have changed places: the actual one says how often each charge is paid.",
            ),
            (
                lambda actual, believed: actual * np.log(actual / believed),
                "The sound parts are charged too. Add a term for them.",
            ),
        ],
    ),
    "7.4": Value(
        0.2959,
        "Fit on the training rows, then give log_loss the probabilities for the test rows.",
        [
            (0.2539, "That is the loss on the training rows. Evaluate the test rows."),
            (0.2430, "The model has seen the test rows. Fit it on the training rows only."),
            (2.5231, "Those are guesses from predict. The loss needs predict_proba."),
            (0.2959 / np.log(2), _BITS),
        ],
        precision=Decimals(3),
    ),
    "7.6": Value(
        [_RAIN, np.log(2) / 2],
        "Find the entropy of rain over all days, and then its average over the two kinds of morning.",
        [
            (
                [np.log(2), np.log(2) / 2],
                "The baseline is the entropy of the label, rain, and not of the sky.",
            ),
            ([_RAIN, np.log(2)], "Weight each sky's entropy by its share of the mornings."),
            ([_RAIN, _RAIN - np.log(2) / 2], "That is the reduction in loss. Give the loss that remains."),
        ],
        precision=Figures(3),
        parts=["Baseline loss", "Conditional entropy"],
    ),
}
