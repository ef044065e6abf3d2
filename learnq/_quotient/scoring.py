"""The one fold loop: fit on each fold's training rows, and predict its test rows (chapters 2 and 9)."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from learnq._bayes.loss import SMALLEST_PROBABILITY
from learnq._quotient.baseline import Baseline, losses_of
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.fitting import Training, fit
from learnq._quotient.folds import Fold
from learnq._quotient.heldout import HeldOut
from learnq._support.notes import Note, counted, each, warning
from learnq._support.progress import run_each
from learnq._support.threads import threads_for
from learnq._tables.problem import Problem

Predictions = tuple[list[np.ndarray], Sequence[Note]]  # one array or more, and the notes of the fitting
Work = Callable[[Training, np.ndarray], Predictions]  # from one fold's training cases and test rows


def score(crossval: CrossValidation, estimator: Any) -> HeldOut:
    """The Q of one estimator. Its notes are those of the fitting, and raise no warning."""

    def work(training: Training, test: np.ndarray) -> Predictions:
        fitted = fit(crossval, estimator, training)
        return [fitted.predict(test)], fitted.notes

    (predictions,), notes = hold_out(crossval, work)
    return gather(crossval, predictions, notes)


def hold_out(crossval: CrossValidation, work: Work, title: str = "Folds") -> tuple[list[tuple], list[Note]]:
    """Do the work in every fold. For each array that it gives, return that array of every fold."""
    problem = crossval.problem

    def one_fold(fold: Fold) -> Predictions:
        train, test = fold
        training = Training(problem, train, crossval.most_cases, crossval.random_state)
        with threads_for(len(training.rows) * len(problem.typed)):
            arrays, notes = work(training, test)
        arrays, absent = _for_every_class(arrays, problem, training)
        return arrays, [*training.notes, *notes, *absent]

    done = run_each(one_fold, crossval.folds, title, crossval.n_jobs)
    by_array = list(zip(*(arrays for arrays, _ in done), strict=True))
    return by_array, [note for _, notes in done for note in notes]


def _for_every_class(posteriors: list[np.ndarray], problem: Problem, training: Training) -> Predictions:
    """Give a class that the training rows lack the share of half a row, and not an infinite loss."""
    present = np.bincount(problem.codes[training.rows], minlength=len(problem.classes)) > 0
    if problem.amounts is not None or present.all():
        return posteriors, []

    wider = np.full((len(posteriors), len(posteriors[0]), len(present)), 0.5 / len(training.rows))
    wider[:, :, present] = posteriors
    text = f"{each('The class', problem.classes[~present])} is absent from some training rows"
    note = warning(f"{text}, so it cannot be predicted there, which lowers Q. Collect more, or merge it.")
    return list(wider / wider.sum(axis=2, keepdims=True)), [note]


def gather(crossval: CrossValidation, by_fold: Sequence[np.ndarray], notes: Sequence[Note] = ()) -> HeldOut:
    """Put the folds' predictions back in row order, and score them. A row tested twice gets its mean."""
    problem, n_rows = crossval.problem, len(crossval.problem.codes)
    tested, predictions = np.concatenate([test for _, test in crossval.folds]), np.vstack(by_fold)
    turns = np.bincount(tested, minlength=n_rows)
    scored = slice(None) if turns.all() else np.flatnonzero(turns)  # a slice copies nothing

    def by_row(values: np.ndarray) -> np.ndarray:
        return np.bincount(tested, values, n_rows)[scored] / turns[scored]

    losses = by_row(losses_of(predictions, problem.targets[tested], problem.task))
    baseline = Baseline.of(problem, crossval.folds, scored)
    predicted = np.column_stack([by_row(column) for column in predictions.T])
    return HeldOut(baseline, predicted, losses, (*notes, *map(Note, _remarks(problem, losses))))


def _remarks(problem: Problem, losses: np.ndarray) -> Iterator[str]:
    share = f"{len(losses):,} of the {len(problem.codes):,} rows"
    if problem.times is not None:
        past = "class shares" if problem.amounts is None else "mean"
        yield f"Q is for {share}, each predicted from earlier rows, against the earlier or recent {past}."
    elif len(losses) < len(problem.codes):
        yield f"cv tests {share}, and Q is for those."
    if problem.amounts is None and (impossible := np.sum(losses >= -np.log(SMALLEST_PROBABILITY) - 1e-6)):
        yield f"In {counted(impossible, 'row')} the true class got probability 0; the loss is cut to 36 nats."
