"""The sections that a manager needs, in their order: the decision, the money and the segments."""

from functools import partial

import pandas as pd

from learnq._study.costs import cheapest_alternative, money
from learnq._study.findings import Judgement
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
from learnq._support.notes import listed, significant, texts


def opening(study: Judgement) -> list[Section]:
    low, high = study.interval
    figure = f"Q = {study.q:z.3f} (95% interval {low:.3f} to {high:.3f}), p = {study.pvalue:.3f}"
    warnings = [
        text for text in study.warnings if text not in texts(study.choice.notes) and text not in study.reason
    ]
    sections = [
        Section(f"Decision: {study.decision}", [study.reason], "lead"),
        Section(
            f"{study.verdict.capitalize()}: {figure}", [study.explanation, *texts(study.choice.notes)], "lead"
        ),
        Section("Warnings", [*warnings], "warning"),
        _money(study),
        _comparison(study),
        _segments(study),
    ]
    return [section for section in sections if section and section.parts]


def _money(study: Judgement) -> Section | None:
    if (table := study.costs) is None or (costs := study.request.costs) is None:
        return None
    name, other = cheapest_alternative(table)
    terms = (
        f"The aim is to treat, or act on, the cases with {positive(study)}. A false alarm costs "
        f"{costs.false_alarm:,.10g} and a miss {costs.miss:,.10g}, so it pays to treat a case whose "
        f"probability is {percent(costs.threshold)} or more. Compared with {name}, that saves "
        f"{money(other['extra'])} a case."
    )
    columns = {
        "treated": cells(table["treated"], percent),
        "cost a case": cells(table["cost"], money),
        "95% interval": spans(table, "cost", money),
    }
    draw = partial(figures.costs, study.choice.heldout, study.positive or 0, costs, table)
    curve = Figure(draw, "The cost for each case, by threshold and by policy.")
    return Section("What would a model save?", [terms, Table.of("Policy", columns), curve])


def _comparison(study: Judgement) -> Section | None:
    if (found := study.comparison) is None:
        return None
    answer = {"better": "Yes.", "worse": "No.", "unclear": "Not clearly."}[found["verdict"]]
    read = "once recalibrated" if found["read"] == "recalibrated" else f"read {found['read']}"
    if found["read"] == "recalibrated" and found["q_as_given"] is not None:
        read += f", but only {found['q_as_given']:z.3f} as it stands"
    sentence = (
        f"{answer} The Q of {found['column']!r} is {found['q']:z.3f}, {read}. The new model's lead is "
        f"{found['lead']:+z.3f} (95% interval {found['lead_low']:+z.3f} to {found['lead_high']:+z.3f}). "
        "If the model in use was trained on these rows, its Q here is too high."
    )
    return Section("Can the columns beat the model in use?", [sentence])


def _segments(study: Judgement) -> Section | None:
    if (table := study.segments) is None or study.request.by is None:
        return None
    size = {unit(study): cells(table["rows"], "{:,}".format)}
    quality = {**size, "holds": table["holds"], "Q": cells(table["q"]), "95% interval": spans(table, "q")}
    if study.positive is None:
        errors = {name: cells(table[name.lower()], significant) for name in ("mean", "RMSE", "bias")}
        key = "RMSE is the root mean squared error. A positive bias means that the predictions are too high."
    else:
        rates = {
            "positive": "positive",
            "flagged": "flagged",
            "FPR": "false_positive_rate",
            "FNR": "false_negative_rate",
        }
        errors, key = (
            {heading: cells(table[name], percent) for heading, name in rates.items()},
            _misses(table["false_negative_rate"].dropna(), study),
        )
    parts: list[Part] = [
        _where_it_holds(table["holds"]),
        Table.of("Segment", quality),
        key,
        Table.of("Segment", errors),
    ]
    return Section(f"Does it hold for each {str(study.request.by.name)!r}?", parts)


def _where_it_holds(holds: pd.Series) -> str:
    failed, unclear = (holds.index[holds == word] for word in ("no", "unclear"))
    sentences = ["No." if len(failed) else "Not clearly." if len(unclear) else "Yes."]
    if len(failed):
        sentences.append(
            f"In {listed(failed, MOST_NAMED)} the model does no better than the segment's own average."
        )
    if len(unclear):
        sentences.append(f"In {listed(unclear, MOST_NAMED)} its gain could be chance.")
    return " ".join([*sentences, "Each Q is against the segment's own baseline."])


def _misses(missed: pd.Series, study: Judgement) -> str:
    rule = "that is its likeliest class" if study.threshold is None else "it reaches the threshold"
    return (
        f"A case is positive if {positive(study)}, and flagged if {rule}. The share of "
        f"positive cases that are missed, or false negative rate (FNR), runs from {percent(missed.min())} "
        f"in {missed.idxmin()!r} to {percent(missed.max())} in {missed.idxmax()!r}. The false positive "
        "rate (FPR) is the share of the other cases that are flagged."
    )
