"""Terms whose log ratio is linear in all the columns: the linear discriminant and logistic regression.

They take linear time, and find a trend that is spread thinly over many correlated columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from learnq._kernel_bayes.discriminant import SHRINKAGE, linear_discriminant
from learnq._kernel_bayes.logistic import RIDGE_PENALTIES, ridge_logistic_regression
from learnq._kernel_bayes.sample import Bins, Candidate, Sample, points

DISCRIMINANT, LOGISTIC = "linear discriminant", "ridge logistic regression"
PENALTY = 2.0  # nats, for the term's weight and for the choice of its regularisation


@dataclass(frozen=True)
class LinearTerm:
    method: str
    scale: str  # of the columns: "rank", "value" or "halfway" between them
    tables: dict[int, np.ndarray]  # for each column, the coordinates of its bins
    coefficients: np.ndarray  # (classes, coordinates)
    intercepts: np.ndarray  # (classes, 1)
    regularisation: float

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(self.tables)

    def log_ratio(self, bins: Bins) -> np.ndarray:
        return self.coefficients @ points(self.tables, bins).T + self.intercepts


def linear_candidates(sample: Sample, columns: list[int]) -> list[Candidate]:
    """The discriminant on the columns' ranks and on their values, and logistic regression halfway between."""
    found = [
        linear_candidate(sample, columns, DISCRIMINANT, "rank", SHRINKAGE),
        linear_candidate(sample, columns, DISCRIMINANT, "value", SHRINKAGE),
        linear_candidate(sample, columns, LOGISTIC, "halfway", RIDGE_PENALTIES),
    ]
    return [candidate for candidate in found if candidate]


def linear_candidate(
    sample: Sample, columns: list[int], method: str, scale: str, regularisations: Sequence[float]
) -> Candidate | None:
    """The term at the best of these regularisations, or None if fitting it would take too long."""
    tables = {j: sample.axes[j].coordinates(scale) for j in columns}
    fit_by = linear_discriminant if method == DISCRIMINANT else ridge_logistic_regression
    if not (fit := fit_by(sample, points(tables, sample.bins), regularisations)):
        return None
    term = LinearTerm(method, scale, tables, fit.coefficients, fit.intercepts, fit.regularisation)
    return Candidate(term, fit.left_out, sample.gain(fit.left_out), PENALTY)
