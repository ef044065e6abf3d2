"""The page's figures. None holds any of the user's text."""

import base64
import io
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from learnq._quotient.heldout import HeldOut
from learnq._study.costs import ALL, MODEL, NONE, Costs

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GREEN, GREY = "#009E73", "#555555"


def costs(best: HeldOut, positive: int, given: Costs, policies: pd.DataFrame, ax: "Axes") -> None:
    risks, is_positive = best.predicted[:, positive], best.baseline.codes == positive
    thresholds = np.linspace(0, min(5 * given.threshold, 1), 101)  # or a low one would be lost in the corner
    curve = [best.baseline.mean(given.of_rows(risks >= threshold, is_positive)) for threshold in thresholds]
    ax.plot(thresholds, curve, color=GREEN, label=MODEL)
    for name, line in [(ALL, "--"), (NONE, ":")]:
        ax.axhline(policies.loc[name, "cost"], color=GREY, linestyle=line, label=name)
    ax.plot(given.threshold, policies.loc[MODEL, "cost"], "o", color=GREEN, label="the costs' threshold")
    ax.set(xlabel="threshold", ylabel="cost for each case", ylim=(0, None))


def calibration(bands: pd.DataFrame, ax: "Axes") -> None:
    ax.plot(bands["predicted"], bands["observed"], "o-", color=GREEN, label="bands")
    ax.plot(bands["predicted"], bands["predicted"], "--", color=GREY, label="as predicted")
    ax.set(xlabel="predicted", ylabel="observed")


def image(draw: Callable[..., None]) -> str:
    """A figure as the address of an image. It never touches pyplot, so no window opens."""
    import matplotlib as mpl  # which is slow to load, and only a page needs it
    from matplotlib.figure import Figure

    with mpl.rc_context({"svg.hashsalt": "learnq", "text.usetex": False, "font.size": 11}):
        figure = Figure(figsize=(4.4, 3.4), layout="constrained", facecolor="white")  # legible on a phone
        ax = figure.subplots()
        draw(ax=ax)
        ax.locator_params(nbins=4)
        ax.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside upper center", ncols=2, frameon=False)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
