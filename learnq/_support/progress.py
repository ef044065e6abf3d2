"""Spreading work over joblib's workers, with a progress bar when someone is watching."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from joblib.parallel import get_active_backend
from sklearn.utils.parallel import Parallel, delayed  # joblib's, passing on scikit-learn's settings
from tqdm import tqdm

DELAY = 2.0  # seconds: quick work shows no bar

Result = TypeVar("Result")


def run_each(work: Callable[[Any], Result], items: Sequence, title: str, n_jobs: int | None) -> list[Result]:
    """`[work(item) for item in items]`. With `n_jobs=None`, `joblib.parallel_config` decides."""
    backend = None if get_active_backend()[0].supports_return_generator else "loky"
    results = Parallel(n_jobs, backend, return_as="generator")(delayed(work)(item) for item in items)
    # With disable=None, tqdm draws only on a terminal.
    where = {"file": sys.stdout} if in_live_notebook() else {"disable": None}
    return list(tqdm(results, title, len(items), leave=False, delay=DELAY, position=0, **where))


def in_live_notebook() -> bool:
    """A person's notebook can answer input(); the tools that run notebooks in batches cannot."""
    ipython = sys.modules.get("IPython")
    kernel: Any = getattr(ipython.get_ipython(), "kernel", None) if ipython else None
    return hasattr(kernel, "get_parent") and bool(kernel.get_parent().get("content", {}).get("allow_stdin"))
