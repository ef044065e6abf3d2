"""The answers to chapter 5's exercises, and the usual mistakes."""

from fractions import Fraction

from learnq.book._keys import Value
from learnq.book._precision import EXACT, Decimals

KEYS = {
    "5.1": Value(
        [Fraction(18, 19), Fraction(1, 3)],
        "Multiply the prior odds by likelihood ratios: one for each column in naive Bayes, and one for "
        "each separate fact in the correct calculation. Turn the odds into probabilities.",
        [
            ([18, Fraction(1, 2)], "Those are odds. Turn each into a probability."),
            (
                [Fraction(432, 433), Fraction(12, 13)],
                "You have left out the prior: most payments are genuine.",
            ),
            (
                [Fraction(3, 5), Fraction(1, 3)],
                "Each copy multiplies the odds again, so three copies give a power.",
            ),
            (
                [Fraction(9, 10), Fraction(1, 5)],
                "You have left out the night column, which counts in both calculations.",
            ),
        ],
        parts=["Probability from naive Bayes", "Correct probability"],
        precision=Decimals(3),
    ),
    "5.2": Value(
        [Fraction(1, 3), 1.0],
        "For each flat, square its difference from the new flat in each column, and add the squares. Take "
        "the share of sales among the three smallest totals.",
        [
            ([0.6, 0.6], "That is the share among all five flats. Use only the three nearest."),
            (
                [Fraction(1, 3), Fraction(1, 3)],
                "In kilometres the distances change, and so do the neighbours.",
            ),
            ([Fraction(2, 3), 0.0], "Those are the probabilities of no sale."),
        ],
        parts=["With metres", "With kilometres"],
        precision=Decimals(2),
    ),
    "5.3": Value(
        [544, 23],
        "Use method='predict_proba', and look at each row's larger probability.",
        [
            (
                [545, 22],
                "You have evaluated on the training rows. Each sample needs a model fitted without it.",
            ),
            ([355, 16], "You have counted only class 1. The model can be sure of either class."),
            ([544, 35], "That counts every error. Keep only the sure ones."),
        ],
        parts=["Sure samples", "Sure samples that are wrong"],
        precision=EXACT,
    ),
    "5.4": Value(
        [0.6072, 0.6430],
        "Average the five folds' AUCs, and use Amount / Price as the only column of the second model.",
        [
            ([0.6198, 0.6427], "You have evaluated on the training rows. Cross-validate instead."),
            (
                [0.6003, 0.6408],
                "That is one AUC from all the held-out rows together. Take one for each fold, and average.",
            ),
            ([0.7133, 0.7185], "Those are accuracies. Pass scoring='roc_auc'."),
            ([0.6072, 0.6499], "The second model should see the new column alone."),
        ],
        parts=["AUC from the two columns", "AUC from the share borrowed"],
        precision=Decimals(3),
    ),
}
