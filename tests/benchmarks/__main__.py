"""Print the tables of book/benchmarks.md: `python -m tests.benchmarks`, or name some of them."""

import os
import platform
import sys
import warnings
from importlib.metadata import version

import pandas as pd

from learnq import LearnqWarning
from tests.benchmarks import accuracy, alarms, amounts, inference, leaks, speed

TABLES = [accuracy.known_truth, accuracy.slanted, accuracy.hard_cases]
TABLES += [accuracy.real_tables, accuracy.fresh_tables, accuracy.drawn_tables, amounts.amounts]
TABLES += [inference.power_and_coverage, inference.false_signals]
TABLES += [alarms.false_alarms, leaks.known_leaks, speed.side_by_side, speed.scaling]


def cell(value):
    return "" if pd.isna(value) else f"{value:z.3f}".replace("-", "−") if isinstance(value, float) else value


def markdown(table):
    rows = [
        [table.index.name, *table.columns],
        [":--", *["--:"] * table.shape[1]],
        *table.map(cell).itertuples(),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    known = {table.__name__: table for table in TABLES}
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"No such table: {', '.join(unknown)}. Choose from {', '.join(known)}.")
    warnings.simplefilter("ignore", LearnqWarning)
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}")
    for name in sys.argv[1:] or known:
        print(f"\n{name}\n\n{markdown(known[name]())}", flush=True)
