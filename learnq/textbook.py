"""The book's numbered equations as plain loops, one function for each.

These are written to be read. They check nothing and they are slow; the tests hold the fast code to
their answers. Those that only add, multiply and divide give exact results for exact fractions.
A class is a position: 0 for the first class, 1 for the second, and so on.
"""

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

Number = float | Fraction
Row = Sequence[float]


# Part I: Bayes' theorem, metrics and naive Bayes (chapters 1 to 5).


def conditional_probability(p_both: Number, p_given: Number) -> Number:
    """Equation 1.1: P(A | B), from P(A and B) and P(B).

    >>> from fractions import Fraction
    >>> conditional_probability(Fraction(1, 100), Fraction(60, 100))
    Fraction(1, 60)
    """
    return p_both / p_given


def bayes_theorem(prior: Number, likelihood: Number, evidence: Number) -> Number:
    """Equation 1.2: the posterior.

    >>> from fractions import Fraction
    >>> bayes_theorem(Fraction(1, 20), Fraction(4, 5), Fraction(2, 5))
    Fraction(1, 10)
    """
    return prior * likelihood / evidence


def evidence(priors: Sequence[Number], likelihoods: Sequence[Number]) -> Number:
    """Equation 1.3: the probability of the observation, summed over the classes.

    >>> from fractions import Fraction
    >>> evidence([Fraction(1, 20), Fraction(19, 20)], [Fraction(4, 5), Fraction(36, 95)])
    Fraction(2, 5)
    """
    total: Any = 0
    for prior, likelihood in zip(priors, likelihoods, strict=True):
        total += prior * likelihood
    return total


def accuracy(labels: Sequence[Any], predictions: Sequence[Any]) -> float:
    """Equation 2.1: the share of rows predicted correctly.

    >>> accuracy([0, 0, 0, 1], [0, 0, 0, 0])
    0.75
    """
    right = 0
    for label, prediction in zip(labels, predictions, strict=True):
        right += label == prediction
    return float(right / len(labels))


def roc_point(labels: Sequence[int], scores: Row, threshold: float) -> tuple[float, float]:
    """Equation 2.2: the false and true positive rates, flagging scores at or above the threshold.

    >>> roc_point([0, 0, 1, 1], [0.1, 0.6, 0.5, 0.9], threshold=0.5)
    (0.5, 1.0)
    """
    rows, flagged = [0, 0], [0, 0]
    for label, score in zip(labels, scores, strict=True):
        rows[int(label)] += 1
        flagged[int(label)] += int(score >= threshold)
    return flagged[0] / rows[0], flagged[1] / rows[1]


def auc(labels: Sequence[int], scores: Row) -> float:
    """Equation 2.3: how often a positive row outscores a negative one. A tie counts half.

    >>> auc([0, 0, 1, 1], [0.1, 0.6, 0.5, 0.9])
    0.75
    """
    rows = list(zip(labels, scores, strict=True))
    positives = [score for label, score in rows if label == 1]
    negatives = [score for label, score in rows if label == 0]
    wins = 0.0
    for positive in positives:
        for negative in negatives:
            if positive > negative:
                wins += 1
            elif positive == negative:
                wins += 0.5
    return wins / (len(positives) * len(negatives))


def naive_score(prior: Number, likelihoods: Sequence[Number]) -> Number:
    """Equation 3.1: one class's prior, times its likelihood for each column.

    >>> from fractions import Fraction
    >>> naive_score(Fraction(1, 20), [Fraction(1, 5), Fraction(1, 5)])
    Fraction(1, 500)
    """
    score = prior
    for likelihood in likelihoods:
        score *= likelihood
    return score


def normalise(scores: Sequence[Number]) -> list[Number]:
    """Equation 3.2: the classes' scores, rescaled to add up to 1.

    >>> from fractions import Fraction
    >>> normalise([Fraction(1, 500), Fraction(3009, 9500)])[0]
    Fraction(19, 3028)
    """
    total: Any = sum(scores)
    return [score / total for score in scores]


def smoothed_likelihood(count: int, class_size: int, n_levels: int, alpha: Number) -> Number:
    """Equation 3.3: a level's share of a class, with alpha imaginary rows added to every level.

    >>> from fractions import Fraction
    >>> smoothed_likelihood(0, 5, 3, alpha=Fraction(1))
    Fraction(1, 8)
    """
    return (count + alpha) / (class_size + alpha * n_levels)


