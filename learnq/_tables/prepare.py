"""From what the caller passed to a `Problem`: check it, leave out what cannot be scored, and say so."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from learnq._support.notes import Note, counted, each, listed, warning
from learnq._tables import amounts
from learnq._tables.counts import checked_counts, checked_weights, deal, weight_notes
from learnq._tables.duplicates import copy_groups
from learnq._tables.frames import as_frame
from learnq._tables.groups import group_codes, time_ranks
from learnq._tables.labels import encode, names_a_column, split_label, values_of
from learnq._tables.parsing import parse_labels
from learnq._tables.problem import Problem, draw
from learnq._tables.typed import TypedColumn, column_notes, type_columns

RARE_CLASS = 10  # cases
CASES_SEARCHED = 20_000  # for copies, in a table of counts


def prepare(
    X: Any,
    y: Any,
    *,
    task: str | None = None,
    drop: Sequence[Hashable] = (),
    keeps_dates: bool = True,
    independent: bool = False,
    n_parts: int = 1,
    random_state: int | None = 0,
    **given: Any,
) -> Problem:
    """`given` may hold groups, time, counts and sample_weight. Counts are dealt into `n_parts` parts."""
    frame, label = split_label(X, y)
    refuse_two_roles({"label": y, **given}, drop)
    roles = {role: values_of(X, frame, one, role) for role, one in given.items() if one is not None}
    counts = checked_counts(roles["counts"]) if "counts" in roles else None
    weights = checked_weights(roles["sample_weight"]) if "sample_weight" in roles else None
    task, notes = amounts.choose_task(label, task, counts)
    if pd.api.types.infer_dtype(label) == "string":  # as in a file, Yes and yes are one class, and ? is none
        parsed, spelling_notes = parse_labels(label)
        label, notes = parsed.values, notes + spelling_notes
    problem = Problem(
        given=_predictors(frame, given, drop, keeps_dates),
        rows=np.arange(len(frame)),
        n_given=len(frame),
        notes=tuple(notes),
        label_name=label.name,
        classes=np.zeros(1),  # until the label is read
        codes=np.zeros(len(frame), dtype=int),
        weights=weights,
        counts=counts,
    )
    note = Note(f"Left out {counted(np.sum(problem.mass == 0), 'row')} with a count or a weight of 0.")
    problem = _without(problem, problem.mass == 0, note)
    problem = _with_amounts(problem, label) if task == amounts.REGRESSION else _with_classes(problem, label)

    typed, dropped = type_columns(problem.given), type_columns(frame[list(drop)].iloc[problem.rows])
    problem = _noting(replace(problem, typed=typed, dropped=dropped), column_notes(typed))
    if problem.weights is not None:
        problem = _noting(problem, weight_notes(roles["sample_weight"].name, problem.weights))
    if "time" in roles:
        times, notes = time_ranks(roles["time"].iloc[problem.rows])
        problem = _noting(replace(problem, times=times), notes)
    if "groups" in roles:
        groups = group_codes(roles["groups"].iloc[problem.rows])
        problem = replace(problem, groups=groups, has_named_groups=True)
    elif not independent:
        problem = _with_copies_grouped(problem, random_state)

    # With groups or time, all of a row's cases belong on the same side of a split.
    if problem.counts is not None and problem.groups is None and problem.times is None:
        rows, parts, shares = deal(problem.counts, n_parts, random_state)
        problem = replace(problem.with_rows(rows), counts=shares, parts=parts)
    return problem


def refuse_two_roles(roles: dict[str, Any], drop: Sequence[Hashable]) -> None:
    taken = dict.fromkeys(drop, "dropped")
    for role, name in roles.items():
        if names_a_column(name) and taken.setdefault(name, f"the {role}") != f"the {role}":
            raise ValueError(f"Column {name!r} cannot be both {taken[name]} and the {role}. Change one.")


def _predictors(frame: pd.DataFrame, given: dict, drop: Sequence, keeps_dates: bool) -> pd.DataFrame:
    """The columns that predict. A date that shapes the folds still has a weekday, an hour and a season."""
    named = [name for name in given.values() if names_a_column(name, frame)]
    gone = [name for name in named if not (keeps_dates and TypedColumn.of(frame[name]).kind == "date")]
    return as_frame(frame.drop(columns=[*gone, *drop])) if gone or drop else frame


def _noting(problem: Problem, notes: Iterable[Note]) -> Problem:
    return replace(problem, notes=(*problem.notes, *notes))


def _without(problem: Problem, is_gone: np.ndarray, note: Note) -> Problem:
    return _noting(problem.with_rows(np.flatnonzero(~is_gone)), [note]) if is_gone.any() else problem


def _without_unlabelled(problem: Problem, is_missing: np.ndarray) -> Problem:
    dropped = f"Dropped {counted(is_missing.sum(), 'row')} where the label {problem.label_name!r} is missing."
    note = warning(f"{dropped} If they differ from the other rows, Q does not hold for them.")
    return _without(problem, is_missing, note)


def _with_amounts(problem: Problem, label: pd.Series) -> Problem:
    values, notes = amounts.read_amounts(label)
    problem = _without_unlabelled(problem, np.isnan(values[problem.rows]))
    values = values[problem.rows]
    amounts.refuse_unusable(label.name, values)
    bands = amounts.quartile_bands(values)
    extremes = amounts.extreme_notes(label.name, values, problem.cases, problem.mass / problem.cases)
    problem = replace(problem, amounts=values, codes=bands, classes=np.unique(bands))
    return _noting(problem, [*notes, *extremes])


def _with_classes(problem: Problem, label: pd.Series) -> Problem:
    label = label.iloc[problem.rows] if len(problem.rows) < len(label) else label
    classes, codes = encode(label, problem.counts)
    problem = replace(_without_unlabelled(problem, codes < 0), classes=classes, codes=codes[codes >= 0])
    problem = _without_lone_classes(problem)
    rare = problem.classes[np.bincount(problem.codes, problem.counts) < RARE_CLASS]
    text = f"{each('The class', rare)} is rare, with fewer than {RARE_CLASS} cases"
    note = warning(f"{text}, so Q says little about it. Collect more, or merge it with another class.")
    return _noting(problem, [note]) if len(rare) else problem


def _without_lone_classes(problem: Problem) -> Problem:
    lone = np.bincount(problem.codes, problem.counts) == 1
    if (~lone).sum() < 2:
        found = f"needs two classes with at least two rows each, but {listed(problem.classes[lone])} has one"
        raise ValueError(f"The label {problem.label_name!r} {found}. Supply more rows, or merge classes.")
    if not lone.any() or problem.classes.dtype.kind in "iuf":  # a number cannot be misspelt
        return problem
    text = f"Dropped {each('the class', problem.classes[lone])}: a class of one row cannot be both learnt"
    note = warning(f"{text} and tested. Check its spelling, or merge it with another class.")
    rest = problem.with_rows(np.flatnonzero(~lone[problem.codes]))
    # The class that went may have been the only text among numbers.
    return _noting(replace(rest, classes=pd.Series(rest.classes).infer_objects().to_numpy()), [note])


def _with_copies_grouped(problem: Problem, seed: int | None) -> Problem:
    """Counts are searched as the rows that they stand for, since weights passed as counts are copies."""
    if problem.counts is not None:
        return _with_counted_copies_grouped(problem, seed)
    groups = copy_groups(problem.columns, problem.codes)
    if groups is None:
        return problem
    extra = len(groups) - groups.max() - 1
    text = f"Found {counted(extra, 'duplicate row')} that chance cannot explain. Copies share a fold."
    return _noting(replace(problem, groups=groups), [Note(text)])


def _with_counted_copies_grouped(problem: Problem, seed: int | None) -> Problem:
    everyone = np.arange(len(problem.codes))
    cases, _ = draw(problem, everyone, CASES_SEARCHED, seed)
    groups = copy_groups([values[cases] for values in problem.columns], problem.codes[cases])
    if groups is None or np.mean(np.bincount(groups)[groups] > 1) < 0.25:
        return problem
    text = "The cases of each row agree too well to be independent, so they are taken as duplicates, and "
    text += "share a fold. If the counts are sampling weights, pass them as sample_weight= (--weights)."
    return _noting(replace(problem, groups=everyone), [warning(text)])
