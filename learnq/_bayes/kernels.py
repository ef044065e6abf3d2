"""Kernels (chapter 6): their shapes, their exact sums (equation 6.3), and how wide each should be.

The sums never hold an N x N matrix. Their distances are in bandwidths: the caller has divided by those.
"""

from typing import Any

import numpy as np
from scipy import stats
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from learnq._bayes.fast_sums import gaussian_sums
from learnq._support.notes import listed

DIRECT_PAIRS = 2**20  # of a query and a row, held at once by the slow, safe way
LOO_QUERIES = 1000  # leaving out this many rows is enough to choose one number
LOG_FACTORS = np.linspace(np.log(1 / 30), np.log(5), 11)  # the multiples of Scott's rule that are tried first

# Each is a bump with area 1 and standard deviation 1, so that one bandwidth suits every shape.
KERNELS = {
    "gaussian": stats.norm(),
    "epanechnikov": stats.beta(2, 2, loc=-np.sqrt(5), scale=2 * np.sqrt(5)),  # a parabola
    "triangular": stats.triang(0.5, loc=-np.sqrt(6), scale=2 * np.sqrt(6)),
    "tophat": stats.uniform(loc=-np.sqrt(3), scale=2 * np.sqrt(3)),
}


def log_kernel_sums(queries: np.ndarray, data: np.ndarray, kernel: str = "gaussian") -> np.ndarray:
    """For each query, the log of the sum of the kernels centred on the rows of data."""
    if kernel != "gaussian":
        return direct_log_sums(queries, data, kernel)
    sums, trusted = gaussian_sums(queries, data)
    logs = np.log(sums, where=trusted, out=np.empty(len(queries))) - data.shape[1] * np.log(2 * np.pi) / 2
    logs[~trusted] = direct_log_sums(queries[~trusted], data, kernel)
    return logs


def direct_log_sums(
    queries: np.ndarray, data: np.ndarray, kernel: str, groups: tuple[np.ndarray, np.ndarray] | None = None
) -> np.ndarray:
    """The slow, safe way, in log space.

    `groups` has a number for each query and one for each row of data. A query leaves out its own group.
    """
    logs = np.empty(len(queries))
    step = max(1, DIRECT_PAIRS // len(data))
    for start in range(0, len(queries), step):
        rows = slice(start, start + step)
        tile = _log_kernels(queries[rows], data, kernel)
        if groups is not None:
            tile[groups[0][rows, None] == groups[1]] = -np.inf
        logs[rows] = logsumexp(tile, axis=1)
    return logs


def _log_kernels(queries: np.ndarray, data: np.ndarray, kernel: str) -> np.ndarray:
    if kernel == "gaussian":
        return -(cdist(queries, data, "sqeuclidean") + data.shape[1] * np.log(2 * np.pi)) / 2
    columns = (KERNELS[kernel].logpdf(queries[:, [j]] - data[:, j]) for j in range(data.shape[1]))
    return sum(columns, np.zeros((len(queries), len(data))))


def scott(data: np.ndarray, spread: np.ndarray, kernel: str) -> np.ndarray:
    """Equation 6.4."""
    n_rows, n_columns = data.shape
    return spread * n_rows ** (-1 / (n_columns + 4))


def silverman(data: np.ndarray, spread: np.ndarray, kernel: str) -> np.ndarray:
    """Equation 6.5."""
    n_rows, n_columns = data.shape
    return spread * (n_rows * (n_columns + 2) / 4) ** (-1 / (n_columns + 4))


def leave_one_out(data: np.ndarray, spread: np.ndarray, kernel: str) -> np.ndarray:
    """The multiple of Scott's widths with the best leave-one-out likelihood (equation 6.6).

    A row with a duplicate always votes for a narrower kernel, so rounded values would get a spike each. If
    equal rows are left out together, the kernel has to reach the next value instead. Bumps of half that width
    still merge into a smooth curve, so we go no narrower.
    """
    start = scott(data, spread, kernel)
    scaled = (data - np.median(data, axis=0)) / start
    factor = _best_factor(scaled, kernel, groups=np.arange(len(data))) if len(data) > 1 else 1.0
    distinct, group_of = np.unique(data, axis=0, return_inverse=True)
    if 1 < len(distinct) < len(data):
        factor = max(factor, _best_factor(scaled, kernel, groups=group_of.ravel()) / 2)
    return start * factor


def _best_factor(scaled: np.ndarray, kernel: str, groups: np.ndarray) -> float:
    rows = np.sort(np.random.default_rng(0).permutation(len(scaled))[:LOO_QUERIES])

    def loss(log_factor: float) -> float:
        points = scaled / np.exp(log_factor)
        logs = direct_log_sums(points[rows], points, kernel, (groups[rows], groups))
        return scaled.shape[1] * log_factor - np.maximum(logs, -1e6).mean()  # a bounded kernel can give log 0

    # The curve can have several dips, so find the deepest on a grid before polishing it.
    best = int(np.argmin([loss(value) for value in LOG_FACTORS]))
    around = LOG_FACTORS[max(best - 1, 0)], LOG_FACTORS[min(best + 1, len(LOG_FACTORS) - 1)]
    return float(np.exp(minimize_scalar(loss, bounds=around, options={"xatol": 1e-3}).x))


RULES = {"scott": scott, "silverman": silverman, "loo": leave_one_out}


def choose_widths(bandwidth: Any, kernel: str, data: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """One bandwidth for each column, from a rule's name, a number, or a number for each column."""
    if kernel not in KERNELS:
        raise ValueError(f"There is no kernel {kernel!r}. Choose from {listed(KERNELS)}.")
    if isinstance(bandwidth, str) and bandwidth in RULES:
        return RULES[bandwidth](data, spread, kernel)
    try:
        widths = np.broadcast_to(np.asarray(bandwidth, dtype=float), data.shape[1]).copy()
    except (TypeError, ValueError):
        widths = np.zeros(1)
    if isinstance(bandwidth, str) or not np.all(np.isfinite(widths) & (widths > 0)):
        remedy = f"Pass a positive number, one for each column, or one of {listed(RULES)}"
        raise ValueError(f"bandwidth={bandwidth!r} cannot be used. {remedy}.")
    return widths
