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
    "limit, value", [("MOST_COLUMNS", 5), ("MOST_PAIRED_COLUMNS", 5), ("ARITHMETIC", 14_000)]
)
def test_a_limit_on_the_search_is_noted(six_useful_columns, monkeypatch, limit, value):
    monkeypatch.setattr(search, limit, value)
    (note,) = KernelBayesClassifier().fit(*six_useful_columns).notes_
    assert "To limit the work" in note
