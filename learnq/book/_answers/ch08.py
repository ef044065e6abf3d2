"""Answers to the exercises of chapter 8."""

import numpy as np
import pandas as pd
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from learnq.book._keys import Function, Value
from learnq.book._precision import EXACT, Decimals, Figures, Within

_BASELINE, _LOSS = entropy([50, 150]), np.log(2) / 2
_INFORMANT = 1 - entropy([3, 1], base=2)
_NOT_DIVIDED = "That is the mutual information, in nats. Divide it by the baseline loss."
_REMAINING = "That is the share of the loss that remains. Q is the share that is removed."
_WRONG_ENTROPY = "Divide by the entropy of the label, not by the entropy of the column."
_TRAINING_ROWS = "That evaluates the training rows. Hold rows out, with the default folds."


def _quotient(column: pd.Series, label: pd.Series) -> float:
    return float(mutual_info_score(column, label) / entropy(label.value_counts()))


def _letters(column: str, label: str) -> tuple[pd.Series, pd.Series]:
    return pd.Series(list(column), name="column"), pd.Series(list(label), name="label")


KEYS = {
    "8.1": Value(
        1 - _LOSS / _BASELINE,
        "Find the entropy of the label among the sounding and the silent alarms, and average the two.",
        [
            (_BASELINE - _LOSS, _NOT_DIVIDED),
            (_LOSS / _BASELINE, _REMAINING),
            ((_BASELINE - _LOSS) / np.log(2), _WRONG_ENTROPY),
            (1 - 2 * _LOSS / _BASELINE, "Weight each group's entropy by its share of the tests."),
        ],
        precision=Figures(3),
    ),
    "8.2": Function(
        _quotient,
        [_letters("aaabbbbccc", "yynnnnynny"), _letters("aabbccdd", "xxxxyyzz"), _letters("aaaab", "ynynn")],
        "Make a table of counts, find its mutual information (equation 8.3), and compare it with L0.",
        [
            (mutual_info_score, _NOT_DIVIDED),
            (lambda column, label: 1 - _quotient(column, label), _REMAINING),
            (lambda column, label: _quotient(label, column), _WRONG_ENTROPY),
        ],
    ),
    "8.3": Value(
        [0.6 * _INFORMANT, 0.65],
        "Find the loss and the accuracy with a result and without one, and weight them by 0.6 and 0.4.",
        [
            ([_INFORMANT, 0.75], "Those hold for the patients with a result. Include the others too."),
            ([0.6 * _INFORMANT, 0.45], "With no result we can still guess, and are right half of the time."),
            ([0.6 * _INFORMANT * np.log(2), 0.65], _NOT_DIVIDED),
        ],
        precision=Decimals(3),
        parts=["True quotient", "Best accuracy"],
    ),
    "8.4": Value(
        [0.4, 0.6458],
        "Estimate Q with KDEClassifier(h) for each candidate, and keep the highest.",
        [([0.05, 0.9996], _TRAINING_ROWS), ([0.4, 0.7097], _TRAINING_ROWS)],
        precision=[EXACT, Within(0.003)],
        parts=["Best bandwidth", "Its Q"],
    ),
    "8.6": Value(
        [0.7, 0.8539],
        "The witness gives the lowest accuracy. For the highest, find the informant whose Q is 0.4.",
        [
            ([0.4, 0.8539], "The witness also gets half of the other rows right, by guessing."),
            ([0.7, 0.7124], "The baseline is ln 2 nats, not 1. Divide the informant's entropy by it."),
            ([0.7, 0.9206], "That informant leaves 0.4 of the loss. Q is the share that is removed."),
        ],
        precision=Decimals(3),
        parts=["Lowest accuracy", "Highest accuracy"],
    ),
}
