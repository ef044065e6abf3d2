"""A label that is an amount, checked against scikit-learn and against known truths."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

import learnq
from learnq import LearnqWarning, learning_quotient
from learnq._tables.prepare import prepare


def line(seed, n_rows=300):
    """The true Q is 1/2."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, 2)), columns=["x", "noise"])
    return X, 100 + 5 * (X["x"] + rng.normal(size=n_rows))


@pytest.mark.parametrize("weighted", [False, True])
def test_q_is_scikit_learns_held_out_r_squared(weighted):
    (X, y), folds = line(0), KFold(5, shuffle=True, random_state=0)
    weights = np.random.default_rng(1).uniform(1, 9, len(y)) if weighted else None
    params = {"sample_weight": weights} if weighted else None
    predicted = cross_val_predict(LinearRegression(), X, y, cv=folds, params=params)
    result = learning_quotient(X, y, estimator=LinearRegression(), cv=folds, sample_weight=weights)
    assert result.q == approx(r2_score(y, predicted, sample_weight=weights))
    assert result.predictions.tolist() == approx(predicted.tolist())
    assert result.task == "regression" and "taken as an amount" in result.notes[0]
    assert not hasattr(result, "probabilities")


def test_the_interval_covers_the_truth():
    intervals = [
        learning_quotient(*line(seed, 1000), estimator=Ridge(), cv=3).confidence_interval()
        for seed in range(40)
    ]
    assert sum(low < 0.5 < high for low, high in intervals) >= 36
    assert max(high - low for low, high in intervals) < 0.13


def test_the_default_learns_curves_categories_and_words_in_any_units():
    rng = np.random.default_rng(0)
    x, shop, is_big = rng.uniform(-2, 2, 900), rng.integers(0, 90, 900), rng.random(900) < 0.5
    advert = [f"a {'big' if big else 'small'} flat near stop {rng.integers(300)}" for big in is_big]
    X = pd.DataFrame({"x": x, "shop": pd.Categorical(shop), "advert": advert})
    y = x**2 + rng.normal(size=90)[shop] + 2 * is_big + 0.3 * rng.normal(size=900)
    folds = [(np.arange(600), np.arange(600, 900))]
    # Each of the three holds over a quarter of the variance.
    q = learning_quotient(X, y, cv=folds, independent=True).q
    assert 0.8 < q < 0.98
    assert learning_quotient(X, 1e9 + 2**20 * y, cv=folds, independent=True).q == approx(q, abs=0.01)


def test_shuffled_amounts_teach_nothing():
    X, y = line(0)
    assert abs(learning_quotient(X, np.random.default_rng(0).permutation(y)).q) < 0.02


def test_with_time_the_baseline_is_the_mean_of_the_past():
    y, folds = np.tile([0.0, 9, 2, 5], 25), [(np.arange(60), np.arange(60, 100))]
    y[:4] = 4  # the same mean as every later stretch
    result = learning_quotient(y % 7, y, time=range(100), cv=folds, estimator=Ridge(), task="regression")
    assert result.baseline_loss == approx(np.mean((y[60:] - y[:60].mean()) ** 2), rel=0.02)


def test_groups_stop_a_model_from_recognising_people():
    rng = np.random.default_rng(0)
    person = rng.permutation(np.arange(400) // 5)
    X, y = rng.normal(size=(80, 2))[person] + 0.01 * rng.normal(size=(400, 2)), rng.normal(size=80)[person]
    model = KNeighborsRegressor(2)
    assert learning_quotient(X, y, estimator=model, independent=True).q > 0.9
    assert learning_quotient(X, y, estimator=model, groups=person).q < 0.1


def test_importance_and_overtraining_take_amounts():
    X, y = line(0)
    assert learnq.feature_importance(X, y, estimator=Ridge())["q_unique"].tolist() == approx(
        [0.5, 0], abs=0.1
    )
    check = learnq.check_overtraining(DecisionTreeRegressor(), X, y, reference=Ridge())
    assert check.verdict == "overtrained" and check.train_loss == 0 and "Squared loss" in str(check)
    assert learnq.permutation_test(X, y, estimator=Ridge(), n_permutations=9).pvalue == 0.1


@pytest.mark.parametrize(
    ("label", "task", "said"),
    [
        (np.arange(300) % 3, "classification", None),
        (np.arange(300) % 5, "classification", "ratings"),
        (np.arange(3000) % 41, "classification", "ages"),
        (np.arange(3000) % 201, "regression", "taken as an amount"),
        (np.arange(300) % 25 / 4, "regression", "taken as an amount"),
        (pd.Categorical(np.arange(300) % 5), "classification", None),
    ],
)
def test_which_numbers_are_an_amount(label, task, said):
    problem = prepare(np.random.default_rng(0).normal(size=len(label)), label)
    assert problem.task == task
    assert [said in note.text for note in problem.notes] == ([True] if said else [])


def test_amounts_written_as_text_are_read():
    assert (
        prepare(np.arange(40) % 3, [f"${k},250" for k in range(1, 41)], task="regression").amounts[0] == 1250
    )


def test_a_few_huge_values_raise_a_warning_and_their_logarithm_does_not():
    X, y = line(0, 1000)
    skewed = np.exp((y - 100) / 4)
    with pytest.warns(LearnqWarning, match="few huge values.*logarithm"):
        learning_quotient(X, skewed, estimator=Ridge())
    assert not any(note.is_warning for note in prepare(X, np.log(skewed)).notes)


@pytest.mark.parametrize(
    ("label", "options", "cause"),
    [
        (list("ab") * 25, {"task": "regression"}, "needs numbers.*'a'"),
        (np.ones(50), {"task": "regression"}, "does not vary"),
        ([np.inf, *np.arange(49) ** 2], {}, "infinite"),
        (np.arange(50.0), {"task": "amount"}, "'classification' or 'regression'"),
        (np.arange(50.0), {"task": "classification"}, "looks continuous"),
        (np.arange(50.0) ** 2, {"estimator": LogisticRegression()}, "needs a regressor"),
        (np.arange(50) % 5, {"estimator": Ridge()}, "task='regression'"),
        (
            np.arange(50.0) ** 2,
            {"estimator": KNeighborsRegressor(), "sample_weight": range(1, 51)},
            "no sample_weight",
        ),
    ],
)
def test_bad_input_names_its_cause(label, options, cause):
    with pytest.raises(ValueError, match=cause):
        learning_quotient(np.arange(50) % 7, label, **options)


@pytest.mark.parametrize("label", [np.arange(60), np.linspace(1, 0, 60)])
def test_row_numbers_are_an_amount_only_when_asked(label):
    table = pd.DataFrame({"size": np.sqrt(np.arange(60)), "rank": label})
    with pytest.raises(ValueError, match=r"'rank'.*row numbers.*task='regression'"):
        learning_quotient(table, "rank")
    assert learning_quotient(table, "rank", task="regression").q > 0.9
