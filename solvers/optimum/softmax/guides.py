"""A rough inverse of the softmax Hessian, for smooth problems of any size."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.columns import Columns
from solvers.optimum.factors import diagonal_of, solver_of
from solvers.optimum.iterative import Operator
from solvers.optimum.problem import Point, Problem
from solvers.optimum.rows import StreamedRows
from solvers.optimum.sampling import even_sample
from solvers.optimum.softmax.draft import DraftRows
from solvers.optimum.softmax.kronecker import (
    Kronecker,
    class_covariance,
    curvatures,
    mean_covariance,
    ridge_of,
)
from solvers.optimum.softmax.models import loss_hessian
from solvers.optimum.softmax.rows import SoftmaxRows
from solvers.penalties import part_of

ROWS_FOR_EACH = 40  # rows that estimate the dense part, for each of its coefficients


def uncorrelated(problem: Problem[SoftmaxRows], rows: DraftRows) -> Kronecker | None:
    """From the means and variances alone, unless the columns have correlations or outliers."""
    design = StreamedRows(rows.stored[1:].T, np.ones(rows.count), np.zeros(rows.terms - 1))
    sample = even_sample(design, 500)
    if (rare := sample.rare_columns()) is None or rare.any():
        return None
    one_class = Problem(design, part_of(problem.penalty, slice(rows.terms)))
    if (columns := Columns(one_class, sample, rare, np.flatnonzero(rare))).correlated:
        return None
    means = np.append(1, columns.means)
    gram = np.outer(rows.count * means, means)
    diagonal_of(gram)[1:] += rows.count * columns.variances
    return Kronecker(class_covariance(rows.sizes / rows.count), gram, ridge_of(problem))


def rough_inverse(
    problem: Problem[SoftmaxRows],
    point: Point,
    sample: DraftRows,
    chances: Array,
    known: Kronecker | None,
) -> Operator:
    """Dense in the K directions that make up the scores, and a Kronecker product in the others.

    A row's curvature depends on its scores alone. What is left of a Gaussian row is independent of
    them, so there the Hessian does factor into classes and terms.
    """
    count, classes, ridge = problem.rows.count, sample.classes, ridge_of(problem)
    if known is None:
        gram = sample.gram(curvatures(chances)) * (count / sample.count)
        kronecker = Kronecker(mean_covariance(chances), gram, ridge)
    else:
        kronecker = known.with_classes(mean_covariance(chances))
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
