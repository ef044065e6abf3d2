import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from learnq import check_overtraining, datasets, learning_quotient

rng = np.random.default_rng(0)
X = rng.normal(size=(600, 5))
y = rng.random(600) < expit(X @ [1.5, -1, 0.5, 0, 0])


@pytest.mark.parametrize(
    "estimator, verdict",
    [
        (LogisticRegression(), "sound"),
        (DecisionTreeClassifier(), "overtrained"),
        (DummyClassifier(), "underfit"),
    ],
)
def test_verdicts_on_noisy_labels(estimator, verdict):
    result = check_overtraining(estimator, X, y, cv=3)
    assert result.verdict == verdict
    assert repr(result).startswith(f"Verdict: {verdict}.")


def test_a_forest_memorises_and_still_predicts():
    forest = RandomForestClassifier(60, min_samples_leaf=3)
    result = check_overtraining(forest, X, y, cv=3)
    assert result.verdict == "memorised" and "no reason to reject" in " ".join(repr(result).split())
    assert result.train_loss < result.reference_loss - 0.1


def test_a_model_that_counts_one_clue_six_times_is_overconfident_and_not_underfit():
    result = check_overtraining(GaussianNB(), np.tile(X, 6), y)
    assert result.verdict == "overconfident" and result.train_loss > result.reference_loss


def test_a_straight_line_underfits_xor():
    assert (
        check_overtraining(LogisticRegression(), datasets.make_xor(n_rows=400), "label").verdict == "underfit"
    )


def test_losses_agree_with_scikit_learn():
    model, cv = LogisticRegression(), KFold(3)
    scores = cross_validate(model, X, y, cv=cv, scoring="neg_log_loss", return_train_score=True)
    result = check_overtraining(model, X, y, cv=cv)
    assert result.train_loss == approx(-scores["train_score"].mean())
    assert result.heldout_loss == approx(-scores["test_score"].mean())
    assert result.reference_loss == approx(learning_quotient(X, y, cv=cv).loss)


def test_a_poor_reference_does_not_accuse_a_sound_model():
    result = check_overtraining(LogisticRegression(), X, y, reference=DummyClassifier())
    assert result.verdict == "sound"
    assert "beats the reference" in result.notes[0]


def test_rows_must_be_held_out():
    with pytest.raises(ValueError, match="holds no rows out"):
        check_overtraining(LogisticRegression(), X, y, cv="resubstitution")
