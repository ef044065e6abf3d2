# %% after cell-014
assert scores == [Fraction(1, 500), Fraction(3009, 9500)]
assert risk == Fraction(19, 3028)
assert (both_ways["counted"] - both_ways["naive"]).abs().max() < 0.04
assert list(both_ways["counted"].iloc[[0, -1]].round(2)) == [0.15, 0.8]

# %% after cell-029
for level, share in {"FT": "1/59", "PT": "3/37", "casual": "1/4"}.items():
    table = bayes_table(jobs, "outcome", given={"employment": level}, exact=True)
    assert table.loc["default", "posterior"] == Fraction(share)
assert np.isclose(smoothed["casual"].iloc[18], 14 / 109)
assert smoothed.iloc[18].idxmax() == "casual"
assert np.allclose(smoothed.iloc[-1], 4 / 99, atol=0.002)
assert fewer_loans["gender"].value_counts().to_dict() == {"F": 51, "M": 48}
smoothed_casual = bayes_table(fewer_jobs, "outcome", given=casual, alpha=1).iloc[:, 1]
assert smoothed_casual.round(2).tolist() == [0.14, 0.04] and round(3 / 95, 2) == 0.03

# %% after cell-041
assert np.isclose(bernoulli.predict_proba([[1, 1]])[0, 0], 19 / 3028)
assert np.allclose(categorical.predict_proba(each_level)[:, 0], [1 / 59, 3 / 37, 1 / 4])
assert np.isclose(multinomial.predict_proba([message])[0, 1], float(by_hand))
assert round(by_hand, 2) == 0.63
assert np.allclose(np.exp(multinomial.feature_log_prob_), [[2 / 12, 6 / 12, 4 / 12], [0.6, 0.1, 0.3]])
assert [round(score_of(name), 4) for name in ("spam", "genuine")] == [0.0144, 0.0083]
assert np.allclose(misused.predict_proba(each_level)[:, 0], 0.05)

# %% after cell-046
means = runs.groupby("model").mean()
assert (means["held-out"] > 0.9).all()
assert (means["training"] - means["held-out"]).between(0.015, 0.05).all()
assert means["held-out"].idxmax() == "MultinomialNB"

# %% after fake-counts
assert faked["claimed"].round(2)[[1, 100]].tolist() == [0.59, 0.99]
assert np.ptp(faked["accuracy"]) < 0.035
assert abs(faked.loc[10, "claimed"] - faked.loc[10, "accuracy"]) < 0.03

# %% after sure-figure
assert len(load_table("modeldata", "training_data")) == 4000
assert word_counts.shape == (3980, 13211) and round(five_stars.mean(), 2) == 0.65
assert list(common.index[::-1][:4]) == ["highly", "perfect", "wonderful", "delicious"]
assert list(common.index[:4]) == ["disappointed", "stars", "bad", "money"]
assert round(roc_auc_score(five_stars, p_five), 2) == 0.81
assert sure.mean() > 0.5 and 1 / 8 < wrong[sure].mean() < 1 / 7
assert np.allclose([other_share, five_share], np.exp(bags.feature_log_prob_)) and "didn" in common.index[:8]
with_highly = reviews[reviews.str.contains("highly", case=False)]
assert with_highly.str.contains("recommend", case=False).mean() > 0.8
# With each class's words dealt at random among its reviews, the sure mistakes fall below 1 in 100.
from scipy.sparse import csr_matrix

entries = word_counts.tocoo()
review_of, word_of = np.repeat(entries.row, entries.data), np.repeat(entries.col, entries.data)
dealer = np.random.default_rng(0)
for in_class in (~five_stars.to_numpy()[review_of], five_stars.to_numpy()[review_of]):
    word_of[in_class] = dealer.permutation(word_of[in_class])
dealt = csr_matrix((np.ones(len(word_of)), (review_of, word_of)), shape=word_counts.shape)
p = cross_val_predict(MultinomialNB(), dealt, five_stars, cv=folds, method="predict_proba")
still_sure = p.max(axis=1) > 0.99
assert still_sure.mean() > 0.4 and (p.argmax(axis=1) != five_stars)[still_sure].mean() < 0.01

# %% after cell-080
within = pd.crosstab([machines["state"], machines["heat"]], machines["noise"], normalize="index")
assert np.allclose(within["noisy"], [0.75, 0.75, 0.1, 0.1])

# %% after open-table
kept = biopsies.dropna().drop_duplicates("ID")
grades, malignant = kept.loc[:, "V1":"V9"], kept["class"] == "malignant"
tried = [CategoricalNB(min_categories=11), BernoulliNB(binarize=3.5), MultinomialNB()]
assert np.allclose([held_out_auc(model, grades, malignant) for model in tried], [0.99, 0.99, 0.9], atol=0.007)
assert len(biopsies) == 699 and biopsies["ID"].duplicated().any()
assert roc_auc_score(malignant, grades.sum(axis=1)) > 0.99  # the total alone ranks them
p = cross_val_predict(tried[0], grades, malignant, cv=folds, method="predict_proba")
assert 9 <= ((p.max(axis=1) > 0.99) & (p.argmax(axis=1) != malignant)).sum() <= 11
