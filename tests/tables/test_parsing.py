"""The parser on its own, as a DataFrame's columns meet it. tests/reading has it inside files."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from learnq._tables.parsing import Ambiguous, Context, parse


def values(cells, **context):
    return parse(pd.Series(cells, name="x"), Context(**context))[0].values.tolist()


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_money_with_missing_values_under_any_index(dtype):
    column = pd.Series(["$1,234.50", None, " $7 ", "NA"], index=[5, 5, 2, 2], name="x", dtype=dtype)
    parsed, notes = parse(column)
    notation, found = parsed.notation, parsed.values
    expected = pd.Series([1234.5, np.nan, 7, np.nan], index=column.index, name="x")
    pd.testing.assert_series_equal(found, expected)
    pd.testing.assert_series_equal(notation.read(column), expected)
    assert notation.kind == "number" and "'$1,234.50' as 1234.5" in notes[-1].text
    assert not any(note.is_warning for note in notes)


@pytest.mark.parametrize(
    "first, later, expected",
    [
        (["1.234,5 €", "7 €"], ["2.000 €", "1,500", "$3", "soon"], [2000, 1.5, None, None]),
        (["1.5", "2"], ["1.234", 7, 2.125], [1.234, 7, 2.125]),
        (["0,5", "2"], [2.125, Decimal("1.234")], [2.125, 1.234]),
        (["12%", "14%"], ["0.5", "3%"], [None, 0.03]),
        (["31/01/2024"], ["01/02/2024"], [pd.Timestamp(2024, 2, 1)]),
        (["01/31/2024"], ["01/02/2024"], [pd.Timestamp(2024, 1, 2)]),
        (["2024-01-31"], ["01/02/2024", "13/02/2024"], [None, pd.Timestamp(2024, 2, 13)]),
        (["59:30", "1:02:10"], ["12:30"], [pd.Timedelta(minutes=12.5)]),
    ],
)
def test_later_cells_are_read_as_the_first_were(first, later, expected):
    notation = parse(pd.Series(first))[0].notation
    assert [None if pd.isna(value) else value for value in notation.read(pd.Series(later))] == expected
    assert notation.read(pd.Series([None, None])).isna().all()
    assert notation.read(pd.Series([], dtype=object)).empty


@pytest.mark.parametrize("cells", [["1,234", "12"], ["01/02/2024", "03/04/2024"]])
def test_an_ambiguous_column_says_why(cells):
    with pytest.raises(Ambiguous, match=f"'{cells[0]}' in column 'x' may have"):
        parse(pd.Series(cells, name="x"))


def test_dollars_have_no_decimal_comma():
    assert values(["$1,234", "$12"]) == [1234, 12]


@pytest.mark.parametrize("cells", [["red", "blue"], ["A1", "B2"], [None, None], [], [True, False]])
def test_plain_text(cells):
    assert parse(pd.Series(cells, dtype=object)) == (None, [])


def test_a_column_that_is_nearly_all_missing():
    assert values([None, "2.5"] + [None] * 5000)[1] == 2.5


@pytest.mark.parametrize(
    "form",
    ["%d/%m/%y %H:%M:%S", "%m-%d-%y %I:%M:%S%p", "%d %b %y %H:%M:%S", "%B %d, %y %I:%M:%S %p"]
    + ["%A, %d %B %Y %H:%M:%S", "%Y-%m-%dT%H:%M:%S%z", "%Y/%m/%d %I:%M:%S%p", "%Y-%m-%d %H:%M:%S.%f"],
)
def test_dates_agree_with_strptime(form):
    rng = np.random.default_rng(0)
    span = 99 if "%y" in form else 8000
    moments = [
        dt.datetime(1969, 1, 2, tzinfo=dt.timezone(dt.timedelta(minutes=30 * int(rng.integers(-20, 20)))))
        + dt.timedelta(seconds=rng.uniform(0, span * 365 * 86400))
        for _ in range(200)
    ]
    cells = [moment.strftime(form) for moment in moments]
    expected = [dt.datetime.strptime(cell, form) for cell in cells]
    assert values(cells) == [when.replace(tzinfo=None) for when in expected]


@pytest.mark.parametrize("write", [str, lambda span: str(pd.Timedelta(span))])
def test_durations_as_python_and_pandas_write_them(write):
    spans = [dt.timedelta(seconds=seconds) for seconds in np.random.default_rng(0).normal(0, 2e5, 200)]
    assert values(list(map(write, spans))) == spans


@pytest.mark.parametrize(
    "cells, seconds",
    [
        (["0:00", "13:05", "23:59:59.5"], [0, 47_100, 86_399.5]),
        (["12:00AM", "12:30 pm", "1:00PM", "9 a.m."], [0, 45_000, 46_800, 32_400]),
        (["26:03:04", "-0:30:00"], [93_784, -1800]),
        (["59:30", "1:02:10", "12:00"], [3570, 3730, 720]),
        (["1:45.5", "1:46.25"], [105.5, 106.25]),
        ([dt.time(1, 2, 3), dt.timedelta(days=2)], [3723, 172_800]),
    ],
)
def test_times(cells, seconds):
    assert [span.total_seconds() for span in values(cells)] == seconds
