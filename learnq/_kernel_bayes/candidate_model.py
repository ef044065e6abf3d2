"""A candidate model, which is a set of weighted terms, and the average of those that the search has tried.

A model's *gain* is the leave-one-out loss that its terms save, in nats summed over the training rows. Its
*penalised gain* takes off each term's complexity penalty: about what the search could have saved by chance.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learnq._kernel_bayes.pool import Pool, fit_pool, softmax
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
    def fit(cls, sample: Sample, candidates: list[Candidate], start: Pool, mix_prior: bool) -> Self:
        """Fit the terms' weights, and keep the terms that get any."""
        log_ratios = np.array([c.left_out for c in candidates], dtype=np.float32)
        pool = fit_pool(sample, log_ratios, start, mix_prior)
        used = np.flatnonzero(pool.weights)
        chosen = [candidates[k] for k in used]
        return cls(sample, chosen, replace(pool, weights=pool.weights[used]), pool.scores(log_ratios))

    @classmethod
    def empty(cls, sample: Sample) -> Self:
        pool = Pool.empty(sample)
        no_terms = np.zeros((0, *sample.one_hot.shape), dtype=np.float32)
        return cls(sample, [], pool, pool.scores(no_terms))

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
        """This model with these terms too, and all the weights fitted again."""
        if not candidates:
            return self
        siblings = [sibling for candidate in candidates for sibling in candidate.siblings]
        candidates = list(dict.fromkeys(candidates + siblings))
        larger = CandidateModel.fit(self.sample, self.chosen + candidates, self.pool, mix_prior=False)
        if not any(candidate in candidates for candidate in larger.chosen):
            return self
        effect = self.sample.design_effect(larger.scores - self.scores, self.expected, larger.expected)
        return replace(larger, gain=self.gain + (self.pool.loss - larger.pool.loss) / effect)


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
    members = [
        (share, CandidateModel.fit(empty.sample, model.chosen, model.pool, mix_prior=True))
        for share, model in zip(averaging_weights(gains, TEMPERATURE), models, strict=True)
        if share
    ]
    weights: dict[Candidate, float] = {}
    for share, model in members:
        for candidate, weight in zip(model.chosen, model.pool.weights, strict=True):
            weights[candidate] = weights.get(candidate, 0.0) + share * weight
    strongest_first = sorted(weights, key=lambda candidate: -weights[candidate] * candidate.left_out.std())
    prior_weight = sum(share * model.pool.prior_weight for share, model in members)
    pool = Pool(
        weights=np.array([weights[candidate] for candidate in strongest_first]),
        offsets=np.sum([share * model.pool.offsets for share, model in members], axis=0),
        prior_weight=float(p_null + (1 - p_null) * prior_weight),
        loss=float(sum(share * model.pool.loss for share, model in members)),
    )
    scores = np.sum([share * model.scores for share, model in members], axis=0)
    return CandidateModel(empty.sample, strongest_first, pool, scores)
