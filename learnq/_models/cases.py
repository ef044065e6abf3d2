"""The training cases as a method takes them, and the inner folds on which it tunes itself."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

INNER_FOLDS = 3
Model = Callable[[Any], np.ndarray]  # from inputs to predictions


@dataclass(frozen=True)
class Cases:
    inputs: Any  # (cases, inputs)
    y: np.ndarray  # the codes of classes, or amounts in standard units
    weights: np.ndarray
    groups: np.ndarray  # cases that stay on one side of every split: a person's, or a stretch of time
    seed: int | None

    @property
    def n_groups(self) -> int:
        return len(np.unique(self.groups))

    def take(self, rows: np.ndarray) -> Self:
        taken = {name: getattr(self, name)[rows] for name in ("inputs", "y", "weights", "groups")}
        return replace(self, **taken)

    def fit(self, estimator: Any) -> Any:
        # Boosted trees are quicker without weights than with equal ones.
        return estimator.fit(self.inputs, self.y, self.weights if np.ptp(self.weights) else None)

    def folds(self) -> Iterator[tuple[Self, np.ndarray]]:
        """The cases to train on, and the positions of those to test, with the groups dealt out at random."""
        group = np.unique(self.groups, return_inverse=True)[1]
        part = np.random.default_rng(self.seed).permutation(group.max() + 1)[group] % INNER_FOLDS
        for tested in np.unique(part):
            train = part != tested
            if self.y.dtype.kind == "i":  # a class that would vanish lends its cases to the training side
                train |= ~np.isin(self.y, self.y[train])
            yield self.take(train), np.flatnonzero(part == tested)

    def held_out(self, method: Callable[[Self], Model]) -> tuple[np.ndarray, list[Model]]:
        """Each case's prediction by a model that was fitted to the other folds, and those models."""
        fits = [(method(train), test) for train, test in self.folds()]
        predictions = np.concatenate([model(self.inputs[test]) for model, test in fits])
        order = np.argsort(np.concatenate([test for _, test in fits]))
        return predictions[order], [model for model, _ in fits]


def boosted(trees: Any, cases: Cases, stages: str, loss: Callable[[Cases, np.ndarray], float]) -> Any:
    """Fit boosted trees, which stop when the loss of a random tenth of the cases no longer falls.

    That tenth would share people or days with the rest, so with groups an inner fold says when to stop.
    `stages` names the trees' method that gives their predictions after each round.
    """
    if cases.n_groups < len(cases.y):
        train, test = next(cases.folds())
        tested = cases.take(test)
        by_round = getattr(train.fit(trees.set_params(early_stopping=False)), stages)(tested.inputs)
        trees.set_params(max_iter=1 + int(np.argmin([loss(tested, one) for one in by_round])))
    return cases.fit(trees)
