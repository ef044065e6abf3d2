"""What held-out predictions would buy: rankings, guesses, errors and money (chapters 2, 12 and 14)."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from learnq._quotient.baseline import Baseline
from learnq._quotient.heldout import HeldOut

N_BANDS = 5
MODEL, ALL, NONE = "model", "treat all", "treat none"
IN_USE, RECALIBRATED = "model in use", "model in use, recalibrated"


def measure(heldout: HeldOut, positive: int | None) -> dict[str, Any]:
    """`positive` is the class for the lift, or None for an amount."""
    posterior, baseline = heldout.predicted, heldout.baseline
    if positive is None:
        rmse = {"rmse": heldout.loss**0.5, "baseline_rmse": heldout.baseline_loss**0.5}
        mae = {"mae": baseline.mean(heldout.losses**0.5), "baseline_mae": baseline.mean(baseline.losses**0.5)}
        return rmse | mae
    ranked = np.unique(baseline.codes) if len(baseline.classes) > 2 else [positive]  # two have the same AUC
    areas = [roc_auc_score(baseline.codes == c, posterior[:, c], sample_weight=baseline.mass) for c in ranked]
    return {
        "auc": float(np.mean(areas)),
        "accuracy": baseline.mean(posterior.argmax(axis=1) == baseline.codes),
        "baseline_accuracy": baseline.mean(baseline.guesses == baseline.codes),
        "lift": lift(baseline.codes == positive, posterior[:, positive], population(baseline)),
    }


def rarest_class(baseline: Baseline) -> int:
    """Of equally rare classes it is the last, such as 1, True or "yes"."""
    sizes = np.bincount(baseline.codes, baseline.mass)
    return int(min(np.flatnonzero(sizes)[::-1], key=lambda code: sizes[code]))


def population(baseline: Baseline) -> np.ndarray:
    """How many cases each row stands for in a population as large as the scored sample."""
    return baseline.mass * (baseline.n_cases / baseline.mass.sum())


def lift(is_member: np.ndarray, risk: np.ndarray, cases: np.ndarray) -> float:
    """The class's share of the tenth of cases with the highest risk, over its share of all the cases."""
    n_cases = round(cases.sum())
    edges = np.array([n_cases - max(round(n_cases / 10), 1), n_cases])
    (in_top,) = _means_between(edges, is_member, risk, cases)
    return float(in_top / np.average(is_member, weights=cases))


def bands(heldout: HeldOut, positive: int | None) -> pd.DataFrame:
    """Five equal bands of cases by their prediction, with the mean prediction and outcome of each."""
    baseline, predicted = heldout.baseline, heldout.predicted[:, positive or 0]
    observed = baseline.targets if positive is None else baseline.codes == positive
    cases = population(baseline)
    edges = np.unique(np.ceil(np.arange(N_BANDS + 1) * round(cases.sum()) / N_BANDS).astype(np.int64))
    table = pd.DataFrame({"rows": np.diff(edges)}, pd.Index(np.arange(1, len(edges)), name="band"))
    table["predicted"] = _means_between(edges, predicted, predicted, cases)
    table["observed"] = _means_between(edges, observed, predicted, cases)
    members = table["observed"] * table["rows"]
    return table if positive is None else table.assign(share_of_class=members / (members.sum() or 1))


def _means_between(edges: np.ndarray, values: np.ndarray, keys: np.ndarray, cases: np.ndarray) -> np.ndarray:
    """Line the cases up by their keys, and take the mean value between each edge and the next.

    Cases with equal keys share their values, or the order of the file would decide a cut among them.
    """
    level = np.unique(keys, return_inverse=True)[1]
    positions = np.cumsum(np.append(0, np.bincount(level, cases)))
    totals = np.cumsum(np.append(0, np.bincount(level, cases * values)))
    return np.diff(np.interp(edges, positions, totals)) / np.diff(edges)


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
            cause = "running_cost needs costs" if given is None else f"costs={given!r} cannot be used"
            raise ValueError(f"{cause}. {remedy}")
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


def _mean_with_interval(values: np.ndarray, baseline: Baseline) -> tuple[float, float, float]:
    mean = baseline.mean(values)
    half_width = baseline.margin(baseline.ratio_error(values, np.ones(len(values))), 0.95)
    return mean, mean - half_width, mean + half_width
