"""The shapes of a leak and of a table of counts, and honest tables that come close to them."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from learnq._diagnostics import count_notes, leak_notes
from learnq._tables.prepare import prepare

N = 1000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def leaks(X, y, **options):
    table = X.assign(noise=np.random.default_rng(1).normal(size=len(X)))  # or nothing would be asked
    return " ".join(note.text for note in leak_notes(prepare(table, y, **options)))


def only_if(y, rng):
    return y & (rng.random(N) < 0.5)


SETTLING = {
    "'1'": lambda y, rng: only_if(y, rng).astype(int),
    "'plan b'": lambda y, rng: np.where(only_if(y, rng), "plan b", rng.choice(["plan a", "plan c"], N)),
    "missing": lambda y, rng: np.where(only_if(y, rng), np.nan, rng.normal(size=N)),
    "from 65 to 89": lambda y, rng: np.where(
        only_if(y, rng), rng.integers(65, 90, N), rng.integers(20, 65, N)
    ),
    "'-1.0', '0.0', '1.0'": lambda y, rng: np.where(
        only_if(y, rng), rng.integers(-1, 2, N), rng.normal(size=N)
    ),
}


@pytest.mark.parametrize("where", SETTLING)
@pytest.mark.parametrize("role", [None, "counts", "sample_weight", "time"])
def test_a_value_or_range_that_settles_the_label_is_described(where, role, rng):
    y = rng.random(N) < 0.4
    table = pd.DataFrame({"after": SETTLING[where](y, rng)})
    options = {role: rng.integers(1, 3 if role == "counts" else 99, N)} if role else {}
    assert f"'after' settles the label where it is {where} (" in leaks(table, y, **options)


@pytest.mark.parametrize("n_rows", [200, 1000, 5000])
@pytest.mark.parametrize("coefficient", [1, 3, 6])
def test_the_pure_tail_of_a_strong_measurement_is_no_leak(n_rows, coefficient):
    for rng in map(np.random.default_rng, range(10)):
        x = rng.normal(size=n_rows)
        assert leaks(pd.DataFrame({"x": x}), rng.random(n_rows) < expit(coefficient * x - 1)) == ""


def test_means_that_were_imputed_for_one_class_are_a_leak(rng):
    works = rng.random(N) < 0.5
    wage = np.where(works, rng.normal(size=N), rng.normal(0, 0.5, 20)[rng.integers(0, 20, N)])
    assert "'wage' settles the label" in leaks(pd.DataFrame({"wage": wage}), works)


def test_the_only_column_the_timestamp_and_a_known_column_are_not_asked_about(rng):
    y = np.arange(N) < 400
    table = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=N), "after": rng.normal(20.0 * y)})
    assert [note.columns for note in leak_notes(prepare(table, y))] == [("after",)]
    assert leak_notes(prepare(table[["after"]], y)) == leak_notes(prepare(table, y), ["after"]) == []


OF_AMOUNTS = {
    "other units": (lambda price, rng: np.log(price) + rng.normal(0, 0.03, N), "gives the label away"),
    "bands": (lambda price, rng: pd.qcut(price, 3, labels=list("abc")).astype(str), "gives the label away"),
    "often equal": (lambda price, rng: np.where(rng.random(N) < 0.5, price, 9), "gives the label away"),
}


@pytest.mark.parametrize("kind", OF_AMOUNTS)
def test_an_amount_in_disguise(kind, rng):
    price, (disguise, words) = rng.lognormal(5, 0.5, N), OF_AMOUNTS[kind]
    assert f"'after' {words}" in leaks(pd.DataFrame({"after": disguise(price, rng)}), price)


@pytest.mark.parametrize("formula", [np.add, np.multiply, np.divide])
def test_the_terms_of_an_exact_formula(formula, rng):
    table = pd.DataFrame(rng.uniform(5, 50, (N, 3)), columns=list("abc"))
    amounts = formula(table["a"], table["c"]).to_numpy()
    assert "columns 'a', 'c' is part of an exact formula" in leaks(table, amounts.round(3))
    assert leaks(table, amounts * rng.lognormal(0, 0.1, N)) == ""


def test_a_column_that_says_whether_an_amount_is_zero(rng):
    claim = np.where(rng.random(N) < 0.3, rng.lognormal(5, 1, N), 0)
    table = pd.DataFrame({"adjuster": np.where(claim > 0, rng.choice(list("abc"), N), None)})
    assert "gives away whether the label is 0" in leaks(table, claim)


def test_votes_by_state_look_like_counts_whatever_the_column_is_called(rng):
    table = pd.DataFrame(
        {"state": np.repeat([f"s{k}" for k in range(50)], 2), "z": rng.integers(0, 9**6, 100)}
    )
    assert [note.columns for note in count_notes(prepare(table, ["red", "blue"] * 50))] == [("z",)]
    assert count_notes(prepare(table, ["red", "blue"] * 50, counts="z")) == []


def test_cases_with_a_column_called_count_are_no_counts(rng):
    table = pd.DataFrame({"shop": rng.choice(list("abcd"), 200), "count": rng.poisson(4, 200)})
    assert count_notes(prepare(table, rng.random(200) < 0.5)) == []


def test_an_amount_that_never_repeats_is_no_label_of_a_cross_tabulation(rng):
    table = pd.DataFrame({"sex": rng.choice(list("fm"), N), "age": rng.integers(18, 80, N)})
    assert count_notes(prepare(table, rng.normal(size=N))) == []


def test_a_copy_of_an_amount_that_is_blank_in_most_rows(rng):
    price, is_filled = rng.lognormal(5, 1, N), rng.random(N) < 0.3
    assert "gives the label away" in leaks(
        pd.DataFrame({"refund": np.where(is_filled, price, np.nan)}), price
    )
    estimate = np.where(is_filled, price * rng.lognormal(0, 0.4, N), np.nan)
    assert leaks(pd.DataFrame({"estimate": estimate}), price) == ""
