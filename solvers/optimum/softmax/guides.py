"""A rough inverse of the softmax Hessian, for smooth problems of any size."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.factors import solver_of
from solvers.optimum.iterative import Operator
from solvers.optimum.problem import Point, Problem
from solvers.optimum.softmax.draft import DraftRows
from solvers.optimum.softmax.kronecker import Kronecker, curvatures, mean_covariance, ridge_of
from solvers.optimum.softmax.models import loss_hessian
from solvers.optimum.softmax.rows import SoftmaxRows

ROWS_FOR_EACH = 40  # rows that estimate the dense part, for each of its coefficients


def rough_inverse(
    problem: Problem[SoftmaxRows], point: Point, sample: DraftRows, chances: Array
) -> Operator:
    """Dense in the K directions that make up the scores, and a Kronecker product in the others.

    A row's curvature depends on its scores alone. What is left of a Gaussian row is independent of
    them, so there the Hessian does factor into classes and terms.
    """
    count, classes, ridge = problem.rows.count, sample.classes, ridge_of(problem)
    gram = sample.gram(curvatures(chances)) * (count / sample.count)
    kronecker = Kronecker(mean_covariance(chances), gram, ridge)
    directions = sample.by_class(point.beta).T.copy()
    if not directions[1:].any() or sample.count < 4 * classes**2:
        return kronecker.solve
    directions[:, 0] = np.arange(sample.terms) == 0  # the first class is minus the others' sum
    basis = kronecker.leave_out(directions)
    some = slice(None, None, max(sample.count // (ROWS_FOR_EACH * classes**2), 1))
    columns = np.ascontiguousarray(sample.along(basis.T)[:, some])
    hessian = loss_hessian(
        DraftRows(columns, sample.labels[some], classes), chances[:, some], count
    )
    if ridge is not None:
        np.einsum("kikj->kij", hessian)[...] += (basis.T * ridge).dot(basis)
    dense = solver_of(hessian.reshape(classes * len(columns), -1))

    def solve(vector: Array) -> Array:
        within = dense(sample.by_class(vector).dot(basis).ravel()).reshape(classes, -1)
        solution: Array = kronecker.solve(vector) + within.dot(basis.T).ravel()
        return solution

    return solve
