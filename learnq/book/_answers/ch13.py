"""Answers to the exercises of chapter 13."""

import numpy as np
from scipy.special import expit

from learnq.book._keys import Function, Menu, Value
from learnq.book._precision import EXACT, Decimals, Figures


def _faulty(likeness: float, pseudo_rows: float) -> float:
    observed = np.array([3, 1]) + likeness * np.array([17, 79])
    prior = np.array([0.2, 0.8])
    scores = prior * (observed + pseudo_rows) / (prior * observed.sum() + pseudo_rows)
    return float(scores[0] / scores.sum())


def _signal(saved: float, n_rows: int, m: int) -> float:
    return float(expit(saved * n_rows - np.log(m)))


def _forecasts(churned: float, renewed: float, prior_weight: float = 0.1) -> list[float]:
    pooled = churned / (churned + renewed)
    return [pooled, (1 - prior_weight) * pooled + prior_weight * 0.2]


KEYS = {
    "13.1": Value(
        _faulty(1 / 16, 1),
        "Each of the other 96 parts counts as 1/16 of a part, in both the observed and the expected sums.",
        [
            (
                0.2 * 5.0625 / 3,
                "That is the prior times the ratio. Do the same for sound parts, and normalise.",
            ),
            (5.0625 / 3, "That is the ratio. Multiply each class's ratio by its prior, and normalise."),
            (_faulty(1 / 16, 0), "Add the pseudo-row to the top and the bottom of each ratio."),
            (_faulty(0, 1), "The other suppliers' parts count too, each with a vote of 1/16."),
        ],
        precision=Decimals(3),
    ),
    "13.2": Function(
        _signal,
        [(0.01, 500, 10), (0.01, 500, 1000), (0.05, 150, 45)],
        "Find the total gain, take off ln m, and put the result into the logistic function.",
        [
            (
                lambda saved, _, m: _signal(saved, 1, m),
                "A gain is a total. Multiply the mean by the rows.",
            ),
            (lambda saved, n, _: _signal(saved, n, 1), "The penalty rises by ln m with the search."),
            (
                lambda saved, n, m: 1 - _signal(saved, n, m),
                "That is the probability of no signal.",
            ),
        ],
    ),
    "13.3": Value(
        {"international_plan", "total_intl_calls"},
        "The terms come strongest first. Take the columns of the first whose kind is pair.",
        [
            (
                {"international_plan", "total_day_minutes"},
                "Those two are the best alone. Look for the first term whose kind is pair.",
            )
        ],
        parts=[
            Menu(
                "The two columns",
                [
                    "account_length",
                    "international_plan",
                    "total_day_minutes",
                    "total_intl_calls",
                    "total_night_calls",
                ],
            )
        ],
    ),
    "13.5": Value(
        _forecasts(0.2 * 2 * 4**0.5, 0.8 * 0.75 * 0.25**0.5),
        "For each class, multiply the prior by each ratio raised to its weight. Normalise, and then mix.",
        [
            (
                _forecasts(0.2 * 2 * 4, 0.8 * 0.75 * 0.25),
                "A weight is a power, so for a weight of ½ take square roots.",
            ),
            ([0.8, 0.74], "Work out the product for renewal too, and normalise."),
            (_forecasts(0.8, 0.3, 0.9), "The prior gets a share of 0.1, and the pool gets the rest."),
        ],
        parts=["The pool's forecast", "The final forecast"],
        precision=Figures(3),
    ),
    "13.6": Value(
        ["ratio", "logarithms", -1],
        "Work out all three new columns for the six loans, and see in which the classes do not overlap.",
        [
            (["difference", "values", -1], "A bad loan and a good one both have a difference of 2."),
            (["ratio", "logarithms", 1], "Adding logarithms multiplies. To divide, subtract."),
        ],
        parts=[
            Menu("The new column", ["total", "difference", "ratio"]),
            Menu("It is a weighted sum of the", ["values", "logarithms"]),
            "The coefficient of the price",
        ],
        precision=EXACT,
    ),
}
