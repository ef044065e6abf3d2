from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from learnq._tables.amounts import choose_task, quartile_bands
from learnq._tables.labels import encode, split_label


@pytest.mark.parametrize("order", list(permutations("abc")), ids="".join)
def test_codes_lead_back_to_the_labels_whichever_class_comes_first(order):
    classes, codes = encode(pd.Series([*order, None, *order]))
    assert classes.tolist() == ["a", "b", "c"]
    assert classes[codes[:3]].tolist() == list(order) and codes[3] == -1


def draws(seed, n):
    """Labels of each sort, and whether they are amounts."""
    rng = np.random.default_rng(seed)
    return {
        "ages": (rng.normal(45, 9, n).round(), True),
        "ages in equal numbers": (rng.integers(18, 66, n), True),
        "a count of rare events": (rng.negative_binomial(0.5, 0.55, n), True),
        "a count of common events": (rng.poisson(4, n), True),
        "marks out of 40": (rng.binomial(40, rng.beta(3, 3, n)), True),
        "claims, mostly zero": (np.where(rng.random(n) < 0.97, 0, rng.lognormal(6, 1, n).round(2)), True),
        "gifts, mostly zero": (rng.choice([0, 25, 50, 100, 250], n, p=[0.8, 0.04, 0.06, 0.06, 0.04]), True),
        "half stars": (rng.integers(1, 11, n) / 2, True),
        "digits": (rng.integers(0, 10, n), False),
        "digits as floats": (rng.integers(0, 10, n).astype(float), False),
        "letters as numbers": (rng.integers(1, 27, n), False),
        "sixty codes": (rng.integers(0, 60, n), False),
        "departments": (rng.choice([101, 205, 310, 420, 999], n), False),
        "no fault, or one of four": (rng.choice(5, n, p=[0.7, 0.08, 0.06, 0.09, 0.07]), False),
        "three unequal classes": (rng.choice(3, n, p=[0.9, 0.09, 0.01]), False),
    }


@pytest.mark.parametrize("n", [500, 20_000])
@pytest.mark.parametrize("name", draws(0, 1))
def test_amounts_are_told_from_codes(name, n):
    right = 0
    for seed in range(20):
        values, is_amount = draws(seed, n)[name]
        right += (choose_task(pd.Series(values), None, None)[0] == "regression") == is_amount
    assert right >= 19


@pytest.mark.parametrize("name", draws(0, 1))
def test_counts_choose_the_task_that_their_rows_would(name):
    label = pd.Series(draws(0, 500)[name][0], name="y")
    sizes = label.value_counts()
    assert choose_task(pd.Series(sizes.index), None, sizes.to_numpy()) == choose_task(label, None, None)


def test_any_amount_that_varies_has_two_bands():
    rng = np.random.default_rng(0)
    for _ in range(200):
        amounts = np.append(rng.choice(5, 60, p=rng.dirichlet([0.1] * 5)), rng.choice([-1, 9]))
        assert quartile_bands(amounts).max() >= 1


@pytest.mark.parametrize("cells", [[0, "0", 1, "1"], [0.0, "0", 1.0, "1.0"], [False, "False", "True", True]])
def test_a_class_written_as_a_number_and_as_text_is_one_class(cells):
    classes, codes = encode(pd.Series([*cells, None], dtype=object))
    assert classes.tolist() == [0, 1] and codes.tolist() == [0, 0, 1, 1, -1]


@pytest.mark.parametrize("index", [[2, 1, 0], [1, 2, 3], [0, 1, 7]])
def test_indexes_that_partly_agree_are_not_matched_by_position(index):
    X, y = pd.DataFrame({"x": [1, 2, 3]}), pd.Series(list("abc"), index=index)
    with pytest.raises(ValueError, match="to_numpy"):
        split_label(X, y)
    assert split_label(X, y.set_axis(list("pqr")))[1].tolist() == list("abc")
