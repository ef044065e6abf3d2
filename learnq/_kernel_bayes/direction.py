"""A direction across the columns: a weighted sum of some of them, or of their logarithms."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np


def logarithm(values: np.ndarray) -> np.ndarray:
    """A number that is not positive has no logarithm, so it counts as missing."""
    return np.log(np.where(values > 0, values, np.nan))


class Direction(NamedTuple):
    """A difference, a total or a span between dates. In logarithms, these are ratios and products."""

    columns: tuple[int, ...]
    coefficients: tuple[float, ...]  # in the columns' own units; the smallest is 1 or -1
    in_logs: bool

    def project(self, arrays: Sequence[np.ndarray] | Mapping[int, np.ndarray]) -> np.ndarray:
        """Each row's place along the direction. It is missing if any of the row's values is."""
        parts = [logarithm(arrays[j]) if self.in_logs else arrays[j] for j in self.columns]
        with np.errstate(over="ignore", invalid="ignore"):  # infinity less infinity is missing too
            return np.sum([c * part for c, part in zip(self.coefficients, parts, strict=True)], axis=0)

    def formula(self, names: Sequence[Hashable]) -> str:
        """Such as "weighed − declared", "mass / height^2" or "pounds − 2.2 × kilos"."""
        plus, minus = (" × ", " / ") if self.in_logs else (" + ", " − ")
        added, subtracted = [], []
        for j, coefficient in zip(self.columns, self.coefficients, strict=True):
            name = f"column {names[j]}" if str(names[j]).isdecimal() else str(names[j])  # never a bare number
            size = f"{abs(coefficient):.3g}"
            if size != "1":
                name = f"{name}^{size}" if self.in_logs else f"{size} × {name}"
            if coefficient > 0:
                added.append(name)
            else:
                subtracted.append(name)
        return minus.join([plus.join(added), *subtracted])
