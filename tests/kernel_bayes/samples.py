"""Training rows for the estimator's parts, made from plain arrays."""

from learnq._kernel_bayes.sample import Features, Sample
from learnq._tables.typed import TypedColumn


def sample_of(columns, codes, groups=None):
    """Floats are numbers, and whole numbers are the codes of categories."""
    typed = [TypedColumn(None, "number" if x.dtype.kind == "f" else "category", x) for x in columns]
    return Sample(Features(typed), codes, groups)
