"""Newton's method, with an optional lower bound on each parameter.

A pool's terms overlap, so SciPy's L-BFGS-B, which sees only the gradient, needs several times the steps and
can stop short. Its methods that use the Hessian either take no bounds or are slow on such small problems.
"""

from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np
from scipy.optimize import nnls

MOST_STEPS, MOST_HALVINGS = 50, 15
TOLERANCE = 0.1  # nats. After a step that predicts a smaller saving, the next would save almost nothing
LEAST_EIGENVALUE = 0.001  # or a flat direction, as between two copies of a term, would get an endless step


class Iterate(Protocol):
    """The loss and its derivatives at one value of the parameters."""

    parameters: np.ndarray
    loss: float

    def gradient_and_hessian(self) -> tuple[np.ndarray, np.ndarray]: ...


T = TypeVar("T", bound=Iterate)
Evaluate = Callable[[np.ndarray], T]


def minimise(
    evaluate: Evaluate[T], start: np.ndarray, bounds: np.ndarray | None = None, least_saving: float = 0.0
) -> T:
    """Take Newton steps until the loss stops falling, halving a step that overshoots.

    `bounds` is an array of each parameter's lowest value. Without it, the Hessian must be positive definite.
    A loss with corners keeps promising more than a step saves, so for such a loss give the `least_saving`
    that is worth another step.
    """
    best = evaluate(start)
    for _ in range(MOST_STEPS):
        gradient, hessian = best.gradient_and_hessian()
        if bounds is None:
            step = np.linalg.solve(hessian, -gradient)
        else:
            step = newton_step(gradient, hessian, bounds - best.parameters)
        for halvings in range(MOST_HALVINGS):
            proposal = evaluate(best.parameters + step / 2**halvings)
            if proposal.loss <= best.loss:
                break
        else:
            return best  # rounding hides whatever is left to save
        saved, best = best.loss - proposal.loss, proposal
        if -gradient @ step / 2 < TOLERANCE or saved < least_saving:
            break
    return best


def newton_step(gradient: np.ndarray, hessian: np.ndarray, least: np.ndarray) -> np.ndarray:
    """The step, no lower than `least`, that minimises the quadratic with this gradient and Hessian."""
    eigenvalues, eigenvectors = np.linalg.eigh(hessian)
    roots = np.sqrt(np.abs(eigenvalues) + LEAST_EIGENVALUE)  # made positive, so that the step lowers the loss
    # Completing the square gives a problem of non-negative least squares, in the excess over `least`.
    matrix = (eigenvectors * roots).T
    target = -gradient @ eigenvectors / roots - matrix @ least
    return least + nnls(matrix, target, maxiter=100 * len(gradient))[0]
