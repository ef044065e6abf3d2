"""The same held-out predictions, judged within each segment of the table (chapters 11 and 12)."""

import numpy as np
import pandas as pd

from learnq._quotient.baseline import Baseline
from learnq._quotient.heldout import HeldOut
from learnq._tables.amounts import REGRESSION, quartile_bands
from learnq._tables.columns import holds_numbers
from learnq._tables.levels import countable

MOST_SEGMENTS = 60
MOST_NUMBERS = 12  # a column with more different numbers or dates is cut at its quartiles
MISSING = "(missing)"


def segment_names(values: pd.Series) -> pd.Categorical:
    """Each row's segment, as text, with the segments in the values' own order."""
    values = countable(values)
    codes, levels = pd.factorize(values, sort=True)
    names = [_shown(level) for level in levels]
    if holds_numbers(values) and len(levels) > MOST_NUMBERS:
        known = codes[codes >= 0]
        bands = quartile_bands(known)
        ends = pd.Series(known).groupby(bands).agg(["min", "max"]).to_numpy()
        names = [names[low] if low == high else f"{names[low]} to {names[high]}" for low, high in ends]
        codes[codes >= 0] = bands
    if len(names) > MOST_SEGMENTS:
        raise ValueError(
            f"by= (--by) makes {len(names):,} segments of {values.name!r}, and the limit is {MOST_SEGMENTS}. "
            "Choose a column with fewer values, or merge the rare ones."
        )
    texts = np.array([*names, MISSING], dtype=object)  # a missing value has the code -1, which picks the last
    return pd.Categorical(texts[codes], pd.unique(texts))


def _shown(level: object) -> str:
    if isinstance(level, float):
        return f"{level:.10g}"
    return str(level).removesuffix(" 00:00:00") if isinstance(level, pd.Timestamp) else str(level)


def segments(
    result: HeldOut, names: pd.Categorical, positive: int | None, threshold: float | None
) -> pd.DataFrame:
    """A row for each segment. Its Q is against its own mean or class shares, so knowing it earns nothing."""
    of_row, table = names.codes[result.baseline.rows], {}
    for code in np.unique(of_row):
        inside = np.flatnonzero(of_row == code)
        own, predicted = result.baseline.within(inside), result.predicted[inside]
        row = {"rows": own.n_cases} | _quotient(predicted, result.losses[inside], own)
        if result.baseline.task == REGRESSION:
            row |= _amount_errors(predicted[:, 0], own)
        else:
            row |= _class_errors(predicted, own, positive, threshold)
        table[names.categories[code]] = row
    return pd.DataFrame.from_dict(table, orient="index").rename_axis("segment")


def _quotient(predicted: np.ndarray, losses: np.ndarray, own: Baseline) -> dict[str, float]:
    if np.ptp(own.targets) == 0:  # there is no uncertainty to remove
        return dict.fromkeys(["q", "q_low", "q_high"], np.nan)
    result = HeldOut(own, predicted, losses)
    low, high = result.interval()
    return {"q": result.q, "q_low": low, "q_high": high}


def _amount_errors(predicted: np.ndarray, own: Baseline) -> dict[str, float]:
    errors = predicted - own.targets
    return {"mean": own.mean(own.targets), "rmse": own.mean(errors**2) ** 0.5, "bias": own.mean(errors)}


def _class_errors(
    posterior: np.ndarray, own: Baseline, positive: int | None, threshold: float | None
) -> dict[str, float]:
    """A case is flagged from the costs' threshold or, with no costs, if the class is its likeliest."""
    is_positive = own.codes == positive
    if threshold is None:
        is_flagged = posterior.argmax(axis=1) == positive
    else:
        is_flagged = posterior[:, positive] >= threshold

    def share(event: np.ndarray, among: np.ndarray) -> float:
        return own.mean(event & among) / own.mean(among) if among.any() else np.nan

    return {
        "positive": own.mean(is_positive),
        "flagged": own.mean(is_flagged),
        "false_positive_rate": share(is_flagged, ~is_positive),
        "false_negative_rate": share(~is_flagged, is_positive),
    }
