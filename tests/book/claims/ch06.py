# %% after area
assert abs(by_row["K(u) / h"].mean() - 0.0476) < 5e-5
assert abs(textbook.kde_1d(66, five, 4) - 0.0476) < 5e-5
assert abs(np.trapezoid(estimate, grid) - 1) < 5e-4
assert np.allclose([textbook.gaussian_kernel(u) for u in (0, 1, 2)], [0.399, 0.242, 0.054], atol=5e-4)
assert abs(textbook.kde([1, 2], [[0, 0]], [1, 1]) - 0.013) < 5e-4

# %% after cell-023
assert np.allclose(three_ways["loop"], three_ways["learnq"], rtol=1e-9)
assert np.allclose(three_ways["loop"], three_ways["SciPy"], rtol=1e-9)
assert np.allclose(three_ways["loop"], three_ways["truth"], atol=0.004)

# %% after cell-026
looped = [textbook.kde(point, ones, [0.3, 0.3]) for point in corners]
assert np.allclose(xor_density, looped)
assert xor_density[0] > 4 * xor_density[1]

# %% after cell-032
assert (errors.max() - errors.min()).max() < 0.02
assert errors["h = 3"].between(0.025, 0.035).all()
assert errors["h = 0.3"].between(0.12, 0.135).all()
assert errors["h = 10"].between(0.165, 0.19).all()
assert max(distance(churned_density(h)) for h in (2, 3)) < 0.035

# %% after cell-036
assert np.allclose(rules.loc["Scott"], [3.02, 4.17], atol=0.005)
assert np.allclose(rules.loc["factor alone"], [0.30, 0.28], atol=0.005)
assert np.allclose(rules.loc["scikit-learn's scott"], rules.loc["factor alone"])
# scikit-learn really uses that width, with no scaling later.
unscaled = KernelDensity(bandwidth="scott").fit(churned[:, None]).score_samples([[70]])
assert np.allclose(unscaled, KDE(400 ** (-1 / 5)).fit(churned).score_samples([70]))
assert np.allclose(rules.loc["KDE's default"], rules.loc["Scott"], atol=0.1)
assert abs(rules["churned"].iloc[2] / rules["churned"].iloc[1] - 1.06) < 0.005
assert [round(textbook.scott_bandwidth(10, n), 1) for n in (100, 400, 3200, 100_000)] == [4, 3, 2, 1]

# %% after left-out-five
assert abs(400 ** (-1 / 5) - 0.302) < 5e-4
assert round(logs.loc[79, "h = 1"]) == -52 and logs.loc["mean"].idxmax() == "h = 8"
assert np.allclose(logs.loc["mean"], [textbook.leave_one_out_likelihood(five, h) for h in (1, 8, 50)])

# %% after cell-042
assert len(eruptions) == 272
assert np.all(np.diff(fitted) < 0)
assert abs(widths[np.argmax(left_out)] - 0.1) < 0.02
assert abs(KDE("loo").fit(eruptions).bandwidth_[0] - 0.10) < 0.005
assert abs(KDE().fit(eruptions).bandwidth_[0] - 0.37) < 0.005

# %% after cell-065
assert months.nunique() == 10 and (months % 6 == 0).all()
assert months.duplicated(keep=False).mean() > 0.99
assert by_width[0.5] > by_width[1] > by_width[3.7]
assert round(KDE().fit(months).bandwidth_[0], 1) == 3.7

# %% after cell-015
assert abs(np.trapezoid(without_half, u) - 0.707) < 5e-4

# %% after cell-020
from scipy.ndimage import maximum_filter

summed = surfaces["added"].mean(axis=2)
assert (summed == maximum_filter(summed, 5)).sum() == 9 and len(rows) == 3

# %% after cell-057
assert [round(velocities.std(ddof=d) * 82**-0.2, -1) for d in (1, 0)] == [1890, 1880]

# %% after rivers-starter
assert (len(miles), np.median(miles), miles.max()) == (141, 425, 3710)
h_miles, h_logs = (KDE().fit(values).bandwidth_[0] for values in (miles, np.log(miles)))
assert round(stats.norm.cdf(-miles / h_miles).mean(), 2) == 0.03
assert round(textbook.leave_one_out_likelihood(miles, h_miles), 2) == -7.32
assert round(textbook.leave_one_out_likelihood(np.log(miles), h_logs) - np.log(miles).mean(), 2) == -7.03
