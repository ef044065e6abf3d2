"""The type and the values of one column."""

import numpy as np
import pandas as pd
import pytest

from learnq._tables.prepare import prepare

NAN = np.nan


def table(cells, name="x", separator=","):
    """With a byte order mark, as Excel saves UTF-8: a few cells are too little to tell an encoding from."""
    return f"\ufeff{name}{separator}row\n" + "".join(
        f'"{cell}"{separator}{i}\n' for i, cell in enumerate(cells)
    )


@pytest.mark.parametrize(
    "cells, values",
    [
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1,234", "12"], [1234, 12]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1.234,5", "7"], [1234.5, 7]),
        (["1\u202f234,5", "2\u00a0000"], [1234.5, 2000]),
        (["1’234.5", "12,34,567"], [1234.5, 1234567]),
        (["−3", "(4)", "5-", "+6", "1e-3"], [-3, -4, -5, 6, 0.001]),
        (["$1,200.50", "-$3", "$-4", "($5.00)", "$ (6)"], [1200.5, -3, -4, -5, -6]),
        (["3,50 €", "4 €"], [3.5, 4]),
        (["EUR 3", "EUR 4"], [3, 4]),
        (["12.3%", "-7 %", "0"], [0.123, -0.07, 0]),
        (["1.2m", "3m"], [1.2, 3]),
        (["1.5E+03", "2e-2", "1e3"], [1500, 0.02, 1000]),
        (["12 kg", "13.5kg"], [12, 13.5]),
        (["１２", "3"], [12, 3]),
        (["inf", "-Inf", "1"], [np.inf, -np.inf, 1]),
        (["1", "", "NA", "?", "n/a", "2"], [1, NAN, NAN, NAN, NAN, 2]),
        (["12.0", "13.0"], [12, 13]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["TRUE", "false"], [True, False]),
    ],
)
def test_numbers(read, cells, values):
    frame = read(table(cells))
    pd.testing.assert_series_equal(frame["x"], pd.Series(values, name="x"), check_exact=True)
    assert frame.attrs["warnings"] == []


@pytest.mark.parametrize("odd", ["about 4", "#DIV/0!", "-", "None", "€4", "1.2.3"])
def test_an_odd_cell_becomes_missing_with_a_warning(read, odd):
    frame = read(table(["$1", "$2", odd, "$3", "$5"]))
    np.testing.assert_array_equal(frame["x"], [1, 2, NAN, 3, 5])
    assert odd in frame.attrs["warnings"][0]


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "012", "130"],
        ["123456789012345678901", "123456789012345678902"],
        ["0", "1", "2"] * 5 + ["3+", "3+"],
        ["None", "Mild", "Severe", "-", "unknown"],
        ["None", "None"],
        ["AA", "Aa", "aa", "Aa"],
        ["a", "A", "b", "B"],
        ["xQ3z", "Xq3z", "b7Yt"],
        ["1.2.10", "1.3.11"],
        ["1-5", "6-10"],
        ["12E345", "7E21", "3E4"],
        ["12%", "0.5", "14", "13%", "9%"],
        ["3.1", "3.10", "3.9"],
        ["$1", "€2", "£3"],
        ["<b>", "$x^2$", "=1+1"],
    ],
)
def test_text_stays_as_it_is(read, cells):
    assert read(table(cells))["x"].tolist() == cells


@pytest.mark.parametrize(
    "cells, labels",
    [
        (["yes", "Yes", "YES ", "Yes", "No"], ["Yes"] * 4 + ["No"]),
        (["New York", "new  york", "New York"], ["New York"] * 3),
        (["No", "No.", "Ｎｏ", "No"], ["No"] * 4),
        (["Y", "y", "N", "n"], ["Y", "Y", "N", "N"]),
        (["A"] * 9 + ["a", "B"], ["A"] * 10 + ["B"]),
    ],
)
def test_spellings_are_merged(read, cells, labels):
    frame = read(table(cells))
    assert frame["x"].tolist() == labels
    assert "merged" in frame.attrs["notes"][0]


