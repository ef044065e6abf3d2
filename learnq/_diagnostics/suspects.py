"""The columns to ask about: those with the shape of a leak, or that carry most of Q (chapter 11)."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace

import numpy as np

from learnq._bayes.loss import entropy
from learnq._diagnostics.choice import Score, choose_folds, without
from learnq._diagnostics.leaks import leak_shapes, may_leak
from learnq._kernel_bayes import column_q
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._tables.labels import class_shares
from learnq._tables.problem import Problem
from learnq._tables.sampling import sample

MODERATE, STRONG = 0.10, 0.40  # what an informant earns by being right 68% and 85% of the time
COVERS = 0.6  # of Q: a column that gets this alone would cover for any other, with room for a rough score
WORTH_TESTING = 0.25  # of Q, alone
BUNCHED = 0.6  # of the other class's interquartile range
SAMPLE = 3000  # rows, on which columns are scored alone


@dataclass(frozen=True)
class Leak:
    """Columns that may be filled in only after the label is known."""

    columns: tuple[Hashable, ...]
    q_without: float  # for new cases, and never below 0, since the baseline is always on offer
    has_shape: bool  # otherwise they merely carry most of a strong Q, or look imputed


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
    return Leak(tuple(columns), max(rest.q, 0.0), bool(shaped))


def _leading_columns(cases: Problem, q: float) -> list[Hashable]:
    """The one or two columns that may carry most of Q, judged by quick scores of each alone.

    Many an honest column carries most of a moderate Q, so there only one that looks imputed is considered.
    """
    if q < MODERATE:
        return []
    # What a date teaches by its weekday or its hour is no leak.
    cases = replace(cases, typed=tuple(replace(one, clock=None) for one in cases.typed))
    considered = [j for j, values in enumerate(cases.columns) if q >= STRONG or _looks_imputed(values, cases)]
    scores = np.array([column_q(cases, j) for j in considered])
    if cases.amounts is not None:
        # The scores are of the amount's quartile bands. For Gaussians, R-squared = 1 - exp(-2 x information).
        scores = 1 - np.exp(-2 * scores * entropy(class_shares(cases.codes)))
    names = cases.names[considered]
    covering = list(names[scores >= COVERS * q])
    if len(covering) > 2 or scores.max(initial=0) < WORTH_TESTING * q:  # the signal is spread
        return []
    return covering or [names[scores.argmax()]]


def _looks_imputed(values: np.ndarray, cases: Problem) -> bool:
    """Values that a model filled in for one class are bunched in the middle of the measured ones."""
    samples = [values[np.isfinite(values) & (cases.codes == code)] for code in np.unique(cases.codes)]
    if values.dtype.kind != "f" or len(samples) != 2 or min(map(len, samples)) < 20:
        return False
    narrow, wide = sorted((np.quantile(own, [0.25, 0.5, 0.75]) for own in samples), key=np.ptp)
    return bool(np.ptp(narrow) < BUNCHED * np.ptp(wide) and wide[0] < narrow[1] < wide[2])
