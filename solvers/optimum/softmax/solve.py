"""Chooses the start and the iteration for three or more classes."""

from collections.abc import Callable

import numpy as np

from solvers.arrays import Array
from solvers.optimum.newton import newton
from solvers.optimum.problem import Point, Problem
from solvers.optimum.rows import StreamedRows
from solvers.optimum.softmax.models import DenseModel, ProductModel
from solvers.optimum.softmax.rows import SoftmaxRows
from solvers.optimum.softmax.shifts import least_penalised
from solvers.penalties import Penalty, penalty_with

LARGEST_HESSIAN = 1200  # coefficients


def solve_softmax(
    design: StreamedRows,
    labels: np.ndarray,
    penalty: Penalty,
    start: Array | None,
    tol: float,
    is_separated: Callable[[], bool],
    check_dependence: bool,
) -> tuple[Problem[SoftmaxRows], Point, bool]:
    """`penalty` has a strength for each term, and `start` a row."""
    rows = SoftmaxRows(design, labels, int(labels.max()) + 1)
    l1, l2 = (
        None if part is None else np.tile(part, rows.classes) for part in (penalty.l1, penalty.l2)
    )
    problem = Problem(rows, penalty_with(l1, l2))
    cold = np.zeros(rows.classes * rows.terms)
    if not penalty.on_intercept:
        cold[:: rows.terms] = np.log(rows.sizes / rows.count)
    if start is not None and (l1 is None or l2 is None):
        start = least_penalised(start, penalty)
    point = problem.start(None if start is None else start.T.ravel(), cold)
    if len(cold) <= LARGEST_HESSIAN:
        return problem, *newton(problem, DenseModel, point, tol, is_separated, check_dependence)
    # The test for separation would need a matrix larger than the Hessian.
    return problem, *newton(problem, ProductModel, point, tol, None, check_dependence)
