"""Log odds, logistic regression and stacking (interlude A). Of the two classes, 1 is the positive one."""

import math
from collections.abc import Sequence

from learnq.textbook._types import Row


def log_odds(probability: float) -> float:
    """Equation A.1: the logarithm of the odds, for a probability strictly between 0 and 1.

    >>> round(log_odds(0.1), 3)
    -2.197
    """
    return math.log(probability / (1 - probability))


def logistic(s: float) -> float:
    """Equation A.2: the probability whose log odds are `s`.

    >>> round(logistic(-2.197), 3)
    0.1
    """
    if s < 0:  # the same value, in a form that cannot overflow
        return math.exp(s) / (1 + math.exp(s))
    return 1 / (1 + math.exp(-s))


def naive_log_odds(prior: float, likelihood_ratios: Row) -> float:
    """Equation A.3: naive Bayes' posterior log odds, from one likelihood ratio for each column.

    >>> round(naive_log_odds(0.05, [19 / 9]), 3)
    -2.197
    """
    return log_odds(prior) + sum(math.log(ratio) for ratio in likelihood_ratios)


def gaussian_line(prior: float, mean_1: float, mean_0: float, spread: float) -> tuple[float, float]:
    """Equation A.4: the intercept and slope of the log odds, for two Gaussians of equal spread.

    >>> [round(part, 3) for part in gaussian_line(0.4, mean_1=60, mean_0=70, spread=10)]
    [6.095, -0.1]
    """
    slope = (mean_1 - mean_0) / spread**2
    midpoint = (mean_1 + mean_0) / 2
    return log_odds(prior) - slope * midpoint, slope


def logistic_posterior(row: Row, intercept: float, coefficients: Row) -> float:
    """Equation A.5: the probability that logistic regression gives to class 1.

    >>> logistic_posterior([2, 1], intercept=-3, coefficients=[1, 1])
    0.5
    """
    s = intercept
    for value, coefficient in zip(row, coefficients, strict=True):
        s += coefficient * value
    return logistic(s)


def gradient_step(
    rows: Sequence[Row], labels: Sequence[int], intercept: float, coefficients: Row, rate: float
) -> tuple[float, list[float]]:
    """Equation A.6: the intercept and coefficients after one step of gradient descent on the loss.

    >>> gradient_step([[0], [2]], labels=[0, 1], intercept=0, coefficients=[0], rate=1)
    (0.0, [0.5])
    """
    new_intercept, new_coefficients = intercept, list(coefficients)
    for row, label in zip(rows, labels, strict=True):
        residual = label - logistic_posterior(row, intercept, coefficients)
        new_intercept += rate * residual / len(rows)
        for j, value in enumerate(row):
            new_coefficients[j] += rate * residual * value / len(rows)
    return new_intercept, new_coefficients


def penalised_loss(loss: float, n_rows: int, coefficients: Row, *, alpha: float) -> float:
    """Equation A.7: the rows' total loss plus the ridge penalty, whose strength is `alpha`.

    >>> penalised_loss(0.5, n_rows=10, coefficients=[1, -3], alpha=1)
    10.0
    """
    squares = sum(coefficient**2 for coefficient in coefficients)
    return n_rows * loss + alpha * squares / 2


def stacked_log_odds(intercept: float, weights: Row, likelihood_ratios: Row) -> float:
    """Equation A.8: the log odds from several models' likelihood ratios, each with its own weight.

    >>> round(stacked_log_odds(log_odds(0.05), weights=[0.5, 0.5], likelihood_ratios=[19 / 9, 19 / 9]), 3)
    -2.197
    """
    s = intercept
    for weight, ratio in zip(weights, likelihood_ratios, strict=True):
        s += weight * math.log(ratio)
    return s
