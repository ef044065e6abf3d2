"""A choice of terms, what it is worth, and the average of all the choices that the search has tried.

A choice's *worth* is the leave-one-out loss that its terms save, in nats summed over the training rows,
less the *price* of each term: about what the search that found it could have saved by luck.
"""

from dataclasses import dataclass, replace

import numpy as np

from learnq._kernel_bayes.pool import Pool, fit_pool, softmax
from learnq._kernel_bayes.sample import Candidate, Sample

NATS_PER_SAY = 8.0  # a choice worth this much less than another gets 1/e of its say: worths are noisy
LEAST_SAY = 0.1  # beside the best's. Any less would add terms and time, and change no answer


@dataclass(frozen=True, eq=False)
class Choice:
    sample: Sample
    chosen: list[Candidate]
    pool: Pool
    scores: np.ndarray  # leave-one-out log scores of the training rows
    saved: float = 0.0  # nats, each step's divided by its design effect

    @classmethod
    def of(cls, sample: Sample, candidates: list[Candidate], start: Pool, with_doubt: bool) -> "Choice":
        log_ratios = np.array([c.left_out for c in candidates], dtype=np.float32)
        pool = fit_pool(sample, log_ratios, start, with_doubt)
        used = np.flatnonzero(pool.weights)
        chosen = [candidates[k] for k in used]
        return cls(sample, chosen, replace(pool, weights=pool.weights[used]), pool.scores(log_ratios))

    @classmethod
    def empty(cls, sample: Sample) -> "Choice":
        pool = Pool.empty(sample)
        return cls(sample, [], pool, pool.scores(np.zeros((0, *sample.one_hot.shape), dtype=np.float32)))

    @property
    def expected(self) -> np.ndarray:
        return softmax(self.scores)

    @property
    def worth(self) -> float:
        return self.saved - sum(candidate.price for candidate in self.chosen)

    def plus(self, candidates: list[Candidate]) -> "Choice":
        """This choice with these terms too, and all the weights fitted again."""
        if not candidates:
            return self
        candidates = list(dict.fromkeys(candidates + [s for c in candidates for s in c.siblings]))
        larger = Choice.of(self.sample, self.chosen + candidates, self.pool, with_doubt=False)
        if not any(candidate in candidates for candidate in larger.chosen):
            return self
        effect = self.sample.design_effect(larger.scores - self.scores, self.expected, larger.expected)
        return replace(larger, saved=self.saved + (self.pool.loss - larger.pool.loss) / effect)


def says(worths: list[float], nats_per_say: float) -> np.ndarray:
    """Shares that rise with the worths and add up to 1."""
    shares = np.exp((np.array(worths) - max(worths)) / nats_per_say)
    shares[shares < LEAST_SAY] = 0
    return shares / shares.sum()


def average(empty: Choice, choices: list[Choice], entry: float) -> Choice:
    """Average the choices' weights, and add to the doubt the chance that they are all luck.

    The odds against luck are e^(best worth - entry), so a weak signal is shrunk and not refused.
    """
    worths = [choice.worth for choice in choices]
    luck = says([entry, max(worths)], 1.0)[0] if choices else 1
    if luck == 1:
        return empty
    heard = [
        (say, Choice.of(empty.sample, choice.chosen, choice.pool, with_doubt=True))
        for say, choice in zip(says(worths, NATS_PER_SAY), choices, strict=True)
        if say
    ]
    weights: dict[Candidate, float] = {}
    for say, choice in heard:
        for candidate, weight in zip(choice.chosen, choice.pool.weights, strict=True):
            weights[candidate] = weights.get(candidate, 0.0) + say * weight
    weights = dict(sorted(weights.items(), key=lambda item: -item[1] * item[0].left_out.std()))
    parts = [[say * x for x in (c.pool.offsets, c.pool.doubt, c.pool.loss, c.scores)] for say, c in heard]
    offsets, doubt, loss, scores = (np.sum(part, axis=0) for part in zip(*parts, strict=True))
    pool = Pool(np.array(list(weights.values())), offsets, float(luck + (1 - luck) * doubt), float(loss))
    return Choice(empty.sample, list(weights), pool, scores)
