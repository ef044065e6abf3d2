"""Estimate Q (chapters 8, 9 and 14).

Read the steps in order: `crossval` checks the table and makes the `folds`; `scoring` is the one fold loop,
which fits any estimator; and `baseline` and `heldout` turn its losses into Q, a standard error, and the
result that the caller gets.
"""
