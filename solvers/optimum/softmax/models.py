"""Newton's quadratic model of the softmax loss, with the Hessian as a matrix or as a product."""

from functools import cached_property

import numpy as np

from solvers.arrays import Array
from solvers.optimum.factors import is_definite
from solvers.optimum.iterative import conjugate_gradients, proximal_step
from solvers.optimum.newton import NEARLY_DEPENDENT, VANISHING
from solvers.optimum.problem import Point, Problem
from solvers.optimum.quadratic import model_step
from solvers.optimum.softmax.bound import GapBound
from solvers.optimum.softmax.kronecker import Kronecker, curvatures, mean_covariance, ridge_of
from solvers.optimum.softmax.rows import SoftmaxRows

# Of the curvature: enough to factor the matrix, too little to bend a step.
FAINT = {np.float64: 1e-14, np.float32: 1e-6}


def dense_hessian(problem: Problem[SoftmaxRows], sample: SoftmaxRows, chances: Array) -> Array:
    """Of the loss, as the sample estimates it, and of the L2 penalty."""
    hessian = loss_hessian(sample, chances, problem.rows.count, problem.penalty.l1)
    return problem.with_ridge(hessian.reshape(sample.classes * sample.terms, -1))


def loss_hessian(sample: SoftmaxRows, chances: Array, count: int, l1: Array | None = None) -> Array:
    """Over `count` rows like the sample's, and made definite along the shifts."""
    hessian = sample.hessian(chances)
    hessian *= count / sample.count
    # The loss is flat along a common shift of a term. Without L1 the step has no part along it,
    # so any curvature may be put there. With L1 the step must be free to slide.
    added = np.einsum("kjkj->j", hessian) / sample.classes**2
    if l1 is not None:
        added[l1[: sample.terms] > 0] *= FAINT[sample.precision]
    np.einsum("kjlj->klj", hessian)[...] += added
    return hessian


class _AtPoint:
    def __init__(self, problem: Problem[SoftmaxRows], point: Point) -> None:
        self.problem, self.point, self.rows = problem, point, problem.rows
        self.chances = self.rows.probabilities(point)

    def deviations(self, step: Array) -> Array:
        """The relative change of each probability, to first order."""
        change = self.rows.product(step)
        change -= change.take(self.rows.own)
        change -= np.einsum("ki,ki->i", change, self.chances)
        return change

    def effect(self, step: Array) -> tuple[Array, bool]:
        change = self.deviations(step)
        change.ravel()[self.rows.own] = 0
        return change, bool(np.abs(change).max() <= 0.5)

    def stretch(self, descent: float) -> float:
        return 1.0


class DenseModel(_AtPoint):
    def __init__(self, problem: Problem[SoftmaxRows], point: Point) -> None:
        super().__init__(problem, point)
        self.hessian = dense_hessian(problem, self.rows, self.chances)

    def is_definite(self) -> bool:
        return is_definite(self.hessian, NEARLY_DEPENDENT)

    def step(self) -> Array:
        point = self.point
        return model_step(self.hessian, point.gradient, point.beta, self.problem.penalty.l1)

    def is_resolved(self) -> bool:
        return self.chances.min() > VANISHING or self.is_definite()

    def is_sound(self) -> bool:
        if self.problem.penalty.smooth:
            return self.is_definite()
        terms = self.rows.terms  # L1 leaves the shifts flat, so the first class is held still
        return is_definite(self.hessian[terms:, terms:], NEARLY_DEPENDENT)


class ProductModel(_AtPoint):
    """For sizes whose Hessian is too large to hold."""

    @cached_property
    def gram(self) -> Array:
        return self.rows.design.gram(curvatures(self.chances))

    def times(self, step: Array) -> Array:
        product = self.rows.summed(self.chances * self.deviations(step)).ravel()
        return product if (l2 := self.problem.penalty.l2) is None else product + l2 * step

    def is_definite(self) -> bool:
        return is_definite(self.gram, NEARLY_DEPENDENT)

    def step(self) -> Array:
        point, penalty = self.point, self.problem.penalty
        if penalty.l1 is not None:
            return proximal_step(self.times, self._diagonal(), point, penalty.l1)
        guide = Kronecker(mean_covariance(self.chances), self.gram, ridge_of(self.problem))
        return conjugate_gradients(self.times, guide.solve, point)

    def is_resolved(self) -> bool:
        """An inexact step proves nothing, so the bound must."""
        bound = GapBound(self.problem, self.rows, self.point, 1)
        return bound.usable and bound.proves(self.point, np.inf)

    def is_sound(self) -> bool:
        return False

    def _diagonal(self) -> Array:
        weights = self.chances * np.abs(1 - self.chances)
        diagonal = np.zeros((self.rows.classes, self.rows.terms))
        diagonal[:, 0] = weights.sum(axis=1)
        for block in self.rows.blocks:
            diagonal[:, 1:] += weights[:, block] @ np.square(self.rows.design.centred(block))
        self.rows.refuse_bad_values(diagonal)
        l2 = self.problem.penalty.l2
        return diagonal.ravel() + (1e-200 if l2 is None else l2)
