import warnings

import openpyxl
import pytest

from learnq import read_table


@pytest.fixture
def read(tmp_path):
    """Read text, bytes or a path. The warnings go to `attrs["warnings"]`, for the test to inspect."""

    def read(content, **options):
        path = content
        if isinstance(content, str | bytes):
            path = tmp_path / "table.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            frame = read_table(path, **options)
        assert {warning.category.__name__ for warning in caught} <= {"LearnqWarning"}
        frame.attrs["warnings"] = [str(warning.message) for warning in caught]
        assert set(frame.attrs["warnings"]) <= set(frame.attrs["notes"])
        return frame

    return read


@pytest.fixture
def refusal(read):
    """The one-line message with which a file is refused."""

    def refusal(content, error=ValueError, **options):
        with pytest.raises(error) as caught:
            read(content, **options)
        assert len(str(caught.value).splitlines()) == 1
        return str(caught.value)

    return refusal


@pytest.fixture
def workbook(tmp_path):
    """Save sheets, each given as a list of rows, and return the path."""

    def workbook(edit=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if edit:
            edit(book.worksheets[0])
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook
