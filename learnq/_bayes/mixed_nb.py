"""Naive Bayes with a kind of likelihood for each column (chapter 4)."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import xlogy
from scipy.stats import norm

from learnq._bayes.base import BayesClassifier, relative
from learnq._bayes.counting import check_alpha
from learnq._bayes.kde import Density
from learnq._support.notes import Note, announce, listed, warning
from learnq._tables.columns import MANY_LEVELS, MISSING, Column
from learnq._tables.frames import factorize, require_columns
from learnq._tables.measurements import finite_or_missing, outlier_notes, refuse_huge, spread_of
from learnq._tables.parsing import Context

KINDS = ("bernoulli", "categorical", "multinomial", "gaussian", "kde")
VARIANCE_FLOOR = 1e-9  # of the column's own variance, so that no other column's units matter


class MixedNB(BayesClassifier):
    """Naive Bayes for a table whose columns are of different kinds (chapter 4).

    The prior counts once, and each column multiplies it by a likelihood of its own kind (equations 3.1
    and 3.2). A missing value, or a category that was not seen in training, is no evidence, and nor is a
    column with a different category in most rows. With one kind throughout it equals scikit-learn's
    class of that name, except that the floor under a Gaussian's variance follows each column's own
    spread. Like theirs, its answers are overconfident where columns repeat one another (chapter 5).

    Parameters
    ----------
    kinds : None, a kind, a list with a kind for each column, or a dict from column to kind
        The kinds are "bernoulli" (is the value above 0?), "categorical", "multinomial" (all such
        columns together are one set of counts), "gaussian" and "kde". Unless told, true/false and
        0/1 columns are Bernoulli, other numbers and dates Gaussian, and the rest categorical. Text
        such as "$1,234.50" counts as numbers.
    alpha : number
        Imaginary rows added to every count (equation 3.3).

    Attributes
    ----------
    kinds_ : dict from column to kind
    classes_ : array of shape (n_classes,)
    class_prior_ : array of shape (n_classes,)

    Examples
    --------
    >>> from learnq import MixedNB, datasets
    >>> loans = datasets.load_loans()
    >>> model = MixedNB(alpha=0).fit(loans[["employment"]], loans["outcome"])
    >>> model.predict_proba(["PT", "retired"]).round(2)
    array([[0.1 , 0.9 ],
           [0.05, 0.95]])
    """

    def __init__(self, kinds: Any = None, alpha: float = 1.0) -> None:
        self.kinds = kinds
        self.alpha = alpha

    def fit(self, X: Any, y: Any) -> Self:
        """Estimate the prior, and each column's likelihood in each class."""
        check_alpha(self.alpha)
        frame, codes = self._start_fit(X, y)
        self.kinds_, self._columns, notes = _decide_kinds(frame, self.kinds)
        members = codes == np.arange(len(self.classes_))[:, None]  # members[c] marks the rows of class c
        self._likelihoods: dict[Hashable, Any] = {}
        totals = {}  # of each multinomial column in each class
        for column, kind, x in self._read(frame):
            if kind == "multinomial":
                totals[column.name] = members @ x
            elif kind in ("gaussian", "kde"):
                self._likelihoods[column.name], more_notes = _densities(column.name, x, kind, members)
                notes += more_notes
            else:
                self._likelihoods[column.name] = _level_shares(column, x, self.alpha, members)
        if totals:
            shares = _smoothed(np.column_stack(list(totals.values())), self.alpha)
            self._likelihoods.update(zip(totals, shares.T, strict=True))
        announce(notes)
        return self

    def _log_joint(self, frame: pd.DataFrame) -> np.ndarray:
        scores = np.tile(np.log(self.class_prior_), (len(frame), 1))
        for column, kind, x in self._read(frame):
            likelihood = self._likelihoods[column.name]
            if kind == "multinomial":
                scores += xlogy(x[:, None], likelihood)
            elif kind in ("bernoulli", "categorical"):
                scores[x >= 0] += xlogy(1, likelihood.T[x[x >= 0]])  # the log, with no warning at 0
            elif likelihood and (known := ~np.isnan(x)).any():
                with np.errstate(over="ignore"):
                    scores[known] += relative(np.column_stack([log(x[known, None]) for log in likelihood]))
        return scores

    def _read(self, frame: pd.DataFrame) -> Iterator[tuple[Column, str, np.ndarray]]:
        """Each column, its kind, and its values as that kind takes them."""
        for column, (name, values) in zip(self._columns, frame.items(), strict=True):
            kind = self.kinds_[column.name]
            x = column.read(values) if kind == "bernoulli" else finite_or_missing(column, values)
            if kind == "bernoulli":
                x = np.where(np.isnan(x), MISSING, x > 0)
            elif kind == "multinomial" and (x := np.nan_to_num(x)).min() < 0:
                raise ValueError(f"Column {name!r} has negative values, so it is no count. Use 'gaussian'.")
            yield column, kind, x


