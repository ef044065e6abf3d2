"""Figures of a table and its results. Each takes ``ax=None`` and returns the Axes."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from pandas.api.types import infer_dtype, is_numeric_dtype
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score, roc_curve

from learnq._bayes.kde import KDE
from learnq._bayes.kernels import scott
from learnq._support.notes import printable, shortened
from learnq._tables.columns import LARGEST
from learnq._tables.labels import encode, split_label
from learnq._tables.measurements import spread_of
from learnq._tables.typed import DAY, HOUR, TypedColumn

__all__ = ["calibration", "class_colours", "class_densities", "importance", "roc"]

# Okabe and Ito's palette, which stays distinct with every common kind of colour blindness.
_BLUE, _VERMILION = "#0072B2", "#D55E00"
_PALETTE = [_BLUE, _VERMILION, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
# The outcome that one hopes to catch is vermilion in every figure.
_FLAGGED = {"1", "1.0", "true", "yes", "bad", "default", "churned", "spam", "rejected"}
_LONG, _SHORT = 32, 20  # letters of a name: where it has the figure's width, and where it shares it
_LINES = ["-", "--", "-.", ":"]
_MOST_LEVELS = 12  # a number with no more values than this is drawn as a category
_MOST_OVERLAID, _MOST_CLASSES = 6, 30  # more classes than the first get a row each; the second fills a screen
_ROW_HEIGHT = 0.2  # inches: one line of text
_UNITS = {"days": DAY, "hours": HOUR, "minutes": 60, "seconds": 1}


def class_colours(classes: Iterable[Any]) -> dict[Any, str]:
    """A colour-blind-safe colour for each class, the same in every figure.

    Of two classes, the one that a model looks for (default, churned, bad, spam, yes, 1) is vermilion
    and the other is blue.

    Examples
    --------
    >>> class_colours(["default", "repay"])
    {'repay': '#0072B2', 'default': '#D55E00'}
    """
    ordered = sorted(set(classes), key=str)
    if len(ordered) == 2:
        ordered.sort(key=lambda name: str(name).lower() in _FLAGGED)
    return {name: _PALETTE[position % len(_PALETTE)] for position, name in enumerate(ordered)}


def class_densities(
    X: Any, y: Any, *, bandwidth: Any = None, histogram: bool = False, ax: Axes | None = None
) -> Axes:
    """Draw how one column is distributed within each class.

    Numbers get a kernel density for each class. Categories, and numbers with few values, get bars
    for each level's share of the class. Rows that a curve leaves out are counted under the axis.
    More than six classes get a row each, and of more than 30 only the 30 largest are drawn.

    Parameters
    ----------
    X : one column
    y : array-like, or the name of a second column of X
    bandwidth : as in `KDE`, optional
        By default Scott's rule, widened if need be to smooth over rounded values. For dates it is in
        days, and for durations in the unit that the axis names.
    histogram : bool
        Draw a histogram under each curve.

    Examples
    --------
    >>> from learnq import datasets
    >>> class_densities(datasets.make_churn(), "outcome").get_xlabel()
    'activity'
    """
    frame, label = split_label(X, y)
    if frame.shape[1] != 1:
        raise ValueError(f"X has {frame.shape[1]} columns besides the label. Choose one to draw.")
    classes, codes = encode(label)
    raw = frame.iloc[:, 0]
    typed = TypedColumn.of(raw)
    drawn = np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:_MOST_CLASSES])
    members, in_rows = {classes[c]: codes == c for c in drawn}, len(drawn) > _MOST_OVERLAID
    ax = _axes(ax, max(3.8, 1.8 + _ROW_HEIGHT * len(drawn)))
    name, numbers = "value" if raw.name == 0 else _plain(raw.name), pd.Series(typed.values)
    as_levels = not typed.column.is_number or numbers.nunique() <= _MOST_LEVELS
    if as_levels:
        (_draw_grid if in_rows else _draw_bars)(ax, _level_shares(raw, members), name)
    else:
        seconds, unit = _unit(ax, raw, typed)
        _draw_curves(ax, numbers.rename(name + unit) / seconds, members, bandwidth, histogram)
    title = "" if label.name == "y" else _plain(label.name)
    if in_rows:
        some = f"\n(the {len(drawn)} largest of {len(classes)} classes)" if len(drawn) < len(classes) else ""
        ax.set_ylabel((title or "class") + some)
        return ax
    # A small legend finds an empty corner among curves. Any other could hide the data, so it goes above.
    is_long = max(map(len, [*_distinct(classes), title])) > 14
    above: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncols": 1 if is_long else 2}
    place = above if as_levels or histogram or is_long or len(classes) > 3 else {}
    ax.legend(ax.lines or ax.containers, _distinct(classes), title=title or None, **place)
    return ax


def _unit(ax: Axes, raw: pd.Series, typed: TypedColumn) -> tuple[int, str]:
    """Dates and durations are read as seconds. How many go to one unit of the axis, and what is it called?"""
    if typed.kind == "date":
        ax.xaxis.set_major_locator(locator := AutoDateLocator(minticks=2, maxticks=5))
        ax.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        return DAY, ""
    read = raw if typed.column.notation is None else typed.column.notation.read(raw)
    if infer_dtype(read) not in ("timedelta", "timedelta64", "time"):
        return 1, ""
    span = np.nanmax(typed.values) - np.nanmin(typed.values)
    unit = next((unit for unit, seconds in _UNITS.items() if span >= 3 * seconds), "seconds")
    return _UNITS[unit], f" ({unit})"


def _draw_curves(ax: Axes, values: pd.Series, members: dict, bandwidth: Any, histogram: bool) -> None:
    """A few classes are overlaid. Many get a row each, in order of their medians, all of the same height."""
    shown = _without_extremes(values)
    hidden = f"\n(not drawn: {n:,} missing or extreme)" if (n := len(values) - len(shown)) else ""
    ax.set(xlabel=f"{values.name}{hidden}", ylabel="density within the class")
    samples = {name: shown[rows[shown.index]] for name, rows in members.items()}
    colours, in_rows = class_colours(samples), len(samples) > _MOST_OVERLAID
    names = sorted(samples, key=lambda name: -samples[name].median()) if in_rows else list(samples)
    grid = np.linspace(shown.min(), shown.max(), 300)
    for k, name in enumerate(names):
        rows, density = samples[name].to_numpy(), np.zeros(len(grid))
        if len(rows):
            width = _smooth_width(rows, shown.to_numpy()) if bandwidth is None else bandwidth
            density = np.exp(KDE(width).fit(rows).score_samples(grid))
        floor, scale = (k, 0.9 / (density.max() or 1)) if in_rows else (0, 1)
        colour, line = (_BLUE, "-") if in_rows else (colours[name], _LINES[k % len(_LINES)])
        ax.plot(grid, floor + scale * density, color=colour, linestyle=line)
        if histogram and len(rows):
            heights, edges = np.histogram(rows, 35, (grid[0], grid[-1]), density=True)
            ax.stairs(floor + scale * heights, edges, baseline=floor, fill=True, color=colour, alpha=0.25)
        else:
            ax.fill_between(grid, floor, floor + scale * density, color=colour, alpha=0.12, linewidth=0)
    if in_rows:
        ax.set_yticks(range(len(names)), _distinct(names, _SHORT), va="baseline")
    ax.set_ylim(bottom=0)


def _without_extremes(values: pd.Series) -> pd.Series:
    """A few wild values must not squeeze the rest into a spike."""
    finite = values[values.abs() <= LARGEST]
    if finite.nunique() < 2:
        raise ValueError(f"Column {values.name!r} has no range to draw. Check its units and its label.")
    low, high = np.quantile(finite, [0.01, 0.99], method="nearest")
    margin = (high - low) / 2 or np.inf
    return finite[finite.between(low - margin, high + margin)]


def _smooth_width(rows: np.ndarray, everyone: np.ndarray) -> float:
    """Scott's rule, but never so narrow that each whole number or rounded value gets a spike of its own."""
    step = np.median(np.diff(np.unique(everyone)))
    return float(max(scott(rows[:, None], spread_of(rows[:, None]), "gaussian")[0], 0.7 * step))


