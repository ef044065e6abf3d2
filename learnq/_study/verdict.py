"""From a test and an interval to plain words. The page "The command line and the report" states the rules."""

from learnq._diagnostics.suspects import MODERATE, STRONG
from learnq._inference.interval import SIGNIFICANCE, rows_to_size
from learnq._quotient.heldout import HeldOut
from learnq._support.notes import listed
from learnq._tables.amounts import REGRESSION
from learnq._tables.problem import Problem

NO_SIGNAL, TOO_FEW_ROWS = "no signal found", "too few rows to tell"


def verdict_of(has_signal: bool, q: float, high: float) -> str:
    """The test says whether there is a signal, and the estimate how large it is or might be."""
    if not has_signal:
        return NO_SIGNAL if high < MODERATE else TOO_FEW_ROWS
    shown = round(q, 3)  # as the report prints it, so that 0.100 is never called weak
    return "strong signal" if shown >= STRONG else "moderate signal" if shown >= MODERATE else "weak signal"


def explanation_of(
    has_signal: bool, pvalue: float, best: HeldOut, interval: tuple[float, float], problem: Problem
) -> str:
    if has_signal:
        share = f"about {best.q:.0%}" if best.q >= 0.01 else "less than 1%" if best.q > 0 else "none"
        whole = "variance" if problem.task == REGRESSION else "uncertainty"
        text = f"The columns tell more than chance would. A model removes {share} of the label's {whole}."
        if pvalue > SIGNIFICANCE:
            text += " The p-value is large because its test looks only for simple patterns."
    else:
        text = (
            "The columns tell no more than chance might. That rules out a simple pattern worth more than "
            f"Q = {interval[1]:.3f}, but not a smaller or more intricate one."
        )
        if unread := [one.column.name for one in problem.typed if one.unread]:
            text += f" The values of {listed(unread)} could not be read, and may hold a signal."
    if (has_signal or interval[1] >= MODERATE) and (n_cases := rows_to_size(best, interval)):
        unit = "rows" if problem.counts is None else "cases"
        source = ", from more groups," if problem.groups is not None else ""
        source = source if problem.times is None else ", over a longer time,"
        text += f" The size of Q is unclear: about {n_cases:,} {unit}{source} would size it."
    return text
