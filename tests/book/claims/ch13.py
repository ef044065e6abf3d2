# %% after vote
assert five["height"].round(3).tolist() == [0.135, 0.607, 0.882, 0.755, 0.005]
share_of_vote = np.average(five["churned"], weights=five["height"])
assert round(five["height"].sum(), 3) == 2.384 and round(share_of_vote, 3) == 0.373
rows_by_class = [five.loc[five["churned"] == c, ["activity"]].to_numpy() for c in (0, 1)]
assert np.isclose(textbook.kde_posterior([66], rows_by_class, [4])[1], share_of_vote)

# %% after likeness-figure
assert student[[0, 10, 200]].round(2).tolist() == [0.80, 0.47, 0.31] and fractions[10] == 0.05
assert np.ptp(standard) < 0.02

# %% after encoder
assert np.allclose(encoder.transform(plans.drop_duplicates()).ravel(), [student[10], standard[10]])
assert [textbook.category_kernel("student", level, 0.05) for level in plans["plan"].unique()] == [1, 0.05]

# %% after term
at_84 = np.exp(-(((84 - five["activity"]) / 4) ** 2) / 2)
assert round(at_84[4], 3) == 0.458 and round(at_84[:4].sum(), 3) == 0.001


def ratios_at_84(alpha):
    classes = [(five["churned"], 0.4), (1 - five["churned"], 0.6)]
    return [textbook.observed_over_expected(at_84, flags, [p] * 5, alpha) for flags, p in classes]


assert np.allclose(ratios_at_84(0), [0.005, 1.66], atol=0.004)
assert np.allclose(ratios_at_84(1), [0.845, 1.144], atol=0.001)
by_alpha = [textbook.pooled_posterior([0.4, 0.6], [ratios_at_84(alpha)], [1])[0] for alpha in (0, 1)]
assert np.round(by_alpha, 3).tolist() == [0.002, 0.330]
assert round(np.log(np.divide(*ratios_at_84(1))), 2) == -0.30

# %% after hill


def panels_show(*values):
    """Whether the last figure's panels have these quotients, the truth's last."""
    found = [held_out_q(y, p) for p in [*forecasts.values(), truth]]
    return np.allclose(found, values, atol=0.005, rtol=0)


assert panels_show(0.05, 0.10, 0.13)
by_loop = [
    textbook.observed_over_expected(heights[-1], flags, [flags.mean()] * N, 1) for flags in (y[:N], 1 - y[:N])
]
assert np.isclose(term(heights, y, prior(y))[-1], np.log(by_loop[0] / by_loop[1]))

# %% after lookalikes
assert 1 < weights.sum() < 1.25 and weights.min() > 0.5
by_weights = [
    textbook.pooled_posterior([0.5, 0.5], [[1.5, 0.5]] * 2, w)[0] for w in ([1, 0], [1, 1], [0.5] * 2)
]
assert np.allclose(by_weights, [0.75, 0.9, 0.75])

# %% after gain
assert panels_show(0.11, 0.18, 0.19)
assert round(total_loss(y, prior(y))) == 346 and round(gain(y, singles)) == 63
assert round(63 / 346, 2) == 0.18 and gain(y, singles[:1]) > 0.95 * gain(y, singles)

# %% after residuals
is_positive = pd.Series(residuals > 0).groupby([a[:N] > 0, b[:N] > 0]).mean()
assert (is_positive > 0.5).tolist() == [True, False, False, True]

# %% after pair
assert panels_show(0.03, 0.34, 0.46)

# %% after direction
assert panels_show(0.39, 0.58, 0.59)
assert np.round([np.cos(np.radians(135)), np.sin(np.radians(135))], 2).tolist() == [-0.71, 0.71]
assert best_angle == 135 and 185 < gains[135] < 200
assert sum(one < 2 for one in gains.values()) >= 9

# The pair is shown at a bandwidth that suits it.
for h in (0.05, 0.2):
    other = term(kernel(standardised(quota), h) * kernel(standardised(used), h), y, prior(y))
    assert held_out_q(y, fitted_pool(y, [other])) < held_out_q(y, forecasts["the pair"]) + 0.01

# %% after formulas
assert found["direction found"].tolist() == [
    "used − quota",
    "calls + texts",
    "fee / income",
    "delivered − ordered",
]
assert (found["Q"] > 0.85 * found["truth"]).all()
assert table.shape[1] == 8

# %% after contest
# The worked gain is that of forecasting each row from the other 499.
guesses = np.arange(500) < 270
records = np.array([np.delete(guesses, i).mean() for i in range(500)])
assert round(np.log(2 * np.where(guesses, records, 1 - records)).sum(), 1) == 0.6
assert np.allclose(contests["500 rows"], contests["50,000 rows"], atol=0.15)
assert contests["500 rows"].diff()[[100, 1000]].between(1.6, 2.3).all()
assert (contests["ln m"] - contests["500 rows"])[[10, 100, 1000]].between(1.5, 2.8).all()

# %% after belief-source
assert special.comb(20, 2) == 190 and round(np.log(190), 1) == 5.2
assert round(textbook.probability_of_signal(7, 190), 2) == 0.85
assert np.isclose(textbook.mixed_with_prior(0.9, 0.4, 0.15), 0.825)

# %% after noise
assert panels_show(-0.01, 0, 0)
assert len(pairs) == 190 and round(max(pair_gains), 1) == 4.6 and 0.3 < p_signal < 0.37
assert round(textbook.probability_of_signal(max(pair_gains), 1), 2) == 0.99
assert KernelBayesClassifier().fit(noise.T[:N], y[:N]).terms_.empty

# %% after real
assert set(lender.terms_["kind"]) == {"linear", "single"}
assert set(strongest["method"][:2]) == {"ridge logistic regression", "linear discriminant"}
assert not strongest["weight"].is_monotonic_decreasing

# %% after alone
assert 0.88 < alone.q / default.q < 0.95

# %% after tries-check
assert [round(textbook.probability_of_signal(5, m), 2) for m in (10, 1000)] == [0.94, 0.13]

# %% after partners-check
few_calls = chosen["total_intl_calls"] < 3
churn_rates = (has_left == "yes").groupby([chosen["international_plan"], few_calls]).mean()
assert churn_rates["yes", True] == 1
assert abs(churn_rates["no", True] - churn_rates["no", False]) < 0.02

# %% after third-child-starter
more = mothers["morekids"] == "yes"
numbers = pd.get_dummies(mothers.drop(columns="morekids"), drop_first=True)
same = mothers["gender1"] == mothers["gender2"]
line = LogisticRegression(max_iter=1000).fit(numbers, more)
ratios = more.groupby(same).sum() / pd.Series(line.predict_proba(numbers)[:, 1]).groupby(same).sum()
assert np.allclose(ratios, [0.91, 1.09], atol=0.006), ratios
before, after = (learning_quotient(t, more, estimator=line) for t in [numbers, numbers.assign(same=same)])
assert before.row_losses.sum() - after.row_losses.sum() > 60 and round(after.q - before.q, 3) == 0.004
assert special.comb(mothers.shape[1] - 1, 2) == 15 and len(mothers) == 30_000
