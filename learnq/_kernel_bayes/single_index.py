"""The single-index model, which turns a rough direction into a precise and simple one.

    log odds of one class = a x (the log odds so far) + g(x . w)

The link g is a penalised linear spline. The coefficients w and the link are fitted together by the
Gauss-Newton method. Only w is kept: a kernel estimate along it takes the place of g.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from learnq._kernel_bayes.newton import minimise

N_KNOTS = 19  # enough to show a thin band
ROUGHNESS_PENALTY = 1.0  # nats, for half the sum of the squared second differences of the link's heights
LEAST_SAVING = 0.25  # nats, for a step: small beside the penalties that decide what is kept
SCALE_PENALTY = 1e4  # holds the index at variance 1, since the link could make up for any other scale


@dataclass(frozen=True)
class IndexFit:
    coefficients: np.ndarray
    covariance: np.ndarray  # of the coefficients
    gain: float  # nats saved on these rows, compared with the log odds so far


@dataclass(frozen=True)
class SingleIndex:
    x: np.ndarray  # a row for each column, centred
    is_member: np.ndarray  # 1 for the class, and 0 for the others
    log_odds: np.ndarray

    def fit(self, start: np.ndarray, link_only: bool = False) -> IndexFit:
        """Improve these coefficients, or with `link_only`, find what they gain as they are."""
        start = start / ((start @ self.x).std() or 1)
        index, free = start @ self.x, self.x[:0] if link_only else self.x
        # Halfway between quantiles and equal steps, so that knots are dense where rows are, and never tied.
        quantiles = np.quantile(index, np.linspace(0.005, 0.995, N_KNOTS))
        knots = (quantiles + np.linspace(quantiles[0] - 0.01, quantiles[-1] + 0.01, N_KNOTS)) / 2
        evaluate = partial(_Loss, self, index, free, knots, _penalty_matrix(index, free))
        best = minimise(evaluate, np.repeat([0.0, 1, 0], [N_KNOTS, 1, len(free)]), least_saving=LEAST_SAVING)
        gain = _log_loss(self.log_odds, self.is_member) - best.loss
        if link_only:
            return IndexFit(start, np.zeros(0), gain)
        covariance = np.linalg.inv(best.gradient_and_hessian()[1])[N_KNOTS + 1 :, N_KNOTS + 1 :]
        return IndexFit(start + best.parameters[N_KNOTS + 1 :], covariance, gain)


def _penalty_matrix(index: np.ndarray, free: np.ndarray) -> np.ndarray:
    """The Hessian of the penalties: on the link's roughness, and on the change in the index."""
    # A slight ridge on the link, for separable classes, and a far slighter one for collinear columns.
    penalty = np.diag(np.repeat([0.01, 1e-7], [N_KNOTS + 1, len(free)]))
    differences = np.diff(np.eye(N_KNOTS), 2, axis=0)
    penalty[:N_KNOTS, :N_KNOTS] += ROUGHNESS_PENALTY * differences.T @ differences
    with_index = free @ index / len(index)
    covariance = free @ free.T / len(index)
    penalty[N_KNOTS + 1 :, N_KNOTS + 1 :] += covariance + SCALE_PENALTY * np.outer(with_index, with_index)
    return penalty


def _log_loss(log_odds: np.ndarray, is_member: np.ndarray) -> float:
    softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))  # quicker than np.logaddexp
    return float(softplus.sum() - log_odds @ is_member)


@dataclass
class _Loss:
    model: SingleIndex
    index: np.ndarray  # at the start
    free: np.ndarray  # the columns whose coefficients may change
    knots: np.ndarray
    penalty: np.ndarray
    parameters: np.ndarray  # the link's heights at the knots, a, and the change in the coefficients

    def __post_init__(self) -> None:
        heights, a, change = np.split(self.parameters, [N_KNOTS, N_KNOTS + 1])
        self.index = self.index + change @ self.free
        self.place = np.interp(self.index, self.knots, np.arange(N_KNOTS))  # 2.5 is midway from knot 2 to 3
        self.left = np.minimum(self.place.astype(int), N_KNOTS - 2)
        self.rise = np.diff(heights)[self.left]
        self.log_odds = a * self.model.log_odds + heights[self.left] + (self.place - self.left) * self.rise
        penalty = self.parameters @ self.penalty @ self.parameters / 2
        self.loss = _log_loss(self.log_odds, self.model.is_member) + penalty

    def gradient_and_hessian(self) -> tuple[np.ndarray, np.ndarray]:
        basis = np.zeros((len(self.knots), len(self.index)))
        rows = np.arange(len(self.index))
        basis[self.left + 1, rows] = self.place - self.left
        basis[self.left, rows] = 1 - (self.place - self.left)
        is_inside = (self.knots[0] < self.index) & (self.index < self.knots[-1])
        link_gradient = is_inside * self.rise / np.diff(self.knots)[self.left]
        jacobian = np.vstack([basis, self.model.log_odds, link_gradient * self.free])
        p = expit(self.log_odds)
        gradient = jacobian @ (p - self.model.is_member) + self.penalty @ self.parameters
        jacobian *= np.sqrt(p * (1 - p))
        return gradient, jacobian @ jacobian.T + self.penalty


def significant(fit: IndexFit, least_gain: float) -> IndexFit:
    """Backward elimination by Wald's statistic. A column that is dropped gets a coefficient of 0."""
    while np.count_nonzero(fit.coefficients) > 1 and fit.gain - without_weakest(fit).gain <= least_gain:
        fit = without_weakest(fit)
    return fit


def without_weakest(fit: IndexFit) -> IndexFit:
    """The fit given that its least significant coefficient is 0, by a quadratic approximation of the loss."""
    used = np.flatnonzero(fit.coefficients)
    costs = fit.coefficients[used] ** 2 / fit.covariance[used, used] / 2
    weakest = used[costs.argmin()]
    regression = fit.covariance[weakest] / fit.covariance[weakest, weakest]
    coefficients = fit.coefficients - regression * fit.coefficients[weakest]
    coefficients[weakest] = 0
    coefficients[fit.coefficients == 0] = 0
    covariance = fit.covariance - np.outer(regression, fit.covariance[weakest])
    return IndexFit(coefficients, covariance, fit.gain - costs.min())
