# %% after cell-022
assert (given_pt, given_ft) == (Fraction(1, 10), Fraction(1, 60))
assert list(full_time["score"]) == [Fraction(1, 100), Fraction(59, 100)]
assert list(full_time["posterior"]) == [Fraction(1, 60), Fraction(59, 60)]
assert count_table(loans, "outcome").to_numpy().tolist() == [[1, 59], [4, 36]]
assert round(risk_if_part_time(0.05), 2) == 0.10
assert risk_if_part_time(0.315) < 0.5 < risk_if_part_time(0.325)

# %% after cell-032
assert credit.shape == (4454, 14) and len(with_job) == 4452
bad_line = part_time.loc["bad"].round(3)
assert list(bad_line.iloc[[0, 1, 3]]) == [0.281, 0.216, 0.6]
assert round(part_time.iloc[1, 1], 3) == 0.057
assert np.isclose(risks["partime"], 271 / 452)
housed = credit.dropna(subset="Home")
renting = bayes_table(housed, "Status", given={"Home": "rent"})
assert list(renting.iloc[:, 1].round(3)) == [0.310, 0.183]
assert round(renting.loc["bad", "posterior"], 3) == 0.399
assert [round(risk, 2) for risk in risks.values()] == [0.21, 0.33, 0.4, 0.6]

# %% after cell-055
married = bayes_table(credit, "Status", given={"Marital": "married"})
assert list(married.iloc[:, 1].round(2)) == [0.66, 0.75]
assert list(married.loc["bad"].round(2).iloc[[0, 3]]) == [0.28, 0.26]

# %% after open-table
survived = titanic["survived"] == "yes"
by_class = survived.groupby(titanic["passengerClass"]).agg(["sum", "size", "mean"])
assert (len(titanic), survived.sum(), titanic["age"].isna().sum()) == (1309, 500, 263)
assert by_class["sum"].tolist()[::2] == [200, 181] and by_class["size"]["3rd"] > 2 * by_class["size"]["1st"]
assert by_class["mean"].round(2).tolist()[::2] == [0.62, 0.26] and round(survived.mean(), 2) == 0.38
assert np.ptp(survived.groupby(titanic["sex"]).mean()) > np.ptp(by_class["mean"])
by_both = survived.groupby([titanic["sex"], titanic["passengerClass"]]).mean().round(2)
assert (by_both["female", "1st"], by_both["male", "3rd"]) == (by_both.max(), by_both.min()) == (0.97, 0.15)
