"""The command line: `learnq report FILE --target COLUMN`."""

import argparse
import csv
import io
import json
import os
import sys
import warnings
from collections.abc import Container, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TextIO

import learnq
from learnq._support.files import write_whole
from learnq._support.notes import counted, printable

if TYPE_CHECKING:  # pandas takes a while to load, and --help and a mistyped option do not need it
    import pandas as pd

    from learnq._study.request import Request

BAD_INPUT, INTERRUPTED = 2, 130  # exit codes
NOT_CSV = {".xlsx", ".xls", ".ods", ".parquet", ".tsv", ".json", ".gz", ".zip"}  # names that would mislead


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message[0].upper()}{message[1:]}. See: {self.prog} --help")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="learnq", description="How much can these columns teach me about that label?")
    report = parser.add_subparsers(required=True, metavar="report").add_parser(
        "report",
        help="study a table, and give a verdict",
        description="Estimate the learning quotient of a table, check it, and rank the columns.",
        epilog="Limits: 2 GB, 10,000 columns, 200 million cells and 200 classes. The file is never changed.",
        allow_abbrev=False,  # or a new flag could break a command that works today
    )
    _add_study_options(report)
    _add_decision_options(report)
    _add_reading_options(report)
    for command in (parser, report):
        command.add_argument("--version", action="version", version=f"learnq {learnq.__version__}")
    return parser


def _add_study_options(report: argparse.ArgumentParser) -> None:
    add = report.add_argument
    add("file", nargs="?", metavar="FILE", help="a CSV, TSV, Excel or Parquet file")
    add("--target", metavar="COLUMN", help="the label: a column of classes, or an amount")
    add("--example", action="store_true", help="study an artificial table of subscribers, and no file")
    names: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "COLUMN"}
    add("--drop", **names, help="columns to leave out")
    add("--categorical", **names, help="numbers that are codes")
    add("--known", **names, help="columns that are known before the label is, and so are no leak")
    add("--groups", metavar="COLUMN", help="keep rows that share this column's value in the same fold")
    add("--time", metavar="COLUMN", help="when each row was recorded: train on the past, test on later rows")
    add("--independent", action="store_true", help="look for no groups or time order but those named")
    add("--task", choices=["classification", "regression"], help="take the label as classes, or as an amount")
    add("--counts", metavar="COLUMN", help="how many cases each row stands for")
    add("--weights", metavar="COLUMN", help="sampling weights: how much of the population each row is")
    add("--seed", type=int, default=0, help="for the folds and any sampling (default: 0)")
    add("--html", metavar="OUT", help="also write a self-contained web page")
    add("--predictions", metavar="OUT", help="also write the held-out predictions as CSV, by row number")
    add("--bands", action="store_true", help="also print five bands of risk, and what happened in each")
    add("--json", action="store_true", help="print JSON in place of the summary")


def _add_decision_options(report: argparse.ArgumentParser) -> None:
    add = report.add_argument_group("from Q to a decision").add_argument
    add("--positive", metavar="CLASS", help="the class to act on (default: the rarest, but --costs needs it)")
    add("--costs", nargs=2, type=float, metavar=("FALSE_ALARM", "MISS"), help="what each mistake costs")
    add("--running-cost", type=float, default=0.0, metavar="COST", help="of a new model, for each case")
    add("--by", metavar="COLUMN", help="also give Q and the error rates within each value of this column")
    add("--compare", metavar="COLUMN", help="the predictions of a model in use, for the others to beat")


def _add_reading_options(report: argparse.ArgumentParser) -> None:
    add = report.add_argument_group("reading the file (needed only where it is ambiguous)").add_argument
    add("--sheet", help="a workbook's sheet, by name or by number from 1")
    add("--header", action=argparse.BooleanOptionalAction, help="without one, columns are named 1, 2, ...")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--dayfirst", action="store_true", default=None, help="01/02/2024 is 1 February")
    add("--monthfirst", action="store_false", dest="dayfirst", default=None, help="01/02/2024 is 2 January")
    add("--encoding", help="of a text file, such as shift_jis")


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # an old console cannot show every letter
    try:
        with warnings.catch_warnings(action="ignore", category=learnq.LearnqWarning):  # the report has them
            _report(_parser().parse_args(arguments))
    except (ValueError, OSError) as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("The table does not fit in this computer's memory. Try a sample of its rows.")
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _fail(message: str) -> int:
    _say(f"learnq: {printable(message)}", sys.stderr)
    return BAD_INPUT


