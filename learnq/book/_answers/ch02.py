"""Answer keys for chapter 2."""

from collections.abc import Sequence

from learnq.book._keys import Function, Value
from learnq.book._precision import Decimals


def _cheapest(
    labels: Sequence[int], scores: Sequence[float], thresholds: Sequence[float], miss_cost: float
) -> float:
    def cost(threshold: float) -> float:
        rows = zip(labels, scores, strict=True)
        return sum(miss_cost if label else 1 for label, score in rows if (score >= threshold) != label)

    return min(thresholds, key=cost)


def _equal_costs(
    labels: Sequence[int], scores: Sequence[float], thresholds: Sequence[float], miss_cost: float
) -> float:
    return _cheapest(labels, scores, thresholds, 1)


def _swapped_costs(
    labels: Sequence[int], scores: Sequence[float], thresholds: Sequence[float], miss_cost: float
) -> float:
    return _cheapest(labels, scores, thresholds, 1 / miss_cost)


def _strictly_above(
    labels: Sequence[int], scores: Sequence[float], thresholds: Sequence[float], miss_cost: float
) -> float:
    return _cheapest(labels, [score - 1e-9 for score in scores], thresholds, miss_cost)


def _camera(accuracy: float, dummy: float, balanced: float) -> dict[str, float]:
    return {"accuracy": accuracy, "dummy accuracy": dummy, "balanced accuracy": balanced}


_LABELS = [0, 1, 0, 0, 1, 1, 0, 1]
_SCORES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.9]

KEYS = {
    "2.1": Value(
        _camera(0.894, 0.96, 0.825),
        "Fill in the confusion matrix first. How many sound boards are there, and how many are passed?",
        [
            (
                _camera(0.894, 0.5, 0.825),
                "The dummy does not toss a coin: it always names the largest class.",
            ),
            (
                _camera(0.894, 0.96, 0.425),
                "You averaged in the false positive rate. The accuracy on sound boards is 1 minus that.",
            ),
        ],
        parts=["Camera's accuracy", "Dummy's accuracy", "Camera's balanced accuracy"],
        precision=Decimals(3),
    ),
    "2.2": Value(
        17 / 24,
        "Compare each wet day's forecast with each dry day's, and use equation 2.3.",
        [
            (8 / 12, "One pair is a tie, and a tie counts half."),
            (9 / 12, "One pair is a tie, and a tie counts only half."),
            (
                7 / 24,
                "You have the classes the wrong way round. A win is a wet day with the higher forecast.",
            ),
            (13 / 24, "That is the AUC of hard labels. Compare the forecasts themselves, with no threshold."),
        ],
        precision=Decimals(3),
    ),
    "2.3": Function(
        _cheapest,
        [
            (_LABELS, _SCORES, [0.2, 0.5, 0.8], 5),
            (_LABELS, _SCORES, [0.2, 0.5, 0.8], 0.25),
            (_LABELS, _SCORES, [0.65, 0.45, 0.05], 2),
            ([1, 0, 1, 0, 0], [0.6, 0.3, 0.8, 0.1, 0.4], [0.3, 0.6, 0.9], 3),
        ],
        "At each threshold, count the false positives and the false negatives. Return the threshold itself.",
        [
            (_equal_costs, "You have given both mistakes the same cost. Use miss_cost."),
            (_swapped_costs, "The costs are swapped: miss_cost is for a positive row that is not flagged."),
            (_strictly_above, "A score equal to the threshold should be flagged too."),
        ],
    ),
    "2.4": Value(
        0.7203,
        "Fit on the 300 loans, then give roc_auc_score the probability of class 1 for each unseen loan.",
        [
            (0.7786, "That is the AUC on the training rows. Use rows that the model has not seen."),
            (0.5197, "That is the AUC of hard labels, which is only balanced accuracy. Use predict_proba."),
            (0.9420, "That is the accuracy, which is what a model's score method returns. Find the AUC."),
            (0.2797, "You have the probability of a good loan. Take column 1 of predict_proba."),
        ],
        precision=Decimals(3),
    ),
    "2.6": Value(
        0.04,
        "Write the average cost of leaving a wheel, and of inspecting it, in terms of its probability of a "
        "crack. Find where the two are equal.",
        [
            (0.5, "One half is right only when the two mistakes cost the same."),
            (0.96, "The costs are swapped. A missed crack is the dearer mistake, so the threshold is low."),
            (200 / 4800, "An inspection is wasted only if the wheel is sound. Allow for that probability."),
        ],
        precision=Decimals(3),
    ),
}
