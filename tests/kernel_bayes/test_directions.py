"""Patterns that lie across the columns: differences, ratios, totals and spans between dates."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit, softmax
from sklearn.metrics import d2_log_loss_score

from learnq import KernelBayesClassifier, assess, feature_importance, learning_quotient
from learnq._cli import main
from learnq._kernel_bayes import single_index
from learnq._kernel_bayes.direction import Direction
from tests.benchmarks.problems import PROBLEMS, SLANTED, draw

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
READINGS = SLANTED["difference of two readings"]


def fit(X, y, n_rows=None):
    return KernelBayesClassifier().fit(X[:n_rows], y[:n_rows])


@pytest.mark.parametrize(
    "name, formula",
    [
        ("difference of two readings", "end − start"),
        ("span between two dates", "discharged − admitted"),
        ("ratio with a power", "mass / height^2"),
        ("total that does not add up", "goods + labour + tax − total"),
        ("two units, 15 noise columns", "pounds − 2.2 × kilos"),
        ("thin band in 3 of 12", "column 0 + column 2 − column 1"),
    ],
)
def test_the_direction_is_named_and_predicts_new_rows(name, formula):
    named = []
    for seed in (4, 5, 6):
        X, y, truth = draw(SLANTED[name], 5000, seed)
        fitted = fit(X, y, 1500)
        named.append(fitted.directions_)
        assert d2_log_loss_score(y[1500:], fitted.predict_proba(X[1500:])) > 0.8 * truth
    assert named.count([formula]) >= 2  # sampling error can keep a coefficient from being rounded


def test_the_formula_does_not_depend_on_the_labels_or_the_order_of_a_span():
    X, y, _ = draw(READINGS, 600, seed=0)
    assert fit(X, 1 - y).directions_ == fit(X[["end", "rooms", "start"]], y).directions_ == ["end − start"]


def test_three_classes():
    rng = np.random.default_rng(0)
    before, change = rng.normal(100, 30, 800), rng.normal(size=800)
    posterior = softmax(np.column_stack([-3 * change - 2, 0 * change, 3 * change - 2]), axis=1)
    y = (rng.random((800, 1)) > posterior.cumsum(axis=1)[:, :-1]).sum(axis=1)
    X = pd.DataFrame({"before": before, "after": before + change})
    assert learning_quotient(X, y).q == pytest.approx(d2_log_loss_score(y, posterior), abs=0.04)


def test_terms_describe_it_and_odd_values_do_no_harm():
    X, y, _ = draw(READINGS, 600, seed=0)
    X.loc[:3, ["start", "end"]] = [[1e9, 5], [np.inf, np.inf], [np.nan, 1], [-1e308, 1e308]]
    model = pickle.loads(pickle.dumps(KernelBayesClassifier().fit(X, y)))
    strongest = model.terms_.loc[0, ["kind", "columns", "direction"]]
    assert strongest.tolist() == ["direction", ("start", "end"), "end − start"]
    assert np.isfinite(model.predict_log_proba(X)).all()


@pytest.mark.parametrize("name", ["noise in 20", "trend in 12 correlated", "XOR in 6", "one step"])
def test_none_is_reported_where_there_is_none(name):
    assert [fit(*draw(PROBLEMS[name], 500, seed)[:2]).directions_ for seed in range(3)] == [[]] * 3


def test_shuffled_labels_and_labels_of_whole_groups_teach_nothing():
    rng = np.random.default_rng(0)
    X, y, _ = draw(READINGS, 600, seed=0)
    assert learning_quotient(X, rng.permutation(y)).q == pytest.approx(0, abs=0.01)
    groups = np.repeat(np.arange(60), 10)
    X = X.iloc[groups].reset_index(drop=True) + rng.normal(0, 0.01, (600, 3))
    assert learning_quotient(X, rng.integers(0, 2, 60)[groups], groups=groups).q == pytest.approx(0, abs=0.03)


def test_a_refit_forgets_a_direction_that_used_the_dropped_column():
    X, y, truth = draw(READINGS, 800, seed=0)
    unique = feature_importance(X, y, cv=3)["q_unique"]
    assert unique[["start", "end", "rooms"]].tolist() == pytest.approx([truth, truth, 0], abs=0.05)


def test_a_refit_learns_the_direction_that_the_dropped_column_held():
    X, y, _ = draw(READINGS, 800, seed=0)
    ranked = feature_importance(X.assign(used=X["end"] - X["start"]), y, cv=3)
    assert ranked.loc["used", "q_alone"] > 0.2
    assert ranked["q_unique"].abs().max() < 0.02


@pytest.mark.parametrize(
    "coefficients, in_logs, formula",
    [
        ((-1.0, 2.0), False, "2 × column 7 − a"),
        ((1.0, -2.204), False, "a − 2.2 × column 7"),
        ((1.0, 1.5), True, "a × column 7^1.5"),
    ],
)
def test_wording(coefficients, in_logs, formula):
    assert Direction((0, 1), coefficients, in_logs).formula(["a", 7]) == formula


def test_a_ratio_is_found_though_many_rows_are_zero():
    rng = np.random.default_rng(0)
    limit, used = rng.lognormal(8, 1, 800), rng.beta(2, 2, 800) * (rng.random(800) > 0.25)
    y = rng.random(800) < expit(25 * (used - 0.45) ** 2 - 2)
    assert fit(pd.DataFrame({"limit": limit, "balance": limit * used}), y).directions_ == ["balance / limit"]


def test_the_report_says_what_was_found_and_keeps_names_as_text():
    X, y, _ = draw(READINGS, 400, seed=0)
    study = assess(X.rename(columns={"end": "<b>end"}), y)
    assert study.directions == ("<b>end − start",)
    assert study.to_dict()["directions"] == ["<b>end − start"]
    assert "<b>end − start" in repr(study)
    assert "&lt;b&gt;end − start" in study.to_html()
    plain = assess(X[["start", "rooms"]], y)
    assert plain.directions == ()
    assert "Combinations" not in repr(plain)


def test_an_old_console_gets_a_plain_minus(tmp_path, monkeypatch):
    X, y, _ = draw(READINGS, 400, seed=0)
    X[["start", "end"]].assign(label=y).to_csv(tmp_path / "meters.csv", index=False)
    monkeypatch.setattr("sys.stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["report", str(tmp_path / "meters.csv"), "--target", "label"]) == 0
    assert b"end - start" in console.buffer.getvalue()


def test_the_single_index_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3, 200))
    model = single_index.SingleIndex(x, 1.0 * (rng.random(200) < expit(x[0] ** 2 - 1)), x[2])
    setting = single_index._Setting(x[0], x)
    setting.penalty = np.eye(len(setting.penalty))  # the real one is too steep for finite differences
    parameters = 0.2 * rng.normal(size=len(setting.penalty))

    def at(parameters):
        return single_index._Loss(model, setting, parameters)

    numerical = approx_fprime(parameters, lambda one: at(one).loss, 1e-7)
    assert at(parameters).gradient_and_hessian()[0] == pytest.approx(numerical, abs=1e-3)
