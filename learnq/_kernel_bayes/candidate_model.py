"""A candidate model, which is a set of weighted terms, and the average of those that the search has tried.

A model's *gain* is the leave-one-out loss that its terms save, in nats summed over the training rows. Its
*penalised gain* takes off each term's complexity penalty: about what the search could have saved by chance.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnq._kernel_bayes.pool import Pool, fit_pool, fit_prior_weight, softmax
from learnq._kernel_bayes.sample import Candidate, Sample

TEMPERATURE = 8.0  # nats. Gains are noisy, so a model this far behind another still gets 1/e of its weight
LEAST_WEIGHT = 0.1  # relative to the best model's. Any less would add terms and time, and change no answer


@dataclass(frozen=True, eq=False)
class CandidateModel:
    sample: Sample
    chosen: list[Candidate]
    pool: Pool
    scores: np.ndarray  # leave-one-out log scores of the training rows
    gain: float = 0.0  # nats, with each step's divided by its design effect

    @classmethod
    def empty(cls, sample: Sample) -> Self:
        pool = Pool.empty(sample)
        return cls(sample, [], pool, np.broadcast_to(np.log(sample.prior), sample.one_hot.shape))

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

    def plus(self, candidates: list[Candidate]) -> "CandidateModel":
        """This model with these terms too, and all the weights fitted again. Unweighted terms are dropped."""
        if not candidates:
            return self
        siblings = [sibling for candidate in candidates for sibling in candidate.siblings]
        candidates = list(dict.fromkeys(candidates + siblings))
        offered = self.chosen + candidates
        log_ratios = np.array([c.left_out for c in offered], dtype=np.float32)
        pool = fit_pool(self.sample, log_ratios, self.pool)
        if not pool.weights[len(self.chosen) :].any():
            return self
        scores, used = pool.scores(log_ratios), np.flatnonzero(pool.weights)
        effect = self.sample.design_effect(scores - self.scores, self.expected, softmax(scores))
        gain = self.gain + (self.pool.loss - pool.loss) / effect
        pool = replace(pool, weights=pool.weights[used])
        return CandidateModel(self.sample, [offered[k] for k in used], pool, scores, gain)


def averaging_weights(penalised_gains: list[float], temperature: float) -> np.ndarray:
    """Model-averaging weights: proportional to exp(penalised gain / temperature), with small ones dropped."""
    weights = np.exp((np.array(penalised_gains) - max(penalised_gains)) / temperature)
    weights[weights < LEAST_WEIGHT] = 0
    return weights / weights.sum()


def average(empty: CandidateModel, models: list[CandidateModel], search_penalty: float) -> CandidateModel:
    """Average the models' term weights, and add to the prior's weight the probability of no signal.

    The odds on a signal are exp(best penalised gain - search penalty), so a weak one is shrunk, not refused.
    """
    gains = [model.penalised_gain for model in models]
    p_null = averaging_weights([search_penalty, max(gains)], 1.0)[0] if models else 1
    if p_null == 1:
        return empty
    members = [pair for pair in zip(averaging_weights(gains, TEMPERATURE), models, strict=True) if pair[0]]
    weights: dict[Candidate, float] = {}
    for share, model in members:
        for candidate, weight in zip(model.chosen, model.pool.weights, strict=True):
            weights[candidate] = weights.get(candidate, 0.0) + share * weight
    strongest_first = sorted(weights, key=lambda candidate: -weights[candidate] * candidate.left_out.std())
    scores = np.sum([share * model.scores for share, model in members], axis=0)
    pool = Pool(
        weights=np.array([weights[candidate] for candidate in strongest_first]),
        offsets=np.sum([share * model.pool.offsets for share, model in members], axis=0),
        loss=float(sum(share * model.pool.loss for share, model in members)),
        prior_weight=float(p_null + (1 - p_null) * fit_prior_weight(empty.sample, scores)),
    )
    return CandidateModel(empty.sample, strongest_first, pool, scores)
