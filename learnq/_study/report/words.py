"""The sentences that the terminal and the web page share."""

import numpy as np

from learnq._study.assessment import Assessment
from learnq._study.decision import top_rows
from learnq._study.models import DEFAULT
from learnq._study.report.opening import has_signal
from learnq._study.verdict import MOST_NAMED, SMALL_STEP
from learnq._support.notes import counted, first_few, listed, significant
from learnq._tables.amounts import REGRESSION
from learnq._tables.prepare import RARE_CLASS


def decision(study: Assessment) -> list[str]:
    """What the best estimate buys, a sentence for each measure."""
    lines = _errors(study) if study.task == REGRESSION else _guesses(study)
    if has_signal(study):
        columns = listed(study._judgement.leading_columns, MOST_NAMED)
        return [*lines, f"These figures and those below include {columns}."] if columns else lines
    if cause := study._judgement.rests_on:
        return [*lines, f"These figures and those below rest on {cause} too. Expect less of new rows."]
    return [*lines, "With no clear signal, any lead in these figures may be chance."]


def _errors(study: Assessment) -> list[str]:
    mean = "the mean" if study._leading.times is None else "the past's mean"
    return [
        f"Typical error (root mean squared) {significant(study.rmse)}, against "
        f"{significant(study.baseline_rmse)} for always predicting {mean}.",
        f"Mean absolute error {significant(study.mae)}, against {significant(study.baseline_mae)}.",
    ]


def _guesses(study: Assessment) -> list[str]:
    averaged = ", averaged over the classes" if len(study.classes) > 2 else ""
    commonest = "the commonest class" if study._leading.times is None else "the past's commonest class"
    return [
        f"AUC {study.auc:.3f}{averaged}, against 0.5 by chance.",
        f"Accuracy {study.accuracy:.1%}, against {study.baseline_accuracy:.1%} for {commonest}.",
        _lift(study),
    ]


def _lift(study: Assessment) -> str:
    """With the two shares behind it, since a common class can never have a high lift."""
    scored = study._best.baseline
    is_member = scored.classes[scored.codes] == study.lift_class
    share, n_members = scored.mean(is_member), int(scored.cases[is_member].sum())
    top = "of the population" if is_weighted(study) else counted(top_rows(scored.n_cases), unit(study))
    few = f" That rests on only {counted(n_members, unit(study))} of the class."
    return (
        f"Lift {study.lift:.1f}: of the tenth likeliest to be {str(study.lift_class)!r} ({top}), "
        f"{percent(study.lift * share)} are, against {percent(share)} of all."
    ) + (few if n_members < RARE_CLASS else "")


def unit(study: Assessment) -> str:
    return "row" if study.cases == study.rows else "case"


def is_weighted(study: Assessment) -> bool:
    return study._leading.weights is not None


def percent(share: float) -> str:
    """A rare class needs more decimals, or it would seem not to be there."""
    return f"{share:.1%}" if share >= 0.001 or share == 0 else f"{100 * share:.1g}%"


def telling(by_class: dict) -> list[str]:
    """A line for each class that has words of its own."""
    lines = [f"{name}: {', '.join(words)}" for name, words in by_class.items() if words]
    return lines or ["No word stands out from chance."]


def directions_advice(study: Assessment) -> str:
    if len(study.directions) == 1:
        return "Another model may do better if it is given this as a column."
    return (
        "Another model may do better if it is given these as columns. "
        "They work together, so other formulas may describe the same pattern."
    )


def size(study: Assessment) -> str:
    dropped = f" ({study.rows_dropped:,} dropped)" if study.rows_dropped else ""
    cases = f"{study.cases:,} cases in " if unit(study) == "case" else ""
    weighted = ", weighted to the population" if is_weighted(study) else ""
    return f"{cases}{counted(study.rows, 'row')}{dropped}, {counted(len(study.columns), 'column')}{weighted}"


def label(study: Assessment, most_classes: int) -> str:
    if study.task == REGRESSION:
        scored = study._best.baseline
        low, high, mean = scored.targets.min(), scored.targets.max(), scored.mean(scored.targets)
        return f"an amount from {significant(low)} to {significant(high)}, with a mean of {significant(mean)}"
    weighted = " weighted" if is_weighted(study) else ""
    sizes = [
        f"{name} ({counted(size, unit(study))}, {percent(share)}{weighted})"
        for (name, size), share in zip(study.classes.items(), study._shares, strict=True)
    ]
    return first_few([sizes[c] for c in np.argsort(-study._shares, kind="stable")], most_classes)


def default_model(study: Assessment) -> str:
    return DEFAULT[study.task]


def losses(study: Assessment) -> str:
    if study.task == REGRESSION:
        return "Q is the held-out R-squared. Stacking mixes the other two with kernel ridge."
    losses = f"L0 = {study.quotient.baseline_loss:.3f} nats; L = {study.quotient.loss:.3f}"
    return f"{losses} for kernels, which contains logistic regression."


def trend(study: Assessment) -> str:
    """Worth saying only of a signal that holds: more rows also raise a false Q, and a negative one."""
    (few, before), (many, after) = study.growth["q"].tail(2).items()
    # Many rows can make an increase clear that is too small to matter.
    pace = " with more rows" if round(round(after, 3) - round(before, 3), 3) >= SMALL_STEP else ", but slowly"
    opening = {
        "rising": f"Q is still rising{pace}",
        "level": "Q has levelled off",
        "unclear": "It is unclear whether Q is still rising",
    }[study.trend]
    return f"{opening}: {before:z.3f} from {few:,} training {unit(study)}s, {after:z.3f} from {many:,}."
