"""Step rules: each gives the t of β ← β − t g, from the first step t0 or the last one t."""

from collections.abc import Callable

import numpy as np

from solvers.arrays import Array
from solvers.methods import Step, Value

SHRINK = 0.7
SUFFICIENT = 0.5


def backtrack(f: Value, beta: Array, d: Array, drop: float, t: float) -> float:
    """Raises FloatingPointError, with the step, once that is too short to change β."""
    here = f(beta)
    while not f(beta - t * d) <= here - t * drop:  # also rejects NaN
        t *= SHRINK
        if not t * np.linalg.norm(d) > 2**-52 * (1 + np.linalg.norm(beta)):
            raise FloatingPointError(t)
    return t


def backtracking(f: Value, beta: Array, g: Array, t: float, **unused: object) -> float:
    return backtrack(f, beta, g, SUFFICIENT * g.dot(g), t)


def fixed(t0: float, **unused: object) -> float:
    return t0


def unit_length(t0: float, g: Array, **unused: object) -> float:
    return t0 / (float(np.linalg.norm(g)) or 1)


def diminishing(t0: float, k: int, **unused: object) -> float:
    return t0 / np.sqrt(k)


# Each rule's function, and its default first step for a bound L on the curvature.
STEP_RULES: dict[str, tuple[Step, Callable[[float], float]]] = {
    "backtracking": (backtracking, lambda L: 10.0),
    "fixed": (fixed, lambda L: 1 / L),
    # A move of length η‖g‖ along the unit direction −g/‖g‖ is −ηg: the fixed step.
    "proportional": (fixed, lambda L: 1 / L),
    "unit_length": (unit_length, lambda L: 0.1),
    "diminishing": (diminishing, lambda L: 2 / L),
}
