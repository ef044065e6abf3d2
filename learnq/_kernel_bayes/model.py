"""The finished estimator: the average of the pools that the search tried, and its predictions."""

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.utils import gen_batches

from learnq._kernel_bayes.pool import Pool, softmax
from learnq._kernel_bayes.sample import Candidate, Features, Sample, Term
from learnq._support.threads import one_thread
from learnq._tables.inputs import TypedRows

TEMPERATURE = 8.0  # nats. Gains are noisy, so a model this far behind another still gets 1/e of its weight
LEAST_WEIGHT = 0.1  # relative to the best model's. Any less would add terms and time, and change no answer
# A beta prior on the prior's mixture weight, as pseudo-rows whose label is random and others whose label
# follows the terms. The first keep the weight above 0, and the second keep it small.
RANDOM_ROWS, EXPLAINED_ROWS = 0.3, 10.0
CHUNK = 32_768  # rows predicted at a time


class Model:
    """What prediction needs of a pool. It does not keep the training sample."""

    def __init__(self, pool: Pool, prior_weight: float = 0.0) -> None:
        """`prior_weight` is the prior's mixture weight: the share of every answer that is left to it."""
        sample = pool.sample
        self.axes, self.terms = list(sample.axes), [candidate.term for candidate in pool.chosen]
        self.weights, self.offsets, self.prior_weight = pool.weights, pool.offsets, prior_weight
        # The terms' columns that are made from others, strongest first.
        self.directions = {j: sample.directions[j] for j in pool.directions}
        # The prior and the mean leave-one-out loss of the rows that it was fitted on.
        self.prior = sample.counts.sum(axis=1, keepdims=True, dtype=float) / sample.n_rows
        posterior = self._mixed_with_prior(pool.scores)
        self.left_out_loss = float(-np.vdot(sample.counts, np.log(posterior)) / sample.n_rows)

    def sources(self, term: Term) -> list[int]:
        """The term's columns, with each direction replaced by the columns that it is made from."""
        made_from = [self.directions[j].columns if j in self.directions else (j,) for j in term.columns]
        return list(dict.fromkeys(j for columns in made_from for j in columns))

    def posterior(self, X: TypedRows, prior: np.ndarray) -> np.ndarray:
        """The posterior, of shape (rows, classes), where the classes have this prior."""
        chunks = (Features(X.take(rows).columns()) for rows in gen_batches(len(X), CHUNK))
        with one_thread():
            return np.vstack([self._posterior(features, prior) for features in chunks])

    def _posterior(self, features: Features, prior: np.ndarray) -> np.ndarray:
        columns = features.arrays
        values = dict(enumerate(columns)) | {j: one.project(columns) for j, one in self.directions.items()}
        bins = {j: self.axes[j].bins(values[j]) for j in {j for term in self.terms for j in term.columns}}
        texts = {j: features.texts[j] for term in self.terms if term.kind == "words" for j in term.columns}
        if len(bins) == 1 and not texts:  # work out each bin once, and look the rows up
            ((j, rows),) = bins.items()
            every_bin = np.arange(len(self.axes[j].counts))
            return self._at({j: every_bin}, {}, len(every_bin), prior).take(rows, axis=0)
        return self._at(bins, texts, len(columns[0]), prior)

    def _at(self, bins: dict[int, np.ndarray], texts: dict, n_rows: int, prior: np.ndarray) -> np.ndarray:
        scores = np.repeat(self.offsets[:, None], n_rows, axis=1)
        for term, weight in zip(self.terms, self.weights, strict=True):
            scores += weight * term.log_ratio(texts if term.kind == "words" else bins)
        # A row whose every value is of a kind never seen in training is no evidence.
        seen = [self.axes[j].counts[self.axes[j].counted_in(rows)] for j, rows in bins.items()]
        unseen = ~np.any(seen + [has_word.sum(axis=1) for has_word in texts.values()], axis=0)
        scores = np.where(unseen, np.log(self.prior), scores)
        # Bayes' theorem again: swap the prior of the rows that were sampled for the real one.
        joint = self._mixed_with_prior(scores) * (prior[:, None] / self.prior)
        return (joint / joint.sum(axis=0)).T

    def _mixed_with_prior(self, scores: np.ndarray) -> np.ndarray:
        posterior = softmax(scores.astype(float, copy=False))
        return (1 - self.prior_weight) * posterior + self.prior_weight * self.prior


def averaging_weights(penalised_gains: list[float], temperature: float) -> np.ndarray:
    """Model-averaging weights: proportional to exp(penalised gain / temperature), with small ones dropped."""
    weights = np.exp((np.array(penalised_gains) - max(penalised_gains)) / temperature)
    weights[weights < LEAST_WEIGHT] = 0
    return weights / weights.sum()


def average(empty: Pool, tried: list[Pool], search_penalty: float) -> Model:
    """Average the pools' term weights, and add to the prior's weight the probability of no signal.

    The odds on a signal are exp(best penalised gain - search penalty), so a weak one is shrunk, not refused.
    """
    gains = {pool: pool.penalised_gain for pool in tried if pool.chosen}
    p_null = averaging_weights([search_penalty, max(gains.values())], 1.0)[0] if gains else 1
    if p_null == 1:
        return Model(empty, 1.0)
    shares = averaging_weights(list(gains.values()), TEMPERATURE)
    members = [(share, pool) for share, pool in zip(shares, gains, strict=True) if share]
    weights: dict[Candidate, float] = {}
    for share, pool in members:
        for candidate, weight in zip(pool.chosen, pool.weights, strict=True):
            weights[candidate] = weights.get(candidate, 0.0) + share * weight
    # Strongest first.
    chosen = sorted(weights, key=lambda candidate: -weights[candidate] * candidate.left_out.std())
    scores = np.sum([share * pool.scores for share, pool in members], axis=0)
    offsets = np.sum([share * pool.offsets for share, pool in members], axis=0)
    mean = Pool(empty.sample, chosen, np.array([weights[c] for c in chosen]), offsets, scores)
    return Model(mean, float(p_null + (1 - p_null) * fit_prior_weight(empty.sample, scores)))


def fit_prior_weight(sample: Sample, scores: np.ndarray) -> float:
    """The share of the prior that, mixed into the posterior of these scores, gives the least loss."""
    posterior = (softmax(scores) * sample.one_hot).sum(axis=0, dtype=float)  # of each row's own class
    prior = sample.prior[sample.codes, 0].astype(float)

    def loss(weight: float) -> float:
        of_rows = sample.repeats @ np.log((1 - weight) * posterior + weight * prior)
        return -(of_rows + RANDOM_ROWS * np.log(weight) + EXPLAINED_ROWS * np.log(1 - weight))

    return float(minimize_scalar(loss, bounds=(0, 1)).x)
