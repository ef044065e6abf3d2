"""Several estimates of Q on the same folds, and the best of them on fewer rows."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from learnq._models import study_models
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut, difference
from learnq._quotient.scoring import score
from learnq._support.notes import Note, texts

KERNELS, TREES, BOTH = "kernels", "boosted trees", "kernels and trees"
SMALL_STEP = 0.02  # of Q, from half the rows to all of them

Estimates = dict[str, HeldOut]  # the default estimator's comes first


def estimate(crossval: CrossValidation, only: Collection[str] | None = None) -> Estimates:
    """Score every model of the study, or some of them."""
    found = {}
    for place, (name, model) in enumerate(study_models(crossval.problem).items()):
        if only is None or name in only:
            found[name] = score(crossval.limited(_rival_cases(crossval)) if place else crossval, model)
    if KERNELS in found and TREES in found:  # the mean of their probabilities needs no further fit
        mean = (found[KERNELS].predicted + found[TREES].predicted) / 2
        found[BOTH] = HeldOut.of(found[KERNELS].baseline, mean)
    return found


def _rival_cases(crossval: CrossValidation) -> int:
    """A rival's work grows with rows x columns x classes, so it gets fewer rows of a wider table."""
    problem = crossval.problem
    n_outputs = len(problem.classes) - 1 if problem.amounts is None else 1
    return int(np.clip(2_000_000 // max(len(problem.typed) * n_outputs, 1), 5000, 50_000))


def leader(estimates: Estimates) -> str:
    return max(estimates, key=lambda name: estimates[name].q)


def rival_notes(estimates: Estimates) -> list[Note]:
    """What the rivals left out, and whether one of them still saw more than the default estimator."""
    (default, own), *rivals = estimates.items()
    theirs = texts(note for _, heldout in rivals for note in heldout.notes if note not in own.notes)
    notes = [Note(f"For the other models: {text}") for text in theirs]
    if difference(estimates[leader(estimates)], own)[1] > 0:
        notes.append(Note(f"The columns are ranked with {default}, which misses some of what was found."))
    return notes


def growth(crossval: CrossValidation, name: str, whole: HeldOut) -> dict[int, HeldOut]:
    """One model's estimate from half of the cases that it trained on, and from all of them."""
    is_default = name == next(iter(study_models(crossval.problem)))
    capped = crossval.limited(50_000 if is_default else _rival_cases(crossval))
    n_whole, halved = capped.training_cases, _halved(crossval).limited((capped.most_cases or 0) // 2)
    half = estimate(halved, [KERNELS, TREES] if name == BOTH else [name])[name]
    return {min(halved.training_cases, n_whole - 1): half, n_whole: whole}


def _halved(crossval: CrossValidation) -> CrossValidation:
    """Each fit keeps the later half of its past or, with no time, the rows of half of the other folds.

    Folds hold whole groups and every class's share, so half of them do too.
    """
    times, fold_of = crossval.problem.times, np.zeros(len(crossval.problem.codes), dtype=int)
    for number, (_, test) in enumerate(crossval.folds):
        fold_of[test] = number
    folds = []
    for number, (train, test) in enumerate(crossval.folds):
        distance = (fold_of[train] - number) % len(crossval.folds) if times is None else -times[train]
        folds.append((train[distance <= np.median(np.unique(distance))], test))
    return replace(crossval, folds=folds)


def trend(half: HeldOut, whole: HeldOut) -> str:
    """Is Q still rising with more rows?"""
    _, low, high = difference(whole, half)
    return "level" if high < SMALL_STEP else "rising" if low > 0 else "unclear"


def with_intervals(estimates: dict[Any, HeldOut], index: str) -> pd.DataFrame:
    """Each estimate's Q, and the 95% interval for what it earns."""
    return pd.DataFrame([one.figures for one in estimates.values()], pd.Index(list(estimates), name=index))
