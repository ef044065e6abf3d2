"""Ordinary methods: the default's rivals, and the stack that is the default for amounts (chapter 14).

Each takes the training cases, and returns a function from inputs to probabilities or amounts.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, special
from sklearn import ensemble
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV

from learnq._bayes.loss import row_losses

INNER_FOLDS = 3
Model = Callable[[Any], np.ndarray]  # from inputs to predictions
STRENGTHS = (0.003, 0.1, 3.0)  # the inverse of the ridge penalty: from coefficients near 0 to nearly free


class Cases(NamedTuple):
    """The training cases as a method takes them, and the inner folds on which it tunes itself."""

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
        losses = row_losses(predicted, self.y) if predicted.ndim > 1 else (predicted - self.y) ** 2
        return self.weights @ losses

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


def logistic_regression(cases: Cases) -> Model:
    """With the ridge penalty that does best on the inner folds.

    Multiplying the weights divides the penalty, whose own argument has no one name across scikit-learn's
    versions. Each fit starts from the one before.
    """
    losses = np.zeros(len(STRENGTHS))
    for train, test in list(cases.folds())[: 1 if len(cases.y) >= 3000 else None]:  # enough to choose on
        model = LogisticRegression(max_iter=2000, tol=1e-3, warm_start=True)
        for k, strength in enumerate(STRENGTHS):
            model.fit(train.inputs, train.y, strength * train.weights)
            losses[k] += cases.take(test).loss(model.predict_proba(cases.inputs[test]))
    weights = STRENGTHS[losses.argmin()] * cases.weights
    return LogisticRegression(max_iter=2000).fit(cases.inputs, cases.y, weights).predict_proba


def boosted_trees(cases: Cases, max_features: float = 0.5) -> Model:
    """They stop when the loss of a random tenth of the cases no longer falls.

    With groups that tenth shares people or days with the rest, and stops them too late. So an inner fold
    says how many of those rounds to keep.
    """
    output = "predict" if cases.y.dtype.kind == "f" else "predict_proba"
    trees = _booster(cases, max_features)
    if INNER_FOLDS <= len(np.unique(cases.groups)) < len(cases.y):
        train, test = next(cases.folds())
        by_round = getattr(train.fit(_booster(train, max_features)), f"staged_{output}")(cases.inputs[test])
        trees.early_stopping, trees.max_iter = False, 1 + np.argmin([*map(cases.take(test).loss, by_round)])
    return getattr(cases.fit(trees), output)


def _booster(cases: Cases, max_features: float) -> Any:
    sizes = np.array([len(cases.y)]) if cases.y.dtype.kind == "f" else np.bincount(cases.y)
    if cases.y.dtype.kind == "f":
        trees = ensemble.HistGradientBoostingRegressor(max_features=max_features)
    else:  # the penalty is added to a class's Hessian, which falls with its share
        trees = ensemble.HistGradientBoostingClassifier(l2_regularization=10 / len(sizes))
    can_stop = bool(sizes.min() >= 2 and len(cases.y) >= 10 * max(10, len(sizes)))  # a tenth has every class
    # Long steps on small trees score as well as short ones. A round has a tree for each class.
    trees.set_params(learning_rate=0.15, max_leaf_nodes=12, min_samples_leaf=10, random_state=cases.seed)
    trees.set_params(max_iter=min(200, 4000 // len(sizes)) if can_stop else 25, early_stopping=can_stop)
    return trees.set_params(n_iter_no_change=6, tol=1e-4 if len(sizes) <= 2 else 3e-4 * len(sizes))


def extra_trees(cases: Cases) -> Model:
    """Extremely randomised trees. Their votes are too timid, so the inner folds choose a temperature."""
    prior = np.bincount(cases.y, cases.weights) / cases.weights.sum()

    def forest(train: Cases, n_trees: int = 30) -> Model:
        return train.fit(ensemble.ExtraTreesClassifier(n_trees, random_state=cases.seed)).predict_proba

    def calibrated(votes: np.ndarray, power: float) -> np.ndarray:
        """A power of 0 gives the prior. A few votes go to the prior first, so that no class is ruled out."""
        return special.softmax(np.log(prior) + power * np.log(0.95 * votes / prior + 0.05), axis=1)

    votes, whole = cases.held_out(forest)[0], forest(cases, 150)
    best = optimize.minimize_scalar(lambda power: cases.loss(calibrated(votes, power)), bounds=(0, 5))
    return lambda new: calibrated(whole(new), best.x)


def ridge(cases: Cases, expand: Model = np.asarray) -> Model:
    """On the inputs, or on some functions of them. Leave-one-out chooses the penalty."""
    line = cases._replace(inputs=expand(cases.inputs)).fit(RidgeCV(np.logspace(-3, 4, 15)))
    return lambda new: line.predict(expand(new))


def kernel_ridge(cases: Cases) -> Model:
    """A Gaussian kernel, along each input in proportion to how much a straight line makes of it."""
    coefficients = np.abs(cases.fit(Ridge(alpha=0.05 * len(cases.y))).coef_)
    scale = np.sqrt(coefficients + coefficients.mean() + 1e-12)
    gamma = 0.25 / max((cases.inputs * scale).var(axis=0).sum(), 1e-24)
    kernels = Nystroem(gamma=gamma, n_components=min(200, len(cases.y)), random_state=cases.seed)
    kernels.set_output(transform="default").fit(cases.inputs * scale)
    return ridge(cases, lambda new: kernels.transform(new * scale))


def additive_splines(cases: Cases) -> Model:
    """A broken line for each input, with its corners at the deciles, and the sum of those lines.

    A line is a sum of ramps from one corner to the next. A first fit shows how much each input matters, and
    the second penalises the others more, as the adaptive lasso does.
    """
    corners = np.quantile(cases.inputs, np.linspace(0, 1, 11 if cases.inputs.shape[1] <= 100 else 3), axis=0)
    k, owner = np.nonzero(np.diff(corners, axis=0) > 1e-9)

    def ramps(new: np.ndarray) -> np.ndarray:
        return np.clip((new[:, owner] - corners[k, owner]) / np.diff(corners, axis=0)[k, owner], 0, 1)

    first = cases._replace(inputs=ramps(cases.inputs)).fit(Ridge(alpha=0.5 * len(cases.y)))
    scale = np.bincount(owner, first.coef_**2)[owner] / np.bincount(owner)[owner] + 1e-300
    return ridge(cases, lambda new: ramps(new) * scale / scale.max())


MEMBERS = (ridge, additive_splines, kernel_ridge, boosted_trees)


def stacking(cases: Cases) -> Model:
    """A weighted sum of the members, each averaged over its inner fits.

    The weights are from non-negative least squares on the members' held-out predictions, with a ridge
    penalty: a normal prior of variance 0.1. It shares the weight among members that agree, and takes it from
    those that only chance favours.
    """
    if not all(np.ptp(train.inputs, axis=0).any() for train, _ in cases.folds()):
        return lambda new: np.zeros(len(new))
    held_out, fits = zip(*map(cases.held_out, MEMBERS), strict=True)
    n_effective = len(np.unique(cases.groups)) * cases.weights.mean() ** 2 / np.mean(cases.weights**2)
    penalty = 10 * min(map(cases.loss, held_out)) / n_effective
    mixer = Ridge(alpha=penalty, positive=True, fit_intercept=False, tol=1e-8)
    mix = cases._replace(inputs=np.column_stack(held_out)).fit(mixer).coef_
    # Averaging the inner fits gains more than weights above 1 would, and those are unsafe on new rows.
    mix /= max(mix.sum(), 1)
    return lambda new: mix @ np.mean([[model(new) for model in models] for models in fits], axis=1)
