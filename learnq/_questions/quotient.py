"""The learning quotient (chapters 8 and 9), whose steps the other questions share."""

from functools import partial
from typing import Any

from learnq._diagnostics import Choice, choose_folds, count_notes, leak_notes
from learnq._inference.interval import true_q_interval
from learnq._quotient.crossval import CrossValidation, is_default, set_up
from learnq._quotient.heldout import HeldOut, Interval, LearningQuotient, as_result
from learnq._quotient.scoring import score
from learnq._support.notes import Note, announce


def learning_quotient(
    X: Any,
    y: Any,
    *,
    estimator: Any = None,
    cv: Any = 5,
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    task: str | None = None,
    counts: Any = None,
    sample_weight: Any = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> LearningQuotient:
    """Estimate how much the columns of X can teach about the label: Q = (L0 - L) / L0 (equation 8.1).

    L0 is the loss of always answering with the classes' shares, and L the loss of an estimator on
    rows that it was not fitted on. Q is 0 where the columns teach nothing and 1 where they settle
    the label. No estimator beats the truth, so a held-out Q estimates a lower bound. If the label is an
    amount, the loss is the squared error, the baseline answers with the mean, and Q is the held-out
    R-squared (chapter 14).

    Q is for new cases. Where shuffled folds would give credit for recognising a person, for near copies or
    for the order of the rows, stricter folds are used, and a note gives both figures. There are warnings
    for a column that may be a leak, and for a table that looks like counts.

    Parameters
    ----------
    X : DataFrame, Series, array or list, of shape (n_rows, n_columns) or (n_rows,)
        Numbers, dates, text and missing values, as they are.
    y : array-like of shape (n_rows,), or the name of a column of X
        Two to 200 classes, or an amount. Rows without a label, and any class of one row that is
        text, are dropped with a warning.
    estimator : classifier with ``predict_proba``, or regressor, optional
        By default a `KernelBayesClassifier` for classes and, for an amount, a stack of ridge regression,
        splines, kernel ridge regression and boosted trees. It is copied, and seeded if it has no seed. It
        gets the groups and the weights if its ``fit`` asks for them. A frozen or prefitted one is refused.
    cv : int, splitter, list of (train, test) positions, "loo" or "resubstitution"
        A number gives stratified folds, which are shuffled unless the rows depend on each other. Any
        other choice is obeyed as it is. "loo" leaves out one row at a time, and refits for each.
        "resubstitution" scores the training rows, which overstates Q.
    groups : array-like of shape (n_rows,), or the name of a column of X, optional
        Rows of one group, such as one customer, are never on both sides of a split. Without it,
        duplicate rows that chance cannot explain are grouped.
    time : array-like of shape (n_rows,), or the name of a column of X, optional
        When each row was recorded, as dates or numbers. The earliest third of the rows only train. The
        rest are cut into ``cv`` stretches, each predicted from the rows before it, and L0 comes from those
        earlier rows too, or from the latest of them where that is better. Equal times stay on one side.
        With ``groups``, the earlier rows of a tested group do not train. A column that is named as
        ``groups`` or ``time`` does not also predict, except that the default estimator still reads a date.
    independent : bool
        Your word that no row depends on another, beyond any ``groups`` or ``time`` that you name, or that
        you will only meet the people in this table. learnq then looks for no stricter folds.
    task : "classification" or "regression", optional
        Whether the label holds classes or an amount. By default numbers are an amount unless they look
        like codes, such as digits, and a note gives the choice.
    counts : array-like of shape (n_rows,), or the name of a column of X, optional
        How many independent cases each row stands for, in whole numbers. The cases are dealt into the
        folds at random, so ``cv`` must be a number or "resubstitution". A fit draws at most about 40,000.
    sample_weight : array-like of shape (n_rows,), or the name of a column of X, optional
        How much of the population each case represents, such as 1 over its chance of being sampled. Q,
        its interval and the predictions are then the population's. Only the weights' ratios matter. A
        classifier that takes no weights, such as the default, is fitted to the sample, and its
        probabilities are corrected by Bayes' theorem.
    random_state : int
    n_jobs : int, optional
        Folds to run at once, through joblib.

    Returns
    -------
    LearningQuotient

    Warns
    -----
    LearnqWarning
        For each note that threatens the result.

    Examples
    --------
    >>> from learnq import datasets, learning_quotient
    >>> round(learning_quotient(datasets.make_churn("separated"), "outcome").q, 1)
    0.9
    """
    roles = {"groups": groups, "time": time, "counts": counts, "sample_weight": sample_weight}
    crossval = set_up(X, y, cv, random_state, n_jobs, independent, [estimator], task=task, **roles)
    choice = settle_folds(crossval, estimator)
    interval = interval_of(choice.crossval, choice.heldout, estimator)
    return as_result(choice.heldout, interval, announce(notes_on(choice)))


def settle_folds(crossval: CrossValidation, estimator: Any) -> Choice:
    """The folds on which this estimator earns what it would on new cases, and its estimate there."""
    return choose_folds(crossval, partial(score, estimator=estimator))


def interval_of(crossval: CrossValidation, heldout: HeldOut, estimator: Any) -> Interval:
    if is_default(estimator) and not crossval.is_resubstitution:
        return true_q_interval(crossval, heldout)
    return heldout.interval


def with_interval(crossval: CrossValidation, heldout: HeldOut, estimator: Any) -> tuple[float, float, float]:
    """Q, and the two ends of its 95% interval."""
    return heldout.q, *interval_of(crossval, heldout, estimator)(0.95)


def notes_on(choice: Choice) -> list[Note]:
    """On the folds, the table, the fits, and anything in the table's shape that threatens Q."""
    problem = choice.crossval.problem
    shapes = [*count_notes(problem), *leak_notes(problem)]
    return [*choice.notes, *choice.crossval.notes, *choice.heldout.notes, *shapes]
