import csv
import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import learnq
from learnq._cli import main
from learnq._study import study


@pytest.fixture
def table():
    return learnq.datasets.make_subscribers(n_rows=200)[["activity", "tickets", "plan", "outcome"]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, table):
    monkeypatch.chdir(tmp_path)
    table.to_csv("clean.csv", index=False)
    return tmp_path


@pytest.fixture
def report(capsys):
    def run(*arguments):
        assert main(["report", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def test_json_matches_the_library(report, table):
    found = report("clean.csv", "--target", "outcome", "--seed", "3")
    assert found == learnq.assess(table, "outcome", random_state=3).to_dict()
    assert {"rows", "columns", "q", "interval", "pvalue", "verdict", "importance", "notes"} <= set(found)


def test_a_spreadsheet_s_habits_change_nothing(report, table, folder):
    shouted = table.assign(
        outcome=[text.upper() + " " if k % 9 == 0 else text for k, text in enumerate(table.outcome)]
    )
    text = "Subscribers\n\n" + shouted.to_csv(index=False, sep=";", decimal=",")
    (folder / "messy.csv").write_text(text, encoding="utf-16", newline="\r\n")
    table.to_excel("book.xlsx", sheet_name="2024", index=False)
    table.to_csv("bare.csv", index=False, header=False)
    clean = report("clean.csv", "--target", "outcome")["models"]
    assert report("messy.csv", "--target", "outcome")["models"] == clean
    assert report("book.xlsx", "--target", "outcome", "--sheet", "2024")["models"] == clean
    assert report("bare.csv", "--target", "4", "--no-header")["models"] == clean


def test_drop_categorical_and_groups(report, table):
    table.assign(shop=table.index // 4, code=table.index % 3).to_csv("more.csv", index=False)
    flags = ["--drop", "plan,activity", "--categorical", "tickets,code", "--groups", "shop"]
    assert report("more.csv", "--target", "outcome", *flags)["columns"] == {
        "tickets": "category",
        "code": "category",
    }


def test_time_orders_the_folds(report, table):
    dated = table.assign(day=pd.date_range("2024-01-01", periods=200)).sample(frac=1, random_state=0)
    dated.to_csv("dated.csv", index=False)
    found = report("dated.csv", "--target", "outcome", "--time", "day", "--predictions", "later.csv")
    assert found["q"] == pytest.approx(learnq.assess(dated, "outcome", time="day").q)
    scored = dated["day"].iloc[pd.read_csv("later.csv")["row"] - 1]
    assert set(scored) == set(dated["day"].nlargest(len(scored))) and 100 < len(scored) < 200


def test_predictions_lead_back_to_their_rows_and_the_classes_stay_text(report, table):
    names = {"churned": '=1+1;"é",\n@x', "renewed": "-2"}
    label = table["outcome"].map(names).mask(table.index % 50 == 3)
    table.assign(outcome=label).to_parquet("odd.parquet")
    found = report("odd.parquet", "--target", "outcome", "--predictions", "out.csv")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        header, *lines = csv.reader(file)
    assert header == ["row", *(f"P({name})" for name in found["classes"])] and header[2].startswith("P(=1+1")
    assert [int(line[0]) for line in lines] == [k + 1 for k in range(200) if k % 50 != 3]
    own = [float(line[1 if label[int(line[0]) - 1] == "-2" else 2]) for line in lines]
    assert 1 + np.log(own).mean() / found["baseline_loss"] == pytest.approx(found["q"])


def test_the_verdict_is_printed_before_the_ranking_and_only_once(table, capsys, monkeypatch):
    expected, early, ranking = str(learnq.assess(table, "outcome")), [], study.explain

    def watched(*arguments):
        early.append(capsys.readouterr().out)
        return ranking(*arguments)

    monkeypatch.setattr(study, "explain", watched)
    assert main(["report", "clean.csv", "--target", "outcome"]) == 0
    assert "signal: Q = " in early[0] and early[0] + capsys.readouterr().out == expected + "\n"


def test_bands_are_printed_when_asked_for(report, table, capsys):
    bands = learnq.assess(table, "outcome").bands()
    assert report("clean.csv", "--target", "outcome", "--bands")["bands"] == bands.reset_index().to_dict(
        "records"
    )
    assert main(["report", "clean.csv", "--target", "outcome", "--bands"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["5", "40", *(f"{x:.1%}" for x in bands.iloc[4, 1:])] in lines


def test_files_are_written_although_nobody_reads_the_output(folder):
    reader, writer = os.pipe()
    os.close(reader)
    words = ["report", "clean.csv", "--target", "outcome", "--predictions", "p.csv", "--html", "r.html"]
    done = subprocess.run([sys.executable, "-m", "learnq", *words], stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == 0 and (folder / "p.csv").exists() and (folder / "r.html").exists()


def test_warnings_go_to_standard_error_and_the_page_is_written(table, folder, capsys):
    table.assign(refund=table["outcome"] == "churned").to_csv("leak.csv", index=False)
    before = (folder / "leak.csv").read_bytes()
    assert main(["report", "leak.csv", "--target", "outcome", "--html", "page.html"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("Decision: check the table first") and err.startswith(
        "learnq: warning: Column 'refund'"
    )
    assert "refund" in (folder / "page.html").read_text("utf-8")
    assert (folder / "leak.csv").read_bytes() == before


@pytest.mark.parametrize(
    "content, arguments, words",
    [
        (None, "absent.csv --target y", "no such file"),
        (b"", "bad.csv --target y", "empty"),
        (bytes(range(256)) * 9, "bad.csv --target y", "binary"),
        (b"x,y\n1,a\n2,b\n3,a,9\n4,b\n", "bad.csv --target y", "row 4"),
        (b"x,y\n1,a\n2,a\n3,a\n", "bad.csv --target y", "one class"),
        (b"1.5,2.5,a\n2.5,3.5,b\n3.1,1.2,a\n", "bad.csv --target y", "--no-header"),
        (None, "clean.csv --target Outcom", "Did you mean 'outcome'"),
        (None, "clean.csv --target activity --task classification", "continuous"),
        (None, "clean.csv --target outcome --drop plam", "Did you mean 'plan'"),
        (None, "clean.csv --target outcome --drop outcome", "both dropped and the label"),
        (None, "clean.csv --target outcome --html ./clean.csv", "overwrite the input"),
        (None, "clean.csv --target outcome --html absent/page.html", "folder that exists"),
        (None, "clean.csv --target outcome --predictions clean.csv", "overwrite the input"),
        (None, "clean.csv --target outcome --predictions .", "folder that exists"),
        (None, "clean.csv --target outcome --predictions out.xlsx", "End it in .csv"),
        (None, "clean.csv --target outcome --predictions out --html ./out", "overwrite the file of --html"),
        (None, "clean.csv --target outcome --time outcome", "both the label and the time"),
        (None, "clean.csv --target outcome --time tickets --drop tickets", "both dropped and the time"),
        (None, "clean.csv --target outcome --seed -1", "--seed"),
        (None, "clean.csv --target outcome --colour", "--help"),
        (None, "--target outcome --drop plan clean.csv", "before --drop"),
        (None, "clean.csv", "--target"),
        (None, "", "--example"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(content, arguments, words, folder, capsys):
    if content is not None:
        (folder / "bad.csv").write_bytes(content)
    assert main(["report", *arguments.split()]) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and words in err


def test_the_example_needs_no_file(report):
    found = report("--example")
    assert (found["rows"], found["verdict"]) == (2000, "moderate signal")


def test_it_runs_as_a_module():
    done = subprocess.run([sys.executable, "-m", "learnq", "--version"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, f"learnq {learnq.__version__}\n")


@pytest.mark.parametrize("arguments", ["--help", "clean.csv", "clean.csv --target y --html absent/page.html"])
def test_help_and_mistaken_options_wait_for_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "learnq", "report", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "argparse" in loaded and not {"numpy", "pandas", "sklearn", "matplotlib"} & loaded


def test_every_public_name_is_there_after_a_bare_import():
    assert {"assess", "datasets", "plots", "textbook", "__version__"} <= set(dir(learnq))
    assert all(getattr(learnq, name).__name__.endswith(name) for name in learnq.__all__)
    assert not hasattr(learnq, "asses")
