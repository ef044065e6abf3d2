"""All the columns under one product kernel, with a bandwidth for each that is tuned on the label.

A useless column is given a wide bandwidth, and so has no effect. We tune each column's inverse bandwidth,
because that lets "infinitely wide" be plain 0.
"""

from dataclasses import dataclass

import numpy as np

from learnq._kernel_bayes.binned import observed_over_expected
from learnq._kernel_bayes.pool import softmax
from learnq._kernel_bayes.sample import Bins, Candidate, Sample, Term, points

TILE = 64  # rows whose kernels fit in the processor's cache together
TUNING_ROWS, MOST_REFERENCES = 2000, 12_000  # the work grows as the square of each
STEPS, BATCH = 24, 192  # each step of the tuning follows the gradient on this many rows
LEARNING_RATE = 0.25  # so that the steps together can take an inverse bandwidth from 1 to 0, or to 5
TRIAL_STEPS = 8  # a kernel that has gained nothing by then is given up
L1_PENALTY = 1.0  # nats for each unit of inverse bandwidth, which takes a useless column's to 0
LEAST_INVERSE_BANDWIDTH = 0.05  # a bandwidth of 20 standard deviations has no effect
# Three settings are tuned with the bandwidths: this term's weight, the earlier terms', and log(pseudo-rows).
# Each has a first value, a lowest, a highest and a step size.
SETTINGS = np.array([(1.0, 0.2, 5.0, 1.0), (0.5, 0.0, 2.0, 0.5), (0.0, -12.0, 2.0, 3.0)])
# Nats for each. Leaving rows out does not undo the optimism of tuning on them, which these cover on noise.
SETTING_PENALTY, BANDWIDTH_PENALTY = 1.0, 2.0


@dataclass(frozen=True)
class JointTerm(Term):
    pseudo_rows: float
    tables: dict[int, np.ndarray]  # each bin's coordinates, in bandwidths
    bins: dict[int, np.ndarray]  # of the reference rows
    shares: np.ndarray  # for each reference row: its class one-hot, then the prior

    def log_ratio(self, bins: Bins, training: Sample | None = None) -> np.ndarray:
        queries, references = points(self.tables, bins), _padded(points(self.tables, self.bins))
        tiles = [slice(start, start + TILE) for start in range(0, len(queries), TILE)]
        sums = np.vstack([_kernels(queries, rows, references, training) @ self.shares.T for rows in tiles])
        return observed_over_expected(np.ascontiguousarray(sums.T), self.pseudo_rows)


def joint_candidate(sample: Sample, columns: list[int], scores: np.ndarray) -> Candidate | None:
    """Tune the kernel to add most to these scores."""
    tuning = _Tuning(sample, columns, scores)
    parameters, gain = tuning.run()
    tuned = zip(columns, (parameters[:-3] * tuning.unit).tolist(), strict=True)
    used = {j: value for j, value in tuned if value > LEAST_INVERSE_BANDWIDTH}
    penalty = SETTING_PENALTY * len(SETTINGS) + BANDWIDTH_PENALTY * (len(used) + 2 * np.log(len(columns)))
    # The gain is rough, but one so far below the penalty does not repay a pass over every pair of rows.
    if not used or gain < penalty / 4:
        return None
    tables = {j: tuning.tables[j] * value for j, value in used.items()}
    bins = {j: sample.bins[j][:MOST_REFERENCES] for j in used}
    pseudo_rows, shares = float(np.exp(parameters[-1])), tuning.shares[:, :MOST_REFERENCES].copy()
    term = JointTerm("joint", "kernel estimate", tuple(used), pseudo_rows, tables, bins, shares)
    return Candidate(term, term.log_ratio(sample.bins, sample), gain, penalty)


