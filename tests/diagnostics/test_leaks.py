"""A column that is filled in for only one class is a leak, even if it covers only part of that class."""

import numpy as np
import pandas as pd
import pytest

from learnq._diagnostics.leaks import leak_notes
from learnq._tables.prepare import prepare


def customers(n_rows=1000, churn=0.25, seed=0):
    rng = np.random.default_rng(seed)
    return rng, np.where(rng.random(n_rows) < churn, "left", "stayed")


def notes(values, y, **options):
    table = pd.DataFrame({"after": values, "noise": np.random.default_rng(1).normal(size=len(y))})
    return [note.text for note in leak_notes(prepare(table, y, **options))]


FILLINGS = {
    "a date": lambda rng, filled: pd.Series(
        pd.to_datetime(rng.integers(0, 900, len(filled)), unit="D")
    ).where(filled),
    "a reason": lambda rng, filled: np.where(filled, rng.choice(["price", "moved"], len(filled)), None),
    "blank text": lambda rng, filled: np.where(filled, "price", ""),
}


@pytest.mark.parametrize("kind", FILLINGS)
@pytest.mark.parametrize(
    "n_rows, churn, covered", [(150, 0.25, 0.4), (1000, 0.25, 0.15), (40_000, 0.002, 0.4)]
)
def test_a_column_filled_in_for_part_of_one_class_is_named(kind, n_rows, churn, covered):
    rng, y = customers(n_rows, churn)
    (note,) = notes(FILLINGS[kind](rng, (y == "left") & (rng.random(n_rows) < covered)), y)
    assert "'after'" in note and "class 'left'" in note and "leak" in note


def test_a_few_slips_and_a_third_class_do_not_hide_it():
    rng, y = customers(3000)
    y[:600] = "paused"
    filled = rng.random(3000) < np.where(y == "left", 0.4, 0.003)
    assert "class 'left'" in notes(np.where(filled, 1.0, np.nan), y)[0]


@pytest.mark.parametrize(
    "of_leavers, of_stayers", [(0.5, 0.5), (0.02, 0.02), (0.6, 0.1), (0.6, 0.9), (0.1, 0.8)]
)
@pytest.mark.parametrize("churn", [0.03, 0.25, 0.97])
def test_ordinary_missing_values_raise_no_alarm(of_leavers, of_stayers, churn):
    for seed in range(10):
        rng, y = customers(400, churn, seed)
        filled = rng.random(400) < np.where(y == "left", of_leavers, of_stayers)
        assert notes(np.where(filled, rng.normal(size=400), np.nan), y) == []


def test_two_customers_with_many_rows_are_no_evidence():
    customer = np.arange(600) // 20
    y, values = customer < 10, np.where(customer < 2, np.sin(np.arange(600)), np.nan)
    assert notes(values, y) and notes(values, y, groups=customer) == []


def test_a_value_that_only_names_the_group_is_no_leak():
    customer = np.arange(600) // 6
    y, values = np.random.default_rng(0).integers(0, 2, 100)[customer], np.sin(customer)
    assert "gives the label away" in notes(values, y, groups=np.arange(600))[0]
    assert notes(values, y, groups=customer) == []
