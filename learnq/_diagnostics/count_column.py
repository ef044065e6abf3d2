"""Is this a table of counts, whose rows are kinds of case and not cases? (chapter 14)

Such a table has a column of whole numbers. Without it, no two rows are the same, and yet the same cell,
meaning the same values in all the other columns, comes with one class after another. Only the shape is
read, so an experiment that measures each combination once, in whole numbers, can look the same.
"""

import numpy as np

from learnq._support.notes import Note, listed, warning
from learnq._tables.duplicates import row_patterns
from learnq._tables.problem import Problem

MOST_ROWS, MOST_COLUMNS = 50_000, 30  # a cross-tabulation is seldom larger


def count_notes(problem: Problem) -> list[Note]:
    if problem.counts is not None or len(problem.codes) > MOST_ROWS or len(problem.typed) > MOST_COLUMNS:
        return []
    columns = [one for one in problem.typed if one.kind != "identifier" and not _numbers_rows(one.values)]
    roles = [role for role in (problem.groups, problem.times) if role is not None]
    for one in columns:
        others, name = [other.values for other in columns if other is not one] + roles, one.column.name
        if others and one.kind == "number" and _counts_cells(one.values, others, problem.targets):
            text = (
                f"The table looks like counts: each combination of the label and the other columns comes "
                f"once, with a whole number in {listed([name])}. If that is the number of cases, Q is wrong "
                f"until you pass counts={name!r} (--counts). If not, tell the study so with known=."
            )
            return [warning(text, [name])]
    return []


def _numbers_rows(values: np.ndarray) -> bool:
    return bool(np.isfinite(values).all() and np.all(np.diff(np.sort(values)) == 1))


def _counts_cells(values: np.ndarray, others: list[np.ndarray], targets: np.ndarray) -> bool:
    is_whole = np.all((values >= 0) & (values < 2**53) & (values == np.round(values)))
    # Readings of one quantity often vary less than counts do.
    if not is_whole or len(np.unique(values)) < 3 or values.std() < 0.15 * values.mean():
        return False
    cells, labels = row_patterns(others), row_patterns([targets])
    # A subject's age is the same at every visit, but a cell's counts differ from class to class.
    n_cells = cells.max() + 1
    if row_patterns([cells, labels]).max() + 1 < len(cells) or row_patterns([cells, values]).max() < n_cells:
        return False
    # Either nearly every combination is there, or a table of cases would surely have held duplicates.
    same_cell, same_label = (np.bincount(c)[c].mean() - 1 for c in (cells, labels))
    return bool(len(cells) >= 0.7 * n_cells * (labels.max() + 1) or same_cell * same_label / 2 >= 10)
