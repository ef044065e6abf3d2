"""Numbers as people write them: 1,234.5 and 1.234,5, (12) and 12-, $3, 40% and 7 kg."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from learnq._tables.parsing.notation import TEXT, Ambiguous, Context, Notation, cast, fields, matches, swap

# An exponent has a sign, or follows a single digit. So 12E345 is a code, and not infinity.
SCIENTIFIC = r"\d+(?:\.\d+)?[eE][-+]\d+|\d+\.\d+[eE]\d{1,2}|\de\d"
PLAIN = rf"\d+\.?\d*|\.\d+|{SCIENTIFIC}|(?i:inf|infinity)"
SIGNED = f"[-+]?(?:{PLAIN})"
AS_PROGRAMS_WRITE = r"-?(?:0|[1-9]\d{0,13})(?:\.(?:\d|\d\d?[1-9]|\d{4,}))?(?:e[-+]\d+)?"
# With a decimal point, and with a decimal comma. The groups of two digits are India's: 12,34,567.
POINT = rf"{PLAIN}|[1-9]\d{{0,2}}(?:(?:,\d\d)*,\d{{3}}|(?:[, ']\d{{3}})+)(?:\.\d*)?"
COMMA = r"(?:\d*,)?\d+(?:[eE][-+]\d+)?|[1-9]\d{0,2}(?:[. ']\d{3})+(?:,\d+)?"
EITHER = r"[^\d.,]*[1-9]\d{0,2}[.,]\d{3}(?:[^\d.,eE]\D*)?"  # 1.250 may be little more than 1, or than 1,000
CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₫฿₦₱₴]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?"
UNIT = r"%|[kmc]?[gm]|[kKMB]|bn|°[CF]?| [A-Za-zμ°][A-Za-z/]{0,9}[23]?"
MAGNITUDE = r"(?i).*(?:^|[^a-z])(?:[kmb]|mn|bn|mio|thousand|million|billion|lakh|crore)"
FORMATTED = rf"\(?[-+]? ?(?P<lead>{CURRENCY})? ?[-+(]?(?P<digits>{POINT}|{COMMA})\)? ?"
FORMATTED += rf"(?P<end>{CURRENCY}|{UNIT})?[-)]?"
EXACT_BELOW = 10**15  # a float holds every whole number of 15 digits


@dataclass(frozen=True)
class Numbers(Notation):
    decimal: str = "."  # decides only those cells that could be read in both ways
    unit: str = ""  # a cell with another unit is not read: pounds and dollars do not compare
    kind, standard = "number", SIGNED

    @staticmethod
    def suit(cells: pd.Series) -> np.ndarray:
        plain = matches(cells, SIGNED)  # these are most cells, and need no taking apart
        rest = cells[~plain & matches(cells, r".*\pN.*")]
        return plain if rest.empty else plain | cells.index.isin(number_parts(rest).index)

    @classmethod
    def fit(cls, cells: pd.Series, context: Context) -> tuple["Numbers", str]:
        unsure, unit = cells[matches(cells, EITHER)], usual_unit(cells)
        shown = {context.decimal} if context.decimal else marks_shown(cells)
        if len(shown) == 1 or unsure.empty:
            return cls(max(shown, default="."), unit), ""
        if shown or not (mark := usual_mark(cells, unsure, context)):
            remedy = "set decimal='.' or decimal=',' (--decimal)"
            raise Ambiguous(unsure, "a decimal mark or a thousands separator", remedy)
        return cls(mark, unit), " If that is wrong, give read_table the decimal mark: decimal= (--decimal)."

    def convert(self, cells: pd.Series) -> pd.Series:
        plain = matches(cells, SIGNED) & (self.decimal == ".")
        if plain.all() and self.unit != "%":
            return cast(cells)
        parts = number_parts(cells[~plain])
        parts = parts[parts["unit"].isin(["", self.unit])]
        digits = parts["digits"]
        with_comma = matches(digits, COMMA) & (~matches(digits, POINT) | (self.decimal == ","))
        digits = swap(digits, "[, ']", "").mask(with_comma, swap(swap(digits, "[. ']", ""), ",", "."))
        values = pd.concat([cast(cells[plain]), cast(digits) * np.where(parts["negative"], -1, 1)])
        if self.unit != "%":
            return values
        # A bare 0.5 may be 50% or a half of 1%. We round because 12.3 / 100 is not quite 0.123.
        percent = values.index.isin(parts.index[parts["unit"] == "%"]) | (values == 0)
        return values[percent].map(lambda value: float(f"{value / 100:.15g}"))


def number_parts(cells: pd.Series) -> pd.DataFrame:
    """The digits, the unit and the sign of each cell that is a number."""
    cells = cells.astype(object).str.normalize("NFKC").astype(TEXT)  # for full-width digits and thin spaces
    cells = swap(swap(cells, "[−–]", "-"), "’", "'")
    parts = fields(cells, FORMATTED)
    negative = matches(cells[parts.index], r"[^\d]*-.*|.*-|.*\(.*\).*")
    return parts.assign(unit=(parts["lead"] + parts["end"]).str.strip(), negative=negative)


def usual_unit(cells: pd.Series) -> str:
    """A currency, or a unit that most of the cells have. A word after only a few ("5 plus") is none."""
    plain = matches(cells, SIGNED)
    if plain.all():
        return ""
    units = number_parts(cells[~plain])["unit"]
    scaled = units.index[matches(units, MAGNITUDE)]
    if len(scaled) and (plain.any() or units.nunique() > 1):  # as with 1.2m beside 800000
        raise Ambiguous(cells[scaled], "a multiplier that other cells lack", "write them all out in full")
    found = units[units != ""].value_counts().items()
    return next((u for u, n in found if re.fullmatch(CURRENCY, u) or 2 * n > plain.sum() + len(units)), "")


def marks_shown(cells: pd.Series) -> set[str]:
    """The decimal marks proved by cells that can be read in one way only, such as 0,5 or 1,234.5."""
    if 2 * Numbers.suit(cells).sum() <= len(cells):
        return set()
    plain = matches(cells, SIGNED)
    digits = cells if plain.all() else pd.concat([cells[plain], number_parts(cells[~plain])["digits"]])
    # A true number, which `distinct` ends with e0, does not show how people typed the others.
    others = {".": rf"[-+]?(?:{COMMA}|\pL+)|.*e0", ",": rf"[-+]?(?:{POINT})"}
    return {mark for mark, other in others.items() if not matches(digits, other).all()}


def usual_mark(cells: pd.Series, unsure: pd.Series, context: Context) -> str | None:
    """Where no cell proves a column's decimal mark: the file's habit, if no other column is against it."""
    elsewhere = context.shown(marks_shown)
    if elsewhere == {","}:
        # Cells such as 3,1 may be ticked boxes. It takes semicolons, or a 1.234,5, to make 1.234 a thousand.
        is_safe = context.separator != "," and matches(unsure, "[^.]*").all()
        return "," if is_safe or context.separator == ";" or True in context.shown(_points_group) else None
    three_places = matches(cells, r"-?\d+\.\d{3}").all() and context.separator != ";"
    dollars = matches(unsure, r"[^.]*[$£][^.]*").all()
    return "." if context.separator == "," or elsewhere == {"."} or three_places or dollars else None


def _points_group(cells: pd.Series) -> set[bool]:
    return {bool(matches(cells, r"\D*\d{1,3}(?:\.\d{3})+,\d+\D*").any())}


def whole_if_possible(values: pd.Series) -> pd.Series:
    """Make 12 and 12.0 the same, since a workbook cannot tell them apart."""
    whole = all((some == np.floor(some)).all() for some in (values.head(), values))  # most fail at once
    return values.astype("int64") if whole and (values.abs() < EXACT_BELOW).all() else values
