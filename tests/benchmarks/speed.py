"""learnq beside its peers, in one process. Run it on an idle machine."""

import multiprocessing
import subprocess
import sys
import tempfile
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gaussian_kde
from sklearn.datasets import load_digits
from sklearn.feature_selection import mutual_info_classif

from learnq import KDE, assess, datasets, feature_importance, learning_quotient, q_classif, read_table
from tests.benchmarks import rivals
from tests.benchmarks.accuracy import r_table
from tests.benchmarks.problems import LARGE, draw


def seconds(function, *arguments, repeats=2):
    return min(timeit.repeat(lambda: function(*arguments), number=1, repeat=repeats))


def races():
    for width in (1, 5):
        x = np.random.default_rng(0).normal(size=(8000, width))
        ours = seconds(lambda x: KDE().fit(x).score_samples(x), x, repeats=3)
        yield f"`KDE`, 8,000 × {width}", ours, "`gaussian_kde`", seconds(lambda x: gaussian_kde(x)(x), x.T)
    x, new = np.random.default_rng(0).normal(size=(2, 8000, 5))
    ours = seconds(lambda: KDE().fit(x).score_samples(new), repeats=3)
    yield "`KDE`, 8,000 × 5, at new rows", ours, "`gaussian_kde`", seconds(lambda: gaussian_kde(x.T)(new.T))
    churn = datasets.make_churn(n_rows=1_000_000)
    tall = churn[["activity"]], (churn["outcome"] == "churned").to_numpy(dtype=int)
    large, loans = draw(LARGE, 100_000, 0)[:2], r_table("modeldata/credit_data", "Status")
    mutual = "`mutual_info_classif`"
    yield (
        "Q, 1,000,000 × 1",
        seconds(learning_quotient, *tall),
        mutual,
        seconds(mutual_info_classif, *tall, repeats=1),
    )
    yield (
        "`q_classif`, 100,000 × 20",
        seconds(q_classif, *large),
        mutual,
        seconds(mutual_info_classif, *large, repeats=1),
    )
    yield (
        "Q, 100,000 × 20",
        seconds(learning_quotient, *large, repeats=1),
        "trees",
        seconds(rivals.trees, *large, repeats=1),
    )
    trees = seconds(rivals.trees, *loans, repeats=3)
    yield "Q, the loans", seconds(learning_quotient, *loans, repeats=3), "trees", trees
    for study in (feature_importance, assess):
        yield f"`{study.__name__}`, the loans", seconds(study, *loans), "trees", trees
    yield from many_classes()
    yield from from_the_file()


def many_classes():
    digits = load_digits(return_X_y=True, as_frame=True)
    trees = seconds(rivals.trees, *digits, repeats=1)
    yield "Q, the digits", seconds(learning_quotient, *digits, repeats=1), "trees", trees
    yield "`assess`, the digits", seconds(assess, *digits, repeats=1), "trees", trees


def from_the_file():
    def python(*words):
        subprocess.run([sys.executable, *words], check=True, capture_output=True)

    ours = seconds(python, "-m", "learnq", "report", "--help")
    yield "`learnq report --help`", ours, "`import pandas`", seconds(python, "-c", "import pandas")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "clean.csv")
        datasets.make_subscribers(n_rows=2_000_000).drop(columns="customer").to_csv(path, index=False)
        yield (
            "`read_table`, 2,000,000 × 7",
            seconds(read_table, path),
            "`read_csv`",
            seconds(pd.read_csv, path),
        )


def side_by_side():
    rows = [
        (task, f"{ours:.2f}", peer, f"{theirs:.2f}", f"{ours / theirs:.2f}")
        for task, ours, peer, theirs in races()
    ]
    return pd.DataFrame(rows, columns=["Task", "seconds", "peer", "its seconds", "ratio"]).set_index("Task")


def one_size(n_rows):
    X, y, truth = draw(LARGE, n_rows, 0)
    start = time.perf_counter()
    q = learning_quotient(X, y).q
    return f"{time.perf_counter() - start:.1f} s", peak_memory(), q, truth


def peak_memory():
    status = Path("/proc/self/status")
    if not status.exists():
        return "not measured"
    return f"{int(status.read_text().partition('VmHWM:')[2].split()[0]) * 1024 / 1e9:.2f} GB"


def scaling():
    rows = {}
    for n_rows in (100_000, 1_000_000):
        # A new process each time, so that the peak is this run's own.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            rows[f"{n_rows:,} × 20"] = fresh.submit(one_size, n_rows).result()
    return pd.DataFrame.from_dict(rows, "index", columns=["time", "peak memory", "Q", "true Q"]).rename_axis(
        "Table"
    )
