"""Interlude A's plain loops against SciPy and scikit-learn."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB

from learnq import textbook


def with_penalty(alpha, rows, labels):
    """Weighting every row by 1 / alpha sets the penalty's strength in any version of scikit-learn."""
    return LogisticRegression(tol=1e-10).fit(rows, labels, sample_weight=np.full(len(labels), 1 / alpha))


@pytest.fixture(params=range(3))
def table(request):
    rng = np.random.default_rng(request.param)
    labels = (np.arange(40) < 15).astype(int)
    return rng.normal(labels[:, None] * [1, -0.5]), labels


def loss_of(parameters, rows, labels):
    """The loss of an intercept followed by its coefficients."""
    scores = parameters[0] + rows @ parameters[1:]
    return -special.log_expit(np.where(labels == 1, scores, -scores)).mean()


@pytest.mark.parametrize("probability", [1e-300, 0.05, 0.5, 0.9, 1 - 1e-12])
def test_log_odds(probability):
    assert textbook.log_odds(probability) == approx(special.logit(probability))


@pytest.mark.parametrize("score", [-1000, -40, -1.5, 0, 0.3, 40, 1000])
def test_the_logistic_function_holds_far_from_zero(score):
    assert textbook.logistic(score) == approx(special.expit(score), rel=1e-12, abs=0)


def test_naive_bayes_adds_log_ratios(table):
    rows, labels = table
    model = GaussianNB(var_smoothing=0).fit(rows, labels)
    densities = stats.norm.pdf(rows[0], model.theta_, np.sqrt(model.var_))
    score = textbook.naive_log_odds(labels.mean(), densities[1] / densities[0])
    assert special.expit(score) == approx(model.predict_proba(rows[:1])[0, 1])


def test_gaussians_of_equal_spread_give_a_line():
    x = np.linspace(-5, 9, 8)
    intercept, slope = textbook.gaussian_line(0.2, mean_1=3, mean_0=-1, spread=1.7)
    odds = 0.2 * stats.norm.pdf(x, 3, 1.7) / (0.8 * stats.norm.pdf(x, -1, 1.7))
    assert intercept + slope * x == approx(np.log(odds))


def test_logistic_posterior(table):
    rows, labels = table
    model = LogisticRegression().fit(rows, labels)
    plain = [textbook.logistic_posterior(row, model.intercept_[0], model.coef_[0]) for row in rows]
    assert plain == approx(model.predict_proba(rows)[:, 1])


def test_a_step_goes_against_the_numerical_gradient(table):
    start = np.array([0.3, -1, 2])
    gradient = optimize.approx_fprime(start, loss_of, 1e-7, *table)
    intercept, coefficients = textbook.gradient_step(*table, start[0], start[1:], rate=0.5)
    assert [intercept, *coefficients] == approx(start - 0.5 * gradient, abs=1e-5)
    assert start.tolist() == [0.3, -1, 2]


def test_many_steps_reach_the_unpenalised_fit(table):
    line = 0.0, [0.0, 0.0]
    for _ in range(300):
        line = textbook.gradient_step(*table, *line, rate=2)
    model = with_penalty(1e-9, *table)
    assert [line[0], *line[1]] == approx([*model.intercept_, *model.coef_[0]], abs=1e-4)


@pytest.mark.parametrize("alpha", [20, 0.3])
def test_scikit_learn_minimises_the_penalised_loss(table, alpha):
    def penalised(parameters):
        return textbook.penalised_loss(loss_of(parameters, *table), 40, parameters[1:], alpha=alpha)

    model = with_penalty(alpha, *table)
    fitted = np.append(model.intercept_, model.coef_)
    assert optimize.minimize(penalised, np.zeros(3)).x == approx(fitted, abs=1e-4)
    assert loss_of(fitted, *table) == approx(log_loss(table[1], model.predict_proba(table[0])))


def test_stacking_is_logistic_regression_on_log_ratios(table):
    log_ratios, labels = table
    model = LogisticRegression().fit(log_ratios, labels)
    score = textbook.stacked_log_odds(model.intercept_[0], model.coef_[0], np.exp(log_ratios[0]))
    assert score == approx(model.decision_function(log_ratios)[0])
