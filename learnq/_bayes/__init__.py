"""The taught classifiers (chapters 1 to 7).

Read `counting`, `base`, `mixed_nb`, `kernels`, `kde` and `loss`, in that order.
`fast_sums` only saves time.
"""
