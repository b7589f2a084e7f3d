"""What every loss provides. Methods see its coefficients as one flat vector."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self, cast

import numpy as np

from solvers.arrays import Array


class Loss(ABC):
    """A sum over the rows of X, which includes the column of ones."""

    # Of one row's loss, as a function of its linear predictors.
    greatest_curvature: float
    classes = 2
    fixed = 1  # how many of the first classes have no coefficients of their own

    def __init__(self, X: Array, y: Array) -> None:
        self.X, self.y = X, y
        self._shared_X = cast(Array, _LastProduct(X))

    @abstractmethod
    def value(self, beta: Array) -> float: ...

    @abstractmethod
    def gradient_on(self, beta: Array, X: Array, y: Array) -> Array:
        """The gradient of the sum over these rows."""

    @abstractmethod
    def hessian(self, beta: Array) -> Array: ...

    def on(self, X: Array) -> Self:
        """The same loss of the same labels, on other columns."""
        return type(self)(X, self.y)

    def for_each_coefficient(self, per_term: Array) -> Array:
        """A value for each column of X, repeated for each coefficient of that column."""
        return per_term

    def table(self, beta: Array) -> Array:
        """The coefficients as they are reported: with more than two classes, a row for each."""
        return beta

    def vector(self, table: Array) -> Array:
        return table

    def gradient(self, beta: Array) -> Array:
        return self.gradient_on(beta, self._shared_X, self.y)

    def batch_gradient(self, beta: Array, rows: np.ndarray) -> Array:
        """An unbiased estimate of the gradient from some of the rows."""
        return self.gradient_on(beta, self.X[rows], self.y[rows]) * (len(self.y) / len(rows))

    @cached_property
    def lipschitz(self) -> float:
        """L, which bounds the Hessian."""
        return float(np.linalg.eigvalsh(self.X.T @ self.X)[-1]) * self.greatest_curvature


class _LastProduct:
    """Stands for X, so that the value and the gradient at one point share Xβ."""

    def __init__(self, X: Array) -> None:
        self.T, self.shape, self._X = X.T, X.shape, X
        self._factor, self._product = b"", X

    def __matmul__(self, beta: Array) -> Array:
        if (factor := beta.tobytes()) != self._factor:
            self._factor, self._product = factor, self._X @ beta
        return self._product
