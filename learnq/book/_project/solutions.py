# mypy: allow-untyped-defs
"""The finished project. A student's file starts as these headers and docstrings, without the bodies."""

import numpy as np

from learnq.textbook import scott_bandwidth


def class_priors(y):
    """The share of the rows that is in each class."""
    return np.bincount(y) / len(y)


def posteriors(priors, likelihoods):
    """Bayes' theorem for many rows at once.

    `likelihoods` has a row for each case and a column for each class.
    Return the posteriors, in the same shape.
    """
    joint = priors * likelihoods
    evidence = joint.sum(axis=1, keepdims=True)
    return joint / evidence


def deal(n_rows, n_folds=5, seed=0):
    """A fold's number for each row.

    Count 0, 1, ..., n_folds - 1 over and over, and shuffle the result with
    np.random.default_rng(seed).permutation.
    """
    in_turn = np.arange(n_rows) % n_folds
    return np.random.default_rng(seed).permutation(in_turn)


def held_out(classifier, X, y, folds):
    """Each row's probabilities, from a model that never saw its fold.

    `folds` has a fold's number for each row. Keep the rows in their order.
    """
    probabilities = np.zeros((len(y), y.max() + 1))
    for fold in np.unique(folds):
        test = folds == fold
        train = ~test
        probabilities[test] = classifier(X[train], y[train], X[test])
    return probabilities


def category_nb(X_train, y_train, X_new, alpha=1):
    """Naive Bayes for categories, with alpha added to every count.

    X holds whole-number codes. A column's levels are the distinct codes in
    its training rows. A new row may have some other code, whose count is 0.
    """
    priors = class_priors(y_train)
    likelihoods = np.ones((len(X_new), len(priors)))
    for j in range(X_train.shape[1]):
        n_levels = len(np.unique(X_train[:, j]))
        for c in range(len(priors)):
            seen = X_train[y_train == c, j]
            counts = np.array([np.sum(seen == value) for value in X_new[:, j]])
            total = len(seen) + alpha * n_levels
            likelihoods[:, c] *= (counts + alpha) / total
    return posteriors(priors, likelihoods)


def from_logs(priors, log_likelihoods):
    """As `posteriors`, given the logarithms of the likelihoods.

    It must work even if a row's logarithms are all near -5000.
    """
    # Only the ratios within a row matter, so make the largest likelihood 1.
    largest = log_likelihoods.max(axis=1, keepdims=True)
    return posteriors(priors, np.exp(log_likelihoods - largest))


def gaussian_nb(X_train, y_train, X_new):
    """Naive Bayes with a Gaussian for each column in each class.

    A standard deviation divides by the number of rows, as np.std does.
    """
    priors = class_priors(y_train)
    logs = np.zeros((len(X_new), len(priors)))
    for c in range(len(priors)):
        rows = X_train[y_train == c]
        mean, sd = rows.mean(axis=0), rows.std(axis=0)
        z = (X_new - mean) / sd
        by_column = -(z**2) / 2 - np.log(sd * np.sqrt(2 * np.pi))
        logs[:, c] = by_column.sum(axis=1)
    return from_logs(priors, logs)


def neighbours(X_train, y_train, X_new, k=15):
    """The classes' shares among the k nearest training rows.

    Measure each column in units of its standard deviation in the training
    rows. Add 1 to each class's count, so that no probability is 0.
    """
    n_classes = y_train.max() + 1
    scale = X_train.std(axis=0)
    probabilities = np.zeros((len(X_new), n_classes))
    for i, row in enumerate(X_new):
        gaps = (X_train - row) / scale
        nearest = np.argsort((gaps**2).sum(axis=1))[:k]
        votes = np.bincount(y_train[nearest], minlength=n_classes) + 1
        probabilities[i] = votes / votes.sum()
    return probabilities


def log_kde(points, data, bandwidths):
    """The logarithm of the Gaussian kernel density at each row of `points`.

    Far from the data a kernel rounds to 0, so stay in logarithms:
    np.logaddexp.reduce(logs) is a safe np.log(np.exp(logs).sum()).
    """
    log_width = np.log(bandwidths * np.sqrt(2 * np.pi))
    logs = np.zeros(len(points))
    for i, point in enumerate(points):
        u = (point - data) / bandwidths
        log_kernels = (-(u**2) / 2 - log_width).sum(axis=1)
        logs[i] = np.logaddexp.reduce(log_kernels) - np.log(len(data))
    return logs


def kernel_classifier(X_train, y_train, X_new):
    """Bayes' theorem with a kernel density for each class.

    Each class gets its own bandwidths, by Scott's rule. Chapter 6's
    scott_bandwidth(spread, n_rows, n_columns) takes an array of spreads.
    Here a standard deviation divides by N - 1, which is ddof=1 in NumPy.
    """
    priors = class_priors(y_train)
    log_densities = np.zeros((len(X_new), len(priors)))
    for c in range(len(priors)):
        members = X_train[y_train == c]
        spreads = members.std(axis=0, ddof=1)
        bandwidths = scott_bandwidth(spreads, len(members), len(spreads))
        log_densities[:, c] = log_kde(X_new, members, bandwidths)
    return from_logs(priors, log_densities)


def row_losses(probabilities, y):
    """Each row's loss in nats. Count a probability below 1e-15 as 1e-15."""
    of_label = probabilities[np.arange(len(y)), y]
    return -np.log(np.maximum(of_label, 1e-15))


def prior_losses(y):
    """Each row's loss in nats, if we forecast the classes' shares in y."""
    return -np.log(class_priors(y)[y])


def quotient(losses, baseline_losses):
    """The learning quotient, from each row's loss and its baseline loss."""
    baseline = baseline_losses.mean()
    return (baseline - losses.mean()) / baseline


def interval(losses, baseline_losses):
    """The ends of Q's 95% interval, (low, high), by the delta method.

    They lie 1.96 standard errors either side of Q. Do not cut them at 0 or 1.
    """
    q = quotient(losses, baseline_losses)
    d = losses - (1 - q) * baseline_losses
    error = d.std(ddof=1) / np.sqrt(len(d)) / baseline_losses.mean()
    return q - 1.96 * error, q + 1.96 * error


def study(classifier, X, y, groups):
    """Held-out Q and its interval: (q, low, high).

    `groups` numbers each row's person, from 0 with no gaps. Deal the people
    to five folds, with seed 0, and keep each person's rows together. For the
    interval, add up each person's losses and treat that total as one row.
    """
    folds = deal(groups.max() + 1)[groups]
    losses = row_losses(held_out(classifier, X, y, folds), y)
    totals = np.bincount(groups, weights=losses)
    baselines = np.bincount(groups, weights=prior_losses(y))
    low, high = interval(totals, baselines)
    return quotient(totals, baselines), low, high
