"""A progress bar for a chapter's own long loops."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

from learnq._support.progress import in_live_notebook

Item = TypeVar("Item")


def progress(items: Iterable[Item], title: str = "Working") -> Iterator[Item]:
    """Loop over `items`, with a progress bar if someone is watching the notebook.

    The bar is wiped when the loop ends.

    Examples
    --------
    >>> [rows // 2 for rows in progress([100, 200], "Halving")]
    [50, 100]
    """
    yield from tqdm(list(items), title, leave=False, file=sys.stdout, disable=not in_live_notebook())
