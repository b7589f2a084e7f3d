"""Cheap Hessians for large problems: from a sample of the rows, and in single precision."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array
from solvers.optimum.correlation import denoised
from solvers.optimum.factors import is_definite, lowered_factor
from solvers.optimum.newton import NEARLY_DEPENDENT
from solvers.optimum.problem import Point, Problem
from solvers.optimum.redundancy import find_redundancy, holding
from solvers.optimum.rows import StreamedRows
from solvers.optimum.sampling import Sample

SINGLE_PRECISION = 1e-4  # the least scaled eigenvalue that it resolves well
WEAKLY_CORRELATED = 0.1  # a scaled eigenvalue


def _resolved(problem: Problem[StreamedRows], gram: Array) -> Array | None:
    """The factor of a matrix just below the Hessian, if single precision resolves that."""
    hessian = gram if problem.penalty.l2 is None else problem.with_ridge(gram.copy())
    in_range = 1e-20 < hessian.diagonal().min() <= hessian.diagonal().max() < np.inf
    return lowered_factor(hessian, SINGLE_PRECISION) if in_range else None


@dataclass(slots=True)
class Curvature:
    """The Hessian of the loss over a sample, at the point where it had these weights."""

    sample: Sample
    weights: Array
    gram: Array
    below: Array | None  # the factor of a matrix just below it and the L2 penalty, if definite
    single: bool  # whether single precision resolves it

    @classmethod
    def measure(
        cls, problem: Problem[StreamedRows], sample: Sample, point: Point, *, once: bool = False
    ) -> "Curvature":
        """`once` promises that it will serve at no other point."""
        weights = sample.weights(point)
        weights[weights < 1e-24] = 0  # their products would be slow subnormal numbers
        gram = sample.rows.gram(weights, np.float32)
        if (below := _resolved(problem, gram)) is not None:
            return cls(sample, weights, gram, below, True)
        terms, rows = problem.redundant, problem.exact or problem.rows
        matters = problem.penalty.absent if once else problem.penalty.l2 is None
        if matters and terms is None and np.isfinite(gram).all():
            found = find_redundancy(rows, sample.rows, weights, gram, SINGLE_PRECISION)
            if found and once and found.holds_at(point, rows):
                terms = found.terms
            elif found and found.holds_in(rows):
                terms = problem.redundant = found.terms
        # Under L1 redundant terms must stay free, since the penalty is not flat where the loss is.
        if terms is not None:
            below = _resolved(problem, held := holding(gram, terms))
            if below is not None and problem.penalty.absent:
                return cls(sample, weights, held, below, True)
        single = below is not None
        gram = sample.rows.gram(weights)
        below = lowered_factor(problem.with_ridge(gram.copy()), NEARLY_DEPENDENT)
        return cls(sample, weights, gram, below, single)

    @property
    def definite(self) -> bool:
        return self.below is not None

    @property
    def stride(self) -> float:
        """How many rows a row of the sample stands for, on average over the curvature."""
        return float((self.weights * self.sample.strides).sum() / self.weights.sum())

    def drift(self, point: Point) -> float:
        """The share of the weight that has moved since the measurement."""
        now, norms = self.sample.weights(point), self.sample.norms
        return float((np.abs(now - self.weights) * norms).sum() / (now * norms).sum())

    def denoised(self) -> Array:
        """The matrix with its correlations shrunk as far as sampling noise explains them."""
        gram, weights = self.gram.copy(), self.weights
        # Shrinking would overstate the curvature of a direction that truly has little.
        if self.sample.complete or len(gram) < 3 or not is_definite(gram, WEAKLY_CORRELATED):
            return gram
        covariance = gram[1:, 1:] - np.outer(gram[0, 1:], gram[0, 1:] / gram[0, 0])
        noise = (1 - 1 / self.stride) * weights.dot(weights) / gram[0, 0] ** 2
        gram[1:, 1:] += denoised(covariance, noise)[0] - covariance
        return gram
