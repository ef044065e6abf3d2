"""The wide kernel, corrected until the counts that it expects agree with those observed.

Under a very wide kernel a correction (equation 13.2) is one more straight line, which follows the rows
that the last one got wrong. Repeated, it settles on the line of logistic regression. Unlike Fisher's,
that line heeds the rows near the border between classes, and ignores those safely far from it.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import helmert

from learnq._kernel_bayes.pool import softmax
from learnq._kernel_bayes.sample import Sample

PENALTIES = (100, 20, 4, 0.8, 0.16, 0.03)  # nats charged for half the squared slopes, tried while they help
MOST_STEPS, SETTLED = 8, 0.2  # Newton's method stops when a step saves under half this many nats
CONSTANT = 10.0  # the coordinate that carries the offset, large so that the penalty hardly touches it
ARITHMETIC = 1e8  # multiplications allowed for one step. Beyond it, Fisher's line serves alone


def refined_line(sample: Sample, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """The slopes, the offsets and the left-out log ratios, at the penalty whose left-out loss is least."""
    size = (len(sample.one_hot) - 1) * (x.shape[1] + 1)
    if (len(x) + size) * size**2 > ARITHMETIC:
        return None
    centre, best, least = x.mean(axis=0), None, np.inf
    points = np.vstack([(x - centre).T, np.full(len(x), CONSTANT)]).T
    for line, left_out in _lines(sample, points):
        loss = _loss(sample, left_out)
        if loss > least - SETTLED / 2:
            break
        if best and not sample.blocks and _is_flattered(sample, line @ points.T, left_out):
            break
        offsets = line[:, -1] * CONSTANT * (not sample.blocks) - line[:, :-1] @ centre
        best, least = (line[:, :-1], offsets[:, None], left_out.astype(np.float32)), loss
    return best


def _loss(sample: Sample, log_ratios: np.ndarray) -> float:
    return -np.vdot(sample.one_hot, np.log(softmax(np.log(sample.prior) + log_ratios)))


def _is_flattered(sample: Sample, fitted: np.ndarray, left_out: np.ndarray) -> bool:
    """One step back falls short for a row that pulls hard. Would the next term undo the line's whole gain?"""
    pull = fitted - left_out
    further = left_out - pull * np.linalg.norm(pull, axis=0) / 2**0.5
    return _loss(sample, further) > _loss(sample, 0 * fitted)


def _lines(sample: Sample, x: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each penalty, the line and each row's scores without it: one step of Newton's method back."""
    contrasts = helmert(len(sample.one_hot))  # only differences between the classes' scores matter
    line = np.zeros((len(contrasts), x.shape[1]))
    rough = x.astype(np.float32)  # twice as quick, and fine enough for the curvature

    def errors_and_spreads() -> tuple[np.ndarray, np.ndarray]:
        p = softmax(np.log(sample.prior) + contrasts.T @ (line @ x.T))
        mean = contrasts @ p
        return contrasts @ sample.one_hot - mean, (contrasts[:, None] * contrasts) @ p - mean[:, None] * mean

    errors, spreads = errors_and_spreads()
    bend = _curvature(spreads, rough)
    for penalty in PENALTIES:
        for _ in range(MOST_STEPS):
            slope = errors @ x - penalty * line
            step = np.linalg.solve(bend + penalty * np.eye(line.size), slope.ravel()).reshape(line.shape)
            line += step
            errors, spreads = errors_and_spreads()
            bend = _curvature(spreads, rough)
            if np.vdot(step, slope) < SETTLED:
                break
        curvature, scores = bend + penalty * np.eye(line.size), line @ x.T
        for block in sample.blocks:
            rest = curvature - _curvature(spreads[:, :, block], rough[block])
            back = np.linalg.solve(rest, (errors[:, block] @ x[block]).ravel()).reshape(line.shape)
            scores[:, block] = (line - back)[:, :-1] @ x[block, :-1].T  # the offset would betray the block
        if not sample.blocks:
            scores -= _own_pull(np.linalg.inv(curvature), x, errors, spreads)
        yield contrasts.T @ line, contrasts.T @ scores


def _curvature(spreads: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The loss's second derivatives in the line's numbers."""
    return np.block([[(x.T * spread) @ x for spread in row] for row in spreads.astype(x.dtype)])


def _own_pull(inverse: np.ndarray, x: np.ndarray, errors: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    """How far each row has pulled its own scores: leverage x error / (1 - spread x leverage)."""
    n, width = len(errors), x.shape[1]
    blocks = inverse.reshape(n, width, n, width).swapaxes(1, 2)
    leverage = np.einsum("abji,ji->iab", blocks @ x.T, x.T)
    rest = np.eye(n) - spreads.T @ leverage
    error = errors.T[:, :, None]
    # With two classes each row's matrix is one number, and dividing is far quicker than solving.
    return (leverage @ (error / rest if n == 1 else np.linalg.solve(rest, error)))[:, :, 0].T
