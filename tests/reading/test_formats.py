"""Workbooks and Parquet, and seeded round trips through every format."""

import datetime
import decimal
import io
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = [["x", "label"], [1.234, "a"], [20, "b"]]
EXPECTED = {"x": [1.234, 20], "label": ["a", "b"]}


def test_sheets(read, refusal, workbook):
    path = workbook(Empty=[], Cover=[["Loans"]], Data=ROWS, Other=[["y", "z"], [1, 2]])
    frame = read(path)
    assert frame.to_dict("list") == EXPECTED
    assert "'Other'" in frame.attrs["warnings"][0]
    for sheet in ("Other", "other", 4, "4"):
        assert read(path, sheet=sheet).to_dict("list") == {"y": [1], "z": [2]}
    assert "'Data'" in refusal(path, sheet=0)
    assert "empty" in refusal(path, sheet=1)
    assert "--sheet" in refusal("x\n1\n", sheet="Data")


def test_stored_numbers_are_never_ambiguous(read, workbook):
    path = workbook(Data=[["Loans"], [], *ROWS, ["2,5", "c"]])
    assert read(path)["x"].tolist() == read(path, decimal=",")["x"].tolist() == [1.234, 20, 2.5]


def test_error_cells_and_merged_cells(read, workbook):
    path = workbook(
        lambda sheet: sheet.merge_cells("B3:B4"), Data=[[*ROWS[0], "n"], *ROWS[1:], ["#DIV/0!", None, 1]]
    )
    frame = read(path)
    assert frame["label"].tolist() == ["a", "b", "b"]
    assert pd.isna(frame["x"][2]) and "1 error cell" in frame.attrs["warnings"][0]


def test_the_extension_may_lie(read, workbook, tmp_path):
    assert read(workbook(Data=ROWS).read_bytes()).to_dict("list") == EXPECTED
    assert read(pd.DataFrame(EXPECTED).to_parquet()).to_dict("list") == EXPECTED
    (tmp_path / "text.xls").write_text("x\tlabel\n1.5\ta\n")
    assert read(tmp_path / "text.xls")["x"].tolist() == [1.5]


def opendocument(path, below=""):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        below = below.format(cell("stray"))
        archive.writestr("content.xml", f'<table:table table:name="Data">{rows}{below}</table:table>')
    return path


def test_opendocument(read, refusal, tmp_path):
    blanks = '<table:table-cell table:number-columns-repeated="1023"/>'
    empty = f'<table:table-row table:number-rows-repeated="1048000">{blanks}</table:table-row>'
    assert read(opendocument(tmp_path / "book.ods", empty)).to_dict("list") == EXPECTED
    stray = f"{empty}<table:table-row>{blanks}{{}}</table:table-row>"
    assert "row 1,048,004 and column 1,024" in refusal(opendocument(tmp_path / "book.ods", stray))


def test_parquet_index(read):
    frame = pd.DataFrame(EXPECTED)
    assert read(frame.set_index("label").to_parquet()).to_dict("list") == EXPECTED
    assert read(frame.set_axis([7, 3]).to_parquet()).to_dict("list") == EXPECTED
    assert read(frame.set_axis(["p", "q"]).to_parquet())["column 1"].tolist() == ["p", "q"]


def test_parquet_types(read):
    saved = pd.DataFrame(
        {
            "count": pd.array([1, None], dtype="Int64"),
            "price": [decimal.Decimal("1.234"), None],
            "day": [datetime.date(2024, 1, 2), None],
            "time": pd.to_datetime(["2024-01-02 12:00+02:00", None]),
            "grade": pd.Categorical(["1", "2"]),
            "rate": ["1.234", "12"],
            "code": [1.0, 2.5],
            "list": [[1], [2, 3]],
        }
    )
    frame = read(saved.to_parquet(), categorical=["code"])
    day, time = pd.Timestamp(2024, 1, 2), pd.Timestamp("2024-01-02 12:00+02:00")
    assert frame.iloc[0].tolist() == [1, 1.234, day, time, "1", 1.234, "1", "[1]"]
    assert frame.iloc[1, :4].isna().all()


