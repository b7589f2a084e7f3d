"""What convex optimisation promises about f(best point so far) − f* after each iteration."""

import numpy as np

from solvers.arrays import Array
from solvers.driver import Plan
from solvers.objective import Objective
from solvers.result import Trace
from solvers.steps import SHRINK


def guaranteed_gap(f: Objective, plan: Plan, trace: Trace, optimum: Array) -> Array | None:
    """The bound for iterations 1, 2, …, or None where theory gives this plan none."""
    radius_squared = float(np.sum((trace.beta[0] - optimum) ** 2))
    k = np.arange(1.0, len(trace.cost))
    t = plan.first_step(f)
    if plan.batch or plan.method == "newton":
        return None
    if plan.rule == "backtracking":
        return radius_squared / (2 * min(t, SHRINK / f.lipschitz) * k)
    if plan.method == "subgradient" or plan.rule in ("unit_length", "diminishing"):
        moves_squared = np.cumsum(np.sum(np.diff(trace.beta, axis=0) ** 2, axis=1))
        bound: Array = (radius_squared + moves_squared) / (2 * np.cumsum(trace.step[1:]))
        return bound
    if t > 1 / f.lipschitz:
        return None
    if plan.method in ("accelerated", "fista"):
        return 2 * radius_squared / (t * (k + 1) ** 2)
    return radius_squared / (2 * t * k)
