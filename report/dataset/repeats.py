"""Indicators that say only what others have said, such as "No internet service" in six columns."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

_BLOCK = 20_000
# In rows. An indicator that differs from a repeat in a single row is left with about 1.
_NOTHING_LEFT = 1e-5


def repeated_indicators(matrix: Matrix, indicators: Sequence[int]) -> list[int]:
    """Those of the 0/1 columns `indicators` that the intercept and the earlier ones add up to."""
    if len(indicators) >= len(matrix):
        return []  # So many depend on one another whatever they say.
    # What is independent in some rows is so in all, which spares most large tables the work.
    sample = matrix[:: len(matrix) // _BLOCK + 1]
    found = _dependent(sample, indicators)
    return _dependent(matrix, indicators) if found and len(sample) < len(matrix) else found


def _dependent(matrix: Matrix, indicators: Sequence[int]) -> list[int]:
    """A Cholesky factorisation in the columns' own order, which passes over empty pivots."""
    gram = np.zeros((len(indicators), len(indicators)))
    for first in range(0, len(matrix), _BLOCK):
        block = matrix[first : first + _BLOCK, indicators]
        gram += block.T @ block
    counts = gram.diagonal().copy()
    gram -= np.outer(counts, counts / len(matrix))
    factor, found = np.zeros_like(gram), []
    for at, column in enumerate(indicators):
        rest = gram[at, at:] - factor[:at, at] @ factor[:at, at:]
        if rest[0] < _NOTHING_LEFT:
            found.append(column)
        else:
            factor[at, at:] = rest / np.sqrt(rest[0])
    return found


def without_columns(matrix: Matrix, unwanted: Collection[int]) -> Matrix:
    """Closes the gaps in place, so that the numbers are never held twice."""
    kept = [at for at in range(matrix.shape[1]) if at not in unwanted]
    for to, at in enumerate(kept):
        if to != at:
            matrix[:, to] = matrix[:, at]
    return matrix[:, : len(kept)]
