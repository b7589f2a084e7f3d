"""What a sample says about the correlations of the columns, and how much of that is noise."""

import math

import numpy as np

from solvers.arrays import Array

PAIRS = 96  # of rows: enough to measure a misfit to about 0.03


def misfit(X: Array, variances: Array) -> float:
    """The variance of the eigenvalues of the scaled covariance, from products of a few rows.

    It is about the share of the gap that a step leaves by taking the columns as uncorrelated.
    """
    count = min(len(X) // 2, PAIRS)
    first = np.arange(count) * (len(X) // count)
    # Differences of neighbours have no mean, even if the rows are sorted.
    centred = (X[first] - X[first + 1]) / np.sqrt(variances, dtype=X.dtype)
    products = centred @ centred.T
    size = products.trace() / count
    np.fill_diagonal(products, 0)
    return float(np.vdot(products, products) / (count**2 - count) * X.shape[1] / size**2 - 1)


def denoised(covariance: Array, noise: float) -> tuple[Array, float]:
    """The matrix shrunk as far as `noise`, the variance of a correlation, explains it.

    Clearly correlated columns form groups, whose blocks are kept whole so that exact sums still
    cancel. The misfit that the noise leaves comes second.
    """
    width = len(covariance)
    scales = (covariance.diagonal() + np.finfo(covariance.dtype).tiny) ** -0.5
    squares = covariance * scales
    squares *= scales[:, None]
    squares *= squares
    # Noise alone links some pair of columns about once in a hundred samples.
    first, second = np.divmod(np.flatnonzero(squares > (4 * math.log(width) + 4) * noise), width)
    groups = np.arange(width)
    while (groups[first] > groups[second]).any():
        np.minimum.at(groups, first, groups[second])
        groups = groups[groups]
    if not groups.any():
        return covariance, noise * width
    together = np.flatnonzero(groups == groups[:, None])
    pairs, squares.flat[together] = width**2 - len(together), 0
    kept = float(np.fmax(1 - noise * pairs / squares.sum(), 0))
    left = noise * (width**2 - (1 - kept) * pairs) / width
    shrunk = np.multiply(covariance, kept, out=squares)
    shrunk.put(together, covariance.take(together))
    return shrunk, float(left)
