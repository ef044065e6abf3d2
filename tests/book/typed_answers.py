"""What a reader may type for a part of an answer. `check` and the site's boxes must say the same of each."""

import math
from fractions import Fraction

from learnq.book._keys import Value
from learnq.book._precision import Decimals

RIGHT, CLOSE, PERCENTAGE, HINT, UNREAD = (
    "right.",
    "That is close",
    "like a percentage",
    "Think.",
    "one number",
)


def key_for(right):
    return Value(right, "Think.", precision=Decimals(3))


TYPED = [
    (right, text, said)
    for right, said, texts in [
        (
            10_000,
            RIGHT,
            ["£10,000", "10,000.", "$ 10 000", "10\u00a0000 €", "10,000.00 pounds", "1e4", "10_000"],
        ),
        (10_000, HINT, ["10.000", "1,000", "-£10,000"]),
        (10_000, UNREAD, ["10,00", "1,0000", "10 hundred", "10m", "10⁴"]),
        (10_000, RIGHT, ["10 thousand", "£10k", "£10K a year", "0.01 million"]),
        (1890, RIGHT, ["1890 km/s", "1,890km/s", "h = 1890 km per second"]),
        (0.5, RIGHT, ["½", "1⁄2"]),
        (1.5, RIGHT, ["1½", "1 ½", "1 1/2", "1.5nats"]),
        (5.5, HINT, ["1½"]),
        (0.2, RIGHT, ["p-value = 0.2", "p-value≈20%"]),
        (0.2, UNREAD, ["p <= 0.2", "p != 0.2", "p ="]),
        (1.1513, "write a point", ["1,151", "1,150"]),
        (Fraction(45, 544), RIGHT, ["P(fraud | alarm) = 0.083", "45/544 = 0.083", "P = 45/544 ≈ 8.3%"]),
        (-1500, RIGHT, ["-£1,500", "£-1500", "−1,500", "–1500"]),
        (0.15, RIGHT, ["15%", "15 %.", "15 per cent", "15 Percent", ".15", "0.15.", "about 0.15", "3 / 20"]),
        (
            0.15,
            RIGHT,
            ["3 in 20", "15 out of 100", "Fraction(3, 20)", "'0.15'", "[0.15]", "０.１５", "0.15 nats"],
        ),
        (0.15, UNREAD, ["0,15", "0,150", "1/0", "<b>x</b>", "0.15 bits", "0.1 0.5", "nan", "١"]),
        (0.15, PERCENTAGE, ["15"]),
        (Fraction(45, 544), RIGHT, ["8.27%", "0.083", "90/1,088"]),
        (Fraction(45, 544), CLOSE, ["8%", "0.08", "0.082", "8.2%"]),
        (Fraction(45, 544), PERCENTAGE, ["8", "8.3", "8.27"]),
        (Fraction(45, 544), HINT, ["0.1", "7%", "0"]),
        (0.149, HINT, ["0.1"]),
        (0.15, RIGHT, ["Q = 0.15", "L₀ ≈ 0.15 nats.", "p = about 15 per cent", "15% of them"]),
        (3, RIGHT, ["Three.", "3.0", "3 minutes", "three months", "3kg", "3 ℃", "£3 a year"]),
        (3, UNREAD, ["3 and a half", "three quarters", "3 tenths", "3 m", "3 or 4", "minutes"]),
        (math.inf, RIGHT, ["inf", "Infinite", "∞", "inf nats"]),
        (math.inf, HINT, ["-inf", "1e9"]),
        ("memorised", RIGHT, ["memorized", " Memorised. ", "“MEMORIZED”", "'memorised'."]),
        ("memorised", HINT, ["sound", "memo"]),
        ("underfit", RIGHT, ["underfitted", "Under-fitting", "under fit."]),
        ("underfit", HINT, ["overfit"]),
        ("overtrained", RIGHT, ["over-trained", "overfitted"]),
        ("nearest neighbours", RIGHT, ["Nearest  neighbors"]),
        ("labelled centre", RIGHT, ["labeled center"]),
        ("total_day_minutes", RIGHT, ["total day minutes", "`total_day_minutes`"]),
    ]
    for text in texts
]
