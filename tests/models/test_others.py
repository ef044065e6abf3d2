"""scikit-learn's conventions."""

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.ensemble import StackingClassifier, VotingRegressor
from sklearn.feature_selection import SelectFromModel, SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    RepeatedKFold,
    ShuffleSplit,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from learnq import KernelBayesClassifier, check_overtraining, learning_quotient

y, groups = np.arange(120) % 2, np.arange(120) // 6
X = np.random.default_rng(0).normal(y[:, None], 1, (120, 3))
fitted = LogisticRegression().fit(X, y)


@pytest.mark.filterwarnings("ignore:X has feature names")
@pytest.mark.parametrize(
    "model",
    [
        FrozenEstimator(fitted),
        make_pipeline(StandardScaler(), FrozenEstimator(fitted)),
        make_pipeline(FrozenEstimator(SelectKBest(k=1).fit(X, y)), LogisticRegression()),
        make_pipeline(SelectFromModel(fitted, prefit=True), LogisticRegression()),
        StackingClassifier([("first", fitted)], LogisticRegression(), cv="prefit"),
    ],
)
def test_a_model_that_has_seen_the_labels_is_refused(model):
    with pytest.raises(ValueError, match="frozen or prefitted"):
        learning_quotient(X, y, estimator=model)
    with pytest.raises(ValueError, match="frozen or prefitted"):
        check_overtraining(model, X, y)


def test_a_model_that_is_refitted_and_a_frozen_scaler_are_fine():
    expected = learning_quotient(X, y, estimator=LogisticRegression()).q
    assert learning_quotient(X, y, estimator=fitted).q == expected
    scaled = make_pipeline(FrozenEstimator(StandardScaler().fit(X)), LogisticRegression())
    assert learning_quotient(X, y, estimator=scaled).q == pytest.approx(expected, abs=0.01)


class Recorder(LogisticRegression):
    seen = []

    def fit(self, X, y, groups=None):
        self.seen.append((X.index.to_numpy(), groups))
        return super().fit(X, y)


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("wrap", [lambda model: model, make_pipeline], ids=["bare", "piped"])
def test_the_training_rows_groups_reach_a_fit_that_asks(routing, wrap):
    Recorder.seen.clear()
    with sklearn.config_context(enable_metadata_routing=routing):
        model = Recorder().set_fit_request(groups=True) if routing else Recorder()
        learning_quotient(X, y, groups=groups, estimator=wrap(model))
    assert len(Recorder.seen) == 5
    assert all(np.array_equal(given, groups[rows]) for rows, given in Recorder.seen)


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_a_search_s_splitter(routing):
    search = GridSearchCV(LogisticRegression(), {"max_iter": [100]}, cv=GroupKFold(2))
    with sklearn.config_context(enable_metadata_routing=routing):
        found = learning_quotient(X, y, groups=groups, estimator=search).q
    assert found == learning_quotient(X, y, groups=groups, estimator=LogisticRegression()).q


@pytest.mark.parametrize(
    "cv", [KFold(3, shuffle=True), ShuffleSplit(2), RepeatedKFold(n_splits=2, n_repeats=2)]
)
def test_an_unseeded_splitter_is_seeded_on_a_copy(cv):
    first, again, other = (
        learning_quotient(X, y, cv=cv, estimator=fitted, random_state=seed).q for seed in (0, 0, 1)
    )
    assert first == again != other and cv.random_state is None


def test_global_settings_change_nothing():
    expected = learning_quotient(X, y).q
    with sklearn.config_context(transform_output="pandas"), joblib.parallel_config("threading", n_jobs=2):
        assert learning_quotient(X, y).q == pytest.approx(expected)


def test_a_stack_learns_that_it_has_probabilities_only_when_fitted():
    stack, folds = StackingClassifier([("line", LogisticRegression())]), [(range(80), range(80, 120))]
    found = learning_quotient(X, y, estimator=stack, cv=folds).probabilities
    assert found.to_numpy() == pytest.approx(stack.fit(X[:80], y[:80]).predict_proba(X[80:]))


@pytest.mark.parametrize("model", [LinearSVC(), Ridge(), LogisticRegression, "trees"])
def test_what_gives_no_probabilities_is_refused(model):
    with pytest.raises(ValueError, match="classifier with predict_proba"):
        learning_quotient(X, y, estimator=model)


@pytest.mark.parametrize(
    "model", [VotingRegressor([("ridge", Ridge())]), GridSearchCV(Ridge(), {"alpha": [1.0]})]
)
def test_weights_reach_a_model_inside_another(model):
    options = {"X": X[:, 1:], "y": X[:, 0], "sample_weight": 1 + 9 * y}
    expected = learning_quotient(estimator=Ridge(), **options).q
    assert learning_quotient(estimator=model, **options).q == pytest.approx(expected)


def test_the_default_is_like_any_other_estimator():
    class Child(KernelBayesClassifier):
        pass

    expected = learning_quotient(X, y).q
    for model in (Child(), make_pipeline(KernelBayesClassifier())):
        assert learning_quotient(X, y, estimator=model).q == pytest.approx(expected)


@pytest.mark.parametrize("odd", ["text", np.nan, np.inf])
def test_a_column_that_the_model_cannot_read_is_named(odd):
    table = pd.DataFrame({"fine": X[:, 0], "odd": [odd, 1.0, 2.0] * 40})
    with pytest.raises(ValueError, match="cannot read .* in column 'odd'"):
        learning_quotient(table, y, estimator=LogisticRegression())
