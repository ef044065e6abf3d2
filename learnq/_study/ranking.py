"""Ranking the columns at a cost that stays bounded on a wide or long table."""

import numpy as np
import pandas as pd

from learnq._bayes.loss import entropy
from learnq._kernel_bayes import KernelBayesClassifier
from learnq._questions.importance import quick_scores, rank_columns
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.fitting import Fit, fit
from learnq._quotient.heldout import HeldOut
from learnq._quotient.scoring import score_fits
from learnq._quotient.training import Training
from learnq._study.sampling import sampled, thinned, with_fewer_tests
from learnq._support.notes import Note
from learnq._tables.inputs import TypedRows
from learnq._tables.labels import class_shares

N_FOLDS = 5
MOST_COLUMNS = 25  # about a screenful, and each costs a fit alone and a fit without it
ROWS, MOST_ROWS = 10_000, 50_000
ENOUGH_NATS = 2000  # of baseline loss: a label with a rare class needs more rows to hold as much


class DefaultFits:
    """The default estimator's fit in each fold, kept from the verdict if the ranking can use it again.

    Workers in other processes fill only their own copies, so there the ranking fits afresh.
    """

    def __init__(self, crossval: CrossValidation) -> None:
        problem = crossval.problem
        self._crossval = crossval
        self._keeps = len(problem.typed) <= MOST_COLUMNS and problem.n_cases <= _enough_rows(crossval)
        self._kept: dict[bytes, Fit] = {}

    def score(self) -> HeldOut:
        return score_fits(self._crossval, self._fit_and_keep)

    def take(self, training: Training) -> Fit:
        return self._kept.pop(training.offered.tobytes(), None) or fit(self._crossval, None, training)

    def _fit_and_keep(self, training: Training) -> Fit:
        fitted = fit(self._crossval, None, training)
        if self._keeps:
            self._kept[training.offered.tobytes()] = fitted
        return fitted


def ranking(crossval: CrossValidation, fits: DefaultFits) -> tuple[pd.DataFrame, list[Note]]:
    (smaller, notes), n_columns = _with_fewer_rows(crossval), len(crossval.problem.typed)
    if n_columns > MOST_COLUMNS:
        smaller = smaller.with_columns(_shortlist(crossval))
        notes.append(
            Note(
                f"To limit the work, only the {MOST_COLUMNS} most promising of the {n_columns:,} columns are "
                "ranked, and only against one another; being picked flatters them a little. Q uses every "
                "column."
            )
        )
    table, _ = rank_columns(smaller, None, fits.take if smaller is crossval else None)
    return table, notes


def _enough_rows(crossval: CrossValidation) -> int:
    shares = class_shares(crossval.problem.codes, crossval.problem.counts)
    return int(np.clip(ENOUGH_NATS / entropy(shares), ROWS, MOST_ROWS))


def _with_fewer_rows(crossval: CrossValidation) -> tuple[CrossValidation, list[Note]]:
    most = _enough_rows(crossval)
    if crossval.problem.n_cases <= most:
        return crossval, []
    note = Note(f"To limit the work, the columns are ranked on a random subsample of {most:,} rows.")
    # Sampling within each fold keeps the folds' guarantees about groups and time.
    fewer = thinned(crossval, most * (N_FOLDS - 1) // N_FOLDS)
    return with_fewer_tests(fewer, most), [note]


def _shortlist(crossval: CrossValidation) -> list:
    """The columns that the estimator pairs up, which may be useless alone, and then the best alone."""
    problem = sampled(crossval, _enough_rows(crossval))
    settings = KernelBayesClassifier(random_state=crossval.random_state)
    paired = settings.fit(
        TypedRows(problem.typed, np.arange(len(problem.codes))), problem.codes
    ).paired_columns_
    best_alone = np.argsort(-quick_scores(problem), kind="stable").tolist()
    chosen = list(dict.fromkeys(paired[: MOST_COLUMNS // 2] + best_alone))
    return list(problem.names[sorted(chosen[:MOST_COLUMNS])])
