"""Counts against the written-out table, and weights against the population that was sampled."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import d2_log_loss_score, log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import learnq
from learnq import learning_quotient, textbook
from learnq._quotient.crossval import MOST_CASES, set_up
from learnq._quotient.scoring import Training

COUNTS = pd.DataFrame({"x": [0, 0, 1, 1, 2, 2], "y": list("ababab"), "n": [400, 50, 200, 200, 30, 120]})
WRITTEN_OUT = COUNTS.loc[COUNTS.index.repeat(COUNTS["n"]), ["x", "y"]]


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_counts_give_the_q_and_the_error_of_the_written_out_table(task):
    model, label = (Ridge(), {"a": 0, "b": 7}) if task == "regression" else (LogisticRegression(), {})
    options = {"estimator": model, "cv": "resubstitution", "task": task}
    short, long = (
        table.assign(y=table["y"].map(lambda y: label.get(y, y))) for table in (COUNTS, WRITTEN_OUT)
    )
    counted, plain = (
        learning_quotient(short, "y", counts="n", **options),
        learning_quotient(long, "y", **options),
    )
    assert counted.q == approx(plain.q)
    assert counted.confidence_interval() == approx(plain.confidence_interval())


def test_held_out_counts_have_a_prediction_for_each_row():
    counted, plain = learning_quotient(COUNTS, "y", counts="n"), learning_quotient(WRITTEN_OUT, "y")
    assert counted.confidence_interval() == approx(plain.confidence_interval(), abs=0.01)
    assert counted.rows.tolist() == counted.probabilities.index.tolist() == list(range(6))
    assert counted.probabilities["a"].tolist() == approx([8 / 9, 8 / 9, 0.5, 0.5, 0.2, 0.2], abs=0.03)
    assert np.average(counted.row_losses, weights=COUNTS["n"]) == approx(counted.loss)
    assert "1,000 cases in 6 rows" in str(counted)


def test_huge_counts_are_not_written_out_and_keep_a_rare_class():
    huge = COUNTS.assign(n=COUNTS["n"] * np.where(COUNTS["y"] == "a", 10**9, 10**3))
    crossval = set_up(huge, "y", counts="n")
    assert len(crossval.problem.codes) == 30
    assert len(Training(crossval.problem, crossval.folds[0][0], MOST_CASES, 0).rows) < 1.1 * MOST_CASES
    shares = huge.groupby("y")["n"].sum() / huge["n"].sum()
    truth = textbook.mutual_information(huge["n"].to_numpy(float).reshape(3, 2)) / textbook.entropy(shares)
    assert learning_quotient(huge, "y", counts="n").q == approx(truth, rel=0.02)


def test_counts_of_noise_earn_nothing():
    """A row's cases fall on both sides of a split, and must not give their label away."""
    rng = np.random.default_rng(0)
    cases = pd.DataFrame({"x": rng.integers(0, 150, 1500).astype(str), "y": rng.integers(0, 2, 1500)})
    table = cases.astype({"x": "category"}).value_counts().reset_index()
    assert learning_quotient(table, "y", counts="count").q < 0.005


def test_a_groups_cases_stay_together():
    table = pd.concat([COUNTS.assign(town=town) for town in range(10)], ignore_index=True)
    crossval = set_up(table, "y", counts="n", groups="town")
    assert all(set(table["town"][train]).isdisjoint(table["town"][test]) for train, test in crossval.folds)
    assert crossval.problem.n_cases == 10_000


SAMPLING = {
    "by the label": lambda x, y: np.where(y, 1, 0.1),
    "by a column": lambda x, y: np.where(x > 0.5, 0.5, 0.05),
    "by both": lambda x, y: np.where(y, 1, np.where(x > 0, 0.04, 0.25)),
}


def survey(design, seed=0, n_people=25_000):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=n_people)
    risk = expit(-3.5 + 1.5 * x)
    y = rng.random(n_people) < risk
    chance = SAMPLING[design](x, y)
    kept = rng.random(n_people) < chance
    return x[kept], y[kept], 1 / chance[kept], risk[kept]


def test_weights_that_depend_on_a_column_alone_leave_the_probabilities_as_they_were():
    x, y, weights, _ = survey("by a column")
    weighted, plain = learning_quotient(x, y, sample_weight=weights), learning_quotient(x, y)
    assert weighted.q == approx(d2_log_loss_score(y, plain.probabilities, sample_weight=weights), abs=0.002)


