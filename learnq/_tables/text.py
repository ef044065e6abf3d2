"""Free text: telling it from names and codes, and finding which words each text has."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words. Pairs of characters stand in.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_MARKS = r"!-/:-@\[-`{-~" + "\u00a1-\u00bf\u060c\u061f\u0964\u2010-\u206f\u3000-\u303f\uff00-\uff20"
_LETTERS = rf"[^\s{_MARKS}{_UNSPACED}]+"  # not \w, which would cut a Hindi word at every vowel sign
_WORD = re.compile(rf"{_LETTERS}(?:'{_LETTERS})*")
_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
# A piece with a digit in it is a code, and an e-mail address is one piece.
_PIECE = re.compile(rf"(?<![^\s,;|])[^\s,;|\d{_UNSPACED}]+(?![^\s,;|])|[{_UNSPACED}]{{2}}")

LONGEST_NAME = 5  # words, on average: "Brown, Mrs. Mary Ann (Smith)"
CAPITALS_IN_NAMES = 0.8  # of the words, which leaves room for "van" and "de"


def words_in(text: object) -> list[str]:
    """The words of a text, in lower case."""
    lower = str(text).lower().replace("\u2019", "'")
    return _WORD.findall(lower) + ([] if lower.isascii() else _PAIR.findall(lower))


def mean_words(texts: Iterable[object]) -> float:
    """How many words these texts have on average, not counting codes."""
    return float(np.mean([len(_PIECE.findall(str(text))) for text in texts]))


def look_like_names(texts: Iterable[object]) -> bool:
    """A few words each, nearly all with a capital."""
    pieces = [_PIECE.findall(str(text)) for text in texts]
    words = [word for found in pieces for word in found]
    capitals = sum(word.lstrip("(\"'")[:1].isupper() for word in words)
    return len(words) <= LONGEST_NAME * len(pieces) and capitals >= CAPITALS_IN_NAMES * len(words)


def share_a_word(texts: Iterable[object]) -> bool:
    """A word can teach only if it turns up again."""
    uses = Counter(word for text in texts for word in set(words_in(text)))
    return max(uses.values(), default=0) > 1


@dataclass(frozen=True)
class Words:
    """The words of a column's different texts. They are found when first needed, and only once."""

    texts: pd.Index
    known: np.ndarray | None = None  # the vocabulary to keep to, when reading new rows

    @property
    def vocabulary(self) -> np.ndarray:
        return self._found[0]

    def of(self, codes: np.ndarray) -> sparse.csr_array:
        """A row for each code and a column for each word, with 1 where the text has the word."""
        return self._found[1][codes]

    @cached_property
    def _found(self) -> tuple[np.ndarray, sparse.csr_array]:
        from sklearn.feature_extraction.text import CountVectorizer  # most tables have no use for it

        vectoriser = CountVectorizer(analyzer=words_in, vocabulary=self.known, binary=True, dtype=np.float32)
        counts = vectoriser.fit_transform([*self.texts, ""])  # a missing value has the code -1, and no words
        return vectoriser.get_feature_names_out(), sparse.csr_array(counts)
