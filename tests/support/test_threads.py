import pytest
import sklearn.ensemble  # noqa: F401  (loads OpenMP)
from threadpoolctl import threadpool_info, threadpool_limits

from learnq._support.threads import SMALL_TABLE, allowed_threads, one_thread, threads_for


def threads():
    return {(library["user_api"], library["num_threads"]) for library in threadpool_info()}


@pytest.fixture
def two():
    with threadpool_limits(2):
        assert ("openmp", 2) in threads()
        yield threads()


def test_one_thread_binds_matrix_products_and_trees_and_then_lets_go(two):
    with one_thread():
        assert threads() == {(kind, 1) for kind, _ in two}
    assert threads() == two


def test_only_a_small_table_is_kept_to_one_thread(two):
    with threads_for(SMALL_TABLE - 1):
        assert ("openmp", 1) in threads() and allowed_threads() == 1
    with threads_for(SMALL_TABLE):
        assert threads() == two and allowed_threads() == 2
