"""One model's held-out predictions, and the Q that they earn (chapters 8 and 9)."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from learnq._quotient.baseline import Baseline, losses_of
from learnq._support.notes import Note


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Every figure that learnq reports is worked out from one of these."""

    baseline: Baseline  # the scored rows, which the two arrays follow
    predicted: np.ndarray  # shape (n_scored, n_classes), or (n_scored, 1) for an amount
    losses: np.ndarray
    notes: tuple[Note, ...] = ()  # of the fitting

    @classmethod
    def of(cls, baseline: Baseline, predicted: np.ndarray) -> "HeldOut":
        """Score predictions that needed no fit, such as those of a model in use."""
        return cls(baseline, predicted, losses_of(predicted, baseline.targets, baseline.task))

    @cached_property
    def loss(self) -> float:
        return self.baseline.mean(self.losses)

    @cached_property
    def baseline_loss(self) -> float:
        return self.baseline.mean(self.baseline.losses)

    @property
    def q(self) -> float:
        """Equation 8.1."""
        return 1 - self.loss / self.baseline_loss

    @cached_property
    def standard_error(self) -> float:
        return self.baseline.ratio_error(self.losses, self.baseline.losses) + self.baseline.allowance(self.q)

    def interval(self, confidence_level: float = 0.95) -> tuple[float, float]:
        """For what this model earns on new rows, which is at most the true Q."""
        half_width = self.baseline.margin(self.standard_error, confidence_level)
        return self.q - half_width, min(self.q + half_width, 1.0)

    @property
    def figures(self) -> dict[str, float]:
        """Q and its 95% interval, as a row of a table."""
        return dict(zip(("q", "q_low", "q_high"), (self.q, *self.interval()), strict=True))


def difference(first: HeldOut, second: HeldOut) -> tuple[float, float, float]:
    """first.q - second.q on the same rows, and its 95% interval. Pairing cancels their shared error."""
    # What a cluster's labels share is common to both fits, so the allowance is that of independent rows.
    baseline, q = first.baseline, min(first.q, second.q)
    error = baseline.ratio_error(second.losses - first.losses, baseline.losses)
    error += replace(baseline, clusters=[]).allowance(q)
    lead, half_width = first.q - second.q, baseline.margin(error, 0.95)
    return lead, lead - half_width, lead + half_width
