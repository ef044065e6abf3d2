"""From the test, the interval and the money to plain words: the verdict, and the one decision.

The page "The command line and the report" states the rules.
"""

from typing import Any

import pandas as pd

from learnq._diagnostics import Leak
from learnq._diagnostics.suspects import MODERATE, STRONG
from learnq._inference.interval import SIGNIFICANCE, rows_to_size
from learnq._quotient.heldout import HeldOut
from learnq._study.metrics import Costs, cheapest_alternative
from learnq._support.notes import listed, significant
from learnq._tables.amounts import REGRESSION
from learnq._tables.problem import Problem

NO_SIGNAL, TOO_FEW_ROWS = "no signal found", "too few rows to tell"
BUILD, DO_NOT_BUILD = "build it", "do not build it"
COLLECT, CHECK, WEIGH = "collect more rows", "check the table first", "work out what it is worth"

Advice = tuple[str, str]  # the decision, and the reason for it


def verdict_of(has_signal: bool, q: float, high: float) -> str:
    """The test says whether there is a signal, and the estimate how large it is or might be."""
    if not has_signal:
        return NO_SIGNAL if high < MODERATE else TOO_FEW_ROWS
    shown = round(q, 3)  # as the report prints it, so that 0.100 is never called weak
    return "strong signal" if shown >= STRONG else "moderate signal" if shown >= MODERATE else "weak signal"


def explanation_of(verdict: str, pvalue: float, best: HeldOut, interval: tuple, problem: Problem) -> str:
    if verdict not in (NO_SIGNAL, TOO_FEW_ROWS):
        share = f"about {best.q:.0%}" if best.q >= 0.01 else "less than 1%" if best.q > 0 else "none"
        whole = "variance" if problem.task == REGRESSION else "uncertainty"
        text = f"The columns tell more than chance would. A model removes {share} of the label's {whole}."
        if pvalue > SIGNIFICANCE:
            text += " The p-value is large because its test looks only for simple patterns."
    else:
        text = "The columns tell no more than chance might. That rules out a simple pattern worth more than "
        text += f"Q = {interval[1]:.3f}, but not a smaller or more intricate one."
        if unread := [one.column.name for one in problem.typed if one.unread]:
            text += f" The values of {listed(unread)} could not be read, and may hold a signal."
    if verdict != NO_SIGNAL and (n_cases := rows_to_size(best, interval)):
        source = ", from more groups," if problem.groups is not None else ""
        source = source if problem.times is None else ", over a longer time,"
        text += f" The size of Q is unclear: about {n_cases:,} {problem.unit}{source} would size it."
    return text


def leak_question(leak: Leak) -> str:
    """A table cannot prove a leak, so ask the one who can."""
    names = listed(leak.columns, 3) if len(leak.columns) == 1 else f"each of {listed(leak.columns, 3)}"
    if_after = f"it is a leak: drop it, and expect a Q of about {leak.q_without:.3f}."
    if_before = "say so with known= (--known)."
    return f"When is {names} filled in? If only once the label is known, {if_after} If before, {if_before}"


def decide(doubts: list[str], verdict: str, q: float, costs: Costs, policies: Any, comparison: Any) -> Advice:
    """`doubts` are questions that must be answered first. The last three arguments may be None."""
    if doubts:
        return CHECK, " ".join(doubts)
    if verdict == NO_SIGNAL:
        return DO_NOT_BUILD, "These columns show no useful power to predict. Look for better ones."
    if verdict == TOO_FEW_ROWS:
        return COLLECT, "The table is too small to show whether its columns predict."
    if q <= 0:
        return COLLECT, "There is a signal, but no model has learnt to use it on new cases."
    if policies is not None:
        return _by_the_money(costs, policies)
    if comparison is not None and comparison["verdict"] != "better":
        return DO_NOT_BUILD, "Nothing shows that a new model would beat the one in use."
    price = "what its errors cost, and what it costs to run"
    return WEIGH, f"A model would help. Whether it pays depends on {price}."


def _by_the_money(costs: Costs, policies: pd.DataFrame) -> Advice:
    name, other = cheapest_alternative(policies)
    low, high = other["extra_low"], other["extra_high"]
    running = f", and costs {significant(costs.running)} to run" if costs.running else ""
    saving = f"Compared with {name}, a model saves {significant(low)} to {significant(high)} a case{running}."
    if low > costs.running:
        return BUILD, f"{saving} Act on each case whose probability is {costs.threshold:.3g} or more."
    if high <= costs.running:
        return DO_NOT_BUILD, f"{saving} That does not pay."
    return COLLECT, f"{saving} That leaves it open whether it pays."
