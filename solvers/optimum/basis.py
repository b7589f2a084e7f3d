"""Columns on a common scale, for the decisions that an unpenalised problem sometimes needs."""

import numpy as np

from solvers.arrays import Array
from solvers.existence.dependence import NOISE, singular_directions
from solvers.existence.separation import is_separated
from solvers.optimum.inputs import BAD_VALUES

PROBED_ROWS = 63
OUTLYING = 1e7  # spreads: the square of less leaves the other rows some digits


def probe(X: Array) -> Array:
    return X[:: 1 + len(X) // PROBED_ROWS]


def typical_values(X: Array) -> Array:
    """Medians of a few rows. Unlike means, they ignore outliers and cancel a constant exactly."""
    rows = np.sort(probe(X), axis=0)
    middle: Array = rows[len(rows) // 2]
    return middle


class Balanced:
    """(1, X) with columns of typical size one, and with outlying rows shrunk to that size.

    Neither scaling changes which columns are dependent or whether the classes are separated.
    """

    def __init__(self, X: Array) -> None:
        self.design = np.ones((len(X), X.shape[1] + 1), order="F")
        features = np.subtract(X, typical_values(X), out=self.design[:, 1:])
        if not np.isfinite(features).all():
            raise ValueError(BAD_VALUES)
        self.scale = np.array([typical_size(column) for column in features.T])
        features /= self.scale
        self.design /= np.maximum(self.design.max(axis=1), -self.design.min(axis=1))[:, None]

    def is_separated(self, y: np.ndarray) -> bool:
        return is_separated(self.design, y)

    def split(self) -> tuple[Array, Array]:
        """Directions in which X varies, uncorrelated, and those in which its columns cancel."""
        ones, features = self.design[:, 0], self.design[:, 1:]
        varying = features.any(axis=0)
        if not varying.any():
            return np.empty((len(self.scale), 0)), np.empty((len(self.scale), 0))
        features = features[:, varying] - np.outer(ones, (ones @ features)[varying] / (ones @ ones))
        spread = features.std(axis=0)
        values, vectors = singular_directions(features / spread)
        directions = np.zeros((len(self.scale), len(values)))
        directions[varying] = vectors / (spread * self.scale[varying])[:, None]
        kept = values > NOISE
        return directions[:, kept] / values[kept], directions[:, ~kept]


def independent_basis(X: Array) -> Array:
    """T such that XT has uncorrelated columns and, with the intercept, spans what X does.

    It is triangular, so that the columns with the farthest cells enter the fewest of XT's.
    """
    basis = _any_basis(X)
    order = np.argsort(-np.ptp(X, axis=0) * np.linalg.norm(basis, axis=1), kind="stable")
    basis[order] = np.transpose(np.linalg.qr(basis[order].T, mode="r"))
    return basis


def _any_basis(X: Array) -> Array:
    if (stride := len(X) // (2000 + 8 * X.shape[1])) > 1:
        # Some of the rows will do, if what is constant in them is constant in all.
        basis, cancelling = Balanced(X[::stride]).split()
        constant = X[:, np.ptp(X[::stride], axis=0) == 0]
        if (constant == constant[0]).all() and ((X @ cancelling).std(axis=0) < NOISE).all():
            return basis
    return Balanced(X).split()[0]


def typical_size(column: Array) -> float:
    sizes = np.abs(column[column != 0])
    return float(np.median(sizes[:: 1 + len(sizes) // 1000])) if len(sizes) else 1.0
