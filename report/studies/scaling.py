"""The way between the design matrix's units and the table's."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array


@dataclass(frozen=True)
class Scaling:
    centre: Array
    spread: Array

    @classmethod
    def standard(cls, features: Array) -> "Scaling":
        """The mean and the population deviation. A fold may hold a constant column."""
        constant = np.ptp(features, axis=0) == 0
        return cls(features.mean(axis=0), np.where(constant, 1, features.std(axis=0)))

    @classmethod
    def none(cls, features: Array) -> "Scaling":
        return cls(np.zeros(features.shape[1]), np.ones(features.shape[1]))

    def design(self, features: Array) -> Array:
        """A column of ones, then the scaled features."""
        X = np.ones((len(features), features.shape[1] + 1))
        np.subtract(features, self.centre, out=X[:, 1:])
        X[:, 1:] /= self.spread
        return X

    def to_original(self) -> Array:
        """The matrix that takes coefficients in these units to the table's units."""
        matrix = np.diag(np.r_[1, 1 / self.spread])
        matrix[0, 1:] = -self.centre / self.spread
        return matrix

    def in_original(self, table: Array) -> Array:
        """Coefficients, or rows of them, in the table's units."""
        converted: Array = (self.to_original() @ table.T).T
        return converted

    def from_original(self) -> Array:
        matrix = np.diag(np.r_[1, self.spread])
        matrix[0, 1:] = self.centre
        return matrix
