"""The one sampler."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from learnq._tables.prepare import prepare
from learnq._tables.problem import draw, sample


def test_a_sample_keeps_the_order_and_each_class_s_share_and_follows_its_seed():
    problem = prepare(np.random.default_rng(0).normal(size=1000), np.arange(1000) % 5 == 0)
    first, again, other = (sample(problem, 100, seed) for seed in (0, 0, 1))
    assert np.bincount(first.codes).tolist() == [80, 20] and first.weights is None
    assert first.rows.tolist() == sorted(again.rows) != other.rows.tolist()
    assert sample(problem, 1000, 0) is problem


@pytest.mark.parametrize("seed", range(10))
def test_the_weights_of_a_sample_add_up_to_each_row_s_count(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(1, 10**6, 12) * np.tile([1000, 1], 6)
    problem = prepare(pd.DataFrame({"x": np.arange(12) // 2}), np.arange(12) % 2, counts=counts)
    rows, weights = draw(problem, np.arange(12), 5000, seed)
    assert np.count_nonzero(problem.codes[rows]) == approx(250, abs=1)  # the rare class is kept
    largest = np.tile([counts.sum() / 5000, counts[1::2].sum() / 250], 6)
    assert np.all(np.abs(np.bincount(rows, weights, 12) - counts) <= largest * 1.001)
