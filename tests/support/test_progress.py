"""Progress bars, and work spread over several processes."""

import io
import os
import sys

import joblib
import pandas as pd
import pytest
import sklearn
from jupyter_client.manager import start_new_kernel
from sklearn.linear_model import LogisticRegression

import learnq
from learnq._support import progress
from learnq._support.progress import run_each


class Terminal(io.StringIO):
    def isatty(self):
        return True


def written_to(stream, monkeypatch, work=abs, delay=0):
    monkeypatch.setattr(progress, "DELAY", delay)
    monkeypatch.setattr(sys, "stderr", stream)
    assert run_each(work, [-1, -2], "Outer", None) == [1, 2]
    return stream.getvalue()


def test_a_terminal_gets_a_bar_that_is_then_wiped(monkeypatch):
    text = written_to(Terminal(), monkeypatch)
    assert "Outer" in text and "0/2" in text
    assert "\n" not in text and text.rstrip("\r").rsplit("\r")[-1].isspace()


def test_a_log_file_gets_none(monkeypatch):
    assert written_to(io.StringIO(), monkeypatch) == ""


def test_quick_work_gets_none(monkeypatch):
    assert written_to(Terminal(), monkeypatch, delay=3600).strip() == ""


@pytest.mark.parametrize("backend", ["loky", "multiprocessing"])
def test_the_settings_of_joblib_and_scikit_learn_reach_the_work(backend):
    def where(_):
        return os.getpid(), sklearn.get_config()["working_memory"]

    with joblib.parallel_config(backend, n_jobs=2), sklearn.config_context(working_memory=77):
        [(process, memory)] = run_each(where, [0], "Work", None)
    assert process != os.getpid() and memory == 77


def test_a_live_notebook_shows_a_bar_and_wipes_it():
    code = "from learnq._support import progress as p; p.DELAY = 0\n"
    code += "_ = p.run_each(abs, [1, 2], 'Folds', None)"
    live, batch = [], []
    manager, client = start_new_kernel(startup_timeout=300)
    try:
        for watched, messages in [(True, live), (False, batch)]:
            reply = client.execute_interactive(
                code, allow_stdin=watched, output_hook=messages.append, timeout=300
            )
            assert reply["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    live, batch = (
        [m for m in ms if m["msg_type"] not in ("status", "execute_input")] for ms in (live, batch)
    )
    assert batch == []
    drawn = "".join(m["content"]["text"] for m in live)
    assert "Folds" in drawn and not drawn.rstrip("\r").rpartition("\r")[2].strip()  # it ends wiped


@pytest.mark.parametrize(
    "study",
    [
        lambda *table, **jobs: learnq.learning_quotient(*table, **jobs).row_losses,
        lambda *table, **jobs: learnq.permutation_test(*table, n_permutations=3, **jobs).null_distribution,
        lambda *table, **jobs: [learnq.check_overtraining(LogisticRegression(), *table, **jobs)],
        lambda *table, **jobs: learnq.compare_subsets(*table, [["a"], ["a", "b"]], **jobs),
        lambda *table, **jobs: learnq.select_features(*table, min_gain=-1, **jobs),
        learnq.feature_importance,
    ],
    ids=["quotient", "permutation", "overtraining", "subsets", "selection", "importance"],
)
def test_two_jobs_give_the_same_answer(study):
    table = learnq.datasets.make_xor(n_rows=150)
    one, two = (pd.DataFrame(study(table, "label", cv=2, n_jobs=n_jobs)) for n_jobs in (None, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)
