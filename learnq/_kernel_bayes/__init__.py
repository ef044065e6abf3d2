"""The default estimator: Bayes' theorem over a weighted pool of terms (chapter 13).

Most terms are kernel estimates. Two kinds are the linear discriminant and ridge logistic regression.

Read it in this order. `axes` turns each column into bins, and `sample` holds the binned training rows.
`binned`, `linear`, `joint` and `words` are the kinds of term, and `screen` picks the pairs to try. `pursuit`
(with `single_index`) finds a `direction` across the columns. `pool` fits the weights of a set of terms by
`newton`, and `search` runs the steps. `model` averages the pools that were tried, and predicts. `classifier`
is the public class.
"""

from learnq._kernel_bayes.classifier import KernelBayesClassifier, column_q

__all__ = ["KernelBayesClassifier", "column_q"]
