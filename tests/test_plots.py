from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.cbook import is_math_text
from matplotlib.dates import num2date
from matplotlib.figure import Figure
from matplotlib.text import Text
from pytest import approx
from scipy import stats
from sklearn.metrics import roc_auc_score

from learnq import datasets, plots

churn = datasets.make_churn(n_rows=200)
HEADINGS = [f"q_{view}{end}" for view in ("alone", "unique") for end in ("", "_low", "_high")]


@pytest.fixture
def ax():
    yield plt.subplots(figsize=(4, 3), dpi=50)[1]
    plt.close("all")


def drawn_text(ax):
    """Draw the figure, and return its words as the reader sees them."""
    ax.figure.canvas.draw()
    assert np.ptp(np.asarray(ax.figure.canvas.buffer_rgba())[..., :3], axis=2).max() > 50  # some colour
    texts = [text.get_text() for text in ax.figure.findobj(Text)]
    assert not any(map(is_math_text, texts))
    return [text.replace(r"\$", "$") for text in texts]


def test_curves_are_each_classs_density(ax):
    assert plots.class_densities(churn, "outcome", histogram=True, ax=ax) is ax
    for line, (name, rows) in zip(ax.lines, churn.groupby("outcome"), strict=True):
        assert line.get_ydata() == approx(stats.gaussian_kde(rows["activity"])(line.get_xdata()))
        assert line.get_color() == plots.class_colours(["churned", "renewed"])[name]
    assert {"activity", "outcome", "churned", "renewed"} <= set(drawn_text(ax))


def test_bars_are_each_levels_share(ax):
    plots.class_densities(datasets.load_loans(), "outcome", ax=ax)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["PT", "FT"]
    assert [bar.get_width() for bar in ax.patches] == approx([4 / 5, 1 / 5, 36 / 95, 59 / 95])


@pytest.mark.parametrize("dtype", ["float", "Int64"])
def test_few_numbers_keep_their_order_and_a_gap_comes_last(dtype, ax):
    plots.class_densities(pd.Series([3, None, 10, 3, 2, 3], dtype=dtype), list("aaabbb"), ax=ax)
    assert [label.get_text().removesuffix(".0") for label in ax.get_yticklabels()] == [
        "2",
        "3",
        "10",
        "(missing)",
    ]
    assert [3 * bar.get_width() for bar in ax.patches] == approx([0, 1, 1, 1, 1, 2, 0, 0])


def test_many_levels_are_pooled_and_none_is_lost(ax):
    plots.class_densities([f"town {n % 40}" for n in range(200)], churn["outcome"], ax=ax)
    assert "(28 others)" in drawn_text(ax)
    assert sum(bar.get_width() for bar in ax.patches) == approx(2)


def test_gaps_and_wild_values_are_counted_and_not_drawn(ax):
    x = np.append(churn["activity"][3:], [np.nan, np.inf, 1e9])
    plots.class_densities(x, churn["outcome"], ax=ax)
    assert "not drawn: 3 " in ax.get_xlabel()
    assert ax.get_xlim()[1] < 200


@pytest.mark.parametrize(
    "convert", [lambda d: d, lambda d: d.date, lambda d: d.to_period(), lambda d: d.astype(str)]
)
def test_dates_are_shown_as_dates(convert, ax):
    plots.class_densities(
        pd.Series(convert(pd.date_range("2031-03-01", periods=200))), churn["outcome"], ax=ax
    )
    assert num2date(ax.lines[0].get_xdata()[0]).date().isoformat() == "2031-03-01"
    assert {"May", "Jul", "2031"} <= {word for text in drawn_text(ax) for word in text.split("-")}


@pytest.mark.parametrize("step", ["s", "min", "h", "3D", "400D"])
def test_date_ticks_neither_repeat_nor_overlap(step):
    ax = Figure(figsize=(4.4, 3), layout="constrained").subplots()
    plots.class_densities(pd.date_range("1931-03-01", periods=200, freq=step), churn["outcome"], ax=ax)
    ax.figure.draw_without_rendering()
    ticks = ax.get_xticklabels()
    assert len(ticks) >= 2 and all(a.get_text() != b.get_text() for a, b in pairwise(ticks))
    assert all(a.get_window_extent().x1 < b.get_window_extent().x0 for a, b in pairwise(ticks))


def test_a_time_of_day_is_shown_in_hours(ax):
    plots.class_densities(
        pd.Series([f"{k // 10}:{k % 6}5:00" for k in range(200)], name="at"), churn["outcome"], ax=ax
    )
    assert ax.get_xlabel() == "at (hours)"
    assert ax.lines[0].get_xdata()[[0, -1]] == approx([5 / 60, 19 + 55 / 60])


def test_roc_curves_share_one_diagonal(ax):
    churned = churn["outcome"] == "churned"
    for sign in (1, -1):
        plots.roc(churned, sign * churn["activity"], ax=ax)
    assert len(ax.lines) == 3
    area = roc_auc_score(churned, -churn["activity"])
    assert np.trapezoid(*ax.lines[2].get_data()[::-1]) == approx(area)
    assert f"model (AUC {area:.2f})" in drawn_text(ax)


