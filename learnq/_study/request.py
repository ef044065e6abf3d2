"""What a study is asked, checked before any model is fitted."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from learnq._quotient.crossval import CrossValidation, set_up
from learnq._study.comparison import class_code, refuse_unusable
from learnq._study.costs import Costs
from learnq._study.segments import segment_names
from learnq._support.notes import Note, attached, listed
from learnq._tables.frames import as_frame, as_names, require_columns
from learnq._tables.labels import names_a_column
from learnq._tables.problem import Problem
from learnq._tables.roles import values_of


@dataclass(frozen=True, kw_only=True)
class Request:
    crossval: CrossValidation
    known: list[Hashable]  # columns that the caller vouches for
    positive: Any
    costs: Costs | None
    by: pd.Series | None  # the segment of each of the caller's rows
    in_use: pd.Series | None  # and its prediction by the model in use
    notes: list[Note]


def check_request(
    X: Any,
    y: Any,
    *,
    drop: Iterable[Hashable] = (),
    categorical: Iterable[Hashable] = (),
    known: Iterable[Hashable] = (),
    positive: Any = None,
    costs: Any = None,
    running_cost: float = 0.0,
    by: Any = None,
    compare: Any = None,
    **options: Any,
) -> Request:
    """The arguments are those of `assess`."""
    frame, drop, categorical, known = as_frame(X), as_names(drop), as_names(categorical), as_names(known)
    require_columns(frame, [*drop, *categorical, *known])
    frame = frame.astype(dict.fromkeys(categorical, "category"))
    roles = {"label": y} | {role: options.get(role) for role in ("groups", "time", "counts", "sample_weight")}
    _refuse_two_roles({**roles, "predictions to compare": compare}, drop, by)
    segments = None if by is None else segment_names(values_of(X, frame, by, "by"))
    in_use = None if compare is None else values_of(X, frame, compare, "compare")
    if names_a_column(compare, frame):
        frame = frame.drop(columns=[compare])

    crossval = set_up(frame, y, drop=drop, **options)
    _check_positive(crossval.problem, positive, costs is not None)
    if in_use is not None:
        refuse_unusable(in_use, crossval.problem)
    left_out = [Note(f"Left out, as asked: {listed(drop)}.")] if drop else []
    return Request(
        crossval=crossval,
        known=known,
        positive=positive,
        costs=None if costs is None and not running_cost else Costs.of(costs, running_cost),
        by=segments,
        in_use=in_use,
        notes=[*attached(frame.drop(columns=drop)), *left_out],
    )


def _refuse_two_roles(roles: dict[str, Any], drop: list, by: Any) -> None:
    taken = dict.fromkeys(drop, "dropped")
    for role, name in roles.items():
        if names_a_column(name) and taken.setdefault(name, f"the {role}") != f"the {role}":
            clash = "dropped: it is" if name in drop else f"both {taken[name]} and"
            raise ValueError(f"Column {name!r} cannot be {clash} the {role}. Change one.")
    if names_a_column(by) and taken.get(by) == "the label":
        raise ValueError(f"Column {by!r} is the label, so no segment would vary. Choose another for by.")


def _check_positive(problem: Problem, positive: Any, has_costs: bool) -> None:
    if problem.amounts is not None and (positive is not None or has_costs):
        raise ValueError(
            f"positive= and costs= (--positive, --costs) need classes, but {problem.label_name!r} is "
            "taken as an amount. Leave them out, or use a label of classes."
        )
    if positive is not None:
        class_code(positive, problem.classes)
    elif has_costs:
        raise ValueError(
            "costs= (--costs) needs the class that you would act on. "
            f"Pass positive= (--positive) with one of {listed(problem.classes)}."
        )
