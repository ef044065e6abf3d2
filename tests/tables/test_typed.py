"""Each column gets one kind, and values that came as text are read as their file would be."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from learnq import KernelBayesClassifier, MixedNB, read_table
from learnq._tables.prepare import prepare
from learnq._tables.text import words_in
from learnq._tables.typed import TypedColumn, type_columns

rng = np.random.default_rng(0)
N = 200
amounts = pd.Series(rng.lognormal(7, 1, N).round(2))
moments = pd.Series(pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 10**8, N), unit="s"))
syllables = ["ka", "lo", "mi", "ren", "tu", "sa", "bel", "do"]
made_up = ["".join(parts) for parts in rng.choice(syllables, (N, 4))]
pairs = list(zip(made_up, made_up[::-1], strict=True))
ambiguous = [f"{day:02}/{month:02}/2023" for day, month in rng.integers(1, 13, (N, 2))]


def typed(values):
    return TypedColumn.of(pd.Series(values, name="col"))


KINDS = {
    "amounts": (amounts, "number", False),
    "durations": (moments - moments[0], "number", False),
    "times of day": (moments.dt.time, "number", False),
    "timestamps": (moments, "date", False),
    "all missing": ([None] * N, "empty", False),
    "towns": (rng.choice(["New York", "San Juan", "Leeds"], N), "category", False),
    "branches": ([f"branch {n % 40}" for n in range(N)], "category", False),
    "thin categories": ([f"b{n % 70}" for n in range(N)], "category", True),
    "postcodes": ([f"{n % 40:05}" for n in range(N)], "category", False),
    "codes as digits": (rng.integers(1, 9, N).astype(str), "category", False),
    "age bands": (rng.choice(["0-17", "18-64", "65+"], N), "category", False),
    "a few prices": (rng.choice(["$5", "$7.50", "$1,200"], N), "number", False),
    "ambiguous dates": (ambiguous, "category", True),
    "invoices": ([f"INV 2024 {n}" for n in range(N)], "identifier", True),
    "names": ([f"{a} {b}".title() for a, b in pairs], "identifier", True),
    "e-mail addresses": ([f"{a}.{b}@example.org" for a, b in pairs], "identifier", True),
    "short texts": ([f"{a} broke" for a in made_up], "text", False),
    "tags": ([f"{a},{b},red" for a, b in pairs], "text", False),
    "repeated texts": ([f"the {made_up[n % 25]} was very late" for n in range(2 * N)], "text", False),
    "no word twice": ([f"{a}x{'q' * n} {a}y{'q' * n}" for n, a in enumerate(made_up)], "text", True),
    "texts as a category": (
        pd.Categorical([f"{made_up[n % 40]} broke" for n in range(N)]),
        "category",
        False,
    ),
}


@pytest.mark.parametrize("name", KINDS)
def test_kinds(name):
    values, kind, unread = KINDS[name]
    assert (typed(values).kind, typed(values).unread) == (kind, unread)


@pytest.mark.parametrize(
    "text, words",
    [
        ("Don’t buy: it's BAD!", ["don't", "buy", "it's", "bad"]),
        ("Очень плохо, très cher", ["очень", "плохо", "très", "cher"]),
        ("बहुत अच्छा।", ["बहुत", "अच्छा"]),
        ("很好吃。ok", ["ok", "很好", "好吃"]),
    ],
)
def test_words_in_any_alphabet(text, words):
    assert words_in(text) == words


OFFSETS = [dt.timezone(dt.timedelta(hours=int(hours))) for hours in rng.integers(-8, 9, N)]
IN_OWN_ZONES = [m.to_pydatetime().replace(tzinfo=zone) for m, zone in zip(moments, OFFSETS, strict=True)]
CLOCKS = {
    "plain": moments,
    "one zone": moments.dt.tz_localize("Asia/Kolkata"),
    "Arrow": moments.dt.tz_localize("Asia/Kolkata").astype("timestamp[us, tz=Asia/Kolkata][pyarrow]"),
    "own zones": pd.Series(IN_OWN_ZONES, dtype=object),
    "own zones as text": pd.Series([moment.isoformat() for moment in IN_OWN_ZONES]),
    "before 1970": moments - pd.DateOffset(years=84),  # 1901 to 2099 repeat their calendars in 28 years
}


@pytest.mark.parametrize("name", CLOCKS)
def test_a_calendar_follows_the_local_clock(name):
    missing = moments.index == 3
    calendar = typed(CLOCKS[name].mask(missing)).calendar
    for part, expected in calendar.items():
        assert np.array_equal(
            expected,
            getattr(moments.mask(missing).dt, part.replace("weekday", "day_of_week")),
            equal_nan=True,
        )
    assert list(calendar) == ["month", "weekday", "hour"]


def test_new_rows_are_moved_to_the_fitted_zone():
    fitted = typed(CLOCKS["one zone"])
    assert fitted.read(CLOCKS["one zone"].dt.tz_convert("UTC")).clock.tolist() == fitted.clock.tolist()


AS_TEXT = {
    "money": amounts.map("${:,.2f}".format),
    "decimal commas": amounts.map("{:.2f}".format).str.replace(".", ","),
    "percentages": amounts.map("{:.1f}%".format),
    "day first": moments.dt.strftime("%d/%m/%Y %H:%M"),
    "months in words": moments.dt.strftime("%b %d, %Y"),
    "times of day": moments.dt.strftime("%I:%M %p"),
}


@pytest.mark.parametrize("name", AS_TEXT)
def test_a_data_frame_is_typed_as_its_file_is(name, tmp_path):
    table = pd.DataFrame({"col": AS_TEXT[name], "y": np.arange(N) % 2})
    table.to_csv(tmp_path / "table.csv", index=False)
    ours, theirs = (prepare(t, "y").typed[0] for t in (table, read_table(tmp_path / "table.csv")))
    assert ours.kind == theirs.kind and ours.kind in ("number", "date")
    assert ours.values == approx(theirs.values, rel=1e-12)


@pytest.mark.parametrize("model", [MixedNB, KernelBayesClassifier])
@pytest.mark.parametrize(
    "name, values, written, meant",
    [
        ("decimal commas", amounts, "1,234", 1.234),
        ("money", amounts, "$1,234", 1234.0),
        ("day first", moments.dt.floor("min"), "01/12/2022", pd.Timestamp("2022-12-01")),
    ],
)
def test_what_was_decided_at_fit_holds_for_new_rows(model, name, values, written, meant):
    y = values > values.median()
    fitted, expected = model().fit(AS_TEXT[name], y), model().fit(values, y).predict_proba(pd.Series([meant]))
    assert fitted.predict_proba([written]) == approx(expected)
    assert fitted.predict_proba(pd.Series([meant])) == approx(expected)


def test_ambiguous_dates_stay_text_unless_another_column_shows_the_order():
    notes = typed(ambiguous).notes
    assert notes[0].is_warning and "the day or the month first" in notes[0].text
    settled = type_columns(pd.DataFrame({"col": ambiguous, "other": AS_TEXT["day first"]}))[0]
    assert settled.values.tolist() == typed(pd.to_datetime(ambiguous, dayfirst=True)).values.tolist()


def test_a_short_scale_and_codes_stay_categories():
    assert typed(["0.5", "1.5", "2.5", "3.5", "4+"] * 20).kind == "category"
    assert typed(["3.1", "3.10"] * 20).column.levels.tolist() == ["3.1", "3.10"]


def test_labels_are_typed_as_their_file_is(tmp_path):
    table = pd.DataFrame(
        {"col": ["Yes", "yes", "NA", "No", "?", "Yes "] * 10, "y": ["bad", "BAD", "good", "bad"] * 15}
    )
    table.to_csv(tmp_path / "table.csv", index=False)
    for problem in (prepare(table, "y"), prepare(read_table(tmp_path / "table.csv"), "y")):
        (column,) = problem.typed
        assert problem.classes.tolist() == ["bad", "good"]
        assert column.column.levels.tolist() == ["Yes", "No"]
        assert column.values[:6].tolist() == [0, 0, -1, 1, -1, 0]
        assert column.read(pd.Series(["NO", "n/a", "maybe"])).values.tolist() == [1, -1, -2]
    assert len(typed(table["col"].astype("category")).column.levels) == 6


def test_a_wild_cell_is_named():
    cells = pd.Series(rng.normal(45, 12, N).round(), index=np.arange(N) + 1000)
    assert not typed(cells).notes and not typed(amounts).notes
    for wild in (999, -9999):
        (note,) = typed(cells.mask(cells.index == 1003, wild)).notes
        assert f"has {wild}.0 at row 1003" in note.text


def test_sorts_of_text_that_take_turns_are_all_seen():
    texts = [f"ref{n}" if n % 4 == 0 else f"the parcel came late {n}" for n in range(1000)]
    assert typed(texts).kind == "text"


def test_a_fraction_far_down_is_no_row_number():
    assert typed(np.arange(150.0)).remark == "counter"
    assert typed(np.append(np.arange(150.0), 151.5)).remark is None


def test_a_problem_keeps_its_typed_columns_in_step():
    table = pd.DataFrame({"amount": amounts, "when": moments, "said": [f"broke {a}" for a in made_up]})
    rows = np.arange(N)[::-3]
    said, when = prepare(table, np.arange(N) % 2).with_rows(rows).with_columns(["said", "when"]).typed
    assert when.calendar["hour"].tolist() == moments.dt.hour[rows].tolist()
    assert set(said.words.vocabulary[said.words.of(said.texts)[[0]].indices]) == {"broke", made_up[-1]}
