"""Sections as text for a terminal, or as HTML. Either way the user's text stays text."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

import jinja2
import pandas as pd

from learnq._support.notes import printable, shortened

WIDTH, LONGEST_NAME = 79, 26


class Table:
    """Cells of text, with the headings first. A page also draws a bar under each row's name."""

    def __init__(self, heading: str, columns: dict[str, pd.Series], bars: pd.Series | None = None) -> None:
        rows = [[str(name), *cells] for name, *cells in pd.DataFrame(columns).itertuples()]
        self.rows = [[heading, *columns], *rows]
        # The longest bar is full, and none is drawn for a figure below zero.
        self.bars = [] if bars is None or bars.max() <= 0 else (bars.clip(0) / bars.max()).tolist()


@dataclass(frozen=True)
class Section:
    title: str
    parts: list  # of paragraphs and tables
    tone: str = ""  # "lead" and "warning" are set apart on a page


def as_text(sections: Iterable[Section]) -> str:
    blocks = []
    for section in sections:
        parts = [_aligned(part) if isinstance(part, Table) else _wrapped(part) for part in section.parts]
        blocks.append(_wrapped(section.title, indent="") + "\n" + "\n\n".join(parts))
    return "\n\n".join(blocks)


def _wrapped(text: str, indent: str = "  ") -> str:
    lines = textwrap.fill(printable(text), WIDTH - len(indent), break_on_hyphens=False)
    return textwrap.indent(lines, indent)


def _aligned(table: Table) -> str:
    rows = [[shortened(printable(cell), LONGEST_NAME) for cell in row] for row in table.rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = (["", name.ljust(first), *map(str.rjust, rest, widths)] for name, *rest in rows)
    return "\n".join(map("  ".join, lines))


def as_html(sections: list[Section], label: object, template: str) -> str:
    """The template "page.html" is a whole page, and "report.html" its body."""
    loader = jinja2.PackageLoader("learnq._study.report", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template(template).render(sections=sections, label=label)
