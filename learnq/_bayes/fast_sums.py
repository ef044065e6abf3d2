"""Two fast ways to the Gaussian sums of `kernels`. They change no answer, so a first reading can skip them.

Each gives the sums of exp(-|q - x|²/2) over the rows x, for each query q, and says which of them to trust.
"""

import numpy as np
from joblib import Parallel, delayed
from numpy.polynomial.polynomial import polyval
from scipy.special import factorial

from learnq._support.threads import allowed_threads, one_thread

TILE_ROWS, TILE_COLUMNS = 128, 1024  # a tile of this size stays in the processor's cache
SERIES_PAIRS, THREAD_PAIRS = 50_000, 10**7  # with fewer pairs, a series or a thread is not worth starting
SERIES_TERMS, SERIES_QUERIES = 20, 4096  # terms of the power series, and queries summed at once
FARTHEST = 1e6  # squared bandwidths from the centre: the tiles' terms cancel, and nine digits are left here
SMALLEST_TILED = 1e-280  # near the end of the floats, where exp loses digits and then gives 0
SMALLEST_SERIES = 1e-6  # for each row of data: the series' error of 1e-15 then leaves nine digits


def gaussian_sums(queries: np.ndarray, data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    by_series = data.shape[1] == 1 and len(queries) * len(data) >= SERIES_PAIRS
    with np.errstate(over="ignore", invalid="ignore"):
        return (_series_sums if by_series else _tiled_sums)(queries, data)


def _tiled_sums(queries: np.ndarray, data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The exponent is q.x - |q|²/2 - |x|²/2. With two extra columns on each side, that is one product."""
    centre = np.median(data, axis=0)
    queries, data = queries - centre, data - centre
    squares = (queries**2).sum(axis=1)
    left = np.column_stack([queries, -squares / 2, np.ones(len(queries))])
    right = np.vstack([data.T, np.ones(len(data)), -(data**2).sum(axis=1) / 2])

    mirrored = np.array_equal(queries, data)
    threads = allowed_threads() if len(queries) * len(data) > THREAD_PAIRS else 1
    tops = range(0, len(queries), TILE_ROWS)
    work = (delayed(_strip_sums)(left, right, tops[k::threads], mirrored) for k in range(threads))
    with one_thread():
        sums = np.sum(Parallel(threads, backend="threading")(work), axis=0)
    return sums, (squares < FARTHEST) & (sums > SMALLEST_TILED) & np.isfinite(sums)


def _strip_sums(left: np.ndarray, right: np.ndarray, tops: range, mirrored: bool) -> np.ndarray:
    """One thread's share of the sums: the strips of queries that begin at `tops`.

    Where the queries are the data, a's kernel at b is b's kernel at a, so half of the tiles are enough.
    """
    sums = np.zeros(len(left))
    with np.errstate(over="ignore", invalid="ignore"):
        for top in tops:
            rows = slice(top, top + TILE_ROWS)
            if mirrored:
                sums[rows] += np.exp(left[rows] @ right[:, rows]).sum(axis=1)
            for start in range(rows.stop if mirrored else 0, right.shape[1], TILE_COLUMNS):
                columns = slice(start, start + TILE_COLUMNS)
                tile = left[rows] @ right[:, columns]
                sums[rows] += np.exp(tile, out=tile).sum(axis=1)
                if mirrored:
                    sums[columns] += tile.sum(axis=0)
    return sums


def _series_sums(queries: np.ndarray, data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same sums for one column, in linear time.

    Measure q and x from the whole number nearest to x. Then exp(-(q - x)²/2) is
    exp(-q²/2) exp(-x²/2) exp(qx), and the power series of exp(qx) separates q from x, so the rows
    around each whole number can be summed once for all queries. Twenty terms, and the whole
    numbers within ten of the query, leave an error below 1e-15 for each row of data.
    """
    centre = np.median(data)
    q, x = queries[:, 0] - centre, data[:, 0] - centre
    anchors, anchor_of = np.unique(np.round(x), return_inverse=True)
    x = x - anchors[anchor_of]
    terms = np.exp(-(x**2) / 2) * np.vander(x, SERIES_TERMS, increasing=True).T
    moments = [np.bincount(anchor_of, term, len(anchors) + 1) / factorial(k) for k, term in enumerate(terms)]
    sums = np.zeros(len(q))
    for start in range(0, len(q), SERIES_QUERIES):
        rows = slice(start, start + SERIES_QUERIES)
        block = q[rows, None]
        # At most 22 whole numbers lie within 10.5 of a query.
        near = np.minimum(np.searchsorted(anchors, block - 10.5) + np.arange(22), len(anchors))
        offset = np.clip(block - np.append(anchors, 0)[near], -40, 40)  # the last column of moments is empty
        series = polyval(offset, [moment[near] for moment in moments], tensor=False)
        sums[rows] = (series * np.exp(-(offset**2) / 2)).sum(axis=1)
    return sums, sums > SMALLEST_SERIES * len(x)
