"""A label that is an amount, such as a price: telling it from classes, and checking it (chapter 14)."""

import numpy as np
import pandas as pd

from learnq._support.notes import Note, counted, quoted_cells, warning
from learnq._tables.columns import NUMBERS
from learnq._tables.labels import MAX_CLASSES, looks_continuous
from learnq._tables.typed import TypedColumn

CLASSIFICATION, REGRESSION = "classification", "regression"
FEWEST_GRADES = 4  # fewer different numbers than this are nearly always the codes of classes
FEW_CODES = 20
N_BANDS = 4
LARGEST, SMALLEST = 1e60, 1e-60  # a standard error takes fourth powers, which must fit in a float
# The farthest 1% of rows hold 8% of the squared loss of a Gaussian amount, and 25% of an exponential one's.
FEW, DECISIVE = 0.01, 1 / 3
FEWEST_ROWS = 30  # in fewer, one ordinary row may hold as much


def choose_task(label: pd.Series, task: str | None, counts: np.ndarray | None) -> tuple[str, list[Note]]:
    """The task that was asked for, or else the one that the label's values suggest, with a note on that."""
    if task not in (None, CLASSIFICATION, REGRESSION):
        raise ValueError(f"task={task!r} cannot be used. Pass 'classification' or 'regression'.")
    if task or pd.api.types.infer_dtype(label) not in NUMBERS:
        return task or CLASSIFICATION, []
    cases = pd.Series(1 if counts is None else counts, index=label.to_numpy(dtype=float, na_value=np.nan))
    sizes = cases[cases > 0].groupby(level=0).sum()
    if len(sizes) < FEWEST_GRADES:
        return CLASSIFICATION, []
    found = f"The label {label.name!r} has {len(sizes):,} different numbers"
    if are_codes(sizes.index.to_numpy(), sizes.to_numpy()):
        remedy = "If they are amounts, such as ages or ratings, pass task='regression' (--task)."
        return CLASSIFICATION, [Note(f"{found}, which are taken as classes with no order. {remedy}")]
    _refuse_row_numbers(label.name, sizes.index.to_numpy(), sizes.sum())
    taken = f"{found}, so it is taken as an amount, and Q is the held-out R-squared."
    remedy = " If they are codes, pass task='classification' (--task)."
    return REGRESSION, [Note(taken + remedy * (len(sizes) <= MAX_CLASSES))]


def are_codes(values: np.ndarray, sizes: np.ndarray) -> bool:
    """Do these sorted numbers, with so many cases each, only name classes?

    Codes are whole numbers, and either few or numbered from 0 or 1 without a gap. Counts and scores can be
    too, but they thin out towards an end. So can payments, but most of those are 0 and the rest are large.
    """
    if len(values) > MAX_CLASSES or looks_continuous(values, sizes.sum()) or (values != values.round()).any():
        return False
    few = len(values) <= FEW_CODES
    numbered = values[0] in (0, 1) and (np.diff(values) == 1).all()
    mostly_zero = 2 * sizes[values == 0].sum() > sizes.sum()
    if mostly_zero and (not few or np.median(values) > FEW_CODES):
        return False
    return bool(few or numbered) and not _thins_out(values, sizes)


def _thins_out(values: np.ndarray, sizes: np.ndarray) -> bool:
    """Is an end rare, and are values the rarer the farther they lie from the commonest?"""
    end = min(sizes[0], sizes[-1])
    # A few codes often fall in order of size by chance, so among them the end must be very rare.
    if 4 * end > sizes.max() or (len(values) < 10 and end > max(5, 0.02 * sizes.sum())):
        return False
    distances = np.abs(values - np.average(values, weights=(sizes / sizes.max()) ** 4))  # from the peak
    correlation = pd.Series(distances).rank().corr(pd.Series(sizes).rank())
    # Among k codes in no order, a rank correlation has a standard deviation of about 1 / sqrt(k).
    return bool(correlation < -min(0.75, 2.5 / np.sqrt(len(values))))


def _refuse_row_numbers(name: object, values: np.ndarray, n_cases: int) -> None:
    """No measurement comes in equal steps with one case at each, so this is probably the wrong column."""
    steps = np.diff(values[np.isfinite(values)])
    if len(values) == n_cases and np.allclose(steps, steps[0], atol=0):
        found = f"has one row at each of {n_cases:,} evenly spaced values, as row numbers do"
        raise ValueError(f"The label {name!r} {found}. If it is an amount, pass task='regression'.")


def read_amounts(label: pd.Series) -> tuple[np.ndarray, tuple[Note, ...]]:
    """The label as floats, with NaN where it is missing, and notes on how it was read."""
    values = label.astype(object).infer_objects() if label.dtype == "category" else label
    if pd.api.types.infer_dtype(values) == "boolean":
        values = values.astype("Float64")
    elif pd.api.types.infer_dtype(values) == "string" and values.dropna().str.isdecimal().all():
        values = pd.to_numeric(values)  # in any other column, a few digits in text would be codes
    typed = TypedColumn.of(values)
    if typed.kind == "empty":
        raise ValueError(f"The label {label.name!r} has no values. Choose another column.")
    if typed.kind != "number":
        found = f"the label {label.name!r} holds values such as {quoted_cells(label.dropna().map(str))}"
        raise ValueError(f"task='regression' needs numbers, but {found}. Convert it, or leave task out.")
    return typed.values + float(typed.column.origin), typed.notes


def refuse_unusable(name: object, amounts: np.ndarray) -> None:
    if len(amounts) == 0 or amounts.min() == amounts.max():
        raise ValueError(f"The label {name!r} does not vary. Supply rows with different amounts.")
    if np.abs(amounts).max() > LARGEST or np.ptp(amounts) < SMALLEST:
        found = f"The label {name!r} has infinite values, or ones too large or small to square"
        raise ValueError(f"{found}. Drop those rows, or change its units.")


def quartile_bands(amounts: np.ndarray) -> np.ndarray:
    """Number up to four bands of about equal size, from the lowest. Equal amounts share a band."""
    middle_ranks = (pd.Series(amounts).rank().to_numpy() - 0.5) / len(amounts)
    return np.unique((N_BANDS * middle_ranks).astype(int), return_inverse=True)[1]


def extreme_notes(name: object, amounts: np.ndarray, counts: np.ndarray, weights: np.ndarray) -> list[Note]:
    """Warn where a few huge values hold so much of the squared loss that they decide Q."""
    losses = weights * (amounts - np.average(amounts, weights=counts * weights)) ** 2
    order = np.argsort(-losses)
    cases, totals = (np.cumsum(np.append(0, values[order])) for values in (counts, counts * losses))
    n_few = int(np.ceil(FEW * cases[-1]))
    share = np.interp(n_few, cases, totals) / totals[-1]
    scale = "its logarithm" if amounts.min() > 0 else "the logarithm of 1 plus its size, with its sign"
    found = f"{share:.0%} of the baseline loss comes from {counted(n_few, 'case')} in {int(cases[-1]):,}"
    remedy = f"Check those values. If errors matter in proportion to the amount, use {scale} as the label."
    text = f"A few huge values of {name!r} decide Q: {found}, so Q and its interval are unsteady. {remedy}"
    return [warning(text)] if share >= DECISIVE and counts.sum() >= FEWEST_ROWS else []
