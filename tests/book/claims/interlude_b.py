# %% after means-figure
assert (round(activity.mean(), 1), round(activity.std(), 1)) == (73.0, 13.4)
assert np.allclose(spreads["mean of the means"], 73, atol=0.2)
assert np.allclose(spreads["s.d. of the means"], [2.71, 1.31, 0.64, 0.33], atol=0.005)
assert np.allclose(spreads["s.d. of the means"], 13.4 / np.sqrt(spreads.index), rtol=0.05)

# %% after mean-error
from learnq import KDEClassifier

assert textbook.standard_error_of_mean([55, 75, 75, 75]) == 5
assert abs(hundred_error - 1.3) < 0.15
opening = learning_quotient(datasets.make_churn(), "outcome", estimator=KDEClassifier())
assert round(opening.q, 3) == 0.066

# %% after coverage-figure
assert abs(covers.mean() - 0.95) < 0.01
assert np.mean((activity > 71) & (activity < 77)) < 0.2
assert np.allclose(stats.norm.ppf([0.975, 0.995]), [1.96, 2.58], atol=0.005)

# %% after bootstrap
assert round(q_star, 2) == 0.07
assert (round(fresh_qs.std(), 3), round(bootstrap_qs.std(), 3)) == (0.013, 0.014)
assert abs(bootstrap_qs.mean() - quotient(ours)) < 0.001
five, five_baselines = -np.log([[0.8, 0.8, 0.9, 0.4, 0.7], [0.4, 0.6, 0.6, 0.4, 0.6]]).round(3)
for drawn, printed in [
    ([1, 2, 3, 4, 5], [0.365, 0.673, 0.46]),
    ([1, 1, 2, 3, 5], [0.226, 0.673, 0.66]),
    ([1, 2, 2, 4, 4], [0.500, 0.754, 0.34]),
]:
    top, bottom = five[np.array(drawn) - 1].mean(), five_baselines[np.array(drawn) - 1].mean()
    assert [round(top, 3), round(bottom, 3), round(1 - top / bottom, 2)] == printed

# %% after percentile
assert np.allclose(by_hand, by_error, atol=0.004) and np.allclose(by_hand, by_scipy, atol=0.004)
small_samples = np.random.default_rng(0).choice(activity, (2000, 24))
redrawn = np.random.default_rng(1).integers(0, 24, (300, 24))
small_low, small_high = np.percentile(small_samples[:, redrawn].mean(axis=2), [2.5, 97.5], axis=1)
assert np.mean((small_low < activity.mean()) & (activity.mean() < small_high)) < 0.94

# %% after three-ways
five_d = five - five.sum() / five_baselines.sum() * five_baselines
assert np.allclose(five_d, [-0.274, -0.054, -0.172, 0.419, 0.080], atol=0.001)
assert abs(five_d @ five_d - 0.290) < 0.001
assert round(textbook.standard_error(five, five_baselines), 2) == 0.18
assert abs(errors["equation B.2"] / errors["bootstrap"] - 1) < 0.03
assert abs(errors["treating L0 as fixed"] / errors["bootstrap"] - 1.2) < 0.04
rare = np.arange(10_000) < 100
weak_column = np.random.default_rng(0).normal(0.5 * rare)
on_rare = learning_quotient(weak_column, rare, estimator=GaussianNB())
paired = textbook.standard_error(on_rare.row_losses, -np.log(np.where(rare, 0.01, 0.99)))
assert paired < on_rare.standard_error
assert stats.sem(on_rare.row_losses) / on_rare.baseline_loss > 3 * paired

# %% after p-value
assert round(real_q, 3) == 0.089
assert set(null.loc[null["Q"] >= real_q, "part-time defaults"]) == {0, 4, 5}
assert abs(loans_p - stats.hypergeom(100, 5, 40).pmf([0, 4, 5]).sum()) < 0.02
assert round(1 / loans_p) == 7

# %% after marital
assert marital.pvalue == 0.01 and 0.005 < marital.statistic < 0.01 and len(credit) == 4454

# %% after power-slider
assert round(q_of_share(0.631), 3) == 0.05
assert abs(powers.loc[120, "power"] - 0.8) < 0.02 and abs(powers.loc[30, "power"] - 0.25) < 0.03
assert abs(powers.loc[120, "critical value"] - 0.025) < 0.001
rejected = [k for k in range(121) if stats.binomtest(k, 120).pvalue <= 0.05]
assert abs(stats.binom(120, 0.631).pmf(rejected).sum() - powers.loc[120, "power"]) < 0.01
ruled_out = [k for k in range(115) if stats.binomtest(k, 114).proportion_ci().high < 0.631]
assert abs(stats.binom(114, 0.5).pmf(ruled_out).sum() - 0.8) < 0.05
assert round(stats.norm.ppf(0.8), 2) == 0.84 and round((1.4 / 0.131) ** 2) == 114

# %% after one-study
assert study_p < 0.01 and study_q - margin < 0
# The fault is in carrying one spread down to 0: the share's own interval, turned into Q, stays above it.
assert stats.binomtest(76, 120).proportion_ci().low > 0.5
assert studies(0.631, 120).std() > 3 * studies(0.5, 120).std()

# %% after all-loans
assert (answers.loc["Seniority"].iloc[:2] < 0.005).all() and (answers.loc["Amount"].iloc[:2] > 0.2).all()
assert answers.loc["Seniority", "low"] < 0.04 and abs(answers.loc["Seniority", "high"] - 0.25) < 0.03
assert round(answers.loc["Amount", "high"], 2) == 0.04 and len(credit) - 200 == 4254
assert round(on_all.q, 2) == 0.02 and on_all.confidence_interval()[0] > 0
subsamples = (credit.sample(200, random_state=seed).groupby("Status")["Amount"] for seed in range(200))
amount_ps = [stats.ttest_ind(*(values for _, values in one), equal_var=False).pvalue for one in subsamples]
assert abs(np.mean(np.array(amount_ps) <= 0.05) - 0.5) < 0.1

# %% after repeated
assert abs(claimed.mean() / true_error - 0.5) < 0.03
assert abs(np.mean(distance < 1.96 * claimed) - 2 / 3) < 0.04

# %% after student
assert by_rows.loc[5].round(2).tolist()[:2] == [2.78, 0.88]
assert np.allclose(by_rows["with t"], 0.95, atol=0.007) and by_rows.loc[100, "t"] < 2

# %% after trial-check
pilot_rights = [k for k in range(201) if stats.binomtest(k, 200).pvalue <= 0.05]
assert round(q_of_share(0.559), 2) == 0.01 and stats.binom(200, 0.559).pmf(pilot_rights).sum() < 0.5

# %% after chicks-starter
day_21 = chicks[chicks["Time"] == 21].groupby("Diet")["weight"]
feeds = stats.ttest_ind(day_21.get_group(3), day_21.get_group(1), equal_var=False)
assert (len(chicks), chicks["Chick"].nunique(), round(feeds.pvalue, 3)) == (578, 50, 0.003)
assert np.allclose(feeds.confidence_interval(), [35, 150], atol=0.5)
assert round(day_21.mean()[3] - day_21.mean()[1], -1) == 90
assert (chicks.groupby("Diet")["Chick"].nunique()[1], day_21.size()[1]) == (20, 16)
