"""Each plain loop against something written by someone else."""

import inspect
import math
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, special, stats
from sklearn import metrics
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KernelDensity

from learnq import textbook


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def answers(rng):
    """Labels of three classes, the same labels one-hot, and some posteriors."""
    labels = rng.permutation(np.repeat([0, 1, 2], [5, 10, 15]))
    return labels, np.eye(3, dtype=int)[labels], rng.dirichlet([2, 2, 2], 30)


def test_every_equation_has_a_test_in_this_folder():
    source = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    names = [name for name, _ in inspect.getmembers(textbook, inspect.isfunction)]
    assert [name for name in names if f"textbook.{name}(" not in source] == []


def test_bayes_theorem_agrees_with_listing_two_dice():
    throws = [(a, b) for a in range(1, 7) for b in range(1, 7)]
    high = [(a, b) for a, b in throws if a + b >= 10]
    six_first = F(sum(a == 6 for a, _ in high), len(high))
    assert textbook.conditional_probability(F(3, 36), F(len(high), 36)) == six_first
    evidence = textbook.evidence([F(1, 6), F(5, 6)], [F(3, 6), F(3, 30)])
    assert evidence == F(len(high), 36)
    assert textbook.bayes_theorem(F(1, 6), F(3, 6), evidence) == six_first


def test_scores_of_a_classifier(rng):
    labels, scores = rng.integers(0, 2, 60), rng.random(60).round(1)
    assert textbook.accuracy(labels, scores > 0.5) == approx(metrics.accuracy_score(labels, scores > 0.5))
    assert textbook.auc(labels, scores) == approx(metrics.roc_auc_score(labels, scores))
    for false_rate, true_rate, threshold in zip(*metrics.roc_curve(labels, scores), strict=True):
        assert textbook.roc_point(labels, scores, threshold) == approx((false_rate, true_rate))


def test_naive_bayes_for_categories(rng):
    X, y = rng.integers(0, 3, (50, 2)), rng.integers(0, 2, 50)
    scores = []
    for c in (0, 1):
        rows = X[y == c]
        shares = [textbook.smoothed_likelihood(n, len(rows), 3, 0.5) for n in (rows == X[0]).sum(axis=0)]
        scores.append(textbook.naive_score(len(rows) / 50, shares))
    assert textbook.normalise(scores) == approx(CategoricalNB(alpha=0.5).fit(X, y).predict_proba(X[:1])[0])


def test_naive_bayes_for_counts(rng):
    X, y = rng.poisson(2, (40, 4)), np.arange(40) < 10
    model = MultinomialNB().fit(X, y)
    score = textbook.multinomial_score(0.25, np.exp(model.feature_log_prob_[1]), X[0])
    assert math.log(score) == approx(model.predict_joint_log_proba(X[:1])[0, 1])


def test_gaussian(rng):
    values = rng.normal(3, 2, 25)
    assert textbook.mean_and_deviation(values) == approx(stats.norm.fit(values))
    assert textbook.gaussian_density(values[0], 3, 2) == approx(stats.norm.pdf(values[0], 3, 2))
    assert textbook.gaussian_kernel(values[1]) == approx(stats.norm.pdf(values[1]))


def test_copies_of_a_column(rng):
    y = np.arange(40) < 12
    x = rng.normal(y, 1)[:, None]
    once = GaussianNB().fit(x, y).predict_proba(x[:1])[0]
    thrice = GaussianNB().fit(np.tile(x, 3), y).predict_proba(np.tile(x[:1], 3))[0, 1]
    assert textbook.posterior_with_copies(0.3, once[1] / once[0] * 0.7 / 0.3, 3) == approx(thrice)


def test_kernel_densities(rng):
    data = rng.normal(size=(20, 2))
    column = data[:, 0]
    expected = stats.gaussian_kde(column, 0.4 / column.std(ddof=1))(0.3)[0]
    assert textbook.kde_1d(0.3, column, 0.4) == approx(expected)
    bump = stats.multivariate_normal([0.1, -0.2], np.diag([0.5, 2.0]) ** 2)
    assert textbook.kde([0.1, -0.2], data, [0.5, 2.0]) == approx(bump.pdf(data).mean())


def test_the_kernel_needs_its_half():
    assert integrate.quad(textbook.gaussian_kernel, -12, 12)[0] == approx(1)
    without_half = integrate.quad(lambda u: textbook.gaussian_kernel(u * math.sqrt(2)), -12, 12)[0]
    assert round(without_half, 3) == 0.707


@pytest.mark.parametrize("n_columns", [1, 2, 5])
def test_bandwidth_rules(n_columns):
    data = np.random.default_rng(0).normal(size=(n_columns, 70))
    assert textbook.scott_bandwidth(3, 70, n_columns) == approx(3 * stats.gaussian_kde(data).factor)
    factor = stats.gaussian_kde(data, "silverman").factor
    assert textbook.silverman_bandwidth(3, 70, n_columns) == approx(3 * factor)


def test_scotts_rule_for_the_two_churn_classes():
    assert [round(textbook.scott_bandwidth(s, n), 2) for s, n in [(10, 400), (15, 600)]] == [3.02, 4.17]
    assert [round(textbook.scott_bandwidth(1, n), 2) for n in (400, 600)] == [0.30, 0.28]


