# %% after cell-006
assert np.allclose(1 - losses / baseline, [0, 0.058, 0.089, 0.171], atol=5e-4)
assert abs(unique - 0.114) < 5e-4
routes = [
    [q[name], q["both"] - q[other]] for name, other in [("employment", "gender"), ("gender", "employment")]
]
assert np.allclose(np.mean(routes, axis=1), [0.101, 0.070], atol=5e-4) and abs(routes[1][1] - 0.082) < 5e-4

# %% after cell-009
from scipy import stats


def true_toy_q(xor_is_right):
    """By integration over the temperature, when a and b name the label this often."""
    degrees = np.linspace(0, 45, 4501)
    cold, warm = (stats.norm.pdf(degrees, mean, 2.5) for mean in (20, 23))
    joint = np.array([(1 - xor_is_right) * cold, xor_is_right * warm])
    return 1 - np.trapezoid(joint.sum(axis=0) * stats.entropy(joint, base=2), degrees)


assert abs(true_toy_q(0.9) - 0.62) < 0.005
assert abs(1 - stats.entropy([0.9, 0.1], base=2) - 0.53) < 0.005
assert abs(true_toy_q(0.5) - 0.22) < 0.005
assert abs(true_toy_q(0.9) - true_toy_q(0.5) - 0.40) < 0.005

# %% after cell-011
toy_pairs = toy_scores.loc[toy.columns, ["q_alone", "q_unique"]]
assert np.allclose(toy_pairs, [[0, 0.38], [0, 0.38], [0, 0], [0.23, 0], [0.23, 0]], atol=0.012)
assert abs(toy_scores.attrs["q"] - 0.6) < 0.012
assert toy_pairs["q_alone"].sum() < toy_scores.attrs["q"] < toy_pairs["q_unique"].sum()
assert np.allclose(toy_pairs.sum(), [0.46, 0.75], atol=0.015)

# %% after cell-014
assert np.allclose(measures["alone"], measures["mutual info"], atol=0.025)
assert np.allclose(measures["permutation"], [0.27, 0.3, 0, 0.1, 0.1], atol=0.02)

# %% after either-way
assert abs(unique_to_naive_bayes(toy, "a")) < 0.005
assert abs(unique_to_naive_bayes(with_product, "product") - 0.2) < 0.015

# %% after cell-017
alone, lost = credit_scores["q_alone"], credit_scores["q_unique"]
assert 0.27 < credit_scores.attrs["q"] < 0.3
assert set(alone.nlargest(4).index) == {
    "Seniority",
    "Income",
    "Records",
    "Job",
}
assert set(lost.nlargest(2).index) == {"Records", "Income"}
assert np.allclose(
    alone[["Seniority", "Records", "Home", "Price", "Age", "Marital"]],
    [0.08, 0.06, 0.04, 0, 0.01, 0.01],
    atol=0.008,
)
assert np.allclose(
    lost[["Seniority", "Records", "Home", "Price"]],
    [0.02, 0.05, 0, 0.01],
    atol=0.01,
)
assert lost["Price"] > alone["Price"]
assert credit_scores.loc["Price", "q_unique_low"] > 0
assert (alone > lost).sum() > len(alone) / 2 and len(alone) == 13

# %% after dependence-figure
counted_falls = {name: -np.diff(table["bad"].iloc[[0, -1]])[0] for name, table in by_value.items()}
averages = {name: found["average"][0] for name, found in dependence.items()}
assert 0.1 < averages["Seniority"][0] - averages["Seniority"][-1] < counted_falls["Seniority"]
by_price = by_value["Price"]["bad"]
assert by_price.iloc[[0, -1]].min() > (status == "bad").mean() > by_price.iloc[2:5].max()
assert np.allclose(averages["Price"][[0, -1]], [0.35, 0.25], atol=0.02)
assert np.diff(averages["Price"]).max() < 0.015
assert (credit["Amount"] <= credit["Price"]).all() and 0.4 < (credit["Amount"] > 1000).mean() < 0.5
middle = dependence["Price"]["grid_values"][0][5]
assert np.isclose(trees.predict_proba(coded.assign(Price=middle))[:, 1].mean(), averages["Price"][5])
# If the amount is the reason for the disagreement, a model without it should lose most of the fall.
no_amount = coded.drop(columns="Amount")
blind = HistGradientBoostingClassifier(max_depth=3, random_state=0).fit(no_amount, status == "bad")
flatter = partial_dependence(blind, no_amount, ["Price"], method="brute", grid_resolution=20)["average"][0]
assert flatter[0] - flatter[-1] < (averages["Price"][0] - averages["Price"][-1]) / 3

# %% after cell-020
everything, three, two = (row for _, row in toy_sets.iterrows())
assert abs(everything["q"] - three["q"]) < 0.01
assert abs(two["behind"] - 0.1) < 0.015 and two["behind_low"] > 0
assert two["q_high"] > three["q_low"]

# %% after lender-sets
assert len(credit) == 4454 and set(lost.nsmallest(3).index) == {"Time", "Age", "Debt"}
assert abs(form_sets.loc["no finances", "behind"] - 0.06) < 0.008
assert form_sets.loc["no finances", "behind_low"] > 0.03 and form_sets.loc["short form", "behind"] < 0.01
assert abs(form_sets.loc["short form", "behind_low"]) < 0.003

# %% after cell-026
assert len(toy_steps) == 1 and toy_steps.index[0] in ("celsius", "fahrenheit")
assert abs(toy_steps["q"].iloc[0] - 0.23) < 0.012

