"""The whole feasibility study (chapter 12).

It takes two calls, so that the command can print the verdict before the columns are ranked. `judge` takes a
checked `request`, scores the `models` on folds for new cases, and gives the `verdict`, the `metrics`, any
`costs`, `segments` and `comparison`, and the `decision`. `explain` adds the `ranking`, the `outcomes` by
value and the trend. `findings` is all that as data, `report` sets it out, and `assessment` is both together.
"""

from learnq._study.assessment import Assessment
from learnq._study.explain import explain
from learnq._study.judge import judge
from learnq._study.request import check_request
from learnq._study.study import assess

__all__ = ["Assessment", "assess", "check_request", "explain", "judge"]
