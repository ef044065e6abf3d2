"""Marking in real kernels."""

import ast
import copy
import re

import pytest

from book.coursework import running
from book.coursework.bench import SkipInstalls
from book.coursework.marking import BENCH
from book.coursework.masters import as_python, role_of
from tests.coursework.made_up import SETS, cell_named, contents, hand_in, mark, solved, with_cell

# The figures in the model answers, checked by a cell that is added to each master.
FIGURES = {
    "problem-set-1": """
reports = pd.DataFrame({name: report(columns) for name, columns in models.items()})
assert close(reports.loc["finds in 100 searches"], [16, 24, 29], 0.5)
assert close(reports["all nine"][:2], [0.95, 0.93], 0.005)
assert close(reports["all nine"][3:], [82, 69, 27], 0.5)
assert (shore["cobbles"] == (shore["ground"] >= 7)).all()
""",
    "problem-set-2": """
assert close(shuffled_bands(0.01), [0.89, 0.66, 0.05], 0.005)
assert close([score["Q"] for score in scores.values()], [0.5, 0.5, 0.5, 0.8, 0.5, 0.55], 0.05), scores
assert close(scores["climate", "blocks"], {"Q": 0.5, "low": 1 / 3, "high": 2 / 3}, 0.03), scores
""",
    "problem-set-3": """
assert close(both["q"], [0.2, 0.19], 0.02) and close(both["behind"], [0, 0.01], 0.005), both
assert close([real_score(["exam"]), real_score(["gpa"])], [0.13, 0.13], 0.015)
assert set(chosen) == {"exam", "course"} and close(real_score(chosen), both["q"].max(), 0.01)
assert close([study.q, later.q, runs.min(), runs.max()], [0.06, 0.04, 0.2, 0.75], 0.005)
assert close(study.importance[["q_alone", "q_unique"]][:2], [[0.03, 0.04], [0.01, 0.02]], 0.005)
assert close(bands["stayed"].mean(), [0.26, 0.35, 0.41, 0.49, 0.61], 0.005)
assert close([(risk >= 1 / 4).sum(), (4 * stayed - 1)[risk >= 1 / 4].sum()], [2731, 2169], 3)
""",
}
# The set shows this table without naming it, and it is slow to make twice.
KEEP_COMPARISON = """
def compare_subsets(*arguments, compare=compare_subsets):
    global both
    both = compare(*arguments)
    return both
"""


@pytest.mark.parametrize("name", ["problem-set-2", "problem-set-3"])  # the next test runs set 1's
def test_a_master_runs_without_error_and_earns_every_automatic_mark(tmp_path, name):
    master = with_cell(copy.deepcopy(SETS[name].master), f"set{name[-1]}-end-text", FIGURES[name])
    if name == "problem-set-3":
        with_cell(master, "set3-q6-text", KEEP_COMPARISON)
    folder = hand_in(tmp_path / "class", {"a.ipynb": master})
    row = mark(folder, "--time-limit", "600")["a.ipynb"]
    assert re.findall(r'class="result failed">(.*)', row["page"]) == []  # given cells and figures too
    assert row["automatic"] == row["automatic_out_of"] != "0"
    assert "data:image/png" in row["page"]


def test_trouble_in_one_notebook_does_not_stop_the_others(tmp_path):
    broken = with_cell(solved(), "set1-q2-hidden", "import os; os._exit(1)")
    cell_named(broken, "set1-q1-answer").source = "def revise(:"
    untidy = with_cell(solved(), "set1-end-text", FIGURES["problem-set-1"])
    for cell in SETS["problem-set-1"].master.cells:
        if role_of(cell) == "answer":
            cell_named(untidy, cell.id).source = re.sub("### .*", "", cell.source)
    with_cell(untidy, "set1-q1-answer", "open('mine.txt', 'w').write('x'); input()")
    with_cell(untidy, "set1-q1-answer", "def revise(*p): print('!', file=sys.stderr); return quiet(*p)")
    # Were pip run, it would only print its help.
    with_cell(untidy, "set1-q1-answer", "%pip install --help\nimport sys; quiet = revise; sum = 304")
    folder = hand_in(tmp_path / "class", {"a.ipynb": broken, "b.ipynb": '{"cells": [', "c.ipynb": untidy})
    before = contents(folder)

    a, b, c = mark(folder).values()

    assert [(row["status"], row["automatic"]) for row in (a, b, c)] == [
        ("interrupted", "5"),
        ("unreadable", ""),
        ("marked", "40"),
    ]
    assert "Python stopped" in a["notes"] and "SyntaxError" in a["page"]
    assert "install packages was skipped" in c["notes"] and "Usage" not in c["page"]
    (failure,) = re.findall(r'class="result failed">(.*)', c["page"])  # no given cell or figure fails
    assert "raw_input" in failure and "data:image/png" in c["page"]
    assert contents(folder) == before


def test_endless_loops_are_stopped_whatever_they_do(monkeypatch):
    monkeypatch.setattr(running, "GRACE", 5)
    monkeypatch.setattr(running, "PREPARE", "pass")  # these cells need none of its slow imports
    stubborn = "import signal, time; signal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: display(1)"
    cells = ["while True: print('again')", "print(2)", stubborn, "3"]
    outcomes = running.run_cells(cells, 2)
    assert [outcome.state for outcome in outcomes] == ["timeout", "ok", "timeout", "not run"]
    assert outcomes[1].text == "2\n" and len(outcomes[0].text) < 21_000


@pytest.mark.parametrize(
    "source, skipped",
    [
        ("%pip install x", True),
        ("%conda update x", True),
        ("!pip3 -q uninstall -y x", True),
        ("out = !{sys.executable} -m pip install x", True),
        ("if missing:\n    !uv add x", True),
        ("%%bash\ncd .\npip install x", True),
        ("subprocess.check_call([sys.executable, '-m', 'pip', 'install', 'x'])", True),
        ("os.system('pip install x')", True),
        ("%pip list", False),
        (
            f"{BENCH}.execute('hidden', 'assert apt, \"add one\"', [], [])",
            False,
        ),  # a test must never be skipped
        ("print('Run pip install x')", False),
        ("%%capture\n!pip install x\nimport x", False),  # its lines are looked at when they run
    ],
)
def test_commands_that_install_are_recognised(source, skipped):
    told = []
    left = ast.unparse(SkipInstalls(told.append).visit(ast.parse(as_python(source))))
    assert bool(told) == skipped == ("None" in left)
