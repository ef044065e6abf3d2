"""The three ways to add up kernels: directly, by tiles of a matrix product, and by a series."""

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, special, stats

from learnq import textbook
from learnq._bayes import fast_sums
from learnq._bayes.kernels import KERNELS, direct_log_sums, log_kernel_sums


def exact(queries, data):
    return special.logsumexp(stats.norm.logpdf(queries[:, None] - data).sum(axis=2), axis=1)


@pytest.mark.parametrize("name", KERNELS)
def test_area_and_standard_deviation_are_one(name):
    kernel, corners = KERNELS[name], np.outer([-1, 1], np.sqrt([0, 3, 5, 6])).ravel()
    moments = [
        integrate.quad(lambda u, k=k: u**k * kernel.pdf(u), -9, 9, points=corners)[0] for k in range(3)
    ]
    assert moments == approx([1, 0, 1], abs=1e-9)


@pytest.mark.parametrize("name", KERNELS)
def test_draws_follow_the_density(name):
    grid = np.linspace(-6, 6, 6001)
    below = integrate.cumulative_trapezoid(KERNELS[name].pdf(grid), grid, initial=0)
    draws = KERNELS[name].rvs(20_000, np.random.default_rng(0))
    assert stats.kstest(draws, lambda u: np.interp(u, grid, below)).statistic < 0.012


@pytest.mark.parametrize("path, n_columns", [("_tiled_sums", 1), ("_tiled_sums", 4), ("_series_sums", 1)])
def test_fast_paths_agree_with_the_plain_loop(path, n_columns):
    rng = np.random.default_rng(1)
    data, queries = rng.normal(0, 3, (1100, n_columns)), rng.normal(0, 2, (140, n_columns))  # ragged tiles
    sums, trusted = getattr(fast_sums, path)(queries, data)
    assert trusted.all()
    for row in (0, 127, 139):
        plain = textbook.kde(queries[row], data, [1] * n_columns) * 1100 * (2 * np.pi) ** (n_columns / 2)
        assert sums[row] == approx(plain, rel=1e-11)


def test_the_direct_path_agrees_with_the_plain_loop():
    x = np.random.default_rng(2).normal(size=(30, 1))
    left_out = direct_log_sums(x, x, "gaussian", groups=(np.arange(30), np.arange(30))) - np.log(29)
    assert left_out.mean() == approx(textbook.leave_one_out_likelihood(x[:, 0], 1))
    assert np.exp(direct_log_sums(x[:1], x, "gaussian")[0]) == approx(30 * textbook.kde(x[0], x, [1]))


@pytest.mark.parametrize("n_columns", [1, 2, 40])
@pytest.mark.parametrize("shape", ["tight", "wide", "heavy tails", "distant clusters", "ties", "outlier"])
def test_any_shape_of_data_near_and_far(shape, n_columns):
    rng = np.random.default_rng(3)
    z = rng.normal(size=(300, n_columns))
    data = {
        "tight": z / 1000,
        "wide": z * 300,
        "heavy tails": rng.standard_cauchy(z.shape),
        "distant clusters": z + 1e7 * (np.arange(300) % 3)[:, None],
        "ties": np.round(z * 4) / 2,
        "outlier": np.vstack([z[1:], z[:1] + 1e13]),
    }[shape]
    steps = np.geomspace(0.01, 1e6, 100)[:, None]
    queries = np.vstack([data[-100:] + 0.3, data.max(axis=0) + steps, data.min(axis=0) - steps])
    assert log_kernel_sums(queries, data) == approx(exact(queries, data), rel=1e-9, abs=1e-8)


def test_the_series_is_right_across_its_blocks():
    rng = np.random.default_rng(4)
    data, queries = rng.normal(0, 8, (40, 1)), rng.normal(0, 12, (9000, 1))
    assert log_kernel_sums(queries, data) == approx(exact(queries, data), abs=1e-9)


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_do_not_change_the_sums(threads, monkeypatch):
    data, strips, plain = np.random.default_rng(5).normal(size=(3300, 2)), [], fast_sums._strip_sums
    monkeypatch.setattr(fast_sums, "allowed_threads", lambda: threads)
    monkeypatch.setattr(fast_sums, "_strip_sums", lambda *work: strips.append(1) or plain(*work))
    assert log_kernel_sums(data, data)[::50] == approx(exact(data[::50], data), abs=1e-11)
    assert len(strips) == threads


def test_bounded_kernels_multiply_and_end():
    logs = log_kernel_sums(np.array([[1.0, -1.0], [1.0, 2.0]]), np.zeros((1, 2)), "tophat")
    assert logs.tolist() == approx([np.log(1 / 12), -np.inf])


@pytest.mark.parametrize("n_rows", [1, 128, 129, 1400])
def test_scoring_the_data_themselves_uses_half_the_tiles_and_agrees(n_rows, monkeypatch):
    data = np.random.default_rng(n_rows).normal(size=(n_rows, 3))
    expected, tiles, exp = exact(data, data), [], np.exp
    monkeypatch.setattr(np, "exp", lambda tile, **options: tiles.append(tile.size) or exp(tile, **options))
    assert log_kernel_sums(data, data) == approx(expected, abs=1e-11)
    # The tiles on the diagonal are worked out whole.
    assert n_rows**2 / 2 <= sum(tiles) <= n_rows * (n_rows + fast_sums.TILE_ROWS) / 2