def _level_shares(values: pd.Series, members: dict) -> pd.DataFrame:
    """A row for each level, with the rarest pooled, and a column for each class."""
    in_order = is_numeric_dtype(values) or getattr(values.dtype, "ordered", False)
    codes, levels = pd.factorize(values, sort=in_order, use_na_sentinel=False)
    counts = np.column_stack([np.bincount(codes[rows], minlength=len(levels)) for rows in members.values()])
    heights = counts / counts.sum(axis=0)
    if not in_order:
        commonest_first = np.argsort(-heights.sum(axis=1), kind="stable")
        levels, heights = levels[commonest_first], heights[commonest_first]
    names = ["(missing)" if pd.isna(level) else level for level in levels]
    if len(names) > _MOST_LEVELS:
        names = [*names[:_MOST_LEVELS], f"({len(names) - _MOST_LEVELS:,} others)"]
        heights = np.vstack([heights[:_MOST_LEVELS], heights[_MOST_LEVELS:].sum(axis=0)])
    return pd.DataFrame(heights, pd.Index(names, dtype=object), pd.Index(list(members), dtype=object))


def _draw_bars(ax: Axes, shares: pd.DataFrame, column: str) -> None:
    colours, thickness = class_colours(shares.columns), 0.8 / shares.shape[1]
    positions = np.arange(len(shares))
    for c, (name, heights) in enumerate(shares.items()):
        ax.barh(positions + c * thickness, heights, thickness, color=colours[name])
    ax.set_yticks(positions + 0.4 - thickness / 2, _distinct(shares.index, _SHORT))
    ax.yaxis.set_inverted(True)
    ax.set(xlabel="share of the class", ylabel=column)


