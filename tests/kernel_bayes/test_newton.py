"""The pool's optimiser against finite differences and SciPy's general ones."""

from functools import partial

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit

from learnq._kernel_bayes import pool
from learnq._kernel_bayes.newton import minimise, newton_step
from tests.kernel_bayes.samples import sample_of


def loss_of(seed, n_classes=3):
    """Four terms: two that overlap, one that points the wrong way, and one of noise."""
    rng = np.random.default_rng(seed)
    true, noise = rng.normal(size=(2, n_classes, 400))
    codes = (2 * true + rng.gumbel(size=true.shape)).argmax(axis=0)
    terms = np.array([true + noise / 5, true, noise - true, noise[::-1]], dtype=np.float32)
    return partial(pool._PoolLoss, sample_of(list(true), codes), terms)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_gradient_and_the_hessian_match_finite_differences(n_classes):
    evaluate = loss_of(0, n_classes)
    parameters = np.array([0.5, 0.8, 0.1, 0.2, *[0.3, -0.2, 0.1][:n_classes]])

    def differences(function):
        return (approx_fprime(parameters, function, 0.01) + approx_fprime(parameters, function, -0.01)) / 2

    gradient, hessian = evaluate(parameters).gradient_and_hessian()
    hessian[4:, 4:] -= 1  # which holds the offsets in place
    assert gradient == pytest.approx(differences(lambda x: evaluate(x).loss), abs=0.02)
    assert hessian == pytest.approx(differences(lambda x: evaluate(x).gradient_and_hessian()[0]), abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_a_step_reaches_the_lowest_allowed_point_of_a_quadratic(seed):
    rng = np.random.default_rng(seed)
    sides, gradient, least = rng.normal(size=(20, 6)), 10 * rng.normal(size=6), -rng.random(6)
    hessian = sides.T @ sides
    bounds = [(low, None) for low in least]
    lowest = minimize(lambda x: gradient @ x + x @ hessian @ x / 2, np.zeros(6), bounds=bounds, tol=1e-12)
    assert newton_step(gradient, hessian, least) == pytest.approx(lowest.x, abs=1e-3)


@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("seed", range(3))
def test_a_search_without_derivatives_finds_nothing_lower(seed, n_classes):
    evaluate, lower_bounds = loss_of(seed, n_classes), np.repeat([0.0, -20.0], [4, n_classes])
    best = minimise(evaluate, np.zeros(4 + n_classes), lower_bounds)
    bounds = [(low, 20) for low in lower_bounds]
    further = minimize(lambda x: evaluate(x).loss, best.parameters, method="Nelder-Mead", bounds=bounds)
    assert best.loss < further.fun + 0.05
    assert best.parameters[2] == 0  # exactly, or the term would be kept and penalised


def test_two_copies_of_a_term_share_the_weight_of_one():
    rng = np.random.default_rng(0)
    x = rng.normal(size=2000)
    sample = sample_of([x, x], (rng.random(2000) < expit(x)).astype(int))
    one, two = (
        pool.fit_weights(np.array([[0 * x, x]] * n, np.float32), pool.Pool.empty(sample))[0] for n in (1, 2)
    )
    assert two.sum() == pytest.approx(one[0], abs=1e-3)
