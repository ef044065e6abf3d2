"""The two or three sentences that open the page, for a reader who must act on it and knows no statistics."""

from learnq._study.assessment import Assessment
from learnq._study.report import answers
from learnq._study.report.opening import is_in_doubt
from learnq._study.report.words import percent
from learnq._study.verdict import MOST_NAMED, Verdict
from learnq._support.notes import counted, first_few, significant
from learnq._tables.amounts import REGRESSION

_HOW_WELL = {Verdict.STRONG: "well", Verdict.MODERATE: "moderately well", Verdict.WEAK: "only a little"}


def brief(study: Assessment) -> list[str]:
    judgement, label = study._judgement, f"“{study.label}”"
    if judgement.rests_on:
        return [
            f"These columns seem to predict {label}, but the result rests on {judgement.rests_on}, "
            "so a model may do much worse on new cases.",
            "Have the study repeated as advised below before you decide anything.",
        ]
    if judgement.verdict is Verdict.NO_SIGNAL:
        return [
            f"These columns show no useful power to predict {label}, though a small effect is possible.",
            _checks(study) or "Find other information before you pay for a model.",
        ]
    if not judgement.has_signal:
        return [
            f"This table cannot tell whether its columns predict {label}.",
            "Do not give up or build a model yet: the next paragraph says what is missing.",
        ]
    # A warning may undo the whole result, so the first sentence must not promise it.
    verb = "seem to predict" if is_in_doubt(study) else "predict"
    finding = f"These columns {verb} {label} {_HOW_WELL[judgement.verdict]}."
    benefit = _benefit(study) if study.costs is None else str(answers.saving(study))
    return [finding, benefit, _checks(study) or _next_step(study)]


def _benefit(study: Assessment) -> str:
    if study.task == REGRESSION:
        return (
            f"A model's typical error is {significant(study.rmse)}, against "
            f"{significant(study.baseline_rmse)} for always guessing the average."
        )
    baseline = study._best.baseline
    share = baseline.mean(baseline.classes[baseline.codes] == study.lift_class)
    return (
        f"Among the tenth of cases that a model ranks highest, {percent(study.lift * share)} are "
        f"“{study.lift_class}”, against {percent(share)} of all cases."
    )


def _checks(study: Assessment) -> str | None:
    if columns := study._judgement.leading_columns:
        names = first_few([f"“{name}”" for name in columns], MOST_NAMED)
        return f"Much of that comes from {names}, so first check that it is known in time to be used."
    if not study.warnings:
        return None
    return f"Before you act on this, have the {counted(len(study.warnings), 'warning')} below looked into."


def _next_step(study: Assessment) -> str:
    if (compared := answers.compared(study)) is not None:
        return compared
    if study.costs is not None and not answers.saves(study):
        return "At these costs, a model is not yet worth building."
    if study._judgement.verdict is Verdict.STRONG or study.costs is not None:
        return (
            "A model looks worth building, provided that every column is known when the prediction is needed."
        )
    return "Whether that pays for a model depends on what each mistake costs, so work that out next."
