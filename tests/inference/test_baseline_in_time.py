"""With time, the loss to beat comes from the whole past, or from its latest part."""

import numpy as np
from pytest import approx
from sklearn.dummy import DummyRegressor

from learnq._quotient.crossval import set_up
from learnq._quotient.scoring import score

TIME = np.arange(960)


def baseline_of(amounts):
    return score(set_up(np.zeros(960), amounts, time=TIME), DummyRegressor())


def by_loop(amounts, share):
    starts = 320 + (TIME[320:] - 320) // 128 * 128
    return np.array([amounts[round(start * (1 - share)) : start].mean() for start in starts])


def test_it_is_the_best_of_the_plain_loops_over_the_past():
    for slope in [0, 0.002, 0.05]:
        amounts = np.random.default_rng(0).normal(slope * TIME)
        losses = [np.mean((by_loop(amounts, 0.5**k) - amounts[320:]) ** 2) for k in range(7)]
        assert baseline_of(amounts).baseline_loss == approx(min(losses))


def test_a_steady_label_costs_a_model_next_to_nothing():
    qs = [baseline_of(np.random.default_rng(seed).normal(size=960)).q for seed in range(20)]
    assert max(qs) < 1e-12 and np.mean(qs) > -0.003
