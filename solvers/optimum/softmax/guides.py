"""Two stand-ins for the Hessian, each of which learns from the steps that it gives."""

import numpy as np

from solvers.arrays import Array
from solvers.optimum.problem import Point, Problem
from solvers.optimum.quadratic import model_step
from solvers.optimum.quasi_newton import bfgs_update
from solvers.optimum.softmax.kronecker import Kronecker, curvatures, mean_covariance, ridge_of
from solvers.optimum.softmax.models import dense_hessian
from solvers.optimum.softmax.rows import SoftmaxRows

MEMORY = 12


class DenseGuide:
    """The Hessian of a sample, with BFGS updates."""

    def __init__(self, problem: Problem[SoftmaxRows], sample: SoftmaxRows, chances: Array) -> None:
        self.hessian, self.l1 = dense_hessian(problem, sample, chances), problem.penalty.l1

    def step(self, point: Point) -> Array:
        return model_step(self.hessian, point.gradient, point.beta, self.l1)

    def learn(self, step: Array, change: Array) -> None:
        bfgs_update(self.hessian, step, change)


class KroneckerGuide:
    """L-BFGS, starting from a Kronecker product. It serves smooth problems of any size."""

    def __init__(self, problem: Problem[SoftmaxRows], sample: SoftmaxRows, chances: Array) -> None:
        gram = sample.gram(curvatures(chances)) * (problem.rows.count / sample.count)
        self.first = Kronecker(mean_covariance(chances), gram, ridge_of(problem))
        self.pairs: list[tuple[Array, Array, float]] = []
        self.scale = 1.0

    def step(self, point: Point) -> Array:
        vector, shares = -point.gradient, []
        for step, change, bend in reversed(self.pairs):
            shares.append(step.dot(vector) / bend)
            vector -= shares[-1] * change
        vector = self.scale * self.first.solve(vector)
        for step, change, bend in self.pairs:
            vector += (shares.pop() - change.dot(vector) / bend) * step
        return vector

    def learn(self, step: Array, change: Array) -> None:
        bend, expected = float(step.dot(change)), float(change.dot(self.first.solve(change)))
        if bend > 0 and expected > 0 and np.isfinite(expected):
            self.pairs = [*self.pairs[1 - MEMORY :], (step, change, bend)]
            self.scale = bend / expected
