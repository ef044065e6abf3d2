"""Fitting the default estimator to some rows of a table."""

from typing import Any

import numpy as np

from learnq._bayes.loss import entropy
from learnq._kernel_bayes.features import Features
from learnq._kernel_bayes.joint import MOST_REFERENCES, JointTerm
from learnq._kernel_bayes.sample import Sample
from learnq._kernel_bayes.search import Search
from learnq._support.notes import Note
from learnq._support.threads import one_thread
from learnq._tables.inputs import TypedRows
from learnq._tables.labels import class_shares
from learnq._tables.problem import Problem

MOST_CELLS, MOST_SCORES = 20_000_000, 1_000_000  # rows x columns, and rows x classes, fitted at once
Found = tuple[Search, list[int], list[Note]]  # the search, the column that owns each feature, and the notes


def column_q(problem: Problem, column: int) -> float:
    """One column's Q by leaving one row out, from a single fit. It is 0 if chance could explain it."""
    features = Features.of([problem.typed[column]])
    with one_thread():
        model = Search(Sample(features.arrays, problem.codes, problem.groups, features.texts)).model
    return 1 - model.left_out_loss / entropy(class_shares(problem.codes)) if model.terms else 0.0


def fit_rows(X: TypedRows, codes: np.ndarray, groups: Any, times: Any, max_rows: int, seed: Any) -> Found:
    """The one fit. `codes` has a value for each row of X, and so have `groups` and `times` unless None."""
    if not isinstance(max_rows, int | np.integer) or max_rows < 100:
        raise ValueError(f"max_rows={max_rows!r} cannot be used. Pass a whole number of 100 or more.")
    in_order = groups is not None and times is not None and all(np.diff(groups[np.argsort(times)]) >= 0)
    if groups is not None and (originals := _originals(X, codes, groups)) is not None:
        X, codes, groups = X.take(originals), codes[originals], None
    sizes = np.bincount(codes)
    most = min(int(max_rows), MOST_CELLS // len(X.table), MOST_SCORES // len(sizes))
    rows = _sample_rows(codes, sizes, most, np.random.default_rng(seed))
    features = Features.of(X.table, X.rows[rows], to_forecast=times is not None)
    groups = None if groups is None else groups[rows]
    with one_thread():
        search = Search(
            Sample(features.arrays, codes[rows], groups, features.texts, in_order, features.kinds)
        )
    notes = []
    if len(rows) < len(X):
        notes.append(
            f"Each fit used a random subsample of {most:,} rows (max_rows), keeping rare classes whole."
        )
    if len(rows) > MOST_REFERENCES and any(isinstance(term, JointTerm) for term in search.model.terms):
        notes.append(f"The joint kernel compares each row with a subsample of {MOST_REFERENCES:,} rows.")
    return search, features.owners, [*map(Note, notes), *search.notes]


def _originals(X: TypedRows, codes: np.ndarray, groups: np.ndarray) -> np.ndarray | None:
    """One row of each group, if the rest are exact copies of it and so have nothing to add."""
    _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
    arrays = [codes, *(column.values for column in X.columns())]
    alike = (np.array_equal(values, values[first][group_of], equal_nan=True) for values in arrays)
    return np.sort(first) if all(alike) else None


def _sample_rows(labels: np.ndarray, sizes: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """Positions in random order. Over the limit, the largest classes give up rows first."""
    if len(labels) <= most:
        return rng.permutation(len(labels))
    # If the classes took turns to give a row each, this is how many turns would fill the sample.
    turns = np.sort(np.concatenate([np.arange(min(size, most)) for size in sizes]))[most - 1]
    # In order of first appearance, so that renaming the classes changes nothing.
    members = sorted((np.flatnonzero(labels == c) for c in range(len(sizes))), key=lambda rows: rows[0])
    kept = [
        rng.choice(rows, min(len(rows), max(turns + 1, 2)), replace=False, shuffle=False) for rows in members
    ]
    return rng.permutation(np.concatenate(kept))
