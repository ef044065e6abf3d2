"""The parts of the default estimator (chapter 13)."""

import math
from collections.abc import Sequence
from typing import Any

from learnq.textbook._logistic import logistic
from learnq.textbook._naive_bayes import normalise
from learnq.textbook._types import Row


def category_kernel(level: Any, other_level: Any, likeness: float) -> float:
    """Equation 13.1: a kernel for categories. It is 1 for the same level, and `likeness` for any other.

    >>> category_kernel("FT", "PT", likeness=0.1)
    0.1
    """
    return 1.0 if level == other_level else likeness


def observed_over_expected(kernels: Row, in_class: Sequence[int], expected: Row, pseudo_rows: float) -> float:
    """Equation 13.2: how much commoner one class is near a point than was expected.

    Each training row has its kernel's height at the point, a 1 if it is of the class, and the
    probability that the estimate so far gives to the class.

    >>> observed_over_expected([1, 1, 0], in_class=[1, 1, 0], expected=[0.5, 0.5, 0.5], pseudo_rows=1)
    1.5
    """
    observed_sum = expected_sum = pseudo_rows
    for kernel, flag, share in zip(kernels, in_class, expected, strict=True):
        observed_sum += kernel * flag
        expected_sum += kernel * share
    return observed_sum / expected_sum


def pooled_posterior(priors: Row, ratios: Sequence[Row], weights: Row) -> list[float]:
    """Equation 13.3: each class's prior times every term's ratio, raised to the term's weight.

    `ratios` holds, for each term, a ratio for every class.

    >>> pooled_posterior([0.5, 0.5], ratios=[[1.5, 0.5], [1.5, 0.5]], weights=[1, 0])
    [0.75, 0.25]
    """
    scores = list(priors)
    for term, weight in zip(ratios, weights, strict=True):
        for c, ratio in enumerate(term):
            scores[c] *= ratio**weight
    return normalise(scores)


def probability_of_signal(gain: float, n_tried: int) -> float:
    """Equation 13.4: the probability that the best of several terms is real, from its gain in nats.

    >>> round(probability_of_signal(0, n_tried=3), 2)
    0.25
    """
    penalty = math.log(n_tried)
    return logistic(gain - penalty)


def mixed_with_prior(posterior: float, prior: float, prior_weight: float) -> float:
    """Equation 13.5: one class's final probability, when a share of the answer is left to the prior.

    >>> mixed_with_prior(1.0, prior=0.5, prior_weight=0.25)
    0.875
    """
    return (1 - prior_weight) * posterior + prior_weight * prior
