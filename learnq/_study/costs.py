"""From held-out probabilities and the costs of two mistakes to a decision (chapter 12)."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from learnq._quotient.baseline import Baseline
from learnq._support.notes import significant

MODEL, ALL, NONE = "model", "treat all", "treat none"
IN_USE, RECALIBRATED = "model in use", "model in use, recalibrated"


@dataclass(frozen=True)
class Costs:
    """What it costs to treat a case that is not of the positive class, and to miss one that is."""

    false_alarm: float
    miss: float
    running: float  # of using a new model, for each case

    @classmethod
    def of(cls, given: Any, running: float) -> "Costs":
        try:
            values = [given["false_alarm"], given["miss"]] if isinstance(given, dict) else given
            pair = np.asarray(values, dtype=float)
        except (KeyError, TypeError, ValueError):
            pair = np.zeros(0)
        if pair.shape != (2,) or not np.all((pair > 0) & np.isfinite(pair)):
            remedy = "Give two numbers above 0, for a false alarm and for a miss, as in --costs 20 100."
            raise ValueError(f"costs={given!r} cannot be used. {remedy}")
        if not (isinstance(running, Real) and 0 <= running < np.inf):
            raise ValueError(f"running_cost={running!r} cannot be used. Give a number of 0 or more.")
        return cls(float(pair[0]), float(pair[1]), float(running))

    @property
    def threshold(self) -> float:
        """Treating costs (1 - p) x false_alarm on average, and not treating p x miss. Here they are equal."""
        return self.false_alarm / (self.false_alarm + self.miss)


def policies(costs: Costs, risks: dict[str, np.ndarray], baseline: Baseline, positive: int) -> pd.DataFrame:
    """The cost for each case of acting on each model's risks, and of treating all or none."""
    is_positive = baseline.codes == positive
    treated = {name: risk >= costs.threshold for name, risk in risks.items()}
    treated |= {ALL: np.ones_like(is_positive), NONE: np.zeros_like(is_positive)}
    if_wrong = np.where(is_positive, costs.miss, costs.false_alarm)
    paid = {name: if_wrong * (is_treated != is_positive) for name, is_treated in treated.items()}
    rows = []
    for name, is_treated in treated.items():
        cost, low, high = _mean_with_interval(paid[name], baseline)
        extra = _mean_with_interval(paid[name] - paid[MODEL], baseline)  # paired, row by row
        rows.append((baseline.mean(is_treated), cost, max(low, 0.0), high, *extra))
    headings = ["treated", "cost", "cost_low", "cost_high", "extra", "extra_low", "extra_high"]
    return pd.DataFrame(rows, pd.Index(list(treated), name="policy"), headings)


def cheapest_alternative(policies: pd.DataFrame) -> tuple[str, pd.Series]:
    """The best way to do without a new model, in words, and its row."""
    name = policies["cost"].drop(MODEL).idxmin()
    words = {ALL: "acting on every case", NONE: "acting on none", IN_USE: "the model in use"}
    return words.get(name, "the model in use, once recalibrated"), policies.loc[name]


def money(amount: float) -> str:
    return significant(amount) if amount else "0"


def _mean_with_interval(values: np.ndarray, baseline: Baseline) -> tuple[float, float, float]:
    mean = baseline.mean(values)
    half_width = baseline.margin(baseline.ratio_error(values, np.ones(len(values))), 0.95)
    return mean, mean - half_width, mean + half_width
