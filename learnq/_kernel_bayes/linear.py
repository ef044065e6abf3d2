"""Terms whose log ratio is linear in all the columns: the linear discriminant and logistic regression.

They take linear time, and find a trend that is spread thinly over many correlated columns.

The discriminant is also the limit of a kernel estimate: as a Gaussian kernel with the classes' shared
covariance grows wide, the log of its sum over a class comes to depend on the class's mean alone, and is
linear in the columns. It depends on every row alike. Logistic regression depends mostly on the rows near the
border between the classes, so it does better where the classes are not Gaussian.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import helmert

from learnq._kernel_bayes.newton import TOLERANCE, minimise
from learnq._kernel_bayes.pool import softmax
from learnq._kernel_bayes.sample import Bins, Candidate, Sample, Term, points

DISCRIMINANT, LOGISTIC = "linear discriminant", "ridge logistic regression"
PENALTY = 2.0  # nats, for the term's weight and for the choice of its regularisation
SHRINKAGE = (3.0, 30.0, 300.0, 3000.0)  # pseudo-rows, whose covariance matrix is the identity
# In nats, for half the sum of the squared coefficients. They are tried in turn for as long as they help.
RIDGE_PENALTIES = (100, 20, 4, 0.8, 0.16, 0.03)
CONSTANT = 10.0  # the coordinate that carries the intercept, large so that the penalty hardly touches it
ARITHMETIC = 1e8  # multiplications allowed for one step. Beyond it, the linear discriminant serves alone
# The coefficients (classes, coordinates), the intercepts (classes, 1), the training rows' left-out log ratios
# (classes, rows), and the regularisation: the covariance shrinkage, or the ridge penalty.
LinearFit = tuple[np.ndarray, np.ndarray, np.ndarray, float]


@dataclass(frozen=True)
class LinearTerm(Term):
    scale: str  # of the columns: "rank", "value" or "halfway" between them
    tables: dict[int, np.ndarray]  # for each column, the coordinates of its bins
    coefficients: np.ndarray
    intercepts: np.ndarray
    regularisation: float

    def log_ratio(self, bins: Bins) -> np.ndarray:
        return self.coefficients @ points(self.tables, bins).T + self.intercepts


def linear_candidates(sample: Sample, columns: list[int]) -> list[Candidate | None]:
    """The discriminant on the columns' ranks and on their values, and logistic regression halfway between."""
    found = [linear_candidate(sample, columns, DISCRIMINANT, scale, SHRINKAGE) for scale in ("rank", "value")]
    return [*found, linear_candidate(sample, columns, LOGISTIC, "halfway", RIDGE_PENALTIES)]


def linear_candidate(
    sample: Sample, columns: list[int], method: str, scale: str, regularisations: Sequence[float]
) -> Candidate | None:
    """The term at the best of these regularisations, or None if fitting it would take too long."""
    tables = {j: sample.axes[j].coordinates(scale) for j in columns}
    fit_by = linear_discriminant if method == DISCRIMINANT else ridge_logistic_regression
    if not (fit := fit_by(sample, points(tables, sample.bins), regularisations)):
        return None
    coefficients, intercepts, left_out, chosen = fit
    term = LinearTerm("linear", method, tuple(columns), scale, tables, coefficients, intercepts, chosen)
    return Candidate(term, left_out, sample.gain(left_out), PENALTY)


def linear_discriminant(sample: Sample, x: np.ndarray, shrinkages: Sequence[float]) -> LinearFit:
    """Fisher's discriminant, with exact leave-one-out scores, at the shrinkage that gains most."""
    whole = _Scatter(x, sample.one_hot)
    others = [_Scatter(x[~block], sample.one_hot[:, ~block]) for block in sample.blocks]
    fits: dict[float, LinearFit] = {}  # by their gains
    for shrinkage in shrinkages:
        left_out = whole.leave_one_out(sample.codes, shrinkage)
        for block, rest in zip(sample.blocks, others, strict=True):
            coefficients, intercepts = rest.discriminant(shrinkage)
            left_out[:, block] = coefficients @ x[block].T + intercepts
        left_out = (left_out - left_out.mean(axis=0)).astype(np.float32)
        fits.setdefault(sample.gain(left_out), (*whole.discriminant(shrinkage), left_out, shrinkage))
    return fits[max(fits)]


class _Scatter:
    """The classes' means and the rows' residuals, along the eigenvectors of the within-class scatter."""

    def __init__(self, x: np.ndarray, one_hot: np.ndarray) -> None:
        self.one_hot, self.n_rows, self.sizes = one_hot, len(x), one_hot.sum(axis=1, dtype=float)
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
        self.eigenvalues = np.maximum(eigenvalues, 0)
        self.means = means @ self.eigenvectors
        self.residuals = self.eigenvectors.T @ residuals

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
        u_u = inverse @ self.residuals**2
        u_d = (mean_u * self.one_hot).sum(axis=0) - mean_u
        d_d = (np.diag(mean_mean)[:, None] + np.diag(mean_mean) - 2 * mean_mean).take(codes, axis=1)
        # Without the row, its own class's mean moves away from it, so there v = stretch x u.
        u_v = u_u + u_d + self.one_hot * ((stretch - 1) * u_u)
        v_v = u_u + 2 * u_d + d_d + self.one_hot * ((stretch**2 - 1) * u_u)
        return -(self.n_rows + shrinkage) * (v_v + stretch * u_v**2 / (1 - stretch * u_u)) / 2


