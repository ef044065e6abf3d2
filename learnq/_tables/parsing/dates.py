"""Dates and times as people write them: 2024-01-31, 31/01/2024, 31 Jan 2024 1:05PM and 26:03:04."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from learnq._tables.parsing.notation import Ambiguous, Context, Notation, cast, fields, matches, swap

HALF = r" ?[AaPp]\.?[Mm]\.?"
OF_DAY = rf"\d\d?(?::\d\d){{1,2}}(?:[.,]\d+)?(?:{HALF})?|\d\d?{HALF}"
ANY_TIME = rf"(?:-?\d{{1,5}} days?,? \+?|-)?\d{{1,6}}(?::[0-5]\d){{1,2}}(?:\.\d+)?|{OF_DAY}"
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = rf"(?P<month>(?i:{'|'.join(MONTHS)}))(?i:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
DAY, YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4}|\d\d)"
WEEKDAY = r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
TIME = rf"(?:(?:T|,? +)(?P<clock>{OF_DAY}) ?(?:Z|UTC|GMT|[-+]\d\d:?(?:\d\d)?)?)?"  # the offset is not kept
YEAR_FIRST = rf"(?P<year>\d{{4}})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?){TIME}"
YEAR_LAST = rf"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.]{YEAR}{TIME}"  # or with the month first
IN_WORDS = [rf"{WEEKDAY}{start},?[- ]{YEAR}{TIME}" for start in (f"{DAY}[- ]{MONTH}", f"{MONTH}[- ]{DAY}")]
VERSION = r"(?:\d\.\d+|\d+\.\d)\.\d\d"  # 1.2.24 is less often a date, unlike 01.02.24
FIRST_SHORT_YEAR = 1969  # two digits stand for a year from this to 2068, as in Python's strptime


@dataclass(frozen=True)
class Times(Notation):
    """Durations, and times of day as the time since midnight."""

    minutes_first: bool = False  # is 45:30 minutes and seconds?
    kind, standard = "time", r"\d\d:\d\d:[\d.]+"

    @staticmethod
    def suit(cells: pd.Series) -> np.ndarray:
        return matches(cells, ANY_TIME)

    @classmethod
    def fit(cls, cells: pd.Series, _: Context) -> tuple["Times", str]:
        """Among race times such as 1:02:10, a 59:30 cannot be a time of day, and is not hours."""
        beyond_a_day = matches(cells, r"(?:2[5-9]|[3-5]\d):\d\d").any()
        return cls(bool(beyond_a_day and matches(cells, r"\d+:\d\d[:.].*").any())), ""

    def convert(self, cells: pd.Series) -> pd.Series:
        cells = cells[matches(cells, ANY_TIME)]
        afternoon = matches(cells, r"(?:0?\d|1[0-2])(?:[: ].*)?[Pp].*")
        text = swap(cells, rf"^12((?::.*)?{HALF})$", r"0\1")  # the twelve-hour clock begins at 12
        text = swap(swap(text, HALF, ""), r"(\d),(\d)", r"\1.\2")
        # pandas needs hours, minutes and seconds. 1:45.5 has no hours, and 9 or 9:30 has no seconds.
        text = swap(text, r"^(\d+:\d\d(?:\.\d+)?)$" if self.minutes_first else r"^(\d+:\d\d\.\d+)$", r"0:\1")
        text = swap(swap(text, r"^(\d+)$", r"\1:00"), r"^([^:]*:\d\d)$", r"\1:00")
        spans = pd.to_timedelta(text.astype(object), errors="coerce").astype("timedelta64[us]")
        return (spans + afternoon * np.timedelta64(12, "h")).dropna()


@dataclass(frozen=True)
class Dates(Notation):
    """Dates, with any time of day as its own clock shows it."""

    dayfirst: bool | None = None  # for cells that could be read in both ways; None leaves them missing
    kind, standard = "date", r"\d{4}-\d\d-\d\d[T \d:.]*"

    @staticmethod
    def suit(cells: pd.Series) -> np.ndarray:
        return matches(cells, "|".join([YEAR_FIRST, YEAR_LAST, *IN_WORDS])) & ~matches(cells, VERSION)

    @classmethod
    def fit(cls, cells: pd.Series, context: Context) -> tuple["Dates", str]:
        """The column's own dates settle whether the day comes first, or else those of the other columns."""
        unsure = cells[year_last(cells).query("either").index]
        shown = orders_shown(cells) if context.dayfirst is None else {context.dayfirst}
        if len(unsure) and not shown:  # the countries that write dates with dots put the day first
            shown = context.shown(orders_shown) or ({True} if matches(unsure, r"\d+\..*").all() else set())
        if len(unsure) and len(shown) != 1:
            remedy = "set dayfirst=True (--dayfirst) or dayfirst=False (--monthfirst)"
            raise Ambiguous(unsure, "the day or the month first", remedy)
        return cls(min(shown) if len(shown) == 1 else None), ""

    def convert(self, cells: pd.Series) -> pd.Series:
        with suppress(pa.ArrowInvalid):  # the quick way, for dates as a program writes them
            return cast(cells, "timestamp[us]")
        parts = year_last(cells)
        if self.dayfirst is None:
            parts = parts[~parts["either"]]
        turned = (cast(parts["month"]) > 12) | (parts["either"] & (not self.dayfirst))
        day, month = parts["day"].mask(turned, parts["month"]), parts["month"].mask(turned, parts["day"])
        others = (fields(cells, form) for form in (YEAR_FIRST, *IN_WORDS))
        return assemble(pd.concat([parts.assign(day=day, month=month), *others]))


def assemble(parts: pd.DataFrame) -> pd.Series:
    """The dates that exist. NumPy's microseconds reach the year 9999, where pandas 2 stops at 2262."""
    year, day = cast(parts["year"]), cast(parts["day"])
    year = year.mask(matches(parts["year"], ".."), FIRST_SHORT_YEAR + (year - FIRST_SHORT_YEAR) % 100)
    month = cast(parts["month"].str.lower().replace({name: str(n) for n, name in enumerate(MONTHS, 1)}))
    months = (12 * (year - 1970) + month - 1).to_numpy("int64").astype("datetime64[M]")
    days = months + (day - 1).to_numpy("int64").astype("timedelta64[D]")
    clock = Times().read(swap(parts["clock"], "^$", "0:00"))
    exists = month.between(1, 12) & (year > 0) & (days.astype("datetime64[M]") == months)
    return (clock + days.astype("datetime64[us]"))[exists & (clock <= pd.Timedelta(days=1))]


def year_last(cells: pd.Series) -> pd.DataFrame:
    """The parts of dates such as 01/02/2024, and whether each is another date in `either` order."""
    parts = fields(cells[~matches(cells, VERSION)], YEAR_LAST)
    day, month = cast(parts["day"]), cast(parts["month"])
    return parts.assign(either=day.between(1, 12) & month.between(1, 12) & (day != month))


def orders_shown(cells: pd.Series) -> set[bool]:
    """Holds True if some date must have its day first, and False if some date must have its month first."""
    parts = year_last(cells)
    return {name == "day" for name in ("day", "month") if cast(parts[name]).between(13, 31).any()}
