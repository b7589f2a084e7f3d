"""The matrix A whose product with a direction is the margins. It is never built whole."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array


@dataclass(frozen=True, eq=False)
class SignedRows:
    """Two classes: A = diag(signs)·X."""

    X: Array
    signs: Array

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.X), self.X.shape[1]

    def part(self, rows: np.ndarray, columns: np.ndarray) -> Array:
        part: Array = self.X[np.ix_(rows, columns)] * self.signs[rows, None]
        return part

    def along(self, direction: Array) -> Array:
        return (self.X @ direction) * self.signs


class Contrasts:
    """K classes: a margin is a row's score for its own class less that for one of the K − 1 others.

    A direction holds the coefficients of classes 1 … K−1 one after another; class 0 has zeros.
    """

    def __init__(self, X: Array, y: np.ndarray) -> None:
        self.X, self.labels, self.classes = X, y.astype(np.intp), int(y.max()) + 1
        self.shape = (self.classes - 1) * len(X), (self.classes - 1) * X.shape[1]

    def part(self, rows: np.ndarray, columns: np.ndarray) -> Array:
        rivals, rows = np.divmod(rows, len(self.X))
        owners, columns = np.divmod(columns, self.X.shape[1])
        own = self.labels[rows]
        rivals += rivals >= own
        signs = 1.0 * (own[:, None] == owners + 1) - (rivals[:, None] == owners + 1)
        part: Array = self.X[np.ix_(rows, columns)] * signs
        return part

    def along(self, direction: Array) -> Array:
        scores = np.zeros((self.classes, len(self.X)))
        np.matmul(direction.reshape(self.classes - 1, -1), self.X.T, out=scores[1:])
        leads = scores[self.labels, np.arange(len(self.X))] - scores
        before_own = np.arange(self.classes - 1)[:, None] < self.labels
        return np.where(before_own, leads[:-1], leads[1:]).ravel()


Margins = SignedRows | Contrasts
