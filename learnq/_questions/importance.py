"""Which columns matter? What each teaches, alone and in company, and which set is best (chapter 11)."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from learnq._diagnostics import leak_notes, people_notes
from learnq._kernel_bayes import column_q
from learnq._questions.quotient import notes_on, settle_folds, with_interval
from learnq._quotient.crossval import CrossValidation, set_up
from learnq._quotient.heldout import HeldOut, difference
from learnq._quotient.scoring import Predictions, Training, fit, gather, hold_out, score
from learnq._support.notes import Note, announce
from learnq._support.progress import run_each
from learnq._tables.amounts import CLASSIFICATION
from learnq._tables.frames import as_names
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


def compare_subsets(
    X: Any,
    y: Any,
    subsets: Mapping[Hashable, Sequence[Hashable]] | Sequence[Sequence[Hashable]],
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
    """Estimate Q for each set of columns, on the same folds.

    Parameters
    ----------
    X, y, estimator, cv, groups, time, independent, task, counts, sample_weight, random_state, n_jobs
        As in `learning_quotient`.
    subsets : dict from a title to column names, or a list of lists of column names

    Returns
    -------
    DataFrame
        A row for each subset, in the order given: ``q`` and its 95% interval ``q_low`` to ``q_high``;
        then ``behind``, how far it falls short of the best subset, with ``behind_low`` and
        ``behind_high``. That interval pairs the rows, so judge differences by it and not by whether
        the first intervals overlap. ``attrs["notes"]`` holds the notes.

    Examples
    --------
    >>> from learnq import compare_subsets, datasets
    >>> compare_subsets(datasets.make_xor(), "label", [["a"], ["a", "b"]])["q"].idxmax()
    'a + b'
    """
    named = _named(subsets)
    roles = {"groups": groups, "time": time, "counts": counts, "sample_weight": sample_weight}
    crossval = set_up(X, y, cv, random_state, n_jobs, independent, [estimator], task=task, **roles)
    used = list(dict.fromkeys(name for _, names in named for name in names))  # each once, in order
    choice = settle_folds(_dropping_all_but(used, crossval), estimator)
    narrower = [choice.crossval.with_columns(names) for _, names in named]
    results = run_each(partial(score, estimator=estimator), narrower, "Subsets", n_jobs)
    best = max(results, key=lambda result: result.q)
    rows = []
    for subset, result in zip(narrower, results, strict=True):
        behind = (0.0, 0.0, 0.0) if result is best else difference(best, result)
        rows.append((*with_interval(subset, result, estimator), *behind))
    titles = pd.Index([title for title, _ in named], name="subset", tupleize_cols=False)
    table = pd.DataFrame(rows, titles, ["q", "q_low", "q_high", "behind", "behind_low", "behind_high"])
    notes = [*notes_on(choice), *(note for result in results for note in result.notes)]
    table.attrs["notes"] = announce(notes)
    return table


def _dropping_all_but(names: list[Hashable], crossval: CrossValidation) -> CrossValidation:
    """A column that is in no subset may still say which rows belong together."""
    rest = tuple(one for one in crossval.problem.typed if one.column.name not in names)
    return replace(crossval, problem=replace(crossval.problem.with_columns(names), dropped=rest))


def _named(subsets: Any) -> list[tuple[Hashable, list[Hashable]]]:
    if isinstance(subsets, Mapping):
        named = [(title, list(dict.fromkeys(as_names(names)))) for title, names in subsets.items()]
    else:
        lists = [list(dict.fromkeys(as_names(names))) for names in as_names(subsets)]
        named = [(" + ".join(map(str, names)) or "(none)", names) for names in lists]
    if not named:
        raise ValueError("subsets is empty. Pass lists of column names, such as [['age'], ['age', 'job']].")
    return named


def select_features(
    X: Any,
    y: Any,
    *,
    max_features: int | None = None,
    min_gain: float = 0.005,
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
    """Forward selection: keep adding the column that raises Q most.

    Each step costs one estimate for every remaining column. Columns that help only together can be
    missed, which `feature_importance` would show. The winners were picked for their scores on these
    rows, so the final Q is optimistic: measure it again on rows that took no part in the choice.

    Parameters
    ----------
    X, y, estimator, cv, groups, time, independent, task, counts, sample_weight, random_state, n_jobs
        As in `learning_quotient`.
    max_features : int, optional
        Stop after this many columns.
    min_gain : float
        Stop when no column raises Q by this much.

    Returns
    -------
    DataFrame
        A row for each chosen column, in order: ``q`` so far and its 95% interval ``q_low`` to
        ``q_high``, and the ``gain`` that the column brought. ``attrs["notes"]`` holds the notes.

    Examples
    --------
    >>> from learnq import datasets, select_features
    >>> select_features(datasets.make_subscribers(), "outcome", max_features=1).index.tolist()
    ['activity']
    """
    if max_features is not None and (max_features < 1 or max_features % 1):
        raise ValueError(f"max_features={max_features} cannot be used. Pass a whole number of 1 or more.")
    roles = {"groups": groups, "time": time, "counts": counts, "sample_weight": sample_weight}
    crossval = set_up(X, y, cv, random_state, n_jobs, independent, [estimator], task=task, **roles)
    choice = settle_folds(crossval, estimator)
    chosen: dict[Hashable, tuple[float, ...]] = {}
    remaining, so_far = list(crossval.problem.names), 0.0

    def score_with(name: Hashable) -> HeldOut:
        return score(choice.crossval.with_columns([*chosen, name]), estimator)

    while remaining and len(chosen) != max_features:
        results = run_each(score_with, remaining, f"Step {len(chosen) + 1}", n_jobs)
        best = max(results, key=lambda result: result.q)
        if best.q - so_far < min_gain:
            break
        winner = remaining.pop(results.index(best))
        subset = choice.crossval.with_columns([*chosen, winner])
        chosen[winner] = (*with_interval(subset, best, estimator), best.q - so_far)
        so_far = best.q

    index = pd.Index(list(chosen), name="column", tupleize_cols=False)
    table = pd.DataFrame(list(chosen.values()), index, ["q", "q_low", "q_high", "gain"], dtype=float)
    optimistic = Note("The columns were chosen on the rows that score them, so the final Q is optimistic.")
    table.attrs["notes"] = announce([*notes_on(choice), optimistic])
    return table
