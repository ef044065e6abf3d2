"""Answers to the exercises of chapter 6."""

import numpy as np
from scipy.stats import norm

from learnq.book._keys import Function, Value
from learnq.book._precision import EXACT, Decimals, Figures, Nearest

_KERNELS = norm.pdf([1, 0, 2]).sum()
_SPREAD = "Scott's factor must be multiplied by the column's standard deviation."
_NARROWEST = (
    "The narrowest candidate wins only if you use the training rows, or take the lowest "
    "log-likelihood. Leave each row out, and take the highest."
)


def _areas(limit: float, data: np.ndarray, bandwidth: float) -> np.ndarray:
    return norm.cdf((limit - data) / bandwidth)


KEYS = {
    "6.1": Value(
        _KERNELS / 6,
        "Count each row's distance from 22 in bandwidths, then follow equation 6.2.",
        [
            (_KERNELS / 3, "Divide by the bandwidth too, so that each kernel has area 1."),
            (_KERNELS / 2, "That is the sum of the kernels. The estimate is their average."),
            (_KERNELS, "Divide the sum of the kernels by the bandwidth and by the number of rows."),
            (norm.pdf([2, 0, 4]).sum() / 6, "The kernel takes distances in bandwidths, not in minutes."),
        ],
        precision=Figures(3),
    ),
    "6.2": Function(
        lambda limit, data, h: _areas(limit, data, h).mean(),
        [
            (25.0, np.array([20.0, 22.0, 26.0]), 2.0),
            (0.0, np.array([-1.0, 0.2, 0.5, 3.0]), 0.5),
            (4.0, np.array([10.0]), 5.0),
        ],
        "Find the area of each row's kernel to the left of the limit, then combine the rows.",
        [
            (
                lambda limit, data, h: _areas(limit, data, h).sum(),
                "Average the rows' areas; do not add them.",
            ),
            (
                lambda limit, data, h: _areas(limit, data, h).mean() / h,
                "Each kernel already has area 1, so do not divide its area by the bandwidth.",
            ),
            (
                lambda limit, data, h: 1 - _areas(limit, data, h).mean(),
                "That is the area to the right of the limit. Check the order of your subtraction.",
            ),
        ],
    ),
    "6.3": Value(
        [1890.3, 600.0],
        "Scott's rule is equation 6.4. The best candidate is the one for which equation 6.6 is highest.",
        [
            ([82**-0.2, 600.0], _SPREAD),
            ([1890.3, 150.0], _NARROWEST),
            ([1878.7, 150.0], _NARROWEST),
        ],
        also=[[1878.7, 600.0]],  # a standard deviation over N, and not N - 1
        precision=[Nearest(10), EXACT],
        parts=["Bandwidth from Scott's rule", "Best candidate"],
    ),
    "6.4": Value(
        0.1011,
        "Average, over the rows, the area of each kernel that lies to the left of zero.",
        [
            (0.0601, _SPREAD),
            (0.0703, "That is the density at zero, a height. A probability is an area."),
            (0.0, "No row is negative, but the kernels on the rows extend below zero."),
        ],
        precision=Decimals(3),
    ),
}