def multinomial_score(prior: Number, shares: Sequence[Number], counts: Sequence[int]) -> Number:
    """Equation 3.4: one class's prior, times each word's share once for every time it occurs.

    >>> from fractions import Fraction
    >>> multinomial_score(Fraction(1, 2), [Fraction(1, 4), Fraction(3, 4)], [2, 1])
    Fraction(3, 128)
    """
    score = prior
    for share, count in zip(shares, counts, strict=True):
        for _ in range(count):
            score *= share
    return score


def mean_and_deviation(values: Row) -> tuple[float, float]:
    """Equation 4.1: the mean, and the root mean square distance from it.

    >>> mean_and_deviation([2, 4, 4, 4, 5, 5, 7, 9])
    (5.0, 2.0)
    """
    mean = sum(values) / len(values)
    squares = 0.0
    for value in values:
        squares += (value - mean) ** 2
    return mean, math.sqrt(squares / len(values))


def gaussian_density(x: float, mean: float, deviation: float) -> float:
    """Equation 4.2: the height of the Gaussian curve at x.

    >>> round(gaussian_density(0, mean=0, deviation=0.1), 3)
    3.989
    """
    z = (x - mean) / deviation
    return math.exp(-(z**2) / 2) / (deviation * math.sqrt(2 * math.pi))


def posterior_with_copies(prior: Number, likelihood_ratio: Number, copies: int) -> Number:
    """Equation 5.1: what naive Bayes believes after seeing the same column several times.

    >>> from fractions import Fraction
    >>> posterior_with_copies(Fraction(1, 2), Fraction(2), copies=3)
    Fraction(8, 9)
    """
    odds = prior / (1 - prior)
    for _ in range(copies):
        odds *= likelihood_ratio
    return odds / (1 + odds)


# Kernel densities, loss and the quotient (chapters 6 to 8).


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


def kde_posterior(point: Row, rows_by_class: Sequence[Sequence[Row]], bandwidths: Row) -> list[Number]:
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


# Log odds, logistic regression and stacking (interlude A). Of the two classes, 1 is the positive one.


def log_odds(probability: float) -> float:
    """Equation A.1: the logarithm of the odds, for a probability strictly between 0 and 1.

    >>> round(log_odds(0.1), 3)
    -2.197
    """
    return math.log(probability / (1 - probability))


def logistic(s: float) -> float:
    """Equation A.2: the probability whose log odds are `s`.

    >>> round(logistic(-2.197), 3)
    0.1
    """
    if s < 0:  # the same value, in a form that cannot overflow
        return math.exp(s) / (1 + math.exp(s))
    return 1 / (1 + math.exp(-s))


def naive_log_odds(prior: float, likelihood_ratios: Row) -> float:
    """Equation A.3: naive Bayes' posterior log odds, from one likelihood ratio for each column.

    >>> round(naive_log_odds(0.05, [19 / 9]), 3)
    -2.197
    """
    return log_odds(prior) + sum(math.log(ratio) for ratio in likelihood_ratios)


def gaussian_line(prior: float, mean_1: float, mean_0: float, spread: float) -> tuple[float, float]:
    """Equation A.4: the intercept and slope of the log odds, for two Gaussians of equal spread.

    >>> [round(part, 3) for part in gaussian_line(0.4, mean_1=60, mean_0=70, spread=10)]
    [6.095, -0.1]
    """
    slope = (mean_1 - mean_0) / spread**2
    midpoint = (mean_1 + mean_0) / 2
    return log_odds(prior) - slope * midpoint, slope


def logistic_posterior(row: Row, intercept: float, coefficients: Row) -> float:
    """Equation A.5: the probability that logistic regression gives to class 1.

    >>> logistic_posterior([2, 1], intercept=-3, coefficients=[1, 1])
    0.5
    """
    s = intercept
    for value, coefficient in zip(row, coefficients, strict=True):
        s += coefficient * value
    return logistic(s)


def gradient_step(
    rows: Sequence[Row], labels: Sequence[int], intercept: float, coefficients: Row, rate: float
) -> tuple[float, list[float]]:
    """Equation A.6: the intercept and coefficients after one step of gradient descent on the loss.

    >>> gradient_step([[0], [2]], labels=[0, 1], intercept=0, coefficients=[0], rate=1)
    (0.0, [0.5])
    """
    new_intercept, new_coefficients = intercept, list(coefficients)
    for row, label in zip(rows, labels, strict=True):
        residual = label - logistic_posterior(row, intercept, coefficients)
        new_intercept += rate * residual / len(rows)
        for j, value in enumerate(row):
            new_coefficients[j] += rate * residual * value / len(rows)
    return new_intercept, new_coefficients


