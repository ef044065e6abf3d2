"""What the report says, in a manager's order: decision, money, segments, columns, and the models last."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from learnq._study.findings import Findings, Judgement
from learnq._study.metrics import bands, cheapest_alternative
from learnq._study.report.render import Section, Table
from learnq._study.verdict import NO_SIGNAL, TOO_FEW_ROWS
from learnq._support.notes import counted, first_few, listed, significant, texts
from learnq._tables.labels import class_shares

MOST_NAMED = 10  # classes or segments, in one sentence
TRENDS = {"rising": "Q is still rising", "level": "Q is no longer rising", "unclear": "Q may still be rising"}
Format = Callable[[Any], str]


def opening(study: Judgement) -> Iterator[Section]:
    """All that can be said before the columns are ranked."""
    yield Section(f"Decision: {study.decision}", [study.reason], "lead")
    (low, high), on_folds = study.interval, texts(study.choice.notes)
    figures = f"Q = {study.q:z.3f} (95% interval {low:.3f} to {high:.3f}), p = {study.pvalue:.3f}"
    yield Section(f"{study.verdict.capitalize()}: {figures}", [study.explanation, *on_folds], "lead")
    if warnings := [text for text in study.warnings if text not in study.reason]:
        yield Section("Warnings", warnings, "warning")
    if study.costs is not None:
        yield Section("What would a model save?", _money(study, study.costs))
    if study.comparison is not None:
        yield Section("Can the columns beat the model in use?", [_comparison(study.comparison)])
    if study.segments is not None and study.request.by is not None:
        parts = [*_where_it_holds(study, study.segments), *_errors_by_segment(study, study.segments)]
        yield Section(f"Does it hold for each {str(study.request.by.name)!r}?", parts)


def closing(study: Findings, with_bands: bool) -> Iterator[Section]:
    if study.outcomes:
        yield Section("Which way do the leading columns act?", list(_outcomes(study)))
    yield Section("Which columns matter?", list(_columns(study)))
    for column, by_class in study.telling_words.items():
        lines = [f"{name}: {', '.join(words)}" for name, words in by_class.items() if words]
        yield Section(f"The most telling words of {str(column)!r}", lines or ["None stands out from chance."])
    has_signal = study.verdict not in (NO_SIGNAL, TOO_FEW_ROWS)
    metrics = _metrics(study) if has_signal else "Nothing that chance could not explain."
    yield Section("What would a model buy?", [metrics, *(_bands(study) if with_bands else [])])
    yield Section("The models", [*_models(study), _trend(study)] if has_signal else _models(study))
    given = (*study.warnings, *texts(study.choice.notes))
    notes = [f"Note: {note}" for note in study.notes if note not in given]
    yield Section("The table", [f"{_size(study)} {_label(study)}", *notes])


def _money(study: Judgement, table: pd.DataFrame) -> list:
    (name, other), costs = cheapest_alternative(table), study.request.costs
    terms = (
        f"The aim is to treat, or act on, the cases with {_positive(study)}. A false alarm costs "
        f"{costs.false_alarm:,.10g} and a miss {costs.miss:,.10g}, so it pays to treat a case whose "
        f"probability is {percent(costs.threshold)} or more. Compared with {name}, that saves "
        f"{significant(other['extra'])} a case."
    )
    cost = {"cost a case": _cells(table["cost"], significant)} | _interval(table, "cost", significant)
    return [terms, Table("Policy", {"treated": _cells(table["treated"], percent)} | cost, table["cost"])]


def _comparison(found: dict[str, Any]) -> str:
    answer = {"better": "Yes.", "worse": "No.", "unclear": "Not clearly."}[found["verdict"]]
    read = "once recalibrated" if found["read"] == "recalibrated" else f"read {found['read']}"
    if found["read"] == "recalibrated" and found["q_as_given"] is not None:
        read += f", but only {found['q_as_given']:z.3f} as it stands"
    return (
        f"{answer} The Q of {found['column']!r} is {found['q']:z.3f}, {read}. The new model's lead is "
        f"{found['lead']:+z.3f} (95% interval {found['lead_low']:+z.3f} to {found['lead_high']:+z.3f}). "
        "If the model in use was trained on these rows, its Q here is too high."
    )


def _where_it_holds(study: Judgement, table: pd.DataFrame) -> list:
    failed, unclear = (table.index[table["holds"] == word] for word in ("no", "unclear"))
    text = "No." if len(failed) else "Not clearly." if len(unclear) else "Yes."
    if len(failed):
        text += f" In {listed(failed, MOST_NAMED)} the model does no better than the segment's own average."
    if len(unclear):
        text += f" In {listed(unclear, MOST_NAMED)} its gain could be chance."
    columns = _sizes(study, table) | {"holds": table["holds"], "Q": _cells(table["q"])}
    shown = Table("Segment", columns | _interval(table, "q"), table["q"].fillna(0))
    return [f"{text} Each Q is against the segment's own baseline.", shown]


def _errors_by_segment(study: Judgement, table: pd.DataFrame) -> list:
    if study.positive is None:
        text = "RMSE is the root mean squared error. A positive bias means that the predictions are too high."
        columns = {name: _cells(table[name.lower()], significant) for name in ("mean", "RMSE", "bias")}
        return [text, Table("Segment", columns)]
    rates = table.rename(columns={"false_positive_rate": "FPR", "false_negative_rate": "FNR"})
    missed = rates["FNR"].dropna()
    rule = "that is its likeliest class" if study.threshold is None else "it reaches the threshold"
    text = (
        f"A case is positive if {_positive(study)}, and flagged if {rule}. The share of "
        f"positive cases that are missed, or false negative rate (FNR), runs from {percent(missed.min())} "
        f"in {missed.idxmin()!r} to {percent(missed.max())} in {missed.idxmax()!r}. The false positive "
        "rate (FPR) is the share of the other cases that are flagged."
    )
    columns = {name: _cells(rates[name], percent) for name in ("positive", "flagged", "FPR", "FNR")}
    return [text, Table("Segment", columns)]


def _outcomes(study: Findings) -> Iterator[Table]:
    heading, write = ("mean", significant) if study.positive is None else (_positive(study), percent)
    for name, table in study.outcomes.items():
        columns = _sizes(study, table) | {heading: _cells(table["outcome"], write)}
        yield Table(str(name), columns, table["outcome"])


def _columns(study: Findings) -> Iterator[str | Table]:
    table, kinds = study.importance, dict(study.columns["kind"].items())
    columns = {"kind": pd.Series([kinds[name] for name in table.index], table.index)}
    columns |= {"Q alone": _cells(table["q_alone"]), "lost without it": _cells(table["q_unique"])}
    yield Table("Column", columns | _interval(table, "q_unique"), table[["q_alone", "q_unique"]].max(axis=1))
    source = f"These figures come from {study.models.index[0]}."
    yield f"A column that is high alone, yet little missed, repeats what others say. {source}"
    if unranked := [f"{name} ({kind})" for name, kind in kinds.items() if name not in table.index]:
        yield f"Not ranked: {first_few(unranked, 4 * MOST_NAMED)}."
    if study.directions:
        yield f"Combinations that predict, and may help another model: {'; '.join(study.directions)}."


def _metrics(study: Findings) -> str:
    if study.positive is None:
        return (
            f"Its typical (root mean squared) error is {significant(study.rmse)}, against "
            f"{significant(study.baseline_rmse)} for always predicting the mean. Its mean absolute error is "
            f"{significant(study.mae)}, against {significant(study.baseline_mae)}."
        )
    baseline = study.choice.heldout.baseline
    share = baseline.mean(baseline.codes == study.positive)
    averaged = ", averaged over the classes" if len(study.classes) > 2 else ""
    return (
        f"Of the tenth of cases likeliest to have {_positive(study)}, {percent(study.lift * share)} do, "
        f"against {percent(share)} of all: a lift of {study.lift:.1f}. Accuracy is {study.accuracy:.1%}, "
        f"against {study.baseline_accuracy:.1%} with no columns. AUC is {study.auc:.3f}{averaged}."
    )


def _bands(study: Findings) -> list:
    table = bands(study.choice.heldout, study.positive)
    write = significant if study.positive is None else percent
    columns = {name.replace("_", " "): _cells(table[name], write) for name in table.columns.drop("rows")}
    text = "Five bands of cases, by their prediction. It is calibrated where it agrees with the outcome."
    return [text, Table("Band", _sizes(study, table) | columns, table["observed"])]


def _models(study: Findings) -> list:
    text = "Q is the held-out R-squared. Stacking mixes ridge and kernel ridge regression, splines and trees."
    if study.positive is not None:
        text = f"Q is the share of the baseline loss, {study.choice.heldout.baseline_loss:.3f} nats, "
        text += "that a model removes. Kernels pools kernel estimates with two linear models."
    text += " Each interval here is for what that model earns, and the headline's is for the true Q."
    table = Table("Model", {"Q": _cells(study.models["q"])} | _interval(study.models, "q"), study.models["q"])
    return [table, f"{text} The headline's figures come from {study.best_model}."]


def _trend(study: Findings) -> str:
    (few, before), (many, after) = study.growth["q"].items()
    figures = f"{before:z.3f} from {few:,} training {study.choice.crossval.problem.unit}, {after:z.3f}"
    return f"{TRENDS[study.trend]}: {figures} from {many:,}."


def _size(study: Findings) -> str:
    problem = study.choice.crossval.problem
    cases = "" if problem.counts is None else f"{study.cases:,} cases in "
    rows = counted(study.rows, "row") + (f" ({study.rows_dropped:,} dropped)" if study.rows_dropped else "")
    weighted = "" if problem.weights is None else ", weighted to the population"
    return f"{cases}{rows} and {counted(len(study.columns), 'column')}{weighted}."


def _label(study: Findings) -> str:
    problem, label = study.choice.crossval.problem, f"The label {str(study.label)!r}"
    if (amounts := problem.amounts) is not None:
        return f"{label} is an amount from {significant(amounts.min())} to {significant(amounts.max())}."
    shares = pd.Series(class_shares(problem.codes, problem.mass), problem.classes)
    classes = [f"{name} ({percent(share)})" for name, share in shares.nlargest(len(shares)).items()]
    return f"{label}: {first_few(classes, MOST_NAMED)}."


def _positive(study: Judgement) -> str:
    """With the label's name, since a class such as True says little alone."""
    return f"{study.choice.crossval.problem.label_name} = {study.lift_class}"


def _cells(values: pd.Series, write: Format = "{:z.3f}".format) -> pd.Series:
    return values.map(lambda value: "-" if pd.isna(value) else write(value))


def _sizes(study: Judgement, table: pd.DataFrame) -> dict[str, pd.Series]:
    return {study.choice.crossval.problem.unit: _cells(table["rows"], "{:,}".format)}


def _interval(table: pd.DataFrame, name: str, write: Format = "{:z.3f}".format) -> dict[str, pd.Series]:
    spans = _cells(table[f"{name}_low"], write) + " to " + _cells(table[f"{name}_high"], write)
    return {"95% interval": spans.replace("- to -", "-")}


def percent(share: float) -> str:
    """A rare class needs more decimals, or it would seem not to be there."""
    return f"{share:.1%}" if share >= 0.001 or share == 0 else f"{100 * share:.1g}%"