def test_namibia(read):
    assert read(table(["ZA", "NA", "BW"], "country"))["country"].tolist() == ["ZA", "NA", "BW"]
    assert read(table(["TX", "NA", "NY"], "state"))["state"].isna().sum() == 1
    assert read(table(["Peru", "NA", "Chad"], "country"))["country"].isna().sum() == 1


def test_categorical(read, refusal):
    assert read(table(["10", "20", "NA"]), categorical=["x"])["x"].astype(object).fillna("").tolist() == [
        "10",
        "20",
        "",
    ]
    assert "'grade'" in refusal(table(["1"], "grade"), categorical=["grde"])


def test_ambiguous_decimal_mark(read, refusal):
    text = table(["12", "1.234"], separator=";")
    assert all(part in refusal(text) for part in ("'1.234'", "column 'x'", "decimal=", "--decimal"))
    assert read(text, decimal=".")["x"].tolist() == [12, 1.234]
    assert read(text, decimal=",")["x"].tolist() == [12, 1234]
    assert read("x;y\n1.234;0,5\n12;1\n")["x"].tolist() == [1234, 12]
    assert read("x;y\n1.234;0.5\n12;1\n")["x"].tolist() == [1.234, 12]


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%d %b %Y", "%B %d, %Y"]
    + ["%d-%b-%y", "%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M"],
)
def test_dates(read, form):
    days = pd.to_datetime(["2024-02-01", "1999-12-31"])
    assert read(table(days.strftime(form)))["x"].tolist() == days.tolist()


@pytest.mark.parametrize("name", ["amount_to_date", "Sales to date", "date"])
def test_a_name_never_turns_numbers_into_dates(read, name):
    assert read(table(["45306", "15000"], name))[name].tolist() == [45306, 15000]


def test_ambiguous_dates(read, refusal):
    text = table(["01/01/2024", "01/02/2024"])
    assert all(part in refusal(text) for part in ("01/02/2024", "column 'x'", "--dayfirst", "--monthfirst"))
    assert read(text, dayfirst=True)["x"][1] == pd.Timestamp(2024, 2, 1)
    assert read(text, dayfirst=False)["x"][1] == pd.Timestamp(2024, 1, 2)
    assert read("x,y\n01/02/2024,01/30/2024\n")["x"][0] == pd.Timestamp(2024, 1, 2)


def test_time_zones_and_impossible_dates(read):
    frame = read(table(["2024-01-01T12:00:00+02:00", "2024-02-30", "2024-01-02", "9999-12-31"]))
    assert frame["x"][0] == pd.Timestamp(2024, 1, 1, 12)
    assert pd.isna(frame["x"][1]) and "2024-02-30" in frame.attrs["warnings"][0]


def test_merging_short_labels_is_noted_with_a_remedy(read):
    cells = ["CO", "Co", "Fe", "CO", "Nickel"]
    assert all(part in read(table(cells)).attrs["notes"][0] for part in ("'Co' into 'CO'", "categorical="))
    assert read(table(cells), categorical=["x"])["x"].tolist() == cells
    assert read(table(["No", "no", "Maybe", "maybe"])).attrs["warnings"] == []


@pytest.mark.parametrize("as_parquet", [False, True])
def test_the_table_can_be_edited(read, as_parquet):
    frame = read(
        "x,n,day,cost,at,ok,who\n1.5,1,2024-01-01,$1,1:00,true,a\n2.5,2,2024-01-02,$2,2:00,false,b\n"
    )
    frame = read(frame.to_parquet()) if as_parquet else frame
    for name in frame:
        frame.loc[0, name] = frame.loc[1, name]
    assert frame["x"].tolist() == [2.5, 2.5] and frame.duplicated().any()


@pytest.mark.parametrize("n_rows", [300, 3000])
def test_a_code_at_the_end_of_a_long_column_keeps_it_as_text(read, n_rows):
    values = np.arange(n_rows) + 0.25
    assert read(table(map(str, values)))["x"].tolist() == values.tolist()
    with_a_code = read(table([*map(str, values), "007"]))
    assert with_a_code["x"].iloc[-1] == "007"


