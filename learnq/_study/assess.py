"""One call from a table to a verdict."""

from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import Any

import pandas as pd

from learnq._quotient.crossval import set_up
from learnq._study.assessment import Assessment
from learnq._study.describe import describe
from learnq._study.questions import Questions
from learnq._study.ranking import N_FOLDS
from learnq._study.steps import run_study
from learnq._support.notes import Note, announce, attached, listed, texts
from learnq._tables.frames import as_frame, as_names, require_columns
from learnq._tables.labels import names_a_column, one_per_row

MOST_NUMBERED_CLASSES = 30  # a label with more different numbers than this is an amount


def assess(
    X: Any,
    y: Any,
    *,
    drop: Iterable[Hashable] = (),
    categorical: Iterable[Hashable] = (),
    groups: Any = None,
    time: Any = None,
    task: str | None = None,
    counts: Any = None,
    sample_weight: Any = None,
    positive: Any = None,
    costs: Any = None,
    by: Any = None,
    compare: Any = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Assessment:
    """Study whether these columns can predict that label (chapter 12).

    It estimates Q on the same folds with the default estimator, with logistic regression, with boosted
    trees, and with the mean of the default's and the trees' probabilities. For an amount, the models are
    the default stack, ridge regression and boosted trees. The default contains the linear model, so their
    agreement is no independent check. The study then asks whether the best estimate rests on a leak or on
    rows that depend on each other, and whether it is still rising with more rows. It gives a verdict, and
    ranks the columns. On a wide or long table it limits its own work, and a note says how.

    Parameters
    ----------
    X, y, groups, time, task, counts, sample_weight, random_state, n_jobs
        As in `learning_quotient`. The notes of a table from `read_table` are carried over.
    drop : column names
        Columns to leave out, such as identifiers and leaks.
    categorical : column names
        Columns whose numbers are only codes. A label with more than 30 different numbers is taken as an
        amount unless it is named here, or ``task`` says otherwise.
    positive : a class, optional
        The class that the lift, the bands, the costs and the segments are about. By default the rarest.
    costs : (false_alarm, miss), optional
        The cost of treating a case that is not positive, and of failing to treat one that is, each
        beyond the cost of the right decision. It fills ``threshold`` and ``costs``.
    by : array-like, or the name of a column of X, optional
        Judge the held-out predictions within each of its values, and fill ``segments``. A named column
        still predicts unless it is in ``drop``. More than 12 numbers or dates are cut at their quartiles.
    compare : array-like, or the name of a column of X, optional
        The predictions of a model in use: probabilities, scores, classes or amounts. They do not predict,
        and they fill ``comparison``.

    Returns
    -------
    Assessment

    Warns
    -----
    LearnqWarning
        For each note that threatens the result.

    Examples
    --------
    >>> from learnq import assess, datasets
    >>> study = assess(datasets.make_subscribers(), "outcome", drop=["customer"])
    >>> study.verdict, study.importance.index[0]
    ('moderate signal', 'activity')
    """
    dropped = as_names(drop)
    roles = {"groups": groups, "time": time, "counts": counts, "sample_weight": sample_weight}
    frame = _with_categories(X, as_names(categorical))
    _refuse_two_roles({"label": y, **roles, "predictions to compare": compare}, dropped, by)
    by_values, in_use = (_values(X, frame, given, name) for given, name in [(by, "by"), (compare, "compare")])
    require_columns(frame, dropped)
    frame = frame.drop(columns=[*dropped, compare] if names_a_column(compare, frame) else dropped)
    crossval = set_up(frame, y, N_FOLDS, random_state, n_jobs, task=task, **roles)
    questions = Questions.of(crossval, positive, costs, by_values, in_use)
    findings, notes = run_study(crossval, attached(frame))
    announce(notes)
    left_out = [Note(f"Left out, as asked: {listed(dropped)}.")] if dropped else []
    notes = [*attached(frame), *left_out, *notes]
    return Assessment(
        **findings,
        **questions.answers(crossval, findings["_best"]),
        **describe(crossval, findings["importance"].index),
        notes=texts(notes),
        warnings=texts(note for note in notes if note.is_warning),
    )


def _with_categories(X: Any, categorical: list) -> pd.DataFrame:
    frame = as_frame(X)
    require_columns(frame, categorical)
    return frame.astype(dict.fromkeys(categorical, "category"))


def _values(X: Any, frame: pd.DataFrame, given: Any, argument: str) -> pd.Series | None:
    """The values of an argument that is a column's name, or has a value for each row."""
    if names_a_column(given, frame):
        return frame.iloc[:, require_columns(frame, [given])[0]]
    return None if given is None else one_per_row(X, len(frame), given, argument)


def _refuse_two_roles(roles: dict[str, Any], drop: list, by: Any) -> None:
    named = {role: name for role, name in roles.items() if names_a_column(name)}
    for role, name in named.items():
        if name in drop:
            raise ValueError(
                f"Column {name!r} holds the {role}, so it cannot be dropped. Take it out of drop."
            )
    for first, second in combinations(named, 2):
        if named[first] == named[second]:
            raise ValueError(
                f"Column {named[first]!r} cannot be both the {first} and the {second}. Change one of them."
            )
    if names_a_column(by) and by == named.get("label"):
        raise ValueError(
            f"Column {by!r} is the label, so no segment of it would vary. Choose another for by."
        )
