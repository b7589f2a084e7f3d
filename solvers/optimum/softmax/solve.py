"""Chooses the start and the iteration for three or more classes."""

from collections.abc import Callable

import numpy as np

from solvers.arrays import Array
from solvers.optimum.newton import newton
from solvers.optimum.problem import Point, Problem
from solvers.optimum.quasi_newton import sample_penalty
from solvers.optimum.rows import StreamedRows
from solvers.optimum.sampling import Sampler
from solvers.optimum.softmax.descent import descend
from solvers.optimum.softmax.draft import DraftRows
from solvers.optimum.softmax.models import DenseModel, ProductModel
from solvers.optimum.softmax.rows import SoftmaxRows
from solvers.optimum.softmax.shifts import least_penalised
from solvers.penalties import Penalty, penalty_with

LARGEST_HESSIAN = 1200  # coefficients
CHEAP_HESSIAN = 1e6  # multiplications
DRAFT_TOL = 1e-9  # Newton takes over below this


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
    problem = _problem(rows, penalty)
    cold = np.zeros(rows.classes * rows.terms)
    if not penalty.on_intercept:
        cold[:: rows.terms] = np.log(rows.sizes / rows.count)
    if start is not None and (penalty.l1 is None or penalty.l2 is None):
        start = least_penalised(start, penalty)
    warm = None if start is None else start.T.ravel()
    if rows.count * len(cold) ** 2 > CHEAP_HESSIAN and (
        penalty.smooth or len(cold) <= LARGEST_HESSIAN
    ):
        point, converged = _by_descent(problem, penalty, warm, cold, tol)
        if converged:
            return problem, point, True
    else:
        point = problem.start(warm, cold)
    huge = len(cold) > LARGEST_HESSIAN
    model = ProductModel if huge else DenseModel
    return problem, *newton(problem, model, point, tol, is_separated, check_dependence, huge)


def _by_descent(
    problem: Problem[SoftmaxRows], penalty: Penalty, warm: Array | None, cold: Array, tol: float
) -> tuple[Point, bool]:
    """Descend in single precision, and judge the end of it in double."""
    draft, sampler = DraftRows.of(problem.rows), Sampler(problem.rows.design)
    problem.rows, problem.exact = draft, problem.rows
    if warm is None:
        warm = _sampled_start(draft, penalty, sampler, cold)
    point = problem.start(warm, cold)
    point, bound = descend(problem, draft, sampler, point, max(tol, DRAFT_TOL), LARGEST_HESSIAN)
    point = problem.sharpened(point, cold)
    return point, bound is not None and bound.proves(point, tol * point.objective)


def _problem(rows: SoftmaxRows, penalty: Penalty) -> Problem[SoftmaxRows]:
    parts = penalty.l1, penalty.l2
    l1, l2 = (None if part is None else np.tile(part, rows.classes) for part in parts)
    return Problem(rows, penalty_with(l1, l2))


def _sampled_start(
    rows: DraftRows, penalty: Penalty, sampler: Sampler, cold: Array
) -> Array | None:
    """The rough optimum of the sample alone, which saves the first passes over all the rows."""
    sample = sampler.sample
    if isinstance(sample.chosen, slice) or sample.size < 10 * len(cold):
        return None
    some = rows.subset(sample.chosen)
    if not some.sizes.all():
        return None
    small = _problem(some, sample_penalty(penalty, sample.rows, rows.count / some.count))
    point = small.at(cold.copy())
    tol = len(cold) / point.objective / 16
    smaller = Sampler(sample.rows)
    return descend(small, some, smaller, point, tol, LARGEST_HESSIAN, certify=False)[0].beta
