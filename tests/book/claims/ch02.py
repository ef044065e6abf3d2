# %% after cell-008
assert textbook.accuracy(y_loans, guesses) == 0.95
assert list(noise.mean().round(2)) == [0.72, 0.49]
assert (noise["training"] > 0.5).all()

# %% after cell-017
assert (len(X_train), len(X_test)) == (3340, 1114)
assert round(textbook.accuracy(y_test, predictions), 3) == 0.710
assert round(1 - y_test.mean(), 3) == round(1 - y.mean(), 3) == 0.718
assert round(accuracies.mean(), 3) == 0.723
assert np.ptp(accuracies) > accuracies.mean() - (1 - y.mean())

# %% after by-date
assert len(pcs) == 6259 and round(dear.mean(), 2) == 0.58
assert (round(shuffled, 2), round(by_date, 2)) == (0.69, 0.55)
assert round(dear[~past].mean(), 2) == 0.43
# Cheaper for the same parts: the old model calls too many of the new computers dear.
assert old_model.predict(parts[~past]).mean() > dear[~past].mean() + 0.3
assert pcs["price"][~past].mean() < pcs["price"][past].mean()

# %% after cell-040
assert confusion.to_numpy().tolist() == [[66, 248], [75, 725]]
assert list(np.round(textbook.roc_point(y_test, risk, 0.5), 2)) == [0.09, 0.21]
assert list(np.round(textbook.roc_point(y_test, risk, 0.3), 2)) == [0.39, 0.7]
assert np.isclose(five_loans, 5 / 6)
assert np.isclose(textbook.auc(y_test, risk), roc_auc_score(y_test, risk))
assert round(roc_auc_score(y_test, risk), 2) == 0.70
assert round(roc_auc_score(y_test, predictions), 2) == 0.56
assert np.isclose(
    roc_auc_score(y_test, predictions),
    balanced_accuracy_score(y_test, predictions),
)
assert np.allclose(aucs["model"], 0.70, atol=0.015)
assert np.allclose(aucs["dummy"], 0.5)

# %% after average-precision
assert round(66 / 141, 2) == 0.47 and round((~club_bad).sum() / club_bad.sum()) == 18
assert round(club_bad.mean(), 2) == 0.05 and round(roc_auc_score(club_bad, club_risks), 2) == 0.74
curves = [precision_recall_curve(*table) for table in tables.values()]
assert np.allclose([p[r >= 0.5][-1] for p, r, _ in curves], [0.45, 1 / 8], atol=0.012)
assert all(average_precision_score(*table) > 1.4 * table[0].mean() for table in tables.values())
assert np.isclose(average_precision_score([1, 0, 0, 1, 1], [5, 4, 3, 2, 1]), 0.7)

# %% after first-q
from sklearn.metrics import d2_log_loss_score

bits = -np.log2([[19 / 20, 1 / 20, 19 / 20, 1 / 20], [59 / 60, 1 / 60, 9 / 10, 1 / 10]])
assert bits.round(3).tolist() == [[0.074, 4.322, 0.074, 4.322], [0.024, 5.907, 0.152, 3.322]]
totals = bits @ [59, 1, 36, 4]
assert totals.round(1).tolist() == [28.6, 26.1] and round(1 - totals[1] / totals[0], 2) == 0.09
assert round(1 - surprise(risk).sum() / surprise(prior).sum(), 2) == -0.03
best_first = np.argsort(surprise(risk))
assert round(surprise(risk).max()) == 21 and 2 ** -surprise(risk).max() < 1e-6
assert surprise(risk)[best_first[:-3]].sum() < surprise(prior)[best_first[:-3]].sum()
assert surprise(risk / 100).sum() > 2 * surprise(prior).sum() and round(q, 2) == 0.06
assert roc_auc_score(y_test, forecasts["job alone"]) < roc_auc_score(y_test, risk)
assert round(d2_log_loss_score(y_test, risk), 2) == -0.03

# %% after cell-060
small = GaussianNB().fit(X_seen, y_seen)
club_results = [
    roc_auc_score(y_unseen, small.predict_proba(X_unseen)[:, 1]),
    roc_auc_score(y_seen, small.predict_proba(X_seen)[:, 1]),
]
assert len(club) == 9857 and y_seen.sum() == 16
assert list(np.round(club_results, 2)) == [0.72, 0.78]

# %% after cell-064
fresh = [roc_auc_score(y[300:], fitted.predict_proba(X[300:])[:, 1]) for fitted in fitted_models]
assert list(np.round([min(tries), np.mean(tries), max(tries)], 2)) == [0.5, 0.7, 0.87]
assert round(fresh[np.argmax(tries)], 2) == round(np.mean(fresh), 2) == 0.63
assert round(np.mean(tries) - np.mean(fresh), 2) == 0.07
assert (y_few.sum(), len(y) - len(y_few)) == (65, 4154)


def error_of_the_mean_over_splits(sample):
    rows, labels = X.to_numpy(), y.to_numpy()
    rest = np.setdiff1d(np.arange(len(labels)), sample)
    errors = []
    for seed in range(10):
        fit, held = train_test_split(sample, test_size=0.2, stratify=labels[sample], random_state=seed)
        p = GaussianNB().fit(rows[fit], labels[fit]).predict_proba(rows)[:, 1]
        errors.append(roc_auc_score(labels[held], p[held]) - roc_auc_score(labels[rest], p[rest]))
    return np.mean(errors)


draws = np.random.default_rng(0)
misses = [error_of_the_mean_over_splits(draws.permutation(len(y))[:300]) for _ in range(30)]
assert abs(np.mean(misses)) < 0.01
assert list(np.round([min(misses), max(misses)], 2)) == [-0.08, 0.08]


def trained_elsewhere():
    rows, labels = X.to_numpy(), y.to_numpy()
    fit, rest = np.split(300 + draws.permutation(4154), [240])
    p = GaussianNB().fit(rows[fit], labels[fit]).predict_proba(rows)[:, 1]
    return roc_auc_score(labels[:300], p[:300]), roc_auc_score(labels[rest], p[rest])


draws = np.random.default_rng(0)
assert np.mean([trained_elsewhere() for _ in range(40)], axis=0).round(2).tolist() == [0.68, 0.67]
age_gaps = [-X["Age"][part].groupby(y[part]).mean().diff()[1] for part in (slice(300), slice(300, None))]
assert 6.5 < age_gaps[0] < 7 and round(age_gaps[1]) == 2

# %% after open-table
known = births[["age", "lwt", "smoke", "ptl", "ht", "ui"]]
results = {}
for metric in ["accuracy", "roc_auc", "average_precision"]:
    found = cross_val_score(GaussianNB(), known, births["low"], cv=folds, scoring=metric)
    results[metric] = found
assert np.allclose([found.mean() for found in results.values()], [0.69, 0.71, 0.55], atol=0.006)
assert np.sort(results["roc_auc"])[[0, -1]].round(2).tolist() == [0.55, 0.85]
assert len(births) == 189 and round(births["low"].mean(), 2) == 0.31
assert (births["low"] == (births["bwt"] < 2500)).all()
leaky = cross_val_score(GaussianNB(), births.drop(columns="low"), births["low"], cv=folds, scoring="roc_auc")
assert round(leaky.mean(), 2) == 0.96