def penalised_loss(loss: float, n_rows: int, coefficients: Row, *, alpha: float) -> float:
    """Equation A.7: the rows' total loss plus the ridge penalty, whose strength is `alpha`.

    >>> penalised_loss(0.5, n_rows=10, coefficients=[1, -3], alpha=1)
    10.0
    """
    squares = sum(coefficient**2 for coefficient in coefficients)
    return n_rows * loss + alpha * squares / 2


def stacked_log_odds(intercept: float, weights: Row, likelihood_ratios: Row) -> float:
    """Equation A.8: the log odds from several models' likelihood ratios, each with its own weight.

    >>> round(stacked_log_odds(log_odds(0.05), weights=[0.5, 0.5], likelihood_ratios=[19 / 9, 19 / 9]), 3)
    -2.197
    """
    s = intercept
    for weight, ratio in zip(weights, likelihood_ratios, strict=True):
        s += weight * math.log(ratio)
    return s


# Sampling error, and what a column adds (interlude B, and chapters 9 to 12).


def standard_error_of_mean(values: Row) -> float:
    """Equation B.1: how much the mean of independent values varies from sample to sample.

    >>> standard_error_of_mean([55, 75, 75, 75])
    5.0
    """
    n_rows = len(values)
    mean = sum(values) / n_rows
    squares = 0.0
    for value in values:
        squares += (value - mean) ** 2
    deviation = math.sqrt(squares / (n_rows - 1))
    return deviation / math.sqrt(n_rows)


def standard_error(losses: Row, baseline_losses: Row) -> float:
    """Equation B.2: the standard error of Q by the delta method, from each held-out row's two losses.

    >>> round(standard_error([0.2, 0.4, 0.9], [0.7, 0.7, 0.7]), 4)
    0.2974
    """
    n_rows = len(losses)
    baseline = sum(baseline_losses) / n_rows
    q = learning_quotient(baseline, sum(losses) / n_rows)
    squares = 0.0
    for loss, baseline_loss in zip(losses, baseline_losses, strict=True):
        squares += (loss - (1 - q) * baseline_loss) ** 2
    return math.sqrt(squares / (n_rows - 1) / n_rows) / baseline


def p_value(q: float, shuffled_qs: Row) -> float:
    """Equation B.3: the share of all the labellings, the real one included, that earn at least q.

    >>> p_value(0.07, [0.01, -0.02, 0.08])
    0.5
    """
    as_good = 1
    for shuffled_q in shuffled_qs:
        as_good += int(shuffled_q >= q)
    return as_good / (len(shuffled_qs) + 1)


def clustered_standard_error(values: Row, groups: Sequence[Hashable]) -> float:
    """Equation 9.1: the standard error of a mean, when only the groups of rows are independent.

    >>> clustered_standard_error([1, 1, 3, 3], ["Ann", "Ann", "Bob", "Bob"])
    1.0
    """
    n_rows = len(values)
    mean = sum(values) / n_rows
    totals = dict.fromkeys(groups, 0.0)
    for value, group in zip(values, groups, strict=True):
        totals[group] += value - mean
    squares = 0.0
    for total in totals.values():
        squares += total**2
    n_groups = len(totals)
    return math.sqrt(squares * n_groups / (n_groups - 1)) / n_rows


def design_effect(group_size: float, correlation: float) -> float:
    """Equation 9.2: how many rows are worth one independent row, in groups of one size.

    >>> design_effect(group_size=4, correlation=0.5)
    2.5
    """
    return 1 + (group_size - 1) * correlation


def unique_quotient(baseline_loss: float, loss_with: float, loss_without: float) -> float:
    """Equation 11.1: the Q that is lost when one column is taken away.

    >>> unique_quotient(0.5, loss_with=0.25, loss_without=0.375)
    0.25
    """
    q_with = learning_quotient(baseline_loss, loss_with)
    q_without = learning_quotient(baseline_loss, loss_without)
    return q_with - q_without


# How a model's errors fall on different groups of people (chapter 11).


def implied_false_positive_rate(base_rate: Number, precision: Number, false_negative_rate: Number) -> Number:
    """Equation 11.2: the false positive rate that a group's other three rates leave it.

    >>> implied_false_positive_rate(base_rate=0.2, precision=0.5, false_negative_rate=0.5)
    0.125
    """
    true_positives = base_rate * (1 - false_negative_rate)
    false_positives = true_positives * (1 - precision) / precision
    return false_positives / (1 - base_rate)


# The parts of the default estimator (chapter 13).


def category_kernel(level: Any, other_level: Any, likeness: float) -> float:
    """Equation 13.1: a kernel for categories. It is 1 for the same level, and `likeness` for any other.

    >>> category_kernel("FT", "PT", likeness=0.1)
    0.1
    """
    return 1.0 if level == other_level else likeness


