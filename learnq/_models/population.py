"""The population's probabilities, from a classifier that takes no sampling weights (chapter 14)."""

from dataclasses import replace

import numpy as np

from learnq._models.cases import Cases, Model
from learnq._models.encoding import Encoder
from learnq._models.regressors import boosted_trees
from learnq._tables.inputs import TypedRows


def population_posterior(
    in_sample: Model, X: TypedRows, codes: np.ndarray, weights: np.ndarray, seed: int | None
) -> Model:
    """Both models take rows of the table. `X`, `codes` and `weights` are those of the training cases.

    By Bayes' theorem, P(class | x) in the population is proportional to P(class | x) in the sample times
    the mean weight of the sampled cases of that class at x. Weights that depend on x alone cancel.
    """
    codes = np.unique(codes, return_inverse=True)[1]
    totals = np.bincount(codes, weights)
    factors = totals / np.bincount(codes)
    if np.allclose(weights / factors[codes], 1):  # the class alone decides the weight
        return lambda rows: _normalised(in_sample(rows) * factors)

    # Weights are products of chances, so their logarithms suit a regression, on the class and the columns.
    cases, encoder = Cases(None, np.log(weights), np.ones(len(X)), np.arange(len(X)), seed), Encoder()
    log_weight = boosted_trees(replace(cases, inputs=np.insert(encoder.fit_transform(X, cases), 0, codes, 1)))

    def joint(rows: np.ndarray) -> np.ndarray:
        inputs = encoder.transform(TypedRows(X.table, rows))
        by_class = [log_weight(np.insert(inputs, 0, code, axis=1)) for code in range(len(totals))]
        return in_sample(rows) * np.exp(np.column_stack(by_class))

    # Calibration in the large, by iterative scaling: each class's predicted total must be its weighted total.
    trained, factors = joint(X.rows), np.ones(len(totals))
    for _ in range(20):
        factors *= totals / np.maximum(weights @ _normalised(trained * factors), totals / 10)
    return lambda rows: _normalised(joint(rows) * factors)


def _normalised(joint: np.ndarray) -> np.ndarray:
    return joint / joint.sum(axis=1, keepdims=True)
