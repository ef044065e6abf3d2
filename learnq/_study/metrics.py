"""What held-out predictions would buy: rankings, guesses and errors (chapters 2, 12 and 14)."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from learnq._quotient.baseline import Baseline
from learnq._quotient.heldout import HeldOut

N_BANDS = 5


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
