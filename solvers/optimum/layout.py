"""Whether X is copied or read where it lies, and about which centre.

Centring only moves the intercept, which is harmless unless the intercept is penalised.
"""

import math

import numpy as np

from solvers.arrays import Array
from solvers.optimum.basis import probe, typical_values
from solvers.optimum.rows import CopiedRows, Rows, StreamedRows
from solvers.penalties import Penalty

SMALL_CELLS = 100_000
SMALL_HESSIAN = 1.2e7  # multiplications


def laid_out(X: Array, y: np.ndarray, penalty: Penalty) -> tuple[Rows, Array]:
    """The rows and the centre they use."""
    (count, width), binary = X.shape, y.dtype.kind == "f"
    flip = 1 - 2 * y if binary else np.ones(count)
    if _is_large(count, width) if binary else X.size > SMALL_CELLS:
        return streamed(X, flip, penalty)
    centre = np.zeros(width) if penalty.on_intercept else typical_values(X)
    if binary:
        return CopiedRows(X, flip, centre), centre
    return StreamedRows(np.subtract(X, centre, order="F"), flip, np.zeros(width)), centre


def _is_large(count: int, width: int) -> bool:
    """Whether steps without exact Hessians are quicker. They need about 20 / pace of them."""
    if width > count:
        return False
    pace = math.log(max(count / max(width, 1), 1.5))
    return count * width**2 * pace > SMALL_HESSIAN or count * width * min(pace / 2, 1) > SMALL_CELLS


def _offsets(X: Array) -> Array:
    """The typical values of the columns that lie well off zero, and 0 for the others."""
    some, offsets = probe(X), np.zeros(X.shape[1])
    positives = np.add.reduce(some > 0, dtype=np.int8)
    if (one_sided := np.abs(positives - len(some) / 2) > len(some) / 4).any():
        some = some[:, one_sided]
        middles = typical_values(some)
        offsets[one_sided] = np.where(
            np.abs(middles) > np.abs(some - middles).mean(axis=0), middles, 0
        )
    return offsets


def streamed(X: Array, flip: Array, penalty: Penalty) -> tuple[StreamedRows, Array]:
    """X is copied only if BLAS or precision demands it."""
    centre = np.zeros(X.shape[1]) if penalty.on_intercept else _offsets(X)
    if centre.any() and (np.abs(centre) > 1e3 * np.abs(probe(X) - centre).mean(axis=0)).any():
        return StreamedRows(X - centre, flip, np.zeros_like(centre)), centre
    if X.itemsize not in X.strides or min(X.strides) <= 0 or not X.flags.aligned:
        X = np.ascontiguousarray(X)
    return StreamedRows(X, flip, centre), centre
