"""The book's numbered equations as plain loops, one function for each.

These are written to be read. They check nothing and they are slow; the tests hold the fast code to
their answers. Those that only add, multiply and divide give exact results for exact fractions.
A class is a position: 0 for the first class, 1 for the second, and so on.
"""

from learnq.textbook._amounts import (
    effective_sample_size,
    kernel_regression,
    population_posterior,
    r_squared,
    squared_loss,
    weighted_mean,
)
from learnq.textbook._density import (
    class_priors,
    cross_entropy,
    entropy,
    gaussian_kernel,
    kde,
    kde_1d,
    kde_posterior,
    learning_quotient,
    leave_one_out_likelihood,
    mutual_information,
    probability_of_labels,
    quotient_from_densities,
    scott_bandwidth,
    silverman_bandwidth,
    split_loss,
)
from learnq.textbook._estimator import (
    category_kernel,
    mixed_with_prior,
    observed_over_expected,
    pooled_posterior,
    probability_of_signal,
)
from learnq.textbook._groups import implied_false_positive_rate
from learnq.textbook._logistic import (
    gaussian_line,
    gradient_step,
    log_odds,
    logistic,
    logistic_posterior,
    naive_log_odds,
    penalised_loss,
    stacked_log_odds,
)
from learnq.textbook._naive_bayes import (
    accuracy,
    auc,
    bayes_theorem,
    conditional_probability,
    evidence,
    gaussian_density,
    mean_and_deviation,
    multinomial_score,
    naive_score,
    normalise,
    posterior_with_copies,
    roc_point,
    smoothed_likelihood,
)
from learnq.textbook._sampling import (
    clustered_standard_error,
    design_effect,
    p_value,
    standard_error,
    standard_error_of_mean,
    unique_quotient,
)
