"""Where rows depend on each other, every figure of every function is for new cases."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.metrics import d2_log_loss_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

import learnq


def patients():
    """A patient's own risk decides much, and their pulse a little. For a new patient, Q is about 0.05."""
    rng = np.random.default_rng(3)
    who, pulse = rng.permutation(np.repeat(np.arange(90), 8)), rng.normal(size=720)
    ill = rng.random(720) < expit(3 * rng.normal(size=90)[who] + pulse)
    stable = rng.normal(size=(90, 2)).round(2)[who]
    columns = {"who": [f"P{k}" for k in who], "height": stable[:, 0], "reach": stable[:, 1], "pulse": pulse}
    return pd.DataFrame(columns | {"ill": ill})


TABLE = patients()


@pytest.fixture(scope="module")
def study():
    return learnq.assess(TABLE, "ill", positive=True, costs=(1, 1))


def test_the_whole_study_is_for_new_people(study):
    risk = study.probabilities[True]
    assert study.rests_on == ("groups",) and study.q < 0.1 < 0.25 < study.q_shuffled
    assert study.q == approx(d2_log_loss_score(TABLE["ill"], risk))
    assert study.auc == approx(roc_auc_score(TABLE["ill"], risk))
    assert study.costs.loc["model", "cost"] == approx(np.mean((risk >= 0.5) != TABLE["ill"]))
    assert study.importance.index[0] == "pulse" and study.interval[1] < study.q_shuffled


def test_the_opening_gives_the_shuffled_figure_and_how_to_get_it(study):
    opening = " ".join(str(study).partition("What would a model save?")[0].split())
    assert f"{study.q_shuffled:.3f}" in opening and "'who'" in opening and "--independent" in opening


def test_a_dropped_column_still_says_whose_rows_they_are():
    assert learnq.assess(TABLE, "ill", drop=["who"]).q < 0.1


def test_every_function_is_for_new_people():
    assert learnq.learning_quotient(TABLE, "ill").q < 0.1
    assert learnq.feature_importance(TABLE, "ill")["q_alone"].max() < 0.1
    assert learnq.compare_subsets(TABLE, "ill", [["height", "reach"], ["pulse"]])["q"].max() < 0.1
    assert learnq.select_features(TABLE, "ill").index.tolist() == ["pulse"]
    assert learnq.permutation_test(TABLE, "ill", n_permutations=1).statistic < 0.1
    neighbours = KNeighborsClassifier(8)
    assert learnq.check_overtraining(neighbours, TABLE.drop(columns="who"), "ill").reference_loss > 0.6


@pytest.mark.filterwarnings("ignore::learnq.LearnqWarning")
def test_the_caller_s_word_and_the_caller_s_folds_are_obeyed():
    said = learnq.learning_quotient(TABLE, "ill", independent=True)
    given = learnq.learning_quotient(TABLE, "ill", cv=StratifiedKFold(5, shuffle=True, random_state=0))
    assert said.q == given.q > 0.25 and not any("independent" in note for note in said.notes)


def test_a_date_that_orders_the_folds_still_has_its_weekday():
    rng = np.random.default_rng(0)
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, 900), "D")
    risk = np.where(day.day_of_week == 2, 0.9, 0.1)
    study = learnq.assess(pd.DataFrame({"day": day, "late": rng.random(900) < risk}), "late", time="day")
    assert study.q > 0.25 and study.possible_leaks == ()
    assert study.outcomes["day"]["outcome"].idxmax() == "Wednesday"
