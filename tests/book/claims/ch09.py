# %% after noise
assert on_noise["resubstitution"] > 0.9995
assert abs(on_noise["loo"] + 0.63) < 0.005

# %% after loans
assert abs(nothing.q) < 0.01 and nothing.confidence_interval()[0] < 0
assert abs(loans.q - 0.29) < 0.006 and credit.shape == (4454, 14)
assert np.allclose(loans.confidence_interval(), [0.26, 0.31], atol=0.006)

# %% after error
assert np.isclose(loans.standard_error, error + 2 / 4454 / loans.baseline_loss)

# %% after coverage
large, small = coverage.loc["1,000 rows"], coverage.loc["150 rows"]
assert round(true_q, 3) == 0.073
assert (coverage["contain Q*"] >= 36).all()
assert small["Q*"] < true_q - 0.02 < large["Q*"] < true_q
assert abs(small["contain the truth"] - 30) <= 2 and large["contain the truth"] >= 36
assert all((low < true_q).all() for _, low, _ in trials.values())

# %% after small
assert "interval does not hold" in few.notes[0]

# %% after marital
assert marital.pvalue == 0.01 and round(marital.statistic, 2) == 0.01

# %% after near-cure
assert abs(exact.q - loans.q) < 0.03 and "duplicate" in exact.notes[0]
assert near.q > 2 * exact.q and near.standard_error <= exact.standard_error
assert "near copies" in near.notes[0]
assert round(by_loan.q, 1) == 0.3 and not by_loan.notes

# %% after people-cure
assert survey["respond"].nunique() == 264 and len(survey) == 4 * 264
assert sorted(set(survey["year"])) == [1983, 1984, 1985, 1986]
assert round(by_row.q, 1) == 0.5
assert "'age'" in by_row.notes[0] and "'district'" in by_row.notes[0]
each_person = survey.groupby("respond")[["age", "party"]].nunique()
assert (each_person["age"] == 1).all() and (each_person["party"] == 1).mean() > 2 / 3
assert survey.groupby(["district", "age"]).ngroups > 0.9 * 264
assert by_person.q < 0.06 and by_person.confidence_interval()[0] < 0

# %% after time-cure
from sklearn.model_selection import TimeSeriesSplit

assert round(shuffled.q, 1) == 0.4 and "time order" in shuffled.notes[0]
assert abs(forward.q) < 0.02
assert forward.rows.tolist() == list(range(round(len(prices) / 3), len(prices)))
assert quietly(prices, rises, time=prices.index, cv=TimeSeriesSplit(gap=20)).q < 0.02

# %% after rivals
assert len(phones) == 5000 and abs(rivals["default"].q - 0.65) < 0.01
assert rivals["boosted trees"].q < rivals["default"].q
assert all(rival.confidence_interval()[1] < 0.71 for rival in rivals.values())

# %% after hard
found_share = hard["estimate"] / hard["truth"]
assert found_share["XOR"] > 0.9 and abs(found_share["band in four columns"] - 0.5) < 0.07
assert (hard["truth"] - hard["high end"])["band in four columns"] > 0.15

# %% after gap-check
from scipy import stats

default, boosted = rivals.values()
saved = (boosted.row_losses - default.row_losses) / default.baseline_loss
assert abs(saved.mean() - 0.03) < 0.007 and abs(stats.sem(saved) - 0.01) < 0.004
assert saved.mean() > 2 * stats.sem(saved)
assert default.confidence_interval()[0] < boosted.confidence_interval()[1]

# %% after trial-check
assert trial["subject"].nunique() == 59 and len(trial) == 4 * 59
assert round(quietly(records, treatment).q, 1) == 0.9

# %% after bill-check
assert abs(quietly(accounts.assign(bill=charges.sum(axis=1)), "churn").q - 0.73) < 0.01

# %% after adverts-check
later = quietly(computers, "cd", time="trend")
assert len(computers) == 6259 and abs(later.q - 0.35) < 0.01
assert later.baseline_loss > np.log(2)
assert round(quietly(computers.drop(columns="trend"), "cd").q, 1) == 0.7
has_cd = computers["cd"] == "yes"
assert has_cd[computers["trend"] <= 6].mean() < 0.1 and has_cd[computers["trend"] > 24].mean() > 0.7
assert 0 < d2_log_loss_score(has_cd.iloc[later.rows], later.probabilities["yes"]) < later.q - 0.1
