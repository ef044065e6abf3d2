"""What does each part of the default estimator add? Switch it off, and measure again."""

import time
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import pandas as pd

from learnq import learning_quotient
from learnq._kernel_bayes.search import Search
from tests.benchmarks.accuracy import FRESH_TABLES, design_tables, r_table
from tests.benchmarks.problems import PROBLEMS, SLANTED, draw, gaussian


def nothing(*_):
    return []


def without_singles(search, columns, _, search_all=Search._search):
    return search_all(search, columns, [])


def unpenalised(candidates, *_):
    return sorted(candidates, key=lambda candidate: -candidate.gain)


# For each part, the names in learnq._kernel_bayes to replace.
SWITCHES = {
    "single columns": {"search.Search._search": without_singles},
    "corrections, pairs and triples": {"search.Search._corrections": nothing},
    "triples": {"screen.Screen._parities": lambda *_: np.zeros((0, 0, 0))},
    "sharp edges": {"binned.EDGE_PENALTY": np.inf},
    "sharp edges and second bandwidths": {"binned.STRONG_GAIN": np.inf},
    "all linear terms": {"search.linear_candidates": nothing},
    "ridge logistic regression": {"linear.ridge_logistic_regression": nothing},
    "the two linear discriminants": {"linear.linear_discriminant": nothing},
    "directions": {"search.Search._along_directions": nothing},
    "the joint kernel": {"search.joint_candidate": nothing},
    "words": {"sample.Features.texts": property(lambda _: {}, lambda *_: None)},
    "the prior's mixture weight": {"model.EXPLAINED_ROWS": 1e5},
    "model averaging": {"model.TEMPERATURE": 1e-6},
    "penalties": {"search._penalised": unpenalised, "linear.PENALTY": 0, "search.SEARCH_PENALTY": 0},
}


def trials():
    """Each heading's tables, by name."""
    real = design_tables() | {name: r_table(name, label) for name, label in FRESH_TABLES.items()}
    reviews, scores = r_table("modeldata/training_data", "score")
    noise = gaussian(10, lambda a, *_: 0 * a)
    wide = gaussian(400, lambda *columns: sum(columns) / 8)
    return {
        "14 problems": {name: draw(problem, 2000, 11)[:2] for name, problem in PROBLEMS.items()},
        "8 slanted": {name: draw(problem, 2000, 11)[:2] for name, problem in SLANTED.items()},
        "18 tables": {f"`{name.split('/')[-1]}`": table for name, table in real.items()},
        "noise": {f"noise {seed}": draw(noise, 200, seed)[:2] for seed in range(10)},
        "others": {"food reviews": (reviews[["review"]], scores), "400 columns": draw(wide, 600, 0)[:2]},
    }


def measure(X, y, switches):
    with ExitStack() as stack:
        for name, stand_in in switches.items():
            stack.enter_context(
                patch(f"learnq._kernel_bayes.{name}", stand_in, create=name.endswith("texts"))
            )
        start = time.process_time()
        return learning_quotient(X, y).q, time.process_time() - start


def parts():
    tables = {(heading, name): table for heading, own in trials().items() for name, table in own.items()}
    # Every switch is tried on one table before the next, so that the machine's slow spells fall on all alike.
    settings = {"warming up": {}, "whole": {}, **SWITCHES}
    runs = np.array([[measure(X, y, switches) for switches in settings.values()] for X, y in tables.values()])
    found, seconds = (
        pd.DataFrame(values, pd.Index(list(tables)), list(settings)) for values in runs.transpose(2, 0, 1)
    )
    headings, rows = ["14 problems", "8 slanted", "18 tables", "noise"], {}
    for part in SWITCHES:
        added = found["whole"] - found[part]
        share = f"{1 - seconds[part].sum() / seconds['whole'].sum():z.0%}".replace("-", "−")
        rows[part] = [*(added[heading].mean() for heading in headings), added.max(), added.idxmax()[1], share]
    table = pd.DataFrame.from_dict(rows, "index", columns=[*headings, "most", "on", "time"])
    return table.rename_axis("Q added by")
