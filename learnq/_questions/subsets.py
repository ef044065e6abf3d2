"""The Q of chosen sets of columns, and choosing a set one column at a time (chapter 11)."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from learnq._diagnostics.diagnosis import diagnose_result
from learnq._diagnostics.leaks import leak_notes
from learnq._quotient.crossval import set_up
from learnq._quotient.heldout import HeldOut, difference
from learnq._quotient.scoring import score
from learnq._support.notes import Note, announce
from learnq._support.progress import run_each
from learnq._tables.frames import as_names


def compare_subsets(
    X: Any,
    y: Any,
    subsets: Mapping[Hashable, Sequence[Hashable]] | Sequence[Sequence[Hashable]],
    *,
    estimator: Any = None,
    cv: Any = 5,
    groups: Any = None,
    time: Any = None,
    task: str | None = None,
    counts: Any = None,
    sample_weight: Any = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Estimate Q for each set of columns, on the same folds.

    Parameters
    ----------
    X, y, estimator, cv, groups, time, task, counts, sample_weight, random_state, n_jobs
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
    crossval = set_up(X, y, cv, random_state, n_jobs, task=task, **roles)
    narrower = [crossval.with_columns(names) for _, names in named]
    results = run_each(partial(score, estimator=estimator), narrower, len(named), "Subsets", n_jobs)
    best = max(results, key=lambda result: result.q)
    rows = []
    for result in results:
        behind = (0.0, 0.0, 0.0) if result is best else difference(best, result)
        rows.append((result.q, *result.interval(), *behind))
    titles = pd.Index([title for title, _ in named], name="subset", tupleize_cols=False)
    table = pd.DataFrame(rows, titles, ["q", "q_low", "q_high", "behind", "behind_low", "behind_high"])
    used = dict.fromkeys(name for _, names in named for name in names)  # each once, in order
    best_names = named[results.index(best)][1]
    notes = [*crossval.notes, *(note for result in results for note in result.notes)]
    notes += diagnose_result(crossval, best, estimator, best_names).notes
    notes += leak_notes(crossval.problem.with_columns([name for name in used if name not in best_names]))
    table.attrs["notes"] = announce(notes)
    return table


def _named(subsets: Any) -> list[tuple[Hashable, list[Hashable]]]:
    def distinct(names: Any) -> list[Hashable]:
        return list(dict.fromkeys(as_names(names)))

    if isinstance(subsets, Mapping):
        named = [(title, distinct(names)) for title, names in subsets.items()]
    else:
        lists = [distinct(subsets)] if isinstance(subsets, str) else [distinct(names) for names in subsets]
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
    X, y, estimator, cv, groups, time, task, counts, sample_weight, random_state, n_jobs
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
        raise ValueError(
            f"max_features={max_features} cannot be used. Pass a whole number of 1 or more, or leave it out."
        )
    roles = {"groups": groups, "time": time, "counts": counts, "sample_weight": sample_weight}
    crossval = set_up(X, y, cv, random_state, n_jobs, task=task, **roles)
    chosen: dict[Hashable, tuple[float, ...]] = {}
    remaining, so_far = list(crossval.problem.names), 0.0
    final, notes = None, list(crossval.notes)

    def score_with(name: Hashable) -> HeldOut:
        return score(crossval.with_columns([*chosen, name]), estimator)

    while remaining and len(chosen) != max_features:
        results = run_each(score_with, remaining, len(remaining), f"Step {len(chosen) + 1}", n_jobs)
        best = max(results, key=lambda result: result.q)
        notes += best.notes
        if best.q - so_far < min_gain:
            break
        winner = remaining.pop(results.index(best))
        chosen[winner] = (best.q, *best.interval(), best.q - so_far)
        so_far, final = best.q, best
    index = pd.Index(list(chosen), name="column", tupleize_cols=False)
    table = pd.DataFrame(list(chosen.values()), index, ["q", "q_low", "q_high", "gain"], dtype=float)
    notes.append(Note("The columns were chosen on the rows that score them, so the final Q is optimistic."))
    if final is not None:
        notes += diagnose_result(crossval, final, estimator, list(chosen)).notes
    table.attrs["notes"] = announce(notes)
    return table
