"""The study's models, against known truths and against scikit-learn's own."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import d2_log_loss_score, r2_score
from sklearn.neighbors import KNeighborsClassifier

from learnq import learning_quotient
from learnq._models import encoding, estimators, methods, study_models
from learnq._models.estimators import TableClassifier, TableRegressor
from learnq._tables.prepare import prepare

pytestmark = pytest.mark.filterwarnings("error", "ignore::learnq.LearnqWarning")
CLASSIFIERS = [methods.logistic_regression, methods.boosted_trees, methods.extra_trees]


def held_out_q(model, X, y, n_train, **arguments):
    model.fit(X[:n_train], y[:n_train], **{name: values[:n_train] for name, values in arguments.items()})
    if isinstance(model, TableRegressor):
        return r2_score(y[n_train:], model.predict(X[n_train:]))
    return d2_log_loss_score(y[n_train:], model.predict_proba(X[n_train:]))


def stack():
    return TableRegressor(methods.stacking, 0)


@pytest.mark.parametrize("shape, has_forest", [((900, 9), True), ((4500, 9), False), ((200, 1), False)])
def test_a_forest_is_tried_where_it_can_be_afforded(shape, has_forest):
    names = list(study_models(prepare(np.random.default_rng(0).normal(size=shape), np.arange(shape[0]) % 2)))
    assert names[0] == "kernels" and ("extremely randomised trees" in names) == has_forest


@pytest.mark.parametrize("method", CLASSIFIERS[:2])
def test_a_rival_reads_numbers_long_lists_of_categories_and_words(method):
    rng = np.random.default_rng(0)
    x, shop, is_late = rng.normal(size=3000), rng.integers(0, 80, 3000), rng.random(3000) < 0.5
    said = [f"the parcel came {'late' if late else 'early'} to door {rng.integers(900)}" for late in is_late]
    X = pd.DataFrame({"x": np.where(shop == 0, np.nan, x), "shop": pd.Categorical(shop), "said": said})
    risk = expit(1.5 * x + 3 * (shop % 2) - 3 * is_late)  # without any one part, under 0.7 of Q is left
    y = rng.random(3000) < risk
    truth = d2_log_loss_score(y[2000:], risk[2000:])
    with sklearn.config_context(transform_output="pandas"):
        assert held_out_q(TableClassifier(method, 0), X, y, 2000) > 0.75 * truth


@pytest.mark.parametrize("model", [*(TableClassifier(method, 0) for method in CLASSIFIERS), stack()])
def test_inner_folds_keep_a_person_together(model):
    rng = np.random.default_rng(0)
    person = np.arange(1200) // 8
    X, y = (
        rng.normal(size=(150, 5))[person] + 0.01 * rng.normal(size=(1200, 5)),
        rng.integers(0, 2, 150)[person],
    )
    assert held_out_q(model, X, y, 600, groups=person) > -0.1


def test_weights_are_another_way_to_set_the_ridge_penalty():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(50, 3)), np.arange(50) % 2
    weighted = LogisticRegression(tol=1e-9).fit(X, y, np.full(50, 3.0))
    tripled = LogisticRegression(tol=1e-9).fit(np.tile(X, (3, 1)), np.tile(y, 3))
    assert weighted.coef_ == approx(tripled.coef_, abs=1e-5)


@pytest.mark.parametrize("method", CLASSIFIERS)
def test_a_class_of_one_row_and_constant_columns_give_the_prior(method):
    y = np.array([0] * 20 + [1] * 9 + [2])
    posterior = TableClassifier(method, 0).fit(np.ones((30, 2)), y).predict_proba(np.ones((1, 2)))
    assert posterior[0] == approx([20 / 30, 9 / 30, 1 / 30], abs=0.01)


def test_the_stack_finds_a_curve_beside_a_step():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(5000, 10))
    mean = np.sin(1.5 * x[:, 0]) + (x[:, 1] > 0.5)
    y = rng.normal(mean)
    with sklearn.config_context(transform_output="pandas"):
        assert held_out_q(stack(), x, y, 800) > r2_score(y[800:], mean[800:]) - 0.035


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", [lambda x: 3 * x, lambda x: -3 * x, lambda x: 4 * np.log(x)])
def test_a_long_tail_is_followed_as_far_as_the_label_follows_it(seed, shape):
    rng = np.random.default_rng(seed)
    size = rng.lognormal(0, 2, 1000)
    assert held_out_q(stack(), size[:, None], rng.normal(shape(size)), 500) > 0.93


@pytest.mark.parametrize("wild", [999_999, -999, 40, 1.7e308, -np.inf])
@pytest.mark.parametrize("row", [0, -1], ids=["trained on", "tested"])
def test_one_wild_cell_changes_little(wild, row):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 2))
    y = rng.normal(X[:, 0], 0.8)
    clean = held_out_q(TableRegressor(methods.ridge, 0), X, y, 300)
    X[row, 0] = wild
    assert held_out_q(TableRegressor(methods.ridge, 0), X, y, 300) > clean - 0.04


def test_limits_on_inputs_and_rows_keep_the_signal_and_are_noted(monkeypatch):
    monkeypatch.setattr(encoding, "MOST_INPUTS", 3)
    monkeypatch.setattr(estimators, "MOST_ROWS", 150)
    X, model = np.random.default_rng(0).normal(size=(600, 12)), TableRegressor(methods.ridge, 0)
    assert held_out_q(model, X, X[:, 4] - X[:, 9], 200) > 0.99
    assert "inputs" in model.notes_[0] and "150 training rows" in model.notes_[1]


@pytest.mark.parametrize(
    "estimator", [None, KNeighborsClassifier(60), TableClassifier(methods.logistic_regression)]
)
def test_survey_weights_give_the_populations_mean_risk(estimator):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40_000, 2))
    y = rng.random(len(X)) < expit(-4.5 + 1.2 * X[:, 0] + 0.6 * X[:, 1])
    chance = np.clip(0.03 * np.exp(rng.normal(X[:, 0], 0.6)) * np.where(y, 5, 1), 0.003, 1)
    kept = rng.random(len(X)) < chance
    y, weights = y[kept], 1 / chance[kept]
    risk = learning_quotient(X[kept], y, sample_weight=weights, estimator=estimator).probabilities[True]
    assert np.average(risk, weights=weights) == approx(np.average(y, weights=weights), rel=0.1)
