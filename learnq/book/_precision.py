"""How near to its key a number must be. Each precision has the words in which a question asks for it."""

import math
from dataclasses import dataclass

from learnq.book._typed import SMALL_NUMBERS


@dataclass(frozen=True)
class Near:
    """Any number within a margin of a centre. `ranges` holds one or more (centre, margin) pairs."""

    ranges: tuple[tuple[float, float], ...]

    def __or__(self, other: "Near") -> "Near":
        return Near(self.ranges + other.ranges)


class Precision:
    """The exact value, but for the error of a computer's arithmetic. The other precisions are looser."""

    def __str__(self) -> str:
        return "the exact value"

    def step(self, value: float) -> float:
        """The size of the last digit asked for, or 0 if the question asks for no rounding."""
        return 0.0

    def margin(self, value: float) -> float:
        return self.step(value) / 2

    def rounded(self, value: float) -> float:
        step = self.step(value)
        return round(value / step) * step if step else value

    def near(self, value: float) -> Near:
        """The value, and whatever rounds as it does. A value half way may be rounded either way."""
        if not math.isfinite(value):
            return Near(((value, 0.0),))
        margin = max(self.margin(value) * (1 + 1e-9), 1e-6 * abs(value), 1e-12)
        return Near(tuple((centre, margin) for centre in dict.fromkeys([value, self.rounded(value)])))


@dataclass(frozen=True)
class Decimals(Precision):
    places: int

    def __str__(self) -> str:
        return f"{SMALL_NUMBERS[self.places]} decimal place{'s' * (self.places != 1)}"

    def step(self, value: float) -> float:
        return 10.0**-self.places


@dataclass(frozen=True)
class Figures(Precision):
    figures: int

    def __str__(self) -> str:
        return f"{SMALL_NUMBERS[self.figures]} significant figure{'s' * (self.figures != 1)}"

    def step(self, value: float) -> float:
        # Rounding up, and not down, gives 1 the step of the numbers below it, so that 0.996 is not 1.00.
        return 10.0 ** (math.ceil(math.log10(abs(value))) - self.figures) if value else 0.0


@dataclass(frozen=True)
class Nearest(Precision):
    multiple: int

    def __str__(self) -> str:
        return "the nearest whole number" if self.multiple == 1 else f"the nearest {self.multiple:,}"

    def step(self, value: float) -> float:
        return self.multiple


@dataclass(frozen=True)
class Within(Precision):
    """For an estimate that moves with the seed, or with a library's version."""

    distance: float

    def __str__(self) -> str:
        return f"within {self.distance:,g}"

    def margin(self, value: float) -> float:
        return self.distance


@dataclass(frozen=True)
class About(Precision):
    """Within 5%, so that two significant figures are always enough."""

    def __str__(self) -> str:
        return "about"

    def margin(self, value: float) -> float:
        return 0.05 * abs(value)


EXACT = Precision()
