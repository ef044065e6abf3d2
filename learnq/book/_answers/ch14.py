"""Answers to the exercises of chapter 14."""

from collections.abc import Sequence

import numpy as np

from learnq.book._keys import Function, Value
from learnq.book._precision import EXACT, Decimals, Within

_Numbers = Sequence[float]


def _q_against(mean: float, amounts: _Numbers, predictions: _Numbers, weights: _Numbers) -> float:
    loss = np.average(np.subtract(amounts, predictions) ** 2, weights=weights)
    return float(1 - loss / np.average(np.subtract(amounts, mean) ** 2, weights=weights))


def _weighted_q(amounts: _Numbers, predictions: _Numbers, weights: _Numbers) -> float:
    return _q_against(float(np.average(amounts, weights=weights)), amounts, predictions, weights)


def _with_plain_mean(amounts: _Numbers, predictions: _Numbers, weights: _Numbers) -> float:
    return _q_against(float(np.mean(amounts)), amounts, predictions, weights)


def _without_weights(amounts: _Numbers, predictions: _Numbers, weights: _Numbers) -> float:
    return _weighted_q(amounts, predictions, [1] * len(weights))


KEYS = {
    "14.1": Value(
        [7.0, 0.86],
        "Square each error and take the mean. Do the same for the distances from the mean time.",
        [
            ([49.0, 0.86], "That is the mean squared error. Take its square root."),
            ([14.0, 0.86], "Divide the sum of the squares by 4 before you take the root."),
            ([6.5, 0.86], "That is the mean absolute error. Square the errors before you average them."),
            ([7.0, 0.626], "Q compares the squared losses, not their roots."),
            ([7.0, 0.14], "That is the share of the loss that remains. Q is the share that is removed."),
        ],
        precision=[EXACT, Decimals(2)],
        parts=["RMSE, in minutes", "Q"],
    ),
    "14.2": Value(
        80 / 1080,
        "Multiply each class's probability by its sampling weight, and then normalise.",
        [
            (0.016, "That divides the probability by 50. It is the odds that are divided by 50."),
            (0.08, "Those are the odds. Turn them into a probability."),
            (0.995, "The weight of 50 belongs to the honest payments, which were thinned out."),
        ],
        precision=Decimals(3),
    ),
    "14.3": Value(
        [0.36, 250.0],
        "Add up the weights of everyone, the weights of those who said yes, and the squared weights.",
        [
            ([0.52, 250.0], "That is the share in the sample. Each answer from town stands for six."),
            ([0.36, 1000.0], "That is the total weight. Square it, and divide by the sum of the squares."),
            ([0.36, 500.0], "That is the number of people. Unequal weights make them worth fewer."),
        ],
        precision=EXACT,
        parts=["Share who would say yes", "Effective sample size"],
    ),
    "14.4": Function(
        _weighted_q,
        [
            ([20, 30, 40, 70], [24, 26, 48, 60], [5, 1, 1, 1]),
            ([1.5, 2.0, 9.0], [2.0, 4.0, 6.0], [0.2, 0.3, 2.5]),
            ([10, 30], [30, 10], [1, 3]),
        ],
        "Take weighted means of the amounts, of the squared errors and of the baseline's squared errors.",
        [
            (_with_plain_mean, "The baseline should predict the weighted mean."),
            (_without_weights, "That is the sample's Q. Use the weights in every mean."),
        ],
    ),
    "14.5": Value(
        [0.015, 0.14],
        "Give learning_quotient one column at a time, and say which column holds the counts.",
        [([-0.014, -0.014], "Each row stands for many applicants. Pass Freq as the counts.")],
        precision=Within(0.01),
        parts=["Q from gender", "Q from the department"],
    ),
}
