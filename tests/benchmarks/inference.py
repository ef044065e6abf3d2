"""Does the test find a signal as often as a t-test, and does the interval hold the true Q?"""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.signal import lfilter
from scipy.special import entr, expit, softmax
from threadpoolctl import threadpool_limits

from learnq._inference.interval import has_signal, true_q_interval
from learnq._inference.signal import signal_test
from learnq._quotient.crossval import set_up
from learnq._quotient.scoring import score


def classes(width, log_odds, show=pd.DataFrame):
    """A problem gives its columns, its label, each row's true posterior or mean, and any roles."""

    def problem(rng, n):
        x = rng.normal(size=(n, width))
        scores = np.column_stack([np.zeros(n), log_odds(x)])
        return show(x), np.argmax(scores + rng.gumbel(size=scores.shape), axis=1), softmax(scores, axis=1), {}

    return problem


def amounts(width, mean):
    def problem(rng, n):
        x = rng.normal(size=(n, width))
        return pd.DataFrame(x), rng.normal(mean(x)), mean(x), {}

    return problem


def level(x):
    return (6 * stats.norm.cdf(x)).astype(int)


def as_categories(x):
    return pd.DataFrame(np.array(list("abcdef"))[level(x)])


def binary(rng, x, log_odds, **roles):
    p = expit(log_odds)
    return pd.DataFrame(x), (rng.random(len(p)) < p).astype(int), np.column_stack([1 - p, p]), roles


def in_groups(slope, sizes, spread=2.0, offset=0.0):
    """Groups of unequal size, which share part of each column and part of the label's log odds."""

    def problem(rng, n):
        group = np.repeat(np.arange(n), sizes(rng, n))[:n]
        x = 0.9 * rng.normal(size=(n, 4))[group] + 0.436 * rng.normal(size=(n, 4))
        log_odds = offset + slope * x[:, 0]
        X, y, _, roles = binary(rng, x, log_odds + spread * rng.normal(size=n)[group], groups=group)
        p = expit(log_odds[:, None] + spread * stats.norm.ppf(np.arange(0.5, 40) / 40)).mean(axis=1)
        return X, y, np.column_stack([1 - p, p]), roles

    return problem


def walk(rng, n, width, memory):
    values = lfilter([1], [1, -memory], rng.normal(size=(n, width)), axis=0)
    return (values - values.mean(axis=0)) / values.std(axis=0)


