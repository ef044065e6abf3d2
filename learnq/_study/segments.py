"""The same held-out predictions, judged within each segment of the table (chapters 11 and 12)."""

from typing import Any

import numpy as np
import pandas as pd

from learnq._quotient.baseline import Baseline
from learnq._quotient.heldout import HeldOut
from learnq._tables.amounts import quartile_bands
from learnq._tables.frames import countable
from learnq._tables.typed import TypedColumn

MOST_SEGMENTS = 60
MOST_NUMBERS = 12  # a column with more different numbers or dates is cut at its quartiles
MISSING = "(missing)"


def segment_names(values: pd.Series) -> pd.Series:
    """Each row's segment."""
    names = named_bands(values, TypedColumn.of(values))
    if (n_segments := len(names.categories) - 1) > MOST_SEGMENTS:
        found = f"by= (--by) makes {n_segments:,} segments of {values.name!r}"
        raise ValueError(f"{found}, and the limit is {MOST_SEGMENTS}. Merge the rare values.")
    return pd.Series(names, name=values.name)


def named_bands(values: pd.Series, typed: TypedColumn) -> pd.Categorical:
    """Each row's value as text or, among many numbers, its quarter. They keep their own order."""
    is_measured = typed.column.levels is None
    codes, levels = pd.factorize(typed.values if is_measured else countable(values), sort=True)
    known = np.flatnonzero(codes >= 0)
    examples = values.iloc[known[np.unique(codes[known], return_index=True)[1]]].to_numpy(dtype=object)
    ends = np.column_stack([np.arange(len(levels))] * 2)
    if is_measured and len(levels) > MOST_NUMBERS:
        bands = quartile_bands(codes[known])
        ends = pd.Series(codes[known]).groupby(bands).agg(["min", "max"]).to_numpy()
        codes[known] = bands
    names = [" to ".join(dict.fromkeys(map(_shown, examples[pair]))) for pair in ends]
    texts = np.array([*names, MISSING], dtype=object)  # a missing value has the code -1, which picks the last
    return pd.Categorical(texts[codes], pd.unique(texts))


def _shown(level: object) -> str:
    if isinstance(level, float):
        return f"{level:.0f}" if abs(level) >= 1e5 else f"{level:.5g}"
    return str(level).removesuffix(" 00:00:00") if isinstance(level, pd.Timestamp) else str(level)


def segments(heldout: HeldOut, names: pd.Series, positive: Any, threshold: float | None) -> pd.DataFrame:
    """A row for each segment. Its Q is against its own mean or class shares, so knowing it earns nothing."""
    of_row, table = names.cat.codes.to_numpy()[heldout.baseline.rows], {}
    for code in np.unique(of_row):
        inside = np.flatnonzero(of_row == code)
        own = HeldOut(heldout.baseline.within(inside), heldout.predicted[inside], heldout.losses[inside])
        row = {"rows": own.baseline.n_cases} | _quotient(own, heldout.q)
        if positive is None:
            row |= _amount_errors(own.predicted[:, 0], own.baseline)
        else:
            row |= _class_errors(own.predicted, own.baseline, positive, threshold)
        table[names.cat.categories[code]] = row
    return pd.DataFrame.from_dict(table, orient="index").rename_axis("segment")


def _quotient(own: HeldOut, overall_q: float) -> dict[str, Any]:
    """It fails where it does no better than the segment's baseline, and clearly worse than in the whole."""
    if np.ptp(own.baseline.targets) == 0:  # there is no uncertainty to remove
        return {"q": np.nan, "q_low": np.nan, "q_high": np.nan, "holds": "unclear"}
    fails = own.q <= 0 and own.figures["q_high"] < overall_q
    return own.figures | {"holds": "yes" if own.figures["q_low"] > 0 else "no" if fails else "unclear"}


def _amount_errors(predicted: np.ndarray, own: Baseline) -> dict[str, float]:
    errors = predicted - own.targets
    return {"mean": own.mean(own.targets), "rmse": own.mean(errors**2) ** 0.5, "bias": own.mean(errors)}


def _class_errors(posterior: np.ndarray, own: Baseline, positive: int, threshold: Any) -> dict[str, float]:
    """A case is flagged from the costs' threshold or, with no costs, if the class is its likeliest."""
    is_positive = own.codes == positive
    is_flagged = posterior[:, positive] >= threshold if threshold else posterior.argmax(axis=1) == positive

    def share(event: np.ndarray, among: np.ndarray) -> float:
        return own.mean(event & among) / own.mean(among) if among.any() else np.nan

    return {
        "positive": own.mean(is_positive),
        "flagged": own.mean(is_flagged),
        "false_positive_rate": share(is_flagged, ~is_positive),
        "false_negative_rate": share(~is_flagged, is_positive),
    }
