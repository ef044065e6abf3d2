# %% after loan-areas
assert np.allclose(
    [loan_baseline, full_time, part_time, loan_loss], [0.1985, 0.0848, 0.3251, 0.1809], atol=5e-5
)
assert abs(textbook.learning_quotient(loan_baseline, loan_loss) - 0.089) < 5e-4
assert [round(100 * nats / np.log(2)) for nats in (loan_baseline, loan_loss)] == [29, 26]

# %% after shuffled
for table, case, stated in [(overlapping, "overlapping", 0.09), (separated, "separated", 0.93)]:
    first = first_estimate(table["activity"], table["outcome"], 1)
    assert round(first, 2) == stated and 0 < first - datasets.churn_quotient(case) < 0.02
assert fooled[0.001] > 0.95

# %% after cell-009
assert np.allclose([informants[0][0], informants[1][0]], [0.03, 0.19], atol=0.005)
assert np.allclose(np.take(informants[2], [0, 2, 3]), [0.53, 0.40, 0.31], atol=0.005)

# %% after four-cells
assert abs(mean_log_ratio - (loan_baseline - loan_loss)) < 1e-12
assert np.allclose(pairs["ln ratio"].iloc[[0, 2]], [-1.099, 0.693], atol=5e-4)

# %% after chord
assert abs(np.interp(loss_left, arch, wrong) - 0.25) < 0.002
assert abs(np.interp(loss_left, chord, wrong) - 0.405) < 1e-9
assert (arch >= chord - 1e-12).all() and (np.diff(arch, n=2) < 0).all()
assert round(0.81 * np.log(2), 3) == 0.561

# %% after three-rocs
areas = [np.trapezoid(true_rate, false_rate) for false_rate, true_rate in rocs.values()]
assert np.allclose(areas, [0.78, 0.75, 0.67], atol=0.005)
measured = stats.norm.pdf(cuts[:, None], [0, 1.1])
assert abs(textbook.mutual_information(measured) / np.log(2) - 0.19) < 0.003
# Two even spreads that overlap but for their ends are a witness.
even = np.column_stack([np.arange(119) < 100, np.arange(119) >= 19]) / 200
assert abs(textbook.mutual_information(even) / np.log(2) - 0.19) < 1e-9

# %% after ranges
assert np.allclose(best_accuracy(0.19, 0.5), [0.595, 0.751], atol=5e-4)
assert np.allclose(best_accuracy(0.29, 0.28), [0.72, 0.85], atol=0.005)
assert (
    best_accuracy(0.6, 0.05)[0] == 0.95
    and best_accuracy(0.34, 0.28)[0] == 0.72 < best_accuracy(0.36, 0.28)[0]
)
# Random tables of any balance, scored by counting, stay inside the band.
draws = np.random.default_rng(0)
for _ in range(300):
    levels, evenness = draws.choice([2, 3, 4, 8, 30]), draws.choice([0.2, 1, 5])
    smaller = draws.uniform(0.01, 0.5)
    joint = draws.dirichlet([evenness] * levels, size=2).T * [smaller, 1 - smaller]
    table_q = textbook.mutual_information(joint) / stats.entropy([smaller, 1 - smaller])
    least, most = best_accuracy(table_q, smaller)
    assert least - 1e-4 < joint.max(axis=1).sum() < most + 1e-4

# %% after bought
assert abs(measurement_auc(0.29, 0.28) - 0.85) < 0.007 and abs(measurement_auc(0.19, 0.5) - areas[0]) < 0.003
assert round(is_bad.mean(), 2) == 0.28
assert abs(bought[0] - 0.85) < 0.01 and 0.72 < bought[1] < 0.85

# %% after cell-014
assert np.allclose(by_counting["Q"], [0.089, 0.107, 0.171], atol=5e-4)
assert abs(by_counting["I"].iloc[0] - (loan_baseline - loan_loss)) < 1e-12

# %% after from-scratch
quick = learning_quotient(overlapping, "outcome", estimator=KDEClassifier(4))
assert np.allclose(by_loops, [quick.baseline_loss, quick.loss, quick.q], atol=1e-4)
assert abs(by_loops[2] - 0.066) < 5e-4