def _draw_grid(ax: Axes, shares: pd.DataFrame, column: str) -> None:
    cells = ax.pcolormesh(shares.T, cmap="Blues", vmin=0)
    levels, classes = (_distinct(names, _SHORT) for names in shares.axes)
    ax.set_xticks(np.arange(len(levels)) + 0.5, levels, rotation=90)
    ax.set_yticks(np.arange(len(classes)) + 0.5, classes)
    ax.yaxis.set_inverted(True)
    ax.set_xlabel(column)
    ax.figure.colorbar(cells, ax=ax, location="top", label="share of the class", fraction=0.04, pad=0.01)


def roc(is_positive: Any, scores: Any, *, label: str = "model", ax: Axes | None = None) -> Axes:
    """Draw a ROC curve (equation 2.2), with its AUC in the legend. Draw again on the same Axes to compare.

    Examples
    --------
    >>> roc([0, 0, 1, 1], [0.1, 0.6, 0.5, 0.9]).get_legend_handles_labels()[1]
    ['chance', 'model (AUC 0.75)']
    """
    ax = _with_diagonal(ax, "chance")
    false_positive, true_positive, _ = roc_curve(is_positive, scores)
    area = roc_auc_score(is_positive, scores)
    ax.plot(false_positive, true_positive, label=f"{_entry(label)} (AUC {area:.2f})")
    ax.set(xlabel="false positive rate", ylabel="true positive rate")
    ax.legend(loc="lower right")
    return ax


def calibration(
    is_positive: Any, probabilities: Any, *, label: str = "model", n_bins: int = 10, ax: Axes | None = None
) -> Axes:
    """Draw how often the event happened against the probability given to it, in equally full bins.

    Examples
    --------
    >>> calibration([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9], n_bins=2).get_xlabel()
    'predicted probability'
    """
    ax = _with_diagonal(ax, "perfectly calibrated")
    happened, predicted = calibration_curve(is_positive, probabilities, n_bins=n_bins, strategy="quantile")
    ax.plot(predicted, happened, marker="o", label=_entry(label))
    ax.set(xlabel="predicted probability", ylabel="observed share")
    ax.legend()
    return ax


def importance(table: pd.DataFrame, *, most: int = 15, ax: Axes | None = None) -> Axes:
    """Draw the first rows of a `feature_importance` table: Q alone and Q lost without it, with intervals.

    Examples
    --------
    >>> from learnq import datasets, feature_importance
    >>> importance(feature_importance(datasets.make_xor(), "label")).get_xlabel()
    'Q, with 95% interval'
    """
    shown = table.head(most)
    ax = _axes(ax, height=1.6 + 0.36 * len(shown))
    positions = np.arange(len(shown))
    bars = [("q_alone", "alone", -0.2, "#999999"), ("q_unique", "lost without it", 0.2, "#009E73")]
    for name, title, shift, colour in bars:
        q, low, high = shown[[name, f"{name}_low", f"{name}_high"]].to_numpy().T
        ax.barh(positions + shift, q, 0.38, color=colour, label=title)
        ax.hlines(positions + shift, low, high, color="black", linewidth=1)  # Q can lie outside its interval
    ax.set_yticks(positions, _distinct(shown.index))
    ax.yaxis.set_inverted(True)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.set(xlabel="Q, with 95% interval", ylabel="column")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return ax


def _axes(ax: Axes | None, height: float = 3.8) -> Axes:
    return ax if ax is not None else plt.subplots(figsize=(6.4, height), layout="constrained")[1]


def _with_diagonal(ax: Axes | None, meaning: str) -> Axes:
    ax = _axes(ax)
    if meaning not in ax.get_legend_handles_labels()[1]:
        ax.plot([0, 1], [0, 1], color="#767676", linestyle=":", linewidth=1.2, label=meaning)
    return ax


def _entry(label: Any) -> str:
    """matplotlib leaves a label that starts with an underscore out of the legend."""
    text = _plain(label)
    return f" {text}" if text.startswith("_") else text


def _distinct(names: Any, longest: int = _LONG) -> list[str]:
    """Names for one axis. If cutting them would make two alike, cut the opening that those share."""
    labels = [_plain(name, longest) for name in names]
    alike = {str(name) for name, label in zip(names, labels, strict=True) if labels.count(label) > 1}
    by_place = zip(*(name.split(" ")[:-1] for name in alike), strict=False)
    shared = " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, by_place))
    return [_plain(f"…{str(n)[len(shared) :]}" if shared and str(n) in alike else n, longest) for n in names]


def _plain(text: Any, longest: int = _LONG) -> str:
    """Users' text stays text: matplotlib would read what lies between dollar signs as mathematics."""
    return shortened(printable(" ".join(str(text).split())), longest).replace("$", r"\$")
