"""Multinomial ridge logistic regression, with approximate leave-one-out scores.

The linear discriminant depends on every row alike. Logistic regression depends mostly on the rows near the
border between the classes, so it does better where the classes are not Gaussian.
"""

from collections.abc import Sequence
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
from scipy.linalg import helmert

from learnq._kernel_bayes.discriminant import LinearFit
from learnq._kernel_bayes.newton import TOLERANCE, minimise
from learnq._kernel_bayes.pool import softmax
from learnq._kernel_bayes.sample import Sample

# In nats, for half the sum of the squared coefficients. They are tried in turn for as long as they help.
RIDGE_PENALTIES = (100, 20, 4, 0.8, 0.16, 0.03)
CONSTANT = 10.0  # the coordinate that carries the intercept, large so that the penalty hardly touches it
ARITHMETIC = 1e8  # multiplications allowed for one step. Beyond it, the linear discriminant serves alone


def ridge_logistic_regression(sample: Sample, x: np.ndarray, penalties: Sequence[float]) -> LinearFit | None:
    """The fit at the penalty whose left-out loss is least."""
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
        best = LinearFit(by_class[:, :-1], intercepts[:, None], left_out.astype(np.float32), penalty)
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
            return scores - _own_influence(np.linalg.inv(hessian), x, self.residuals, self.covariances)
        for block in self.blocks:
            rest = hessian - _hessian(self.covariances[:, :, block], x[block])
            influence = np.linalg.solve(rest, (self.residuals[:, block] @ x[block]).ravel())
            without_block = self.coefficients - influence.reshape(self.coefficients.shape)
            # The intercept is left off, since the other blocks' class shares reveal this block's.
            scores[:, block] = without_block[:, :-1] @ x[block, :-1].T
        return scores


def _hessian(covariances: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The loss's second derivatives in the parameters."""
    x = x.astype(np.float32)  # twice as quick, and precise enough
    n_contrasts, width = len(covariances), x.shape[1]
    blocks = np.empty((n_contrasts, width, n_contrasts, width), dtype=x.dtype)
    for a, b in combinations_with_replacement(range(n_contrasts), 2):
        blocks[a, :, b] = blocks[b, :, a] = (x.T * covariances[a, b].astype(x.dtype)) @ x
    return blocks.reshape(n_contrasts * width, -1)


def _own_influence(
    inverse_hessian: np.ndarray, x: np.ndarray, residuals: np.ndarray, covariances: np.ndarray
) -> np.ndarray:
    """How far each row has moved its own scores: leverage x residual / (1 - variance x leverage)."""
    n_contrasts, width = len(residuals), x.shape[1]
    blocks = inverse_hessian.reshape(n_contrasts, width, n_contrasts, width).swapaxes(1, 2)
    leverage = np.empty((len(x), n_contrasts, n_contrasts))
    for a, b in combinations_with_replacement(range(n_contrasts), 2):
        leverage[:, a, b] = leverage[:, b, a] = np.einsum("ji,ji->i", blocks[a, b] @ x.T, x.T)
    rest = np.eye(n_contrasts) - covariances.T @ leverage
    residual = residuals.T[:, :, None]
    # With two classes each row's matrix is one number, and dividing is far quicker than solving.
    inflated = residual / rest if n_contrasts == 1 else np.linalg.solve(rest, residual)
    return (leverage @ inflated)[:, :, 0].T
