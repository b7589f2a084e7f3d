"""Among softmax coefficients that are equally good, the ones that are reported."""

import numpy as np

from solvers.arrays import Array


def settled(table: Array, *, free_intercept: bool, l1_alone: bool) -> Array:
    """Free intercepts get the sum 0. Under L1 alone, an even number of rows get the median 0."""
    if table.ndim == 1:
        return table
    table = table.copy()
    if l1_alone and len(table) % 2 == 0:
        table -= np.median(table, axis=0)
    if free_intercept:
        table[:, 0] -= table[:, 0].mean()
    return table
