"""A matrix of the Hessian's shape that is quick to invert: classes ⊗ terms, plus the ridge."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.factors import cholesky, diagonal_of, eigenpairs, inverse_factor, orthonormal
from solvers.optimum.problem import Problem
from solvers.optimum.softmax.rows import SoftmaxRows


class Kronecker:
    """About the inverse of between ⊗ gram + I ⊗ diag(ridge), on the rows of β that sum to zero.

    `between` has the null vector 1, as the covariance of a class indicator does. With `below`, the
    matrix that is inverted never exceeds that one.
    """

    def __init__(
        self, between: Array, gram: Array, ridge: Array | None, *, below: bool = False
    ) -> None:
        size = between.trace() / (len(between) - 1) + 1e-100
        # Lowering the null vector's eigenvalue keeps it apart from any that is merely small.
        values, vectors = eigenpairs(np.where(np.isfinite(between), between, 0) / size - 1)
        values, self._classes = np.maximum(values[1:, None], 1e-14), vectors[:, 1:]
        factor = cholesky(size * gram, 0.0 if ridge is None else ridge)
        self._factor = factor
        self._terms, self._values = inverse_factor(factor), values
        if ridge is not None and below:
            self._values = np.minimum(values, 1)
        elif ridge is not None:
            shares = np.minimum(ridge.dot(np.square(self._terms)), 1)
            self._values = values * (1 - shares) + shares

    def leave_out(self, directions: Array) -> Array:
        """Solve only across these directions of the terms from now on. Returns a basis of them."""
        whitened = orthonormal(self._factor.T.dot(directions))
        basis: Array = self._terms.dot(whitened)
        self._terms = self._terms - basis.dot(whitened.T)
        return basis

    def solve(self, vector: Array) -> Array:
        turned = self._classes.T.dot(vector.reshape(len(self._classes), -1)).dot(self._terms)
        turned /= self._values
        solution: Array = self._classes.dot(turned.dot(self._terms.T)).ravel()
        return solution


def ridge_of(problem: Problem[SoftmaxRows]) -> Array | None:
    return None if (l2 := problem.penalty.l2) is None else l2[: problem.rows.terms]


def curvatures(chances: Array) -> Array:
    """The trace of each row's diag p − ppᵀ, against its mean."""
    traces: Array = np.maximum(1 - np.einsum("ki,ki->i", chances, chances), 1e-12)
    traces *= len(traces) / np.add.reduce(traces)
    return traces


def mean_covariance(chances: Array) -> Array:
    """The mean over rows of diag p − ppᵀ."""
    between: Array = chances.dot(chances.T).astype(np.float64) / -chances.shape[1]
    diagonal = diagonal_of(between)
    diagonal[:] = 0
    diagonal -= np.add.reduce(between, axis=1)
    return between
