"""The sections for whoever would build the model: the columns, what a model buys, and the models last."""

from functools import partial

import numpy as np
import pandas as pd

from learnq._study.findings import Findings
from learnq._study.metrics import bands
from learnq._study.report import figures
from learnq._study.report.section import (
    MOST_NAMED,
    Figure,
    Part,
    Section,
    Table,
    cells,
    percent,
    positive,
    spans,
    unit,
)
from learnq._study.verdict import NO_SIGNAL, TOO_FEW_ROWS
from learnq._support.notes import counted, first_few, significant, texts
from learnq._tables.labels import class_shares


def closing(study: Findings, with_bands: bool) -> list[Section]:
    shown = (*study.warnings, *texts(study.choice.notes))
    sections = [
        _outcomes(study),
        _columns(study),
        *(_words(name, by_class) for name, by_class in study.telling_words.items()),
        Section("What would a model buy?", [*_metrics(study), *(_bands(study) if with_bands else [])]),
        _models(study),
        Section(
            "The table", [_table(study), *(f"Note: {note}" for note in study.notes if note not in shown)]
        ),
    ]
    return [section for section in sections if section.parts]


def _outcomes(study: Findings) -> Section:
    is_amount = study.positive is None
    heading, write = ("mean", significant) if is_amount else (positive(study), percent)
    tables: list[Part] = []
    for name, table in study.outcomes.items():
        columns = {
            unit(study): cells(table["rows"], "{:,}".format),
            heading: cells(table["outcome"], write),
        }
        tables.append(Table.of(str(name), columns, table["outcome"]))
    return Section("Which way do the leading columns act?", tables)


def _columns(study: Findings) -> Section:
    table, kinds = study.importance, dict(study.columns["kind"].items())
    columns = {
        "kind": pd.Series([kinds[name] for name in table.index], table.index),
        "Q alone": cells(table["q_alone"]),
        "lost without it": cells(table["q_unique"]),
        "95% interval": spans(table, "q_unique"),
    }
    parts: list[Part] = [
        Table.of("Column", columns, table[["q_alone", "q_unique"]].max(axis=1)),
        "A column that is high alone, yet little missed, repeats what others say. "
        f"These figures come from {study.models.index[0]}.",
    ]
    if unranked := [f"{name} ({kind})" for name, kind in kinds.items() if name not in table.index]:
        parts.append(f"Not ranked: {first_few(unranked, 4 * MOST_NAMED)}.")
    if study.directions:
        parts.append(f"Combinations that predict, and may help another model: {'; '.join(study.directions)}.")
    return Section("Which columns matter?", parts)


def _words(column: object, by_class: dict) -> Section:
    lines = [f"{name}: {', '.join(words)}" for name, words in by_class.items() if words]
    return Section(
        f"The most telling words of {str(column)!r}", [*lines] or ["No word stands out from chance."]
    )


def _metrics(study: Findings) -> list[str]:
    baseline = study.choice.heldout.baseline
    if study.verdict in (NO_SIGNAL, TOO_FEW_ROWS):
        return ["Nothing that chance could not explain."]
    if study.positive is None:
        return [
            f"Its typical (root mean squared) error is {significant(study.rmse)}, against "
            f"{significant(study.baseline_rmse)} for always predicting the mean. Its mean absolute error is "
            f"{significant(study.mae)}, against {significant(study.baseline_mae)}."
        ]
    share = baseline.mean(baseline.codes == study.positive)
    averaged = ", averaged over the classes" if len(study.classes) > 2 else ""
    return [
        f"Of the tenth of cases likeliest to have {positive(study)}, {percent(study.lift * share)} "
        f"do, against {percent(share)} of all: a lift of {study.lift:.1f}. Accuracy is "
        f"{study.accuracy:.1%}, against {study.baseline_accuracy:.1%} with no columns. "
        f"AUC is {study.auc:.3f}{averaged}."
    ]


def _bands(study: Findings) -> list[Part]:
    table = bands(study.choice.heldout, study.positive)
    write = significant if study.positive is None else percent
    columns = {name.replace("_", " "): cells(table[name], write) for name in table.columns.drop("rows")}
    text = "Five bands of cases, by their prediction. It is calibrated where it agrees with the outcome."
    size = {unit(study): cells(table["rows"], "{:,}".format)}
    figure = Figure(
        partial(figures.calibration, table), "Each band's observed outcome against its mean prediction."
    )
    return [text, Table.of("Band", size | columns), figure]


def _models(study: Findings) -> Section:
    if study.positive is None:
        text = "Q is the held-out R-squared. Stacking mixes ridge and kernel ridge regression with trees."
    else:
        text = (
            f"Q is the share of the baseline loss, {study.choice.heldout.baseline_loss:.3f} nats, that a "
            "model removes. Kernels pools kernel estimates with two linear models."
        )
    text += (
        " Each interval here is for what that model earns, and the headline's is for the true Q. "
        f"The headline's figures come from {study.best_model}."
    )
    table = Table.of("Model", {"Q": cells(study.models["q"]), "95% interval": spans(study.models, "q")})
    trend = [] if study.verdict in (NO_SIGNAL, TOO_FEW_ROWS) else [_trend(study)]
    return Section("The models", [table, text, *trend])


def _trend(study: Findings) -> str:
    (few, before), (many, after) = study.growth["q"].items()
    opening = {
        "rising": "Q is still rising",
        "level": "Q is no longer rising",
        "unclear": "Q may still be rising",
    }
    training = f"training {unit(study)}"
    return f"{opening[study.trend]}: {before:z.3f} from {few:,} {training}, {after:z.3f} from {many:,}."


def _table(study: Findings) -> str:
    problem = study.choice.crossval.problem
    dropped = f" ({study.rows_dropped:,} dropped)" if study.rows_dropped else ""
    cases = "" if problem.counts is None else f"{study.cases:,} cases in "
    weighted = "" if problem.weights is None else ", weighted to the population"
    size = (
        f"{cases}{counted(study.rows, 'row')}{dropped} and {counted(len(study.columns), 'column')}{weighted}."
    )
    if problem.amounts is not None:
        ends = f"{significant(problem.amounts.min())} to {significant(problem.amounts.max())}"
        return f"{size} The label {str(study.label)!r} is an amount from {ends}."
    shares = class_shares(problem.codes, problem.mass)
    classes = [
        f"{problem.classes[code]} ({percent(shares[code])})" for code in np.argsort(-shares, kind="stable")
    ]
    return f"{size} The label {str(study.label)!r}: {first_few(classes, MOST_NAMED)}."
