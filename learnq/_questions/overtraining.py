"""Is a model's training loss too good to be true? (chapter 10)"""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.special import softmax

from learnq._diagnostics import choose_folds
from learnq._questions.quotient import notes_on
from learnq._quotient.baseline import losses_of
from learnq._quotient.crossval import CrossValidation, set_up
from learnq._quotient.heldout import HeldOut, difference, note_lines
from learnq._quotient.scoring import Predictions, Training, fit, gather, hold_out, score
from learnq._support.notes import Note, announce, significant
from learnq._tables.amounts import CLASSIFICATION, REGRESSION

# Both are shares of L0. Differences smaller than these are real in a large table, but not worth a verdict.
FAR_BELOW, WORSE = 0.10, 0.03
_MEANINGS = {
    "sound": "On new rows it does about as well as the reference, or better.",
    "memorised": "On new rows it does about as well as the reference, or better, so this is no reason to "
    "reject it. Only its training loss is too good to be true: judge it by the held-out one.",
    "overtrained": "It is better than the reference on its training rows, and worse on new ones.",
    "overconfident": "It is worse than the reference on new rows, mostly because its probabilities are too "
    "near 0 and 1. Calibrate it.",
    "underfit": "It is worse than the reference on new rows, and no better even on its training rows.",
}


@dataclass(frozen=True, repr=False)
class OvertrainingCheck:
    """What `check_overtraining` returns. Losses are in nats or, for an amount, in its units squared.

    Attributes
    ----------
    train_loss, heldout_loss : float
        The model's mean loss on each fold's training rows, and on its test rows.
    reference_loss : float
        The reference model's loss on the same test rows. It is no floor, since a better model can go
        below it.
    baseline_loss : float
    verdict : "sound", "memorised", "overtrained", "overconfident" or "underfit"
    notes : tuple of str

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from learnq import check_overtraining, datasets
    >>> result = check_overtraining(LogisticRegression(), datasets.make_xor(), "label")
    >>> result.verdict, result.heldout_loss > result.reference_loss
    ('underfit', True)
    """

    train_loss: float
    heldout_loss: float
    reference_loss: float
    baseline_loss: float
    verdict: str
    notes: tuple[str, ...]
    _task: str = CLASSIFICATION

    def __repr__(self) -> str:
        title = "Squared loss" if self._task == REGRESSION else "Loss in nats"
        shown = significant if self._task == REGRESSION else "{:z.3f}".format
        losses = map(shown, [self.train_loss, self.heldout_loss, self.reference_loss, self.baseline_loss])
        figures = "{}: training {}, held-out {}, reference {}, baseline {}".format(title, *losses)
        verdict = textwrap.fill(f"Verdict: {self.verdict}. {_MEANINGS[self.verdict]}", 78)
        return "\n".join([verdict, figures, *note_lines(self.notes)])