def test_leave_one_out_likelihood(rng):
    x = rng.normal(size=(12, 1))
    logs = [KernelDensity(bandwidth=0.7).fit(np.delete(x, i, 0)).score(x[[i]]) for i in range(12)]
    assert textbook.leave_one_out_likelihood(x[:, 0], 0.7) == approx(np.mean(logs))
    assert textbook.leave_one_out_likelihood([0, 1000], 1) == -math.inf


def test_losses(answers):
    labels, one_hot, posteriors = answers
    priors = textbook.class_priors(one_hot)
    assert priors == approx([1 / 6, 1 / 3, 1 / 2])
    loss, baseline = textbook.cross_entropy(one_hot, posteriors), textbook.entropy(priors)
    assert loss == approx(metrics.log_loss(labels, posteriors))
    assert baseline == approx(stats.entropy(priors))
    chance = stats.multinomial.logpmf(one_hot, 1, posteriors).sum()
    assert math.log(textbook.probability_of_labels(one_hot, posteriors)) == approx(chance)
    assert textbook.learning_quotient(baseline, loss) == approx(metrics.d2_log_loss_score(labels, posteriors))


def test_losses_at_their_extremes():
    assert round(textbook.entropy([0.4, 0.6]), 5) == 0.67301
    assert textbook.entropy([0, 1]) == textbook.cross_entropy([[1, 0]], [[1, 0]]) == 0
    assert textbook.cross_entropy([[1, 0]], [[0, 1]]) == math.inf


def test_kde_posterior(rng):
    classes = [rng.normal(size=(5, 1)), rng.normal(1, 1, (11, 1))]
    sums = np.array([stats.norm.pdf(0.2, rows, 0.6).sum() for rows in classes])
    assert textbook.kde_posterior([0.2], classes, [0.6]) == approx(sums / sums.sum())


def test_the_loss_splits_in_two(answers):
    labels, one_hot, densities = answers
    joint = densities * one_hot.mean(axis=0)
    baseline, ratio = textbook.split_loss(one_hot, densities)
    assert baseline == approx(stats.entropy([1, 2, 3]))
    assert baseline - ratio == approx(metrics.log_loss(labels, joint / joint.sum(axis=1, keepdims=True)))


def test_the_single_formula_is_scikit_learns_d2(rng):
    labels = np.repeat([0, 1, 2], [5, 10, 15])
    densities = rng.uniform(0.1, 2, (30, 3))
    joint = densities * [1, 2, 3]
    expected = metrics.d2_log_loss_score(labels, joint / joint.sum(axis=1, keepdims=True))
    assert textbook.quotient_from_densities(np.eye(3, dtype=int)[labels], densities) == approx(expected)


def test_mutual_information(rng):
    counts = rng.integers(0, 6, (4, 3))
    assert textbook.mutual_information(counts) == approx(
        metrics.mutual_info_score(None, None, contingency=counts)
    )


def test_the_category_kernel_is_a_gaussian_on_one_hot_columns():
    one_hot = np.eye(3)
    for level in range(3):
        gaussian = metrics.pairwise.rbf_kernel(one_hot[[0]], one_hot[[level]], gamma=1).item()
        assert textbook.category_kernel(0, level, math.exp(-2)) == approx(gaussian)


def test_observed_over_expected_is_a_local_share_over_the_prior(rng):
    kernels, flags = rng.random(30), rng.integers(0, 2, 30)
    share = np.average(flags, weights=kernels)
    assert textbook.observed_over_expected(kernels, flags, [0.4] * 30, 0) == approx(share / 0.4)
    assert textbook.observed_over_expected([0] * 30, flags, [0.4] * 30, 2) == 1


def test_pooling_is_a_softmax(rng):
    priors, ratios, weights = rng.dirichlet([3] * 3), rng.lognormal(size=(4, 3)), rng.random(4)
    expected = special.softmax(np.log(priors) + weights @ np.log(ratios))
    assert textbook.pooled_posterior(priors, ratios, weights) == approx(expected)


@pytest.mark.parametrize("gain", [-50, 0, 3.8, 50])
def test_the_probability_of_a_signal_is_bayes_theorem(gain):
    real, chance = 0.5 / 190 * math.exp(gain), 0.5
    assert textbook.probability_of_signal(gain, 190) == approx(real / (real + chance))


def test_mixing_with_the_prior_is_a_weighted_mean():
    assert textbook.mixed_with_prior(0.9, 0.4, 0.14) == approx(np.average([0.9, 0.4], weights=[86, 14]))


def test_standard_error_agrees_with_the_jackknife(rng):
    baselines = rng.choice([0.4, 1.1], 500)
    losses = baselines * rng.exponential(0.7, 500)
    left_out = 1 - (losses.sum() - losses) / (baselines.sum() - baselines)
    assert textbook.standard_error(losses, baselines) == approx(left_out.std() * math.sqrt(499), rel=0.005)


def test_p_value(rng):
    shuffled = rng.normal(size=19).round(1)
    rank = stats.rankdata(-np.append(shuffled, shuffled[0]), "max")[-1]
    assert textbook.p_value(shuffled[0], shuffled) == rank / 20


def test_unique_quotient(answers, rng):
    labels, _, with_it = answers
    both = with_it, rng.dirichlet([1, 1, 1], 30)
    first, second = (metrics.d2_log_loss_score(labels, p) for p in both)
    losses = [metrics.log_loss(labels, p) for p in both]
    assert textbook.unique_quotient(stats.entropy([1, 2, 3]), *losses) == approx(first - second)
