"""The result of a feasibility study."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from learnq._quotient.result import LearningQuotient, as_result
from learnq._study import decision
from learnq._study.costs import Costs
from learnq._study.questions import class_code
from learnq._study.verdict import Judgement
from learnq._tables.amounts import REGRESSION
from learnq._tables.problem import Problem

_METRICS = ("auc", "accuracy", "baseline_accuracy", "lift", "rmse", "baseline_rmse", "mae", "baseline_mae")


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Assessment:
    """What `assess` returns. It prints as a summary, and shows tables and figures in a notebook.

    Attributes
    ----------
    verdict : str
        "strong signal", "moderate signal" or "weak signal". If the best estimate would not hold for new
        rows: "signal rests on time order", "signal rests on recognising groups" or "signal rests on near
        copies". With no signal: "no signal found", "no signal in the columns read" or "too few rows to tell".
    explanation : str
        What the verdict means for this table. If a possible leak or one column carries much of Q, it names
        the column, gives the Q without it, and asks when it is filled in.
    best_q : float
        The best of the estimates of Q, or 0 if all are negative. Sampling error can put it too high:
        ``models`` has its interval. ``at_least`` is another name for it, and is not the interval's low end.
    q_remaining : float or None
        If that estimate rests on rows that depend on each other, the best Q without their help.
    best_model : str
        Which estimate was best: "kernels", "logistic regression", "boosted trees" or "kernels and trees".
        For an amount: "stacking", "ridge regression" or "boosted trees".
    quotient : LearningQuotient
        The default estimate, as `learning_quotient` gives it. ``q`` and ``interval`` are short for its
        Q and 95% interval.
    models : DataFrame
        ``q``, ``q_low`` and ``q_high`` of each model.
    auc : float
        The best model's held-out AUC. With more than two classes, the mean of each one's against the rest.
    accuracy, baseline_accuracy : float
        How often its likeliest class is right, and how often the commonest is (with time, the past's).
    lift : float
        How many times commoner ``lift_class`` is in the tenth of rows likeliest to have it than in all.
    lift_class : the class given as ``positive``, or else the rarest
    rmse, mae, baseline_rmse, baseline_mae : float
        For an amount, the best model's root mean squared error and mean absolute error, in the label's
        units, and those of always predicting the mean. A metric that does not suit the label is NaN.
    threshold : float or None
        With ``costs``, the probability of ``lift_class`` from which treating a case is the cheaper choice.
    costs : DataFrame or None
        For the policies "model", "treat all", "treat none" and, with ``compare``, "model in use": the share
        ``treated``, the ``cost`` for each case, and its ``extra`` cost over the model's. ``cost_low``,
        ``cost_high``, ``extra_low`` and ``extra_high`` give 95% intervals, of which the second is paired.
    segments : DataFrame or None
        With ``by``, each segment's ``rows``, and its ``q``, ``q_low`` and ``q_high`` against its own
        baseline (NaN if its label is constant). For classes: the shares ``positive`` and ``flagged``, the
        ``false_positive_rate`` and the ``false_negative_rate``. A case is flagged from the threshold or,
        with no costs, if ``lift_class`` is its likeliest class. For an amount: ``mean``, ``rmse``, ``bias``.
    comparison : dict or None
        With ``compare``: the ``column``, how it was ``read``, its ``q``, ``q_low`` and ``q_high``, the best
        model's ``lead`` with the paired ``lead_low`` and ``lead_high``, and the ``verdict`` on the
        columns: "better", "worse" or "unclear". ``q_as_given`` is its Q with no recalibration, or None if
        it gives neither amounts nor probabilities.
    growth : DataFrame
        The best model's ``q``, ``q_low`` and ``q_high``, indexed by the number of training rows.
    trend : "rising", "level" or "unclear"
        Whether Q grew from half the training rows to all of them.
    importance : DataFrame
        As `feature_importance` gives it.
    label : the label's name
    rows, rows_dropped, cases : int
        ``cases`` is the total of the rows' counts, and without counts is ``rows``.
    classes : Series
        The cases of each class. It is empty for an amount.
    columns : DataFrame
        Each column's ``kind``, and how many values are ``missing`` and ``distinct``.
    telling_words : dict
        For each ranked column of text, and each class, the words that point to the class, best first.
    directions : tuple of str
        The combinations of ranked columns that the default estimator found, such as "weighed − declared" or
        "mass / height^2", strongest first. Each adds about 0.01 or more to Q. None is sought for an amount.
    notes : tuple of str
    warnings : tuple of str
        Those of the notes that threaten the result.

    Examples
    --------
    >>> from learnq import assess, datasets
    >>> study = assess(datasets.make_churn("separated"), "outcome")
    >>> study.rows, study.to_dict()["columns"]
    (1000, {'activity': 'number'})
    >>> study.to_html().startswith("<!DOCTYPE html>")
    True
    """

    verdict: str
    explanation: str
    at_least: float
    q_remaining: float | None
    best_model: str
    quotient: LearningQuotient
    models: pd.DataFrame
    growth: pd.DataFrame
    trend: str
    importance: pd.DataFrame
    label: Any
    rows: int
    rows_dropped: int
    cases: int
    classes: pd.Series
    columns: pd.DataFrame
    telling_words: dict[Any, dict[Any, list[str]]]
    directions: tuple[str, ...]
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    _best: LearningQuotient
    _judgement: Judgement
    _leading: Problem  # the columns that the report draws
    _shares: np.ndarray  # of the classes, in the population

    # The metrics of classes, and then those of amounts. The other kind's are NaN.
    auc: float = np.nan
    accuracy: float = np.nan
    baseline_accuracy: float = np.nan
    lift: float = np.nan
    lift_class: Any = None
    rmse: float = np.nan
    baseline_rmse: float = np.nan
    mae: float = np.nan
    baseline_mae: float = np.nan

    # The answers to questions that may not have been asked.
    threshold: float | None = None
    costs: pd.DataFrame | None = None
    segments: pd.DataFrame | None = None
    comparison: dict[str, Any] | None = None
    _costs: Costs | None = None
    _by: Any = None

    @property
    def task(self) -> str:
        """How the label was taken: "classification" for classes, or "regression" for an amount."""
        return self.quotient.task

    @property
    def q(self) -> float:
        """The default estimator's Q."""
        return self.quotient.q

    @property
    def best_q(self) -> float:
        """The best model's estimate of Q, or 0 if it is negative."""
        return self.at_least

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of ``q``."""
        return self.quotient.confidence_interval()

    @property
    def probabilities(self) -> pd.DataFrame:
        """The best model's held-out probabilities: a column for each class, indexed by position in X."""
        return as_result(self._best, self._best.interval, ()).probabilities

    @property
    def predictions(self) -> pd.Series:
        """The best model's held-out amounts, or its likeliest classes, indexed by position in X."""
        return as_result(self._best, self._best.interval, ()).predictions

    def bands(self, of: Any = None) -> pd.DataFrame:
        """Sort the scored rows into five equal bands by their risk of one class, with the safest first.

        Parameters
        ----------
        of : a class, optional
            By default ``lift_class``. For an amount, leave it out: the rows are sorted by their prediction.

        Returns
        -------
        DataFrame
            For each band: its ``rows``, their mean ``predicted`` probability of the class, the share
            ``observed`` to have it, and the ``share_of_class`` that the band holds. Where rows of equal
            risk fall into two bands, the bands share their outcomes. With weights, the bands are
            fifths of the population.

        Examples
        --------
        >>> from learnq import assess, datasets
        >>> study = assess(datasets.make_churn("separated"), "outcome")
        >>> study.bands("churned")["observed"].round(1).loc[[1, 5]].tolist()
        [0.0, 1.0]
        """
        baseline, predicted = self._best.baseline, self._best.predicted
        if self.task == REGRESSION:
            if of is not None:
                raise ValueError(
                    "The label is an amount, so it has no classes. Call bands() with no argument."
                )
            return decision.bands(baseline.targets, predicted[:, 0], decision.population(baseline))
        code = class_code(self.lift_class if of is None else of, baseline.classes)
        return decision.risk_bands(baseline.codes == code, predicted[:, code], decision.population(baseline))

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain values, ready for ``json.dumps``. This is what ``--json`` prints."""
        return {
            "label": str(self.label),
            "task": self.task,
            "rows": self.rows,
            "cases": self.cases,
            "rows_dropped": self.rows_dropped,
            "classes": {str(name): int(size) for name, size in self.classes.items()},
            "columns": {str(name): kind for name, kind in self.columns["kind"].items()},
            "q": self.q,
            "interval": list(self.interval),
            "baseline_loss": self.quotient.baseline_loss,
            "loss": self.quotient.loss,
            "models": self.models.to_dict("index"),
            "best_q": self.best_q,
            "at_least": self.at_least,
            "q_remaining": self.q_remaining,
            "best_model": self.best_model,
            **{name: _number(getattr(self, name)) for name in _METRICS},
            "lift_class": None if self.task == REGRESSION else str(self.lift_class),
            "threshold": self.threshold,
            "costs": _records(self.costs),
            "segments": _records(self.segments),
            "comparison": self.comparison,
            "verdict": self.verdict,
            "explanation": self.explanation,
            "trend": self.trend,
            "growth": self.growth.reset_index().to_dict("records"),
            "importance": self.importance.rename(index=str).reset_index().to_dict("records"),
            "telling_words": {
                str(column): {str(name): list(words) for name, words in by_class.items()}
                for column, by_class in self.telling_words.items()
            },
            "directions": list(self.directions),
            "notes": list(self.notes),
            "warnings": list(self.warnings),
        }

    # The report is imported late, because it loads matplotlib and itself refers to this class.

    def to_html(self) -> str:
        """One self-contained web page, with figures. Save it as UTF-8."""
        from learnq._study.report.page import render

        return render(self, whole_page=True)

    def _repr_html_(self) -> str:
        from learnq._study.report.page import render

        return render(self, whole_page=False)

    def __repr__(self) -> str:
        from learnq._study.report.text import summary

        return summary(self)


def _number(value: Any) -> Any:
    """JSON has no NaN."""
    return None if pd.isna(value) else value


def _records(table: pd.DataFrame | None) -> list[dict[str, Any]] | None:
    if table is None:
        return None
    return [
        {key: _number(value) for key, value in row.items()} for row in table.reset_index().to_dict("records")
    ]
