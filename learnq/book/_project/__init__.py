"""The project that runs through the book, which a chapter imports as `learnq.book.project`."""

from types import ModuleType

import pandas as pd

from learnq.book._project.comparing import side_by_side
from learnq.book._project.file import FILE, Attempt, described, source_of, starter, step_named
from learnq.book._project.judging import fault_in, verdict
from learnq.book._project.steps import STEPS

__all__ = ["check", "compare", "load", "solution", "start"]


def start() -> None:
    """Create `my_project.py` in the notebook's folder, unless it is there already.

    Examples
    --------
    >>> start()  # doctest: +SKIP
    """
    try:
        with FILE.open("x", encoding="utf-8") as file:
            file.write(starter())
    except FileExistsError:
        print(f"You already have {FILE}, and it is unchanged.")
    else:
        print(f"Created {FILE}. Open it from the list of files, and save it before each check.")


def check(step: int | str) -> None:
    """Try a step's functions, as last saved, and print "not attempted", "right", or "not yet" with a hint.

    Examples
    --------
    >>> check(1)
    Step 1: not attempted. To begin, run project.start().
    """
    step = step_named(step)
    if not FILE.exists():
        print(f"Step {step}: not attempted. To begin, run project.start().")
        return
    try:
        attempt = Attempt()
    except Exception as error:  # a student's bug must not stop Run All
        print(f"Step {step}: not yet. Your file does not run. {described(error)}")
        return
    for name in STEPS[step]:
        print(f"Step {step}, {name}: {verdict(attempt, name)}")
    if step in attempt.borrowed:
        print(f"Step {step} is in BORROWED, so the other steps use the book's solution.")


def solution(step: int | str) -> None:
    """Print the book's solution of a step. To use it, add the step to `BORROWED` in your file.

    Examples
    --------
    >>> solution(8)  # doctest: +ELLIPSIS
    def prior_losses(y):
    ...
    """
    print("\n\n".join(map(source_of, STEPS[step_named(step)])), end="")


def load() -> ModuleType:
    """Your functions, as last saved. The book's stand in for any that are borrowed or not written yet.

    It says which those are, and which of yours fail their checks.

    Examples
    --------
    >>> load().class_priors([0, 1, 1, 1]).tolist()
    You have not begun the project, so this is the book's solution.
    [0.25, 0.75]
    """
    attempt = Attempt()
    lent = attempt.lent()
    mine = attempt.module(lent)
    from_book = [step for step, names in STEPS.items() if lent.intersection(names)]
    failing = [
        name for names in STEPS.values() for name in names if name not in lent and fault_in(mine, name)
    ]
    if not FILE.exists():
        print("You have not begun the project, so this is the book's solution.")
    elif from_book:
        print(f"Steps in which the book's code stands in for yours: {', '.join(from_book)}.")
    else:
        print("Every step is your own.")
    if failing:
        print(f"These fail their checks, so do not trust the results yet: {', '.join(failing)}.")
    return mine


def compare(table: pd.DataFrame, label: str, *, groups: str | None = None) -> pd.DataFrame:
    """Q and its interval from each of your classifiers, by your own `study`, and from `learnq`.

    Your classifiers take numbers or categories but not both, so the two kinds of column are scored apart.
    Rows with a missing value are left out. `groups` names the column that says whose row each is.

    Examples
    --------
    >>> from learnq import datasets
    >>> compare(datasets.make_churn(), "outcome").shape
    You have not begun the project, so this is the book's solution.
    (4, 3)
    """
    return side_by_side(load(), table, label, groups)
