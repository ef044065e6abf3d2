"""Bringing a notebook that was handed out with an earlier learnq up to date.

Students keep their copies, so these must go on earning the same marks. The
rest of the marker sees only today's cells and today's names.
"""

import json
import re
from dataclasses import replace
from pathlib import Path

from .cells import Cell, fingerprint
from .masters import ProblemSet, name_of

# For each text that a release handed out and we have since reworded, the
# cells that held it. The key is `key_of` the text, because some editors lose
# a cell's name and checksum. If you reword a released cell, add its old text:
# tests/coursework/test_earlier_versions.py names any that is missing.
REWORDED = json.loads(Path(__file__).with_name("reworded.json").read_bytes())
# What learnq's results once called their attributes.
ATTRIBUTES = {
    "expected_loss": "reference_loss",
    "at_least": "best_q",
    "doubt_": "prior_weight_",
}
# Names that a reworded cell once made, and that the student's own may use.
ALIASES = {
    "defb2fce42add9a6": {
        "humidity_gap": "humidity_difference",
        "lucky": "null",
    },
    "e2b9bfb22896d17f": {"luck_of": "shuffled_bands"},
}


def key_of(source: str) -> str:
    return fingerprint(source.split())[:16]


def migrate(cells: list[Cell], problem_set: ProblemSet) -> list[Cell]:
    """Each cell keeps what the file holds as `saved`."""
    today = {name_of(c): c.source for c in problem_set.student_copy.cells}
    own_code = "\n".join(
        cell.source
        for cell in cells
        if cell.is_code and key_of(cell.source) not in REWORDED
    )
    # An attribute or a column that the student assigns is not learnq's.
    renames = {
        rf"(?<=\.){old}\b": new
        for old, new in ATTRIBUTES.items()
        if not re.search(rf"""(\.{old}|["']{old}["']\]) *=(?!=)""", own_code)
    }
    migrated = []
    for cell in cells:
        migrated.append(_migrated(cell, today, renames))
        for old, new in ALIASES.get(key_of(cell.source), {}).items():
            if re.search(rf"\b{old}\b", own_code):
                alias = f"{old} = {new}  # added by the marker"
                migrated.append(Cell("", True, alias, untouched=True))
    return migrated


def _migrated(
    cell: Cell, today: dict[str, str], renames: dict[str, str]
) -> Cell:
    names = [n for n in REWORDED.get(key_of(cell.source), []) if n in today]
    if not names:
        source = cell.source
        for pattern, new in renames.items() if cell.is_code else []:
            source = re.sub(pattern, new, source)
        return replace(cell, source=source)
    name = cell.name if cell.name in names else names[0]
    return replace(cell, name=name, source=today[name], untouched=True)
