"""Is there a signal, and how large is it? A test answers the first, and an interval the second.

Read `terms`, which both use, and then `signal` and `interval`.
"""