def _level_shares(column: Column, codes: np.ndarray, alpha: float, members: np.ndarray) -> np.ndarray:
    """The likelihood of a Bernoulli or categorical column: each level's share of each class."""
    n_levels = 2 if column.levels is None else len(column.levels)
    counts = np.array([np.bincount(codes[rows & (codes >= 0)], minlength=n_levels) for rows in members])
    if n_levels > max(MANY_LEVELS, len(codes) / 2):  # smoothing so many would outweigh the class sizes
        counts = np.zeros_like(counts)
    return _smoothed(counts, alpha)


def _densities(name: Hashable, x: np.ndarray, kind: str, members: np.ndarray) -> tuple[list[Callable], list]:
    """The likelihood of a column of numbers: each class's log density, or none if it is constant."""
    known, x, names = ~np.isnan(x), x[:, None], pd.Index([name], tupleize_cols=False)
    refuse_huge(x, names)
    if not known.any() or not (spread := spread_of(x[known])).all():
        return [], []
    notes = outlier_notes(x[known], names)
    # A class with no value at all is taken to look like everyone else.
    samples = [x[rows & known] if (rows & known).any() else x[known] for rows in members]
    if kind == "kde":
        return [Density(rows, spread, "scott", "gaussian").log_at for rows in samples], notes
    if min(map(len, samples)) == 1:
        spike = f"Column {name!r} has a single value in some class, whose Gaussian is an overconfident spike."
        notes.append(warning(f"{spike} Merge the class with another, or use the kind 'kde'.", [name]))
    floor = np.sqrt(VARIANCE_FLOOR) * _deviation(x[known])
    # Equation 4.2.
    return [norm(rows.mean(), np.hypot(_deviation(rows), floor)).logpdf for rows in samples], notes


def _deviation(rows: np.ndarray) -> float:
    """The root mean square distance from the mean (equation 4.1)."""
    return float(spread_of(rows)[0] * np.sqrt(1 - 1 / len(rows)))


def _smoothed(counts: np.ndarray, alpha: float) -> np.ndarray:
    """Equation 3.3, for each class. A class with nothing counted gets equal shares."""
    padded = counts + np.where(counts.sum(axis=1, keepdims=True) > 0, alpha, 1)
    return padded / padded.sum(axis=1, keepdims=True)


def _decide_kinds(frame: pd.DataFrame, kinds: Any) -> tuple[dict[Hashable, str], list[Column], list[Note]]:
    """Each column's kind, as asked for or as its values suggest, and how to read it as that kind."""
    asked, context = _by_column(kinds, frame), Context([values for _, values in frame.items()])
    decided, columns, notes = {}, [], []
    for name, values in frame.items():
        kind = asked.get(name)
        if kind != "categorical":
            column, read, column_notes = Column.fit(values, context)
            notes += column_notes
            kind = kind or _usual_kind(values, column, read)
        if kind == "categorical":
            column = Column(name, levels=factorize(values)[1])
        elif not column.is_number:
            column = Column.of_numbers(values)
        decided[name] = kind
        columns.append(column)
    return decided, columns, notes


def _by_column(kinds: Any, frame: pd.DataFrame) -> Mapping[Hashable, str | None]:
    if kinds is None or isinstance(kinds, str):
        kinds = [kinds] * frame.shape[1]
    if not isinstance(kinds, Mapping):
        if len(kinds) != frame.shape[1]:
            raise ValueError(f"kinds has {len(kinds)} entries for {frame.shape[1]} columns. Give one each.")
        kinds = dict(zip(frame.columns, kinds, strict=True))
    require_columns(frame, kinds)
    for name, kind in kinds.items():
        if kind and kind not in KINDS:
            raise ValueError(f"Column {name!r} cannot be of kind {kind!r}. Choose from {listed(KINDS)}.")
    return kinds


def _usual_kind(values: pd.Series, column: Column, read: np.ndarray) -> str:
    if column.is_number:
        return "bernoulli" if set(np.unique(read[~np.isnan(read)])) == {0, 1} else "gaussian"
    return "bernoulli" if pd.api.types.infer_dtype(values) == "boolean" else "categorical"
