"""The single-index model, which turns a rough direction into a precise and simple one.

    log odds of one class = a x (the log odds so far) + g(x . w)

The link g is a penalised linear spline. The coefficients w and the link are fitted together by the
Gauss-Newton method. Only w is kept: a kernel estimate along it takes the place of g.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from learnq._kernel_bayes.newton import minimise

N_KNOTS = 19  # enough to show a thin band
ROUGHNESS_PENALTY = 1.0  # nats, for half the sum of the squared second differences of the link's heights
LEAST_SAVING = 0.25  # nats, for a step: small beside the penalties that decide what is kept
SCALE_PENALTY = 1e4  # holds the index at variance 1, since the link could make up for any other scale


class IndexFit(NamedTuple):
    coefficients: np.ndarray
    covariance: np.ndarray  # of the coefficients
    gain: float  # nats saved on these rows, compared with the log odds so far


class SingleIndex:
    def __init__(self, x: np.ndarray, is_member: np.ndarray, log_odds: np.ndarray) -> None:
        """`x` has a centred row for each column. `is_member` is 1 for the class, and 0 for the others."""
        self.x, self.is_member, self.log_odds = x, is_member, log_odds

    def fit(self, start: np.ndarray, link_only: bool = False) -> IndexFit:
        """Improve these coefficients, or with `link_only`, find what they gain as they are."""
        start = start / ((start @ self.x).std() or 1)
        free = self.x[:0] if link_only else self.x
        evaluate = partial(_Loss, self, _Setting(start @ self.x, free))
        best = minimise(evaluate, np.repeat([0.0, 1, 0], [N_KNOTS, 1, len(free)]), least_saving=LEAST_SAVING)
        gain = _log_loss(self.log_odds, self.is_member) - best.loss
        if link_only:
            return IndexFit(start, np.zeros(0), gain)
        covariance = np.linalg.inv(best.gradient_and_hessian()[1])[N_KNOTS + 1 :, N_KNOTS + 1 :]
        return IndexFit(start + best.parameters[N_KNOTS + 1 :], covariance, gain)


class _Setting:
    """What stays fixed during a fit: the first index, the columns that may change it, and the knots."""

    def __init__(self, index: np.ndarray, free: np.ndarray) -> None:
        self.index, self.free = index, free
        # Halfway between quantiles and equal steps, so that knots are dense where rows are, and never tied.
        quantiles = np.quantile(index, np.linspace(0.005, 0.995, N_KNOTS))
        self.knots = (quantiles + np.linspace(quantiles[0] - 0.01, quantiles[-1] + 0.01, N_KNOTS)) / 2
        # The Hessian of the penalties. It starts with a slight ridge on the link, for separable classes, and
        # a far slighter one for collinear columns. Then come the link's roughness and the index's change.
        self.penalty = np.diag(np.repeat([0.01, 1e-7], [N_KNOTS + 1, len(free)]))
        differences = np.diff(np.eye(N_KNOTS), 2, axis=0)
        self.penalty[:N_KNOTS, :N_KNOTS] += ROUGHNESS_PENALTY * differences.T @ differences
        with_index = free @ index / len(index)
        of_change = free @ free.T / len(index) + SCALE_PENALTY * np.outer(with_index, with_index)
        self.penalty[N_KNOTS + 1 :, N_KNOTS + 1 :] += of_change


def _log_loss(log_odds: np.ndarray, is_member: np.ndarray) -> float:
    softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))  # quicker than np.logaddexp
    return float(softplus.sum() - log_odds @ is_member)


class _Loss:
    """The parameters are the link's heights at the knots, a, and the change in the coefficients."""

    def __init__(self, model: SingleIndex, setting: _Setting, parameters: np.ndarray) -> None:
        self.model, self.setting, self.parameters = model, setting, parameters
        heights, a, change = np.split(parameters, [N_KNOTS, N_KNOTS + 1])
        self.index = setting.index + change @ setting.free
        self.place = np.interp(self.index, setting.knots, np.arange(N_KNOTS))  # 2.5: between knots 2 and 3
        self.left = np.minimum(self.place.astype(int), N_KNOTS - 2)
        self.rise = np.diff(heights)[self.left]
        self.log_odds = a * model.log_odds + heights[self.left] + (self.place - self.left) * self.rise
        self.loss = _log_loss(self.log_odds, model.is_member) + parameters @ setting.penalty @ parameters / 2

    def gradient_and_hessian(self) -> tuple[np.ndarray, np.ndarray]:
        knots, penalty = self.setting.knots, self.setting.penalty
        basis = np.maximum(1 - np.abs(self.place - np.arange(N_KNOTS)[:, None]), 0)  # a tent on each knot
        is_inside = (knots[0] < self.index) & (self.index < knots[-1])
        link_gradient = is_inside * self.rise / np.diff(knots)[self.left]
        jacobian = np.vstack([basis, self.model.log_odds, link_gradient * self.setting.free])
        p = expit(self.log_odds)
        gradient = jacobian @ (p - self.model.is_member) + penalty @ self.parameters
        jacobian *= np.sqrt(p * (1 - p))
        return gradient, jacobian @ jacobian.T + penalty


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
