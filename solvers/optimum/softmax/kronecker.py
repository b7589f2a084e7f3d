"""A matrix of the Hessian's shape that is quick to invert: classes ⊗ terms, plus the ridge."""

from copy import copy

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
        self._size = between.trace() / (len(between) - 1) + 1e-100
        self._factor = cholesky(self._size * gram, 0.0 if ridge is None else ridge)
        self._terms = inverse_factor(self._factor)
        self._shares: Array | float = 0.0  # of the ridge, in the curvature of each direction
        if ridge is not None and not below:
            self._shares = np.minimum(ridge.dot(np.square(self._terms)), 1)
        self._classes, self._values = self._spectrum(between)
        if ridge is not None and below:
            self._values = np.minimum(self._values, 1)

    def _spectrum(self, between: Array) -> tuple[Array, Array]:
        # Lowering the null vector's eigenvalue keeps it apart from any that is merely small.
        values, vectors = eigenpairs(np.where(np.isfinite(between), between, 0) / self._size - 1)
        values = np.maximum(values[1:, None], 1e-14)
        return vectors[:, 1:], values * (1 - self._shares) + self._shares

    def with_classes(self, between: Array) -> "Kronecker":
        """The same terms under another `between`, without factoring them again."""
        other = copy(self)
        other._classes, other._values = self._spectrum(between)
        return other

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


def class_covariance(shares: Array) -> Array:
    return np.diag(shares) - np.outer(shares, shares)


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
