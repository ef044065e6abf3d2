"""Estimate Q (chapters 8, 9 and 14).

Read the steps in order: `crossval` checks the table and makes the `folds`; `scoring` is the one fold loop,
and calls `fitting`; `baseline` and `heldout` turn its losses into Q and a standard error; and `result` is
what the caller gets. `given` looks after a caller's own folds, and can wait.
"""
