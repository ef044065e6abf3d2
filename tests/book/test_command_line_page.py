"""The page "The command line and the report" is true of the code."""

import inspect
import json
import re

import numpy as np
import pandas as pd
import pytest

import learnq
from learnq import _cli
from learnq._diagnostics import choice, persons
from learnq._inference import interval, signal, terms
from learnq._kernel_bayes import classifier
from learnq._models import encoding
from learnq._quotient import baseline, crossval
from learnq._reading import grid
from learnq._study import columns, models, request, segments, verdict
from learnq._study.metrics import Costs
from learnq._tables import amounts, groups
from learnq._tables.labels import MAX_CLASSES
from learnq._tables.prepare import RARE_CLASS
from tests.book.chapters import BOOK

pytestmark = pytest.mark.filterwarnings("ignore::learnq.LearnqWarning")

TEXT = (BOOK / "command-line.md").read_text("utf-8")
PARTS = re.split(r"^##+ (.+)\n", TEXT, flags=re.MULTILINE)
PAGE = dict(zip(PARTS[1::2], PARTS[2::2], strict=True))
NAMED_BY_THE_USER = {"classes", "columns", "telling_words"}
KEYED_BY_NAME = {"models", "outcomes"}


def rows_of(heading):
    """The cells of each row of a section's tables, without their headings."""
    lines = re.findall(r"^\| (.+) \|\n(?!\|-)", PAGE[heading], re.MULTILINE)
    return [line.split(" | ") for line in lines]


def code_in(text):
    return set(re.findall(r"`(\w+)`", text))


def keys(value):
    if isinstance(value, list):
        return set().union(*map(keys, value))
    if not isinstance(value, dict):
        return set()
    inner = {key: one for key, one in value.items() if key not in NAMED_BY_THE_USER}
    return set(value) | keys([[*one.values()] if key in KEYED_BY_NAME else one for key, one in inner.items()])


