"""The softmax loss of labels 0 … K − 1: f(B) = Σ [log Σ_c exp(xᵢβ_c) − xᵢβ_{yᵢ}].

Row c of the matrix B is β_c. The methods see the rows that may move, laid end to end.
"""

from typing import Self

import numpy as np

from solvers.arrays import Array
from solvers.losses.base import Loss

_BLOCK_CELLS = 2**20


def softmax(Z: Array) -> Array:
    """Of each column. With its largest entry taken out, nothing overflows."""
    E = np.exp(Z - Z.max(axis=0))
    return E / E.sum(axis=0)


def softmax_loss(B: Array, X: Array, y: np.ndarray) -> float:
    Z = B @ X.T  # a column for each row of X
    Z -= Z.max(axis=0)
    return (np.log(np.exp(Z).sum(axis=0)) - Z[y, np.arange(len(y))]).sum()


def softmax_gradient(B: Array, X: Array, y: np.ndarray) -> Array:
    errors = softmax(B @ X.T)
    errors[y, np.arange(len(y))] -= 1
    return errors @ X


class SoftmaxLoss(Loss):
    greatest_curvature = 1 / 2  # of diag(π) − ππᵀ

    def __init__(self, X: Array, y: Array, *, reference: bool) -> None:
        """With a `reference`, the first class's row is held at 0."""
        super().__init__(X, y.astype(np.intp))
        self.classes, self.fixed = int(y.max()) + 1, int(reference)

    def on(self, X: Array) -> Self:
        return type(self)(X, self.y, reference=bool(self.fixed))

    def for_each_coefficient(self, per_term: Array) -> Array:
        return np.tile(per_term, self.classes - self.fixed)

    def table(self, beta: Array) -> Array:
        rows = beta.reshape(self.classes - self.fixed, -1)
        return np.vstack([np.zeros(rows.shape[1]), rows]) if self.fixed else rows

    def vector(self, table: Array) -> Array:
        return (table[1:] - table[0] if self.fixed else table).ravel()

    def value(self, beta: Array) -> float:
        return float(softmax_loss(self.table(beta), self.X, self.y))

    def gradient_on(self, beta: Array, X: Array, y: Array) -> Array:
        return softmax_gradient(self.table(beta), X, y)[self.fixed :].ravel()

    def gradient(self, beta: Array) -> Array:
        return self.gradient_on(beta, self.X, self.y)

    def hessian(self, beta: Array) -> Array:
        """Block (c, d) is Xᵀ diag(π_c (δ_cd − π_d)) X."""
        probabilities = softmax(self.table(beta) @ self.X.T)[self.fixed :].T
        terms, hessian = self.X.shape[1], np.zeros((len(beta), len(beta)))
        height = max(1, _BLOCK_CELLS // len(beta))
        for first in range(0, len(self.X), height):
            X, weights = self.X[first : first + height], probabilities[first : first + height]
            weighted = (weights[:, :, None] * X[:, None, :]).reshape(len(X), -1)
            hessian -= weighted.T @ weighted
            for at in range(0, len(beta), terms):
                own = slice(at, at + terms)
                hessian[own, own] += X.T @ weighted[:, own]
        return hessian
