"""The result of a feasibility study."""

from dataclasses import fields
from typing import Any

import pandas as pd

from learnq._quotient.heldout import LearningQuotient, as_result
from learnq._study.comparison import class_code
from learnq._study.findings import Findings
from learnq._study.metrics import bands
from learnq._study.report.render import as_html, as_text
from learnq._study.report.sections import closing, opening


class Assessment(Findings):
    """What `assess` returns. It prints as a summary, and shows tables and bar charts in a notebook.

    Attributes
    ----------
    decision, reason : str
        The recommendation, and why: "build it", "do not build it", "collect more rows", "check the table
        first" or, with no ``costs``, "work out what it is worth".
    verdict, explanation : str
        "strong signal", "moderate signal" or "weak signal"; with no signal, "no signal found" or, if the
        interval leaves room for a moderate one, "too few rows to tell". And what that means for this table.
    q : float
        The best model's held-out Q, for new cases. ``best_q`` is the same, or 0 if it is negative.
    interval : (float, float)
        The 95% interval for the true Q.
    pvalue : float
        From a permutation test of whether the columns tell anything.
    rests_on : tuple of str
        What shuffled folds would have given credit for, and these do not: "groups", "time" or "copies".
    q_shuffled : float or None
        If so, the Q from shuffled folds.
    possible_leaks : tuple
        The columns that the decision asks about.
    best_model : str
        "kernels", "logistic regression", "boosted trees", "extremely randomised trees" or "kernels and
        trees". For an amount, "stacking" and "ridge regression" replace the first two. Where no signal is
        found it is the first, since the highest Q is then only the luckiest.
    models : DataFrame
        Each model's ``q``, and the 95% interval for what it earns, ``q_low`` to ``q_high``.
    quotient : LearningQuotient
        The default estimator's estimate, as `learning_quotient` gives it.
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
        For the policies "model", "treat all", "treat none" and, with ``compare``, "model in use" (as it is
        run, unless it gives mere scores) and "model in use, recalibrated": the share
        ``treated``, the ``cost`` for each case, and its ``extra`` cost over the model's. ``cost_low``,
        ``cost_high``, ``extra_low`` and ``extra_high`` give 95% intervals, of which the second is paired.
    segments : DataFrame or None
        With ``by``, each segment's ``rows``, and its ``q``, ``q_low`` and ``q_high`` against its own
        baseline (NaN if its label is constant), and whether the model ``holds`` there: "yes", "no" or
        "unclear". For classes: the shares ``positive`` and ``flagged``, the
        ``false_positive_rate`` and the ``false_negative_rate``. A case is flagged from the threshold or,
        with no costs, if ``lift_class`` is its likeliest class. For an amount: ``mean``, ``rmse``, ``bias``.
    comparison : dict or None
        With ``compare``: the ``column``, how it was ``read``, its ``q``, ``q_low`` and ``q_high``, the best
        model's ``lead`` with the paired ``lead_low`` and ``lead_high``, and the ``verdict`` on the
        columns: "better", "worse" or "unclear". ``q_as_given`` is its Q with no recalibration, or None if
        it gives neither amounts nor probabilities.
    growth : DataFrame
        The best model's ``q``, ``q_low`` and ``q_high``, from half of the training rows and from all.
    trend : "rising", "level" or "unclear"
        Whether Q grew from half the training rows to all of them.
    importance : DataFrame
        As `feature_importance` gives it.
    outcomes : dict
        For up to four leading columns, a DataFrame of the ``rows`` with each value, and their ``outcome``:
        the share that are ``lift_class``, or their mean amount.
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

    @property
    def task(self) -> str:
        """How the label was taken: "classification" for classes, or "regression" for an amount."""
        return self.quotient.task

    @property
    def best_q(self) -> float:
        """``q``, or 0 if it is negative, since the baseline is always on offer."""
        return max(self.q, 0.0)

    @property
    def probabilities(self) -> pd.DataFrame:
        """The best model's held-out probabilities: a column for each class, indexed by position in X."""
        return self._best.probabilities

    @property
    def predictions(self) -> pd.Series:
        """The best model's held-out amounts, or its likeliest classes, indexed by position in X."""
        return self._best.predictions

    @property
    def _best(self) -> LearningQuotient:
        return as_result(self.choice.heldout, self.choice.heldout.interval, ())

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
        if of is not None and self.positive is None:
            raise ValueError("The label is an amount, so it has no classes. Call bands() with no argument.")
        positive = self.positive if of is None else class_code(of, self.choice.crossval.problem.classes)
        return bands(self.choice.heldout, positive)

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain values, ready for ``json.dumps``. This is what ``--json`` prints."""
        values = {one.name: getattr(self, one.name) for one in fields(self)}
        del values["request"], values["choice"], values["positive"], values["quotient"]
        values |= {
            "task": self.task,
            "best_q": self.best_q,
            "loss": self.choice.heldout.loss,
            "baseline_loss": self.choice.heldout.baseline_loss,
            "models": self.models.to_dict("index"),
            "importance": self.importance.rename(index=str),
            "classes": self.classes.to_dict(),
            "columns": self.columns["kind"].to_dict(),
            # The names of classes and columns are always text.
            "label": str(self.label),
            "lift_class": None if self.positive is None else str(self.lift_class),
            "possible_leaks": list(map(str, self.possible_leaks)),
        }
        return _plain(values)

    def to_html(self) -> str:
        """One self-contained web page, with bar charts. Save it as UTF-8."""
        return as_html([*opening(self), *closing(self, with_bands=True)], self.label, "page.html")

    def _repr_html_(self) -> str:
        return as_html([*opening(self), *closing(self, with_bands=True)], self.label, "report.html")

    def __repr__(self) -> str:
        return as_text([*opening(self), *closing(self, with_bands=False)])


def _plain(value: Any) -> Any:
    """Dictionaries, lists, text, numbers and None. JSON has no NaN."""
    if isinstance(value, pd.DataFrame):
        value = value.reset_index().to_dict("records")
    if isinstance(value, dict):
        return {str(key): _plain(one) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(one) for one in value]
    return None if pd.isna(value) else value.item() if hasattr(value, "item") else value
