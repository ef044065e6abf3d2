# %% after cell-005
tree_leaf = small_tree.predict_proba(pd.DataFrame({"activity": [60]}))[0, 1]
assert np.isclose(tree_leaf, 145 / 270) and round(tree_leaf, 2) == 0.54

# %% after cell-008
assert abs(loss([1] * 52 + [0] * 48, 0.99) - 2.22) < 0.005
assert abs(floor - 0.435) < 5e-4
assert np.allclose(by_depth.loc[8], [0.32, 0.49], atol=0.005)
assert (by_depth.loc[1] > floor).all()
assert by_depth["training"].is_monotonic_decreasing
assert set(by_depth["held-out"].nsmallest(3).index) == {2, 3, 4}
assert np.allclose(by_depth.loc[2:4, "held-out"], 0.45, atol=0.005)

# %% after cell-012
eight_in_ten = GradientBoostingClassifier(n_estimators=1)
eight_in_ten.fit([[0]] * 10 + [[1]] * 10, [1] * 8 + [0] * 12)
assert round(eight_in_ten.predict_proba([[0]])[0, 1], 2) == 0.44 and boosted.learning_rate == 0.1
assert set(by_k["held-out"].nsmallest(2).index) == {50, 150}
assert 25 <= by_round["held-out"].idxmin() <= 40
for curve in (by_depth, by_k, by_round):
    assert 0 < curve["held-out"].min() - floor < 0.02

# %% after grid-search
by_setting = tried.set_index(list(settings))["loss"]
assert by_setting.idxmax() == (8, 25) and by_setting[8, 25] > by_setting.min() + 0.05
assert by_setting[8, 75] < by_setting.min() + 0.005 and (by_setting[2] > by_setting.min() + 0.02).all()

# %% after nested
assert len(hopeless.cv_results_["params"]) == 18
assert min(claimed) > 0.5 and abs(np.mean(claimed) - 0.54) < 0.006
assert 0.465 < np.mean(honest) < 0.5

# %% after nested-loans
assert np.isclose(tuned.loss, -nested.mean(), atol=1e-4) and len(loans) == 4454
assert -0.005 < tuned.loss + search.best_score_ < 0.001
assert abs(tuned.q - 0.16) < 0.006 and abs(default.q - 0.29) < 0.006

# %% after cell-016
assert np.allclose(by_size[1].iloc[-1], 0.49, atol=0.005)
assert np.allclose(by_size[6].iloc[-1], floor, atol=0.006)
assert by_size[6].loc[100, "held-out"] - by_size[6].loc[100, "training"] > 0.25

# %% after cell-019
assert abs((by_sample < floor).mean() - 0.5) < 0.03
assert 0.03 < by_sample.std() < 0.04

# %% after cell-021
assert np.allclose(list(on_loans.values()), [0.12, 0.44, 0.42, 0.59], atol=0.01)

# %% after cell-024
assert accused.verdict == "sound" and "beats the reference" in accused.notes[0]
assert np.allclose(
    [accused.train_loss, accused.heldout_loss, accused.reference_loss],
    [0.415, 0.44, 0.76],
    atol=0.01,
)
assert accused.reference_loss > accused.baseline_loss

# %% after verdicts
judged = pd.DataFrame.from_dict(verdicts, orient="index")
assert list(judged["verdict"]) == ["underfit", "sound", "overconfident", "memorised", "overtrained"]
assert np.allclose(judged["held-out"], [0.56, 0.435, 0.64, 0.43, 0.56], atol=0.012)
assert np.allclose(judged["reference"], 0.426, atol=0.01)
assert abs(result.baseline_loss - 0.59) < 0.005
assert judged["training"].idxmax() == judged["held-out"].idxmax() == "naive Bayes"

# %% after ranking
guide, stump, mended_stump, naive, mended_naive, bold, mended_bold = (row for _, row in ranking.iterrows())
assert np.allclose([guide["AUC"], stump["AUC"], bold["AUC"]], [0.85, 0.63, 0.81], atol=0.008)
assert np.allclose([stump["loss"], bold["loss"], mended_bold["loss"]], [0.56, 0.56, 0.47], atol=0.01)
assert abs(mended_stump["loss"] - stump["loss"]) < 0.005
assert abs(mended_bold["AUC"] - bold["AUC"]) < 0.005
assert bold["loss"] - mended_bold["loss"] > (bold["loss"] - guide["loss"]) / 2
assert naive["AUC"] > stump["AUC"] + 0.1
assert np.allclose([naive["loss"], mended_naive["loss"]], [0.64, 0.50], atol=0.006)

# One tree gives two forecasts, and the five folds' trees give more.
assert len(np.unique(models["tree of depth 1"].fit(loans, is_bad).predict_proba(loans)[:, 1])) == 2
assert 2 < p_bad["tree of depth 1"].nunique() <= 10

# %% after cell-043
by_calls = has_left.groupby(usage[calls]).mean()
assert np.allclose(by_calls[:5], [0.11] * 4 + [0.44], atol=0.01)
kinds = [usage["total_day_minutes"] > 180, usage[calls] > 3]
by_kind = has_left.groupby(kinds).mean()
assert by_kind[False, True] - by_kind[False, False] > 5 * (by_kind[True, True] - by_kind[True, False])
found = check_overtraining(phone_model, usage, has_left)
phone_losses = [found.train_loss, found.heldout_loss, found.reference_loss]
assert np.allclose(phone_losses, [0.36, 0.36, 0.28], atol=0.01)
assert abs((found.heldout_loss - found.reference_loss) / found.baseline_loss - 0.20) < 0.01

# %% after cell-047
assert loss(y_b, enlarged_tree(X_b)) < 0.15
assert abs(loss(y_new, enlarged_tree(X_new)) - 0.75) < 0.005

# %% after juice-starter
numbers = pd.get_dummies(juice, drop_first=True, dtype=float)
near = make_pipeline(StandardScaler(), KNeighborsClassifier())
sizes = {"kneighborsclassifier__n_neighbors": [10, 30, 60, 120]}
best_near = GridSearchCV(near, sizes, scoring="neg_log_loss")
by_near, by_line = (learning_quotient(numbers, brand, estimator=one) for one in (best_near, logistic))
assert np.allclose([by_near.loss, by_line.loss], [0.48, 0.39], atol=0.008) and numbers.shape == (1070, 17)
assert learning_quotient(numbers[["LoyalCH"]], brand, estimator=best_near).loss < by_near.loss
assert learning_quotient(numbers[["LoyalCH"]], brand, estimator=logistic).q > 0.8 * by_line.q
