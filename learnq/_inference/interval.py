"""How large is the true Q? (chapter 9)

A model's held-out Q is too low by whatever the model failed to learn, and on a small table that can be
everything. So it sets the low end, and the high end also asks what a small model finds in all the rows.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from learnq._inference.signal import SignalTest
from learnq._inference.small_model import small_models
from learnq._inference.terms import affordable_rows
from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut
from learnq._tables.sampling import sample

SIGNIFICANCE = 0.05
NARROW_ENOUGH = 0.02  # of Q: an interval of this width has sized any signal


@dataclass(frozen=True)
class TrueQInterval:
    """Call it with a confidence level, for (low, high)."""

    heldout: HeldOut
    others: Iterable[tuple[float, float]] = ()  # each small model's Q, and its standard error

    def __call__(self, confidence_level: float = 0.95) -> tuple[float, float]:
        low, high = self.heldout.interval(confidence_level)
        t = self.heldout.baseline.margin(1.0, confidence_level)
        # The larger a saving, the more it varies, and it is its root that has a steady error. So T nats can
        # reach (sqrt(2 T) + t)^2 / 2: the usual T + t x SE, and t^2 / 2 nats more, even where T is 0.
        more = t**2 / 2 * self.heldout.baseline.nat(self.heldout.q)
        reach = max((q + t * error for q, error in self.others), default=0) + more
        return max(low, 0.0), float(min(max(high, reach), 1))


def true_q_interval(crossval: CrossValidation, heldout: HeldOut) -> TrueQInterval:
    most, baseline = affordable_rows(crossval.problem), heldout.baseline
    # A table with this many nats to teach leaves little unlearnt, and a sample would only add its own error.
    if 1 / baseline.nat(0) > most / baseline.n_outputs:
        return TrueQInterval(heldout)
    problem = sample(crossval.problem, most, crossval.random_state)
    return TrueQInterval(heldout, small_models(problem, heldout.baseline_loss))


def has_signal(test: SignalTest, heldouts: Iterable[HeldOut]) -> bool:
    """A clearly positive held-out Q counts too, since a model can see patterns that the test cannot."""
    best = max(heldouts, key=lambda heldout: heldout.q)
    return test.pvalue <= SIGNIFICANCE or TrueQInterval(best)(1 - SIGNIFICANCE)[0] > 0


def rows_to_size(heldout: HeldOut, interval: tuple[float, float]) -> int | None:
    """How many cases in all would make the interval no wider than Q is large, or None if it is already.

    Halving its width takes four times the cases. A small table's held-out Q can be far too low, so Q is
    taken to be at least a third of the high end.
    """
    low, high = interval
    growth = ((high - low) / max(heldout.q, high / 3, NARROW_ENOUGH)) ** 2
    needed = max(growth, 1.5) * heldout.baseline.n_in_table  # a few more would hardly show
    return None if growth <= 1 else int(float(f"{needed:.2g}"))  # two figures
