"""The pool's optimiser against finite differences and SciPy's general ones."""

from functools import partial

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.special import expit

from learnq._kernel_bayes import pool
from learnq._kernel_bayes.newton import descend, newton_step
from learnq._kernel_bayes.sample import Sample


def judge_of(seed, with_doubt, n_classes=3):
    """Four terms: two that overlap, one that points the wrong way, and one of noise."""
    rng = np.random.default_rng(seed)
    true, noise = rng.normal(size=(2, n_classes, 400))
    codes = (2 * true + rng.gumbel(size=true.shape)).argmax(axis=0)
    terms = np.array([true + noise / 5, true, noise - true, noise[::-1]], dtype=np.float32)
    return partial(pool._Guess, Sample.of(list(true), codes, None), terms, with_doubt)


@pytest.mark.parametrize("with_doubt", [False, True])
def test_the_slope_and_the_curvature_match_finite_differences(with_doubt):
    judge, numbers = judge_of(0, with_doubt), np.array([0.5, 0.8, 0.1, 0.2, 0.3, -0.2, 0.1, 1.5])

    def differences(function):
        return (approx_fprime(numbers, function, 0.01) + approx_fprime(numbers, function, -0.01)) / 2

    slope, curvature = judge(numbers).slope_and_curvature()
    curvature[4:7, 4:7] -= 1  # which holds the offsets in place
    assert slope == pytest.approx(differences(lambda x: judge(x).loss), abs=0.02)
    assert curvature == pytest.approx(differences(lambda x: judge(x).slope_and_curvature()[0]), abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_a_step_reaches_the_lowest_allowed_point_of_a_bowl(seed):
    rng = np.random.default_rng(seed)
    sides, slope, least = rng.normal(size=(20, 6)), 10 * rng.normal(size=6), -rng.random(6)
    curvature = sides.T @ sides
    bounds = [(low, None) for low in least]
    lowest = minimize(lambda x: slope @ x + x @ curvature @ x / 2, np.zeros(6), bounds=bounds, tol=1e-12)
    assert newton_step(slope, curvature, least) == pytest.approx(lowest.x, abs=1e-3)


@pytest.mark.parametrize("with_doubt", [False, True])
@pytest.mark.parametrize("n_classes", [2, 5])
@pytest.mark.parametrize("seed", range(3))
def test_a_search_without_derivatives_finds_nothing_lower(seed, n_classes, with_doubt):
    judge, floor = judge_of(seed, with_doubt, n_classes), np.repeat([0.0, -20.0], [4, n_classes + 1])
    best = descend(judge, np.append(np.zeros(4 + n_classes), 4.0), floor)
    bounds = [(low, 20) for low in floor]
    further = minimize(lambda x: judge(x).loss, best.numbers, method="Nelder-Mead", bounds=bounds)
    assert best.loss < further.fun + 0.05
    assert best.numbers[2] == 0  # exactly, or the term would be kept and charged for


def test_two_copies_of_a_term_share_the_weight_of_one():
    rng = np.random.default_rng(0)
    x = rng.normal(size=2000)
    sample = Sample.of([x, x], (rng.random(2000) < expit(x)).astype(int), None)
    one, two = (
        pool.fit_pool(sample, np.array([[0 * x, x]] * n, np.float32), pool.Pool.empty(sample), False)
        for n in (1, 2)
    )
    assert two.weights.sum() == pytest.approx(one.weights[0], abs=1e-3)


def test_the_doubt_stops_at_its_limit():
    rng = np.random.default_rng(0)
    x = rng.normal(size=20_000)
    codes = np.where(rng.random(20_000) < 0.8, rng.integers(0, 2, 20_000), x > 0)
    sample = Sample.of([x, x], codes, None)
    fitted = pool.fit_pool(sample, np.array([[0 * x, x]], np.float32), pool.Pool.empty(sample), True)
    assert fitted.doubt <= pool.MOST_DOUBT + 1e-9
