"""Fewer cases, to limit the work on a long table or on a table of large counts."""

from dataclasses import replace

import numpy as np

from learnq._tables.problem import Problem

RARE_SHARE = 0.1  # of a sample is kept for rare classes, which would otherwise vanish from it


def draw(problem: Problem, rows: np.ndarray, most: int, seed: int | None) -> tuple[np.ndarray, np.ndarray]:
    """About `most` of these rows' cases, or all if there are no more, and the weight of each.

    A row comes once for each of its cases that is drawn, in the order given. The sample is systematic: the
    cases are lined up class by class, and taken at even steps. So each class, and each row of a table of
    counts, gets almost exactly its share. A rare class gets more, and the weights make up for that.
    """
    cases, codes = problem.cases[rows], problem.codes[rows]
    weights = problem.mass[rows] / cases
    if cases.sum() > most:
        fewest = RARE_SHARE * most / len(problem.classes)
        chances = np.clip(fewest / np.bincount(codes, cases)[codes], most / cases.sum(), 1)
        rng = np.random.default_rng(seed)
        line = rng.permutation(len(rows))
        line = line[np.argsort(codes[line], kind="stable")]
        steps = np.floor(rng.random() + np.cumsum((cases * chances)[line]))
        cases = np.empty_like(cases)
        cases[line] = np.diff(steps, prepend=0)
        weights = weights / chances
    return np.repeat(rows, cases), np.repeat(weights, cases)


def sample(problem: Problem, most: int, seed: int | None) -> Problem:
    """The table with at most about this many cases, a row for each, in the table's order."""
    if problem.counts is None and len(problem.codes) <= most:
        return problem
    rows, weights = draw(problem, np.arange(len(problem.codes)), most, seed)
    return replace(problem.with_rows(rows), counts=None, parts=None, weights=relative(weights))


def relative(weights: np.ndarray) -> np.ndarray | None:
    """The weights with a mean of 1, or None if they are all equal."""
    return None if np.allclose(weights / weights[0], 1) else weights / weights.mean()
