"""Several estimates of Q, compared with one another and on fewer rows."""

from collections.abc import Collection
from functools import partial

from learnq._quotient.crossval import CrossValidation
from learnq._quotient.heldout import HeldOut, difference
from learnq._quotient.scoring import averaged, gather, hold_out, score
from learnq._study.rivals import LOGISTIC, RIDGE, TREES, rival_predictions
from learnq._study.sampling import thinned, training_rows
from learnq._support.notes import Note
from learnq._tables.amounts import CLASSIFICATION, REGRESSION
from learnq._tables.inputs import left_out

KERNELS, STACK, BOTH = "kernels", "stacking", "kernels and trees"
DEFAULT = {CLASSIFICATION: KERNELS, REGRESSION: STACK}
RIVALS = {CLASSIFICATION: (LOGISTIC, TREES), REGRESSION: (RIDGE, TREES)}
MODELS = {CLASSIFICATION: (KERNELS, LOGISTIC, TREES, BOTH), REGRESSION: (STACK, RIDGE, TREES)}
# A rival's work grows with rows x columns x classes, so it gets fewer training rows of a wider table.
RIVAL_CELLS = 2_000_000
FEWEST_RIVAL_ROWS, MOST_ROWS = 5000, 50_000
Estimates = dict[str, HeldOut]


def estimate(crossval: CrossValidation, wanted: Collection[str], known: Estimates) -> Estimates:
    """Add the wanted estimates to those already known, fitting no model twice."""
    task, found = crossval.problem.task, dict(known)
    missing = {*wanted, *((KERNELS, TREES) if BOTH in wanted else ())} - set(known)
    if DEFAULT[task] in missing:
        found[DEFAULT[task]] = score(crossval, None)
    if rivals := [name for name in RIVALS[task] if name in missing]:
        fewer = thinned(crossval, _rival_rows(crossval))
        predictions, _ = hold_out(fewer, partial(rival_predictions, fewer, rivals))
        found |= {name: gather(fewer, folds) for name, folds in zip(rivals, predictions, strict=True)}
    if BOTH in missing:
        found[BOTH] = averaged(found[KERNELS], found[TREES])
    return found


def leader(results: Estimates) -> str:
    return max(results, key=lambda name: results[name].q)


def best_estimate(crossval: CrossValidation) -> HeldOut:
    results = estimate(crossval, MODELS[crossval.problem.task], {})
    return results[leader(results)]


def rival_notes(crossval: CrossValidation, results: Estimates) -> list[Note]:
    """What the rivals left out, and whether one of them still saw more than the default estimator."""
    default, rivals = DEFAULT[crossval.problem.task], RIVALS[crossval.problem.task]
    cuts = left_out(crossval.problem)
    if training_rows(crossval) > _rival_rows(crossval):
        cuts.insert(0, f"train on a subsample of {_rival_rows(crossval):,} rows, to limit the work")
    notes = [Note(f"{' and '.join(rivals).capitalize()} {cut}.") for cut in cuts]
    rival = leader({name: results[name] for name in rivals})
    _, lead_low, _ = difference(results[rival], results[default])
    if lead_low > 0:
        notes.append(
            Note(
                f"The estimate from {rival} is clearly above that from {default} "
                f"(Q = {results[rival].q:z.3f} against {results[default].q:z.3f}). The columns are ranked "
                f"with {default}, so the ranking may miss what it found."
            )
        )
    return notes


def growth(crossval: CrossValidation, results: Estimates) -> tuple[dict[int, HeldOut], list[Note]]:
    """The best model's Q from a quarter, a half and all of the training rows."""
    name, task, notes = leader(results), crossval.problem.task, []
    most = min(training_rows(crossval), MOST_ROWS if name == DEFAULT[task] else _rival_rows(crossval))
    if most < training_rows(crossval):
        notes.append(Note(f"To limit the work, the rise of Q is followed only up to {most:,} training rows."))
        results = {rival: results[rival] for rival in RIVALS[task]}  # which had no more than that
    curve = {
        max(most // parts, 1): estimate(thinned(crossval, most, parts), [name], known)[name]
        for parts, known in [(4, {}), (2, {}), (1, results)]
    }
    return curve, notes


def _rival_rows(crossval: CrossValidation) -> int:
    problem = crossval.problem
    n_outputs = len(problem.classes) - 1 if problem.amounts is None else 1
    return min(max(RIVAL_CELLS // max(len(problem.typed) * n_outputs, 1), FEWEST_RIVAL_ROWS), MOST_ROWS)