def _say(text: str, stream: TextIO) -> None:
    """A reader that has seen enough, such as `head`, must not stop the files from being written."""
    if not "−".encode(stream.encoding or "utf-8", errors="ignore"):  # an old console has no minus sign
        text = text.replace("−", "-").replace("×", "*")
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _report(options: argparse.Namespace) -> None:
    _check_options(options)
    from learnq._study.report import render, sections
    from learnq._study.study import explain, judge

    judgement = judge(_request(options))
    if not options.json:  # at once, since ranking the columns takes longer than all that went before
        _say(render.as_text(sections.opening(judgement)), sys.stdout)
    # The summary holds the warnings too, and one screen need not show them twice.
    if options.json or not (sys.stdout.isatty() and sys.stderr.isatty()):
        for warning in judgement.warnings:
            _say(f"learnq: warning: {printable(warning)}", sys.stderr)
    study = explain(judgement)
    if options.json:
        bands = {"bands": study.bands().reset_index().to_dict("records")} if options.bands else {}
        _say(json.dumps(study.to_dict() | bands, indent=2, allow_nan=False), sys.stdout)
    else:
        _say("\n" + render.as_text(sections.closing(study, options.bands)), sys.stdout)
    if options.html:
        write_whole(Path(options.html).expanduser(), study.to_html().encode())
    if options.predictions:
        _write_predictions(study, options.predictions)


def _request(options: argparse.Namespace) -> "Request":
    from learnq._study.request import Request

    table = learnq.datasets.make_subscribers() if options.example else _read(options)
    roles = ("groups", "time", "independent", "task", "counts")
    questions = ("positive", "costs", "running_cost", "by", "compare")
    settings = {name: getattr(options, name) for name in (*roles, *questions)}
    settings |= {name: _names(getattr(options, name), table) for name in ("drop", "categorical", "known")}
    settings |= {"sample_weight": options.weights, "random_state": options.seed}
    return Request(table, options.target or "outcome", **settings)


def _write_predictions(study: "learnq.Assessment", name: str) -> None:
    """The classes' names are the only text, and inside P( ) no spreadsheet takes one for a formula."""
    if study.task == "regression":
        table = study.predictions.to_frame()
    else:
        table = study.probabilities.rename(columns="P({})".format)
    table.index = table.index + 1
    text = table.to_csv(index_label="row", quoting=csv.QUOTE_NONNUMERIC)
    # Without the signature, Excel would not take the file for UTF-8.
    write_whole(Path(name).expanduser(), text.encode("utf-8-sig"))
    written = f"learnq: wrote {counted(len(table), 'held-out row')} to {printable(name)}."
    _say(f"{written} Row 1 is the first under the header, and skipped lines are not counted.", sys.stderr)


def _check_options(options: argparse.Namespace) -> None:
    """Refuse before the work, and not after it."""
    if not (options.file or options.example) and options.drop + options.categorical + options.known:
        raise ValueError("Name a file before --drop, --categorical or --known: each takes every later name.")
    if options.example == (options.file is not None):
        raise ValueError("Name a file, as in 'learnq report FILE --target COLUMN', or pass --example alone.")
    if options.file is not None and not options.target:
        raise ValueError("Say which column is the label, with --target COLUMN.")
    if not 0 <= options.seed < 2**32:
        raise ValueError(f"--seed {options.seed} cannot be used. Pass a whole number from 0 to {2**32 - 1}.")
    taken = {"the input": options.file} if options.file else {}
    for flag, name in (("--html", options.html), ("--predictions", options.predictions)):
        if name is not None:
            _check_output(flag, name, taken)
            taken[f"the file of {flag}"] = name
    if Path(options.predictions or "").suffix.lower() in NOT_CSV:
        raise ValueError(f"--predictions writes CSV, which {options.predictions!r} is not. End it in .csv.")


def _check_output(flag: str, name: str, taken: dict[str, str]) -> None:
    out = Path(name).expanduser()
    if out.is_dir() or not out.parent.is_dir():
        raise ValueError(f"Cannot write {name!r}. Give {flag} a file name in a folder that exists.")
    for role, other in ((role, Path(other).expanduser()) for role, other in taken.items()):
        if out.samefile(other) if out.exists() and other.exists() else out.resolve() == other.resolve():
            raise ValueError(f"{flag} {name!r} would overwrite {role}. Choose another name.")
    if not os.access(out if out.exists() else out.parent, os.W_OK):
        raise ValueError(f"You have no permission to write {name!r}. Give {flag} another name or folder.")


def _read(options: argparse.Namespace) -> "pd.DataFrame":
    flags = ("sheet", "header", "decimal", "dayfirst", "encoding")
    settings = {name: getattr(options, name) for name in flags}
    try:
        return learnq.read_table(options.file, categorical=options.categorical, **settings)
    except ValueError:
        if not any("," in name for name in options.categorical):
            raise
    # No column has a comma in its name after all, so `--categorical a,b` meant two columns.
    return learnq.read_table(options.file, categorical=_names(options.categorical, ()), **settings)


def _names(typed: list[str], columns: Container) -> list[str]:
    """Allow `--drop a,b` as well as `--drop a b`, unless a column really is named "a,b"."""
    lists = ([name] if name in columns else name.split(",") for name in typed)
    return [part.strip() for parts in lists for part in parts]
