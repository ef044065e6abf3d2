"""Projection pursuit: finding a direction along which the classes differ from what a model expects.

The other terms bin each column alone, which hides a pattern in, say, the difference of two similar readings.
The pursuit works on the numbers themselves, and on their logarithms, in three steps.

1. List rough directions: the difference of each two strongly correlated columns, the least-squares direction,
   and the principal Hessian directions, along which the residuals curve most.
2. Screen them by a chi-squared statistic of the residuals. On most tables none passes, and the work ends.
3. Refine the best in a single-index model, drop the columns that it does not need, and round its
   coefficients to whole numbers if those fit as well.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import logit
from scipy.stats import entropy

from learnq._kernel_bayes.direction import Direction, logarithm
from learnq._kernel_bayes.sample import Sample
from learnq._kernel_bayes.single_index import SingleIndex, significant, without_weakest

MOST_ROWS = 5000  # the first rows, which are in random order. These fix a direction well enough
ROWS_PER_COLUMN = 20  # with fewer, a direction that is fitted to all the columns is mostly noise
FEWEST_ROWS = 2 * ROWS_PER_COLUMN
FEWEST_POSITIVE, MOST_NEGATIVE = 0.5, 0.1  # shares of a column's values, for it to be tried in logarithms
STRONG_CORRELATION, MOST_PAIRS = 0.7, 12
COPY_CORRELATION = 0.9999
SCREEN_BINS = 10
LEAST_EXCESS = 4.0  # nats by which a rough direction must exceed what chance would give it
KEEPING_MARGIN = 2.0  # nats beyond its penalty that a column must add, since a false one spoils the formula
ROUNDING_ALLOWANCE = 2.0  # nats that whole numbers may lose, and one more for each column

# A rough direction: its positions among the pursuit's columns, its coefficients on the standardised columns,
# and about how many nats such a direction gains on pure noise.
_Start = tuple[np.ndarray, np.ndarray, float]


class Pursuit:
    """The search on one scale: the columns' values, or their logarithms."""

    def __init__(self, sample: Sample, columns: list[int], in_logs: bool) -> None:
        """`columns` are columns of numbers, with the best alone first."""
        self.sample, self.in_logs = sample, in_logs
        self.one_hot = sample.one_hot[:, :MOST_ROWS].astype(float)
        found = {j: self._standardised(j) for j in columns}
        usable = {j: scaled for j, scaled in found.items() if scaled is not None}
        self.columns = np.array(list(usable), dtype=int)
        self.units = np.array([unit for _, unit in usable.values()])
        self.x = np.array([values for values, _ in usable.values()]).reshape(-1, self.one_hot.shape[1])
        self.filled = np.nan_to_num(self.x)  # a missing value is at the mean
        # For each two columns, over the rows that have both.
        self.squares = self.filled**2 @ ~np.isnan(self.x).T
        scales = np.sqrt(self.squares * self.squares.T + 1e-12)
        self.correlations = np.triu(self.filled @ self.filled.T / scales, 1)

    def best(self, expected: np.ndarray, least_q: float) -> tuple[float, Direction] | None:
        """The direction that adds most to this posterior, with its penalised gain. None may add anything.

        A rough direction is refined only if it already gains `least_q` of the baseline loss.
        """
        expected = expected[:, :MOST_ROWS].astype(float)
        # Of two classes, the second determines the first.
        classes = np.arange(len(expected))[int(len(expected) == 2) :]
        residuals, variances = (self.one_hot - expected)[classes], (expected * (1 - expected))[classes]
        scaled = residuals / np.sqrt(variances.sum(axis=1, keepdims=True) + 1)
        baseline_loss = len(expected.T) * entropy(self.sample.prior[:, 0])
        least_gain = max(LEAST_EXCESS + 2 * self.sample.column_penalty, least_q * baseline_loss)
        best, most = None, LEAST_EXCESS
        for start in [*self._differences(), *self._fitted_starts(classes, scaled)]:
            positions, coefficients, chance_gain = start
            # Too few rows may have all of many columns, so then a missing value is put at the mean.
            values = self.x if len(positions) == 2 else self.filled
            gains = _screen(coefficients @ values[positions], residuals, variances)
            excess = gains.max() - chance_gain - np.log(len(classes))
            if excess > most and gains.max() > least_gain:
                best, most = (start, classes[gains.argmax()]), excess
        return self._refined(*best, expected) if best else None

    def _standardised(self, column: int) -> tuple[np.ndarray, float] | None:
        """The column at mean 0 and variance 1, with outliers as missing, and its standard deviation."""
        values = self.sample.numbers[column][:MOST_ROWS]
        if self.in_logs:
            if self.sample.features.kinds[column] == "date" or not _is_a_size(values):
                return None
            values = logarithm(values)
        known = np.sort(values[np.abs(values) < 1e150])  # whose squares do not overflow
        if len(known) < FEWEST_ROWS:
            return None
        low, high = known[len(known) // 50], known[-1 - len(known) // 50]
        margin = 2 * (high - low)
        is_usual = (low - margin <= values) & (values <= high + margin)
        unit = values[is_usual].std()
        if low == high or unit == 0:
            return None
        return (np.where(is_usual, values, np.nan) - values[is_usual].mean()) / unit, float(unit)

    def _differences(self) -> Iterator[_Start]:
        """For two strongly correlated columns, the direction of least variance. It needs no label."""
        strengths = np.abs(self.correlations)
        pairs = np.argwhere(strengths > STRONG_CORRELATION)
        strongest = np.argsort(-strengths[tuple(pairs.T)], kind="stable")[:MOST_PAIRS]
        for a, b in pairs[strongest]:
            slope = np.sign(self.correlations[a, b]) * np.sqrt(self.squares[a, b] / self.squares[b, a])
            yield np.array([a, b]), np.array([1.0, -slope]), np.log(len(strongest))

    def _fitted_starts(self, classes: np.ndarray, residuals: np.ndarray) -> Iterator[_Start]:
        """The least-squares direction of the labels, and the residuals' principal Hessian directions."""
        # A copy of a column would add only its rounding error, and `_differences` tries that.
        is_copy = (np.abs(self.correlations) > COPY_CORRELATION).any(axis=0)
        positions = np.flatnonzero(~is_copy)[: self.filled.shape[1] // ROWS_PER_COLUMN]
        if len(positions) < 2:
            return
        x = self.filled[positions]
        width, n_rows = x.shape
        eigenvalues, eigenvectors = np.linalg.eigh(x @ x.T / n_rows)
        whitening = eigenvectors / np.sqrt(np.maximum(eigenvalues, 1e-8))
        z = whitening.T @ x
        z /= np.sqrt(np.maximum((z**2).mean(axis=0) / 2, 1))  # so that no far row decides the direction

        labels = self.one_hot[classes] - self.one_hot[classes].mean(axis=1, keepdims=True)
        linear = max(labels @ z.T, key=lambda covariances: covariances @ covariances)
        yield positions, whitening @ linear, width / 2

        curvatures, directions = np.linalg.eigh([(z * row) @ z.T for row in residuals])
        for strongest in np.argsort(-np.abs(curvatures), axis=None)[:2]:
            c, k = divmod(strongest, width)
            # On noise the largest eigenvalue is about 2 sqrt(width), which is a gain of `width` nats.
            yield positions, whitening @ directions[c, :, k], width

    def _refined(self, start: _Start, c: int, expected: np.ndarray) -> tuple[float, Direction] | None:
        """The direction that best tells class `c` from the rest, and its penalised gain."""
        is_member, log_odds = self.one_hot[c], logit(np.clip(expected[c], 1e-6, 1 - 1e-6))
        per_column = self.sample.column_penalty
        positions, coefficients, _ = start
        if len(positions) > 2:
            rough = SingleIndex(self.filled[positions], is_member, log_odds).fit(coefficients)
            coefficients = significant(rough, per_column + KEEPING_MARGIN).coefficients
        while True:
            positions, coefficients = positions[coefficients != 0], coefficients[coefficients != 0]
            complete = ~np.isnan(self.x[positions]).any(axis=0)
            x = self.x[positions][:, complete]
            if len(positions) < 2 or complete.sum() < FEWEST_ROWS or (coefficients @ x).std() < 1e-9:
                return None
            model = SingleIndex(x - x.mean(axis=1, keepdims=True), is_member[complete], log_odds[complete])
            fit = model.fit(coefficients)
            if fit.gain < LEAST_EXCESS + 2 * per_column:
                return None
            # Wald's statistic is too sure where the link has a corner, so confirm by the likelihood ratio.
            coefficients = without_weakest(fit).coefficients
            if fit.gain - model.fit(coefficients, link_only=True).gain > per_column + KEEPING_MARGIN:
                break
        gain = fit.gain - per_column * len(positions)
        rounded = _rounded(model, fit.coefficients, self.units[positions], fit.gain)
        return (gain, self._direction(self.columns[positions], rounded)) if gain >= LEAST_EXCESS else None

    def _direction(self, columns: np.ndarray, coefficients: np.ndarray) -> Direction:
        """In the table's order, and with a sign that does not depend on the labels.

        Most of the columns are added. In a tie, a span is positive, or else the last column is added.
        """
        order = [k for k in np.argsort(columns) if coefficients[k] != 0]
        columns, coefficients = columns[order], coefficients[order]
        direction = Direction(tuple(columns.tolist()), tuple(coefficients.tolist()), self.in_logs)
        values = direction.project(self.sample.numbers)
        negative, positive = (values < 0).sum(), (values > 0).sum()
        is_one_sided = not self.in_logs and min(negative, positive) < 0.02 * (negative + positive)
        sign = np.sign(coefficients).sum() or is_one_sided * (positive - negative) or coefficients[-1]
        return Direction(direction.columns, tuple((np.sign(sign) * coefficients).tolist()), self.in_logs)


def _is_a_size(values: np.ndarray) -> bool:
    """Do ratios of these values make sense? Zeros, as of an unused account, get a bin of their own."""
    known = np.isfinite(values).sum()
    return (values > 0).sum() >= FEWEST_POSITIVE * known and (values < 0).sum() <= MOST_NEGATIVE * known


def _screen(index: np.ndarray, residuals: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """For each class, half the excess of chi-squared over its degrees of freedom: a gain, in nats."""
    known = np.sort(index[~np.isnan(index)])
    if len(known) < FEWEST_ROWS:
        return np.zeros(len(residuals))
    edges = known[np.arange(1, SCREEN_BINS) * len(known) // SCREEN_BINS]
    in_bin = (index > np.append(-np.inf, edges)[:, None]) & (index <= np.append(edges, np.inf)[:, None])
    excess, variance = np.split(np.vstack([residuals, variances]) @ in_bin.T, 2)
    return ((excess**2 - variance) / (variance + 1)).sum(axis=1) / 2


def _rounded(model: SingleIndex, coefficients: np.ndarray, units: np.ndarray, gain: float) -> np.ndarray:
    """Coefficients in the columns' own units: small whole numbers, if any such fit about as well."""
    exact = coefficients / units
    exact /= np.abs(exact).min()
    is_major = np.abs(coefficients) > np.abs(coefficients).max() / 4
    simplest_first = [np.sign(exact) * is_major, np.sign(exact), np.clip(exact.round(), -3, 3)]
    for whole in dict.fromkeys(tuple(one) for one in simplest_first if np.count_nonzero(one) > 1):
        rounded = model.fit(np.array(whole) * units / units.max(), link_only=True)
        if rounded.gain > gain - ROUNDING_ALLOWANCE - len(units):
            return np.array(whole)
    return exact
