"""Categories as people write them: Yes, yes and "YES " are one, and ? is none."""

import re
import unicodedata
from dataclasses import dataclass

import pandas as pd

from learnq._support.notes import Note, counted, quoted_cells, warning
from learnq._tables.parsing.notation import ERRORS, MISSING, PADDING, Notation, Parsed, spread

# One letter, a letter repeated (Aa), letters with digits (a1), or a capital after a small letter (xQz).
CODE = re.compile(r"(?i:([a-z])\1*)|\S*\d\S*|\S*[a-z][A-Z]\S*")
ANSWERS = ({"y", "n"}, {"m", "f"}, {"t", "f"})  # short, but words whatever their case
AS_IT_IS = "categorical= (--categorical) or astype('category')"
PLACE_CODE = re.compile("[A-Z]{2,5}")
PLACES = r"(?i)country|continent|region|(\b|_)(iso2?|nation(ality)?|land|pays)(\b|_)"


@dataclass(frozen=True)
class Labels(Notation):
    spellings: dict[str, str]  # for each folded label, its commonest spelling
    markers: set[str]  # of a missing value
    kind = "label"

    def read(self, column: pd.Series) -> pd.Series:
        codes, levels = pd.factorize(column)
        return spread(pd.Series([self.label(level) for level in levels]), codes, column)

    def label(self, cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        text = tidied(cell)
        return None if text in self.markers else self.spellings.get(folded(text), text)


def tidied(label: str) -> str:
    """An accent may be part of its letter or a character of its own."""
    return unicodedata.normalize("NFC", label.strip(PADDING)).replace("\u00a0", " ")


def folded(label: str) -> str:
    """A label without its case, its extra spaces or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")


def parse_labels(column: pd.Series, merge: bool = True) -> tuple[Parsed, list[Note]]:
    """The column with one spelling for each label, and notes on that."""
    name, sizes = column.name, column.value_counts(sort=False)
    sizes = sizes[[isinstance(cell, str) for cell in sizes.index]].rename(tidied)
    sizes = sizes.groupby(level=0, sort=False).sum().sort_values(ascending=False, kind="stable")
    present = [label for label in sizes.index.tolist() if label not in MISSING]
    # NA is Namibia among the codes of countries, and North America among those of continents.
    is_place = re.search(PLACES, str(name)) and present and all(map(PLACE_CODE.fullmatch, present))
    markers = MISSING - {"NA"} if is_place else MISSING
    notes = missing_notes(name, sizes[sizes.index.isin(markers)])
    spellings = {folded(label): label for label in reversed(present)}
    rarer = {label: usual for label in present if (usual := spellings[folded(label)]) != label}
    if not merge or (rarer and _are_codes(present, rarer, sizes)):
        spellings = {}
    elif rarer:
        merges = f"{quoted_cells(rarer, 10)} into {quoted_cells(dict.fromkeys(rarer.values()), 10)}"
        text = f"In column {name!r}, spellings of the same label were merged: {merges}."
        notes.append(Note(f"{text} If case tells different things apart here, use {AS_IT_IS}.", (name,)))
    notation = Labels(spellings, markers)
    return Parsed(notation, notation.read(column)), notes


def _are_codes(labels: list[str], rarer: dict[str, str], sizes: pd.Series) -> bool:
    """Among codes, a second spelling that is nearly as common as the first (Aa, aa) is no typing error."""
    if any(set(map(folded, labels)) <= pair for pair in ANSWERS):
        return False
    common = any(4 * sizes[label] >= sizes[usual] for label, usual in rarer.items())
    return common and sum(bool(CODE.fullmatch(label)) for label in labels) > 0.75 * len(labels)


def missing_notes(name: object, marked: pd.Series) -> list[Note]:
    """`marked` counts the rows of each marker, such as NA, that was taken as missing."""
    marked = marked[marked.index != ""]
    cells = counted(marked.sum(), "cell")
    text = f"Column {name!r} has {cells} marked missing: {quoted_cells(marked.index)}."
    if ERRORS.intersection(marked.index):
        return [warning(f"{text} If those cells should have values, mend their formulas.", [name])]
    return [Note(text, (name,))] if len(marked) else []
