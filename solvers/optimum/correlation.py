"""What a sample says about the correlations of the columns, and how much of that is noise."""

import numpy as np

from solvers.arrays import Array

PAIRED_ROWS = 192  # enough to measure a misfit to about 0.02


def misfit(X: Array, variances: Array) -> float:
    """The variance of the eigenvalues of the scaled covariance, from products of a few rows.

    It is about the share of the gap that a step leaves by taking the columns as uncorrelated.
    """
    half = min(len(X), PAIRED_ROWS) // 2
    centred = (X[:half] - X[-half:]) / np.sqrt(variances, dtype=X.dtype)
    products = centred @ centred.T
    size = products.trace() / half
    np.fill_diagonal(products, 0)
    return float(np.vdot(products, products) / (half**2 - half) * X.shape[1] / size**2 - 1)


def denoised(covariance: Array, noise: float) -> tuple[Array, float]:
    """The matrix shrunk as far as `noise`, the variance of a correlation, explains it.

    Clearly correlated columns form groups, whose blocks are kept whole so that exact sums still
    cancel. The misfit that the noise leaves comes second.
    """
    width = len(covariance)
    scales = (covariance.diagonal() + np.finfo(covariance.dtype).tiny) ** -0.5
    squares = np.square(covariance * scales * scales[:, None])
    # Noise alone links some pair of columns about once in a hundred samples.
    first, second = np.divmod(np.flatnonzero(squares > (4 * np.log(width) + 4) * noise), width)
    groups = np.arange(width)
    while (groups[first] > groups[second]).any():
        np.minimum.at(groups, first, groups[second])
        groups = groups[groups]
    apart = groups != groups[:, None]
    pairs = np.count_nonzero(apart)
    kept = float(np.fmax(1 - noise * pairs / np.vdot(squares, apart.astype(squares.dtype)), 0))
    left = noise * (width**2 - (1 - kept) * pairs) / width
    return np.where(apart, kept * covariance, covariance), float(left)