def drifting(memory, rows_per_time=1):
    def problem(rng, n):
        time = np.sort(rng.integers(0, n // rows_per_time, n)) if rows_per_time > 1 else np.arange(n)
        values = walk(rng, time.max() + 1, 5, memory)[time]
        return binary(rng, values[:, 1:] + 0.2 * rng.normal(size=(n, 4)), 2 * values[:, 0], time=time)

    return problem


def trending(rng, n):
    clock = np.linspace(-1, 1, n)
    return binary(rng, clock[:, None] + 0.1 * rng.normal(size=(n, 2)), 3 * clock, time=np.arange(n))


def walking_amount(rng, n):
    values = walk(rng, n, 5, 1.0)
    return pd.DataFrame(values[:, 1:]), values[:, 0], None, {"time": np.arange(n)}


def steady_in_time(rng, n):
    x = walk(rng, n, 3, 0.5)
    return binary(rng, x, 0.6 * x[:, 0], time=np.arange(n))


def surveyed(slope):
    """Cases are kept more often where the first column is large, and the weights undo that."""

    def problem(rng, n):
        X, y, posterior, _ = binary(rng, x := rng.normal(size=(20 * n, 3)), slope * x[:, 0] - 2)
        chance = np.where(y == 1, 0.05 + 0.3 * expit(2 * x[:, 0]), 0.03)
        kept = np.flatnonzero(rng.random(20 * n) < chance)[:n]
        return X.iloc[kept], y[kept], posterior[kept], {"sample_weight": 1 / chance[kept]}

    return problem


SIGNALS = {
    "one column, 100 rows": (classes(1, lambda x: 0.7 * x[:, 0]), 100),
    "one column of 5, 300 rows": (classes(5, lambda x: 0.5 * x[:, 0]), 300),
    "one column of 50, 300 rows": (classes(50, lambda x: 0.55 * x[:, 0]), 300),
    "eight weak columns, 200 rows": (classes(8, lambda x: 0.25 * x.sum(axis=1)), 200),
    "a rare class, 400 rows": (classes(4, lambda x: 0.9 * x[:, 0] - 3.2), 400),
    "a U shape, 200 rows": (classes(4, lambda x: 0.5 * x[:, 0] ** 2 - 0.5), 200),
    "categories, 200 rows": (classes(3, lambda x: 0.6 * (level(x[:, 0]) % 3 - 1), as_categories), 200),
    "three classes, 150 rows": (classes(4, lambda x: 0.6 * x[:, :2]), 150),
    "a strong signal, 100 rows": (classes(5, lambda x: 2 * x[:, 0] - 1.5 * x[:, 1]), 100),
    "an amount, 100 rows": (amounts(5, lambda x: 0.3 * x[:, 0] + 0.2 * x[:, 1]), 100),
    "an amount with little noise, 100 rows": (amounts(5, lambda x: 3 * x[:, 0] + x[:, 1]), 100),
    "a curve and a step, 1,000 rows": (amounts(10, lambda x: np.sin(1.5 * x[:, 0]) + (x[:, 1] > 0.5)), 1000),
    "survey weights, 400 rows": (surveyed(0.6), 400),
    "groups, 600 rows": (in_groups(0.9, lambda rng, n: rng.integers(1, 12, n)), 600),
    "time, 400 rows": (steady_in_time, 400),
}
NOISE = {
    "5 columns, 150 rows": (classes(5, lambda x: 0 * x[:, 0]), 150),
    "20 columns and a rare class, 300 rows": (classes(20, lambda x: 0 * x[:, 0] - 2.75), 300),
    "categories and three classes, 200 rows": (classes(3, lambda x: 0 * x[:, :2], as_categories), 200),
    "an amount, 1,000 rows": (amounts(10, lambda x: 0 * x[:, 0]), 1000),
    "survey weights, 400 rows": (surveyed(0), 400),
    "groups of 1 to 11, 600 rows": (in_groups(0, lambda rng, n: rng.integers(1, 12, n)), 600),
    "a few very unequal groups, 600 rows": (in_groups(0, lambda rng, n: rng.geometric(1 / 30, n)), 600),
    "slow drift, 600 rows": (drifting(0.99), 600),
    "quick drift, 600 rows": (drifting(0.8), 600),
    "drift with ten rows a day, 600 rows": (drifting(0.8, 10), 600),
    "a shared trend, 600 rows": (trending, 600),
    "random walks and an amount, 300 rows": (walking_amount, 300),
}


def true_q(problem):
    _, _, truth, roles = problem(np.random.default_rng(0), 100_000)
    if truth.ndim == 1:
        return truth.var() / (truth.var() + 1)
    weights = roles.get("sample_weight")
    shares = np.average(truth, axis=0, weights=weights)
    return 1 - np.average(entr(truth).sum(axis=1), weights=weights) / entr(shares).sum()


def t_test_finds(X, y):
    """A t-test of each column, or its form for several classes or an amount, with Bonferroni's correction."""
    x = pd.get_dummies(X).to_numpy(dtype=float)
    if y.dtype.kind == "f":
        return min(stats.pearsonr(column, y).pvalue for column in x.T) * x.shape[1] < 0.05
    return stats.f_oneway(*(x[y == code] for code in np.unique(y))).pvalue.min() * x.shape[1] < 0.05


@threadpool_limits.wrap(1)
def trials(problem, n, samples):
    rows = []
    for seed in range(1, samples + 1):
        X, y, _, roles = problem(np.random.default_rng(seed), n)
        crossval = set_up(X, y, **roles)
        heldout, pvalue = score(crossval, None), signal_test(crossval.problem, seed)
        interval = true_q_interval(crossval, heldout)()
        rows.append((has_signal(pvalue, [heldout]), pvalue <= 0.05, t_test_finds(X, y), *interval))
    return pd.DataFrame(rows, columns=["found", "test", "t-test", "low", "high"])


def power_and_coverage(samples=40):
    rows = {}
    for name, (problem, n) in SIGNALS.items():
        truth, found = true_q(problem), trials(problem, n, samples)
        counts = found["found"], found["t-test"], found.eval("low <= @truth <= high"), found["low"] > truth
        rows[name] = truth, *(str(count.sum()) for count in counts), found.eval("high - low").median()
    headings = ["true Q", "learnq finds", "t-test finds", "covers", "too high", "median width"]
    return pd.DataFrame.from_dict(rows, "index", columns=headings).rename_axis(f"{samples} samples of")


def false_signals(samples=40):
    rows = {}
    for name, (problem, n) in NOISE.items():
        found = trials(problem, n, samples)
        rows[name] = *map(str, found[["found", "test", "t-test"]].sum()), found["high"].median()
    headings = ["learnq finds", "by its test", "t-test finds", "median high end"]
    return pd.DataFrame.from_dict(rows, "index", columns=headings).rename_axis(f"{samples} samples of noise")
