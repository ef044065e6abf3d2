import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import d2_log_loss_score

from learnq import assess, datasets
from learnq._quotient.crossval import set_up
from learnq._study import models


def test_kernels_and_trees_is_the_mean_of_their_probabilities():
    table = datasets.make_churn(n_rows=200)
    found = models.estimate(set_up(table, "outcome"))
    mean = (found["kernels"].predicted + found["boosted trees"].predicted) / 2
    assert found["kernels and trees"].q == approx(d2_log_loss_score(table["outcome"], mean))


@pytest.mark.parametrize(
    "roles, sizes",
    [
        ({}, [240, 480]),
        ({"groups": np.arange(600) // 10}, [240, 480]),
        ({"time": np.arange(600)}, [260, 520]),
    ],
)
def test_the_trend_compares_half_of_the_training_rows_with_all(roles, sizes):
    study = assess(datasets.make_churn("separated", n_rows=600), "outcome", **roles)
    assert study.growth.index.tolist() == sizes and study.growth["q"].iloc[-1] == study.q
