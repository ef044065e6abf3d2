"""Could shuffled labels have scored as well? (interlude B)"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from learnq._questions.quotient import notes_on, settle_folds
from learnq._quotient.crossval import set_up
from learnq._quotient.folds import is_number_of_folds
from learnq._quotient.heldout import note_lines
from learnq._quotient.scoring import score
from learnq._support.notes import announce
from learnq._support.progress import run_each
from learnq._tables.problem import Problem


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
        null, headline = self.null_distribution, f"Q = {self.statistic:z.3f}, p = {self.pvalue:.3g}"
        shuffles = f"{len(null)} shuffles gave Q from {null.min():z.3f} to {null.max():z.3f}"
        return "\n".join([headline, shuffles, *note_lines(self.notes)])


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
        Each group is given the labels of another, so that they still resemble each other.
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
        raise ValueError(f"n_permutations={n_permutations!r} is unusable. Pass a whole number, such as 99.")
    roles = {"groups": groups, "time": time}
    crossval = set_up(X, y, cv, random_state, n_jobs, independent, [estimator], task=task, **roles)
    choice = settle_folds(crossval, estimator)
    crossval, problem, real = choice.crossval, choice.crossval.problem, choice.heldout

    def shuffled_q(rng: np.random.Generator) -> float:
        donors = _donors(problem, rng)
        amounts = None if problem.amounts is None else problem.amounts[donors]
        relabelled = replace(problem, codes=problem.codes[donors], amounts=amounts)
        shuffled = replace(crossval, problem=relabelled, n_jobs=1)
        if is_number_of_folds(cv) or hasattr(cv, "get_n_splits"):  # folds that may depend on the labels
            shuffled = shuffled.with_problem(relabelled, cv)
        if np.ptp(np.concatenate([relabelled.targets[test] for _, test in shuffled.folds])) == 0:
            return 0.0  # the tested rows were left with one label, and so with nothing to learn
        return score(shuffled, estimator).q

    generators = np.random.default_rng(random_state).spawn(n_permutations)
    null = np.array(run_each(shuffled_q, generators, "Shuffles", n_jobs))
    as_good = np.sum(null >= real.q - 1e-12)  # a tie counts, even if rounding has broken it
    pvalue = (1 + as_good) / (1 + n_permutations)
    return PermutationTest(real.q, float(pvalue), null, announce(notes_on(choice)))


def _donors(problem: Problem, rng: np.random.Generator) -> np.ndarray:
    """For each row, the row whose label it gets.

    Each unit takes another's labels in their order, from a random start and round a circle, so labels that
    resemble their neighbours still do. A unit is a group or a lone row or, with time, the whole table.
    """
    rows = np.arange(len(problem.codes))
    units = rows if problem.groups is None else problem.groups
    if problem.times is not None and not problem.has_named_groups:
        units = np.zeros_like(rows)
    order = np.lexsort((rng.random(len(rows)), rows if problem.times is None else problem.times, units))
    sizes = np.bincount(units)
    starts, donor = np.cumsum(sizes) - sizes, rng.permutation(len(sizes))[units]
    place = np.argsort(order) + rng.integers(len(rows), size=len(sizes))[units]
    return order[starts[donor] + place % sizes[donor]]
