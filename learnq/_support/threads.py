"""Keeping other libraries' threads out of small work.

Matrix products (BLAS) and boosted trees (OpenMP) start threads that wait for one another by spinning.
On small work they gain nothing, and on a busy machine each wait can last until the other's next turn.
"""

import sys
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache

from threadpoolctl import ThreadpoolController

SMALL_TABLE = 1_000_000  # cells: below this, a model's steps are too short to be worth sharing out


@lru_cache(maxsize=1)
def _libraries(n_modules: int) -> ThreadpoolController:
    """`threadpool_limits` finds the libraries anew each time, which is slow. Look only after an import."""
    return ThreadpoolController()


def one_thread() -> AbstractContextManager:
    """Keep BLAS and OpenMP on one thread, which also makes their rounding the same on every run."""
    return _libraries(len(sys.modules)).limit(limits=1)


def threads_for(n_cells: int) -> AbstractContextManager:
    """For fitting anyone's model: one thread on a small table, and as many as it likes on a large one."""
    return one_thread() if n_cells < SMALL_TABLE else nullcontext()


def allowed_threads() -> int:
    """How many threads the libraries may use here, so that OMP_NUM_THREADS and such limits bind us too."""
    return min((library["num_threads"] for library in _libraries(len(sys.modules)).info()), default=1)
