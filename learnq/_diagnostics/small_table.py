"""A small table shows a pattern too faintly for all of it to be learnt, and no interval counts that."""

import numpy as np

from learnq._bayes.loss import entropy
from learnq._quotient.heldout import HeldOut
from learnq._quotient.result import FEWEST_NATS
from learnq._support.notes import Note, listed
from learnq._tables.problem import Problem

LOPSIDED = 0.7  # of the baseline loss of even classes: of two, the rarer then has under a fifth of the rows


def interval_notes(problem: Problem, result: HeldOut, may_be_too_high: bool) -> list[Note]:
    baseline = result.baseline
    n_cases = baseline.n_cases / min(baseline.design_effect_on_fit, 1)  # weights can make them worth more
    if n_cases * baseline.nats_per_case >= FEWEST_NATS or result.interval()[1] == 1:
        return []
    direction = "" if may_be_too_high else ", which is often above it"
    return [Note(f"With {_shortage(problem)}, the 95% interval does not hold for the true Q{direction}.")]


def _shortage(problem: Problem) -> str:
    if (scarce := scarce_class(problem)) is None:
        return "so few rows"
    name, n_cases = scarce
    return f"so few cases of the rarer class ({n_cases:,} of {name})"


def scarce_class(problem: Problem) -> tuple[str, int] | None:
    """The rarest class and its cases, if the table's trouble is that class and not its length."""
    sizes = np.bincount(problem.codes, problem.counts)
    if problem.amounts is not None or entropy(sizes / sizes.sum()) > LOPSIDED * np.log(len(sizes)):
        return None
    return listed([problem.classes[sizes.argmin()]]), int(sizes.min())
