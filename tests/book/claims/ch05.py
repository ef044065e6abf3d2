# %% after cell-008
assert growth.loc[500].round(2).tolist() == [0.78, 0.72, 0.66]
assert growth.loc[100, "Gaussian"].round(2) == 0.64
assert growth.loc[1].max() < 0.52
assert (times_drawn == 0).mean() > 1 / 3 and (times_drawn > 1).mean() > 1 / 4
assert 300 < (times_drawn > 0).sum() < 325 and growth.loc[300, "bins"].round(2) == 0.68
without_repeats = []
for seed in range(20):
    rng = np.random.default_rng(seed)
    rng.permutation(n_columns)
    distinct = np.unique(rng.integers(n_columns, size=n_columns))
    without_repeats.append(auc_with(BernoulliNB(), distinct, wide_table(seed)))
assert round(np.mean(without_repeats), 2) == 0.68

# %% after cell-013
assert Fraction(4, 5) / Fraction(36, 95) == Fraction(19, 9)
assert textbook.posterior_with_copies(Fraction(1, 20), Fraction(19, 9), 2) == Fraction(19, 100)
assert np.isclose(formula, fitted) and round(fitted, 2) == 0.99

# %% after cell-019
assert confidence["AUC"].nunique() == 1
assert confidence.loc[1, "sure"] == 0 and confidence.loc[10, "sure"] > 3000
assert 0.24 < confidence.loc[10, "sure and wrong"] / confidence.loc[10, "sure"] < 0.26

# %% after correlation-figure
assert [round(value, 1) for value in correlations.values()] == [0.9, -0.6, 0]

# %% after cell-025
within = credit.groupby("Status")["Amount"].corr(credit["Price"])
assert within.round(2).tolist() == [0.86, 0.66]
risks = {name: forecast[:, 1] for name, forecast in forecasts.items()}
tops = {name: risk >= np.quantile(risk, 0.9) for name, risk in risks.items()}
top = tops["naive Bayes"]
assert abs(risks["naive Bayes"][top].mean() - 0.91) < 0.006
assert abs(is_bad[top].mean() - 0.72) < 0.006
top = tops["recalibrated"]
assert abs(risks["recalibrated"][top].mean() - is_bad[top].mean()) < 0.02
assert all(round(roc_auc_score(is_bad, r), 2) == 0.80 for r in risks.values())

# %% after q-again
quotients = [1 - surprise(*forecast.T) / prior_bits for forecast in forecasts.values()]
assert np.round(quotients, 2).tolist() == [0.10, 0.20]

# %% after overlap-test
gap = gaps.loc["predicted"] - gaps.loc["observed"]
assert gap.round(2).tolist() == [0.19, 0.18, 0.09]

# %% after cell-031
assert abs(plain_auc - 0.5) < 0.03 and abs(helped_auc - 0.9) < 0.015

# %% after cell-038
assert (xor.loc[nearest, "label"].sum(), xor["label"].sum(), len(xor)) == (22, 515, 1000)
assert np.allclose(fading["naive Bayes"], 0.5, atol=0.03)
assert abs(fading.loc[0, "neighbours"] - 0.88) < 0.005
assert fading["neighbours"].is_monotonic_decreasing
assert fading.loc[50, "neighbours"].round(2) == 0.54

# %% after cell-055
from sklearn.linear_model import LogisticRegression

amount, price = purchases["Amount"], purchases["Price"]
similar = amount.between(900, 1100)
assert abs(roc_auc_score(went_bad, price) - 0.5) < 0.02
apart = purchases[["Amount", "Price"]].groupby(went_bad).transform(np.random.default_rng(0).permutation)
assert round(held_out_auc(GaussianNB(), apart, went_bad), 2) == 0.61
assert round(held_out_auc(GaussianNB(), (apart["Amount"] / apart["Price"]).to_frame(), went_bad), 2) == 0.56
assert went_bad[similar].groupby(price > 1400).mean().round(2).tolist() == [0.28, 0.18]
assert round(held_out_auc(GaussianNB(), (amount - 0.5 * price).to_frame(), went_bad), 3) == 0.637
additive = held_out_auc(LogisticRegression(), purchases[["Amount", "Price"]] / 1000, went_bad)
assert round(additive, 3) == 0.644

# %% after flats-check
flats = np.array([[2, 800], [2, 100], [5, 520], [6, 450], [3, 600]])
for unit, squares, share in [
    (1, [90_000, 160_000, 409, 2516, 10_001], 1 / 3),
    (1000, [0.09, 0.16, 9.0004, 16.0025, 1.01], 1),
]:
    rows, new_flat = flats / [1, unit], [2, 500 / unit]
    assert np.allclose(((rows - new_flat) ** 2).sum(axis=1), squares)
    three = KNeighborsClassifier(3).fit(rows, [1, 1, 0, 0, 1])
    assert np.isclose(three.predict_proba([new_flat])[0, 1], share)

# %% after open-table
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

lengths, orange = crabs.loc[:, "FL":"BD"], crabs["sp"] == "O"
shapes = lengths.drop(columns="CL").div(lengths["CL"], axis=0)
found = [held_out_auc(GaussianNB(), columns, orange) for columns in (lengths, lengths[["FL"]], shapes)]
assert np.allclose(found, [0.7085, 0.745, 1], atol=5e-4)
assert len(crabs) == 200 and lengths.groupby(orange).corr().min(axis=None) > 0.85
assert (
    round(held_out_auc(make_pipeline(StandardScaler(), KNeighborsClassifier()), lengths, orange), 2) == 0.95
)
