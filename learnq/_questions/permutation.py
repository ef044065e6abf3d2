"""Could shuffled labels have scored as well? (interlude B)"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from learnq._questions.estimates import is_default, notes_on, settle_folds
from learnq._quotient.crossval import set_up
from learnq._quotient.folds import is_number_of_folds
from learnq._quotient.result import note_lines
from learnq._quotient.scoring import score
from learnq._support.notes import announce
from learnq._support.progress import run_each


@dataclass(frozen=True, repr=False, eq=False)
class PermutationTest:
    """What `permutation_test` returns.

    Attributes
    ----------
    statistic : float
        Q with the real labels.
    pvalue : float
        The share of all the labellings, the real one included, that score at least as well.
    null_distribution : array
        Q with each shuffle.
    notes : tuple of str

    Examples
    --------
    >>> from learnq import datasets, permutation_test
    >>> test = permutation_test(datasets.make_churn(), "outcome", n_permutations=9)
    >>> bool(test.statistic > test.null_distribution.max())
    True
    """

    statistic: float
    pvalue: float
    null_distribution: np.ndarray
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        null = self.null_distribution
        lines = [
            f"Q = {self.statistic:z.3f}, p = {self.pvalue:.3g}",
            f"{len(null)} shuffles gave Q from {null.min():z.3f} to {null.max():z.3f}",
        ]
        return "\n".join(lines + note_lines(self.notes))


def permutation_test(
    X: Any,
    y: Any,
    *,
    n_permutations: int = 99,
    estimator: Any = None,
    cv: Any = 5,
    groups: Any = None,
    time: Any = None,
    independent: bool = False,
    task: str | None = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> PermutationTest:
    """Test whether the columns teach anything, by estimating Q again on shuffled labels (interlude B).

    Parameters
    ----------
    X, y, estimator, cv, independent, task, random_state, n_jobs
        As in `learning_quotient`.
    n_permutations : int
        Each costs one estimate. The smallest possible p-value is 1 / (n_permutations + 1).
    groups : optional
        Where each group has one label, labels are shuffled between groups; otherwise within them.
    time : optional
        A shuffle would destroy the labels' runs, so they are all moved along in time instead, by a
        random number of rows.

    Returns
    -------
    PermutationTest

    Examples
    --------
    >>> from learnq import datasets, permutation_test
    >>> permutation_test(datasets.make_churn(), "outcome", n_permutations=19).pvalue
    0.05
    """
    if not isinstance(n_permutations, int | np.integer) or n_permutations < 1:
        raise ValueError(
            f"n_permutations={n_permutations!r} cannot be used. Pass a whole number, such as 99."
        )
    roles = {"groups": groups, "time": time}
    crossval = set_up(
        X, y, cv, random_state, n_jobs, independent, task=task, keeps_dates=is_default(estimator), **roles
    )
    choice = settle_folds(crossval, estimator)
    crossval, problem, real = choice.crossval, choice.crossval.problem, choice.heldout
    # Only the user's own groups limit the shuffle within them; a row without a copy must still move.
    between = not problem.has_named_groups or _one_label_each(problem.targets, problem.groups)

    def shuffled_q(rng: np.random.Generator) -> float:
        everyone = np.arange(len(problem.codes))
        if problem.times is None or (problem.has_named_groups and between):
            donors = _shuffle(everyone, problem.groups, between, rng)
        else:
            donors = _rotate(everyone, problem.times, rng)
        amounts = None if problem.amounts is None else problem.amounts[donors]
        relabelled = replace(problem, codes=problem.codes[donors], amounts=amounts)
        stratified = is_number_of_folds(cv) or hasattr(cv, "get_n_splits")
        shuffled = (
            crossval.with_problem(relabelled, cv) if stratified else replace(crossval, problem=relabelled)
        )
        if np.ptp(np.concatenate([relabelled.targets[test] for _, test in shuffled.folds])) == 0:
            return 0.0  # the tested rows were left with one label, and so with nothing to learn
        return score(replace(shuffled, n_jobs=1), estimator).q

    generators = np.random.default_rng(random_state).spawn(n_permutations)
    null = np.array(run_each(shuffled_q, generators, n_permutations, "Shuffles", n_jobs))
    as_good = np.sum(null >= real.q - 1e-12)  # a tie counts, even if rounding has broken it
    pvalue = (1 + as_good) / (1 + n_permutations)
    return PermutationTest(real.q, float(pvalue), null, announce(notes_on(choice)))


def _rotate(codes: np.ndarray, times: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Move every label on by the same number of rows, round a circle, so that runs of labels survive."""
    order = np.lexsort((rng.random(len(codes)), times))  # equal times in random order
    rotated = np.empty_like(codes)
    rotated[order] = np.roll(codes[order], rng.integers(len(codes)))
    return rotated


def _group_labels(codes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The label of each group's first row."""
    _, first_rows = np.unique(groups, return_index=True)
    return codes[first_rows]


def _one_label_each(codes: np.ndarray, groups: Any) -> bool:
    return np.array_equal(_group_labels(codes, groups)[groups], codes)


def _shuffle(
    codes: np.ndarray, groups: np.ndarray | None, between: bool, rng: np.random.Generator
) -> np.ndarray:
    if groups is None:
        return rng.permutation(codes)
    if between:
        return rng.permutation(_group_labels(codes, groups))[groups]
    # Both list the rows group by group: the first as they stand, and the second in random order.
    places = np.argsort(groups, kind="stable")
    donors = np.lexsort((rng.random(len(codes)), groups))
    shuffled = np.empty_like(codes)
    shuffled[places] = codes[donors]
    return shuffled
