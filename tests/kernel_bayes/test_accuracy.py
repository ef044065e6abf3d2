"""The default estimator against truths that are known. tests/benchmarks does this at length."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import d2_log_loss_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from learnq import KernelBayesClassifier, datasets, learning_quotient
from learnq._quotient.baseline import recent_rows
from learnq._quotient.crossval import set_up
from tests.benchmarks.problems import PROBLEMS, draw


@pytest.mark.parametrize(
    "name, shortfall",
    [
        ("trend in 12 correlated", 0.03),
        ("one step", 0.04),
        ("product of two", 0.04),
        ("informative missing values", 0.03),
    ],
)
def test_it_comes_close_to_the_truth_from_below(name, shortfall):
    X, y, truth = draw(PROBLEMS[name], 1500, seed=7)
    assert -shortfall < learning_quotient(X, y).q - truth < 0.01


@pytest.mark.parametrize("shape", [(60, 5), (200, 20), (80, 600)])
def test_noise_scores_nothing(shape):
    rng = np.random.default_rng(0)
    assert learning_quotient(rng.normal(size=shape), np.arange(shape[0]) % 2).q == pytest.approx(0, abs=0.02)


def test_the_folds_shortcut_equals_the_public_classifier():
    table = datasets.make_subscribers(n_rows=500)
    X, y = table.drop(columns="outcome"), table["outcome"]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    posterior = cross_val_predict(KernelBayesClassifier(), X, y, cv=folds, method="predict_proba")
    assert learning_quotient(X, y).q == pytest.approx(d2_log_loss_score(y, posterior), abs=0.002)


def test_no_test_label_reaches_the_fit():
    table = datasets.make_xor(n_rows=400)
    split = [(np.arange(300), np.arange(300, 400))]
    flipped = table.assign(label=np.where(table.index >= 300, 1 - table["label"], table["label"]))
    first, second = (learning_quotient(t, "label", cv=split).row_losses for t in (table, flipped))
    assert np.exp(-first) + np.exp(-second) == pytest.approx(1)


def test_a_subsample_keeps_a_rare_class_and_the_true_prior():
    rng = np.random.default_rng(0)
    y = np.arange(40_000) < 200
    x = rng.normal(2.0 * y)
    model = KernelBayesClassifier(max_rows=2000).fit(x, y)
    assert model.predict_proba(x)[:, 1].mean() == pytest.approx(0.005, rel=0.15)
    truth = d2_log_loss_score(y, 1 / (1 + 199 * np.exp(2 - 2 * x)))
    result = learning_quotient(x, y, estimator=KernelBayesClassifier(max_rows=2000))
    assert result.q == pytest.approx(truth, abs=0.03)
    assert "subsample" in result.notes[0] and len(result.row_losses) == 40_000


def test_near_copies_within_groups_do_not_make_it_overconfident():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(120), 6)
    X = rng.normal(size=(120, 4))[groups] + rng.normal(scale=0.02, size=(720, 4))
    assert learning_quotient(X, rng.integers(0, 2, 120)[groups], groups=groups).q == pytest.approx(
        0, abs=0.03
    )


def test_a_fitted_model_survives_pickling_and_odd_new_rows():
    table = datasets.make_subscribers(n_rows=600)
    model = KernelBayesClassifier().fit(table, "outcome")
    odd = table.head(4).assign(activity=[np.inf, -1e308, np.nan, 50], plan=["new", None, "monthly", "yearly"])
    posterior = pickle.loads(pickle.dumps(model)).predict_proba(odd)
    assert np.array_equal(posterior, model.predict_proba(odd))
    assert posterior.min() > 0 and posterior.sum(axis=1) == pytest.approx(1)
    assert posterior[0, 0] < posterior[1, 0]  # the most active subscriber churns less than the least


def test_with_nothing_to_learn_it_answers_the_prior():
    model = KernelBayesClassifier().fit(pd.DataFrame({"same": [1.0] * 40}), [0] * 30 + [1] * 10)
    assert model.terms_.empty
    assert model.predict_proba(pd.DataFrame({"same": [7.0]}))[0] == pytest.approx([0.75, 0.25])


def test_a_few_large_groups_do_not_hide_a_strong_column():
    rng = np.random.default_rng(0)
    groups = rng.choice(25, 1500, p=rng.dirichlet(np.ones(25)))
    x = rng.normal(size=25)[groups] + rng.normal(scale=0.3, size=1500)
    posterior = 1 / (1 + np.exp(-3 * x))
    y = rng.random(1500) < posterior
    assert learning_quotient(x, y, groups=groups).q == pytest.approx(
        d2_log_loss_score(y, posterior), abs=0.06
    )


def test_the_classifier_uses_time_as_the_folds_do():
    """The label and a useless column both drift, so neighbours in time predict each other and no more."""
    rng = np.random.default_rng(0)
    day = np.arange(600)
    X = pd.DataFrame({"drifting": np.repeat(rng.normal(size=20), 30), "useful": rng.normal(size=600)})
    y = X["useful"].to_numpy() + 2 * np.repeat(rng.normal(size=20), 30) > 0
    past, future = set_up(X, y, 4, time=day).folds[-1]

    def losses(**time):
        model = KernelBayesClassifier().fit(X.iloc[past], y[past], **time)
        return -model.predict_log_proba(X.iloc[future])[np.arange(len(future)), y[future].astype(int)]

    # The folds' intercept correction adds one constant to every row's log odds.
    in_folds = np.log(learning_quotient(X, y, time=day, cv=4).probabilities.loc[future].to_numpy())
    alone = KernelBayesClassifier().fit(X.iloc[past], y[past], time=past).predict_log_proba(X.iloc[future])
    shift = np.diff(in_folds - alone)
    assert np.ptp(shift) < 1e-6
    # That constant is the log of the latest rows' observed odds over their expected odds.
    crossval = set_up(X, y, 4, time=day)
    recent = recent_rows(crossval.problem, crossval.folds, future)
    model = KernelBayesClassifier().fit(X.iloc[past], y[past], time=past)
    observed, expected = np.bincount(y[recent], minlength=2), model.predict_proba(X.iloc[recent]).sum(axis=0)
    assert abs(shift.mean() - np.diff(np.log(observed.clip(0.5) / expected.clip(0.5)))[0]) < 1e-6
    assert losses(time=past).mean() < losses().mean() - 0.05


def test_terms_name_their_methods():
    X, y, _ = draw(PROBLEMS["trend in 12 correlated"], 500, seed=0)
    model = KernelBayesClassifier().fit(X, y)
    linear = model.terms_.query("kind == 'linear'")["method"]
    assert len(linear) and set(linear) <= {"linear discriminant", "ridge logistic regression"}
    assert 0 < model.prior_weight_ < 0.2
