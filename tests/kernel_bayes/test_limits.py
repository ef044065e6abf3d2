"""Wherever the default estimator takes a short cut, it says so."""

import numpy as np
import pytest

from learnq import KernelBayesClassifier
from learnq._kernel_bayes import search


@pytest.fixture(scope="module")
def six_useful_columns():
    y = np.arange(400) % 2
    return np.random.default_rng(0).normal(y[:, None], size=(400, 6)), y


def test_an_ordinary_table_meets_no_limit(six_useful_columns):
    assert KernelBayesClassifier().fit(*six_useful_columns).notes_ == ()


@pytest.mark.parametrize(
    "limit, value, words",
    [
        ("MOST_COLUMNS", 5, "starts from the 5 columns"),
        ("MOST_PAIRED_COLUMNS", 5, "pairs are sought only among the 5 columns"),
        ("MOST_COLUMNS", 5, "joint kernel"),
        ("MOST_COLUMNS", 5, "directions are sought only among the 5 columns"),
        ("ARITHMETIC", 14_000, "linear terms"),
    ],
)
def test_a_limit_on_the_search_is_noted(six_useful_columns, monkeypatch, limit, value, words):
    monkeypatch.setattr(search, limit, value)
    assert any(words in note for note in KernelBayesClassifier().fit(*six_useful_columns).notes_)