@pytest.mark.parametrize("design", ["by the label", "by both"])
def test_weights_give_the_populations_q_and_probabilities(design):
    x, y, weights, risk = survey(design)
    result = learning_quotient(x, y, sample_weight=weights)
    assert result.q == approx(d2_log_loss_score(y, risk, sample_weight=weights), abs=0.015)
    assert result.loss == approx(log_loss(y, result.probabilities, sample_weight=weights))
    assert np.average(result.probabilities[True], weights=weights) == approx(
        np.average(y, weights=weights), rel=0.1
    )


def test_the_weighted_standard_error_matches_repeated_sampling():
    model = make_pipeline(StandardScaler(), LogisticRegression())
    samples = [survey("by both", seed, 8000) for seed in range(30)]
    results = [learning_quotient(x, y, sample_weight=w, estimator=model, cv=3) for x, y, w, _ in samples]
    spread = np.std([result.q for result in results], ddof=1)
    assert 0.9 * spread < np.mean([result.standard_error for result in results]) < 1.8 * spread


def test_equal_weights_change_nothing_and_a_weight_of_zero_leaves_a_row_out():
    table = learnq.datasets.make_churn(n_rows=300)
    weighted = learning_quotient(table, "outcome", sample_weight=np.where(np.arange(300) < 290, 70.0, 0))
    assert weighted.confidence_interval() == approx(
        learning_quotient(table[:290], "outcome").confidence_interval()
    )
    assert "10 rows with a count or a weight of 0" in weighted.notes[0]


@pytest.mark.parametrize("role", ["counts", "sample_weight"])
@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, "many"])
def test_a_bad_value_names_its_row(role, bad):
    with pytest.raises(ValueError, match=r"in 'n' is .* in row 3 \(counting from 1"):
        learning_quotient(COUNTS.assign(n=[5, 5, bad, 5, 5, 5]), "y", **{role: "n"})


def test_other_refusals():
    with pytest.raises(ValueError, match=r"'2.5' in row 2 .*sample_weight"):
        learning_quotient(COUNTS.assign(n=[5, 2.5, 5, 5, 5, 5]), "y", counts="n")
    with pytest.raises(ValueError, match="cases are split and not rows"):
        learning_quotient(COUNTS, "y", counts="n", cv="loo")
    with pytest.raises(ValueError, match="both the counts and the sample_weight"):
        learning_quotient(COUNTS, "y", counts="n", sample_weight="n")


def test_the_interval_of_a_case_control_sample_is_about_as_wide_as_q_varies():
    results = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=90_000)
        y = rng.random(len(x)) < expit(0.6 * x - 5)
        kept = y | (rng.random(len(x)) < 1 / 80)
        results.append(learning_quotient(x[kept], y[kept], sample_weight=np.where(y[kept], 1, 80)))
    spread = np.std([result.q for result in results], ddof=1)
    assert np.mean([result.standard_error for result in results]) == approx(spread, rel=0.3)


def test_weights_passed_as_counts_make_no_signal_of_noise():
    rng = np.random.default_rng(11)
    with pytest.warns(learnq.LearnqWarning, match="sampling weights"):
        result = learning_quotient(
            rng.normal(size=(200, 4)).round(1), rng.random(200) < 0.5, counts=rng.integers(1, 9, 200)
        )
    assert result.q < 0.03


def test_a_few_weights_that_decide_the_result_are_named():
    weights = np.where(np.arange(300) < 2, 149.0, 1.0)
    with pytest.warns(learnq.LearnqWarning, match="50% of 'sample_weight' is on 3 rows.*worth about 8"):
        learning_quotient(learnq.datasets.make_churn(n_rows=300), "outcome", sample_weight=weights)


def test_counts_of_a_rare_class_give_about_what_the_written_out_rows_do():
    """Clicks among a million views. A fit to a plain sample of them would see too few to learn from."""
    rng = np.random.default_rng(0)
    cells = pd.MultiIndex.from_product([[*"abcde"], [*"fghijk"], [*"lmnopqrstu"]]).to_frame(index=False)
    clicks = rng.binomial(3000, expit(-4 + 0.5 * rng.normal(size=len(cells))))
    table = pd.concat([cells.assign(y=1, n=clicks), cells.assign(y=0, n=3000 - clicks)], ignore_index=True)
    written_out = table.loc[table.index.repeat(table["n"])].drop(columns="n")
    expected = learning_quotient(written_out, "y", independent=True).q
    assert learning_quotient(table, "y", counts="n").q == approx(expected, rel=0.2)
