"""What each column teaches, alone and in company (chapter 11)."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from learnq._diagnostics import leak_notes, people_notes
from learnq._kernel_bayes import column_q
from learnq._questions.quotient import notes_on, settle_folds, with_interval
from learnq._quotient.crossval import CrossValidation, set_up
from learnq._quotient.fitting import Training, fit
from learnq._quotient.heldout import difference
from learnq._quotient.scoring import Predictions, gather, hold_out, score
from learnq._support.notes import announce
from learnq._support.progress import run_each
from learnq._tables.amounts import CLASSIFICATION
from learnq._tables.prepare import prepare
from learnq._tables.problem import Problem


def q_classif(X: Any, y: Any) -> np.ndarray:
    """Each column's Q alone, as a quick score for scikit-learn's ``SelectKBest``.

    Each column is fitted once, on all the rows, and scored by leaving one row out. That is many times
    faster than the folds of `feature_importance`, but gives no interval. A column that does no better
    than chance scores 0. Like every score of one column, it is blind to interactions.

    Parameters
    ----------
    X, y
        As in `learning_quotient`. The label is taken as classes.

    Returns
    -------
    array of shape (n_columns,)

    Examples
    --------
    >>> from sklearn.feature_selection import SelectKBest
    >>> from learnq import datasets, q_classif
    >>> table = datasets.make_subscribers()
    >>> X, y = table[["tickets", "activity", "months"]], table["outcome"]
    >>> SelectKBest(q_classif, k=1).fit(X, y).get_feature_names_out().tolist()
    ['activity']
    """
    problem = prepare(X, y, task=CLASSIFICATION)
    announce([*problem.notes, *leak_notes(problem), *people_notes(problem)])
    return quick_scores(problem)


def quick_scores(problem: Problem) -> np.ndarray:
    return np.array(run_each(partial(column_q, problem), range(len(problem.typed)), "Columns", None))


def feature_importance(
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
) -> pd.DataFrame:
    """Rank the columns by their Q alone, and by the Q that is lost without them (equation 11.1).

    Two copies of a useful column each have a high ``q_alone`` and no ``q_unique``. Two columns that
    work only together have no ``q_alone`` and a high ``q_unique``. Every estimate uses the same folds.

    Parameters
    ----------
    X, y, estimator, cv, groups, time, independent, task, counts, sample_weight, random_state, n_jobs
        As in `learning_quotient`. The estimator is refitted on subsets of the columns. The default one
        refits its other terms, and searches further only if that loses over 0.01 of Q.

    Returns
    -------
    DataFrame
        Indexed by column, with the larger of its two scores in falling order. It holds ``q_alone``,
        ``q_alone_low``, ``q_alone_high``, ``q_unique``, ``q_unique_low`` and ``q_unique_high``; the
        intervals are 95%. ``attrs["q"]`` is the Q of all the columns, and ``attrs["notes"]`` the notes.

    Examples
    --------
    >>> from learnq import datasets, feature_importance
    >>> table = feature_importance(datasets.make_xor(), "label")
    >>> bool(table["q_alone"].max() < 0.01), bool(table["q_unique"].min() > 0.3)
    (True, True)
    """
    roles = {"groups": groups, "time": time, "counts": counts, "sample_weight": sample_weight}
    crossval = set_up(X, y, cv, random_state, n_jobs, independent, [estimator], task=task, **roles)
    choice = settle_folds(crossval, estimator)
    table = rank_columns(choice.crossval, estimator)
    table.attrs = {"q": choice.heldout.q, "notes": announce(notes_on(choice))}
    return table


def rank_columns(crossval: CrossValidation, estimator: Any) -> pd.DataFrame:
    """The table of `feature_importance`."""
    names = crossval.problem.names

    def alone(name: Hashable) -> tuple[float, ...]:
        single = crossval.with_columns([name])
        return with_interval(single, score(single, estimator), estimator)

    def without_each(training: Training, test: np.ndarray) -> Predictions:
        """One fold's predictions from all the columns, and then without each of them."""
        fitted = fit(crossval, estimator, training)
        predictions = [fitted.predict(test)]
        for column in range(len(names)):
            if fitted.without is not None:
                predict = fitted.without(column)
            else:
                predict = fit(crossval.with_columns(list(names.delete(column))), estimator, training).predict
            predictions.append(predictions[0] if predict is None else predict(test))
        return predictions, ()

    by_columns, _ = hold_out(crossval, without_each, "Without each")
    whole, *without = (gather(crossval, by_fold) for by_fold in by_columns)
    singles = run_each(alone, names, "Columns alone", crossval.n_jobs)
    rows = [(*single, *difference(whole, rest)) for single, rest in zip(singles, without, strict=True)]
    headings = ["q_alone", "q_alone_low", "q_alone_high", "q_unique", "q_unique_low", "q_unique_high"]
    table = pd.DataFrame(rows, names.to_flat_index().rename("column"), headings)
    # Rounded, so that columns which tie keep the order that they have in the table.
    larger = table[["q_alone", "q_unique"]].max(axis=1).round(6).to_numpy()
    return table.iloc[np.argsort(-larger, kind="stable")]
