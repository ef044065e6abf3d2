"""Rows that are nearly copies of one another, or that were made up to lie between two others (chapter 9)."""

from collections.abc import Collection, Hashable, Iterator

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import NearestNeighbors

from learnq._diagnostics.proposal import Cause, Proposal, regrouped
from learnq._diagnostics.residuals import BEYOND_CHANCE, ranks
from learnq._tables.problem import Problem

MOST_COPIES = 100  # of one case. More cannot be told from a crowd of different cases
NEIGHBOURS = 30  # among which a row made by oversampling should find its two parents
BLOCK, QUERIES = 5000, 400  # rows searched together, and rows of one block that are tried first
MOST_COLUMNS = 50  # copies are near in any columns, so more only cost time
CLOSE = 0.01  # in ranks that run from 0 to 1. To be any closer counts for little more
ON_A_LINE = 1e-5  # 1 + the cosine of a straight angle, with room for rounding in a saved file
MANY, FEW = 0.2, 0.05  # of a class's rows, lying between others: oversampled, and not


def propose_copies(problem: Problem, leaks: Collection[Hashable]) -> Iterator[Proposal]:
    # The cases of a row of counts are alike, but independent.
    if problem.counts is not None or len(problem.codes) <= 2 * NEIGHBOURS:
        return
    # Dates and counters differ between copies. In a column of few values, different cases are near too.
    numbers = [one for one in problem.typed if one.kind == "number" and one.remark != "counter"]
    varied = [one.values for one in numbers[:MOST_COLUMNS] if _n_values(one.values) >= 10]
    made = _interpolated([v for v in varied if _n_values(v) >= min(len(v), BLOCK) / 4], problem)
    if made.any():
        cause = Cause("copies", (), f"real rows, without the {made.sum():,} that were made by oversampling")
        yield Proposal(cause, problem.with_rows(np.flatnonzero(~made)))
    if len(varied) < 2 or problem.has_named_groups:  # along one line, every row has a near neighbour
        return
    if (groups := _near_copies(varied, problem)) is not None and (grouped := regrouped(problem, groups)):
        yield Proposal(Cause("copies", (), "rows that are not near copies of known ones"), grouped)


