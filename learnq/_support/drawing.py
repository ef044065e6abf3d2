"""Users' text as the labels of a figure."""

from os.path import commonprefix
from typing import Any

from learnq._support.notes import printable

LONG, SHORT = 32, 20  # letters of a name: where it has the figure's width, and where it shares it


def distinct(names: Any, longest: int = LONG) -> list[str]:
    """Names for one axis. If cutting them would make two alike, cut the opening that those share."""
    labels = [plain(name, longest) for name in names]
    if len(set(labels)) == len(labels):
        return labels
    alike = {str(name) for name, label in zip(names, labels, strict=True) if labels.count(label) > 1}
    shared = commonprefix(list(alike)).rpartition(" ")[0]
    return [plain(f"…{str(n)[len(shared) :]}" if shared and str(n) in alike else n, longest) for n in names]


def plain(text: Any, longest: int = LONG) -> str:
    """Users' text stays text: matplotlib would read what lies between dollar signs as mathematics."""
    line = printable(" ".join(str(text).split()))
    if len(line) > longest:  # long names often differ only at the end, so cut from the middle
        line = f"{line[: longest // 2]}…{line[1 - longest // 2 :]}"
    return line.replace("$", r"\$")