# %% after cell-029
assert (trials["before the folds"] > credit_scores.attrs["q"]).all()
assert (trials["inside each fold"] < 0).all()

# %% after cell-037
leaks = card_scores.loc[["expenditure", "share"]]
assert (leaks["q_alone"] > 0.8).all() and (leaks["q_unique"].abs() < 0.02).all()
assert abs(card_scores.loc["reports", "q_alone"] - 0.2) < 0.02
assert any("'expenditure'" in note for note in card_scores.attrs["notes"])
assert abs(card_scores.attrs["q"] - 0.9) < 0.02 and abs(honest.q - 0.31) < 0.015
assert len(cards) == 1319 and cards.loc[cards["card"] == "no", "expenditure"].max() == 0

# %% after experiment
many = simulate(True, seed=2, n=1_000_000).groupby(["fault", "called"])["churned"].agg(["size", "sum"])
assert np.allclose(many / 1000, [[630, 63], [70, 7], [30, 24], [270, 135]], atol=1.5)
shown = [rate for bars in churn_rates.values() for rate in bars.values()]
assert np.allclose(shown, [0.42, 0.13, 0.23, 0.31], atol=0.005)
assert np.allclose(shown, [142 / 340, 87 / 660, 0.229, 0.229 + 0.081], atol=0.01)
assert abs(q_called - 0.09) < 0.005 and q_called > alone.max() and 0.003 < q_desk < 0.01

# %% after cell-040
assert 0 < with_all.q - unaware.q < 0.01 and abs(revealed - 0.41) < 0.015

# %% after audit-intervals
from sklearn.metrics import confusion_matrix

married, rest = (row for _, row in audit(refused).iterrows())
passed, wronged, missed, caught = confusion_matrix(is_bad[is_married], refused[is_married]).ravel()
assert np.allclose(
    married[["FPR", "FNR", "precision"]],
    [wronged / (wronged + passed), missed / (missed + caught), caught / (caught + wronged)],
)
assert passed + wronged == 2412 and 500 < wronged < 545
assert (~is_bad & ~is_married).sum() == 788 and abs(788 * rest["FPR"] - 300) < 15
assert np.allclose([married["FPR"], rest["FPR"]], [0.22, 0.39], atol=0.01)
assert np.allclose([married["base rate"], rest["base rate"]], [0.26, 0.35], atol=0.005)
assert 1 / 3 < married["refusal rate"] < 0.38 and rest["refusal rate"] > 0.5
assert married["FNR"] > rest["FNR"] + 0.03 and 1.7 < rest["FPR"] / married["FPR"] < 2
assert np.allclose([married["precision"], rest["precision"]], 0.54, atol=0.025)
assert (credit.loc[~is_married, "Marital"] == "single").mean() > 0.75
assert 1.96 * good.sem() > 0.15

# %% after mend
assert all((curve["risk"] - curve["bad"]).abs().max() < 0.05 for curve in curves.values())
apart = [rates["others"] - rates["married"] for rates in false_positive_rates.values()]
assert np.allclose(apart[:2], [0.17, 0.12], atol=0.012) and apart[0] / 2 < apart[1] < apart[2] < apart[0]
assert credit["Seniority"].groupby(group).mean().diff().iloc[1] < -3
assert (credit["Home"] == "owner").groupby(group).mean().diff().iloc[1] < -0.2

# %% after implied
assert audit_with(0.37)["FPR"].diff().iloc[1] > 0 > audit_with(0.4)["FPR"].diff().iloc[1]
moved = audit_with(0.39).diff().iloc[1]
assert abs(moved["FPR"]) < 0.02 and moved["FNR"] > 0.05 and moved["precision"] > 0.05
assert abs(moved["refusal rate"]) < 0.02
assert credit["Age"].groupby(group).mean().diff().iloc[1] < -5
assert np.isclose(implied, rest["FPR"])
assert np.allclose([textbook.implied_false_positive_rate(p, 0.6, 0.25) for p in (0.2, 0.4)], [0.125, 1 / 3])

# %% after cell-055
masses = birds.groupby(["species", "sex"])["body_mass_g"].mean()
assert abs(masses["Gentoo", "female"] - 4700) < 50
assert np.allclose([masses["Adelie", "male"], masses["Chinstrap", "male"]], 4000, atol=70)
found = feature_importance(birds[["species", "body_mass_g"]], birds["sex"])
assert np.allclose(found.loc["species", ["q_alone", "q_unique"]], [0, 0.21], atol=0.015)

# %% after cell-059
assert np.allclose(club_scores["q_alone"], [0.09, 0, 0], atol=0.01)
assert np.allclose(club_scores["q_unique"], [0.09, 0, 0], atol=0.01)
within = club["int_rate"] - club.groupby("sub_grade")["int_rate"].transform("mean")
assert within.var() < 0.01 * club["int_rate"].var()

# %% after open-table
with_wage, without = (feature_importance(table, "lfp") for table in (women, women.drop(columns="lwg")))
assert len(women) == 753 and with_wage["q_alone"]["lwg"] > 3 * with_wage["q_alone"].drop("lwg").max()
assert abs(without.attrs["q"] - 0.1) < 0.025 and without["q_unique"].idxmax() == "k5"
works = women["lfp"] == "yes"
assert works.groupby(women["k5"]).mean().round(2)[[0, 1]].tolist() == [0.62, 0.39]
extreme = ~women["lwg"].between(*women["lwg"].quantile([0.05, 0.95]))
assert works[extreme].mean() > 0.9
