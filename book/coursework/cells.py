"""A cell of a student's notebook."""

import hashlib
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Cell:
    name: str
    is_code: bool
    source: str
    untouched: bool = False  # it is as it was when handed out
    # Its text in the student's file, before any migration. Marks that were
    # entered by hand are tied to that. None if it is not from the file.
    saved: str | None = None


def fingerprint(*things: Any) -> str:
    return hashlib.sha256(ascii(things).encode()).hexdigest()
