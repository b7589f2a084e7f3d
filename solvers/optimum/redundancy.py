"""Columns that are exact sums of others, found from a sample and confirmed on every row."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array
from solvers.optimum.basis import probe
from solvers.optimum.factors import leading_terms
from solvers.optimum.problem import Point
from solvers.optimum.rows import StreamedRows

EXACT = 1e-10  # of a typical value: what rounding may leave of columns that cancel
REFINEMENTS = 3
FAINT = -6  # the score below which a row has too little say in the gradient


@dataclass(slots=True)
class Redundancy:
    """If a random mixture of some terms is a sum of the others, so is each of them."""

    terms: np.ndarray
    mixture: Array  # less that sum, so that its scores are 0

    def holds_in(self, rows: StreamedRows) -> bool:
        return bool(np.abs(rows.scores(self.mixture)).max(initial=0) <= EXACT)

    def holds_at(self, point: Point, rows: StreamedRows) -> bool:
        """Whether the gradient agrees with it. A proof at this point needs no more, and no pass."""
        if point.rough or not abs(point.gradient.dot(self.mixture)) <= EXACT:
            return False
        return self.holds_in(rows.subset(np.flatnonzero(point.scores < FAINT)))


def holding(gram: Array, terms: np.ndarray) -> Array:
    """Curvature added to redundant terms holds them still, and changes no score of a step."""
    held = gram.copy()
    held[terms, terms] += np.where(gram[terms, terms] > 0, gram[terms, terms], 1)
    return held


def find_redundancy(
    rows: StreamedRows, sample: StreamedRows, weights: Array, gram: Array, margin: float
) -> Redundancy | None:
    """The terms that add nothing to the others in the sample, unless some only nearly do.

    `gram` is the sample's under these weights, and resolves scaled eigenvalues down to `margin`.
    """
    kept, solve = leading_terms(gram, margin)
    others = np.delete(np.arange(len(gram)), kept)
    if not len(others) or not len(kept):
        return None
    values = np.abs(np.insert(probe(sample.X) - sample.centre, 0, 1, axis=1)[:, others])
    varying = np.count_nonzero(values, axis=0)
    flat = others[varying == 0] - 1  # with no size to judge by, these must be 0 throughout
    if (rows.X[:, flat] != rows.centre[flat]).any():
        return None
    middles = np.sort(values, axis=0)[-1 - np.maximum(varying - 1, 0) // 2, np.arange(len(others))]
    sizes = np.where(varying, middles, 1)
    mixture = np.zeros(len(gram))
    mixture[others] = np.random.default_rng(0).uniform(1, 2, len(others)) / sizes
    mixture[kept] = -solve(mixture[others].dot(gram[others])[kept])
    for _ in range(REFINEMENTS):
        if np.abs(left := sample.scores(mixture)).max() <= EXACT / 10:
            break
        mixture[kept] -= solve(sample.summed(weights * left)[kept])
    found = Redundancy(others, mixture)
    return found if found.holds_in(sample) else None
