"""Cheap Hessians for large problems: from a sample of the rows, and in single precision."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array
from solvers.optimum.newton import NEARLY_DEPENDENT, keeps_dual_feasible
from solvers.optimum.problem import Point, Problem
from solvers.optimum.quadratic import independence, model_step
from solvers.optimum.rows import StreamedRows, row_losses, row_weights

SINGLE_PRECISION_INDEPENDENCE = 1e-3


@dataclass(slots=True)
class Sample:
    rows: StreamedRows
    chosen: np.ndarray | slice
    stride: float  # how many rows each one stands for

    @classmethod
    def draw(cls, rows: StreamedRows, size: int) -> "Sample":
        """A seeded row from each of `size` equal runs, so neither order nor period biases it."""
        count = len(rows.X)
        if 2 * size > count:
            return cls(rows, slice(None), 1.0)
        edges = np.arange(size + 1) * count // size
        offsets = np.random.default_rng(0).random(size) * np.diff(edges)
        chosen = edges[:-1] + offsets.astype(np.intp)
        return cls(rows.subset(chosen), chosen, count / size)

    @property
    def size(self) -> int:
        return len(self.rows.X)

    def weights(self, point: Point) -> Array:
        return self.stride * row_weights(point.misses[self.chosen])

    def best_length(self, point: Point, step: Array, curvature: float, ridge: float) -> float:
        """Where the sample expects the least objective along a step that the model ends at 1."""
        change = self.rows.scores(step)
        scores, misses = point.scores[self.chosen], point.misses[self.chosen]
        length = 1.0
        for _ in range(3):
            moved = row_losses(scores + length * change)[1]
            slope = self.stride * (moved - misses).dot(change) + ridge * length - curvature
            bend = self.stride * (row_weights(moved) * change).dot(change) + ridge
            factor = min(max(1 - float(slope / (bend * length)), 0.5), 2.0)
            length *= factor
            if abs(factor - 1) < 0.1:
                break
        return length if length > 0 else 1.0


@dataclass(slots=True)
class Curvature:
    """The Hessian of the loss over a sample, at the point where it had these weights."""

    sample: Sample
    weights: Array
    gram: Array
    definite: bool

    @classmethod
    def measure(cls, sample: Sample, point: Point) -> "Curvature":
        weights = sample.weights(point)
        weights[weights < 1e-24] = 0  # their products would be slow subnormal numbers
        gram = sample.rows.gram(weights, np.float32)
        if gram.diagonal().min() > 1e-20 and independence(gram) > SINGLE_PRECISION_INDEPENDENCE:
            return cls(sample, weights, gram, True)
        gram = sample.rows.gram(weights)
        return cls(sample, weights, gram, independence(gram) > NEARLY_DEPENDENT)

    def drift(self, point: Point) -> float:
        """The share of the weight that has moved since the measurement."""
        some = slice(None, None, 1 + self.sample.size // 2000)
        now = self.sample.stride * row_weights(point.misses[self.sample.chosen][some])
        return float(np.abs(now - self.weights[some]).sum() / now.sum())

    def denoised(self) -> Array:
        """The matrix with its correlations shrunk as far as sampling noise explains them."""
        gram, weights = self.gram, self.weights
        width = len(gram) - 1
        if self.sample.stride == 1 or width < 2:
            return gram.copy()
        covariance = gram[1:, 1:] - np.outer(gram[0, 1:], gram[0, 1:] / gram[0, 0])
        precisions = 1 / covariance.diagonal()
        np.fill_diagonal(covariance, 0)
        observed = precisions @ np.square(covariance) @ precisions
        noise = width * (width - 1) * weights.dot(weights) / gram[0, 0] ** 2
        shrunk = gram.copy()
        shrunk[1:, 1:] -= min(1, (1 - 1 / self.sample.stride) * noise / observed) * covariance
        return shrunk

    def duality_gap(self, problem: Problem, point: Point) -> float:
        """A bound on the distance to the least objective, however poor the sample is.

        The step that this Hessian gives shifts the sample's probabilities to a point of the dual
        problem. The gap is the divergence of the shift, to second order, plus the penalty's part.
        """
        hessian = problem.with_ridge(self.gram.copy())
        step = model_step(hessian, point.gradient, point.beta, problem.penalty.l1)
        change = self.sample.rows.scores(step)
        shifts, misses = self.weights * change, point.misses[self.sample.chosen]
        if not keeps_dual_feasible(shifts, misses):
            return np.inf
        divergence = (shifts / row_weights(misses)).dot(shifts) / 2
        return float(problem.descent(point, step) - shifts.dot(change) + divergence)
