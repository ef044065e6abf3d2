"""The logarithmic opinion pool: fitting the weight of each term (equation 13.3)."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize_scalar

from learnq._kernel_bayes.newton import minimise
from learnq._kernel_bayes.sample import Sample

# Nats for each unit of weight, on a standardised term. Without it, separable classes get infinite weights.
L1_PENALTY = 0.7
# A beta prior on the prior's mixture weight, as pseudo-rows whose label is random and others whose label
# follows the terms. The first keep the weight above 0, and the second keep it small.
RANDOM_ROWS, EXPLAINED_ROWS = 0.3, 10.0
LEAST_OFFSET = -1000.0  # the optimiser needs a bound for every parameter


def softmax(scores: np.ndarray) -> np.ndarray:
    """Log scores to probabilities, down each column."""
    shares = np.exp(np.maximum(scores - scores.max(axis=0), -60))  # smaller numbers slow the processor down
    return shares / shares.sum(axis=0)


@dataclass(frozen=True)
class Pool:
    weights: np.ndarray  # one for each term, never negative
    offsets: np.ndarray  # the log prior, adjusted so that the classes keep their shares
    loss: float  # leave-one-out, in nats summed over the training rows, with the L1 penalty
    prior_weight: float = 0.0  # the prior's mixture weight: the share of every answer that is left to it

    @classmethod
    def empty(cls, sample: Sample) -> "Pool":
        log_prior = np.log(sample.prior[:, 0].astype(float))
        return cls(np.zeros(0), log_prior, float(-sample.n_rows * np.exp(log_prior) @ log_prior))

    def scores(self, log_ratios: np.ndarray) -> np.ndarray:
        return _scores(self.weights, self.offsets, log_ratios)


def fit_pool(sample: Sample, log_ratios: np.ndarray, start: Pool) -> Pool:
    """Find the weights with the least leave-one-out loss. `log_ratios` has shape (terms, classes, rows).

    `start` is a pool of the first few terms.
    """
    n_terms, n_classes, _ = log_ratios.shape
    # Each term is given mean 0 and variance 1, so that one penalty suits them all.
    row_shares = sample.repeats / sample.n_rows
    centres = log_ratios @ row_shares
    terms = log_ratios - centres[:, :, None]
    terms -= terms.mean(axis=1, keepdims=True)  # what raises every class alike changes nothing
    spreads = np.sqrt((terms**2 @ row_shares).mean(axis=1)) + 1e-6
    terms /= spreads[:, None, None]

    first = np.append(start.weights, np.zeros(n_terms - len(start.weights)))
    parameters = np.append(first * spreads, start.offsets + first @ centres)
    lower_bounds = np.repeat([0, LEAST_OFFSET], [n_terms, n_classes])
    best = minimise(partial(_PoolLoss, sample, terms), parameters, lower_bounds)
    weights = best.weights / spreads
    return Pool(weights, best.offsets - weights @ centres, best.loss)


def fit_prior_weight(sample: Sample, scores: np.ndarray) -> float:
    """The share of the prior that, mixed into the posterior of these scores, gives the least loss."""
    posterior = (softmax(scores) * sample.one_hot).sum(axis=0, dtype=float)  # of each row's own class
    prior = sample.prior[sample.codes, 0].astype(float)

    def loss(weight: float) -> float:
        of_rows = sample.repeats @ np.log((1 - weight) * posterior + weight * prior)
        return -(of_rows + RANDOM_ROWS * np.log(weight) + EXPLAINED_ROWS * np.log(1 - weight))

    return float(minimize_scalar(loss, bounds=(0, 1)).x)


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