def _n_values(values: np.ndarray) -> int:
    return len(pd.unique(values[:: len(values) // BLOCK + 1]))


def _blocks(rows: np.ndarray, values: np.ndarray) -> list[np.ndarray]:
    """Many rows cut up by one column, which leaves near rows together. Each block is in random order."""
    in_order = rows[np.argsort(values[rows])]
    return [np.random.default_rng(0).permutation(b) for b in np.array_split(in_order, len(rows) // BLOCK + 1)]


def _nearest(points: np.ndarray, n_queries: int, most: int) -> tuple[np.ndarray, np.ndarray]:
    """For each of the first rows, the distances to its nearest others, and which they are."""
    search = NearestNeighbors(n_neighbors=min(most + 1, len(points)), algorithm="brute").fit(points)
    distances, others = search.kneighbors(points[:n_queries])
    # A row is its own nearest, but may be listed after an exact copy. If so, the copy takes its place.
    is_itself = others == np.arange(len(others))[:, None]
    return distances[:, 1:], np.where(is_itself, others[:, :1], others)[:, 1:]


def _near_copies(columns: list[np.ndarray], problem: Problem) -> np.ndarray | None:
    """A group for each cluster of rows, if a row's label is more like its cluster's than the next row's."""
    everyone = np.arange(len(problem.codes))
    blocks = _blocks(everyone, columns[0])
    rows = blocks[len(blocks) // 2]
    points = np.column_stack([ranks(values[rows]) for values in columns])
    for subset in dict.fromkeys([_stable_columns(points), tuple(range(len(columns)))]):
        if len(subset) > 1 and _clusters_agree(problem, rows, points[:, subset]):
            groups = np.empty_like(everyone)
            for block in _blocks(everyone, columns[subset[0]]):
                groups[block] = block[_clusters(np.column_stack([ranks(columns[j][block]) for j in subset]))]
            # A cluster that holds much of its class is a region, and not a case.
            shares = np.bincount(groups)[groups] / np.bincount(problem.codes)[problem.codes]
            return groups if np.median(shares) < 1 / 5 else None
    return None


def _stable_columns(points: np.ndarray) -> tuple[int, ...]:
    """The columns in which rows have close partners, as one person's height is stable and their pulse is not.

    A row's partner has the least *product* of differences from it, which a few wide ones cannot spoil.
    """
    queries = points[: QUERIES // 4]
    products = np.ones((len(queries), len(points)), dtype=np.float32)
    for column in np.ascontiguousarray(points.T, dtype=np.float32):
        products *= np.abs(column[: len(queries), None] - column) + CLOSE
    np.fill_diagonal(products, np.inf)
    differences = np.median(np.abs(queries - points[products.argmin(axis=1)]), axis=0) + CLOSE
    # Columns that are alike by chance have differences within a factor of 3 of each other.
    return tuple(np.flatnonzero(differences < 3 * differences.min()))


def _neighbourhoods(points: np.ndarray, n_queries: int) -> tuple[np.ndarray, np.ndarray]:
    """Each of the first rows' neighbours, and how many of them come before the largest jump in distance."""
    distances, others = _nearest(points, n_queries, int(np.clip(len(points) // 10, NEIGHBOURS, MOST_COPIES)))
    padded = distances + 0.1 * distances[:, -1:] + 1e-12  # or a jump from almost nothing would always win
    return others, (padded[:, 1:] / padded[:, :-1]).argmax(axis=1) + 1


def _clusters_agree(problem: Problem, rows: np.ndarray, points: np.ndarray) -> bool:
    others, sizes = _neighbourhoods(points, QUERIES)
    queries = np.arange(len(others))
    own, inside, outside = rows[queries], rows[others[queries, sizes - 1]], rows[others[queries, sizes]]
    codes = problem.codes
    excess = (codes[inside] == codes[own]).astype(int) - (codes[outside] == codes[own])
    if problem.groups is not None:  # some rows are kept together already
        excess = excess[problem.groups[inside] != problem.groups[own]]
    return bool(excess.sum() > BEYOND_CHANCE * np.linalg.norm(excess))


def _clusters(points: np.ndarray) -> np.ndarray:
    """Join two rows if each is in the other's cluster, and number the sets that this makes."""
    others, sizes = _neighbourhoods(points, len(points))
    row, place = np.nonzero(np.arange(others.shape[1]) < sizes[:, None])
    links = coo_array((np.ones(len(row)), (row, others[row, place])), shape=(len(points),) * 2).tocsr()
    return connected_components(links.multiply(links.T), directed=False)[1]


def _interpolated(columns: list[np.ndarray], problem: Problem) -> np.ndarray:
    """Which rows lie exactly between two of their class, as SMOTE puts them, if some class has none."""
    made = np.zeros(len(problem.codes), dtype=bool)
    if len(columns) < 3 or problem.amounts is not None:  # in a plane, rows line up by chance
        return made
    large = np.flatnonzero(np.bincount(problem.codes) > NEIGHBOURS)
    classes = [_blocks(np.flatnonzero(problem.codes == code), columns[0]) for code in large]
    shares = [_between(columns, blocks[len(blocks) // 2], QUERIES // 8).mean() for blocks in classes]
    if min(shares, default=1) > FEW:
        return made
    oversampled = (rows for own, share in zip(classes, shares, strict=True) if share > MANY for rows in own)
    for rows in oversampled:
        # The rows found so far may have kept a line's far end out of the nearest neighbours.
        for _ in range(3):
            left = rows[~made[rows]]
            made[left] = _between(columns, left, len(left))
    return made


def _between(columns: list[np.ndarray], rows: np.ndarray, n_queries: int) -> np.ndarray:
    """For each of the first rows: do two of its neighbours lie in exactly opposite directions from it?"""
    points = np.nan_to_num(np.column_stack([values[rows] for values in columns]), posinf=0, neginf=0)
    points = points / (np.abs(points).max(axis=0) + 1e-300)  # first, so that the squares cannot overflow
    points = (points - points.mean(axis=0)) / (points.std(axis=0) + 1e-12)
    others = _nearest(points, n_queries, NEIGHBOURS)[1]
    steps = points[others] - points[: len(others), None]
    steps /= np.linalg.norm(steps, axis=2, keepdims=True) + 1e-12
    return (steps @ steps.transpose(0, 2, 1)).min(axis=(1, 2)) < ON_A_LINE - 1
