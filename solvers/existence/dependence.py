"""Exact linear dependence among the columns of a design matrix."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array

# Standardising a column with an offset of 1e9 deviations leaves rounding noise just below this,
# and a Hessian, which squares it, cannot tell anything smaller from zero.
NOISE = 1e-7
CLEARLY_INDEPENDENT = 1e-10  # an eigenvalue of the Gram matrix, well above its rounding
BLOCK_CELLS = 2**17


@dataclass(frozen=True, eq=False)
class Dependence:
    rank: int
    columns: tuple[int, ...]  # all that take part in a dependence
    direction: Array  # a unit vector with X·direction = 0


def find_dependence(X: Array) -> Dependence | None:
    """The dependence among the columns of X, or None if it has full column rank."""
    null = null_space(X)
    if not null.shape[1]:
        return None
    shares = np.linalg.norm(null, axis=1)
    columns = np.flatnonzero(shares)
    # The projection of one axis does not depend on the basis, and leaves out unrelated groups.
    direction = null @ null[columns[shares[columns] > shares.max() / 2][-1]]
    rank = X.shape[1] - null.shape[1]
    return Dependence(rank, tuple(columns.tolist()), direction / np.linalg.norm(direction))


def independent_columns(X: Array, rank: int) -> np.ndarray:
    """A mask of `rank` columns, the first included, that span the rest. Those must be centred."""
    from scipy.linalg import qr

    values, vectors = singular_directions(X[:, 1:])
    order = qr(values[:, None] * vectors.T, mode="r", pivoting=True)[1]
    return np.isin(np.arange(X.shape[1]), [0, *(order[: rank - 1] + 1)])


def null_space(X: Array) -> Array:
    """A basis of the null space, in columns. A column of X that takes no part has a zero row."""
    rows, width = X.shape
    if rows >= width and np.linalg.eigvalsh(X.T @ X)[0] > CLEARLY_INDEPENDENT * rows:
        return np.empty((width, 0))
    values, vectors = singular_directions(X)
    kept = values > NOISE
    null = vectors[:, ~kept]
    if null.size:
        # To first order, noise of size ε tilts the null space by ε/σ towards each other direction.
        noise = max(values[~kept].max(), 1e-15 * values[0])
        tilts = 10 * noise * np.linalg.norm(vectors[:, kept] / values[kept], axis=1) + 1e-13
        # An inexact mean leaves a small constant in a standardised column.
        tilts[0] += 1e-4 * np.all(X[:, 0] == 1)
        null[np.linalg.norm(null, axis=1) < np.minimum(tilts, 1e-3)] = 0
    return null


def singular_directions(X: Array) -> tuple[Array, Array]:
    """A singular value of X/√rows for each column, largest first, and the right vectors.

    A running QR factor keeps the digits that XᵀX would lose, and never copies the whole of X.
    """
    rows, width = X.shape
    height = max(BLOCK_CELLS // width, 8 * width)
    factor = np.empty((0, width))
    for first in range(0, rows, height):
        stacked = np.vstack([factor, X[first : first + height]])
        factor = np.asarray(np.linalg.qr(stacked, mode="r"))
    _, values, vectors = np.linalg.svd(factor)
    return np.pad(values, (0, width - len(values))) / np.sqrt(rows), vectors.T
