"""A finished default estimator: its terms, their weights, and Bayes' theorem (equation 13.3)."""

import numpy as np

from learnq._kernel_bayes.candidate_model import CandidateModel
from learnq._kernel_bayes.pool import softmax
from learnq._kernel_bayes.sample import Term
from learnq._kernel_bayes.words import WordsTerm
from learnq._support.threads import one_thread

CHUNK = 32_768  # rows predicted at a time


class Model:
    """What prediction needs of the search's final model. It does not keep the training sample."""

    def __init__(self, final: CandidateModel) -> None:
        sample = final.sample
        self.axes, self.pool = list(sample.axes), final.pool
        self.terms = [candidate.term for candidate in final.chosen]
        # The terms' columns that are made from others, strongest first.
        self.directions = {j: sample.directions[j] for j in final.directions}
        # The prior and the mean leave-one-out loss of the rows that it was fitted on.
        self.prior = sample.counts.sum(axis=1, keepdims=True, dtype=float) / sample.n_rows
        posterior = self._mixed_with_prior(final.scores)
        self.left_out_loss = float(-np.vdot(sample.counts, np.log(posterior)) / sample.n_rows)

    def sources(self, term: Term) -> list[int]:
        """The term's columns, with each direction replaced by the columns that it is made from."""
        made_from = [self.directions[j].columns if j in self.directions else (j,) for j in term.columns]
        return list(dict.fromkeys(j for columns in made_from for j in columns))

    def posterior(self, columns: list[np.ndarray], prior: np.ndarray, texts: dict) -> np.ndarray:
        """The posterior, of shape (rows, classes), where the classes have this prior."""
        n_rows = len(columns[0])
        values = dict(enumerate(columns)) | {j: one.project(columns) for j, one in self.directions.items()}
        bins = {j: self.axes[j].bins(values[j]) for j in {j for term in self.terms for j in term.columns}}
        texts = {t.columns[0]: texts[t.columns[0]] for t in self.terms if isinstance(t, WordsTerm)}
        if len(bins) == 1 and not texts:  # work out each bin once, and look the rows up
            ((j, rows),) = bins.items()
            every_bin = np.arange(len(self.axes[j].counts))
            return self._at({j: every_bin}, {}, len(every_bin), prior).take(rows, axis=0)
        chunks = [slice(start, min(start + CHUNK, n_rows)) for start in range(0, n_rows, CHUNK)]
        with one_thread():
            return np.vstack(
                [self._at(_rows(bins, k), _rows(texts, k), k.stop - k.start, prior) for k in chunks]
            )

    def _at(self, bins: dict[int, np.ndarray], texts: dict, n_rows: int, prior: np.ndarray) -> np.ndarray:
        scores = np.repeat(self.pool.offsets[:, None], n_rows, axis=1)
        for term, weight in zip(self.terms, self.pool.weights, strict=True):
            scores += weight * term.log_ratio(texts if isinstance(term, WordsTerm) else bins)
        # A row whose every value is of a kind never seen in training is no evidence.
        seen = [self.axes[j].counts[self.axes[j].counted_in(rows)] for j, rows in bins.items()]
        unseen = ~np.any(seen + [has_word.sum(axis=1) for has_word in texts.values()], axis=0)
        scores = np.where(unseen, np.log(self.prior), scores)
        # Bayes' theorem again: swap the prior of the rows that were sampled for the real one.
        joint = self._mixed_with_prior(scores) * (prior[:, None] / self.prior)
        return (joint / joint.sum(axis=0)).T

    def _mixed_with_prior(self, scores: np.ndarray) -> np.ndarray:
        weight = self.pool.prior_weight
        return (1 - weight) * softmax(scores.astype(float, copy=False)) + weight * self.prior


def _rows(columns: dict, rows: slice) -> dict:
    return {j: values[rows] for j, values in columns.items()}