# %% after cell-023
assert np.allclose(np.take(curve, [0, 5, 13]), [0.05, 0.48, 0.98], atol=0.005)
assert np.allclose([curve[1], curve[10]], list(true_q.values()))

# %% after cell-030
assert np.allclose(list(true_q.values()), [0.07270, 0.90843], atol=5e-6)
assert abs(d2 - kde_q(overlapping, "scott", 5)) < 5e-4 and abs(d2 - 0.066) < 5e-4
assert np.allclose(summary["mean"], [0.097, 0.067, 0.921, 0.905], atol=5e-4)
assert np.allclose(summary["std"], 0.015, atol=0.003)

# %% after cell-036
assert fitted[0] > 0.95 and fitted[-1] < 0.002 and held_out[0] < -1
assert abs(peak - 4.2) < 0.05 and abs(held_out.max() - 0.066) < 5e-4
assert np.allclose(at_inflections["training Q"], [0.54, 0.078, 0.036], atol=0.005)
slopes = np.diff(fitted) / np.diff(widths)
plain_bend = np.diff(slopes)
plain_turns = np.flatnonzero(plain_bend[:-1] * plain_bend[1:] < 0)
assert not set(plain_turns) & set(turns)
assert at_inflections["step"].abs().idxmin() == 1

# %% after cell-039
assert by_model.idxmax().tolist() == ["linear discriminant", "naive Bayes", "kernel estimate"]
assert np.allclose(by_model["penguins"].iloc[:2], [0.83, 0.92], atol=0.005)
assert by_model["penguins"].idxmin() == "naive Bayes"
assert np.allclose(by_model["churn"].iloc[1:3] / true_q["overlapping"], 0.5, atol=0.05)
assert np.allclose(by_model["XOR"], [0, 0, 0, 0.37], atol=0.005)
assert round(1 - stats.entropy([0.9, 0.1], base=2), 2) == 0.53
# The tilt is the cause: shuffling each column within its species takes away the discriminant's lead.
mixer = np.random.default_rng(0)
level = problems["penguins"][0].groupby(birds["species"]).transform(mixer.permutation)
upright = [learning_quotient(level, birds["species"], estimator=m).q for m in list(estimators.values())[:2]]
assert abs(upright[0] - upright[1]) < 0.02

# %% after cell-042
assert np.allclose(list(loan_q.values()), [0.077, 0.059, 0.055, 0.010, 0.160], atol=0.001)

# %% after default
assert abs(everything.q - 0.29) < 0.006

# %% after three-uses
assert 1.7 < uses["suspect, training rows"] / uses["six numbers"] < 2.4
assert uses["suspect, held out"] < uses["six numbers"] / 2
assert everything.q - uses["all but Records"] > 0.04 and abs(everything.q - uses["all but Age"]) < 0.01

# %% after cell-065
worst = np.argsort(price_result.row_losses)[-5:]
assert abs(price_result.q + 0.037) < 5e-4
assert credit["Price"].iloc[worst].min() > 4800
assert (credit["Price"] < 4800).mean() > 0.99
assert abs(price_result.row_losses[worst].sum() - 102) < 1
excess = (price_result.loss - price_result.baseline_loss) * len(credit)
assert abs(excess - 98) < 1

# %% after promise-check
assert informant_q(0.8535) < 0.4 < informant_q(0.8545)

# %% after mortgages-starter
refused = mortgages["deny"] == "yes"
broker = learning_quotient(mortgages.drop(columns=["insurance", "afam", "single"]), "deny")
assert len(mortgages) == 2380 and round(refused.mean(), 2) == 0.12 and abs(broker.q - 0.2) < 0.02
assert abs(roc_auc_score(refused, broker.probabilities["yes"]) - 0.8) < 0.02
assert 0.88 <= ((broker.probabilities["yes"] > 0.5) == refused).mean() < 0.9
assert abs(learning_quotient(mortgages, "deny").q - 0.27) < 0.02
assert refused[mortgages["insurance"] == "yes"].agg(["sum", "size"]).tolist() == [44, 48]

# %% after project-run
assert 0 < abs(my_q - 0.066) < 0.005
