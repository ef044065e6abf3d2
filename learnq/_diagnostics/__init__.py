"""Why a Q may not hold for new rows (chapters 9 and 11).

`choice` picks the folds. Three cheap screens each make a `proposal` of stricter ones, and a refit accepts
or rejects it:

- `persons`: rows that belong to one person, shop or school;
- `copies`: near copies, and rows that were made by oversampling;
- `drift`: rows in time order.

The first and the last judge the label's `residuals`, so that rows may be alike because their columns are.

No table can prove a leak, so `suspects` only asks. It starts from the shapes in `leaks`.
`count_column` notices a table whose rows are counts of cases.
"""

from learnq._diagnostics.choice import Choice, choose_folds
from learnq._diagnostics.count_column import count_notes
from learnq._diagnostics.leaks import leak_notes
from learnq._diagnostics.persons import people_notes
from learnq._diagnostics.suspects import Leak, suspected_leak

__all__ = ["Choice", "Leak", "choose_folds", "count_notes", "leak_notes", "people_notes", "suspected_leak"]
