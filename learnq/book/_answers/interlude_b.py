"""Answers to the exercises of interlude B."""

from learnq.book._keys import Value
from learnq.book._precision import EXACT, About, Decimals, Figures, Within

KEYS = {
    "B.1": Value(
        [1.5, 49.0, 3600],
        "Divide the standard deviation by the square root of the number of deliveries.",
        [
            ([1.5, 49.0, 1200], "Three times the rows divide the standard error by only the root of 3."),
            ([1.5, 50.5, 3600], "A 95% confidence interval extends two standard errors each way."),
            ([1.5, -8.0, 3600], "The interval is for the mean: use the standard error, not the deviation."),
        ],
        precision=EXACT,
        parts=["Standard error", "Low end of the interval", "Deliveries needed"],
    ),
    "B.2": Value(
        [0.5, 0.11785],
        "Find Q from the two means. Then subtract (1 - Q) times each baseline loss from that row's loss.",
        [
            ([0.5, 0.20412], "That treats L0 as fixed. Pair each row's loss with its own baseline loss."),
            ([0.5, 0.07071], "That standard error is in nats. Divide it by L0."),
            ([0.5, 0.10206], "Divide the sum of the squares by N(N - 1), which is 12."),
        ],
        precision=[EXACT, Figures(3)],
        parts=["Q", "Standard error"],
    ),
    "B.3": Value(
        [0.2, 999],
        "Count the shuffles that match or beat the real Q, and use equation B.3.",
        [
            ([0.15, 999], "A shuffle that ties with the real Q counts, and so does the real labelling."),
            ([3 / 19, 999], "Add 1 above and below, for the real labelling."),
            ([0.2, 1000], "The real labelling is one of the thousand."),
        ],
        precision=EXACT,
        parts=["p-value", "Shuffles needed"],
    ),
    "B.4": Value(
        [441, 1764],
        "For a power of 80%, the change must be 2.8 standard errors. Solve that for the deliveries.",
        [
            ([216, 864], "At 1.96 standard errors, only half of the studies succeed. Add another 0.84."),
            ([441, 882], "Halving the standard error takes four times the deliveries."),
            ([21, 42], "That is the square root of the number of deliveries."),
        ],
        precision=About(),
        parts=["Deliveries for 4 minutes", "Deliveries for 2 minutes"],
    ),
    "B.5": Value(
        [0.70881, 0.027],
        "Draw 500 row numbers with replacement, find their AUC, repeat, and take the standard deviation.",
        [
            ([0.70881, 0.0], "Draw with replacement, and do not divide the spread of the AUCs by anything."),
            ([0.29119, 0.027], "That is the AUC for a bad loan. Take good loans as the positive class."),
        ],
        precision=[Decimals(3), Within(0.003)],
        parts=["AUC", "Standard error"],
    ),
}
