"""Kernel densities, loss and the quotient (chapters 6 to 8)."""

import math
from collections.abc import Sequence

from learnq.textbook._naive_bayes import evidence, normalise
from learnq.textbook._types import Row


def gaussian_kernel(u: float) -> float:
    """Equation 6.1: the Gaussian kernel, with area 1 and standard deviation 1.

    >>> round(gaussian_kernel(0), 4)
    0.3989
    """
    return math.exp(-(u**2) / 2) / math.sqrt(2 * math.pi)


def kde_1d(x: float, data: Row, bandwidth: float) -> float:
    """Equation 6.2: the density at x, as the average of one kernel on each value.

    >>> round(kde_1d(1, data=[0, 2], bandwidth=1), 4)
    0.242
    """
    total = 0.0
    for value in data:
        total += gaussian_kernel((x - value) / bandwidth) / bandwidth
    return total / len(data)


def kde(point: Row, data: Sequence[Row], bandwidths: Row) -> float:
    """Equation 6.3: the density at a point. Kernels multiply across columns, and add over rows.

    >>> round(kde([0, 0], data=[[0, 0]], bandwidths=[1, 1]), 4)
    0.1592
    """
    total = 0.0
    for row in data:
        height = 1.0
        for x, value, bandwidth in zip(point, row, bandwidths, strict=True):
            height *= gaussian_kernel((x - value) / bandwidth) / bandwidth
        total += height
    return total / len(data)


def scott_bandwidth(spread: float, n_rows: int, n_columns: int = 1) -> float:
    """Equation 6.4: Scott's rule, for a column whose standard deviation is `spread`.

    >>> round(scott_bandwidth(10, 400), 2)
    3.02
    """
    return spread * n_rows ** (-1 / (n_columns + 4))


def silverman_bandwidth(spread: float, n_rows: int, n_columns: int = 1) -> float:
    """Equation 6.5: Silverman's rule, in the form that SciPy uses.

    >>> round(silverman_bandwidth(10, 400), 2)
    3.2
    """
    return spread * (n_rows * (n_columns + 2) / 4) ** (-1 / (n_columns + 4))


def leave_one_out_likelihood(data: Row, bandwidth: float) -> float:
    """Equation 6.6: the mean log-likelihood of the values, each under the estimate from all the others.

    >>> round(leave_one_out_likelihood([0, 1], bandwidth=1), 4)
    -1.4189
    """
    values = list(data)
    total = 0.0
    for i, value in enumerate(values):
        density = kde_1d(value, values[:i] + values[i + 1 :], bandwidth)
        total += math.log(density) if density > 0 else -math.inf
    return total / len(values)


def class_priors(one_hot: Sequence[Sequence[int]]) -> list[float]:
    """Equation 7.1: each class's share of the rows.

    >>> class_priors([[1, 0], [0, 1], [0, 1], [0, 1]])
    [0.25, 0.75]
    """
    counts = [0] * len(one_hot[0])
    for row in one_hot:
        for c, flag in enumerate(row):
            counts[c] += int(flag)
    return [count / len(one_hot) for count in counts]


def probability_of_labels(one_hot: Sequence[Sequence[int]], posteriors: Sequence[Row]) -> float:
    """Equation 7.2: the probability that a model gives to all the labels together.

    >>> probability_of_labels([[1, 0], [0, 1]], [[0.5, 0.5], [0.25, 0.75]])
    0.375
    """
    product = 1.0
    for flags, posterior in zip(one_hot, posteriors, strict=True):
        for flag, probability in zip(flags, posterior, strict=True):
            product *= probability**flag
    return float(product)


def cross_entropy(one_hot: Sequence[Sequence[int]], posteriors: Sequence[Row]) -> float:
    """Equation 7.3: the loss L, in nats.

    >>> round(cross_entropy([[1, 0], [0, 1]], [[0.5, 0.5], [0.25, 0.75]]), 4)
    0.4904
    """
    total = 0.0
    for flags, posterior in zip(one_hot, posteriors, strict=True):
        for flag, probability in zip(flags, posterior, strict=True):
            if flag and probability == 0:
                return math.inf
            if flag:
                total -= math.log(probability)
    return total / len(one_hot)


def entropy(priors: Row) -> float:
    """Equation 7.4: the baseline loss L0, in nats.

    >>> round(entropy([0.4, 0.6]), 5)
    0.67301
    """
    total = 0.0
    for prior in priors:
        if prior > 0:
            total -= prior * math.log(prior)
    return total


def kde_posterior(point: Row, rows_by_class: Sequence[Sequence[Row]], bandwidths: Row) -> list[float]:
    """Equation 7.5: Bayes' theorem, with a kernel density as each class's likelihood.

    `bandwidths` has one entry for each column, and every class uses the same ones.

    >>> kde_posterior([1], rows_by_class=[[[0]], [[2]]], bandwidths=[1])
    [0.5, 0.5]
    """
    n_rows = sum(len(rows) for rows in rows_by_class)
    scores = []
    for rows in rows_by_class:
        prior = len(rows) / n_rows
        scores.append(prior * kde(point, rows, bandwidths))
    return normalise(scores)


def split_loss(one_hot: Sequence[Sequence[int]], densities: Sequence[Row]) -> tuple[float, float]:
    """Equation 7.6: L0 and the mean log density ratio. The loss is the first minus the second.

    `densities` holds, for each row, every class's density at that row.

    >>> [round(part, 4) for part in split_loss([[1, 0], [0, 1]], [[0.3, 0.1], [0.1, 0.3]])]
    [0.6931, 0.4055]
    """
    priors = class_priors(one_hot)
    total = 0.0
    for flags, row_densities in zip(one_hot, densities, strict=True):
        for flag, density in zip(flags, row_densities, strict=True):
            if flag:
                total += math.log(density / evidence(priors, row_densities))
    return entropy(priors), total / len(one_hot)


def learning_quotient(baseline_loss: float, loss: float) -> float:
    """Equation 8.1: the share of the baseline loss that the columns remove.

    >>> round(learning_quotient(0.67301, 0.62409), 4)
    0.0727
    """
    return (baseline_loss - loss) / baseline_loss


def quotient_from_densities(one_hot: Sequence[Sequence[int]], densities: Sequence[Row]) -> float:
    """Equation 8.2: Q as the mean log density ratio over L0. `densities` is as for `split_loss`.

    >>> round(quotient_from_densities([[1, 0], [0, 1]], [[0.3, 0.1], [0.1, 0.3]]), 3)
    0.585
    """
    baseline_loss, mean_log_ratio = split_loss(one_hot, densities)
    return mean_log_ratio / baseline_loss


def mutual_information(counts: Sequence[Row]) -> float:
    """Equation 8.3, in nats, from counts with a row for each level and a column for each class.

    >>> round(mutual_information([[59, 1], [36, 4]]), 4)
    0.0176
    """
    n_rows = sum(sum(level) for level in counts)
    total = 0.0
    for level in counts:
        for c, count in enumerate(level):
            if count > 0:
                p_level = sum(level) / n_rows
                p_class = sum(other[c] for other in counts) / n_rows
                p_both = count / n_rows
                total += p_both * math.log(p_both / (p_level * p_class))
    return float(total)
