# %% after cell-014
products = [textbook.probability_of_labels(y, p) for p in posteriors.values()]
losses = [textbook.cross_entropy(y, p) for p in posteriors.values()]
assert abs(products[1] - 0.161) < 5e-4 and 0.5**2000 == 0
assert losses[1] < losses[0] < losses[2]
assert np.allclose(losses, -np.log(products) / 5)
assert np.allclose(losses, [log_loss(labels, p) for p in posteriors.values()])

# %% after cell-017
assert abs(q[average.argmin()] - 0.4) < 1e-9
assert np.allclose(np.interp([0.4, 0.1], q, average), [0.673, 0.984], atol=5e-4)
assert abs(np.log(products[1]) + 1.82) < 0.005 and abs(losses[1] - 0.365) < 5e-4
bold_over_true = np.array([0.1, 0.9]) / [0.4, 0.6]
assert np.allclose(np.log(bold_over_true), [-1.386, 0.405], atol=5e-4)
assert abs(np.log(bold_over_true) @ [0.4, 0.6] + 0.311) < 5e-4

# %% after cell-020
assert abs(5 * log_loss(labels, guesses) - 36) < 0.1
assert -np.log(0.01) > 5 * losses[1]

# %% after cell-024
assert abs(textbook.entropy([0.4, 0.6]) - 0.67301) < 5e-6
assert abs(textbook.entropy([0.05, 0.95]) - 0.199) < 5e-4
assert abs(stats.entropy([0.4, 0.6], base=2) - 0.971) < 5e-4

# %% after cell-033
assert np.allclose(model.predict_proba([[90]])[0], at_90["posterior"])
assert abs(at_90.loc["churned", "posterior"] - 0.18) < 0.005
assert round(at_90["density"].iloc[1] / at_90["density"].iloc[0]) == 3
assert abs(at_90["score"].sum() - 0.0114) < 5e-5
ratio_at_90 = at_90.loc["renewed", "density"] / at_90["score"].sum()
assert abs(ratio_at_90 - 1.365) < 5e-4 and abs(np.log(ratio_at_90) - 0.311) < 5e-4
assert abs(np.log(at_90.loc["renewed", "posterior"]) + 0.1995) < 5e-5
rows_by_class = [X[outcome == c].to_numpy() for c in classes]
shared = KDEClassifier(4).fit(X.to_numpy(), outcome).predict_proba([[90]])[0]
assert np.allclose(textbook.kde_posterior([90], rows_by_class, [4]), shared)

# %% after cell-042
assert abs(baseline - reduction - direct) < 1e-9
assert abs(reduction - 0.05) < 0.005 and abs(log_ratios.mean() - reduction) < 1e-9
assert 0.35 < (log_ratios < 0).mean() < 0.45
assert abs(log_ratios.std() / np.sqrt(len(churn)) - 0.008) < 5e-4

# %% after floors
assert np.allclose(stats.entropy([[0.1, 0.7], [0.9, 0.3]]), [0.325, 0.611], atol=5e-4)
assert abs(floor["overlapping"] - 0.62409) < 5e-6
assert abs(floor["separated"] - 0.06163) < 5e-6
wide = strips("overlapping", 10)
assert wide["share"].idxmax() == 70 and (wide["entropy"] > baseline).sum() == 2
assert strips("separated", 10)["entropy"].idxmax() == 50

# %% after cell-049
assert abs(direct - 0.62107) < 5e-6
assert list(comparison.values()) == sorted(comparison.values())
assert comparison["held-out rows"] - floor["overlapping"] < 0.01

# %% after cell-052
assert abs(credit_baseline - 0.594) < 5e-4 and abs(credit_loss - 0.549) < 5e-4
assert abs(baseline - comparison["held-out rows"] - 0.045) < 0.002

# %% after diabetes-starter
chosen = ["glu", "age", "bmi"]
tries = [held_out_loss(train[names], train["type"]) for names in (train.columns[:7], ["glu"], chosen)]
assert np.allclose(tries, [0.60, 0.53, 0.50], atol=0.005)
p_yes = KDEClassifier().fit(train[chosen], train["type"]).predict_proba(test[chosen])[:, 1]
surprises = pd.Series(-np.log(np.where(test["type"] == "Yes", p_yes, 1 - p_yes)))
worst = surprises.nlargest(2).index
assert (len(train), len(test)) == (200, 332)
assert np.allclose([surprises.mean(), surprises.drop(worst).mean()], [0.59, 0.50], atol=0.005)
assert test["bmi"].iloc[worst].min() > train["bmi"].max() + 10
assert round(log_loss(test["type"], [(train["type"] == "Yes").mean()] * 332), 2) == 0.63
