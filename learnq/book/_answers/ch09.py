"""Answers to the exercises of chapter 9."""

import numpy as np
from scipy.stats import sem

from learnq.book._keys import Function, Value
from learnq.book._precision import EXACT, Figures, Within


def _paired(first: np.ndarray, second: np.ndarray, baseline: float) -> tuple[float, float]:
    return float(np.mean(second - first) / baseline), float(sem(second - first) / baseline)


def _unpaired(first: np.ndarray, second: np.ndarray, baseline: float) -> tuple[float, float]:
    return _paired(first, second, baseline)[0], float(np.hypot(sem(first), sem(second)) / baseline)


def _spread(first: np.ndarray, second: np.ndarray, baseline: float) -> tuple[float, float]:
    difference, error = _paired(first, second, baseline)
    return difference, error * len(first) ** 0.5


KEYS = {
    "9.2": Function(
        _paired,
        [
            (np.array([0.2, 0.4, 0.9, 0.1]), np.array([0.3, 0.4, 1.3, 0.2]), 0.6),
            (np.array([1.5, 0.1, 0.3, 0.7, 0.2]), np.array([1.1, 0.2, 0.1, 0.6, 0.2]), 1.1),
        ],
        "Return two numbers: the mean of the rows' differences over L0, and its standard error, with ddof=1.",
        [
            (_unpaired, "That treats the two models' errors as independent. Subtract row by row first."),
            (_spread, "That is the spread of single rows. Divide it by the square root of their number."),
            (lambda first, second, _: _paired(first, second, 1), "Those are in nats. Divide both by L0."),
            (
                lambda first, second, baseline: _paired(second, first, baseline),
                "Check the sign: the model with the lower loss has the higher Q.",
            ),
        ],
    ),
    "9.3": Value(
        [0.898, 0.0],
        "Pass independent=True for the first. For the second, pass the column of patients as groups.",
        [
            ([0.898, 0.898], "The same patients are on both sides of each split. Keep their rows together."),
            ([0.0, 0.0], "Left to itself, learnq holds the patients out. Stop it with independent=True."),
        ],
        precision=Within(0.05),
        parts=["Q for independent rows", "Q for a new patient"],
    ),
    "9.4": Value(
        0.725,
        "Sum the charges along each row, add that column to the table, and estimate Q for the label churn.",
        [
            (0.673, "That is the table as it was. Add the bill as a new column."),
            (0.228, "That is the bill alone. Keep the other columns too."),
            (0.756, "That evaluates the training rows. Hold rows out, with the default folds."),
        ],
        precision=Within(0.015),
    ),
    "9.5": Value(
        [0.016, 0.833],
        "Pass trend as time. The result's rows say which computers its probabilities are for.",
        [
            ([0.016, 0.774], "That AUC mixes all the months. Work out one for each, and take their mean."),
            ([0.159, 0.857], "That is the default estimator. Pass the logistic regression as estimator."),
        ],
        precision=Within(0.03),
        parts=["Q", "Mean AUC within a month"],
    ),
    "9.6": Value(
        [4.0, 375, 0.024],
        "Use equation 9.2, with the number of visits by one patient as the size of a group.",
        [
            ([4.0, 375, 0.048], "The design effect multiplies the variance. Take its square root."),
            ([4.0, 75, 0.024], "Divide the number of rows by the design effect, not the number of patients."),
            (
                [5.0, 300, 0.012 * 5**0.5],
                "That is for identical visits. Use equation 9.2.",
            ),
        ],
        precision=EXACT,
        parts=["Design effect", "Effective sample size", "Standard error"],
    ),
    "9.7": Value(
        [0.21292, 0.30551],
        "For the first, square each row's value. For the second, add up each machine's values, then square.",
        [
            ([0.10646, 0.15275], "Those are in nats. Divide both by L0."),
            ([0.21292, 0.24944], "Multiply the squares by G / (G - 1), where G is the number of machines."),
            ([0.21292, 0.61101], "After the square root, divide by the number of rows, not of machines."),
        ],
        precision=Figures(3),
        parts=["Standard error by row", "Clustered standard error"],
    ),
}
