"""What each of the project's functions should return, worked out without the solutions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special, stats
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder, StandardScaler

Array = np.ndarray
Classifier = Callable[[Array, Array, Array], Array]


def class_priors(y: Array) -> Any:
    return [np.mean(y == c) for c in sorted(set(y))]


def posteriors(priors: Array, likelihoods: Array) -> Any:
    return from_logs(priors, np.log(likelihoods))


def deal(n_rows: int, n_folds: int = 5, seed: int = 0) -> Any:
    return np.random.default_rng(seed).permutation(n_rows) % n_folds


def held_out(classifier: Classifier, X: Array, y: Array, folds: Array) -> Any:
    return [classifier(X[folds != fold], y[folds != fold], X[[i]])[0] for i, fold in enumerate(folds)]


def category_nb(X_train: Array, y_train: Array, X_new: Array, alpha: float = 1) -> Any:
    encoder = OrdinalEncoder(dtype=int, handle_unknown="use_encoded_value", unknown_value=-1)
    model = CategoricalNB(alpha=alpha).fit(encoder.fit_transform(X_train), y_train)
    logs = model.class_log_prior_
    for by_level, codes in zip(model.feature_log_prob_, encoder.transform(X_new).T, strict=True):
        unseen = np.log(alpha / (model.class_count_ + alpha * by_level.shape[1]))
        logs = logs + np.column_stack([by_level, unseen])[:, codes].T
    return special.softmax(logs, axis=1)


def from_logs(priors: Array, log_likelihoods: Array) -> Any:
    return special.softmax(np.log(priors) + log_likelihoods, axis=1)


def gaussian_nb(X_train: Array, y_train: Array, X_new: Array) -> Any:
    return GaussianNB(var_smoothing=0).fit(X_train, y_train).predict_proba(X_new)


def neighbours(X_train: Array, y_train: Array, X_new: Array, k: int = 15) -> Any:
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(k)).fit(X_train, y_train)
    return (k * model.predict_proba(X_new) + 1) / (k + len(model.classes_))


def log_kde(points: Array, data: Array, bandwidths: Array) -> Any:
    kernels = [stats.norm.logpdf(points, row, bandwidths).sum(axis=1) for row in data]
    return special.logsumexp(kernels, axis=0, b=1 / len(data))


def kernel_classifier(X_train: Array, y_train: Array, X_new: Array) -> Any:
    classes = [X_train[y_train == c] for c in sorted(set(y_train))]
    variances = [np.diag(stats.gaussian_kde(rows.T).covariance) for rows in classes]
    logs = [log_kde(X_new, rows, np.sqrt(v)) for rows, v in zip(classes, variances, strict=True)]
    return from_logs(class_priors(y_train), np.transpose(logs))


def row_losses(probabilities: Array, y: Array) -> Any:
    return [-np.log(max(row[label], 1e-15)) for row, label in zip(probabilities, y, strict=True)]


def prior_losses(y: Array) -> Any:
    return [-np.log(np.mean(y == label)) for label in y]


def quotient(losses: Array, baseline_losses: Array) -> Any:
    return 1 - sum(losses) / sum(baseline_losses)


def interval(losses: Array, baseline_losses: Array) -> Any:
    """The delta method in its general form: the gradient of Q on each side of the means' covariance."""
    loss, baseline = np.mean(losses), np.mean(baseline_losses)
    gradient = np.array([-1 / baseline, loss / baseline**2])
    error = np.sqrt(gradient @ np.cov(losses, baseline_losses) @ gradient / len(losses))
    return quotient(losses, baseline_losses) + 1.96 * error * np.array([-1, 1])


def study(classifier: Classifier, X: Array, y: Array, groups: Array) -> Any:
    membership = np.equal.outer(np.unique(groups), groups)
    folds = deal(len(membership)) @ membership
    losses = membership @ row_losses(held_out(classifier, X, y, folds), y)
    baselines = membership @ prior_losses(y)
    return quotient(losses, baselines), *interval(losses, baselines)