def test_calibration_points(ax):
    plots.calibration([0, 0, 0, 1, 1, 1], [0.1, 0.2, 0.7, 0.3, 0.8, 0.9], n_bins=2, ax=ax)
    assert ax.lines[1].get_xydata() == approx(np.array([[0.2, 1 / 3], [0.8, 2 / 3]]))


def test_importance_bars(ax):
    table = pd.DataFrame(
        [[0.3, 0.2, 0.4, 0.1, 0, 0.2], [-0.01, 0, 0.1, -0.05, -0.1, 0]] * 2, list("abcd"), HEADINGS
    )
    plots.importance(table, most=2, ax=ax)
    assert [bar.get_width() for bar in ax.patches] == approx([0.3, -0.01, 0.1, -0.05])
    assert ax.collections[0].get_segments()[0][:, 0] == approx([0.2, 0.4])


@pytest.mark.parametrize("text", ["$x^2$", "_name", r"$\oops{$", "a < b & 5%"])
@pytest.mark.parametrize("plot", ["curves", "bars", "roc", "calibration", "importance"])
def test_users_text_stays_text(plot, text, ax):
    flags, scores = churn["outcome"] == "churned", churn["activity"] / 200
    label = pd.Series(np.where(flags, text, "other"), name=text)
    if plot == "importance":
        plots.importance(pd.DataFrame(0.1, [text], HEADINGS), ax=ax)
    elif plot in ("roc", "calibration"):
        getattr(plots, plot)(flags, scores, label=text, ax=ax)
        plots.roc(flags, scores, ax=ax)  # a later curve keeps the earlier one's entry
    else:
        plots.class_densities(scores.rename(text) if plot == "curves" else label, label, ax=ax)
    times = {"curves": 3, "bars": 4}.get(plot, 1)
    assert sum(shown.lstrip().startswith(text) for shown in drawn_text(ax)) >= times


def test_only_one_column_can_be_drawn():
    with pytest.raises(ValueError, match="Choose one"):
        plots.class_densities(datasets.make_xor(), "label")


def test_colours_do_not_depend_on_order():
    assert plots.class_colours(["good", "bad"]) == plots.class_colours(["bad", "good", "bad"])
    assert plots.class_colours(["good", "bad"])["bad"] == plots.class_colours([0, 1])[1]
    assert len(set(plots.class_colours(range(8)).values())) == 8


def many_classes(n_classes):
    """Class k has k + 10 rows, centred on -k, and its level is k's remainder by 3."""
    number = np.repeat(np.arange(n_classes), np.arange(n_classes) + 10)
    names = pd.Series([f"A class with a very long name, number {k}" for k in number], name="kind")
    return np.random.default_rng(0).normal(-number, 0.05), np.array(list("abc"))[number % 3], names


def numbers_on(ax):
    return [int(label.get_text().split()[-1]) for label in ax.get_yticklabels()]


@pytest.mark.parametrize("histogram", [False, True])
def test_many_classes_get_a_row_each_with_its_own_curve(histogram, ax):
    x, _, names = many_classes(26)
    plots.class_densities(x, names, histogram=histogram, ax=ax)
    assert numbers_on(ax) == list(range(26)) and ax.get_legend() is None
    peaks = [line.get_xdata()[line.get_ydata().argmax()] for line in ax.lines]
    assert peaks == approx(-np.arange(26), abs=0.2)


def test_of_very_many_classes_the_largest_are_drawn_and_the_axis_says_so(ax):
    _, level, names = many_classes(200)
    plots.class_densities(level, names, ax=ax)
    assert numbers_on(ax) == list(range(170, 200)) and "30 largest of 200" in ax.get_ylabel()
    levels = np.array([label.get_text() for label in ax.get_xticklabels()])
    assert list(levels[ax.collections[0].get_array().argmax(axis=1)]) == [
        "abc"[k % 3] for k in range(170, 200)
    ]


@pytest.mark.parametrize("table", [many_classes(6)[::2], (datasets.load_loans(), "outcome")])
def test_a_legend_hides_no_bar_and_a_large_one_no_curve(table):
    ax = plots.class_densities(*table)
    ax.figure.canvas.draw()
    legend = ax.get_legend().get_window_extent()
    assert ax.get_window_extent().y1 <= legend.y0 < legend.y1 <= ax.figure.bbox.y1
    plt.close("all")


def test_long_names_that_differ_in_the_middle_stay_apart():
    offices = [f"Regional office number {n} of the northern division" for n in range(4)] + ["Head office"]
    ax = plots.class_densities(pd.Series(offices * 20, name="office"), np.arange(100) % 2)
    labels = [label.get_text() for label in ax.get_yticklabels()]
    assert len(set(labels)) == 5 and "Head office" in labels
