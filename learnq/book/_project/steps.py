"""The project's steps, and the hints for each function."""

from typing import NamedTuple

# Each step has the name of its chapter or interlude.
STEPS = {
    "1": ("class_priors", "posteriors"),
    "2": ("deal", "held_out"),
    "3": ("category_nb",),
    "4": ("from_logs", "gaussian_nb"),
    "5": ("neighbours",),
    "6": ("log_kde",),
    "7": ("kernel_classifier", "row_losses"),
    "8": ("prior_losses", "quotient"),
    "B": ("interval",),
    "9": ("study",),
}


class Mistake(NamedTuple):
    """The solution with `right` replaced by `wrong`. Any code that returns the same numbers gets the hint."""

    right: str
    wrong: str
    hint: str


HINTS = {
    "class_priors": "np.bincount(y) counts the rows of each class.",
    "posteriors": "Multiply by the priors, then divide by the rows' totals: .sum(axis=1, keepdims=True).",
    "deal": "Start from np.arange(n_rows) % n_folds, and shuffle it with the generator's permutation.",
    "held_out": "For each fold, train on the rows of the other folds, and fill in this fold's rows.",
    "category_nb": "A likelihood is (count + alpha) / (rows in the class + alpha * number of levels), and a "
    "code that the training rows lack has a count of 0.",
    "from_logs": "Subtract each row's largest logarithm, take np.exp, and call posteriors.",
    "gaussian_nb": "In each class, add the columns' log densities. Then call from_logs.",
    "neighbours": "Sort the training rows by distance, and count the first k labels. A class may have none, "
    "so give np.bincount a minlength.",
    "log_kde": "Add a kernel's logarithms over the columns. Then average the kernels over the data's rows.",
    "kernel_classifier": "Call log_kde once for each class, on that class's rows. Then call from_logs.",
    "row_losses": "Pick out each row's probability for its own label, and take minus its logarithm.",
    "prior_losses": "class_priors(y)[y] gives each row the share of its own class.",
    "quotient": "Take the mean of each array first. Q is the share of the baseline loss that is removed.",
    "interval": "Find the standard error of the mean of L_i - (1 - Q) * L0_i, and divide it by L0.",
    "study": "deal(number of people)[groups] gives the folds. np.bincount with weights gives the totals.",
}

_NO_PRIOR = "The priors are missing, so every class counts as equally common."
_UNDERFLOW = "For a row far from the data, every density rounds to 0. Stay in logarithms"

