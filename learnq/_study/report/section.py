"""A part of the report, and the ways of writing numbers that the parts share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from learnq._study.findings import Judgement

MOST_NAMED = 10  # classes or columns, in one sentence


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]  # the headings come first, and each row starts with its name
    bars: list[float] = field(default_factory=list)  # a page draws one under each row's name

    @classmethod
    def of(cls, heading: str, columns: Mapping[str, pd.Series], bars: pd.Series | None = None) -> "Table":
        rows = [[str(name), *cells] for name, *cells in pd.DataFrame(columns).itertuples()]
        # The longest bar is full, and none is drawn for a figure below zero.
        lengths = [] if bars is None or bars.max() <= 0 else (bars.clip(0) / bars.max()).tolist()
        return cls([[heading, *columns], *rows], lengths)


@dataclass(frozen=True)
class Figure:
    """Only a page shows it, so it is drawn only then."""

    draw: Callable[..., None]  # on the axes that it is given as `ax`
    alt: str


Part = str | Table | Figure  # a string is a paragraph


@dataclass(frozen=True)
class Section:
    title: str
    parts: list[Part]
    tone: str = ""  # "lead" and "warning" are set apart on a page


def cells(values: pd.Series, write: Callable[[Any], str] = "{:z.3f}".format) -> pd.Series:
    return values.map(lambda value: "-" if pd.isna(value) else write(value))


def spans(table: pd.DataFrame, name: str, write: Callable[[Any], str] = "{:z.3f}".format) -> pd.Series:
    """The interval of one of a table's figures."""
    return (cells(table[f"{name}_low"], write) + " to " + cells(table[f"{name}_high"], write)).replace(
        "- to -", "-"
    )


def percent(share: float) -> str:
    """A rare class needs more decimals, or it would seem not to be there."""
    return f"{share:.1%}" if share >= 0.001 or share == 0 else f"{100 * share:.1g}%"


def positive(study: Judgement) -> str:
    """The positive class, with the label's name, since a class such as True says little alone."""
    return f"{study.choice.crossval.problem.label_name} = {study.lift_class}"


def unit(study: Judgement) -> str:
    return "rows" if study.choice.crossval.problem.counts is None else "cases"
