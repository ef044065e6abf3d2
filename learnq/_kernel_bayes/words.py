"""A term for the words of free text: the multinomial naive Bayes of chapter 3.

Words repeat one another, so naive Bayes is overconfident (chapter 5). Here its log ratio is
only one more term, and the pool gives it the weight that it earns.
"""

from dataclasses import dataclass

import numpy as np

from learnq._kernel_bayes.sample import Bins, Candidate, Sample, Term

SMOOTHING = (2.0, 8.0, 32.0)  # pseudo-counts of each word, shared among the classes as all words are
BLOCKS = 20


@dataclass(frozen=True)
class WordsTerm(Term):
    table: np.ndarray  # the log ratio of each class for each word; 0 for a word that training never met

    def log_ratio(self, texts: Bins) -> np.ndarray:
        has_word = texts[self.columns[0]]
        n_known = np.maximum(has_word @ self.table.any(axis=0), 1)
        # A text that is four times as long tells about twice as much, so one weight can suit every length.
        return (has_word @ self.table.T).T / np.sqrt(n_known)


def words_candidate(sample: Sample, column: int) -> Candidate:
    """The term for one column of text, at the smoothing that gains most."""
    has_word, one_hot = sample.features.texts[column], sample.one_hot
    uses = (one_hot @ has_word).astype(float)
    # Without groups, the rows of each class are dealt in turn into the blocks that are left out.
    dealt = np.argsort(np.argsort(sample.codes, kind="stable")) % BLOCKS
    left_out = np.zeros((len(SMOOTHING), *one_hot.shape), dtype=np.float32)
    for block in sample.blocks or [dealt == k for k in range(BLOCKS)]:
        texts = has_word[block]
        rest = uses - one_hot[:, block] @ texts
        left_out[:, :, block] = [_term(column, rest, one).log_ratio({column: texts}) for one in SMOOTHING]
    gains = [sample.gain(log_ratio) for log_ratio in left_out]
    best = int(np.argmax(gains))
    return Candidate(_term(column, uses, SMOOTHING[best]), left_out[best], gains[best])


def _term(column: int, uses: np.ndarray, smoothing: float) -> WordsTerm:
    return WordsTerm("words", "multinomial naive Bayes", (column,), word_log_ratios(uses, smoothing))


def word_log_ratios(uses: np.ndarray, smoothing: float) -> np.ndarray:
    """log(P(word | class) / P(word)), from the number of texts of each class that use each word."""
    totals = uses.sum(axis=1, keepdims=True) + 1
    share = totals / totals.sum()  # of all the words
    return np.log((uses / share + smoothing) / (uses.sum(axis=0) + smoothing))
