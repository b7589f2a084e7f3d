"""A bound on the gap that needs no Hessian."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.curvature import SINGLE_PRECISION
from solvers.optimum.factors import is_definite
from solvers.optimum.newton import NEARLY_DEPENDENT
from solvers.optimum.problem import Point, Problem
from solvers.optimum.redundancy import find_redundancy, holding
from solvers.optimum.softmax.kronecker import Kronecker, class_covariance, ridge_of
from solvers.optimum.softmax.rows import SoftmaxRows

UNRESOLVED = 1e-5  # single precision may overstate a smaller weight many times


class GapBound:
    """With class shares π and wᵢ = minₖ pᵢₖ/πₖ, row i has at least wᵢ times the curvature of π.

    So a Kronecker product lies below the Hessian, over any of the rows. Its step shifts their
    probabilities to a point of the dual problem, whose gap is the divergence of the shift.
    """

    def __init__(
        self, problem: Problem[SoftmaxRows], rows: SoftmaxRows, point: Point, share: float
    ) -> None:
        """It uses about this share of the rows: those of most weight."""
        ridge = ridge_of(problem)
        self.penalty, self.shares = problem.penalty, rows.sizes / rows.count
        ratios = rows.probabilities(point)
        ratios /= self.shares[:, None].astype(rows.precision)
        weights, self.chosen = ratios.min(axis=0), None
        if single := rows.precision is np.float32:
            weights[weights < UNRESOLVED] = 0
        if share < 1:
            some = np.sort(weights[:: 1 + rows.count // 1000])
            self.chosen = np.flatnonzero(weights >= some[int((1 - share) * len(some))])
            rows, weights = rows.subset(self.chosen), weights[self.chosen]
        self.rows, self.weights = rows, weights
        gram = rows.gram(weights)
        margin = SINGLE_PRECISION if single else NEARLY_DEPENDENT
        self.usable = is_definite(gram if ridge is None else gram + np.diag(ridge), margin)
        if not self.usable and self.penalty.absent and single and np.isfinite(gram).all():
            design = (problem.exact or problem.rows).design
            sample = design if self.chosen is None else design.subset(self.chosen)
            found = find_redundancy(design, sample, weights, gram, margin)
            if found and found.holds_in(design):
                self.usable = is_definite(gram := holding(gram, found.terms), margin)
        self.usable &= not single or 1e-20 < gram.diagonal().min() <= gram.max() < np.inf
        self.below = Kronecker(class_covariance(self.shares), gram, ridge, below=True)

    def estimate(self, point: Point) -> float:
        """The bound, provided that the dual point is feasible."""
        slope, shift_gap = self._subgradient(point)
        return abs(float(slope.dot(self.below.solve(slope)))) / 2 + shift_gap

    def proves(self, point: Point, allowed: float) -> bool:
        """Whether the dual point is feasible, and its gap within what is allowed."""
        slope, shift_gap = self._subgradient(point)
        step = self.below.solve(slope)
        change = self.rows.product(step)
        shifts = (change - self.shares.dot(change)) * self.weights * self.shares[:, None]
        relative = shifts / self.rows.probabilities(point, self.chosen)
        # Probabilities that have fallen since the weights were taken raise the divergence.
        rise = max(np.vdot(shifts, relative - change), 0)
        gap = (abs(slope.dot(step)) + rise) / 2 + shift_gap
        return bool(np.abs(relative).max() <= 0.5 and gap <= allowed)

    def _subgradient(self, point: Point) -> tuple[Array, float]:
        """A short subgradient, and the gain that common shifts of the terms might still bring."""
        beta, gradient = self.rows.by_class(point.beta), self.rows.by_class(point.gradient)
        if self.penalty.l1 is None:
            return point.gradient, 0.0  # from a start that sums to zero, no step shifts
        l1 = self.penalty.l1[: self.rows.terms]
        pull = np.where(beta == 0, np.clip(-gradient, -l1, l1), l1 * np.sign(beta))
        # The zeros give what room they have to make each term's entries sum to zero.
        excess = (gradient + pull).sum(axis=0)
        room = np.where(beta == 0, l1 + np.sign(excess) * pull, 0)
        pull -= room * np.clip(excess / (room.sum(axis=0) + 1e-300), -1, 1)
        slope = gradient + pull
        left = np.abs(slope.sum(axis=0)) * (l1 > 0)
        reach = 2 * np.abs(beta).max(axis=0)
        if self.penalty.l2 is not None:
            reach = np.fmin(reach, left / (len(beta) * self.penalty.l2[: self.rows.terms]))
        return slope.ravel(), float(left.dot(reach))