def random_table(rng):
    rows = rng.integers(30, 80)
    frame = pd.DataFrame(
        {
            "count": rng.integers(-5000, 5000, rows),
            "size": rng.normal(0, 2000, rows).round(rng.integers(1, 6)),
            "day": (pd.Timestamp(2020, 1, 1) + pd.to_timedelta(rng.integers(0, 999, rows), "D")).as_unit(
                "us"
            ),
            "kind": rng.choice(["None", "naïve", 'say "so"', "a,b", "c;d", "two\nlines", "€"], rows),
        }
    )
    frame = frame.mask(rng.random(frame.shape) < [0, 0.2, 0.2, 0.2])
    frame["flag"] = rng.random(rows) < 0.5
    return frame[rng.permutation(frame.columns)]


@pytest.mark.parametrize("seed", range(15))
def test_round_trip_through_text(read, seed):
    rng = np.random.default_rng(seed)
    frame = random_table(rng)
    text = rng.choice(["", "A title\n", "A title\n\n"]) + frame.to_csv(
        sep=str(rng.choice(list(",;\t|"))),
        decimal=str(rng.choice(list(".,"))),
        na_rep=str(rng.choice(["", "NA", "?"])),
        date_format=str(rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y"])),
        lineterminator=str(rng.choice(["\n", "\r\n"])),
        index=bool(rng.integers(2)),
    )
    encoding = str(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    pd.testing.assert_frame_equal(read(text.encode(encoding), encoding=encoding), frame, check_exact=True)


@pytest.mark.parametrize("seed", range(4))
def test_round_trip_through_excel_and_parquet(read, tmp_path, seed):
    frame = random_table(np.random.default_rng(seed))
    frame.to_excel(tmp_path / "table.xlsx", index=bool(seed % 2), startrow=seed, startcol=seed)
    frame.to_parquet(tmp_path / "table.parquet")
    for path in tmp_path.iterdir():
        before = path.read_bytes()
        pd.testing.assert_frame_equal(read(path), frame, check_exact=True)
        assert path.read_bytes() == before


def test_times_and_durations_in_every_format(read, workbook):
    clock = [datetime.time(0, 0), datetime.time(13, 5, 7), None, datetime.time(9, 30)]
    spans = [datetime.timedelta(hours=hours) for hours in (0.5, 26.25, -3, 48)]
    saved = pd.DataFrame({"clock": clock, "span": spans})
    expected = pd.DataFrame({"clock": [0, 47_107, np.nan, 34_200], "span": [1800, 94_500, -10_800, 172_800]})
    sheet = workbook(Data=[["clock", "span"], *zip(clock, spans, strict=True)])
    for content in (saved.to_csv(index=False), saved.to_parquet(), sheet):
        frame = read(content)
        assert {dtype.kind for dtype in frame.dtypes} == {"m"} and not frame.attrs["warnings"]
        np.testing.assert_array_equal(frame / pd.Timedelta(seconds=1), expected)


def parquet(column, **options):
    pq.write_table(pa.table({"when": column}), file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.mark.parametrize("old_style", [False, True])
@pytest.mark.parametrize("kind", [pa.timestamp("ms"), pa.timestamp("us", "UTC"), pa.date32()])
def test_far_dates_do_not_wrap_round(read, kind, old_style):
    days = [datetime.datetime(9999, 12, 31), datetime.datetime(1500, 1, 1)]
    content = parquet(pa.array(days).cast(kind), use_deprecated_int96_timestamps=old_style)
    assert read(content)["when"].dt.tz_localize(None).tolist() == days


def test_a_remark_far_below_a_table(read, workbook):
    frame = read(workbook(lambda sheet: sheet.cell(200_000, 1, "checked by Ann"), Data=ROWS))
    assert frame.to_dict("list") == EXPECTED and "row 200000" in frame.attrs["warnings"][0]
