"""A progress bar for a chapter's own long loops."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

from learnq._support.progress import NotebookLine, in_live_notebook

TICK = 0.5  # seconds between redrawings

Item = TypeVar("Item")


def progress(items: Iterable[Item], title: str = "Working") -> Iterator[Item]:
    """Loop over `items`, with a progress bar if someone is watching the notebook.

    The bar goes when the loop ends, so a saved notebook holds no trace of it.

    Examples
    --------
    >>> [rows // 2 for rows in progress([100, 200], "Halving")]
    [50, 100]
    """
    if not in_live_notebook():
        yield from items
        return
    # Drawn between steps, with no clock of its own: that would run on after the loop was interrupted.
    items, line = list(items), NotebookLine()
    start = due = time.monotonic()
    try:
        for done, item in enumerate(items):
            if (now := time.monotonic()) >= due:
                line.write(tqdm.format_meter(done, len(items), now - start, prefix=title))
                due = now + TICK
            yield item
    finally:
        line.write("")
