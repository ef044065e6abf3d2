"""Each part of the default estimator against plain loops, refitting, or scikit-learn."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from scipy.special import expit, logsumexp
from scipy.special import softmax as scipy_softmax
from sklearn.linear_model import LogisticRegression

from learnq import textbook
from learnq._kernel_bayes import binned, model, pool
from learnq._kernel_bayes.axes import CategoryAxis, NumberAxis
from learnq._kernel_bayes.binned import GRID, PSEUDO_ROWS, binned_candidate
from learnq._kernel_bayes.joint import _Tuning, joint_candidate
from learnq._kernel_bayes.linear import DISCRIMINANT, _Scatter, linear_candidate
from learnq._kernel_bayes.sample import points
from learnq._kernel_bayes.screen import Screen
from tests.kernel_bayes.samples import sample_of


def make_sample(seed=0, n_rows=90, grouped=False):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(3, n_rows))
    codes = (x[0] * x[1] > 0).astype(int) + (x[2] > 0.8)
    x[2, :7] = np.nan
    groups = np.arange(n_rows) // 3 if grouped else None
    return sample_of([*x, rng.integers(0, 3, n_rows)], codes, groups)


def prior_scores(sample):
    return np.broadcast_to(np.log(sample.prior), sample.one_hot.shape)


def plain_kernel(sample, column, n_bins, bandwidth, i, k):
    axis, into = sample.merged(column, n_bins)
    bins = into[sample.bins[column]]
    if isinstance(axis, CategoryAxis):
        return textbook.category_kernel(bins[i], bins[k], bandwidth**2 / 4 / 3)
    missing = len(axis.counts) - 1
    if missing in (bins[i], bins[k]):
        return float(bins[i] == bins[k])
    apart = (axis.places["halfway"][bins[i]] - axis.places["halfway"][bins[k]]) / bandwidth
    return textbook.gaussian_kernel(apart) / textbook.gaussian_kernel(0)


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("columns", [(0,), (2,), (3,), (0, 1), (2, 3), (0, 1, 3)])
def test_a_binned_term_is_equation_13_2(columns, grouped, monkeypatch):
    monkeypatch.setattr(binned, "STRONG_GAIN", np.inf)
    sample = make_sample(grouped=grouped)
    expected = np.random.default_rng(1).dirichlet([2, 2, 2], 90).T.astype(np.float32)
    found = binned_candidate(sample, columns, expected)
    on_all_rows = found.term.log_ratio(sample.bins)
    for i in (0, 11, 50):
        settings = GRID[len(columns)], found.term.bandwidth
        kernels = np.array(
            [np.prod([plain_kernel(sample, j, *settings, i, k) for j in columns]) for k in range(90)]
        )
        hidden = next(block for block in sample.blocks if block[i]) if grouped else np.arange(90) == i
        for c in range(3):
            # Without a block, the expected counts are scaled to the class's total in the other rows.
            scale = (
                (sample.one_hot[c, ~hidden].sum() + 1) / (expected[c, ~hidden].sum() + 1) if grouped else 1
            )
            for ours, seen, by in ((on_all_rows, kernels, 1), (found.left_out, kernels * ~hidden, scale)):
                plain = textbook.observed_over_expected(
                    seen, sample.one_hot[c], by * expected[c], PSEUDO_ROWS
                )
                assert np.exp(ours[c, i]) == pytest.approx(plain, rel=1e-4)


@pytest.mark.parametrize("column", range(3))
def test_counting_alike_rows_gives_the_same_single_term(column):
    rng = np.random.default_rng(0)
    x = np.where(rng.random(600) < 0.1, np.nan, rng.normal(size=600))
    levels = rng.geometric(0.02, 600)  # some have one row
    codes = (x > 0.3) + (levels % 2) * (rng.random(600) < 0.5)
    columns = [x, levels, rng.normal(size=600).round()]
    counted, whole = sample_of([columns[column]], codes), sample_of(columns, codes)
    assert len(counted.codes) < 600
    quick, plain = binned_candidate(counted, (0,)), binned_candidate(whole, (column,))
    for ours, theirs in zip([quick, *quick.siblings], [plain, *plain.siblings], strict=True):
        assert ours.gain == pytest.approx(theirs.gain, abs=0.01)
        assert ours.term.table == pytest.approx(theirs.term.table, abs=1e-4)


@pytest.mark.parametrize("n_columns", [4, 60])
def test_the_discriminant_leaves_one_out_exactly(n_columns):
    rng = np.random.default_rng(0)
    codes = np.arange(30) % 3
    x, one_hot = rng.normal(size=(30, n_columns)) + codes[:, None], np.eye(3)[codes].T
    quick = _Scatter(x, one_hot).leave_one_out(codes, 3.0)
    for i in range(30):
        rest = np.arange(30) != i
        means = np.array([x[rest & (codes == c)].mean(axis=0) for c in range(3)])
        residuals = (x - means[codes])[rest]
        inverse = np.linalg.inv((residuals.T @ residuals + 3 * np.eye(n_columns)) / 33)
        refitted = -(cdist(x[[i]], means, "mahalanobis", VI=inverse)[0] ** 2) / 2
        assert quick[:, i] == pytest.approx(refitted)


def test_the_discriminant_is_the_limit_of_a_wide_kernel_density():
    sample = make_sample()
    term = linear_candidate(sample, [0, 1, 2, 3], DISCRIMINANT, "rank", [3.0]).term
    x, codes, bandwidth = points(term.tables, sample.bins), sample.codes, 1000
    residuals = x - np.array([x[codes == c].mean(axis=0) for c in range(3)])[codes]
    covariance = (residuals.T @ residuals + 3 * np.eye(x.shape[1])) / (90 + 3)
    squares = cdist(x, x, "mahalanobis", VI=np.linalg.inv(covariance)) ** 2
    log_densities = np.array([logsumexp(-squares[codes == c] / (2 * bandwidth**2), axis=0) for c in range(3)])
    difference = bandwidth**2 * log_densities - term.log_ratio(sample.bins)
    # They may differ by a constant for each class and one for each row, which the pool absorbs.
    difference -= difference.mean(axis=0)
    assert difference - difference.mean(axis=1, keepdims=True) == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("grouped", [False, True])
def test_the_joint_term_is_equation_13_2(grouped):
    sample = make_sample(n_rows=300, grouped=grouped)
    found = joint_candidate(sample, [0, 1, 2, 3], prior_scores(sample))
    x = points(found.term.tables, sample.bins)
    groups = sample.groups if grouped else np.arange(300)
    for i in (0, 140, 299):
        kernels = np.exp(-cdist(x[[i]], x, "sqeuclidean")[0] / 2) * (groups != groups[i])
        for c in range(3):
            expected, pseudo_rows = [sample.prior[c, 0]] * 300, found.term.pseudo_rows
            plain = textbook.observed_over_expected(kernels, sample.one_hot[c], expected, pseudo_rows)
            assert np.exp(found.left_out[c, i]) == pytest.approx(plain, rel=1e-3)


def test_the_joint_kernel_smooths_a_useless_column_away():
    sample = make_sample(n_rows=600)
    tables = joint_candidate(sample, [0, 1, 2, 3], prior_scores(sample)).term.tables
    spans = {j: np.ptp(table) for j, table in tables.items()}  # in bandwidths
    assert spans.get(3, 0) < 0.5 < 5 < min(spans[0], spans[1])


def test_the_joint_gradient_matches_finite_differences():
    sample = make_sample()
    scores = prior_scores(sample) + np.random.default_rng(0).normal(size=(3, 90)).astype(np.float32)
    tuning, parameters = _Tuning(sample, [0, 1, 2, 3], scores), np.array([1, 0.7, 0.4, 0.3, 1.2, 0.5, -0.5])
    batch = slice(20, 80)
    ahead, behind = (approx_fprime(parameters, lambda g: tuning.gain(g, batch)[0], h) for h in (0.01, -0.01))
    assert tuning.gain(parameters, batch)[1] == pytest.approx((ahead + behind) / 2, abs=0.0005)


def test_pooling_two_classes_is_logistic_regression_with_no_negative_weights(monkeypatch):
    monkeypatch.setattr(pool, "L1_PENALTY", 0.0)
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3, 2000))
    codes = (rng.random(2000) < expit(x[0] + 0.5 * x[1] - x[2] - 1)).astype(int)
    log_ratios = np.stack([0 * x, x], axis=1).astype(np.float32)
    sample = sample_of(list(x), codes)
    weights, offsets, _ = pool.fit_weights(log_ratios, pool.Pool.empty(sample))
    logistic = LogisticRegression().fit(x[:2].T, codes, np.full(2000, 1e6))  # weights swamp the penalty
    assert weights == pytest.approx([*logistic.coef_[0], 0], abs=0.01)
    plain = textbook.pooled_posterior(scipy_softmax(offsets), np.exp(log_ratios[:, :, 0]), weights)
    assert pool.softmax(pool._scores(weights, offsets, log_ratios))[:, 0] == pytest.approx(plain, abs=1e-5)


def test_the_prior_weight_finds_the_share_of_random_labels():
    rng = np.random.default_rng(0)
    x = rng.normal(size=4000)
    codes = np.where(rng.random(4000) < 0.2, rng.integers(0, 2, 4000), x > 0)
    scores = np.array([0 * x, 20 * np.sign(x)], dtype=np.float32)
    assert model.fit_prior_weight(sample_of([x, x], codes), scores) == pytest.approx(0.2, abs=0.03)


def test_the_screen_ranks_the_interacting_pair_first():
    x = np.random.default_rng(0).normal(size=(30, 500))
    sample = sample_of(list(x), (x[4] * x[17] > 0).astype(int))
    _, (pairs, _), *_ = Screen(sample, list(range(30))).families(np.exp(prior_scores(sample)))
    assert pairs[0] == (4, 17)


@pytest.mark.parametrize("seed", range(10))
def test_bins_keep_order_and_count_every_row(seed):
    rng = np.random.default_rng(seed)
    x = rng.standard_cauchy(rng.integers(2, 3000)).round(rng.integers(0, 4))
    x[rng.random(len(x)) < 0.05] = rng.choice([np.nan, np.inf, -np.inf])
    axis = NumberAxis.fit(x)
    bins = axis.bins(x)
    assert np.bincount(bins, minlength=len(axis.counts)).tolist() == axis.counts.tolist()
    assert np.all(np.diff(bins[np.argsort(x)]) >= 0)
    coarse, into = axis.merged(8)
    assert into[bins].tolist() == coarse.bins(x).tolist()
