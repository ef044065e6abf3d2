"""Answer keys for chapter 1."""

from fractions import Fraction

from learnq.book._keys import Value
from learnq.book._precision import Decimals

_NORMALISE = "You stopped at prior times likelihood. Now normalise: divide by the total over the classes."
_NO_PRIOR = "You have left out the prior. Multiply each class's likelihood by how common the class is."

KEYS = {
    "1.1": Value(
        Fraction(45, 544),
        "Find a score for each class, fraudulent and honest, and then the first one's share of their total.",
        [
            (0.9, "That is the likelihood, P(alarm | fraud). The question has the bar the other way round."),
            (0.0018, _NORMALISE),
            (Fraction(90, 92), _NO_PRIOR),
            (0.09, "The evidence must count every alarm, for fraudulent payments as well as honest ones."),
        ],
        precision=Decimals(3),
    ),
    "1.2": Value(
        [Fraction(5, 23), Fraction(6, 23), Fraction(12, 23)],
        "Give three probabilities that add up to 1. The priors are the suppliers' shares of all the bolts.",
        [([0.005, 0.006, 0.012], _NORMALISE), ([1 / 9, 2 / 9, 6 / 9], _NO_PRIOR)],
        parts=["Supplier A", "Supplier B", "Supplier C"],
        precision=Decimals(3),
    ),
    "1.3": Value(
        0.08199,
        "The likelihoods are the share of the bad loans that went to renters, and the same for good loans.",
        [
            (0.39877, "That posterior uses the table's own prior. The careful lender has a different one."),
            (0.01552, _NORMALISE),
            (
                0.03373,
                "You have counted a prior twice: P(bad | rent) already holds the table's prior. "
                "The likelihood is P(rent | bad).",
            ),
        ],
        precision=Decimals(3),
    ),
}
