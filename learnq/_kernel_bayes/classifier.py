"""The default estimator as a scikit-learn classifier, and the choice of the rows that it is fitted to."""

from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.stats import entropy

from learnq._bayes.base import BayesClassifier
from learnq._kernel_bayes.binned import BinnedTerm
from learnq._kernel_bayes.joint import MOST_REFERENCES
from learnq._kernel_bayes.sample import Features, Sample
from learnq._kernel_bayes.search import Search
from learnq._support.notes import Note, announce
from learnq._support.threads import one_thread
from learnq._tables.duplicates import copy_groups
from learnq._tables.groups import group_codes, likest_groups, time_ranks
from learnq._tables.inputs import TypedEstimator, TypedRows
from learnq._tables.labels import class_shares, one_per_row
from learnq._tables.problem import Problem

MOST_CELLS, MOST_SCORES = 20_000_000, 1_000_000  # rows x columns, and rows x classes, fitted at once


class KernelBayesClassifier(TypedEstimator, BayesClassifier):
    """Bayes' theorem over a weighted pool of terms: the default estimator of Q (chapter 13).

    Each *term* estimates how much a row's values raise or lower each class. Most are kernel estimates: on
    one column, a pair, a triple, a learnt direction (such as the difference or ratio of two columns), or all
    the columns with a tuned bandwidth for each. Two kinds are linear in all the columns: **the linear
    discriminant and ridge logistic regression**. They are often the strongest, so logistic regression is a
    part of this estimator, and no independent check on it.

    The log posterior is the log prior plus a weighted sum of the terms (equation 13.3). Bandwidths, terms
    and weights are chosen by the leave-one-out loss of the training rows. A term that might be due to chance
    is shrunk, and where all surely are, the answer is the prior.

    It takes numbers, dates, categories, missing values and infinities as they are. Being missing is a value
    of its own. A date teaches by its month, weekday and local hour as well as by its place in time. Free
    text teaches by its words, through one more term: the log ratio of multinomial naive Bayes.

    Parameters
    ----------
    max_rows : int
        A larger table is sampled down to this many rows, or fewer if it has over 400 columns or 20
        classes. Rare classes are kept whole, and the prior is that of the whole table.
    random_state : int

    Attributes
    ----------
    terms_ : DataFrame
        A row for each term, strongest first, with these columns.

        - ``kind``: "single", "pair", "triple", "direction", "linear", "joint" or "words".
        - ``columns``: those that the term uses.
        - ``bandwidth``: for the first four kinds, in standard deviations; 0 is a sharp edge.
        - ``weight``: the term's weight in the pool.
        - ``method``: "kernel estimate", "linear discriminant", "ridge logistic regression" or
          "multinomial naive Bayes".
        - ``direction``: for that kind, the formula, such as "weighed − declared". The term may cross the
          direction with another, or with a column.
    prior_weight_ : float
        The prior's mixture weight: the share of every answer that is left to the prior, which bounds the
        loss. It includes the probability that the terms are due to chance.
    directions_ : list of str
        The directions that matter to the fit, strongest first, such as "weighed − declared".
    paired_columns_ : list of int
        The positions of the columns that work in pairs, triples or directions, and may be useless alone.
    classes_, class_prior_ : arrays of shape (n_classes,)
    notes_ : tuple of str

    Examples
    --------
    >>> from learnq import KernelBayesClassifier, datasets
    >>> model = KernelBayesClassifier().fit(datasets.make_xor(n_noise=3), "label")
    >>> model.terms_.loc[0, "columns"]
    ('a', 'b')
    """

    def __init__(self, *, max_rows: int = 50_000, random_state: int | None = 0) -> None:
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None, time: Any = None) -> Self:
        """Choose the terms and their weights, leaving out one group, or one stretch of time, at once.

        ``groups`` and ``time`` have a value for each row.
        """
        notes: list[Note] = []
        # Cross-validation types the columns, reads the groups and the time, and seeks copies for all folds.
        if is_typed := isinstance(X, TypedRows):
            codes, self.classes_ = pd.factorize(y, sort=True)
            self.class_prior_, X = class_shares(codes), self._training_rows(X)
        else:
            X, codes, groups, time, notes = self._read(X, y, groups, time)
        search, limits = self._fit_rows(X, codes, groups, time)
        # The search holds the training rows, which only cross-validation needs and no saved model should.
        self._model, self._owners = search.model, search.sample.features.owners
        self._search: Any = search if is_typed else None
        names = [self._typed[j].column.name for j in self._owners]
        self.directions_ = list(dict.fromkeys(one.formula(names) for one in search.main_directions))
        self.prior_weight_ = self._model.prior_weight
        self.notes_ = announce([*notes, *map(Note, limits)])
        return self

    def _read(self, X: Any, y: Any, groups: Any, time: Any) -> tuple[TypedRows, np.ndarray, Any, Any, list]:
        frame, codes = self._start_fit(X, y)
        typed = self._training_rows(frame)
        notes = [note for column in typed.table for note in column.notes]
        if groups is None:
            groups = copy_groups([column.values for column in typed.table], codes)
        else:
            groups = group_codes(one_per_row(X, len(codes), groups, "groups"))
        if time is not None:
            time, time_notes = time_ranks(one_per_row(X, len(codes), time, "time"))
            groups, notes = likest_groups(groups, time, codes, typed.rows), notes + time_notes
        return typed, codes, groups, time, notes

    def _fit_rows(self, X: TypedRows, codes: np.ndarray, groups: Any, times: Any) -> tuple[Search, list[str]]:
        """The search, and notes on the limits that it met. `groups` and `times` may be None."""
        if not isinstance(self.max_rows, int | np.integer) or self.max_rows < 100:
            raise ValueError(f"max_rows={self.max_rows!r} cannot be used. Pass a whole number, 100 or more.")
        in_order = groups is not None and times is not None and all(np.diff(groups[np.argsort(times)]) >= 0)
        if groups is not None and (originals := _originals(X, codes, groups)) is not None:
            X, codes, groups = X.take(originals), codes[originals], None
        most = min(int(self.max_rows), MOST_CELLS // len(X.table), MOST_SCORES // len(self.classes_))
        rows = _sample_rows(codes, most, np.random.default_rng(self.random_state))
        features = Features(X.take(rows).columns(), to_forecast=times is not None)
        with one_thread():
            search = Search(Sample(features, codes[rows], None if groups is None else groups[rows], in_order))
        notes = []
        if len(rows) < len(X):
            notes.append(f"Each fit used a subsample of {most:,} rows (max_rows), with rare classes whole.")
        if len(rows) > MOST_REFERENCES and any(term.kind == "joint" for term in search.model.terms):
            notes.append(f"The joint kernel compares each row with a subsample of {MOST_REFERENCES:,} rows.")
        if search.is_limited:
            notes.append("To limit the work, the search skips slow terms, or columns that show no promise.")
        return search, notes

    def predict_proba(self, X: Any) -> np.ndarray:
        """The posterior, with a row for each row of X and a column for each of ``classes_``."""
        if isinstance(X, TypedRows):
            return self._model.posterior(X, self.class_prior_)
        return super().predict_proba(X)

    def _log_joint(self, frame: Any) -> np.ndarray:
        return np.log(self._model.posterior(frame, self.class_prior_))

    def without(self, column: int) -> Self:
        """For cross-validation: the estimator as it would have been fitted without this column."""
        smaller = copy(self)
        with one_thread():
            smaller._model = self._search.without({j for j, own in enumerate(self._owners) if own == column})
        smaller.prior_weight_ = smaller._model.prior_weight
        return self if smaller._model is self._model else smaller

    @property
    def paired_columns_(self) -> list[int]:
        views = [self._model.sources(term) for term in self._model.terms if isinstance(term, BinnedTerm)]
        return list(dict.fromkeys(self._owners[j] for view in views if len(view) > 1 for j in view))

    @property
    def terms_(self) -> pd.DataFrame:
        """Made when it is asked for, since cross-validation never asks. A date's parts go by its name."""
        model, names, rows = self._model, [self._typed[j].column.name for j in self._owners], []
        for term, weight in zip(model.terms, model.weights, strict=True):
            along = [model.directions[j].formula(names) for j in term.columns if j in model.directions]
            kind = "direction" if along else term.kind
            columns = tuple(dict.fromkeys(names[j] for j in model.sources(term)))
            bandwidth = term.bandwidth if isinstance(term, BinnedTerm) else np.nan
            rows.append((kind, columns, bandwidth, weight, term.method, "; ".join(along)))
        return pd.DataFrame(rows, columns=["kind", "columns", "bandwidth", "weight", "method", "direction"])


def column_q(problem: Problem, column: int) -> float:
    """One column's Q by leaving one row out, from a single fit. It is 0 if chance could explain it."""
    with one_thread():
        model = Search(Sample(Features([problem.typed[column]]), problem.codes, problem.groups)).model
    return 1 - model.left_out_loss / entropy(np.bincount(problem.codes)) if model.terms else 0.0


def _originals(X: TypedRows, codes: np.ndarray, groups: np.ndarray) -> np.ndarray | None:
    """One row of each group, if the rest are exact copies of it and so have nothing to add."""
    _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
    arrays = [codes, *(column.values for column in X.columns())]
    alike = (np.array_equal(values, values[first][group_of], equal_nan=True) for values in arrays)
    return np.sort(first) if all(alike) else None


def _sample_rows(codes: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """Positions in random order. Over the limit, the largest classes give up rows first."""
    if len(codes) <= most:
        return rng.permutation(len(codes))
    # In order of first appearance, so that renaming the classes changes nothing.
    members = [np.flatnonzero(codes == c) for c in pd.unique(codes)]
    # If the classes took turns to give a row each, this is how many turns would fill the sample.
    turns = np.sort(np.concatenate([np.arange(min(len(rows), most)) for rows in members]))[most - 1] + 1
    kept = [rng.choice(rows, min(len(rows), max(turns, 2)), replace=False, shuffle=False) for rows in members]
    return rng.permutation(np.concatenate(kept))
