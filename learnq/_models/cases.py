"""The training cases as a method takes them, and the inner folds on which it tunes itself."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from learnq._bayes.loss import row_losses

INNER_FOLDS = 3
Model = Callable[[Any], np.ndarray]  # from inputs to predictions


class Cases(NamedTuple):
    inputs: Any  # (cases, inputs)
    y: np.ndarray  # whole-number codes of classes, or amounts in standard units
    weights: np.ndarray
    groups: np.ndarray  # cases that stay on one side of every split: a person's, or a stretch of time
    seed: int | None

    def take(self, rows: np.ndarray) -> "Cases":
        return Cases(self.inputs[rows], self.y[rows], self.weights[rows], self.groups[rows], self.seed)

    def fit(self, estimator: Any) -> Any:
        # Boosted trees are quicker without weights than with weights of 1.
        return estimator.fit(self.inputs, self.y, None if np.all(self.weights == 1) else self.weights)

    def loss(self, predicted: np.ndarray) -> float:
        """Squared loss for an amount each, and log loss for a row of probabilities each."""
        return self.weights @ (
            row_losses(predicted, self.y) if predicted.ndim > 1 else (predicted - self.y) ** 2
        )

    def folds(self) -> Iterator[tuple["Cases", np.ndarray]]:
        """The cases to train on, and the positions of those to test, with the groups dealt out at random."""
        group = np.unique(self.groups, return_inverse=True)[1]
        part = np.random.default_rng(self.seed).permutation(group.max() + 1)[group] % INNER_FOLDS
        for tested in np.unique(part):
            # A class that would vanish from the training side lends it its cases.
            lent = ~np.isin(self.y, self.y[part != tested]) if self.y.dtype.kind == "i" else False
            yield self.take((part != tested) | lent), np.flatnonzero(part == tested)

    def held_out(self, method: Callable[["Cases"], Model]) -> tuple[np.ndarray, list[Model]]:
        """Each case's prediction by a model that was fitted to the other folds, and those models."""
        models, tests = zip(*((method(train), test) for train, test in self.folds()), strict=True)
        predictions = [model(self.inputs[test]) for model, test in zip(models, tests, strict=True)]
        return np.concatenate(predictions)[np.argsort(np.concatenate(tests))], list(models)