def test_a_time_keeps_its_local_hour(read):
    stamps = [f"2024-03-01T08:00{offset}" for offset in ("+09:00", "-0800", "+01", "Z")]
    frame = read(table(stamps))
    assert frame["x"].dt.hour.tolist() == [8] * 4 and "+09:00' as 2024-03-01 08:00" in frame.attrs["notes"][0]
    zoned = pd.DataFrame({"x": pd.to_datetime(["2024-01-01 08:00", "2024-07-01 08:00"]).tz_localize("CET")})
    assert read(zoned.to_parquet())["x"].dt.hour.tolist() == [8, 8]


@pytest.mark.parametrize("n_rows", [280, 1826])
@pytest.mark.parametrize("closed", [0, 3])
def test_daily_sales_are_numbers_whichever_day_the_shop_is_closed(read, n_rows, closed):
    sales = [NAN if day % 7 == closed else 100 + day for day in range(n_rows)]
    frame = read(table("closed" if amount is NAN else amount for amount in sales))
    np.testing.assert_array_equal(frame["x"], sales)


@pytest.mark.parametrize("separator", [",", "\t"])
def test_another_column_never_makes_a_number_a_thousand_times_larger(read, refusal, separator):
    text = 'mass boxes\n1.234 "1,2"\n2.345 "3,1"\n'.replace(" ", separator)
    assert all(part in refusal(text) for part in ("'1.234'", "'mass'", "--decimal"))
    assert read(text, decimal=".")["mass"].tolist() == [1.234, 2.345]
    assert read(text.replace("3,1", "3.100,5"))["mass"].tolist() == [1234, 2345]


@pytest.mark.parametrize("cell, value", [("1.250", 1.25), ("1,250", 1250)])
def test_a_mark_that_only_habit_decides_gets_a_note(read, cell, value):
    frame = read(table([cell, cell.replace("1", "3")]))
    assert frame["x"][0] == value and f"{cell!r} as {value}. If that is wrong" in frame.attrs["notes"][0]
    assert read(table(["1.250", "0.750"])).attrs["notes"] == []


@pytest.mark.parametrize("cells", [["1.2m", "800000", "900000"], ["$5k", "$2M", "$3k"], ["2 million", "5"]])
def test_multipliers_that_differ_are_refused(refusal, cells):
    assert "column 'x' may have a multiplier" in refusal(table(cells))


def test_a_code_with_an_e_is_never_infinity(read):
    frame = read(table(["10023", "12E345", "10025", "10026", "10027"]))
    assert pd.isna(frame["x"][1]) and "12E345" in frame.attrs["warnings"][0]


@pytest.mark.parametrize(
    "ambiguous, neutral, proof, value",
    [("1.234", "7", "0,5", 1234), ("01/02/2024", "03/03/2024", "13/03/2024", pd.Timestamp(2024, 2, 1))],
)
def test_the_last_row_of_another_column_can_settle_a_column(read, ambiguous, neutral, proof, value):
    assert read("x;y\n" + f"{ambiguous};{neutral}\n" * 2500 + f"{ambiguous};{proof}\n")["x"][0] == value


def test_codes_that_would_be_one_number(read, workbook):
    assert read(workbook(Data=[["x"], [3.1], ["3.10"], [3.9]]))["x"].tolist() == ["3.1", "3.10", "3.9"]
    many = table(["3.1", "3.10", *(f"{n}.5" for n in range(30))])
    assert read(many)["x"][1] == 3.1 and "3.1 and 3.10" in read(many).attrs["notes"][0]
    assert read(many, categorical=["x"])["x"].nunique() == 32


@pytest.mark.parametrize("cells", [["3.10", "3.20", "3.10"], ["$3.1", "$3.10", "$4"], ["3", "3.0", "3.50"]])
def test_prices_are_not_taken_for_codes(read, cells):
    frame = read(table(cells))
    assert frame["x"].tolist() == [float(cell.lstrip("$")) for cell in cells]
    assert not any("codes" in note for note in frame.attrs["notes"])


@pytest.mark.parametrize("form, scale", [("${:,}", 1), ("{}%", 100)])
def test_a_label_of_money_or_percentages_is_an_amount(read, form, scale):
    amounts = 1200 + np.arange(60) ** 2
    frame = read(table(map(form.format, amounts.tolist()), "label"))
    np.testing.assert_allclose(prepare(frame, "label").amounts, amounts / scale)
