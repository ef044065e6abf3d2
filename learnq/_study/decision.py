"""The one recommendation, which the report, the JSON and chapter 12's template all give."""

from typing import Any

import pandas as pd

from learnq._diagnostics import Leak
from learnq._study.costs import Costs, cheapest_alternative, money
from learnq._study.verdict import NO_SIGNAL, TOO_FEW_ROWS
from learnq._support.notes import listed

BUILD, DO_NOT_BUILD = "build it", "do not build it"
COLLECT, CHECK, WEIGH = "collect more rows", "check the table first", "work out what it is worth"


def leak_question(leak: Leak) -> str:
    """A table cannot prove a leak, so ask the one who can."""
    names = listed(leak.columns, 3) if len(leak.columns) == 1 else f"each of {listed(leak.columns, 3)}"
    return (
        f"When is {names} filled in? If only once the label is known, it is a leak: drop it, and expect a Q "
        f"of about {max(leak.q_without, 0):.3f}. If before, say so with known= (--known)."
    )


def decide(
    doubts: list[str],
    verdict: str,
    q: float,
    costs: Costs | None,
    policies: pd.DataFrame | None,
    comparison: dict[str, Any] | None,
) -> tuple[str, str]:
    """The decision, and the reason for it. `doubts` are questions that must be answered first."""
    if doubts:
        return CHECK, " ".join(doubts)
    if verdict == NO_SIGNAL:
        return DO_NOT_BUILD, "These columns show no useful power to predict. Look for better ones."
    if verdict == TOO_FEW_ROWS:
        return COLLECT, "The table is too small to show whether its columns predict."
    if q <= 0:
        return COLLECT, "There is a signal, but no model has learnt to use it on new cases."
    if costs is not None and policies is not None:
        return _by_the_money(costs, policies)
    if comparison is not None and comparison["verdict"] != "better":
        return DO_NOT_BUILD, "Nothing shows that a new model would beat the one in use."
    return (
        WEIGH,
        "A model would help. Whether it pays depends on what its errors cost, and what it costs to run.",
    )


def _by_the_money(costs: Costs, policies: pd.DataFrame) -> tuple[str, str]:
    name, other = cheapest_alternative(policies)
    low, high = other["extra_low"], other["extra_high"]
    running = f", and costs {money(costs.running)} to run" if costs.running else ""
    saving = f"Compared with {name}, a model saves {money(low)} to {money(high)} a case{running}."
    if low > costs.running:
        return BUILD, f"{saving} Act on each case whose probability is {costs.threshold:.3g} or more."
    if high <= costs.running:
        return DO_NOT_BUILD, f"{saving} That does not pay."
    return COLLECT, f"{saving} That leaves it open whether it pays."
