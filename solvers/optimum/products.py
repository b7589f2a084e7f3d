"""A table times a vector, as fast as memory can deliver the table."""

from collections.abc import Callable

import numpy as np

from solvers.arrays import Array
from solvers.optimum.threads import numpy_is_unthreaded

LANES = 4  # the rows that BLAS reads at a time
UNCACHED_BYTES = 2**24
LONG_ROW_BYTES = 800  # from which a call for each few rows costs little


def product_for(X: Array) -> Callable[[Array, Array], Array]:
    """The quickest product for this table and its blocks of rows."""
    slow = X.nbytes > UNCACHED_BYTES and X.flags.c_contiguous and X.strides[0] >= LONG_ROW_BYTES
    return in_lanes if slow and numpy_is_unthreaded() else np.matmul


def in_lanes(X: Array, vector: Array) -> Array:
    """X @ vector. One core fetches several distant runs of memory up to twice as fast as one."""
    product, whole = np.empty(len(X), X.dtype), len(X) - len(X) % LANES
    lanes = X[:whole].reshape(LANES, -1, X.shape[1]).transpose(1, 0, 2)
    np.matmul(lanes, vector, out=product[:whole].reshape(LANES, -1).T)
    product[whole:] = X[whole:] @ vector
    return product
