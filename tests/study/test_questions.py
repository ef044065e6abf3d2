"""Costs, segments and a model in use, against plain counting and scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pytest import approx
from scipy.special import expit
from scipy.stats import ttest_1samp
from sklearn import metrics

from learnq import assess
from learnq._cli import main
from learnq._study.comparison import class_code
from learnq._study.segments import segment_names


def loans(n_rows=600):
    rng = np.random.default_rng(0)
    x, is_new = rng.normal(size=n_rows), rng.random(n_rows) < 0.4
    is_bad = rng.random(n_rows) < expit(1.5 * x + 2 * is_new - 1.5)
    columns = {"x": x, "kind": np.where(is_new, "<new>", "old"), "in_use": expit(1.3 * x - 0.6)}
    return pd.DataFrame(columns | {"status": np.where(is_bad, "bad", "good")})


LOANS = loans()
IS_BAD = LOANS["status"] == "bad"


@pytest.fixture(scope="module", params=["plain", "weighted"])
def weights(request):
    return np.where(IS_BAD, 1.0, 3.0) if request.param == "weighted" else None


@pytest.fixture(scope="module")
def study(weights):
    return assess(
        LOANS, "status", sample_weight=weights, positive="bad", costs=(20, 80), by="kind", compare="in_use"
    )


def test_the_costs_are_those_of_plain_counting(study, weights):
    treated = study.probabilities["bad"] >= 0.2
    paid = 20 * (treated & ~IS_BAD) + 80 * (~treated & IS_BAD)
    assert study.threshold == approx(0.2)
    expected = {"model": paid, "treat all": 20 * ~IS_BAD, "treat none": 80 * IS_BAD}
    for policy, costs in expected.items():
        assert study.costs.loc[policy, "cost"] == approx(np.average(costs, weights=weights))
    if weights is None:
        interval = study.costs.loc["treat all", ["extra_low", "extra_high"]].tolist()
        assert interval == approx(list(ttest_1samp(20 * ~IS_BAD - paid, 0).confidence_interval()))


def test_the_metrics_and_bands_are_the_populations(study, weights):
    risk = study.probabilities["bad"]
    assert study.auc == approx(metrics.roc_auc_score(IS_BAD, risk, sample_weight=weights))
    assert study.bands()["observed"].mean() == approx(np.average(IS_BAD, weights=weights))


def test_each_segment_is_judged_against_its_own_shares(study, weights):
    for name, row in study.segments.iterrows():
        inside = LOANS["kind"] == name
        y, risk, w = IS_BAD[inside], study.probabilities["bad"][inside], weights
        w = None if w is None else w[inside]
        rates = metrics.confusion_matrix(y, risk >= 0.2, sample_weight=w, normalize="true")
        assert row["q"] == approx(metrics.d2_log_loss_score(y, risk, sample_weight=w))
        assert [row["false_positive_rate"], row["false_negative_rate"]] == approx([rates[0, 1], rates[1, 0]])
        assert row["rows"] == inside.sum() and row["q_low"] < row["q"] < row["q_high"]


def test_the_model_in_use_is_scored_and_does_not_predict(study, weights):
    found, as_given = (
        study.comparison,
        metrics.d2_log_loss_score(IS_BAD, LOANS["in_use"], sample_weight=weights),
    )
    assert list(study.columns.index) == ["x", "kind"]
    assert found["verdict"] == "better" and found["lead"] == approx(study.best_q - found["q"])
    if weights is None:
        assert found["q"] == approx(as_given) and found["read"] == "as the probability of 'bad'"
    else:  # its probabilities are too high for this population
        assert found["q"] > as_given and found["read"] == "recalibrated"


def test_the_model_in_use_is_costed_as_it_is_run_and_again_recalibrated(study, weights):
    treated = LOANS["in_use"] >= 0.2
    paid = 20 * (treated & ~IS_BAD) + 80 * (~treated & IS_BAD)
    assert study.costs.loc["model in use", "cost"] == approx(np.average(paid, weights=weights))
    assert study.costs.loc["model in use, recalibrated", "cost"] < 1.1 * np.average(paid, weights=weights)


def test_the_page_opens_with_plain_sentences_and_keeps_text_as_text(study):
    page = BeautifulSoup(study.to_html(), "html.parser")
    opening = page.select_one(".lead").text
    assert "a case" in opening and not any(word in opening for word in ("nats", "kernel", "Q"))
    assert "<new>" in page.text
    assert max(map(len, str(study).splitlines())) <= 79
    assert json.loads(json.dumps(study.to_dict(), allow_nan=False))["segments"][0]["segment"] == "<new>"


def test_a_segment_in_which_the_model_fails_gets_a_plain_no():
    rng = np.random.default_rng(0)
    x, site = rng.normal(size=900), rng.choice(["north", "south", "east"], 900)
    study = assess(x, rng.random(900) < expit(np.where(site == "east", 0, 2) * x), by=site)
    assert study.segments["holds"].to_dict() == {"east": "no", "north": "yes", "south": "yes"}
    assert "No. In 'east' the model does no better" in str(study)


def test_the_outcome_by_value_is_that_of_plain_counting(study, weights):
    mass = pd.Series(1.0 if weights is None else weights, LOANS.index)
    for name, keys in [("kind", LOANS["kind"]), ("x", pd.qcut(LOANS["x"], 4, labels=False))]:
        by_hand = (mass * IS_BAD).groupby(keys).sum() / mass.groupby(keys).sum()
        assert study.outcomes[name]["outcome"].tolist() == approx(by_hand.tolist())


def test_a_score_on_any_scale_gets_a_fair_comparison():
    table = LOANS[["x", "status"]].assign(points=(600 - 40 * LOANS["x"]).round())
    study = assess(table, "status", positive="bad", costs=(1, 1), compare="points")
    assert study.comparison["read"] == "recalibrated" and study.comparison["verdict"] == "unclear"
    assert "model in use" not in study.costs.index and study.decision != "build it"


def test_a_report_on_an_amount(tmp_path, capsys):
    table = LOANS[["x", "kind"]][:90].assign(
        price=lambda t: (100 + 9 * t["x"] + np.arange(90) * 7 % 11).round(2)
    )
    table.to_csv(tmp_path / "in.csv", index=False)
    outputs = ["--predictions", str(tmp_path / "p.csv"), "--html", str(tmp_path / "r.html")]
    words = ["report", str(tmp_path / "in.csv"), "--target", "price", "--by", "kind", "--drop", "kind"]
    assert main([*words, "--json", "--bands", *outputs]) == 0
    report, predicted = json.loads(capsys.readouterr().out), pd.read_csv(tmp_path / "p.csv")["prediction"]
    assert report["best_q"] == approx(metrics.r2_score(table["price"], predicted))
    assert report["rmse"] == approx(metrics.root_mean_squared_error(table["price"], predicted))
    assert report["mae"] == approx(metrics.mean_absolute_error(table["price"], predicted))
    assert report["task"] == "regression" and report["auc"] is None and len(report["segments"]) == 2
    assert "root mean squared" in (tmp_path / "r.html").read_text("utf-8")


def test_counts_and_a_positive_class_from_the_command_line(tmp_path, capsys):
    (tmp_path / "in.csv").write_text("job,grade,n\nFT,1,300\nFT,2,100\nFT,3,20\nPT,1,90\nPT,2,250\nPT,3,20\n")
    words = ["--target", "grade", "--counts", "n", "--positive", "2", "--costs", "1", "1", "--json"]
    assert main(["report", str(tmp_path / "in.csv"), *words]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["rows"], report["cases"], report["lift_class"]) == (6, 780, "2")
    assert report["costs"][0]["cost"] == approx((100 + 110) / 780)  # every PT is treated, and no FT


def test_names_of_segments_and_classes():
    ages = segment_names(pd.Series([*range(20, 60), None]))
    assert list(ages.cat.categories) == ["20 to 29", "30 to 39", "40 to 49", "50 to 59", "(missing)"]
    assert [class_code("true", np.array([False, True])), class_code("1", np.array([0.0, 1.0]))] == [1, 1]


@pytest.mark.parametrize(
    ("label", "options", "cause"),
    [
        ("status", {"positive": "late"}, "no class 'late'.*'bad', 'good'"),
        ("status", {"positive": "bad", "costs": (1, -1)}, "two numbers above 0"),
        ("status", {"positive": "bad", "costs": 5}, "two numbers above 0"),
        ("status", {"by": "status"}, "both the label and the segments"),
        ("status", {"by": [f"p{k}" for k in range(600)]}, "600 segments"),
        ("status", {"compare": "status"}, "cannot be both"),
        ("status", {"compare": [0.5, None] * 300}, "first in row 2"),
        ("x", {"costs": (1, 2)}, "need classes"),
        ("status", {"costs": (1, 2)}, "Pass positive="),
        ("status", {"running_cost": 3}, "two numbers above 0"),
        ("status", {"positive": "bad", "costs": (1, 2), "running_cost": -1}, "0 or more"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused_in_one_line(label, options, cause):
    with pytest.raises(ValueError, match=cause):
        assess(LOANS, label, **options)


@pytest.mark.parametrize("words", [("bad", "good"), ("Y", "N"), (1, 0), (True, False)])
def test_the_decisions_of_a_model_in_use_are_costed_as_they_stand(words):
    is_flagged = LOANS["in_use"] > 0.5
    table = LOANS[["x", "status"]].assign(flag=np.where(is_flagged, *words))
    study = assess(table, "status", positive="bad", costs=(1, 9), compare="flag")
    by_hand = [is_flagged.mean(), np.mean((is_flagged & ~IS_BAD) + 9 * (~is_flagged & IS_BAD))]
    assert study.costs.loc["model in use", ["treated", "cost"]].tolist() == approx(by_hand)
    assert study.comparison["q_as_given"] is None


def test_a_biased_forecast_is_reported_as_it_stands_too():
    forecast = 50 + 5 * LOANS["x"][:200]
    table = LOANS[["x"]][:200].assign(sales=np.random.default_rng(0).normal(forecast, 5), old=1.3 * forecast)
    study = assess(table, "sales", compare="old")
    as_given = metrics.r2_score(table["sales"], table["old"])
    assert study.comparison["q_as_given"] == approx(as_given)
    said = " ".join(str(study).split())
    assert f"only {as_given:.3f} as it stands" in said
