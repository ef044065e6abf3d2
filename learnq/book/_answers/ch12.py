"""Answers to the exercises of chapter 12."""

from learnq.book._keys import Menu, Value
from learnq.book._precision import EXACT, Decimals, Within

_MODERATE = "moderate signal"
_VERDICTS = ["strong signal", _MODERATE, "weak signal", "no signal found", "too few rows to tell"]

KEYS = {
    "12.1": Value(
        [0.15, 10_000],
        "Find what one offer earns at a risk of p, less its cost. Add up the bands where that is above zero.",
        [
            ([0.05, 46_800], "The offer keeps only a third of those who would have left."),
            ([15 / 115, 10_000], "Every offer costs £15, even one that keeps its customer."),
            ([0.15, 16_000], "Take off the cost of the offers."),
            ([0.15, 5000], "That profit is from an offer to everyone. Leave out the bands that lose money."),
        ],
        precision=EXACT,
        parts=["Break-even risk", "Total profit, in pounds"],
    ),
    "12.2": Value(
        [40, 800, 40 / 840],
        "A mistake's cost is what the wrong decision costs, less what the right one would have cost.",
        [
            ([40, 900, 40 / 940], "A faulty pump costs something even when it is inspected in time."),
            ([40, 840, 40 / 880], "The right decision pays for the inspection as well as for the repair."),
            ([40, 860, 40 / 900], "The right decision pays for the repair as well as for the inspection."),
            (
                [40, 800, 40 / 800],
                "The threshold divides the cost of a false alarm by the sum of both costs.",
            ),
        ],
        precision=[EXACT, EXACT, Decimals(3)],
        parts=["Cost of a false alarm, in pounds", "Cost of a miss, in pounds", "Threshold"],
    ),
    "12.3": Value(
        [4350, 3],
        "Tell read_table how the dates and the amounts are written, and keep the branches as text.",
        [
            ([4.35, 3], "The points were read as decimal marks. Say which decimal mark the shop uses."),
            ([3475, 3], "Those dates were read with the month first."),
            ([4350, 2], "Two branches have merged. Keep the codes as text."),
        ],
        precision=EXACT,
        parts=["February's total", "Number of branches"],
    ),
    "12.4": Value(
        [0.149, _MODERATE],
        "Give assess only the columns that the company can use, and read q and verdict.",
        [([0.613, "strong signal"], "That study has a leak. Which column is filled in too late?")],
        precision=[Within(0.03), EXACT],
        parts=["Q", Menu("Verdict", _VERDICTS)],
    ),
    "12.6": Value(
        0.4472,
        "Which of the three is known as the plane takes off? Fit on the earlier rows, and score the later.",
        [(0.4995, "That is the score on the training rows. Evaluate the last three months.")],
        precision=Decimals(2),
    ),
}
