"""A matrix of the Hessian's shape that is quick to invert: classes ⊗ terms, plus the ridge."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.quadratic import cholesky


class Kronecker:
    """The inverse of between ⊗ gram + I ⊗ diag(ridge), on the rows of β that sum to zero.

    `between` has the null vector 1, as the covariance of a class indicator does.
    """

    def __init__(self, between: Array, gram: Array, ridge: Array | None) -> None:
        size = between.trace() / (len(between) - 1)
        # Lowering the null vector's eigenvalue keeps it apart from any that is merely small.
        values, vectors = np.linalg.eigh(between / size - 1)
        values, self._classes = np.maximum(values[1:, None], 1e-14), vectors[:, 1:]
        # Whitening first keeps the digits of columns whose units differ widely.
        factor = cholesky(size * gram if ridge is None else size * gram + np.diag(ridge))
        scale = factor.diagonal()
        self._terms = np.linalg.inv(factor / scale[:, None]).T / scale[:, None]
        self._values = values
        if ridge is not None:
            shares, turn = np.linalg.eigh((self._terms.T * ridge) @ self._terms)
            shares = shares.clip(0, 1)
            self._terms, self._values = self._terms @ turn, values * (1 - shares) + shares

    def solve(self, vector: Array) -> Array:
        turned = self._classes.T.dot(vector.reshape(len(self._classes), -1)).dot(self._terms)
        turned /= self._values
        solution: Array = self._classes.dot(turned.dot(self._terms.T)).ravel()
        return solution


def mean_covariance(chances: Array) -> Array:
    """The mean over rows of diag p − ppᵀ."""
    between: Array = chances.dot(chances.T) / -chances.shape[1]
    np.fill_diagonal(between, 0)
    np.fill_diagonal(between, -between.sum(axis=1))
    return between
