"""The page "The command line and the report" is true of the code."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import learnq
from learnq import _cli
from learnq._kernel_bayes import classifier
from learnq._quotient.heldout import FEWEST_NATS
from learnq._reading import grid
from learnq._study import models, ranking, verdict
from learnq._study.assess import MOST_NUMBERED_CLASSES
from learnq._study.steps import DOMINANT
from learnq._tables import inputs
from learnq._tables.labels import MAX_CLASSES
from learnq._tables.prepare import RARE_CLASS
from tests.book.chapters import BOOK

PARTS = re.split(r"^## (.+)\n", (BOOK / "command-line.md").read_text("utf-8"), flags=re.MULTILINE)
PAGE = dict(zip(PARTS[1::2], PARTS[2::2], strict=True))
NAMED_BY_THE_USER = {"classes", "columns", "telling_words"}


def first_cells(*headings):
    return " ".join(re.findall(r"^\| (.+?) \|", "".join(PAGE[name] for name in headings), re.MULTILINE))


def keys(value):
    if isinstance(value, list):
        return set().union(*map(keys, value))
    if not isinstance(value, dict):
        return set()
    return set(value) | keys([inner for key, inner in value.items() if key not in NAMED_BY_THE_USER])


@pytest.fixture
def loans(tmp_path, monkeypatch):
    """A file with a title, an empty line and a row with no label, in which the label follows `x`."""
    monkeypatch.chdir(tmp_path)
    x = np.random.default_rng(0).normal(size=80).round(3)
    table = pd.DataFrame({"x": x, "y": pd.Series(np.where(x > 0, "bad", "good")).mask(np.arange(80) == 5)})
    lines = table.to_csv(index=False).splitlines()
    (tmp_path / "loans.csv").write_text("\n".join(["Loans", "", *lines[:20], "", *lines[20:]]))
    return ["report", "loans.csv", "--target", "y"]


def test_the_tables_list_every_flag_and_no_other(capsys):
    with pytest.raises(SystemExit):
        _cli.main(["report", "--help"])
    flags = re.compile(r"--[a-z-]+")
    listed = flags.findall(first_cells("Flags", "Reading a file"))
    assert set(listed) == set(flags.findall(capsys.readouterr().out))


def test_every_json_key_is_listed(loans, capsys):
    assert _cli.main([*loans, "--json", "--bands"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert set(re.findall(r"`(\w+)`", first_cells("JSON"))) == set(found)
    assert keys(found) - set(models.MODELS["classification"]) <= set(re.findall(r"`(\w+)`", PAGE["JSON"]))


def test_every_verdict_is_listed():
    documented = " ".join(learnq.Assessment.__doc__.split()).split("explanation :")[0]
    phrases = set(re.findall(r'"([a-z ]+)"', documented))
    assert {f"signal rests on {cause}" for cause in verdict.RESTS_ON.values()} < phrases
    assert all(f"| {phrase} |" in PAGE["The verdict"] for phrase in phrases)


@pytest.mark.filterwarnings("ignore::learnq.LearnqWarning")
def test_the_recipe_sets_each_prediction_beside_its_own_row(loans):
    assert _cli.main([*loans, "--predictions", "risks.csv"]) == 0
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGE["The predictions file"], re.DOTALL)[1], names)
    joined = names["joined"]
    assert joined.index[joined["P(bad)"].isna()].tolist() == [5]
    clear = joined[joined["x"].abs() > 0.3].dropna()
    assert len(clear) > 40 and ((clear["P(bad)"] > 0.5) == (clear["y"] == "bad")).all()


def test_a_timestamp_with_an_offset_loses_its_local_hour(tmp_path):
    stamp = re.search(r"`(\d{4}-\S+)` is converted to UTC", PAGE["Reading a file"])[1]
    (tmp_path / "times.csv").write_text(f"at,y\n{stamp},a\n{stamp},b\n")
    assert learnq.read_table(tmp_path / "times.csv")["at"][0] == pd.Timestamp("2024-02-29 23:00")


@pytest.mark.parametrize(
    "heading, words",
    [
        ("The verdict", rf"${verdict.MODERATE:.2f} \le Q < {verdict.STRONG:.2f}$"),
        ("The verdict", f"{verdict.CONFIDENCE:.2%} intervals end below {verdict.WORTH_FINDING}"),
        ("The verdict", f"{verdict.NATS_TO_FIND} nats in place of {verdict.NATS_TO_RULE_OUT}"),
        ("The verdict", f"in {verdict.COMMON_WORD:.0%} of the rows"),
        ("The rest of the report", f"ends below {verdict.SMALL_STEP}"),
        ("Notes and warnings", f"fewer than {RARE_CLASS} rows"),
        ("Notes and warnings", f"alone is above {DOMINANT}"),
        ("Notes and warnings", f"less than {FEWEST_NATS} nats"),
        ("Exit codes", f"| {_cli.BAD_INPUT} | Bad input"),
        ("Exit codes", f"| {_cli.INTERRUPTED} | You interrupted"),
        ("Limits", f"{grid.MAX_BYTES / 1e9:g} GB, {grid.MAX_COLUMNS:,} columns"),
        ("Limits", f"{grid.MAX_CELLS / 1e6:g} million cells"),
        ("Limits", f"up to {MAX_CLASSES} classes"),
        ("Amounts, counts and weights", f"more than {MOST_NUMBERED_CLASSES} different values"),
        ("Limits", f"at most {learnq.KernelBayesClassifier().max_rows:,} rows"),
        (
            "Limits",
            f"{classifier.MOST_CELLS // 50_000} columns or {classifier.MOST_SCORES // 50_000} classes",
        ),
        ("Limits", f"{models.RIVAL_CELLS:,}".replace(",", "{,}")),
        ("Limits", f"between {models.FEWEST_RIVAL_ROWS:,} and {models.MOST_ROWS:,}"),
        ("Limits", f"{inputs.MOST_LEVELS} commonest categories, and keep the best {inputs.MOST_INPUTS}"),
        ("Limits", f"sample of {ranking.ROWS:,} rows, or up to {ranking.MOST_ROWS:,}"),
        ("Limits", f"the {ranking.MOST_COLUMNS} most promising"),
    ],
)
def test_the_page_states_the_numbers_that_the_code_uses(heading, words):
    assert words in " ".join(PAGE[heading].split())