def observed_over_expected(kernels: Row, in_class: Sequence[int], expected: Row, pseudo_rows: float) -> float:
    """Equation 13.2: how much commoner one class is near a point than was expected.

    Each training row has its kernel's height at the point, a 1 if it is of the class, and the
    probability that the estimate so far gives to the class.

    >>> observed_over_expected([1, 1, 0], in_class=[1, 1, 0], expected=[0.5, 0.5, 0.5], pseudo_rows=1)
    1.5
    """
    observed_sum = expected_sum = pseudo_rows
    for kernel, flag, share in zip(kernels, in_class, expected, strict=True):
        observed_sum += kernel * flag
        expected_sum += kernel * share
    return observed_sum / expected_sum


def pooled_posterior(priors: Row, ratios: Sequence[Row], weights: Row) -> list[Number]:
    """Equation 13.3: each class's prior times every term's ratio, raised to the term's weight.

    `ratios` holds, for each term, a ratio for every class.

    >>> pooled_posterior([0.5, 0.5], ratios=[[1.5, 0.5], [1.5, 0.5]], weights=[1, 0])
    [0.75, 0.25]
    """
    scores = list(priors)
    for term, weight in zip(ratios, weights, strict=True):
        for c, ratio in enumerate(term):
            scores[c] *= ratio**weight
    return normalise(scores)


def probability_of_signal(gain: float, n_tried: int) -> float:
    """Equation 13.4: the probability that the best of several terms is real, from its gain in nats.

    >>> round(probability_of_signal(0, n_tried=3), 2)
    0.25
    """
    penalty = math.log(n_tried)
    return logistic(gain - penalty)


def mixed_with_prior(posterior: float, prior: float, prior_weight: float) -> float:
    """Equation 13.5: one class's final probability, when a share of the answer is left to the prior.

    >>> mixed_with_prior(1.0, prior=0.5, prior_weight=0.25)
    0.875
    """
    return (1 - prior_weight) * posterior + prior_weight * prior


# Labels that are amounts, and rows that carry counts or weights (chapter 14).


def squared_loss(amounts: Row, predictions: Row) -> float:
    """Equation 14.1: the mean squared error of some predicted amounts.

    >>> squared_loss([130, 120], [120, 150])
    500.0
    """
    total = 0.0
    for amount, prediction in zip(amounts, predictions, strict=True):
        total += (amount - prediction) ** 2
    return total / len(amounts)


def r_squared(amounts: Row, predictions: Row) -> float:
    """Equation 14.2: the learning quotient under squared loss, whose baseline predicts the mean.

    >>> r_squared([10, 30], [15, 25])
    0.75
    """
    mean = sum(amounts) / len(amounts)
    baseline = squared_loss(amounts, [mean] * len(amounts))
    return 1 - squared_loss(amounts, predictions) / baseline


def kernel_regression(x: float, values: Row, amounts: Row, bandwidth: float) -> float:
    """Equation 14.3: the mean of the rows' amounts, each weighted by its kernel's height at x.

    >>> round(kernel_regression(1.5, [1, 2], [100, 200], bandwidth=1), 6)
    150.0
    """
    total, total_height = 0.0, 0.0
    for value, amount in zip(values, amounts, strict=True):
        height = gaussian_kernel((x - value) / bandwidth)
        total += height * amount
        total_height += height
    return total / total_height


def weighted_mean(values: Row, weights: Row) -> float:
    """Equation 14.4: the mean of some values, each of which stands for as many as its count or weight.

    >>> weighted_mean([1, 0], [5, 95])
    0.05
    """
    total = 0.0
    for value, weight in zip(values, weights, strict=True):
        total += weight * value
    return total / sum(weights)


def population_posterior(sample_posterior: Sequence[Number], class_weights: Sequence[Number]) -> list[Number]:
    """Equation 14.5: undo a sample that kept one row in `class_weights[c]` of each class c.

    >>> population_posterior([0.5, 0.5], [1, 3])
    [0.25, 0.75]
    """
    scores = []
    for probability, weight in zip(sample_posterior, class_weights, strict=True):
        scores.append(weight * probability)
    return [score / sum(scores) for score in scores]


def effective_sample_size(weights: Row) -> float:
    """Equation 14.6: how many equally weighted rows would give as steady a mean, by Kish's formula.

    >>> effective_sample_size([1, 1, 1, 9])
    1.7142857142857142
    """
    squares = 0.0
    for weight in weights:
        squares += weight**2
    return sum(weights) ** 2 / squares
