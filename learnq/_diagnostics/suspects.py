"""The columns to ask about: those with the shape of a leak, or that carry most of Q (chapter 11)."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from learnq._diagnostics.choice import Score, choose_folds, without
from learnq._diagnostics.leaks import SAMPLE, leak_shapes, may_leak
from learnq._diagnostics.residuals import centred_label, means_by
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._tables.problem import Problem, sample

MODERATE, STRONG = 0.10, 0.40  # what an informant earns by being right 68% and 85% of the time
COVERS = 0.7  # of Q: a column that scores this alone would cover for any other
WORTH_TESTING = 0.25  # of Q, alone
BUNCHED = 0.6  # of the other class's interquartile range


@dataclass(frozen=True)
class Leak:
    """Columns that may be filled in only after the label is known."""

    columns: tuple[Hashable, ...]
    q_without: float  # for new cases, and never below 0, since the baseline is always on offer


def suspected_leak(
    crossval: CrossValidation, heldout: HeldOut, score: Score, known: Collection[Hashable] = ()
) -> Leak | None:
    """The suspects, if a good part of Q rests on them. The caller vouches for the `known` columns."""
    if heldout.q < MODERATE / 2:
        return None

    def remainder(names: list[Hashable]) -> HeldOut:
        # A leak can hide dependent rows, so the folds are chosen again without it.
        return choose_folds(without(crossval, names), score).heldout if names else heldout

    problem = crossval.problem
    columns = shaped = list(leak_shapes(problem, known))
    rest = remainder(shaped)
    others = problem.with_columns(may_leak(problem, [*known, *shaped]))
    if leading := _leading_columns(sample(others, SAMPLE, 0), rest.q):
        further = remainder([*shaped, *leading])
        if further.q < rest.q / 2:
            columns, rest = [*shaped, *leading], further
    if heldout.q - rest.q < max(heldout.q / 5, rest.standard_error):
        return None
    return Leak(tuple(columns), max(rest.q, 0.0))


def _leading_columns(cases: Problem, q: float) -> list[Hashable]:
    """The one or two columns that may carry most of Q, judged by quick scores of each alone.

    Many an honest column carries most of a moderate Q, so there only one that looks imputed is considered.
    """
    considered = [q >= STRONG or (q >= MODERATE and _looks_imputed(v, cases)) for v in cases.columns]
    scores = np.array([_explained(values, cases) for values in cases.columns]) * considered
    covering = list(cases.names[scores > COVERS * max(q, MODERATE)])
    if len(covering) > 2 or scores.max(initial=0) <= WORTH_TESTING * max(q, 0):  # the signal is spread
        return []
    return covering or [cases.names[scores.argmax()]]


def _explained(values: np.ndarray, cases: Problem) -> float:
    """The adjusted R-squared of the label's means in a column's categories, or in 20 bins of its numbers."""
    bins = pd.Series(values).rank(pct=True).mul(20).round().to_numpy() if values.dtype.kind == "f" else values
    label, n_free = centred_label(cases), len(values) - len(np.unique(bins))
    unexplained = np.sum((label - means_by(label, bins)) ** 2) / np.sum(label**2)
    return 1 - unexplained * len(values) / n_free if n_free > len(values) / 2 else 0.0


def _looks_imputed(values: np.ndarray, cases: Problem) -> bool:
    """Values that a model filled in for one class are bunched in the middle of the measured ones."""
    samples = [values[np.isfinite(values) & (cases.codes == code)] for code in np.unique(cases.codes)]
    if values.dtype.kind != "f" or len(samples) != 2 or min(map(len, samples)) < 20:
        return False
    narrow, wide = sorted((np.quantile(own, [0.25, 0.5, 0.75]) for own in samples), key=np.ptp)
    return bool(np.ptp(narrow) < BUNCHED * np.ptp(wide) and wide[0] < narrow[1] < wide[2])
