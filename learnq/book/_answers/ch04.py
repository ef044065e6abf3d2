"""The answers to chapter 4's exercises, and the usual mistakes."""

from fractions import Fraction

import numpy as np

from learnq import textbook
from learnq.book._keys import Function, Value
from learnq.book._precision import Decimals


def _p_worn(worn_deviation: float = 4, sound_deviation: float = 2, prior: float = 0.1) -> float:
    worn = prior * textbook.gaussian_density(64, 68, worn_deviation)
    sound = (1 - prior) * textbook.gaussian_density(64, 60, sound_deviation)
    return worn / (worn + sound)


def _scores(prior: np.ndarray, posteriors: np.ndarray) -> np.ndarray:
    return prior * np.prod(posteriors / prior, axis=0)


def _normalised(scores: np.ndarray) -> np.ndarray:
    return scores / scores.sum()


KEYS = {
    "4.1": Value(
        _p_worn(),
        "Find each class's mean and standard deviation, then its density at 64. Multiply by the priors "
        "and normalise.",
        [
            (0.1 * textbook.gaussian_density(64, 68, 4), "That is a score. Normalise the two scores."),
            (textbook.gaussian_density(64, 68, 4), "That is a density, which is not yet a probability."),
            (_p_worn(prior=0.5), "Use the factory's prior: the two classes are not equally common."),
            (_p_worn(3.2, 1.6), "You have used the average distance. Take the root mean square instead."),
            (_p_worn(20**0.5, 5**0.5), "You have divided by N - 1. Equation 4.1 divides by N."),
            # Leaving out 1 / sigma doubles the odds of wear, as this prior does.
            (_p_worn(prior=2 / 11), "A wider curve is lower. Divide each height by its standard deviation."),
            (_p_worn(16, 4), "You have used the variances. Take their square roots."),
        ],
        precision=Decimals(3),
    ),
    "4.2": Function(
        lambda prior, posteriors: _normalised(_scores(prior, posteriors)),
        [
            (np.array([0.2, 0.8]), np.array([[0.4, 0.6], [0.5, 0.5]])),
            (np.array([0.1, 0.9]), np.array([[0.3, 0.7], [0.1, 0.9], [0.25, 0.75]])),
            (np.array([0.5, 0.3, 0.2]), np.array([[0.2, 0.3, 0.5], [0.6, 0.1, 0.3]])),
            (np.array([0.7, 0.3]), np.array([[0.4, 0.6]])),
        ],
        "Every posterior contains the prior once, and so must the result.",
        [
            (
                lambda prior, posteriors: _normalised(posteriors.prod(axis=0)),
                "You have counted the prior twice, or more: once for each model.",
            ),
            (
                lambda prior, posteriors: _normalised(posteriors.prod(axis=0) / prior),
                "That is right for two models only. How many spare priors do three models bring?",
            ),
            (
                lambda prior, posteriors: posteriors.mean(axis=0),
                "You have averaged the posteriors. Independent clues multiply.",
            ),
            (_scores, "Those are scores. Normalise them, so that they add up to 1."),
        ],
    ),
    "4.3": Value(
        [[0.1893, 0.4193], [0.1098, 0.4381]],
        "Each model needs two probabilities of leaving, for three calls and then four, to three decimals.",
        [
            (
                [[0.8107, 0.5807], [0.8902, 0.5619]],
                "Those are the probabilities of staying. The model's classes_ gives the order.",
            ),
            (
                [[0.1893, 0.4193], [0.1414, 0.1414]],
                "Your second model gives just the prior. It should be categorical: a multinomial model "
                "learns nothing from a single column.",
            ),
        ],
        parts=[
            "Gaussian, three calls",
            "Gaussian, four calls",
            "Categorical, three calls",
            "Categorical, four calls",
        ],
        precision=Decimals(3),
    ),
    "4.5": Value(
        Fraction(3, 7),
        "For each class, multiply the two posteriors and divide by the prior. Then normalise.",
        [
            (Fraction(1, 13), "You have counted the prior twice. Divide each class's product by its prior."),
            (0.225, "You have averaged the posteriors. Independent clues multiply."),
            (0.5, "That is the bad class's score. Find the good class's too, and normalise."),
            (0.05, "That is just the two risks multiplied. Remove the spare prior, and normalise."),
        ],
        precision=Decimals(3),
    ),
}
