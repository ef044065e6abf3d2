"""Sections as text for a terminal, or as HTML. Either way the user's text stays text."""

import textwrap

import jinja2

from learnq._study.report.figures import image
from learnq._study.report.section import Figure, Section, Table
from learnq._support.notes import printable

WIDTH, LONGEST_NAME = 79, 26


def as_text(sections: list[Section]) -> str:
    return "\n\n".join(map(_section, sections))


def _section(section: Section) -> str:
    parts = [part for part in section.parts if not isinstance(part, Figure)]
    blocks = [_table(part) if isinstance(part, Table) else _wrap(part, "  ") for part in parts]
    return _wrap(section.title, "") + "\n" + "\n\n".join(blocks)


def _wrap(text: str, indent: str) -> str:
    return textwrap.fill(
        printable(text), WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def _table(table: Table) -> str:
    rows = [[_shortened(printable(cell)) for cell in row] for row in table.rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join(["", name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in rows
    )


def _shortened(name: str) -> str:
    """Long names often differ only at the end, so cut from the middle."""
    half = (LONGEST_NAME - 3) // 2
    return name if len(name) <= LONGEST_NAME else f"{name[:half]}...{name[-half:]}"


def as_html(sections: list[Section], label: object, whole_page: bool) -> str:
    loader = jinja2.PackageLoader("learnq._study.report", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.get_template("page.html" if whole_page else "report.html")
    return template.render(sections=sections, label=label, image=image)