def printed_json(capsys, *arguments):
    assert _cli.main(["report", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def table():
    """It has every column that the page's commands name, and each label follows `x`."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=120).round(3)
    labels = dict.fromkeys(
        ["Status", "returned", "churn"], np.where(x + rng.normal(size=120) > 0, "yes", "no")
    )
    others = {name: rng.integers(3, size=120) for name in ("Reference", "Reminders", "contract")}
    dates, scores = pd.date_range("2024-01-01", periods=120), rng.random(120).round(2)
    return pd.DataFrame({"x": x, "ordered": dates, "old_score": scores, **labels, **others})


@pytest.mark.parametrize("command", re.findall(r"^learnq report (\w.*)", TEXT, re.MULTILINE))
def test_the_commands_run(command, table, folder, capsys):
    name, _, label, *_ = words = command.split()
    table = table.drop(columns=list({"Status", "returned", "churn"} - {label}))
    (table.to_excel if name.endswith(".xlsx") else table.to_csv)(folder / name, index=False)
    assert _cli.main(["report", *words]) == 0
    assert capsys.readouterr().out.startswith("Decision: ")


def test_the_tables_list_every_flag_and_no_other(capsys):
    with pytest.raises(SystemExit):
        _cli.main(["report", "--help"])
    flags = re.compile(r"--[a-z][a-z-]+")
    real = set(flags.findall(capsys.readouterr().out))
    assert (
        set(flags.findall(" ".join(row[0] for row in rows_of("Flags") + rows_of("Reading a file")))) == real
    )
    assert set(flags.findall(TEXT)) == real


@pytest.mark.parametrize(
    "heading, function, others",
    [
        ("Flags", learnq.assess, {"X", "n_jobs"}),
        ("Reading a file", learnq.read_table, {"path", "categorical"}),
    ],
)
def test_each_flag_s_name_in_python_is_an_argument(heading, function, others):
    named = set(re.findall(r"\(`(\w+)`\) \|$", PAGE[heading], re.MULTILINE))
    assert named == set(inspect.signature(function).parameters) - others


def test_the_json_table_lists_every_key_and_no_other(table, folder, capsys):
    table.assign(price=100 + 10 * table["x"] + table["contract"]).to_csv("both.csv", index=False)
    common = [
        "both.csv",
        "--bands",
        "--by",
        "contract",
        "--compare",
        "old_score",
        "--drop",
        "Status,returned",
    ]
    costs = ["--positive", "yes", "--costs", "20", "100"]
    of_classes = printed_json(capsys, *common, "--target", "churn", *costs)
    of_an_amount = printed_json(capsys, *common, "--target", "price")
    assert code_in(" ".join(row[0] for row in rows_of("JSON"))) == set(of_classes) == set(of_an_amount)
    values = {"groups", "copies", "time", "better", "worse", "unclear", "null"}
    assert code_in(PAGE["JSON"]) - values == keys([of_classes, of_an_amount])
    listed = ", ".join(row[0] for row in rows_of("The models")).split(", ")
    assert set(listed) == {*of_classes["models"], *of_an_amount["models"], "extremely randomised trees"}


def test_the_verdicts_follow_the_table():
    """On each side of each boundary, for (a signal, Q, the interval's high end), in the table's order."""
    cases = {
        r"A signal, and $Q \ge 0.40$": [(True, 0.40, 0.5)],
        r"A signal, and $0.10 \le Q < 0.40$": [(True, 0.10, 0.2), (True, 0.399, 0.5)],
        "A signal, and $Q < 0.10$": [(True, 0.099, 0.2), (True, -0.01, 0.05)],
        "No signal, and the interval ends below 0.10": [(False, 0.0, 0.099)],
        "No signal, and it reaches 0.10": [(False, 0.0, 0.10), (False, 0.45, 0.9)],
    }
    found = {when: {verdict.verdict_of(*case) for case in own} for when, own in cases.items()}
    assert found == {when: {phrase} for when, phrase in rows_of("The verdict")}


def decision(doubts=(), found="weak signal", q=0.05, saving=None, lead=None):
    """With a running cost of 1. `saving` is the interval, against the cheaper of two alternatives."""
    policies = None
    if saving:
        figures = {"cost": [5, 6, 9], "extra_low": [0, saving[0], 3], "extra_high": [0, saving[1], 5]}
        policies = pd.DataFrame(figures, ["model", "treat all", "treat none"])
    return verdict.decide(list(doubts), found, q, Costs(20, 100, 1), policies, lead and {"verdict": lead})[0]


def test_the_decisions_follow_the_table():
    """Each case meets one row, and where it can a later row too, which must not count."""
    pays = (1.1, 2)
    cases = [
        [decision(["A leak?"], saving=pays), decision(["A leak?"], "no signal found")],
        [decision(found="no signal found", q=0, saving=pays)],
        [decision(found="too few rows to tell", saving=pays), decision(q=0, saving=pays)],
        [decision(saving=pays, lead="worse")],
        [decision(saving=(0.5, 1), lead="better")],
        [decision(saving=(1, 2), lead="worse")],
        [decision(lead="worse"), decision(lead="unclear")],
        [decision(), decision(lead="better")],
    ]
    assert list(map(set, cases)) == [{phrase} for _, phrase in rows_of("The decision")]


@pytest.mark.parametrize(
    "row, values",
    [
        (0, np.repeat([1.5, 20, 300], 20)),
        (1, np.repeat([2, 7, 11, 40], 15)),
        (1, np.repeat(np.arange(25), 8)),
        (2, np.random.default_rng(0).poisson(2, 300)),
        (2, np.repeat([0, 150, 400, 900], [45, 5, 5, 5])),
        (3, np.repeat(np.arange(20, 60), 5)),
    ],
)
def test_labels_are_taken_as_the_table_says(row, values):
    task, _ = amounts.choose_task(pd.Series(values), None, None)
    taken = {"classification": "Classes", "regression": "An amount"}[task]
    assert rows_of("Amounts, counts and weights")[row][1] == taken


def read_cells(folder, *cells):
    (folder / "cells.csv").write_text("cell,y\n" + "".join(f"{cell},a\n" for cell in cells))
    return learnq.read_table(folder / "cells.csv")["cell"].tolist()


def test_cells_are_read_as_the_page_says(folder):
    stamp = re.search(r"`(\d{4}-\S+)` is 08:00", PAGE["Reading a file"])[1]
    assert read_cells(folder, stamp, stamp)[0] == pd.Timestamp("2024-03-01 08:00")
    assert read_cells(folder, "1.250", "2")[0] == 1.25
    for codes in (["007", "12"], ["12E345", "12E346"], ["3.1", "3.10"]):
        assert read_cells(folder, *codes * 5)[:2] == codes
    with pytest.warns(learnq.LearnqWarning, match="see file"):
        assert np.isnan(read_cells(folder, *range(30), "see file")[-1])
    for ambiguous in (["01/02/2024", "03/02/2024"], ["1.2m", "800000"]):
        with pytest.raises(ValueError, match="cell"):
            read_cells(folder, *ambiguous * 5)


def test_the_recipe_sets_each_prediction_beside_its_own_row(folder):
    """The file has a title, an empty line and a row with no label."""
    x = np.random.default_rng(0).normal(size=80).round(3)
    table = pd.DataFrame({"x": x, "y": pd.Series(np.where(x > 0, "bad", "good")).mask(np.arange(80) == 5)})
    lines = table.to_csv(index=False).splitlines()
    (folder / "loans.csv").write_text("\n".join(["Loans", "", *lines[:20], "", *lines[20:]]))
    assert _cli.main(["report", "loans.csv", "--target", "y", "--predictions", "risks.csv"]) == 0
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGE["The predictions file"], re.DOTALL)[1], names)
    joined = names["joined"]
    assert joined.index[joined["P(bad)"].isna()].tolist() == [5]
    clear = joined[joined["x"].abs() > 0.3].dropna()
    assert len(clear) > 40 and ((clear["P(bad)"] > 0.5) == (clear["y"] == "bad")).all()


@pytest.mark.parametrize(
    "heading, words",
    [
        ("Amounts, counts and weights", f"Up to {amounts.FEW_CODES} different whole numbers"),
        ("The verdict", rf"$p \le {interval.SIGNIFICANCE}$"),
        ("The verdict", f"high end and than {interval.NARROW_ENOUGH}"),
        ("The test", f"{signal.N_BATCHES * signal.BATCH - 1} shuffles"),
        ("The test", f"each of {groups.TIME_BLOCKS} stretches"),
        ("The interval", f"{baseline.FITTING_ERROR:g} nats of the total loss"),
        ("The interval", f"${baseline.FITTING_ERROR / baseline.NATS_OF_AN_AMOUNT:g}(1 - Q)/N$"),
        ("How the folds are chosen", "falls by {groups}, or by {time} for time".format(**choice.LEAST_FALL)),
        ("How the folds are chosen", f"so on to 1/{1 / baseline.RECENT_SHARES[-1]:g},"),
        ("How the folds are chosen", f"Fewer than {persons.FEWEST_PEOPLE} people"),
        ("The rest of the report", f"ends below {models.SMALL_STEP},"),
        ("The rest of the report", f"More than {segments.MOST_NUMBERS} different numbers"),
        ("The rest of the report", f"up to {segments.MOST_SEGMENTS} segments"),
        (
            "The models",
            f"best {encoding.MOST_INPUTS} inputs, flag a column's {encoding.MOST_LEVELS} commonest",
        ),
        ("Notes and warnings", f"fewer than {RARE_CLASS} cases"),
        ("Exit codes", f"{_cli.BAD_INPUT} for bad input"),
        ("Exit codes", f"{_cli.INTERRUPTED} if you interrupted"),
        ("Limits", f"{grid.MAX_BYTES / 1e9:g} GB, {grid.MAX_COLUMNS:,} columns"),
        ("Limits", f"{grid.MAX_CELLS / 1e6:g} million cells"),
        ("Limits", f"up to {MAX_CLASSES} classes"),
        ("Limits", f"at most {learnq.KernelBayesClassifier().max_rows:,} rows"),
        (
            "Limits",
            f"{classifier.MOST_CELLS // 50_000} columns or {classifier.MOST_SCORES // 50_000} classes",
        ),
        ("Limits", f"{request.WORTH_SHARING:,} to a million cells"),
        ("Limits", f"about {crossval.MOST_CASES:,} cases"),
        ("Limits", f"samples {terms.MOST_ROWS:,} cases, or as few as {terms.FEWEST_ROWS:,}"),
        ("Limits", f"the {terms.MOST_CLASSES} commonest classes"),
        ("Limits", f"the {columns.MOST_COLUMNS} most promising"),
    ],
)
def test_the_page_states_the_numbers_that_the_code_uses(heading, words):
    assert words in " ".join(PAGE[heading].split())
