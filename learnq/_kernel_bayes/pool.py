"""Pooling: how much should each kernel estimate count? (equation 13.3)"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from learnq._kernel_bayes.sample import Sample

# Nats for each unit of weight, on a term scaled to spread 1. Or separable classes get infinite weights.
WEIGHT_CHARGE = 0.7
# Imaginary rows whose label has nothing to do with their columns, and others whose label follows them.
# The first keep the doubt above 0. The second stop a weak, smooth trend from passing for a doubtful step.
DOUBT_ROWS, SURE_ROWS = 0.3, 10.0
LEAST_DOUBT, FIRST_DOUBT, MOST_DOUBT = 2e-9, 0.02, 0.6  # where the optimiser may look, and where it starts


def softmax(scores: np.ndarray) -> np.ndarray:
    """Log scores to probabilities, down each column."""
    shares = np.exp(np.maximum(scores - scores.max(axis=0), -60))  # smaller numbers slow the processor down
    return shares / shares.sum(axis=0)


@dataclass(frozen=True)
class Pool:
    weights: np.ndarray  # one for each term, never negative
    offsets: np.ndarray  # the log prior, adjusted so that the classes keep their shares
    doubt: float  # the share of every answer that is left to the prior
    loss: float  # leave-one-out, in nats summed over the training rows, with the charges

    @classmethod
    def empty(cls, sample: Sample) -> "Pool":
        log_prior = np.log(sample.prior[:, 0].astype(float))
        return cls(np.zeros(0), log_prior, 0.0, float(-sample.n_rows * np.exp(log_prior) @ log_prior))

    def scores(self, log_ratios: np.ndarray) -> np.ndarray:
        weighted = np.tensordot(self.weights.astype(np.float32), log_ratios, 1)
        return self.offsets.astype(np.float32)[:, None] + weighted


def fit_pool(sample: Sample, log_ratios: np.ndarray, start: Pool, with_doubt: bool) -> Pool:
    """Find the weights with the least leave-one-out loss. `log_ratios` has shape (terms, classes, rows).

    `start` is a pool of the first few terms. Its offsets matter as much as its weights: from a poor start
    the optimiser can settle for doubting everything.
    """
    (n_terms, n_classes, _), n_rows = log_ratios.shape, sample.n_rows
    terms, centres, spreads = _standardised(log_ratios, sample.repeats / n_rows)
    own_prior = sample.prior[sample.codes, 0]

    def loss(guess: np.ndarray) -> tuple[float, np.ndarray]:
        """The mean loss and its gradient. A guess is the weights, the offsets, and the doubt's root."""
        weights, offsets = guess[:n_terms].astype(np.float32), guess[n_terms:-1].astype(np.float32)
        posterior = softmax((weights @ terms).reshape(n_classes, -1) + offsets[:, None])
        given = (posterior * sample.one_hot).sum(axis=0)
        total, explained, by_doubt = WEIGHT_CHARGE * guess[:n_terms].sum(), sample.repeats, 0.0
        if with_doubt:
            doubt = float(guess[-1] ** 2)
            earned = (1 - doubt) * given
            given = earned + doubt * own_prior
            # A row pulls on the weights only as far as the terms, and not the doubt, explain its label.
            explained = sample.repeats * earned / given
            total -= DOUBT_ROWS * np.log(doubt) + SURE_ROWS * np.log(1 - doubt)
            doubted = (sample.repeats * own_prior / given).sum(dtype=float) + DOUBT_ROWS / doubt
            by_doubt = 2 * guess[-1] * ((explained.sum(dtype=float) + SURE_ROWS) / (1 - doubt) - doubted)
        total -= (sample.repeats * np.log(given)).sum(dtype=float)
        error = (posterior - sample.one_hot) * explained
        gradient = np.concatenate([terms @ error.ravel() + WEIGHT_CHARGE, error.sum(axis=1), [by_doubt]])
        return total / n_rows, gradient / n_rows

    first = np.append(start.weights, np.zeros(n_terms - len(start.weights)))
    guess = np.concatenate([first * spreads, start.offsets + first @ centres, [FIRST_DOUBT**0.5]])
    bounds = [(0, None)] * n_terms + [(None, None)] * n_classes + [(LEAST_DOUBT**0.5, MOST_DOUBT**0.5)]
    options = {"ftol": 3e-7, "gtol": 1e-5, "maxfun": 100}  # as fine as single precision allows
    best = minimize(loss, guess, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    weights, doubt = best.x[:n_terms] / spreads, float(best.x[-1] ** 2) if with_doubt else 0.0
    return Pool(weights, best.x[n_terms:-1] - weights @ centres, doubt, float(best.fun * n_rows))


def _standardised(
    log_ratios: np.ndarray, row_shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each term flattened, with mean 0 and spread 1, so that one charge and one step size suit them all."""
    centres = log_ratios @ row_shares
    terms = log_ratios - centres[:, :, None]
    terms -= terms.mean(axis=1, keepdims=True)  # what raises every class alike changes nothing
    spreads = np.sqrt((terms**2 @ row_shares).mean(axis=1)) + 1e-6
    terms /= spreads[:, None, None]
    return terms.reshape(len(terms), -1), centres, spreads
