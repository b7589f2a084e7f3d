"""Adding one number to a term's K coefficients changes no probability. This settles the number.

β has a row for each term here, and the penalty a strength for each.
"""

import numpy as np

from solvers.arrays import Array
from solvers.penalties import Penalty


def least_penalised(beta: Array, penalty: Penalty) -> Array:
    """The shift with the least penalty: to median 0 under L1 alone, and to sum 0 without L1."""
    classes = beta.shape[1]
    shifts = np.add.reduce(beta, axis=1) / classes
    if (l1 := penalty.l1) is not None:
        ordered = np.sort(beta, axis=1)
        if penalty.l2 is not None:
            # The minimiser is the median of the values and of each piece's stationary point.
            pulls = np.outer(l1 / (penalty.l2 + (l1 == 0)), np.linspace(-1, 1, classes + 1))
            best = np.sort(np.hstack([ordered, shifts[:, None] + pulls]), axis=1)[:, classes]
        else:
            best = (ordered[:, (classes - 1) // 2] + ordered[:, classes // 2]) / 2
        shifts = np.where(l1 > 0, best, shifts)
    shifted: Array = beta - shifts[:, None]
    return shifted


def as_reported(beta: Array, penalty: Penalty) -> Array:
    if penalty.absent:
        return beta - beta[:, :1]
    shifted = least_penalised(beta, penalty)
    if penalty.l1 is not None and penalty.l2 is not None:
        # The optimum is unique there, and a shift by a rounding error would spoil its zeros.
        exact = (penalty.l1 > 0) & (beta == 0).any(axis=1)
        shifted[exact] = beta[exact]
    return shifted
