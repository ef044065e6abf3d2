"""The columns that a study asks about, and the Q that is left without them."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import Ridge

from learnq._diagnostics import choose_folds, suspected_leak
from learnq._quotient.crossval import set_up
from learnq._quotient.scoring import score
from tests.diagnostics.test_choice import chosen, patients

N = 600


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def suspect(table, estimator=None, known=(), **options):
    scorer = partial(score, estimator=estimator)
    choice = choose_folds(set_up(table, "y", **options), scorer)
    return suspected_leak(choice.crossval, choice.heldout, scorer, known)


def honest(rng):
    x = rng.normal(size=N)
    return pd.DataFrame({"x": x, "y": rng.random(N) < expit(1.3 * x)})


def test_a_column_that_settles_the_label(rng):
    table = honest(rng)
    leaky = table.assign(joined=(table["y"] & (rng.random(N) < 0.7)).astype(int))
    leak = suspect(leaky)
    assert leak.columns == ("joined",)
    assert leak.q_without == pytest.approx(chosen(table).heldout.q, abs=0.02)
    assert suspect(leaky, known=["joined"]) is None


def test_two_columns_that_cover_for_each_other(rng):
    table = honest(rng)
    months = rng.normal(3.0 * table["y"])
    leak = suspect(table.assign(months=months, weeks=rng.normal(4 * months)))
    assert leak.columns == ("months", "weeks")


def test_what_is_left_is_for_new_people_though_the_leak_hid_them(rng):
    table = patients(rng)
    leak = suspect(table.assign(days=rng.normal(4.5 * table["y"])))
    assert leak.q_without == pytest.approx(chosen(table, groups="patient").heldout.q, abs=0.03)


@pytest.mark.parametrize("role", [None, "sample_weight"])
def test_the_column_that_carries_most_of_an_amount(role, rng):
    x, rest = rng.normal(size=(2, 200))
    table = pd.DataFrame({"x": x, "tax": x / 2 + rest + rng.normal(0, 0.5, 200), "y": x / 2 + rest})
    assert suspect(table, Ridge(), **({role: rng.integers(1, 3, 200)} if role else {})).columns == ("tax",)


def test_in_a_moderate_signal_only_a_column_that_looks_imputed(rng):
    works = rng.random(800) < 0.5
    wage = rng.normal(0, np.where(works, 1, 0.3))
    assert suspect(pd.DataFrame({"wage": wage, "age": rng.normal(works / 2), "y": works})).columns == (
        "wage",
    )
    assert suspect(honest(rng).assign(noise=rng.normal(size=N))) is None


def test_a_spread_signal_an_only_column_and_a_weekday_raise_no_question(rng):
    X = pd.DataFrame(rng.normal(size=(N, 6)))
    assert suspect(X.assign(y=rng.random(N) < expit(2 * X.sum(axis=1)))) is None
    assert suspect(X[[0]].assign(y=X[0] > 0)) is None
    days = pd.to_datetime(rng.integers(0, 700, N), unit="D")
    late = rng.random(N) < np.where(days.day_of_week >= 4, 0.95, 0.05)
    assert suspect(X[[0]].assign(day=days, y=late)) is None
