"""The running project, used as a student uses it: through a file in the notebook's folder."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import d2_log_loss_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from learnq import KDEClassifier, datasets, learning_quotient
from learnq.book import project
from learnq.book._project import solutions
from learnq.book._project.file import source_of
from learnq.book._project.steps import HINTS, MISTAKES, STEPS

FILE = Path("my_project.py")
FINISHED = Path(solutions.__file__).read_text("utf-8")
STEP_OF = {name: step for step, names in STEPS.items() for name in names}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def said(capsys):
    def check(step, text=None):
        if text is not None:
            FILE.write_text(text, "utf-8")
        capsys.readouterr()
        project.check(step)
        return capsys.readouterr().out

    return check


def all_say(step, verdict):
    return "".join(f"Step {step}, {name}: {verdict}.\n" for name in STEPS[step])


@pytest.mark.parametrize("step", STEPS)
def test_each_printed_solution_passes_when_pasted_into_the_starter(said, capsys, step):
    project.start()
    assert said(step) == all_say(step, "not attempted")
    project.solution(step)
    assert said(step, FILE.read_text("utf-8") + capsys.readouterr().out) == all_say(step, "right")


@pytest.mark.parametrize("name, mistake", [(n, m) for n, found in MISTAKES.items() for m in found])
def test_each_mistake_is_refused_with_its_own_hint(said, name, mistake):
    wrong = source_of(name).replace(mistake.right, mistake.wrong)
    assert f"{name}: not yet. {mistake.hint}\n" in said(STEP_OF[name], wrong)


@pytest.mark.parametrize("name", STEP_OF)
def test_an_unforeseen_mistake_gets_the_general_hint(said, name):
    assert HINTS[name] in said(STEP_OF[name], f"def {name}(*given):\n    return 7")


@pytest.mark.parametrize(
    "step, code, words",
    [
        (
            1,
            "def class_priors(y):\n  return [list(y).count(c) / len(y) for c in range(max(y) + 1)]",
            "right.",
        ),
        (1, "def class_priors(y):\n  return [1 - y.mean(), y.mean()]", "shape (2,), where an array of shape"),
        (1, "def class_priors(y):\n  y.mean()", "Is a `return` missing?"),
        (1, "def class_priors(y):\n  return {0: 0.5}", "a dict that is not an array"),
        (1, "def class_priors(y):\n  return shares", "NameError at line 2 of my_project.py"),
        (1, "\ndef class_priors(y)\n  return 1", "does not run. SyntaxError at line 2"),
        (1, "def posteriors(p, L):\n  return [row / sum(row) for row in L]", "The priors are missing"),
        (1, "def posteriors(p, L):\n  L *= p\n  return (L.T / L.sum(1)).T", "posteriors: right."),
        (2, "def held_out(f, X, y, folds):\n  return f(X, y, X)", "has seen the rows that it predicts"),
        (8, "def quotient(a, b):\n  return (1 - a / b).mean()", "a ratio of two means"),
        (8, "def quotient(a, b):\n  return a.sum()", "its result is"),
        (2, "def deal(*given):\n  return 0", "Given n_rows=35, n_folds=3, seed=1, it returns one number"),
        (1, "BORROWED = [12]", "no step 12"),
    ],
)
def test_attempts_in_a_students_own_words(said, step, code, words):
    assert words in said(step, code)


def test_a_reader_who_has_not_begun_gets_no_error_and_no_file(said):
    assert all("not attempted" in said(step) for step in STEPS)
    assert project.load().quotient(np.array([1.0]), np.array([4.0])) == 0.75
    assert not list(Path().iterdir())


def test_an_edit_of_the_same_length_is_seen_at_once(said):
    assert "posteriors: not yet" in said(1, FINISHED.replace("joint.sum(axis=1", "joint.sum(axis=0"))
    assert said(1, FINISHED) == all_say("1", "right")
    assert list(Path().iterdir()) == [FILE]


def test_a_student_can_borrow_a_step_and_keeps_every_byte(said, capsys):
    stuck = FINISHED.replace("joint / evidence", "joint")
    assert "the fault is in posteriors." in said(3, stuck)
    project.load()
    assert "do not trust the results yet: posteriors, category_nb" in capsys.readouterr().out

    borrowing = f"BORROWED = [1]\n{stuck}"
    assert said(3, borrowing) == all_say("3", "right")
    assert re.search("posteriors: not yet.*\n.*is in BORROWED", said(1))
    project.load()
    assert capsys.readouterr().out == "Steps in which the book's code stands in for yours: 1.\n"
    project.start()
    project.solution(1)
    assert FILE.read_text("utf-8") == borrowing


@pytest.mark.parametrize("case", ["overlapping", "separated"])
def test_the_assembled_solutions_reproduce_the_churn_results(capsys, case):
    FILE.write_text(FINISHED, "utf-8")
    mine = project.load()
    assert capsys.readouterr().out == "Every step is your own.\n"
    churn = datasets.make_churn(case)
    X, y = churn[["activity"]].to_numpy(), (churn["outcome"] == "churned").to_numpy(int)
    q, low, high = mine.study(mine.kernel_classifier, X, y, np.arange(len(y)))

    folds = PredefinedSplit(mine.deal(len(y)))
    theirs = cross_val_predict(KDEClassifier(), X, y, cv=folds, method="predict_proba")
    assert q == pytest.approx(d2_log_loss_score(y, theirs), abs=1e-4)
    assert low < datasets.churn_quotient(case) < high
    assert q == pytest.approx(datasets.churn_quotient(case), abs=0.015)


def test_a_table_of_the_students_choosing(capsys):
    table = datasets.make_subscribers(n_rows=400)[["activity", "months", "age", "plan", "outcome"]]
    table.loc[:9, "age"] = np.nan
    scores = project.compare(table, "outcome")["Q"]
    assert f"missing value: {table.isna().any(axis=1).sum()} of 400" in capsys.readouterr().out
    kept = table.dropna()
    X, y = kept[["activity", "months", "age"]], kept["outcome"]
    folds = PredefinedSplit(solutions.deal(len(y)))
    theirs = cross_val_predict(GaussianNB(), X, y, cv=folds, method="predict_proba")
    assert scores["numbers", "gaussian_nb"] == pytest.approx(d2_log_loss_score(y, theirs), abs=1e-4)
    assert scores["numbers", "learnq"] == pytest.approx(learning_quotient(X, y).q)
    assert scores["categories", "category_nb"] == pytest.approx(scores["categories", "learnq"], abs=0.03)


@pytest.mark.filterwarnings("error")
def test_a_column_without_spread_is_named_and_a_warning_is_given_once(capsys):
    y = np.repeat([0, 1], [52, 8])
    table = pd.DataFrame(
        {"size": np.random.default_rng(0).normal(y), "flag": np.arange(60) % 50 == 0, "y": y}
    )
    scores = project.compare(table.astype({"flag": int}), "y")["Q"]
    printed = capsys.readouterr().out
    assert np.isnan(scores["numbers", "gaussian_nb"]) and "training rows: ['flag']" in printed
    assert printed.count("is rare") == 1


def test_groups_stop_a_classifier_from_recognising_people():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.normal(size=(40, 3)), columns=list("abc"))
    table = people.assign(y=rng.integers(2, size=40), who=range(40)).loc[np.repeat(range(40), 15)]
    assert project.compare(table, "y", groups="who").loc[("numbers", "neighbours"), "Q"] < 0


@pytest.mark.parametrize("label, words", [("churn", "no column 'churn'"), ("activity", "is an amount")])
def test_a_label_that_cannot_be_scored_is_refused(label, words):
    with pytest.raises(ValueError, match=words):
        project.compare(datasets.make_churn(n_rows=50), label)
