"""Choosing the terms: single columns and linear terms, corrections and directions, and the joint kernel.

Every step is judged on leave-one-out losses within the training rows. The best of m useless terms
gains about ln m nats by chance, so a term's penalty rises with the number tried.
"""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from learnq._kernel_bayes.binned import BinnedTerm, binned_candidate
from learnq._kernel_bayes.direction import Direction
from learnq._kernel_bayes.joint import JointTerm, joint_candidate
from learnq._kernel_bayes.linear import LinearTerm, linear_candidate, linear_candidates
from learnq._kernel_bayes.model import TEMPERATURE, Model, average, averaging_weights
from learnq._kernel_bayes.pool import Pool
from learnq._kernel_bayes.pursuit import Pursuit
from learnq._kernel_bayes.sample import Candidate, Sample
from learnq._kernel_bayes.screen import COARSE_BINS, MOST_ROWS, Screen
from learnq._kernel_bayes.words import words_candidate

# These four are in nats.
WEIGHT_PENALTY = 1.0  # what fitting one weight to noise saves, and a little more
CORRECTION_PENALTY = 1.0  # more for each of its columns, since every round is another set of comparisons
SEARCH_PENALTY = 2.0  # paid once where there are several columns, and so several kinds of term to try
MARGIN = 2.5  # a gain this far above its penalty is hardly chance; one this far below it is not tried

ROUNDS, MOST_DIRECTIONS = 5, 3  # few tables use them all
# A correction's work grows with the classes, and the joint kernel's hardly does. From this many classes the
# joint kernel goes first, which leaves little to correct.
MANY_CLASSES = 6
SMALL_LOSS, LARGE_LOSS = 0.01, 0.05  # of Q: see `Search.without`
MOST_COLUMNS, MOST_PAIRED_COLUMNS = 100, 300  # these keep each step to seconds
ARITHMETIC = 3e10  # multiplications allowed for one step whose cost is the square of the columns


