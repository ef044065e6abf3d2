"""What a study is asked, checked before any model is fitted."""

from dataclasses import replace
from typing import Any

from learnq._quotient.crossval import set_up
from learnq._study.comparison import class_code, refuse_unusable
from learnq._study.metrics import Costs
from learnq._study.segments import segment_names
from learnq._support.notes import Note, attached, listed
from learnq._support.threads import SMALL_TABLE, allowed_threads
from learnq._tables.frames import as_frame, as_names, require_columns
from learnq._tables.labels import names_a_column, values_of
from learnq._tables.prepare import refuse_two_roles
from learnq._tables.problem import Problem

# Processes take a second or two to start, which a table of so many cells repays, and so does the stack for
# an amount. There are five folds.
WORTH_SHARING, MOST_WORKERS = 40_000, 5


class Request:
    """The arguments are those of `assess`."""

    def __init__(self, X: Any, y: Any, *, positive: Any, by: Any, compare: Any, **options: Any) -> None:
        frame = as_frame(X)
        drop, codes, self.known = (as_names(options.pop(name)) for name in ("drop", "categorical", "known"))
        require_columns(frame, [*drop, *codes, *self.known])
        frame = frame.astype(dict.fromkeys(codes, "category"))
        roles = {role: options[role] for role in ("groups", "time", "counts", "sample_weight")}
        refuse_two_roles({"label": y, **roles, "predictions to compare": compare}, drop)
        refuse_two_roles({"label": y, "segments (by)": by}, ())

        # For each of the caller's rows: its segment, and its prediction by the model in use.
        self.by = None if by is None else segment_names(values_of(X, frame, by, "by"))
        self.in_use = None if compare is None else values_of(X, frame, compare, "compare")
        frame = frame.drop(columns=[compare]) if names_a_column(compare, frame) else frame

        costs, running = options.pop("costs"), options.pop("running_cost")
        self.costs: Any = None if costs is None and not running else Costs.of(costs, running)
        self.crossval, self.positive = set_up(frame, y, drop=drop, **options), positive
        is_slow = frame.size > WORTH_SHARING or self.crossval.problem.amounts is not None
        if is_slow and self.crossval.n_jobs is None and frame.size < SMALL_TABLE:  # a fit keeps to one thread
            self.crossval = replace(self.crossval, n_jobs=min(allowed_threads(), MOST_WORKERS))
        _check_positive(self.crossval.problem, positive, costs is not None)
        if self.in_use is not None:
            refuse_unusable(self.in_use, self.crossval.problem)
        left_out = [Note(f"Left out, as asked: {listed(drop)}.")] if drop else []
        self.notes = [*attached(frame.drop(columns=drop)), *left_out]


def _check_positive(problem: Problem, positive: Any, has_costs: bool) -> None:
    if problem.amounts is not None and (positive is not None or has_costs):
        found = f"need classes, but {problem.label_name!r} is taken as an amount"
        raise ValueError(f"positive= and costs= (--positive, --costs) {found}. Leave them out.")
    if positive is not None:
        class_code(positive, problem.classes)
    elif has_costs:
        remedy = f"Pass positive= (--positive) with one of {listed(problem.classes)}."
        raise ValueError(f"costs= (--costs) needs the class that you would act on. {remedy}")
