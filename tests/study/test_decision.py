"""The verdict, and the one decision."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from learnq import assess
from learnq._study.verdict import verdict_of

pytestmark = pytest.mark.filterwarnings("ignore::learnq.LearnqWarning")


def cases(n_rows, slope, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n_rows, 2)), columns=["a", "b"])
    return table.assign(y=rng.random(n_rows) < expit(slope * table["a"]))


@pytest.mark.parametrize(
    "has_signal, q, high, verdict",
    [
        (True, -0.01, 0.2, "weak signal"),
        (True, 0.0994, 0.2, "weak signal"),
        (True, 0.0996, 0.2, "moderate signal"),  # it prints as 0.100
        (True, 0.4, 0.5, "strong signal"),
        (False, 0.0, 0.04, "no signal found"),
        (False, 0.0, 0.3, "too few rows to tell"),
    ],
)
def test_the_verdict_follows_from_the_test_and_the_interval(has_signal, q, high, verdict):
    assert verdict_of(has_signal, q, high) == verdict


def test_a_small_table_s_signal_is_found_and_its_size_left_open():
    study = assess(cases(150, 0.7), "y")
    assert study.pvalue < 0.05 and study.verdict in ("weak signal", "moderate signal")
    assert "would size it" in study.explanation and study.interval[0] >= 0


def test_no_signal_found_says_what_it_rules_out():
    study = assess(cases(800, 0), "y", positive=True, costs=(1, 1))
    assert (study.verdict, study.decision) == ("no signal found", "do not build it")
    assert f"Q = {study.interval[1]:.3f}" in study.explanation and "training rows" not in str(study)


def test_the_decision_knows_the_running_cost():
    def decided(running_cost):
        study = assess(cases(400, 1.5), "y", positive=True, costs=(10, 10), running_cost=running_cost)
        assert str(study).startswith(f"Decision: {study.decision}\n")
        assert f"Decision: {study.decision}" in study.to_html()
        return study

    free = decided(0)
    saving = free.costs.loc[["treat all", "treat none"], "extra"].min()
    assert free.decision == "build it"
    assert [decided(cost).decision for cost in (saving, 2 * saving)] == [
        "collect more rows",
        "do not build it",
    ]


def test_without_costs_nothing_is_called_worth_building():
    assert assess(cases(400, 1.5), "y").decision == "work out what it is worth"


def test_no_recommendation_is_made_until_a_leak_is_answered_for():
    table = cases(300, 1.5).assign(refund=lambda t: t["y"] * np.linspace(5, 50, 300))
    asked, vouched, dropped = (
        assess(table, "y", positive=True, costs=(1, 1), **answer)
        for answer in ({}, {"known": "refund"}, {"drop": "refund"})
    )
    assert (asked.decision, asked.possible_leaks) == ("check the table first", ("refund",))
    assert "When is 'refund' filled in?" in asked.reason
    assert (vouched.decision, vouched.warnings, vouched.q) == ("build it", (), asked.q)
    assert dropped.decision == "build it" and dropped.q < 0.4


def test_a_table_that_looks_like_counts_gets_no_recommendation():
    cells = pd.MultiIndex.from_product([list("abcd"), list("uvw"), ["yes", "no"]], names=["p", "q", "y"])
    table = cells.to_frame(index=False).assign(n=np.random.default_rng(0).integers(1, 300, 24))
    assert assess(table, "y").decision == "check the table first"
