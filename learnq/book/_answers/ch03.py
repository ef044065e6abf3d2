"""Answer keys for chapter 3."""

from fractions import Fraction

from learnq.book._keys import Value
from learnq.book._precision import Decimals

_NORMALISE = "That is a score. Now normalise: divide it by the total of both classes' scores."
_NO_PRIOR = "You have left out the prior. Each score starts from its class's share of the rows."

KEYS = {
    "3.1": Value(
        Fraction(45, 61),
        "For each class, multiply the prior by three likelihoods, each a share of that class's parcels.",
        [
            (Fraction(9, 160), _NORMALISE),
            (Fraction(45, 49), _NO_PRIOR),
            (Fraction(15, 23), "Being not heavy is an observation too, and has a likelihood in each class."),
            (Fraction(15, 31), "You have used the likelihood of a heavy parcel, and this one is not heavy."),
            (Fraction(45, 301), "You have counted the prior three times. It enters each score only once."),
        ],
        precision=Decimals(3),
    ),
    "3.2": Value(
        Fraction(250, 331),
        "Add 1 to all six counts, and turn each class's counts into shares. Then use equation 3.4.",
        [
            (0, "A zero count has wiped out the score. Smooth the counts first."),
            (Fraction(1, 108), _NORMALISE),
            (Fraction(250, 277), _NO_PRIOR),
            (Fraction(25, 79), "A word that occurs twice multiplies the score by its share twice."),
        ],
        precision=Decimals(3),
    ),
    "3.3": Value(
        0.7598,
        'Code the levels with OrdinalEncoder, then cross-validate on the given folds with scoring="roc_auc".',
        [
            (0.6811, "Coded categories are not counts. Which classifier is made for levels?"),
            (0.6986, "BernoulliNB merges every code above 0. Which classifier keeps all the levels apart?"),
            (0.7642, "That is the AUC on the training rows. Use cross-validation."),
            (0.7620, 'That is the accuracy. Pass scoring="roc_auc".'),
        ],
        precision=Decimals(3),
    ),
}
