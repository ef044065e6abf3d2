"""The interval for the true Q, and what follows from it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsRegressor

from learnq._inference.interval import has_signal, rows_to_size, small_models, true_q_interval
from learnq._quotient.crossval import set_up
from learnq._quotient.heldout import difference
from learnq._quotient.scoring import score
from learnq._tables.prepare import prepare
from tests.benchmarks.inference import SIGNALS, true_q


def interval_of(X, y, estimator, **roles):
    crossval = set_up(X, y, **roles)
    return true_q_interval(crossval, score(crossval, estimator))


@pytest.mark.parametrize(
    "name",
    [
        "one column, 100 rows",
        "a U shape, 200 rows",
        "three classes, 150 rows",
        "a curve and a step, 1,000 rows",
        "groups, 600 rows",
        "survey weights, 400 rows",
    ],
)
def test_it_holds_the_truth_even_if_the_model_learns_nothing(name):
    problem, n = SIGNALS[name]
    truth, highs = true_q(problem), []
    for seed in range(20):
        X, y, _, roles = problem(np.random.default_rng(seed), n)
        low, high = interval_of(X, y, DummyRegressor() if y.dtype == float else DummyClassifier(), **roles)()
        assert low == 0
        highs.append(high)
    assert np.sum(np.array(highs) >= truth) >= 17 and np.median(highs) < truth + 0.15


def test_for_one_line_the_small_model_gives_adjusted_r_squared():
    rng = np.random.default_rng(0)
    flag = rng.random(200) < 0.5
    amount = rng.normal(flag)
    r2 = np.corrcoef(flag, amount)[0, 1] ** 2
    found = small_models(prepare(np.where(flag, "on", "off"), amount), amount.var())
    assert found[0][0] == approx(1 - (1 - r2) * 199 / 198, abs=0.001)


def test_a_groups_own_name_earns_nothing():
    rng, group = np.random.default_rng(0), np.arange(1200) // 20
    label = rng.integers(0, 2, 60)[group]
    names = pd.DataFrame({"who": [f"p{k}" for k in group]})
    assert interval_of(names, label, DummyClassifier(), groups=group)()[1] < 0.15


def test_a_shared_drift_earns_nothing():
    rng, clock = np.random.default_rng(0), np.linspace(0, 1, 2000)
    label = rng.random(2000) < 0.05 + 0.9 * clock
    assert interval_of(rng.normal(clock, 0.05), label, DummyClassifier(), time=np.arange(2000))()[1] < 0.05


def test_counts_give_what_the_rows_would():
    table = pd.DataFrame({"x": list("aabb"), "y": list("pqpq"), "n": [90, 60, 60, 90]})
    rows = table.loc[table.index.repeat(table["n"])].drop(columns="n").reset_index(drop=True)
    counted, written = interval_of(table, "y", None, counts="n"), interval_of(rows, "y", None)
    assert np.array(counted.others) == approx(np.array(written.others), abs=1e-4)


def test_levels_nest_and_survive_pickling():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 2))
    interval = pickle.loads(pickle.dumps(interval_of(x, rng.normal(x[:, 0]) > 0, LogisticRegression())))
    assert 0 < interval(0.99)[0] < interval(0.8)[0] < interval(0.8)[1] < interval(0.99)[1] < 1
    with pytest.raises(ValueError, match=r"pass 0\.95"):
        interval(95)


def test_an_exact_line_has_nothing_left_to_doubt():
    x = np.random.default_rng(0).normal(size=50)
    assert interval_of(x, 2 * x, LinearRegression())() == approx((1, 1))


def test_either_the_test_or_a_model_can_find_a_signal():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 2))
    crossval = set_up(x, rng.normal(2 * np.sign(x[:, 0] * x[:, 1])))
    blind, seeing = score(crossval, LinearRegression()), score(crossval, KNeighborsRegressor())
    assert not has_signal(0.051, [blind])
    assert has_signal(0.05, [blind]) and has_signal(0.9, [blind, seeing])


def test_rows_to_size_follow_the_square_root():
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    heldout = score(set_up(x, rng.normal(0.5 * x), time=np.arange(300)), LinearRegression())
    assert rows_to_size(heldout, (0, 2 * heldout.q)) == 4 * 300
    assert rows_to_size(heldout, (0, 10 * heldout.q)) == 9 * 300
    assert rows_to_size(heldout, (0.6 * heldout.q, 1.4 * heldout.q)) is None


def test_it_never_says_less_than_the_models_own_interval():
    for seed in range(5):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(200, 2))
        crossval = set_up(x, rng.normal(0.3 * seed * x[:, 0]) > 0)
        heldout = score(crossval, LogisticRegression())
        low, high = true_q_interval(crossval, heldout)()
        assert low == max(heldout.interval()[0], 0) and high >= heldout.interval()[1]


def test_labels_that_share_a_group_do_not_blur_a_paired_difference():
    group = np.arange(2000) // 50
    heldout = score(set_up(np.zeros(2000), group % 2, groups=group), DummyClassifier())
    assert difference(heldout, heldout) == approx((0, 0, 0), abs=0.004)
