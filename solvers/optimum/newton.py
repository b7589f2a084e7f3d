"""Proximal Newton with exact Hessians: all that a small problem needs, and a large one's net."""

from collections.abc import Callable

import numpy as np

from solvers.arrays import Array
from solvers.optimum.problem import Point, Problem
from solvers.optimum.quadratic import independence, model_step
from solvers.optimum.rows import row_weights

MAX_STEPS = 200
NEARLY_DONE = 1e-7  # a relative gap at which the Hessian still resolves a separating direction
NEARLY_DEPENDENT = 1e-9


class DependentColumnsError(Exception):
    """The Hessian is too near singular to trust, and no penalty makes up for it."""


def keeps_dual_feasible(shifts: Array, misses: Array) -> bool:
    """Whether misses + shifts, the probabilities that the quadratic model predicts, stay positive.

    They satisfy the optimality condition exactly. If they are probabilities, they are a point of
    the dual problem: an optimum exists, and the model's estimate of the gap can be believed.
    """
    return not np.count_nonzero(shifts + 0.5 * misses < -1e-60)


def newton(
    problem: Problem,
    point: Point,
    tol: float,
    is_separated: Callable[[], bool],
    check_dependence: bool,
) -> tuple[Point, bool]:
    """The last point and whether it is the optimum. `is_separated` settles the doubtful cases."""
    rows, penalty = problem.rows, problem.penalty
    exists = not penalty.absent
    for _ in range(MAX_STEPS):
        if not exists and problem.separates(point):
            break
        weights = row_weights(point.misses)
        hessian = problem.with_ridge(rows.gram(weights))
        if check_dependence and not independence(hessian) > NEARLY_DEPENDENT:
            raise DependentColumnsError
        check_dependence = False
        step = model_step(hessian, point.gradient, point.beta, penalty.l1)
        descent = problem.descent(point, step)
        gap = abs(descent) / (2 * point.objective)
        if gap <= max(tol, NEARLY_DONE):
            feasible = keeps_dual_feasible(weights * rows.scores(step), point.misses)
            if not exists:
                proven = feasible and _resolves_every_row(point, hessian)
                if not proven and is_separated():
                    break
                exists = True
            if feasible and gap <= tol:
                # The step is paid for already, and it squares the error.
                return problem.advance(point, step, descent) or point, True
        if (following := problem.advance(point, step, descent)) is None:
            break
        point = following
    return point, False


def _resolves_every_row(point: Point, hessian: Array) -> bool:
    """False if rounding could hide a direction in which only vanishing rows have curvature."""
    return point.misses[point.misses.argmin()] > 1e-10 or independence(hessian) > NEARLY_DEPENDENT
