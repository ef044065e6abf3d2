"""Answers to the exercises of chapter 10."""

from collections.abc import Sequence

import numpy as np

from learnq.book._keys import Function, Menu, Value
from learnq.book._precision import EXACT, Figures, Within

_VERDICTS = ["sound", "underfit", "memorised", "overtrained", "overconfident"]


def _rounds_read(losses: Sequence[float], patience: int) -> int:
    for number in range(1, len(losses)):
        if number - _lowest(losses[:number]) >= patience:
            return number
    return len(losses)


def _lowest(losses: Sequence[float]) -> int:
    return int(np.argmin(losses)) + 1


def _best_round(losses: Sequence[float], patience: int) -> int:
    return _lowest(losses[: _rounds_read(losses, patience)])


KEYS = {
    "10.1": Value(
        ["memorised", "underfit", "sound", "overtrained", "overconfident"],
        "First compare each held-out loss with the reference loss. Then use the other columns to say why.",
        [
            (
                ["memorised", "underfit", "memorised", "overtrained", "overconfident"],
                "A model has memorised only if its training loss is far under its own held-out loss too.",
            ),
            (
                ["memorised", "underfit", "sound", "overtrained", "underfit"],
                "See what recalibration does for each model that is poor on its training rows.",
            ),
            (
                ["overtrained", "underfit", "overtrained", "overtrained", "underfit"],
                "A low training loss is only a warning. Look at the held-out loss too.",
            ),
        ],
        parts=[Menu(f"Model {name}", _VERDICTS) for name in "ABCDE"],
    ),
    "10.2": Function(
        _best_round,
        [
            ([0.6, 0.5, 0.55, 0.4], 1),
            ([0.6, 0.5, 0.55, 0.4], 2),
            ([0.7, 0.5, 0.6, 0.55, 0.3], 2),
            ([0.7, 0.8, 0.6, 0.65, 0.5, 0.6, 0.7, 0.1], 2),
            ([0.5, 0.5, 0.5, 0.4], 2),
            ([0.6, 0.4, 0.45], 5),
        ],
        "Keep the lowest loss so far, and count the rounds since it. An equal loss does not beat it.",
        [
            (lambda losses, patience: _best_round(losses, patience) - 1, "Count the rounds from 1."),
            (lambda losses, _: _lowest(losses), "That reads the whole list. Stop when patience runs out."),
            (_rounds_read, "That is the round where training stops. Return the best round before it."),
        ],
    ),
    "10.3": Value(
        ["underfit", 0.20],
        "Read the verdict and the losses from the result, and turn each held-out loss into a Q.",
        [
            (["underfit", 0.08], "That difference is in nats. Divide it by the baseline loss."),
            (["underfit", 0.0], "Compare the held-out loss with the reference loss, not the training loss."),
            (["underfit", 0.32], "That is the reference's Q. Subtract the model's."),
        ],
        precision=[EXACT, Within(0.025)],
        parts=[Menu("Verdict", _VERDICTS), "Shortfall in Q"],
    ),
    "10.5": Value(
        [0.18232, 0.98704, 0.69315],
        "Find the smoothed forecast first. Then charge each kind of customer for what they did.",
        [
            ([0.22314, 0.91629, 0.69315], "There is an imaginary row of each class, so the leaf holds six."),
            ([0.18232, 1.79176, 0.69315], "Only half of the new customers renew. Average over both kinds."),
            ([0.18232, 0.98704, 0.45056], "The entropy uses the true probability, not the forecast."),
        ],
        parts=["Training loss", "Held-out loss", "Conditional entropy"],
        precision=Figures(3),
    ),
}
