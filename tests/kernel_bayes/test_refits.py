"""The quick refit without one column, against a fit from scratch."""

import numpy as np
import pandas as pd
import pytest

from learnq import feature_importance, learning_quotient


@pytest.fixture(scope="module")
def clusters():
    """Eight classes of three clusters each, in four columns. A fifth is a copy, and a sixth is noise."""
    rng = np.random.default_rng(0)
    y = rng.integers(0, 8, 900)
    x = rng.normal(size=(8, 3, 4))[y, rng.integers(0, 3, 900)] + rng.normal(0, 0.3, (900, 4))
    x = np.column_stack([x, x[:, 0] + rng.normal(0, 0.02, 900), rng.normal(size=900)])
    return pd.DataFrame(x, columns=[*"abcd", "copy", "noise"]), y


def test_with_many_classes_the_ranking_agrees_with_fits_from_scratch(clusters):
    X, y = clusters
    ranked = feature_importance(X, y, cv=3, independent=True)
    for name in ["a", "b", "noise"]:
        lost = ranked.attrs["q"] - learning_quotient(X.drop(columns=name), y, cv=3, independent=True).q
        assert ranked.loc[name, "q_unique"] == pytest.approx(lost, abs=0.01)
    assert ranked.loc["b", "q_unique"] > 0.05


@pytest.mark.parametrize("strength", [0.5, 3])
def test_a_copy_takes_the_place_of_a_column_in_a_pair(strength):
    """A faint pair is found again by going on with the search, and a strong one by starting again."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(3000, 3)), columns=[*"abc"]).assign(copy=lambda t: t["a"])
    y = rng.logistic(size=3000) < strength * np.sign(X["a"] * X["b"]) + X["c"] / 2
    lost = feature_importance(X, y, cv=3)["q_unique"]
    assert lost[["a", "copy"]].tolist() == pytest.approx([0, 0], abs=0.005)
    assert lost["b"] > 0.02
