"""How typed text is read as a word or a number.

The site's answer boxes are given these same patterns, so each must mean the same in Python and JavaScript.
"""

import re
import unicodedata
from collections.abc import Sequence

Rewrites = Sequence[tuple[str, str]]

# Unicode's plain form of ½ is 1⁄2 and of ² is 2, so 1½ and 10² are first parted, or they would be misread.
JOINED = r"(?<=\d)(?=[¼-¾⅐-⅞¹²³⁰-⁹])"

_TIDY: Rewrites = [
    (r"\s+", " "),
    (r"""^[ "'`‘“*(\[{]+|[ "'`’”*)\]}.]+$""", ""),  # quotes, brackets and a final full stop
]

# Both sides of a comparison are rewritten, so the result need not be a real word.
WORD_REWRITES: Rewrites = [
    *_TIDY,
    (r"(?<=[a-z])[-_](?=[a-z])", " "),
    (r"(?<=[iy])z(?=e|ing|ation)", "s"),  # memorized
    (r"(?<=[a-z]{3})our", "or"),  # neighbour
    (r"(?<=[a-z]{2})ell(?=ed|ing)", "el"),  # labelled
    (r"(?<=[a-z]{2})tre\b", "ter"),  # centre
    (r"\b(over|under) ?fit(?:ted|ting|s)?\b", r"\1fit"),
    (r"\bover ?train(?:ed|ing)\b", "overfit"),
    (r"^true$", "yes"),
    (r"^false$", "no"),
]

SMALL_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
# Any other word after a number is taken for its unit, as in "3.5 minutes". These would change its value.
_NOT_UNITS = (
    "hundred|thousand|million|billion|dozen|k|m|bn|half|halve|third|quarter|[a-z]+(?<!mon)th|squared|pi|bit"
)
_UNIT = rf"(?!(?:{_NOT_UNITS})s?\b)[a-z]+"
NUMBER_REWRITES: Rewrites = [
    (r"fraction\(\s*(-?\d+)\s*,\s*(\d+)\s*\)", r"\1/\2"),
    *_TIDY,
    (r"[−–]", "-"),
    (r"^.*(?<![<>!])[=≈] ?", ""),  # Q = 0.15, or 3/20 = 0.15
    (r"^(?:about|roughly|approximately|≈|~) ?", ""),
    (r"^([-+]?) ?[£$€] ?", r"\1"),
    (r" ?(?:[£$€]|°[cf]?)$", ""),
    (r" ?(?:%|per ?cent\b)", "%"),
    (r" ?[/⁄] ?| in | out of ", "/"),
    *((rf"\b{name}\b", str(value)) for value, name in enumerate(SMALL_NUMBERS)),
    (r"\binf(?:inite|inity)?\b|∞", "1e999"),  # too large for a float, which makes it infinite
    (r"(?<=\d)(?:k| thousand)\b", "e3"),
    (r"(?<=\d) million\b", "e6"),
    (rf"(?<=[\d%]) ?{_UNIT}(?:[ /]{_UNIT}){{0,2}}$", ""),
]

# No group of thousands starts with 0, so a decimal comma, as in 0,125, is refused and not misread.
_DECIMAL = r"[-+]?(?:[1-9]\d{0,2}(?:[, _]\d{3})+(?:\.\d*)?|\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_WHOLE = r"(?:(\d+) (?=\d\d?/))?"  # the 1 of 1 1/2
NUMBER = rf"^{_WHOLE}({_DECIMAL})(?:/({_DECIMAL}))?(%?)$"


def word(value: object) -> str:
    """The form that all spellings of a word share."""
    return _rewritten(str(value), WORD_REWRITES)


def number(text: str) -> float:
    """The value of text such as "1/4", "25%", "£10,000" or "3 days". Any other raises a ValueError."""
    found = re.match(NUMBER, _rewritten(text, NUMBER_REWRITES), re.ASCII)
    if not found:
        raise ValueError(f"{text!r} is not a number.")
    top, bottom = (float(re.sub("[, _]", "", digits or "1")) for digits in found.group(2, 3))
    return (float(found[1] or 0) + top / bottom) / (100 if found[4] else 1)


def items(text: str) -> list[str]:
    """The parts of a list written as a sentence, such as "15%, £10,000" or "age and income"."""
    # The first pattern steps over a whole number with commas in it, such as 10,000.
    pieces = re.findall(r"(?:(?<![\d.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)|[^,;])+", text.replace(" and ", ";"))
    return [piece.strip() for piece in pieces if piece.strip()]


def _rewritten(text: str, rewrites: Rewrites) -> str:
    text = unicodedata.normalize("NFKC", re.sub(JOINED, " ", text, flags=re.ASCII)).lower()
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text, flags=re.ASCII)
    return text
