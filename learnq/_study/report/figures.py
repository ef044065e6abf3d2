"""The page's figures, each as the address of an image inside the page."""

import base64
import calendar
import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import AutoLocator
from scipy.stats import chi2_contingency

from learnq import plots
from learnq._study.assessment import Assessment
from learnq._study.costs import ALL, NONE, Costs, cost_curve
from learnq._support.drawing import SHORT, date_ticks, distinct, duration_ticks, is_duration, plain
from learnq._tables.columns import LARGEST
from learnq._tables.levels import countable
from learnq._tables.problem import Problem
from learnq._tables.typed import TypedColumn

WIDTH = 4.4  # inches: on a phone, the letters of a wider figure would shrink too far
MOST_TICKS, MOST_POINTS, MOST_LEVELS = 6, 600, 12
BY_CHANCE = 1e-4  # the p-value below which a part of the calendar gets a figure
GREEN, GREY = "#009E73", "#555555"
_STYLE = {
    "svg.fonttype": "none",  # the browser draws the letters, so it can draw any alphabet
    "svg.hashsalt": "learnq",
    "text.usetex": False,
    "font.size": 11,
    "axes.formatter.limits": (-5, 10),  # millions in full, since a "1e6" would run into a long label
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def of_columns(study: Assessment) -> Iterator[tuple[object, str, str]]:
    """The column, title and image of each figure of a leading column."""
    leading = study._leading
    draw: Callable[..., object]
    if leading.amounts is None:
        draw, label = plots.class_densities, pd.Series(leading.classes[leading.codes], name=study.label)
        # Beyond six classes, each of up to 30 gets a row of its own. A legend of long names takes rows too.
        height = 3.2 + 0.2 * min(len(leading.classes), 30)
    else:
        draw, label, height = _amount_by_column, pd.Series(leading.amounts, name=study.label), 3.4
    for (name, values), typed in zip(leading.given.items(), leading.typed, strict=True):
        for view in [values.reset_index(drop=True), *_telling_calendar(typed, leading)]:
            yield name, str(view.name), _image(partial(draw, view, label), height)


def _telling_calendar(typed: TypedColumn, problem: Problem) -> Iterator[pd.Series]:
    """The parts of a date with which the label clearly varies. A figure along the years would hide them."""
    names: dict[str, Any] = {"month": calendar.month_abbr, "weekday": calendar.day_abbr}
    for part, values in typed.calendar.items():
        counts = pd.crosstab(values, problem.codes)
        if min(counts.shape) > 1 and chi2_contingency(counts).pvalue < BY_CHANCE:
            view = pd.Series(values, name=f"{typed.column.name}: {part}")
            if part in names:
                view = view.astype(pd.CategoricalDtype(counts.index, ordered=True))
                view = view.cat.rename_categories([names[part][int(value)] for value in counts.index])
            yield view


def _amount_by_column(values: pd.Series, amounts: pd.Series, ax: Axes) -> None:
    """The mean amount, and the middle half of the amounts, for each category or each tenth of a number."""
    typed = TypedColumn.of(values)
    if typed.column.levels is None and values.dtype != "category":
        _along_a_number(typed.values, amounts, ax)
        ax.set(xlabel=plain(values.name), ylabel=plain(amounts.name))
        if typed.kind == "date":
            date_ticks(ax)
        elif is_duration(values if typed.column.notation is None else typed.column.notation.read(values)):
            duration_ticks(ax)
    else:
        _by_category(values, amounts, ax)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)


def _along_a_number(numbers: np.ndarray, amounts: pd.Series, ax: Axes) -> None:
    known = pd.Series(numbers)[np.abs(numbers) < LARGEST]
    tenths = known if known.nunique() <= MOST_LEVELS else np.ceil(10 * known.rank(pct=True))
    places, by_tenth = known.groupby(tenths).median(), amounts.groupby(tenths)
    low, high = by_tenth.quantile(0.25), by_tenth.quantile(0.75)
    ax.plot(places, by_tenth.mean(), color=GREEN, marker="o", label="mean")
    ax.fill_between(places, low, high, color=GREEN, alpha=0.2, linewidth=0, label="middle half")


