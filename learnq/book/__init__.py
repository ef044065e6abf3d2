"""What the chapters need besides the package itself, so that a downloaded chapter runs on its own."""

from learnq.book import _project as project
from learnq.book._check import check
from learnq.book._look import show_source, use_style
from learnq.book._problem_sets import check_problem_set
from learnq.book._progress import progress
from learnq.book._real_tables import load_table
from learnq.book._slider import slider

__all__ = [
    "check",
    "check_problem_set",
    "load_table",
    "progress",
    "project",
    "show_source",
    "slider",
    "use_style",
]