class _Tuning:
    """The leave-one-out loss of the first rows, which are in random order, and its minimisation."""

    def __init__(self, sample: Sample, columns: list[int], scores: np.ndarray) -> None:
        self.sample = sample
        self.tables = {j: sample.axes[j].coordinates("rank").astype(np.float32) for j in columns}
        self.owner = np.repeat(np.arange(len(columns)), [table.shape[1] for table in self.tables.values()])
        self.x = points(self.tables, [bins[:TUNING_ROWS] for bins in sample.bins])
        self.shares = np.vstack([sample.one_hot, np.broadcast_to(sample.prior, scores.shape)])
        self.so_far = scores[:, :TUNING_ROWS] - np.log(sample.prior)
        self.unit = np.sqrt(8 / max(len(columns), 4))  # so that each row starts with some neighbours

    def run(self) -> tuple[np.ndarray, float]:
        """The parameters, by Adam's method, and the nats that the later steps gained on their batches."""
        of_columns = np.tile([1, 0, 10 / self.unit, 1], (len(self.tables), 1))
        parameters, lowest, highest, step_sizes = np.vstack([of_columns, SETTINGS]).T
        bounds = np.linspace(0, len(self.x), -(-len(self.x) // BATCH) + 1).astype(int)
        mean, mean_square = np.zeros((2, len(parameters)))  # running means of the gradient
        gains = []
        for step in range(1, STEPS + 1):
            batch = step % (len(bounds) - 1)
            gain, gradient = self.gain(parameters, slice(bounds[batch], bounds[batch + 1]))
            gains.append(gain * len(self.sample.codes))
            if step == TRIAL_STEPS and np.mean(gains[step // 2 :]) < 0:
                break
            gradient[:-3] -= L1_PENALTY * self.unit / len(self.x)
            mean = 0.6 * mean + 0.4 * gradient
            mean_square = 0.9 * mean_square + 0.1 * gradient**2
            direction = mean / (1 - 0.6**step) / (np.sqrt(mean_square / (1 - 0.9**step)) + 1e-8)
            rate = LEARNING_RATE * min(1, 2 * (STEPS + 1 - step) / STEPS)
            parameters = np.clip(parameters + rate * step_sizes * direction, lowest, highest)
        return parameters, float(np.mean(gains[len(gains) // 2 :]))

    def gain(self, parameters: np.ndarray, batch: slice) -> tuple[float, np.ndarray]:
        """The mean loss saved, and its gradient in the inverse bandwidths and the three settings."""
        inverse_bandwidths = parameters[:-3] * self.unit
        weight, earlier, log_pseudo = parameters[-3:].tolist()
        pseudo = float(np.exp(log_pseudo))
        scaled = self.x * inverse_bandwidths[self.owner].astype(np.float32)
        shares = self.shares[:, : len(scaled)]
        so_far, seen = self.so_far[:, batch], self.sample.one_hot[:, batch]
        kernels = _kernels(scaled, batch, _padded(scaled), self.sample)
        sums = (kernels @ shares.T).T
        log_ratio = observed_over_expected(sums, pseudo)
        log_prior = np.log(self.sample.prior)
        before = softmax(log_prior + so_far)
        after = softmax(log_prior + earlier * so_far + weight * log_ratio)
        gain = np.vdot(seen, np.log((after + 1e-12) / (before + 1e-12)))
        # The chain rule, backwards: from the scores, to the sums, to each kernel, to each column.
        error = seen - after
        by_sum = weight * np.vstack([error, -error]) / (sums + pseudo)
        by_settings = [np.vdot(error, log_ratio), np.vdot(error, so_far), by_sum.sum() * pseudo]
        kernels *= by_sum.T @ shares
        by_distance = np.bincount(self.owner, _squared_distances(kernels, self.x[batch], self.x))
        gradient = np.append(-inverse_bandwidths * by_distance * self.unit, by_settings)
        return float(gain) / len(kernels), gradient / len(kernels)


def _squared_distances(weights: np.ndarray, queries: np.ndarray, references: np.ndarray) -> np.ndarray:
    """For each coordinate, the weighted sum of (query - reference)², expanded into matrix products."""
    by_query, by_reference = weights @ np.ones_like(weights[0]), np.ones_like(weights[:, 0]) @ weights
    cross = (queries * (weights @ references)).sum(axis=0)
    return by_query @ queries**2 - 2 * cross + by_reference @ references**2


def _padded(x: np.ndarray) -> np.ndarray:
    """The points as columns, with two more rows. These make q.x - |q|²/2 - |x|²/2 one matrix product."""
    return np.vstack([x.T, np.ones_like(x[:, 0]), -np.einsum("ij,ij->i", x, x) / 2])


def _kernels(queries: np.ndarray, rows: slice, references: np.ndarray, training: Sample | None) -> np.ndarray:
    """The kernel between these rows of the queries and each of the padded references.

    With `training`, both are its rows from the first on, and a row sees neither itself nor its block.
    """
    x = queries[rows]
    kernels = np.hstack([x, -(x**2).sum(axis=1, keepdims=True) / 2, np.ones_like(x[:, :1])]) @ references
    np.exp(np.maximum(kernels, -50, out=kernels), out=kernels)  # smaller numbers slow the processor down
    if training is not None and training.groups is not None:
        hidden = training.block_of if training.in_time_order else training.groups
        kernels *= hidden[rows, None] != hidden[: kernels.shape[1]]
    elif training is not None:
        np.fill_diagonal(kernels[:, rows], 0)
    return kernels
