"""`make test-newest` would pass in silence if its rule for warnings did not reach the kernels."""

from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from book.coursework.running import run_cells

KINDS = ["DeprecationWarning", "FutureWarning"]
CELLS = [f"import warnings; warnings.warn('Going', {kind})" for kind in KINDS]


@pytest.fixture(autouse=True)
def strict(monkeypatch):
    monkeypatch.setenv("PYTHONSTARTUP", str(Path(__file__).parents[1] / "strict_kernel.py"))


def test_a_deprecation_stops_a_chapters_cell():
    notebook = new_notebook(cells=[new_code_cell(source) for source in CELLS])
    NotebookClient(notebook, allow_errors=True).execute()
    assert [cell.outputs[0].get("ename") for cell in notebook.cells] == KINDS


def test_a_deprecation_stops_a_problem_sets_cell():
    assert [outcome.error for outcome in run_cells(CELLS, time_limit=60)] == KINDS
