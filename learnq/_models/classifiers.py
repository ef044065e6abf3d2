"""Three ordinary classifiers, to set beside the default estimator."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from learnq._bayes.loss import row_losses
from learnq._models.cases import Cases, Model, boosted

STRENGTHS = (0.003, 0.1, 3.0)  # the inverse of the ridge penalty: from coefficients near 0 to nearly free


def _loss(cases: Cases, posterior: np.ndarray) -> float:
    return float(cases.weights @ row_losses(posterior, cases.y))


def logistic_regression(cases: Cases) -> Model:
    """With the ridge penalty that does best on the inner folds.

    Multiplying the weights divides the penalty, whose own argument has no one name across scikit-learn's
    versions. Each fit starts from the one before.
    """

    def fitted(model: LogisticRegression, train: Cases, strength: float) -> Model:
        return model.fit(train.inputs, train.y, strength * train.weights).predict_proba

    losses = np.zeros(len(STRENGTHS))
    for train, test in list(cases.folds())[: 1 if len(cases.y) >= 3000 else None]:  # enough to choose on
        model, tested = LogisticRegression(max_iter=2000, tol=1e-3, warm_start=True), cases.take(test)
        losses += [_loss(tested, fitted(model, train, strength)(tested.inputs)) for strength in STRENGTHS]
    return fitted(LogisticRegression(max_iter=2000), cases, STRENGTHS[losses.argmin()])


def boosted_trees(cases: Cases) -> Model:
    sizes = np.bincount(cases.y)
    # The tenth that is set aside needs ten rows, and room for one of each class.
    can_stop_early = bool(sizes.min() >= 2 and len(cases.y) >= 10 * max(10, len(sizes)))
    trees = HistGradientBoostingClassifier(
        max_iter=min(250, 4000 // len(sizes)) if can_stop_early else 20,  # a round has a tree for each class
        learning_rate=0.15,  # long, damped steps on small trees score as well as short ones, and end sooner
        l2_regularization=10 / len(sizes),  # it is added to a class's Hessian, which falls with its share
        max_leaf_nodes=12,
        min_samples_leaf=10,
        early_stopping=can_stop_early,
        n_iter_no_change=6,
        tol=1e-4 if len(sizes) == 2 else 3e-4 * len(sizes),  # a round of more trees must save more
        random_state=cases.seed,
    )
    return boosted(trees, cases, "staged_predict_proba", _loss).predict_proba


def extra_trees(cases: Cases) -> Model:
    """Extremely randomised trees. Their votes are too timid, so the inner folds choose a temperature."""
    prior = np.bincount(cases.y, cases.weights) / cases.weights.sum()

    def forest(train: Cases, n_trees: int = 40) -> Model:
        return train.fit(ExtraTreesClassifier(n_trees, random_state=cases.seed)).predict_proba

    def calibrated(votes: np.ndarray, power: float) -> np.ndarray:
        """A power of 0 gives the prior. A few votes go to the prior first, so that no class is ruled out."""
        return softmax(np.log(prior) + power * np.log(0.95 * votes / prior + 0.05), axis=1)

    votes, _ = cases.held_out(forest)
    power = minimize_scalar(lambda power: _loss(cases, calibrated(votes, power)), bounds=(0, 5)).x
    whole = forest(cases, 150)
    return lambda inputs: calibrated(whole(inputs), power)
