"""Columns that are exact sums of others, found from a sample and confirmed on every row."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.basis import probe
from solvers.optimum.factors import leading_terms
from solvers.optimum.rows import StreamedRows

EXACT = 1e-10  # of a typical value: what rounding may leave of columns that cancel
REFINEMENTS = 3


def redundant_terms(
    rows: StreamedRows, sample: StreamedRows, weights: Array, gram: Array, margin: float
) -> np.ndarray | None:
    """The terms that add nothing to the others, unless some only nearly do.

    `gram` is the sample's under these weights, and resolves scaled eigenvalues down to `margin`.
    """
    kept, solve = leading_terms(gram, margin)
    others = np.delete(np.arange(len(gram)), kept)
    if not len(others):
        return None
    # If a random mixture of the others is a sum of the kept terms, so is each of them.
    values = np.abs(np.insert(probe(sample.X) - sample.centre, 0, 1, axis=1)[:, others])
    varying = np.count_nonzero(values, axis=0)
    flat = others[varying == 0] - 1  # with no size to judge by, these must be 0 throughout
    if (rows.X[:, flat] != rows.centre[flat]).any():
        return None
    middles = np.sort(values, axis=0)[-1 - np.maximum(varying - 1, 0) // 2, np.arange(len(others))]
    sizes = np.where(varying, middles, 1)
    mixture = np.zeros(len(gram))
    mixture[others] = np.random.default_rng(0).uniform(1, 2, len(others)) / sizes
    mixture[kept] = -solve(gram[kept].dot(mixture))
    for _ in range(REFINEMENTS):
        if np.abs(left := sample.scores(mixture)).max() <= EXACT / 10:
            break
        mixture[kept] -= solve(sample.summed(weights * left)[kept])
    cancels = all(np.abs(part.scores(mixture)).max() <= EXACT for part in (sample, rows))
    return others if cancels else None
