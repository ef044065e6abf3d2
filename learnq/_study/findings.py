"""A study as data. `Assessment` documents the fields that are public."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from learnq._diagnostics import Choice
from learnq._quotient.heldout import LearningQuotient
from learnq._study.request import Request


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Judgement:
    """All that is known once the models are scored."""

    decision: str
    reason: str
    verdict: str
    explanation: str
    q: float
    interval: tuple[float, float]
    pvalue: float
    q_shuffled: float | None
    rests_on: tuple[str, ...]
    possible_leaks: tuple[Hashable, ...]
    best_model: str
    models: pd.DataFrame
    quotient: LearningQuotient
    lift_class: Any
    threshold: float | None
    costs: pd.DataFrame | None
    segments: pd.DataFrame | None
    comparison: dict[str, Any] | None
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    # The metrics of classes, and then those of amounts. The other kind's are NaN.
    auc: float = np.nan
    accuracy: float = np.nan
    baseline_accuracy: float = np.nan
    lift: float = np.nan
    rmse: float = np.nan
    baseline_rmse: float = np.nan
    mae: float = np.nan
    baseline_mae: float = np.nan
    # What those were worked out from.
    request: Request
    choice: Choice
    positive: int | None  # the position of `lift_class`


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Findings(Judgement):
    """And all that takes longer."""

    importance: pd.DataFrame
    outcomes: dict[Hashable, pd.DataFrame]
    directions: tuple[str, ...]
    telling_words: dict[Hashable, dict[Hashable, list[str]]]
    growth: pd.DataFrame
    trend: str
    label: Hashable
    rows: int
    rows_dropped: int
    cases: int
    classes: pd.Series
    columns: pd.DataFrame
