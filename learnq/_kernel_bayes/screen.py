"""Which columns, pairs and triples deserve a kernel estimate? There are too many to try them all."""

import numpy as np

from learnq._kernel_bayes.sample import Sample, View

COARSE_BINS = 4  # enough to show a curve, and few enough to leave rows in every cell
MOST_ROWS = 20_000  # a pattern too faint to show in these is worth under 0.001 of Q
MOST_VIEWS = 8  # of each family, in each round
LEAST_Z = 1.5  # standard deviations. Below this a view almost never gains more than its penalty
TRIPLE_ARITHMETIC = 3e8  # multiplications allowed for the triples


class Screen:
    """Chi-squared statistics on a coarse grid, for all combinations at once, by matrix products."""

    def __init__(self, sample: Sample, columns: list[int]) -> None:
        self.columns, self.one_hot = columns, sample.one_hot[:, :MOST_ROWS]
        coarse = [sample.merged(j, COARSE_BINS)[1][sample.bins[j][:MOST_ROWS]] for j in columns]
        self.bins = [(np.cumsum(np.bincount(bins) > 0) - 1)[bins] for bins in coarse]  # without empty bins
        # A row of 0s and 1s for each bin of each column, and the row at which each column starts.
        flags = [bins == np.arange(bins.max() + 1)[:, None] for bins in self.bins]
        self.flags = np.vstack(flags, dtype=np.float32)
        self.starts = np.cumsum([0] + [len(block) for block in flags[:-1]])

    def families(self, expected: np.ndarray) -> list[tuple[list[View], int]]:
        """The views of each size whose counts differ most from those expected, and how many there were."""
        n = len(self.columns)
        skipped = int(len(expected) == 2)  # of two classes, the second determines the first
        p = expected[skipped:, :MOST_ROWS]
        errors = self.one_hot[skipped:] - p
        z_scores = self._z_scores(errors, p * (1 - p))
        singles, pairs = self._top(np.diag(z_scores)), self._top(np.triu(z_scores, 1))
        return [(singles, n), (pairs, n**2 // 2), (self._top(self._parities(errors))[:2], n**3 // 6)]

    def _top(self, z_scores: np.ndarray) -> list[View]:
        """Each axis of `z_scores` runs over the columns."""
        places = np.argwhere(z_scores > LEAST_Z)
        best = places[np.argsort(-z_scores[tuple(places.T)], kind="stable")[:MOST_VIEWS]]
        return [tuple(sorted(self.columns[k] for k in place)) for place in best]

    def _z_scores(self, errors: np.ndarray, variances: np.ndarray) -> np.ndarray:
        """How far the classes' counts differ from those expected, in standard deviations of chi-squared."""
        chi_squared, freedom = cells = np.zeros((2, len(self.flags), len(self.flags)))
        for error, of_each_row in zip(errors, variances, strict=True):
            excess = (self.flags * error) @ self.flags.T
            variance = (self.flags * of_each_row) @ self.flags.T
            chi_squared += excess**2 / (variance + 1)
            freedom += variance / (variance + 1)
        chi_squared, freedom = np.add.reduceat(np.add.reduceat(cells, self.starts, 1), self.starts, 2)
        return (chi_squared - freedom) / np.sqrt(2 * freedom + 1)

    def _parities(self, errors: np.ndarray) -> np.ndarray:
        """Triples in which no pair need show anything: multiply three signs (low or high) by the error."""
        n = min(len(self.columns), int(np.cbrt(TRIPLE_ARITHMETIC / errors.size)))
        signs = np.array([bins > bins.mean() for bins in self.bins[:n]], dtype=np.float32)
        signs -= signs.mean(axis=1, keepdims=True)
        signs /= signs.std(axis=1, keepdims=True) + 1e-6
        gains = np.zeros((n, n, n))
        for error in errors:
            for a in range(n - 2):
                later = signs[a + 1 :]
                sums = (later * (signs[a] * error)) @ later.T
                gains[a, a + 1 :, a + 1 :] += np.triu(sums, 1) ** 2 / (2 * error @ error + 1)
        return gains - len(errors) / 2 - np.log(n**3 / 6 + 1)
