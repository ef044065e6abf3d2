"""The logarithmic opinion pool: a set of terms, and the weight of each (equation 13.3).

Each pool is a candidate model. Its *gain* is the leave-one-out loss that its terms save, in nats summed over
the training rows. Its *penalised gain* takes off each term's complexity penalty: about what the search could
have saved by chance.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from learnq._kernel_bayes.newton import minimise
from learnq._kernel_bayes.sample import Candidate, Sample

# Nats for each unit of weight, on a standardised term. Without it, separable classes get infinite weights.
L1_PENALTY = 0.7
LEAST_OFFSET = -1000.0  # the optimiser needs a bound for every parameter


def softmax(scores: np.ndarray) -> np.ndarray:
    """Log scores to probabilities, down each column."""
    shares = np.exp(np.maximum(scores - scores.max(axis=0), -60))  # smaller numbers slow the processor down
    return shares / shares.sum(axis=0)


@dataclass(frozen=True, eq=False)
class Pool:
    sample: Sample
    chosen: list[Candidate]
    weights: np.ndarray  # one for each term, never negative
    offsets: np.ndarray  # the log prior, adjusted so that the classes keep their shares
    scores: np.ndarray  # leave-one-out log scores of the training rows
    loss: float = 0.0  # leave-one-out, in nats summed over the training rows, with the L1 penalty
    gain: float = 0.0  # nats, with each step's divided by its design effect

    @classmethod
    def empty(cls, sample: Sample) -> "Pool":
        log_prior = np.log(sample.prior[:, 0].astype(float))
        scores = np.broadcast_to(np.log(sample.prior), sample.one_hot.shape)
        loss = float(-sample.n_rows * np.exp(log_prior) @ log_prior)
        return cls(sample, [], np.zeros(0), log_prior, scores, loss)

    @property
    def expected(self) -> np.ndarray:
        """Each training row's leave-one-out posterior."""
        return softmax(self.scores)

    @property
    def penalised_gain(self) -> float:
        of_terms = sum(candidate.penalty for candidate in self.chosen)
        n_columns = sum(len(self.sample.directions[j].columns) for j in self.directions)
        return self.gain - of_terms - n_columns * self.sample.column_penalty

    @property
    def directions(self) -> list[int]:
        """The columns in use that are directions, in the order of the terms."""
        used = dict.fromkeys(j for candidate in self.chosen for j in candidate.term.columns)
        return [j for j in used if j in self.sample.directions]

    def plus(self, candidates: list[Candidate]) -> "Pool":
        """This pool with these terms too, and all the weights fitted again. Unweighted terms are dropped."""
        if not candidates:
            return self
        siblings = [sibling for candidate in candidates for sibling in candidate.siblings]
        offered = self.chosen + list(dict.fromkeys(candidates + siblings))
        log_ratios = np.array([c.left_out for c in offered], dtype=np.float32)
        weights, offsets, loss = fit_weights(log_ratios, self)
        if not weights[len(self.chosen) :].any():
            return self
        scores, used = _scores(weights, offsets, log_ratios), np.flatnonzero(weights)
        effect = self.sample.design_effect(scores - self.scores, self.expected, softmax(scores))
        gain = self.gain + (self.loss - loss) / effect
        return Pool(self.sample, [offered[k] for k in used], weights[used], offsets, scores, loss, gain)


def fit_weights(log_ratios: np.ndarray, start: Pool) -> tuple[np.ndarray, np.ndarray, float]:
    """The weights and the offsets with the least leave-one-out loss, and that loss.

    `log_ratios` has shape (terms, classes, rows), and `start` is a pool of the first few terms.
    """
    n_terms, n_classes, _ = log_ratios.shape
    # Each term is given mean 0 and variance 1, so that one penalty suits them all.
    row_shares = start.sample.repeats / start.sample.n_rows
    centres = log_ratios @ row_shares
    terms = log_ratios - centres[:, :, None]
    terms -= terms.mean(axis=1, keepdims=True)  # what raises every class alike changes nothing
    spreads = np.sqrt((terms**2 @ row_shares).mean(axis=1)) + 1e-6
    terms /= spreads[:, None, None]

    first = np.append(start.weights, np.zeros(n_terms - len(start.weights)))
    parameters = np.append(first * spreads, start.offsets + first @ centres)
    lower_bounds = np.repeat([0, LEAST_OFFSET], [n_terms, n_classes])
    best = minimise(partial(_PoolLoss, start.sample, terms), parameters, lower_bounds)
    weights = best.weights / spreads
    return weights, best.offsets - weights @ centres, best.loss


class _PoolLoss:
    """A pool's loss, which is that of logistic regression. The parameters are the weights and the offsets."""

    def __init__(self, sample: Sample, terms: np.ndarray, parameters: np.ndarray) -> None:
        self.sample, self.terms, self.parameters = sample, terms, parameters
        self.weights, self.offsets = parameters[: len(terms)], parameters[len(terms) :]
        self.posterior = softmax(_scores(self.weights, self.offsets, terms))
        own = (self.posterior * sample.one_hot).sum(axis=0)
        self.loss = float(L1_PENALTY * self.weights.sum() - (sample.repeats * np.log(own)).sum(dtype=float))

    def gradient_and_hessian(self) -> tuple[np.ndarray, np.ndarray]:
        errors = (self.posterior - self.sample.one_hot) * self.sample.repeats
        by_weight = self.terms.reshape(len(self.terms), -1) @ errors.ravel() + L1_PENALTY
        gradient = np.concatenate([by_weight, errors.sum(axis=1)], dtype=float)
        return gradient, _covariance(self.terms, self.posterior, self.sample.repeats).astype(float)


def _covariance(terms: np.ndarray, p: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Of the terms and a flag for each class, under each row's posterior `p`, summed over the rows."""
    if len(p) == 2:  # the same sums, in half the time
        roots = np.sqrt(p[0] * p[1] * counts)
        flat = (terms[:, 1] - terms[:, 0]) * roots
        mixed = np.outer(flat @ roots, [-1, 1])
    else:
        roots = np.sqrt(p * counts)
        apart = terms - np.einsum("tci,ci->ti", terms, p)[:, None]
        apart *= roots
        flat = apart.reshape(len(terms), -1)
        mixed = np.einsum("tci,ci->tc", apart, roots)
    of_flags = np.diag(p @ counts) - (p * counts) @ p.T + 1  # the 1 stops all offsets from drifting alike
    return np.vstack([np.hstack([flat @ flat.T, mixed]), np.hstack([mixed.T, of_flags])])


def _scores(weights: np.ndarray, offsets: np.ndarray, terms: np.ndarray) -> np.ndarray:
    return offsets.astype(np.float32)[:, None] + weights.astype(np.float32) @ terms.swapaxes(0, 1)
