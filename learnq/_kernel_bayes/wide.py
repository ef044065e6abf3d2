"""All the columns under one very wide kernel, tilted to follow their correlations.

As a Gaussian kernel grows wide, the log of its sum over a class comes to depend on the class's mean
alone, and it is a straight line in the columns: Fisher's discriminant. That limit has a closed form,
costs linear time, and finds a trend that is spread thinly over many correlated columns.
"""

from dataclasses import dataclass

import numpy as np

from learnq._kernel_bayes.refined import refined_line
from learnq._kernel_bayes.sample import Bins, Candidate, Sample, points

UNCORRELATED_ROWS = (3.0, 30.0, 300.0, 3000.0)  # imaginary ones, which make the kernel less tilted


@dataclass(frozen=True)
class WideTerm:
    scale: str
    tables: dict[int, np.ndarray]
    slopes: np.ndarray
    offsets: np.ndarray

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(self.tables)

    def log_ratio(self, bins: Bins) -> np.ndarray:
        return self.slopes @ points(self.tables, bins).T + self.offsets


def wide_candidates(sample: Sample, columns: list[int]) -> list[Candidate]:
    """Fisher's line in the columns' ranks and in their values, and the refined line halfway between."""
    found = []
    for scale, fit in (("rank", fisher_line), ("value", fisher_line), ("halfway", refined_line)):
        tables = {j: sample.axes[j].coordinates(scale) for j in columns}
        if line := fit(sample, points(tables, sample.bins)):
            slopes, offsets, left_out = line
            found.append(Candidate(WideTerm(scale, tables, slopes, offsets), left_out, sample.gain(left_out)))
    return found


def fisher_line(sample: Sample, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The slopes, the offsets and the left-out log ratios, at the tilt that gains most."""
    shape = _Shape(x, sample.one_hot)
    others = [_Shape(x[~block], sample.one_hot[:, ~block]) for block in sample.blocks]
    lines = []
    for extra_rows in UNCORRELATED_ROWS:
        left_out = shape.leave_one_out(sample.codes, extra_rows)
        for block, rest in zip(sample.blocks, others, strict=True):
            slopes, offsets = rest.line(extra_rows)
            left_out[:, block] = slopes @ x[block].T + offsets
        lines.append((*shape.line(extra_rows), (left_out - left_out.mean(axis=0)).astype(np.float32)))
    return max(lines, key=lambda line: sample.gain(line[-1]))


class _Shape:
    """The classes' means, and the directions and sizes of the rows' scatter about them."""

    def __init__(self, x: np.ndarray, one_hot: np.ndarray) -> None:
        self.n_rows, self.sizes = len(x), one_hot.sum(axis=1, dtype=float)
        self.centre = x.mean(axis=0)
        centred = (x - self.centre).T
        means = one_hot @ centred.T / np.maximum(self.sizes, 1)[:, None]
        residuals = centred - means.T @ one_hot
        if x.shape[1] <= len(x):
            scatter, self.directions = np.linalg.eigh(residuals @ residuals.T)
        else:  # with more columns than rows, work in the few directions that the rows span
            basis = np.linalg.qr(centred)[0]
            scatter, turn = np.linalg.eigh((basis.T @ residuals) @ (residuals.T @ basis))
            self.directions = basis @ turn
        self.scatter, self.one_hot = np.maximum(scatter, 0), one_hot
        self.means, self.residuals = means @ self.directions, self.directions.T @ residuals
        self.squares = self.residuals**2

    def line(self, extra_rows: float) -> tuple[np.ndarray, np.ndarray]:
        """Minus half the squared distance to each class's mean, less the part that all classes share."""
        pulls = self.means * (self.n_rows + extra_rows) / (self.scatter + extra_rows)
        slopes = pulls @ self.directions.T
        return slopes, (-(pulls * self.means).sum(axis=1) / 2 - slopes @ self.centre)[:, None]

    def leave_one_out(self, codes: np.ndarray, extra_rows: float) -> np.ndarray:
        """Minus half the squared distance from each training row to each class, with that row removed.

        Let u be a row less its own class's mean, and v the row less any class's mean. Write u.v for their
        product weighted by the inverse scatter. Removing the row takes `stretch` x u u' off the scatter, and
        by the Sherman-Morrison formula v.v then grows by stretch (u.v)² / (1 - stretch u.u).
        """
        inverse = 1 / (self.scatter + extra_rows)
        stretch = (self.sizes / np.maximum(self.sizes - 1, 1))[codes]
        mean_u = (self.means * inverse) @ self.residuals  # classes x rows
        mean_mean = (self.means * inverse) @ self.means.T  # classes x classes
        # v = u + d, where d leads from that class's mean to the mean of the row's own class.
        u_u = inverse @ self.squares
        u_d = (mean_u * self.one_hot).sum(axis=0) - mean_u
        d_d = (np.diag(mean_mean)[:, None] + np.diag(mean_mean) - 2 * mean_mean).take(codes, axis=1)
        # Without the row, its own class's mean moves away from it, so there v = stretch x u.
        u_v = u_u + u_d + self.one_hot * ((stretch - 1) * u_u)
        v_v = u_u + 2 * u_d + d_d + self.one_hot * ((stretch**2 - 1) * u_u)
        return -(self.n_rows + extra_rows) * (v_v + stretch * u_v**2 / (1 - stretch * u_u)) / 2
