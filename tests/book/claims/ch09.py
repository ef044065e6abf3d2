# %% after noise
assert on_noise["resubstitution"] > 0.9995
assert abs(on_noise["loo"] + 0.63) < 0.005

# %% after loans
assert abs(nothing.q) < 0.01 and nothing.confidence_interval()[0] == 0
assert abs(loans.q - 0.29) < 0.006 and credit.shape == (4454, 14)
low, high = loans.confidence_interval()
assert np.allclose([low, high], [0.26, 0.33], atol=0.008) and high - loans.q > loans.q - low

# %% after coverage-figure
assert round(true_q, 3) == 0.073
(q, low, high), (_, own_low, own_high) = (np.transpose(trial) for trial in trials.values())
assert q.mean() < 0.05 and np.sum(high < true_q) >= 10 and (low < true_q).all()
assert np.sum((own_low < true_q) & (true_q < own_high)) >= 37
assert np.min((high - low)[np.abs(q) < 0.002]) < 0.01

# %% after near
assert 1.7 < oversampled / before < 2 and by_loan < before
assert round(near.q, 1) == 0.3 and "near copies" in near.notes[0] and "give 0.8" in near.notes[0]

# %% after people-cure
assert person.nunique() == 264 and len(survey) == 4 * 264
assert sorted(set(survey["year"])) == [1983, 1984, 1985, 1986]
assert by_row > 0.1 and by_group < -0.05 and abs(by_person.q - 0.04) < 0.01
each_person = survey.groupby("respond")[["age", "party"]].nunique()
assert (each_person["age"] == 1).all() and (each_person["party"] == 1).mean() > 2 / 3
assert survey.groupby(["district", "age"]).ngroups > 0.9 * 264
assert by_rows.q < 0.1 and learning_quotient(facts[["district", "age"]], party, independent=True).q > 0.4
unprompted = learning_quotient(facts, party)
assert "'age'" in unprompted.notes[0] and abs(unprompted.q - by_person.q) < 0.02

# %% after design-source
four_people = [0.3, 0.5, -0.4, -0.2, 0.2, 0.0, -0.1, -0.3]
assert np.isclose(np.sum(np.square(four_people)), 0.68)
assert round(textbook.clustered_standard_error(four_people, "AABBCCDD"), 2) == 0.16
assert round(textbook.standard_error_of_mean(four_people), 2) == 0.11
assert textbook.design_effect(4, 0.75) == 3.25 and round(48 / 3.25) == 15
for r in [0, 0.75, 1]:
    simulated = (np.sqrt(r) * personal + np.sqrt(1 - r) * separate).mean(axis=(1, 2)).std()
    assert abs(simulated / independent_error - textbook.design_effect(4, r) ** 0.5) < 0.05
assert [textbook.design_effect(4, r) for r in [0, 0.25, 1]] == [1, 1.75, 4]

# %% after survey-error
assert abs((as_people / as_rows) ** 2 - 3) < 0.3

# %% after time-cure
assert 0.44 < shuffled < 0.5 and walked < -0.4 and abs(forward.q) < 0.02
unprompted = learning_quotient(prices, rises)
assert abs(unprompted.q) < 0.02 and "later rows" in unprompted.notes[0]

# %% after blocks-figure
assert abs(autocorrelations[0] - 0.8) < 0.03 and abs(autocorrelations[19]) < 0.1
assert (len(held_out), round(time_effect), round(len(held_out) / time_effect, -1)) == (1530, 15, 100)
assert 0.05 < if_independent < 0.06 and round(block_shares.std(), 1) == 0.2 and 3 < days_each / 20 < 4

# %% after rivals
assert len(phones) == 5000
assert np.allclose([rival.q for rival in rivals.values()], [0.67, 0.62], atol=0.006)

# %% after hard
found_share = hard["estimate"] / hard["truth"]
assert (found_share[["XOR", "band"]] > 0.9).all()
assert 0.6 < found_share["ring"] < 0.9 and hard.loc["ring", "high end"] < hard.loc["ring", "truth"]
missed = hard.loc[["stripes", "parity"]]
assert (missed["estimate"].abs() < 0.01).all() and (missed["high end"] < 0.03).all()
assert np.allclose(missed["truth"], 0.5, atol=0.05)

# %% after helped
assert (helped["with the clue"] > 0.85 * helped["truth"]).all()
rise = helped["with the clue"] - helped["estimate"]
assert (rise[["XOR", "band"]].abs() < 0.02).all() and 0.02 < rise["ring"] < 0.1
assert np.allclose(rise[["stripes", "parity"]], 0.5, atol=0.06)

# %% after gap-check
default, boosted = rivals.values()
saved = (boosted.row_losses - default.row_losses) / default.baseline_loss
assert 0.05 < saved.mean() < 0.06 and abs(stats.sem(saved) - 0.01) < 0.005
assert default.confidence_interval()[0] < boosted.confidence_interval()[1]

# %% after rigged-check
assert trial["subject"].nunique() == 59 and len(trial) == 4 * 59
assert trial.groupby(["base", "age"]).ngroups >= 57
assert round(learning_quotient(records[["base", "age"]], treatment, independent=True).q, 1) >= 0.8
assert learning_quotient(records[["y", "period"]], treatment, independent=True).q < 0.05
high = learning_quotient(records, treatment, groups=trial["subject"]).confidence_interval()[1]
assert round(high, 1) == 0.1

# %% after bill-check
assert abs(learning_quotient(accounts.assign(bill=charges.sum(axis=1)), "churn").q - 0.73) < 0.01

# %% after drives-check
assert round(learning_quotient(computers, "cd", time="trend").q, 2) == 0.16
later = learning_quotient(computers, "cd", time="trend", estimator=linear)
held = computers.iloc[later.rows].assign(p=later.probabilities["yes"].values)
assert len(computers) == 6259 and abs(later.q) < 0.03
assert np.allclose([held["p"].mean(), (held["cd"] == "yes").mean()], [0.45, 0.60], atol=0.01)
months = [month for _, month in held.groupby("trend")]
model_loss = share_loss = 0
for past, now in zip(months, months[1:], strict=False):
    fix = LogisticRegression().fit(stats.logistic.ppf(past[["p"]]), past["cd"])
    model_loss += log_loss(now["cd"], fix.predict_proba(stats.logistic.ppf(now[["p"]])), normalize=False)
    share_loss += log_loss(now["cd"], np.full(len(now), (past["cd"] == "yes").mean()), normalize=False)
assert round(1 - model_loss / share_loss, 1) == 0.2

# %% after machines-check
six_days = [0.2, 0.4, -0.1, -0.3, -0.2, 0.0]
assert round(textbook.standard_error_of_mean(six_days) / 0.5, 3) == 0.213
assert round(textbook.clustered_standard_error(six_days, "AABBCC") / 0.5, 3) == 0.306
assert round(stats.t.ppf(0.975, 2), 1) == 4.3

# %% after breathing-starter
patient = breathing.groupby(["center", "id"]).ngroup()
assert (breathing["id"].nunique(), patient.nunique(), len(breathing)) == (56, 111, 444)
foreseen = learning_quotient(breathing.drop(columns="id"), "outcome", groups=patient)
low, high = foreseen.confidence_interval()
assert abs(foreseen.q - 0.15) < 0.02 and low < foreseen.q / 2 and 1.7 < high / foreseen.q < 2

# %% after project-own
assert low < truth < high
by_model = compared.loc["numbers", "Q"]
assert 0 < by_model["learnq"] - by_model["kernel_classifier"] < 0.1
