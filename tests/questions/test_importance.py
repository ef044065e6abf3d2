import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.feature_selection import SelectKBest

from learnq import MixedNB, datasets, feature_importance, learning_quotient, q_classif


def test_xor_columns_are_worth_nothing_alone_and_much_in_company():
    table = feature_importance(datasets.make_xor(n_rows=600, n_noise=1), "label")
    assert table.index[-1] == "noise1"
    assert table["q_alone"].tolist() == approx([0, 0, 0], abs=0.02)
    assert (table.loc[["a", "b"], "q_unique_low"] > 0.25).all()
    assert table.loc["noise1", "q_unique_low"] < 0 < table.loc["noise1", "q_unique_high"]


def test_copies_are_worth_much_alone_and_nothing_in_company():
    churn = datasets.make_churn((55, 80), n_rows=400)
    table = feature_importance(churn.assign(again=churn["activity"] * 60), "outcome")
    assert table["q_alone"].tolist() == approx([datasets.churn_quotient((55, 80))] * 2, abs=0.08)
    assert table["q_unique"].tolist() == approx([0, 0], abs=0.02)


@pytest.mark.parametrize("estimator, slack", [(MixedNB(), 1e-12), (None, 0.02)])
def test_agrees_with_refitting_by_hand(estimator, slack):
    rows = datasets.make_subscribers(n_rows=500)[["activity", "plan", "age", "outcome"]]
    rows["activity"] += np.linspace(0, 0.01, 500)  # no two rows alike, so every subset gets the same folds

    def q(table):
        return learning_quotient(table, "outcome", estimator=estimator, cv=3).q

    table, full = feature_importance(rows, "outcome", estimator=estimator, cv=3), q(rows)
    assert table.attrs["q"] == approx(full)
    for name, scores in table.iterrows():
        assert scores["q_alone"] == approx(q(rows[[name, "outcome"]]))
        assert scores["q_unique"] == approx(full - q(rows.drop(columns=name)), abs=slack)


def test_a_column_that_only_the_joint_kernel_can_replace_is_refitted_with_it():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3000, 4))
    X = pd.DataFrame(x).assign(sign=np.sign(x.prod(axis=1)))  # no three of the four show anything
    y = rng.random(3000) < 0.5 + 0.45 * X["sign"]
    full, rest = (learning_quotient(table, y, cv=2).q for table in (X, X.drop(columns="sign")))
    assert rest > 0.1
    assert feature_importance(X, y, cv=2).loc["sign", "q_unique"] == approx(full - rest, abs=0.01)


@pytest.mark.parametrize("estimator", [None, MixedNB()])
def test_an_only_column_is_all_unique(estimator):
    churn = datasets.make_churn(n_rows=300)
    scores = feature_importance(churn, "outcome", estimator=estimator).loc["activity"]
    assert scores["q_unique"] == approx(scores["q_alone"], abs=1e-6)


def test_q_classif_finds_the_true_quotients():
    churn = datasets.make_churn(n_rows=20_000)
    y = churn.pop("outcome")
    X = churn.assign(noise=np.random.default_rng(1).normal(size=20_000), gap=np.nan, same="a")
    assert q_classif(X, y) == approx([0.07270, 0, 0, 0], abs=0.006)
    assert SelectKBest(q_classif, k=1).fit(X[["noise", "activity"]], y).get_support().tolist() == [
        False,
        True,
    ]
