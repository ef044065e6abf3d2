# %% after ledger
assert np.allclose(ledger["ln"], [-2.944, 0.747, -0.987], atol=5e-4)
assert np.allclose(ledger["p"], [0.05, 0.1, 0.040], atol=5e-4)
assert np.allclose(np.diff(special.expit([0, 1, 2, 3]))[[0, 2]], [0.23, 0.07], atol=0.005)
by_gender = datasets.load_loans("gender")
assert by_gender.loc[by_gender["gender"] == "F", "outcome"].value_counts().tolist() == [51, 1]

# %% after two-gaussians
assert np.allclose(ratios["ln r"], [2, 1, 0, -1, -2])
assert np.allclose(np.log(churned / renewed), 6.095 - 0.1 * grid, atol=5e-4)
assert grid[np.argmin(abs(np.log(churned / renewed)))] == 61
assert abs(special.expit(1.095) - 0.75) < 0.005

# %% after sklearn
assert loss_of(-2, 1) < loss_of(-10, 4) < loss_of(0, 0)
assert abs(np.log(special.expit(0.1)) + 0.644) < 5e-4
assert np.allclose(path.loc[1], [-0.1, 0.3]) and np.allclose(path.loc[500], [-3.2, 1.6], atol=0.05)
assert np.allclose(path.loc[500], [model.intercept_[0], model.coef_[0, 0]], atol=5e-4)
assert abs(model.predict_proba(rows)[:, 1].sum() - 4) < 5e-4
assert np.allclose(-special.log_expit([2, 2.1]), [0.127, 0.116], atol=5e-4)
assert round(special.expit(2), 2) == 0.88

# %% after copies-table
assert np.allclose(by_copies["each w"] * by_copies.index, -0.096, atol=5e-4)
assert np.allclose(by_copies["logistic loss"], by_copies.loc[1, "naive loss"], atol=5e-4)
assert by_copies.loc[5, "naive loss"] > 1

# %% after price-alone
assert abs(np.exp(w["Seniority"]) - 0.90) < 0.005 and abs(np.exp(10 * w["Seniority"]) - 1 / 3) < 0.02
assert abs(np.exp(w["Records"]) - 5) < 0.05
assert np.allclose(np.take(after, [0, 2]), [0.05, 0.83], atol=0.005)
assert w["Price"] < -1 and 0 < price_alone < 0.05
by_price = is_bad.groupby(pd.qcut(credit["Price"], 10), observed=True).mean().to_numpy()
assert min(by_price[[0, -1]]) > max(by_price[1:-1])

# %% after two-rows
assert two_rows["sum"].idxmin() == 0.7
assert abs(LogisticRegression().fit([[-1], [1]], [0, 1]).coef_[0, 0] - 0.7) < 0.05

# %% after units
assert cells.shape == (569, 30)
assert best_alpha == 1 and abs(by_alpha["held-out"].min() - 0.07) < 0.005
assert (np.diff(by_alpha["training"]) > 0).all() and by_alpha["held-out"].iloc[0] > 0.4
assert abs(by_unit.loc["millions", "raw"] - 0.594) < 5e-4
assert np.allclose(by_unit["standardised"], by_unit.loc["thousands", "raw"], atol=5e-4)

# %% after race-code
assert (race["naive Bayes"] < race["logistic, no penalty"]).tolist() == [True] * 3 + [False] * 3
assert (race["logistic, alpha = 1"] < race["naive Bayes"]).all()
assert np.allclose(race.loc[640], [0.21, 0.16, 0.16], atol=0.007)

# %% after square
square_losses = [held_out_loss(ridge(1), powers(churn["activity"], k), has_churned) for k in (1, 2)]
assert np.allclose(square_losses, [0.650, 0.624], atol=5e-4)

# %% after stack-figure
assert abs(one.coef_[0, 0] - 0.5) < 0.03
assert np.allclose(stacks["loss"], [0.54, 0.49, 0.45], atol=0.005)
assert abs(stacks["AUC"].iloc[0] - stacks["AUC"].iloc[1]) < 1e-4
assert stacks["AUC"].iloc[2] > stacks["AUC"].iloc[0] + 0.02
assert (by_column < 1).sum() == 12 and (by_column < 0).sum() == 3
whole = MixedNB().fit(X_train, y_train).predict_proba(X_test)[:, 1]
assert np.allclose(predictions["naive Bayes"], whole, atol=1e-4)

# %% after stack-mistake
assert useless.loc["training rows", "weight"] > 2 and useless.loc["training rows", "test loss"] > 0.75
assert abs(useless.loc["held-out rows", "weight"]) < 0.1
assert abs(useless.loc["held-out rows", "test loss"] - 0.594) < 0.003

# %% after prior-table
assert np.allclose(belief["-ln product"], two_rows["sum"]) and belief["product"].idxmax() == 0.7

# %% after four-models
mistaken = {name: (m.predict(bills) != species).sum() for name, m in four.items()}
assert min(mistaken, key=mistaken.get) == "kernel estimate"
assert all(np.corrcoef(bills[species == kind].T)[0, 1] > 0.35 for kind in set(species))
assert (
    np.mean(four["linear discriminant"].predict(bills) == four["logistic regression"].predict(bills)) > 0.97
)

# %% after stacking-classifier
assert stacks.loc["13 weights", "loss"] < ready_loss < stacks.loc["one weight", "loss"]

# %% after wells-starter
switched = wells["switch"] == "yes"
plain = wells[["arsenic", "distance", "education"]] / [1, 100, 1]
logged = plain.assign(arsenic=np.log2(wells["arsenic"]))
well_losses = [held_out_loss(LogisticRegression(), table, switched) for table in (plain, logged)]
assert len(wells) == 3020 and np.allclose(well_losses, [0.649, 0.644], atol=5e-4)
assert round(stats.entropy(switched.value_counts()), 3) == 0.682
assert np.allclose(np.exp(LogisticRegression().fit(logged, switched).coef_[0, :2]), [1.8, 0.4], atol=0.05)
