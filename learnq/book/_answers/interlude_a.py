"""Answers to the exercises of interlude A."""

import numpy as np
from scipy.special import expit

from learnq.book._keys import Function, Value
from learnq.book._precision import EXACT, Figures, Within

_NO_REMINDER = np.log(50 / 150)
_ROWS = np.array([[0.0, 1.0], [2.0, -1.0], [1.0, 3.0]])


def _loss(rows: np.ndarray, labels: np.ndarray, intercept: float, coefficients: np.ndarray) -> float:
    scores = intercept + rows @ coefficients
    return float(np.mean(np.logaddexp(0, scores) - labels * scores))


KEYS = {
    "A.1": Value(
        expit(-1.2),
        "Add up the log odds first, starting from the intercept. Then apply equation A.2.",
        [
            (-1.2, "Those are the log odds. Turn them into a probability with the logistic function."),
            (np.exp(-1.2), "Those are the odds. Divide them by 1 plus the odds."),
            (expit(1.2), "That is the probability of repaying. Mind the minus sign in equation A.2."),
            (expit(-0.6), "This borrower owns a home, so that coefficient counts too."),
        ],
        precision=Figures(3),
    ),
    "A.2": Value(
        [_NO_REMINDER, np.log(1 / 2)],
        "Find each group's odds of missing. The intercept is the log odds of the group whose column is 0.",
        [
            (
                [_NO_REMINDER, np.log(1 / 6)],
                "That is the reminded group's own log odds. The coefficient is the change in log odds.",
            ),
            ([_NO_REMINDER, 1 / 2], "That is the odds ratio. The coefficient is its logarithm."),
            (
                [np.log(1 / 4), np.log(4 / 7)],
                "Those come from probabilities. Odds compare those who missed with those who came.",
            ),
        ],
        precision=Figures(3),
        parts=["Intercept", "Coefficient"],
    ),
    "A.3": Value(
        [0.4, 75 + np.log(9) / 0.4],
        "Equation A.4 gives the slope. Then find where the line of log odds crosses zero.",
        [
            ([0.4, 75.0], "At the midpoint the likelihood ratio is 1, but the prior odds still count."),
            ([0.4, 75 - np.log(9) / 0.4], "Faults are rare, so the prior log odds are negative."),
            (
                [0.4, 75 + np.log(10) / 0.4],
                "One pump in ten is odds of 1 to 9. Start from the prior odds, not the prior probability.",
            ),
            ([2.0, 75 + np.log(9) / 2], "Divide by the variance, the square of the standard deviation."),
        ],
        precision=Figures(3),
        parts=["Rise in log odds per degree", "Temperature"],
    ),
    "A.4": Function(
        _loss,
        [
            (_ROWS, np.array([0, 1, 1]), -0.5, np.array([1.0, 0.25])),
            (_ROWS[:2, :1], np.array([1, 0]), 2.0, np.array([-0.7])),
        ],
        "Find each row's probability by equation A.5, and average the surprise of its true class.",
        [
            (
                lambda rows, labels, b, w: len(rows) * _loss(rows, labels, b, w),
                "That is the total. Average over the rows.",
            ),
            (
                lambda rows, labels, b, w: _loss(rows, np.ones_like(labels), b, w),
                "Equation A.5 gives the probability of class 1. A row of class 0 needs 1 minus that.",
            ),
            (
                lambda rows, labels, b, w: _loss(rows, labels, 0, w),
                "Add the intercept to every row's log odds.",
            ),
        ],
    ),
    "A.5": Value(
        [0.1, 0.2748],
        "Standardise inside the pipeline, choose alpha on the training rows, and test once.",
        [
            ([100.0, 0.5556], "That candidate is the worst. scikit-learn reports minus the loss."),
            ([0.1, 0.2258], "That is the loss on the training rows. Evaluate the test rows."),
            ([0.1, 0.2469], "That is the cross-validated loss. Refit, and evaluate the test rows."),
        ],
        precision=[EXACT, Within(0.003)],
        parts=["Best alpha", "Loss on the test rows"],
    ),
}
