"""Is there a signal, and how large is it? A test answers the first, and an interval the second."""
