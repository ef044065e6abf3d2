"""Folds that train on the past and score the future."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.metrics import d2_log_loss_score
from sklearn.model_selection import KFold, TimeSeriesSplit
from sklearn.naive_bayes import GaussianNB

import learnq
from learnq import learning_quotient
from learnq._quotient.crossval import set_up

rng = np.random.default_rng(0)
y = (rng.random(300) < np.linspace(0.2, 0.7, 300)).astype(int)
X = pd.DataFrame(rng.normal(y[:, None], 1, (300, 2)), columns=["a", "b"])
day = np.arange(300)


def folds_for(time, groups=None, cv=5):
    return set_up(X, y, cv, groups=groups, time=time).folds


def test_the_losses_are_those_of_the_plain_loop_over_the_past():
    losses, baselines = [], []
    for start in range(100, 300, 40):
        model = GaussianNB().fit(X[:start], y[:start])
        for row in range(start, start + 40):
            losses.append(-model.predict_log_proba(X[row : row + 1])[0, y[row]])
            baselines.append(-np.log(np.mean(y[:start] == y[row])))
    result = learning_quotient(X, y, time=day, estimator=GaussianNB())
    assert result.rows.tolist() == list(range(100, 300))
    assert result.row_losses == approx(losses)
    assert result.q == approx(1 - np.mean(losses) / result.baseline_loss)
    assert result.baseline_loss < np.mean(baselines)  # the label drifts, so the recent past does better


def test_the_whole_past_s_shares_earn_nothing():
    assert -0.1 < learning_quotient(X, y, time=day, estimator=DummyClassifier()).q < 0


DATES = pd.Series(pd.date_range("2023-01-01", periods=300))
SPELLINGS = {
    "dates": DATES,
    "zoned": DATES.dt.tz_localize("UTC"),
    "iso text": DATES.astype(str),
    "day first": DATES.dt.strftime("%d/%m/%Y"),
    "in words": DATES.dt.strftime("%d %b %Y"),
    "months": pd.Series(pd.period_range("1990-01", periods=300, freq="M")).astype(str),
    "quarters": pd.Series(pd.period_range("1940-01", periods=300, freq="Q")).astype(str),
    "ordered": pd.Series(pd.Categorical.from_codes(day, [f"wave {n}" for n in day], ordered=True)),
    "nanoseconds": pd.Series(day + 1_700_000_000 * 10**9),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_shuffled_table_is_put_in_order_however_its_time_is_written(spelling):
    shuffled = X.assign(when=SPELLINGS[spelling], y=y).sample(frac=1, random_state=0)
    found = learning_quotient(shuffled, "y", time="when", estimator=GaussianNB())
    expected = learning_quotient(X, y, time=day, estimator=GaussianNB())
    assert (found.q, found.standard_error) == approx((expected.q, expected.standard_error))


@pytest.mark.parametrize("seed", range(20))
def test_no_fold_sees_its_own_time_or_its_own_groups(seed):
    rng = np.random.default_rng(seed)
    time = rng.integers(0, rng.integers(2, 60), 300)
    groups = [None, rng.integers(0, 30, 300), time // 3 * 9 + rng.integers(0, 9, 300)][seed % 3]
    folds = folds_for(time, groups)
    tested = np.concatenate([test for _, test in folds])
    assert len(set(tested)) == len(tested) > 100
    for train, test in folds:
        assert time[train].max() < time[test].min()
        assert groups is None or not set(groups[train]) & set(groups[test])


def test_a_splitter_sees_the_rows_in_order_and_keeps_equal_times_apart():
    time = np.random.default_rng(1).permutation(day) // 7
    assert all(time[train].max() < time[test].min() for train, test in folds_for(time, cv=TimeSeriesSplit(4)))


def test_the_interval_counts_each_stretch_of_time_once():
    runs = np.repeat(np.random.default_rng(2).random(30) < 0.5, 10)
    columns = X + 3 * np.repeat(np.random.default_rng(3).normal(size=(30, 2)), 10, axis=0)
    in_order = learning_quotient(columns, runs, time=day, estimator=GaussianNB())
    same_folds = learning_quotient(columns, runs, cv=folds_for(day), estimator=GaussianNB())
    assert in_order.standard_error > 2 * same_folds.standard_error
    assert in_order.confidence_interval() == approx(
        stats.t.interval(0.95, 19, in_order.q, in_order.standard_error)
    )


@pytest.mark.parametrize(
    "options, message",
    [
        ({"time": np.zeros(300)}, "same time"),
        ({"time": np.where(day == 7, np.nan, day)}, "missing or unreadable in 1 row"),
        ({"time": np.where(y, "early", "late")}, "is text, such as"),
        ({"time": [f"0{n % 9 + 1}/0{n % 7 + 1}/2024" for n in day]}, "day or the month"),
        ({"time": day[1:]}, "time has 299"),
        ({"time": "a", "groups": "a"}, "cannot be both"),
        ({"time": day, "cv": KFold(3)}, "later than its test rows"),
        ({"time": day, "cv": "loo"}, "trains on the future"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(ValueError, match=message):
        learning_quotient(X, y, **options)


def test_every_study_takes_time():
    options = {"time": day, "estimator": GaussianNB()}
    result = learning_quotient(X, y, **options)
    assert learnq.feature_importance(X, y, **options).attrs["q"] == result.q
    assert learnq.compare_subsets(X, y, [["a", "b"]], **options)["q"].item() == result.q
    assert learnq.select_features(X, y, **options)["q"].max() == approx(result.q)
    assert learnq.permutation_test(X, y, n_permutations=3, **options).statistic == result.q
    assert learnq.check_overtraining(GaussianNB(), X, y, time=day).heldout_loss == result.loss


def test_useless_columns_score_zero_against_a_baseline_that_follows_the_recent_past():
    rng = np.random.default_rng(1)
    label = rng.random(900) < np.where(np.arange(900) < 250, 0.9, 0.1)
    noise, times = rng.normal(size=(900, 2)), np.arange(900)
    assert learning_quotient(noise, label, time=times, estimator=DummyClassifier()).q < -0.3
    assert learning_quotient(noise, label, time=times).q == approx(0, abs=0.02)


def shifted_level(seed=0, n_rows=1200):
    """A column that matters throughout, and a level that jumps before any row is tested."""
    rng = np.random.default_rng(seed)
    return rng, rng.normal(size=(n_rows, 2)), np.where(np.arange(n_rows) < 300, -1.5, 1.5), np.arange(n_rows)


def test_a_jump_in_an_amounts_level_does_not_hide_a_column():
    rng, X, level, times = shifted_level()
    result = learning_quotient(X, level + X[:, 0] + rng.normal(size=len(X)), time=times)
    assert result.q == approx(0.5, abs=0.08)


def test_a_jump_in_a_classs_share_does_not_hide_a_column():
    rng, X, level, times = shifted_level()
    risk = stats.logistic.cdf(level + 1.5 * X[:, 0])
    label = rng.random(len(X)) < risk
    truth = d2_log_loss_score(label[400:], risk[400:])
    assert learning_quotient(X, label, time=times).q == approx(truth, abs=0.06)


def test_useless_columns_score_zero_on_an_amount_that_drifts():
    rng, X, level, times = shifted_level()
    assert learning_quotient(X, level + rng.normal(size=len(X)), time=times).q == approx(0, abs=0.02)


def test_the_correction_is_from_earlier_rows_alone():
    rng, X, level, times = shifted_level()
    amount = level + X[:, 0] + rng.normal(size=len(X))
    last = set_up(X, amount, time=times).folds[-1][1]
    changed = amount.copy()
    changed[last] = rng.permutation(amount[last])  # which leaves the baseline its best length of past
    first, second = (learning_quotient(X, y, time=times).predictions for y in (amount, changed))
    assert first.to_numpy() == approx(second.to_numpy())


def test_in_the_callers_folds_the_default_is_the_public_classifier():
    rng, X, level, times = shifted_level()
    label = rng.random(len(X)) < stats.logistic.cdf(level + 1.5 * X[:, 0])
    by_hand = learnq.KernelBayesClassifier().fit(X[:900], label[:900], time=times[:900])
    result = learning_quotient(X, label, time=times, cv=[(times[:900], times[900:])])
    assert result.probabilities.to_numpy() == approx(by_hand.predict_proba(X[900:]))
