"""The population's probabilities, from a classifier that takes no sampling weights (chapter 14)."""

from typing import Any

import numpy as np

from learnq._models.cases import Cases, Model
from learnq._models.encoding import Encoder
from learnq._models.methods import boosted_trees
from learnq._tables.inputs import TypedRows
from learnq._tables.problem import Problem


def population_posterior(
    in_sample: Model, problem: Problem, train: Any, weights: Any, seed: int | None
) -> Model:
    """Both models take rows of the table. `weights` are those of the training rows.

    By Bayes' theorem, P(class | x) in the population is proportional to P(class | x) in the sample times
    the mean weight of the sampled cases of that class at x. Weights that depend on x alone cancel.
    """
    codes = np.unique(problem.codes[train], return_inverse=True)[1]
    totals = np.bincount(codes, weights)
    factors = totals / np.bincount(codes)
    if np.allclose(weights / factors[codes], 1):  # the class alone decides the weight
        return lambda rows: _normalised(in_sample(rows) * factors)

    # Weights are products of chances, so their logarithms suit a regression, on the class and the columns.
    cases, encoder = (
        Cases(train, np.log(weights), np.ones(len(train)), np.arange(len(train)), seed),
        Encoder(),
    )
    inputs = encoder.fit_transform(TypedRows(problem.typed, train), cases)
    log_weight = boosted_trees(cases._replace(inputs=np.insert(inputs, 0, codes, axis=1)))

    def joint(rows: np.ndarray) -> np.ndarray:
        inputs = encoder.transform(TypedRows(problem.typed, rows))
        by_class = [log_weight(np.insert(inputs, 0, code, axis=1)) for code in range(len(totals))]
        return in_sample(rows) * np.exp(np.column_stack(by_class))

    # Calibration in the large, by iterative scaling: each class's predicted total must be its weighted total.
    trained, factors = joint(train), np.ones(len(totals))
    for _ in range(20):
        factors *= totals / np.maximum(weights @ _normalised(trained * factors), totals / 10)
    return lambda rows: _normalised(joint(rows) * factors)


def _normalised(joint: np.ndarray) -> np.ndarray:
    return joint / joint.sum(axis=1, keepdims=True)