def ridge_logistic_regression(sample: Sample, x: np.ndarray, penalties: Sequence[float]) -> LinearFit | None:
    """The multinomial fit, with approximate leave-one-out scores, at the penalty whose loss is least."""
    contrasts = helmert(len(sample.one_hot))  # only differences between the classes' scores matter
    parameters = np.zeros(len(contrasts) * (x.shape[1] + 1))
    if (len(x) + len(parameters)) * len(parameters) ** 2 > ARITHMETIC:
        return None
    centre = x.mean(axis=0)
    design = np.vstack([(x - centre).T, np.full(len(x), CONSTANT)]).T
    best, least_loss = None, np.inf
    for penalty in penalties:
        fit = minimise(partial(_RidgeLoss, sample, design, contrasts, penalty), parameters)
        parameters, left_out = fit.parameters, contrasts.T @ fit.left_out_scores()
        by_class, loss = contrasts.T @ fit.coefficients, _loss(sample, left_out)
        if loss > least_loss - TOLERANCE:
            break
        if best and not sample.blocks and _is_optimistic(sample, by_class @ design.T, left_out):
            break
        # Blocks are scored without the intercept, so new rows must be too.
        at_centre = 0.0 if sample.blocks else by_class[:, -1] * CONSTANT
        intercepts = at_centre - by_class[:, :-1] @ centre
        best = by_class[:, :-1], intercepts[:, None], left_out.astype(np.float32), penalty
        least_loss = loss
    return best


def _loss(sample: Sample, log_ratios: np.ndarray) -> float:
    return -np.vdot(sample.one_hot, np.log(softmax(np.log(sample.prior) + log_ratios)))


def _is_optimistic(sample: Sample, fitted: np.ndarray, left_out: np.ndarray) -> bool:
    """One Newton step understates a large influence. Would a second-order correction undo the whole gain?"""
    influence = fitted - left_out
    corrected = left_out - influence * np.linalg.norm(influence, axis=0) / 2**0.5
    return _loss(sample, corrected) > _loss(sample, 0 * fitted)


class _RidgeLoss:
    """The penalised loss at these parameters, which are the coefficients of each contrast in turn."""

    def __init__(
        self, sample: Sample, x: np.ndarray, contrasts: np.ndarray, penalty: float, parameters: np.ndarray
    ) -> None:
        self.blocks, self.x, self.penalty, self.parameters = sample.blocks, x, penalty, parameters
        self.coefficients = parameters.reshape(len(contrasts), -1)
        p = softmax(np.log(sample.prior) + contrasts.T @ (self.coefficients @ x.T))
        self.loss = penalty * parameters @ parameters / 2 - np.log((p * sample.one_hot).sum(axis=0)).sum()
        mean = contrasts @ p
        self.residuals = contrasts @ sample.one_hot - mean
        self.covariances = (contrasts[:, None] * contrasts) @ p - mean[:, None] * mean

    def gradient_and_hessian(self) -> tuple[np.ndarray, np.ndarray]:
        gradient = self.penalty * self.parameters - (self.residuals @ self.x).ravel()
        return gradient, _hessian(self.covariances, self.x) + self.penalty * np.eye(len(gradient))

    def left_out_scores(self) -> np.ndarray:
        """Each row's scores after one Newton step that removes the row, or its block."""
        x, hessian = self.x, self.gradient_and_hessian()[1]
        scores = self.coefficients @ x.T
        if not self.blocks:
            return scores - self._own_influence(np.linalg.inv(hessian))
        for block in self.blocks:
            rest = hessian - _hessian(self.covariances[:, :, block], x[block])
            influence = np.linalg.solve(rest, (self.residuals[:, block] @ x[block]).ravel())
            without_block = self.coefficients - influence.reshape(self.coefficients.shape)
            # The intercept is left off, since the other blocks' class shares reveal this block's.
            scores[:, block] = without_block[:, :-1] @ x[block, :-1].T
        return scores

    def _own_influence(self, inverse_hessian: np.ndarray) -> np.ndarray:
        """How far each row has moved its own scores: leverage x residual / (1 - variance x leverage)."""
        x, (n_contrasts, width) = self.x, self.coefficients.shape
        blocks = inverse_hessian.reshape(n_contrasts, width, n_contrasts, width).swapaxes(1, 2)
        leverage = np.empty((len(x), n_contrasts, n_contrasts))
        for a, b in combinations_with_replacement(range(n_contrasts), 2):
            leverage[:, a, b] = leverage[:, b, a] = np.einsum("ji,ji->i", blocks[a, b] @ x.T, x.T)
        rest = np.eye(n_contrasts) - self.covariances.T @ leverage
        residual = self.residuals.T[:, :, None]
        # With two classes each row's matrix is one number, and dividing is far quicker than solving.
        inflated = residual / rest if n_contrasts == 1 else np.linalg.solve(rest, residual)
        return (leverage @ inflated)[:, :, 0].T


def _hessian(covariances: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The loss's second derivatives in the parameters."""
    x = x.astype(np.float32)  # twice as quick, and precise enough
    n_contrasts, width = len(covariances), x.shape[1]
    blocks = np.empty((n_contrasts, width, n_contrasts, width), dtype=x.dtype)
    for a, b in combinations_with_replacement(range(n_contrasts), 2):
        blocks[a, :, b] = blocks[b, :, a] = (x.T * covariances[a, b].astype(x.dtype)) @ x
    return blocks.reshape(n_contrasts * width, -1)