def _by_category(values: pd.Series, amounts: pd.Series, ax: Axes) -> None:
    table = amounts.groupby(countable(values), observed=True, dropna=False).describe()
    shown = table[table["count"].rank(ascending=False, method="first") <= MOST_LEVELS]
    shown = shown if getattr(values.dtype, "ordered", False) else shown.sort_values("mean", ascending=False)
    rows = np.arange(len(shown))
    ax.plot(shown["mean"], rows, "o", color=GREEN, label="mean")
    ax.hlines(rows, shown["25%"], shown["75%"], color=GREEN, alpha=0.3, linewidth=7, label="middle half")
    ax.set_yticks(rows, distinct(["(missing)" if pd.isna(name) else name for name in shown.index], SHORT))
    ax.set_ylim(len(shown) - 0.5, -0.5)
    some = f"\n(the {len(shown)} commonest of {len(table):,} categories)" if len(shown) < len(table) else ""
    ax.set_xlabel(plain(amounts.name) + some)


def growth(study: Assessment) -> str:
    def draw(ax: Axes) -> None:
        table = study.growth
        half_widths = [table["q"] - table["q_low"], table["q_high"] - table["q"]]
        ax.errorbar(table.index, table["q"], half_widths, color=GREEN, marker="o", linestyle="-", capsize=4)
        ax.axhline(0, color="black", linewidth=0.8)
        ax.set(xlabel="training rows", ylabel="Q, with 95% interval", xlim=(0, None))

    return _image(draw, 2.6)


def costs(study: Assessment, given: Costs, policies: pd.DataFrame) -> str:
    best, positive = study._best, study._best.baseline.classes.tolist().index(study.lift_class)
    curve = cost_curve(given, best.predicted[:, positive], best.baseline, positive)

    def draw(ax: Axes) -> None:
        shown = curve[curve.index <= 10 * given.threshold]  # or a low threshold would be lost in the corner
        ax.plot(shown.index, shown, color=GREEN, label="model")
        for name, line in [(ALL, "--"), (NONE, ":")]:
            ax.axhline(policies.loc[name, "cost"], color=GREY, linestyle=line, label=name)
        ax.plot(given.threshold, policies["cost"].iloc[0], "o", color="black", label="the costs' threshold")
        ax.set(xlabel="threshold", ylabel="cost for each case", ylim=(0, None))
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)

    return _image(draw, 3.4)


def predicted_against_observed(study: Assessment) -> str:
    baseline = study._best.baseline
    # The keys of Efraimidis and Spirakis draw rows in proportion to their weights, without repeating any.
    keys = np.random.default_rng(0).exponential(size=len(baseline.mass)) / baseline.mass
    rows = np.argsort(keys)[:MOST_POINTS]
    predicted, observed = study._best.predicted[rows, 0], baseline.targets[rows]

    def draw(ax: Axes) -> None:
        ax.scatter(predicted, observed, s=9, color=GREEN, alpha=0.5, linewidths=0)
        ends = [predicted.min(), predicted.max()]
        ax.plot(ends, ends, color=GREY, linestyle="--", label="no error")
        ax.set(xlabel="held-out prediction", ylabel="observed amount")
        ax.legend(loc="upper left")

    return _image(draw, 3.4)


def _image(draw: Callable[..., object], height: float) -> str:
    """A figure as the address of an image. It never touches pyplot, so no window opens."""
    with mpl.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support|constrained_layout")
        figure = Figure(figsize=(WIDTH, height), layout="constrained", facecolor="white")
        ax = figure.subplots()
        draw(ax=ax)
        _thin_ticks(figure, ax)
        buffer, no_metadata = io.BytesIO(), dict.fromkeys(["Date", "Creator", "Format", "Type"])
        # The layout lets a long label run off the edge, and "tight" takes it back in.
        figure.savefig(buffer, format="svg", metadata=no_metadata, bbox_inches="tight")
    return "data:image/svg+xml;base64," + base64.b64encode(buffer.getvalue()).decode()


def _thin_ticks(figure: Figure, ax: Axes) -> None:
    """Matplotlib spaces ticks for labels of three or four digits, so longer ones would overlap."""
    if not isinstance(ax.xaxis.get_major_locator(), AutoLocator):
        return
    figure.draw_without_rendering()
    widest = max(label.get_window_extent().width for label in ax.get_xticklabels())
    ax.locator_params(axis="x", nbins=min(max(int(ax.bbox.width / (1.3 * widest)), 2), MOST_TICKS))