class Search:
    """Finds the `model` for a sample, and can then refit it without some of the columns."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.empty = sample, Pool.empty(sample)
        self._direction_gains: dict[int, float] = {}
        self._joint_is_early = len(sample.one_hot) >= MANY_CLASSES
        varied = [j for j, axis in enumerate(sample.axes) if np.count_nonzero(axis.counts) > 1]
        self.singles = {j: binned_candidate(sample, (j,)) for j in varied}
        self.alone = [*self.singles.values(), *(words_candidate(sample, j) for j in sample.features.texts)]
        self.is_limited = len(self.alone) > MOST_COLUMNS  # whether some step passes over columns or terms
        self.tried = self._search(varied, self.alone)
        self.model = self._averaged(self.tried, varied)

    @property
    def main_directions(self) -> list[Direction]:
        """The directions that each add at least 0.01 to Q, if together they beat the pairs by as much."""
        least = SMALL_LOSS * self.empty.loss
        jointless = [model for model in self.tried if all(c.term.kind != "joint" for c in model.chosen)]
        before_joint = self.tried if self._joint_is_early else jointless
        plain = _best([model for model in before_joint if not model.directions])
        if _best(before_joint).penalised_gain < plain.penalised_gain + least:
            return []
        return [one for j, one in self.model.directions.items() if self._direction_gains[j] > least]

    def without(self, dropped: set[int]) -> Model:
        """The model refitted without these columns, from its other terms.

        More searching can win back no more than that loses. So after a small loss there is none, after a
        moderate one the search for corrections and directions goes on, and after a large one it starts again.
        """
        dropped = dropped | {j for j, one in self.sample.directions.items() if dropped & set(one.columns)}
        if not any(dropped.intersection(c.term.columns) for model in self.tried for c in model.chosen):
            return self.model
        columns = [j for j in self.singles if j not in dropped]
        refitted = cache(partial(self._refitted, dropped=dropped))
        shares = averaging_weights([model.penalised_gain for model in self.tried], TEMPERATURE)
        averaged = [model for model, share in zip(self.tried, shares, strict=True) if share]
        tried = [self.empty.plus([new for c in model.chosen if (new := refitted(c))]) for model in averaged]
        lost = min(model.loss for model in tried) - min(model.loss for model in self.tried)
        if lost > LARGE_LOSS * self.empty.loss:
            tried = self._search(columns, [c for c in self.alone if dropped.isdisjoint(c.term.columns)])
        elif lost > SMALL_LOSS * self.empty.loss and len(columns) > 1:
            tried += self._interactions(_best(tried), columns, SMALL_LOSS)
        return self._averaged(tried, columns)

    def _refitted(self, candidate: Candidate, dropped: set[int]) -> Candidate | None:
        """A term of many columns keeps its settings and loses a column. Any other goes with its column."""
        term, kept = candidate.term, [j for j in candidate.term.columns if j not in dropped]
        if len(kept) == len(term.columns):
            return candidate
        if isinstance(term, LinearTerm) and kept:
            return linear_candidate(self.sample, kept, term.method, term.scale, [term.regularisation])
        if isinstance(term, JointTerm) and kept:
            term = replace(term, columns=tuple(kept), tables={j: term.tables[j] for j in kept})
            return replace(candidate, term=term, left_out=term.log_ratio(self.sample.bins, self.sample))
        return None

    def _averaged(self, tried: list[Pool], columns: list[int]) -> Model:
        return average(self.empty, tried, SEARCH_PENALTY if len(columns) > 1 else 0.0)

    def _search(self, columns: list[int], alone: list[Candidate]) -> list[Pool]:
        """Every model that was tried. `alone` has the terms that use one column each."""
        singles = _promising(_penalised(alone, len(alone), WEIGHT_PENALTY))[:MOST_COLUMNS]
        by_singles = self.empty.plus(singles)
        if len(columns) < 2:
            return [self.empty, by_singles]
        linear = self._linear(columns, singles)
        by_linear = self.empty.plus(linear)
        singles_lead = by_singles.penalised_gain > by_linear.penalised_gain
        both = by_singles.plus(linear) if singles_lead else by_linear.plus(singles)
        tried = [self.empty, by_singles, by_linear, both]
        if self._joint_is_early:
            tried.append(self._with_joint(_best(tried), columns, singles))
        tried += self._interactions(_best(tried), columns)
        if not self._joint_is_early:
            tried.append(self._with_joint(_best(tried), columns, singles))
        return list(dict.fromkeys(tried))

    def _linear(self, columns: list[int], singles: list[Candidate]) -> list[Candidate]:
        n_rows = len(self.sample.codes)
        width = sum(self.sample.axes[j].coordinates("rank").shape[1] for j in columns)
        if n_rows * width * min(n_rows, width) > ARITHMETIC:
            columns = _columns_of(singles)  # not the best-looking columns, whose sampling errors would add up
            self.is_limited = True
        found = linear_candidates(self.sample, columns) if len(columns) > 1 else []
        self.is_limited |= not all(found)
        return [candidate for candidate in found if candidate and candidate.gain > WEIGHT_PENALTY]

    def _interactions(self, base: Pool, columns: list[int], least_q: float = 0) -> list[Pool]:
        """Pairs and directions can each mimic the other, so both start from the same model."""
        best_first = sorted(columns, key=lambda j: -self.singles[j].gain)
        n_classes, n_rows = self.sample.one_hot.shape
        most_bins = np.sqrt(ARITHMETIC / (min(n_rows, MOST_ROWS) * n_classes))
        most = int(np.clip(most_bins / (COARSE_BINS + 1), 2, MOST_PAIRED_COLUMNS))
        self.is_limited |= len(columns) > most
        tried = [base, *self._corrected(base, best_first[:most])]
        if slanted := self._along_directions(base, best_first, least_q):
            along = [c for c in _best(slanted).chosen if c not in base.chosen]
            tried += slanted if _best(tried) is base else [*slanted, _best(tried).plus(along)]
            if directions := _best(tried).directions:
                tried += self._corrected(_best(tried), directions + best_first[:most])
        return tried

    def _corrected(self, model: Pool, columns: list[int]) -> list[Pool]:
        """The model after each round of corrections, for as long as they help."""
        screen = Screen(self.sample, columns)
        rounds = [model]
        for _ in range(ROUNDS):
            rounds.append(rounds[-1].plus(self._corrections(rounds[-1].expected, screen)))
            if rounds[-1].penalised_gain <= rounds[-2].penalised_gain:
                break
        return rounds[1:]

    def _corrections(self, expected: np.ndarray, screen: Screen) -> list[Candidate]:
        """Terms for the places where the classes' counts differ from those expected."""
        found = []
        for size, (views, n_possible) in enumerate(screen.families(expected), start=1):
            candidates = [binned_candidate(self.sample, view, expected) for view in views]
            found += _penalised(candidates, n_possible, WEIGHT_PENALTY + CORRECTION_PENALTY * size)
        ranked = _promising(sorted(found, key=lambda c: c.penalty - c.gain))
        return [c for c in ranked if c.gain > ranked[0].gain / 10]  # the weak ones can wait a round

    def _along_directions(self, model: Pool, columns: list[int], least_q: float) -> list[Pool]:
        """The model after each new direction, for as long as they help."""
        numbers = [j for j in columns if j in self.sample.numbers][:MOST_COLUMNS]
        pursuits = [Pursuit(self.sample, numbers, in_logs) for in_logs in (False, True)]
        steps = [model]
        for _ in range(MOST_DIRECTIONS):
            found = [best for pursuit in pursuits if (best := pursuit.best(steps[-1].expected, least_q))]
            _, direction = max(found, key=lambda best: best[0], default=(0, None))
            if not direction or direction in (self.sample.directions[j] for j in steps[-1].directions):
                break
            column = self.sample.add_direction(direction)
            larger = self._with_column(steps[-1], column)
            self._direction_gains[column] = larger.penalised_gain - steps[-1].penalised_gain
            if self._direction_gains[column] <= 0:
                break
            steps.append(larger)
        return steps[1:]

    def _with_column(self, model: Pool, column: int) -> Pool:
        """A kernel estimate on a new column can correct the model's terms, or take their place."""
        penalty = WEIGHT_PENALTY + CORRECTION_PENALTY
        alone = replace(binned_candidate(self.sample, (column,)), penalty=penalty)
        correction = replace(binned_candidate(self.sample, (column,), model.expected), penalty=penalty)
        return _best([self.empty.plus([alone]), model.plus([alone, correction])])

    def _with_joint(self, model: Pool, columns: list[int], singles: list) -> Pool:
        if len(columns) > MOST_COLUMNS:
            columns = [j for j in _columns_of(model.chosen + singles) if j in self.singles][:MOST_COLUMNS]
        found = joint_candidate(self.sample, columns, model.scores) if len(columns) > 1 else None
        return model.plus([found] if found else [])


def _best(models: list[Pool]) -> Pool:
    return max(models, key=lambda model: model.penalised_gain)


def _columns_of(candidates: list[Candidate]) -> list[int]:
    views = [c.term.columns for c in candidates if isinstance(c.term, BinnedTerm)]
    return list(dict.fromkeys(j for view in views for j in view))


def _penalised(candidates: list[Candidate], n_possible: int, least: float) -> list[Candidate]:
    """Best first. The k-th best of m useless terms gains about ln(m / k), which adds to its penalty."""
    ranked = sorted(candidates, key=lambda candidate: -candidate.gain)
    return [replace(c, penalty=least + np.log(max(n_possible / k, 1))) for k, c in enumerate(ranked, start=1)]


def _promising(ranked: list[Candidate]) -> list[Candidate]:
    """All down to the last that clearly exceeds its penalty. If none does, the best is still tried."""
    last = max((k for k, c in enumerate(ranked, start=1) if c.gain > c.penalty + MARGIN), default=0)
    return ranked[:last] or [c for c in ranked[:1] if c.gain > max(c.penalty - MARGIN, 0)]
