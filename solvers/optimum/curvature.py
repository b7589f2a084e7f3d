"""Cheap Hessians for large problems: from a sample of the rows, and in single precision."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array
from solvers.optimum.newton import NEARLY_DEPENDENT, keeps_dual_feasible
from solvers.optimum.problem import Point, Problem
from solvers.optimum.quadratic import is_definite, model_step
from solvers.optimum.rows import Rows, row_weights
from solvers.optimum.sampling import Sample

SINGLE_PRECISION = 1e-4  # the least scaled eigenvalue that it resolves well


@dataclass(slots=True)
class Curvature:
    """The Hessian of the loss over a sample, at the point where it had these weights."""

    sample: Sample
    weights: Array
    gram: Array
    definite: bool  # with the L2 penalty

    @classmethod
    def measure(cls, problem: Problem[Rows], sample: Sample, point: Point) -> "Curvature":
        weights = sample.weights(point)
        weights[weights < 1e-24] = 0  # their products would be slow subnormal numbers
        gram = sample.rows.gram(weights, np.float32)
        hessian = problem.with_ridge(gram.copy())
        if hessian.diagonal().min() > 1e-20 and is_definite(hessian, SINGLE_PRECISION):
            return cls(sample, weights, gram, True)
        gram = sample.rows.gram(weights)
        definite = is_definite(problem.with_ridge(gram.copy()), NEARLY_DEPENDENT)
        return cls(sample, weights, gram, definite)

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
        gram, weights = self.gram, self.weights
        width = len(gram) - 1
        if self.sample.complete or not self.definite or width < 2:
            return gram.copy()
        covariance = gram[1:, 1:] - np.outer(gram[0, 1:], gram[0, 1:] / gram[0, 0])
        precisions = 1 / (covariance.diagonal() + 1e-100)
        np.fill_diagonal(covariance, 0)
        observed = precisions @ np.square(covariance) @ precisions
        noise = width * (width - 1) * weights.dot(weights) / gram[0, 0] ** 2
        shrunk = gram.copy()
        shrunk[1:, 1:] -= min(1, (1 - 1 / self.stride) * noise / observed) * covariance
        return shrunk

    def duality_gap(self, problem: Problem[Rows], point: Point) -> float:
        """A bound on the distance to the least objective, however poor the sample is.

        The step that this Hessian gives shifts the sample's probabilities to a point of the dual
        problem. The gap is the divergence of the shift, to second order, plus the penalty's part.
        """
        hessian = problem.with_ridge(self.gram.copy())
        step = model_step(hessian, point.gradient, point.beta, problem.penalty.l1)
        change = self.sample.rows.scores(step)
        shifts, misses = self.weights * change, point.misses(self.sample.chosen)
        if not keeps_dual_feasible(shifts, misses):
            return np.inf
        divergence = (shifts / row_weights(misses)).dot(shifts) / 2
        return float(problem.descent(point, step) - shifts.dot(change) + divergence)
