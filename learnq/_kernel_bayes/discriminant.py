"""Fisher's linear discriminant, with covariance shrinkage and exact leave-one-out scores.

It is also the limit of a kernel estimate: as a Gaussian kernel with the classes' shared covariance grows
wide, the log of its sum over a class comes to depend on the class's mean alone, and is linear in the columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learnq._kernel_bayes.sample import Sample

SHRINKAGE = (3.0, 30.0, 300.0, 3000.0)  # pseudo-rows, whose covariance matrix is the identity


@dataclass(frozen=True)
class LinearFit:
    coefficients: np.ndarray  # (classes, coordinates)
    intercepts: np.ndarray  # (classes, 1)
    left_out: np.ndarray  # the log ratios, (classes, rows)
    regularisation: float  # the covariance shrinkage, or the ridge penalty


def linear_discriminant(sample: Sample, x: np.ndarray, shrinkages: Sequence[float]) -> LinearFit:
    """The fit at the shrinkage that gains most."""
    whole = _Scatter(x, sample.one_hot)
    others = [_Scatter(x[~block], sample.one_hot[:, ~block]) for block in sample.blocks]
    fits = []
    for shrinkage in shrinkages:
        left_out = whole.leave_one_out(sample.codes, shrinkage)
        for block, rest in zip(sample.blocks, others, strict=True):
            coefficients, intercepts = rest.discriminant(shrinkage)
            left_out[:, block] = coefficients @ x[block].T + intercepts
        left_out = (left_out - left_out.mean(axis=0)).astype(np.float32)
        fits.append(LinearFit(*whole.discriminant(shrinkage), left_out, shrinkage))
    return max(fits, key=lambda fit: sample.gain(fit.left_out))


class _Scatter:
    """The classes' means and the rows' residuals, along the eigenvectors of the within-class scatter."""

    def __init__(self, x: np.ndarray, one_hot: np.ndarray) -> None:
        self.n_rows, self.sizes = len(x), one_hot.sum(axis=1, dtype=float)
        self.centre = x.mean(axis=0)
        centred = (x - self.centre).T
        means = one_hot @ centred.T / np.maximum(self.sizes, 1)[:, None]
        residuals = centred - means.T @ one_hot
        if x.shape[1] <= len(x):
            eigenvalues, self.eigenvectors = np.linalg.eigh(residuals @ residuals.T)
        else:  # with more columns than rows, work in the few directions that the rows span
            basis = np.linalg.qr(centred)[0]
            eigenvalues, rotation = np.linalg.eigh((basis.T @ residuals) @ (residuals.T @ basis))
            self.eigenvectors = basis @ rotation
        self.one_hot = one_hot
        self.eigenvalues = np.maximum(eigenvalues, 0)
        self.means = means @ self.eigenvectors
        self.residuals = self.eigenvectors.T @ residuals
        self.squares = self.residuals**2

    def discriminant(self, shrinkage: float) -> tuple[np.ndarray, np.ndarray]:
        """Minus half the squared distance to each class's mean, less the part that all classes share."""
        scaled_means = self.means * (self.n_rows + shrinkage) / (self.eigenvalues + shrinkage)
        coefficients = scaled_means @ self.eigenvectors.T
        intercepts = -(scaled_means * self.means).sum(axis=1) / 2 - coefficients @ self.centre
        return coefficients, intercepts[:, None]

    def leave_one_out(self, codes: np.ndarray, shrinkage: float) -> np.ndarray:
        """Minus half the squared distance from each training row to each class, with that row removed.

        Let u be a row less its own class's mean, and v the row less any class's mean. Write u.v for their
        product weighted by the inverse scatter. Removing the row takes `stretch` x u u' off the scatter, and
        by the Sherman-Morrison formula v.v then grows by stretch (u.v)² / (1 - stretch u.u).
        """
        inverse = 1 / (self.eigenvalues + shrinkage)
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
        return -(self.n_rows + shrinkage) * (v_v + stretch * u_v**2 / (1 - stretch * u_u)) / 2