MISTAKES = {
    "class_priors": [Mistake(" / len(y)", "", "Those are counts. Divide them by the number of rows.")],
    "posteriors": [
        Mistake("joint / evidence", "joint", "Those are priors times likelihoods. Divide by the evidence."),
        Mistake("priors * likelihoods", "likelihoods", _NO_PRIOR),
        Mistake("axis=1", "axis=0", "Your columns add up to 1. It is each row that should: use axis=1."),
        Mistake("axis=1, ", "", "Your whole table adds up to 1. Each row has its own evidence."),
    ],
    "deal": [
        Mistake("np.random.default_rng(seed).permutation(in_turn)", "in_turn", "Now shuffle the numbers."),
        Mistake("rng(seed)", "rng(0)", "Pass `seed` to the generator, so that the caller can change it."),
        Mistake("% n_folds", "% 5", "There are not always five folds. Use n_folds."),
    ],
    "held_out": [
        Mistake(
            "~test", "folds >= 0", "Each model has seen the rows that it predicts. Leave their fold out."
        ),
        Mistake("~test", "test", "You train on the held-out fold. Train on all the others."),
        Mistake(
            "return probabilities",
            "return probabilities[np.argsort(folds, kind='stable')]",
            "Your rows come out fold by fold, and no longer line up with y. Put each back in its place.",
        ),
    ],
    "category_nb": [
        Mistake("(counts + alpha) / total", "counts / len(seen)", "There is no smoothing. Use alpha."),
        Mistake(" + alpha * n_levels", "", "The imaginary rows belong in the denominator too."),
        Mistake(" * n_levels", "", "Every level gets alpha, so the total grows by alpha for each."),
        Mistake("* n_levels", "* len(priors)", "Count the column's levels, and not the classes."),
        Mistake(
            "len(seen) + alpha * n_levels",
            "len(seen) + alpha * len(set(seen))",
            "Count the levels in the whole column, with those that this class has never shown.",
        ),
        Mistake(
            "len(np.unique(X_train[:, j]))",
            "X_train[:, j].max() + 1",
            "The codes may have gaps. Count the distinct ones, with np.unique.",
        ),
        Mistake(
            "np.unique(X_train[:, j])",
            "np.union1d(X_train[:, j], X_new[:, j])",
            "Count the levels in the training rows alone, or one new row could change another's answer.",
        ),
        Mistake("] *= ", "] = ", "Only the last column counts. Multiply the columns' likelihoods together."),
        Mistake("posteriors(priors,", "posteriors(1,", _NO_PRIOR),
    ],
    "from_logs": [
        Mistake(" - largest", "", "np.exp(-5000) rounds to 0. First subtract the row's largest logarithm."),
        Mistake("axis=1, ", "", "One row can lie far below another. Subtract each row's own largest value."),
        Mistake("posteriors(priors,", "posteriors(1,", _NO_PRIOR),
    ],
    "gaussian_nb": [
        Mistake("(z**2) / 2", "(z**2)", "The exponent has lost its half: it is -z**2 / 2."),
        Mistake("np.log(sd * ", "np.log(", "A wider Gaussian is lower. Subtract the logarithm of sigma."),
        Mistake("rows.std(axis=0)", "rows.std(axis=0, ddof=1)", "Divide by N here, and not by N - 1."),
        Mistake("rows.std(", "rows.var(", "You have the variance where the standard deviation belongs."),
        Mistake("rows.std(", "X_train.std(", "Each class needs its own standard deviations."),
        Mistake("from_logs(priors,", "from_logs(1,", _NO_PRIOR),
        Mistake("from_logs(priors, logs)", "posteriors(priors, np.exp(logs))", f"{_UNDERFLOW}: from_logs."),
    ],
    "neighbours": [
        Mistake(" / scale", "", "The column with the largest units decides who is near. Scale them first."),
        Mistake("X_train.std(", "X_new.std(", "Take the scale from the training rows, not the new ones."),
        Mistake("n_classes) + 1", "n_classes)", "Add 1 to each class's count before you divide."),
        Mistake("votes.sum()", "k", "The added votes belong in the denominator too."),
        Mistake("argsort((", "argsort(-(", "Those are the farthest rows. np.argsort puts the least first."),
        Mistake("gaps**2", "abs(gaps)", "Use the straight-line distance: square the gaps, then add them."),
    ],
    "log_kde": [
        Mistake("(u**2) / 2", "(u**2)", "The exponent has lost its half: it is -u**2 / 2."),
        Mistake("log(bandwidths * ", "log(", "Divide each kernel by its bandwidth, to keep its area at 1."),
        Mistake(" * np.sqrt(2 * np.pi)", "", "Each column's kernel needs its factor of 1 / sqrt(2 pi)."),
        Mistake(" - np.log(len(data))", "", "You have the sum of the kernels. The density is their mean."),
        Mistake(
            "(-(u**2) / 2 - log_width).sum(axis=1)",
            "np.logaddexp.reduce(-(u**2) / 2 - log_width, axis=1)",
            "The columns' kernels multiply, so it is their logarithms that add.",
        ),
        Mistake(
            "np.logaddexp.reduce(log_kernels)",
            "np.log(np.exp(log_kernels).sum())",
            f"{_UNDERFLOW}: np.logaddexp.reduce.",
        ),
        Mistake("return logs", "return np.exp(logs)", "That is the density. Return its logarithm."),
    ],
    "kernel_classifier": [
        Mistake("from_logs(priors,", "from_logs(1,", _NO_PRIOR),
        Mistake("members.std", "X_train.std", "Take the spreads from each class's own rows."),
        Mistake("len(members)", "len(X_train)", "In Scott's rule, N counts the class's own rows."),
        Mistake(", len(spreads)", "", "Tell scott_bandwidth how many columns there are."),
        Mistake(", ddof=1", "", "Nearly: pass ddof=1, so that the standard deviation divides by N - 1."),
        Mistake("from_logs(", "posteriors(", "log_kde returns logarithms, so finish with from_logs."),
        Mistake(
            "from_logs(priors, log_densities)",
            "posteriors(priors, np.exp(log_densities))",
            f"{_UNDERFLOW}: from_logs.",
        ),
    ],
    "row_losses": [
        Mistake("-np.log", "np.log", "The sign is wrong. A loss is minus the logarithm."),
        Mistake("np.log(", "np.log2(", "Those are bits. For nats use np.log."),
        Mistake("np.maximum(of_label, 1e-15)", "of_label", "A probability of 0 needs the floor of 1e-15."),
        Mistake("[np.arange(len(y)), y]", ".max(axis=1)", "Take the true class, not the predicted one."),
    ],
    "prior_losses": [
        Mistake("(y)[y]", "(y)", "That is a loss for each class. Give each row the loss of its own class."),
        Mistake("class_priors(y)[y]", "np.full(len(y), 1 / (y.max() + 1))", "The classes are not equal."),
    ],
    "quotient": [
        Mistake("(baseline - losses.mean())", "losses.mean()", "That is the share that is left, 1 - Q."),
        Mistake(") / baseline", ")", "That is the gain in nats. Divide it by the baseline loss."),
        Mistake(
            "(baseline - losses.mean()) / baseline",
            "np.mean(1 - losses / baseline_losses)",
            "You have averaged the rows' ratios. Q is a ratio of two means.",
        ),
        Mistake("(baseline - losses.mean())", "max(baseline - losses.mean(), 0)", "Let Q be negative."),
    ],
    "interval": [
        Mistake(" - (1 - q) * baseline_losses", "", "That treats L0 as fixed. Subtract (1 - Q) * L0_i."),
        Mistake("(1 - q) * ", "", "Multiply each baseline loss by 1 - Q before you subtract it."),
        Mistake(" / np.sqrt(len(d))", "", "That is the spread of one row. Divide by the square root of N."),
        Mistake(" / baseline_losses.mean()", "", "Your standard error is in nats. Divide it by L0."),
        Mistake("ddof=1", "", "Nearly: equation B.2 has N (N - 1), not N squared. With np.std, pass ddof=1."),
        Mistake("1.96 * ", "", "That is one standard error on each side. A 95% interval needs 1.96."),
    ],
    "study": [
        Mistake("deal(groups.max() + 1)[groups]", "deal(len(y))", "Deal the people, and not their rows."),
        Mistake(
            "interval(totals, baselines)",
            "interval(losses, prior_losses(y))",
            "Q is right, but the interval takes the rows to be independent. Give it each person's totals.",
        ),
        Mistake(
            "held_out(classifier, X, y, folds)",
            "classifier(X, y, X)",
            "That scores the training rows. Call held_out.",
        ),
    ],
}
