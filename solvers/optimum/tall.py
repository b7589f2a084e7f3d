"""Chooses the start and the iteration for all the columns of X at once.

Two classes have y as floats and β as a vector. More have y as integers and a column of β for each.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array
from solvers.optimum.basis import OUTLYING, Balanced, independent_basis, probe, typical_values
from solvers.optimum.gaussian import gaussian_descent
from solvers.optimum.layout import laid_out, streamed
from solvers.optimum.newton import DependentColumnsError, TwoClassModel, newton
from solvers.optimum.problem import Loss, Point, Problem
from solvers.optimum.quasi_newton import descend, drafted, first_point
from solvers.optimum.rows import Rows, StreamedRows
from solvers.optimum.softmax.solve import solve_softmax
from solvers.penalties import Penalty

QUASI_NEWTON_TOL = 1e-11  # exact Hessians take over below this
FAR_SCORE = 1e60  # times the floor of a probability, it is no longer a negligible loss


@dataclass(slots=True)
class Solution:
    beta: Array  # intercept first
    objective: float
    converged: bool
    steps: int
    doubtful: bool  # if so, `converged` holds only for data without far outliers


def stacked(intercept: float | Array, coef: Array) -> Array:
    beta = np.empty((len(coef) + 1, *coef.shape[1:]))
    beta[0], beta[1:] = intercept, coef
    return beta


def first_try(
    X: Array, y: Array, penalty: Penalty, start: Array | None, tol: float
) -> Solution | None:
    """The answer for two classes, if it can be had without a matrix over all the columns."""
    rows, centre = streamed(X, 1 - 2 * y, penalty)
    problem, cold = drafted(rows, penalty), _cold_start(y, penalty, X.shape[1])
    point = first_point(problem, _moved(start, centre), cold)
    point, converged = gaussian_descent(problem, rows, point, tol)
    if problem.separates(point):
        point = problem.sharpened(point, cold)
    if not converged and not problem.separates(point):
        return None
    return _solution(problem, point, point.beta, centre, converged)


def solve_tall(
    X: Array, y: np.ndarray, penalty: Penalty, start: Array | None, tol: float
) -> Solution:
    def is_separated() -> bool:
        return Balanced(X).is_separated(y)

    try:
        return _solve(X, y, penalty, start, tol, is_separated, penalty.absent)
    except DependentColumnsError:
        centre, basis = typical_values(X), independent_basis(X)
    found = _solve((X - centre) @ basis, y, penalty, None, tol, is_separated, False)
    # A fill value that is the centre rounds the other cells away, and their direction with them.
    repeated = np.count_nonzero(probe(X) == centre, axis=0) > 1
    sizes = np.abs(X[:, repeated] / centre[repeated])
    found.doubtful |= bool(((sizes > 0) & (sizes < 1 / OUTLYING)).any())
    coef = basis @ found.beta[1:]
    found.beta = stacked(found.beta[0] - centre @ coef, coef)
    return found


def _solve(
    X: Array,
    y: np.ndarray,
    penalty: Penalty,
    start: Array | None,
    tol: float,
    is_separated: Callable[[], bool],
    check_dependence: bool,
) -> Solution:
    rows, centre = laid_out(X, y, penalty)
    start = _moved(start, centre)
    problem: Problem[Loss]
    if isinstance(rows, StreamedRows) and y.dtype.kind != "f":
        problem, point, converged = solve_softmax(
            rows, y, penalty, start, tol, is_separated, check_dependence
        )
        beta = point.beta.reshape(-1, X.shape[1] + 1).T
    else:
        two, point, converged = _before_newton(rows, y, penalty, start, tol)
        if not converged or tol < QUASI_NEWTON_TOL:
            point, converged = newton(
                two, TwoClassModel, point, tol, is_separated, check_dependence
            )
        problem, beta = two, point.beta
    return _solution(problem, point, beta, centre, converged)


def _moved(start: Array | None, centre: Array) -> Array | None:
    return None if start is None else stacked(start[0] + centre.dot(start[1:]), start[1:])


def _solution(
    problem: Problem[Loss], point: Point, beta: Array, centre: Array, converged: bool
) -> Solution:
    beta[0] -= centre.dot(beta[1:])
    doubtful = problem.doubtful or point.scores.flat[point.scores.argmin()] < -FAR_SCORE
    return Solution(beta, point.objective, converged, problem.steps, bool(doubtful))


def _cold_start(y: Array, penalty: Penalty, width: int) -> Array:
    cold = np.zeros(width + 1)
    if not penalty.on_intercept:
        positives = float(np.add.reduce(y))
        cold[0] = math.log(positives / (len(y) - positives))
    return cold


def _before_newton(
    rows: Rows, y: Array, penalty: Penalty, warm: Array | None, tol: float
) -> tuple[Problem[Rows], Point, bool]:
    cold = _cold_start(y, penalty, len(rows.centre))
    if isinstance(rows, StreamedRows):
        return descend(rows, penalty, warm, cold, max(tol, QUASI_NEWTON_TOL))
    problem = Problem(rows, penalty)
    return problem, problem.start(warm, cold), False
