# %% after cell-006
assert len(loans) == 4454 and "1.658,00" in text and loans["Price"][1] == 1658
for name in credit:
    pd.testing.assert_series_equal(loans[name], credit[name], check_dtype=False, check_categorical=False)

# %% after cell-010
assert study.verdict == "moderate signal" and round(study.q, 2) == 0.29
assert study.decision == "work out what it is worth"
assert "'GOOD'" in " ".join(study.notes) and "see file" in " ".join(study.warnings)
assert study.models["q"]["logistic regression"] > 0.9 * study.q
assert abs(study.lift * is_bad.mean() - 0.8) < 0.02 and round(is_bad.mean(), 2) == 0.28
assert {"Seniority", "Income", "Records"} <= set(study.outcomes)
for name in ["Seniority", "Income"]:
    assert study.outcomes[name]["outcome"].iloc[:4].is_monotonic_decreasing
assert is_bad[loans["Income"].isna()].mean() > 0.5

# %% after bands
assert np.allclose(bands["predicted"], bands["observed"], atol=0.03)
assert np.allclose(bands["observed"].loc[[3, 4]], [0.2, 0.4], atol=0.02)

# %% after money
assert abs(rules["precision"][0.25] - 0.54) < 0.007
assert round(profits(risk, bad, 1.01).mean()) == round((3200 * 1000 - 1254 * 3000) / 4454) == -126
assert abs(rules["pounds"][0.25] - 360) < 7
assert abs(rules["pounds"][0.25] - rules["pounds"][0.5] - 110) < 10
assert rules["pounds"].idxmax() == 0.25
for cost in [500, 1000, 2000, 3000, 5000, 9000]:
    peak = max(profits(risk, bad, t, cost).mean() for t in sweep)
    assert peak - profits(risk, bad, 1000 / (1000 + cost), cost).mean() < 15

# %% after flags
assert priced.decision == "build it" and priced.threshold == 0.25
saving = priced.costs.loc["treat all", ["extra_low", "extra_high"]].to_numpy(float)
assert np.allclose(saving, earned.mean() + np.array([-margin, margin]), atol=1) and saving[0] > 200

# %% after worth
assert round(needed, 2) == 0.12
assert abs(value(risk, bad) - np.interp(study.q, curve["Q"], curve["value"])) < 20
assert len(club) == 9857 and round(club_bad.mean(), 2) == 0.05 and round(by_rate.q, 2) == 0.09
assert abs(rate_value) < 5 and (by_rate.probabilities["bad"] >= 0.25).mean() < 0.02
assert round(value(club_bad, club_bad)) == 157 > rare["value"].max()

# %% after second-answer
assert (len(flights), len(past), len(future)) == (32_735, 24_402, 8333)
assert flights["arr_delay"].notna().all()  # so no flight was cancelled
assert answers["every column"] > 0.5 and 1.8 < answers["every column"] / study.q < 2.2
assert quick_q(["dep_delay"]) > 0.8 * answers["every column"]
assert 0.1 < answers["no journey"] < 0.25 and by_hour["late"][1] == 1
assert (100 * flights["hour"] + flights["minute"] == flights["dep_time"]).all()

# %% after third-answer
assert past["planned"].min() >= 5 and past.loc[past["hour"] == 1, "planned"].min() > 16

# %% after fourth-answer
assert daily.min() < 0.05 and daily.max() > 0.7
assert answers["whole days"] < 0.6 * answers["planned time"] and abs(control[0] - control[1]) < 0.005
assert list(answers.values()) == sorted(answers.values(), reverse=True)
assert 0 < 10 * forward.q < answers["every column"]

# %% after pipeline
assert losses["logistic"].mean() <= losses["trees"].mean()

# %% after final-value
assert forward.confidence_interval()[0] < 1 - loss / baseline < forward.q and round(forward.q, 2) == 0.05
assert round(1 - loss / baseline, 2) == 0.03
assert np.allclose(by_month["risk"], 0.25, atol=0.01)
assert abs(by_month["late"][10] - 1 / 6) < 0.01 and by_month["late"][12] > 1 / 3
assert (by_month["saved"] > 0).tolist() == [False, False, True]
assert round(future["saved"].mean(), 1) == 0.8 and low < 0 < high
assert by_time.round(2).iloc[[0, -1]].tolist() == [0.15, 0.31]
assert daily.autocorr() > 0.3  # bad days come in spells

# %% after cell-034
assert mine.verdict == "moderate signal"

# %% after cell-048
assert read_table(orders_file, dayfirst=True)["amount"][0] == 1.25

# %% after cell-053
assert round(learning_quotient(subscribers.drop(columns="customer"), "outcome").q, 1) == 0.6

# %% after births-starter
clinic = assess(births, "lowbirthweight", drop=["weight", "weeks", "premie", "visits", "gained", "sex"])
assert clinic.verdict == "weak signal" and clinic.interval[1] > 2 * clinic.q and clinic.classes["low"] == 81
assert clinic.importance.index[clinic.importance["q_alone"] > 0.01].tolist() == ["habit"]
