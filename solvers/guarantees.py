"""What convex optimisation promises about f(best point so far) − f* after each iteration."""

import numpy as np

from solvers.arrays import Array
from solvers.driver import Plan
from solvers.objective import Objective
from solvers.result import Result, Trace
from solvers.steps import SHRINK


def guaranteed_gap(f: Objective, plan: Plan, trace: Trace, optimum: Array) -> Array | None:
    """The bound for iterations 1, 2, …, or None where theory gives this plan none."""
    radius_squared = float(np.sum((trace.beta[0] - optimum) ** 2))
    k: Array = np.arange(1.0, len(trace.cost))
    t = plan.first_step(f)
    if plan.batch or plan.method == "newton":
        return None
    if plan.rule == "backtracking":
        return radius_squared / (2 * _least_backtracked_step(f, plan) * k)
    if plan.method == "subgradient" or plan.rule in ("unit_length", "diminishing"):
        moves_squared = np.cumsum(np.sum(np.diff(trace.beta, axis=0) ** 2, axis=1))
        bound: Array = (radius_squared + moves_squared) / (2 * np.cumsum(trace.step[1:]))
        return bound
    if t > 1 / f.lipschitz:
        return None
    if plan.method in ("accelerated", "fista"):
        return 2 * radius_squared / (t * (k + 1) ** 2)
    return radius_squared / (2 * t * k)


def guaranteed_slope(f: Objective, plan: Plan, run: Result) -> float:
    """How long the gradient can be where gradient descent with backtracking has stalled.

    In exact arithmetic it never does, so the fall t‖g‖²/2 or the move t‖g‖ was lost in rounding.
    """
    if (plan.method, plan.rule, run.reason) != ("gradient_descent", "backtracking", "stalled"):
        return np.inf
    t, noise = _least_backtracked_step(f, plan), 1e4 * np.finfo(float).eps
    return float(
        np.sqrt(2 * noise * (1 + run.cost) / t) + noise * (1 + np.linalg.norm(run.beta)) / t
    )


def _least_backtracked_step(f: Objective, plan: Plan) -> float:
    return min(plan.first_step(f), SHRINK / f.lipschitz)