def check_overtraining(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    reference: Any = None,
    cv: Any = 5,
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    task: str | None = None,
    counts: Any = None,
    sample_weight: Any = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> OvertrainingCheck:
    """Compare a model's training and held-out losses with the held-out loss of a reference model.

    The training loss is *far below* when it is more than 0.10 L0 under both the reference loss and the
    model's own held-out loss. The held-out loss is *worse* when it is more than 0.03 L0 over the
    reference loss, and the paired 95% interval of that difference excludes 0. A model that is not
    worse is "memorised" if it is far below, and otherwise "sound". One that is worse is "overtrained" if it
    is far below, and "overconfident" if temperature scaling closes half of the gap. Failing both, it is
    "overtrained" if its training loss is under the reference loss, and otherwise "underfit".

    Parameters
    ----------
    estimator : classifier with ``predict_proba``, or regressor
        A fresh copy is fitted in each fold, so it does not matter whether this one has been fitted.
        One that is frozen or prefitted cannot be copied afresh, and is refused.
    X, y, cv, groups, time, independent, task, counts, sample_weight, random_state, n_jobs
        As in `learning_quotient`.
    reference : classifier with ``predict_proba``, or regressor, optional
        What gives the reference loss. By default the estimator of `learning_quotient`.

    Returns
    -------
    OvertrainingCheck

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> from learnq import check_overtraining, datasets
    >>> check_overtraining(DecisionTreeClassifier(), datasets.make_churn(), "outcome").verdict
    'overtrained'
    """
    if isinstance(cv, str) and cv == "resubstitution":
        raise ValueError("cv='resubstitution' holds no rows out, so it cannot show overtraining. Pass cv=5.")
    roles = {"groups": groups, "time": time, "counts": counts, "sample_weight": sample_weight}
    crossval = set_up(X, y, cv, random_state, n_jobs, independent, [estimator, reference], task=task, **roles)
    own = cache(partial(_on_both_sides, estimator=estimator))
    guides = cache(partial(score, estimator=reference))
    # Either model may be the one that is fooled by rows that depend on each other.
    choice = choose_folds(crossval, lambda folds: max(own(folds)[0], guides(folds), key=lambda one: one.q))
    (heldout, train_loss), guide = own(choice.crossval), guides(choice.crossval)
    notes = [*notes_on(choice), *heldout.notes, *guide.notes, *map(Note, _remarks(heldout, guide))]
    losses = train_loss, heldout.loss, guide.loss, guide.baseline_loss
    verdict = _verdict(train_loss, heldout, guide)
    return OvertrainingCheck(*losses, verdict, announce(notes), crossval.problem.task)


def _remarks(heldout: HeldOut, guide: HeldOut) -> Iterator[str]:
    behind, low, high = difference(guide, heldout)
    if behind < -WORSE and high < 0:
        yield "The model beats the reference on new rows, so the reference loss is too high a guide."
    if behind > WORSE and low <= 0:
        yield "The model looks worse than the reference, but there are too few rows to be sure."


def _on_both_sides(crossval: CrossValidation, estimator: Any) -> tuple[HeldOut, float]:
    """The held-out estimate, and the mean loss of the same fits on their own training rows."""

    def work(training: Training, test: np.ndarray) -> Predictions:
        fitted = fit(crossval, estimator, training)
        return [fitted.predict(test), fitted.predict(training.offered)], fitted.notes

    problem = crossval.problem
    (on_test, on_train), notes = hold_out(crossval, work)
    losses = [
        np.average(losses_of(predicted, problem.targets[train], problem.task), weights=problem.mass[train])
        for predicted, (train, _) in zip(on_train, crossval.folds, strict=True)
    ]
    return gather(crossval, on_test, notes), float(np.mean(losses))


def _verdict(train_loss: float, heldout: HeldOut, guide: HeldOut) -> str:
    behind, behind_low, _ = difference(guide, heldout)
    # A model that simply beats the reference, on new rows too, has memorised nothing.
    far_below = train_loss < min(guide.loss, heldout.loss) - FAR_BELOW * guide.baseline_loss
    if behind <= WORSE or behind_low <= 0:
        return "memorised" if far_below else "sound"
    has_probabilities = heldout.baseline.task == CLASSIFICATION
    if has_probabilities and not far_below and _scaled_q(heldout) > guide.q - behind / 2:
        return "overconfident"
    return "overtrained" if train_loss < guide.loss else "underfit"


def _scaled_q(heldout: HeldOut) -> float:
    """The best Q after temperature scaling, which draws the log odds towards those of the prior."""
    baseline = heldout.baseline
    prior = np.bincount(baseline.codes, baseline.mass, len(baseline.classes)) / baseline.mass.sum()
    ratios = np.log(heldout.predicted + 1e-3) - np.log(prior + 1e-3)  # a probability of 0 has no logarithm
    scaled = (softmax(np.log(prior + 1e-3) + ratios * factor, axis=1) for factor in np.linspace(0.1, 1, 10))
    return max(HeldOut.of(baseline, posterior).q for posterior in scaled)
