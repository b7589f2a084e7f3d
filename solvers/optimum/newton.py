"""Proximal Newton with exact Hessians: all that a small problem needs, and a large one's net."""

from collections.abc import Callable

import numpy as np

from solvers.arrays import Array
from solvers.optimum.problem import Point, Problem
from solvers.optimum.quadratic import is_definite, model_step
from solvers.optimum.rows import row_weights

MAX_STEPS = 200
FINEST_TOL = 1e-15  # an objective holds no more digits
NEARLY_DONE = 1e-7  # a relative gap at which the Hessian still resolves a separating direction
NEARLY_DEPENDENT = 1e-10
NO_GAP = 1e-22  # only rows of vanishing weight are still moving


class DependentColumnsError(Exception):
    """The Hessian is too near singular to trust, and no penalty makes up for it."""


def keeps_dual_feasible(shifts: Array, misses: Array) -> bool:
    """Whether the probabilities that the quadratic model predicts stay near the present ones.

    They satisfy the optimality condition exactly. If they are probabilities, they are a point of
    the dual problem: an optimum exists, and the model's estimate of the gap can be believed.
    """
    return not np.count_nonzero(np.abs(shifts) > 0.5 * misses)


def newton(
    problem: Problem,
    point: Point,
    tol: float,
    is_separated: Callable[[], bool],
    check_dependence: bool,
) -> tuple[Point, bool]:
    """The last point and whether it is the optimum. `is_separated` settles the doubtful cases."""
    rows, penalty = problem.rows, problem.penalty
    exists, last_reach = not penalty.absent, np.inf
    for _ in range(MAX_STEPS):
        if not exists and problem.separates(point):
            break
        misses = point.misses()
        weights = row_weights(misses)
        hessian = problem.with_ridge(rows.gram(weights))
        if check_dependence and not is_definite(hessian, NEARLY_DEPENDENT):
            raise DependentColumnsError
        check_dependence = False
        step = model_step(hessian, point.gradient, point.beta, penalty.l1)
        descent = problem.descent(point, step)
        gap = abs(descent) / (2 * point.objective)
        if gap <= max(tol, NEARLY_DONE):
            change = rows.scores(step)
            shifts = weights * change
            if not exists:
                proven = keeps_dual_feasible(shifts, misses) and _resolved(misses, hessian)
                if not proven and is_separated():
                    break
                exists = True
            if gap <= NO_GAP or (gap <= tol and keeps_dual_feasible(shifts, misses)):
                # The step is paid for already, and it squares the error. The finest tolerance
                # also waits for rows of little weight, for as long as they keep settling.
                reach = 0.0 if tol > FINEST_TOL else float(np.abs(change).max())
                if not 1e-7 < reach < last_reach / 2:
                    return problem.advance(point, step, descent) or point, True
                last_reach = reach
        if not problem.steps and weights[0] > 0.2 and not np.count_nonzero(point.beta[1:]):
            # From no slopes, the step is a least-squares fit with R² = descent / rows. For
            # Gaussian classes that falls short by the factor 1 − R², so stretching saves a step.
            stretch = 1 / max(1 - descent / len(weights), 0.5)
            step, descent = stretch * step, stretch * descent
        if (following := problem.advance(point, step, descent)) is None:
            break
        point = following
    return point, last_reach < np.inf


def _resolved(misses: Array, hessian: Array) -> bool:
    """False if rounding could hide a direction in which only vanishing rows have curvature."""
    return misses[misses.argmin()] > 1e-10 or is_definite(hessian, NEARLY_DEPENDENT)
