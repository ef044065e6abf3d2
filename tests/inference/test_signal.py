"""The permutation test for a signal."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from learnq._inference import signal
from learnq._inference.signal import alike_pieces, shuffles, signal_test
from learnq._tables.prepare import prepare
from tests.benchmarks.inference import NOISE


def run(X, y, **roles):
    return signal_test(prepare(X, y, **roles), 0)


@pytest.mark.parametrize("seed", range(4))
def test_one_flag_gets_the_p_value_of_the_hypergeometric_distribution(seed):
    rng = np.random.default_rng(seed)
    y = np.arange(60) < 23
    flag = rng.random(60) < 0.4 + 0.15 * y
    overlap, could_be = stats.hypergeom(60, 23, flag.sum()), np.arange(24)
    exact = overlap.pmf(could_be) @ (abs(could_be - overlap.mean()) >= abs(sum(flag & y) - overlap.mean()))
    assert run(np.where(flag, "on", "off"), y) == approx(exact, abs=0.06)


def hidden_in(kind, y, rng):
    raised = rng.random(len(y)) < 0.2 + 0.3 * y
    filler = rng.choice(["red", "green", "blue", "old", "new", "big", "flat", "round"], (len(y), 4))
    days = 7 * rng.integers(0, 50, len(y)) + np.where(raised, 5, rng.integers(0, 5, len(y)))
    return {
        "line": rng.normal(0.6 * y),
        "long tail": np.exp(9 * rng.normal(0.6 * y)),
        "spread": rng.normal(0, 1 + y),
        "category": np.where(raised, "q", rng.choice(list("abc"), len(y))),
        "gaps": np.where(raised, np.nan, rng.normal(size=len(y))),
        "weekday": pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D"),
        "word": [" ".join(words) + " refund" * int(one) for words, one in zip(filler, raised, strict=True)],
    }[kind]


@pytest.mark.parametrize("kind", ["line", "long tail", "spread", "category", "gaps", "weekday", "word"])
def test_each_kind_of_column_is_found_and_named(kind):
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    X = pd.DataFrame(rng.normal(size=(400, 4)), columns=list("abcd"))
    X.insert(2, "this", hidden_in(kind, y, rng))
    assert run(X, y) <= 0.005


def test_amounts_and_many_classes():
    rng = np.random.default_rng(0)
    X, code = rng.normal(size=(600, 3)), rng.integers(0, 30, 600)
    assert run(X, np.exp(rng.normal(0.3 * X[:, 1]))) == 0.001
    assert run(X + rng.normal(size=(30, 3))[code], [f"c{k}" for k in code]) == 0.001


def test_counts_give_what_the_rows_would():
    table = pd.DataFrame({"x": list("aabb"), "y": list("pqpq"), "n": [30, 20, 20, 30]})
    rows = table.loc[table.index.repeat(table["n"])].drop(columns="n").reset_index(drop=True)
    assert run(table, "y", counts="n") == run(rows, "y")


def test_columns_that_never_vary():
    assert run(np.ones(40), np.arange(40) % 2) == 1.0


def test_a_change_that_every_group_shares_is_found():
    rng, after = np.random.default_rng(0), np.arange(60) % 2
    amount = np.repeat(rng.normal(size=30), 2) + rng.normal(after, 0.5)
    assert run(after, amount, groups=np.arange(60) // 2) == 0.001


def test_a_date_named_as_time_tells_its_weekday_and_not_its_drift():
    rng, days = np.random.default_rng(0), pd.Series(pd.date_range("2024-01-01", periods=600))
    drift = rng.normal(np.linspace(0, 9, 600))
    assert run(days.to_frame("day"), drift, time=days.to_numpy()) > 0.05
    assert run(days.to_frame("day"), drift + (days.dt.day_of_week == 6), time=days.to_numpy()) < 0.01


def test_labels_move_as_whole_pieces_between_groups():
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.repeat(np.arange(23), rng.integers(1, 9, 23)))
    pieces = alike_pieces(groups, None, rng)
    rows, labellings = np.hstack([alike.ravel() for alike in pieces]), np.vstack(list(shuffles(pieces, rng)))
    assert set(groups[rows]) == set(groups) and len(rows) > 0.7 * len(groups)
    assert labellings[0].tolist() == rows.tolist()
    for donors in labellings[1:20]:
        assert sorted(donors) == sorted(rows)
        assert len(set(zip(groups[rows], groups[donors], strict=True))) == 23


@pytest.mark.parametrize("name", NOISE)
def test_noise_is_seldom_a_signal(name, monkeypatch):
    """At 5%, more than 6 of 40 has a chance of 1 in 300. A t-test is fooled by most of these."""
    monkeypatch.setattr(signal, "N_BATCHES", 2)
    problem, n = NOISE[name]
    tables = (problem(np.random.default_rng(seed), n) for seed in range(40))
    assert sum(run(X, y, **roles) <= 0.05 for X, y, _, roles in tables) <= 6
