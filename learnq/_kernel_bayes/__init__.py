"""The default estimator: Bayes' theorem over a pool of kernel estimates (chapter 13).

Read it in this order. `axes` turns each column into bins, and `sample` holds the binned training rows.
`binned`, `wide` (with `refined`), `joint` and `words` are the kinds of term, and `screen` picks the pairs
worth trying. `pool` fits the terms' weights by `newton`, `choice` says what a set of terms is worth, and
`search` runs the steps. `model` predicts. `classifier` is the public face, and `fitted` is what the rest of
learnq uses.
"""

from learnq._kernel_bayes.classifier import KernelBayesClassifier
from learnq._kernel_bayes.fitted import Fitted, column_q, fit_default
from learnq._kernel_bayes.words import telling_words

__all__ = ["Fitted", "KernelBayesClassifier", "column_q", "fit_default", "telling_words"]
