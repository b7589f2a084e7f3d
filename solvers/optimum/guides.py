"""Stand-ins for the Hessian, each of which learns from the steps that it gives."""

import math

import numpy as np

from solvers.arrays import Array
from solvers.optimum.factors import solver_of
from solvers.optimum.iterative import Operator
from solvers.optimum.problem import Point
from solvers.optimum.quadratic import model_step

MEMORY = 12
TRUSTED = 3  # steps for which the first inverse keeps its scale: they mostly show nonlinearity


class MatrixGuide:
    """A matrix with BFGS updates, as the steps under an L1 penalty need."""

    def __init__(self, hessian: Array, l1: Array) -> None:
        self.hessian, self.l1 = hessian, l1

    def step(self, point: Point, length: float = 1.0) -> Array:
        """With the curvature divided by `length`, so that zeros stay exact."""
        return model_step(self.hessian / length, point.gradient, point.beta, self.l1)

    def bend(self, point: Point, step: Array) -> float:
        return float(step @ self.hessian @ step)

    def learn(self, step: Array, change: Array) -> None:
        predicted = self.hessian @ step
        expected, found = step @ predicted, step @ change
        if found > 1e-6 * expected > 0:
            vectors = np.array([change, predicted])
            self.hessian += (vectors.T * (1 / found, -1 / expected)) @ vectors


class InverseGuide:
    """L-BFGS, starting from any rough inverse of the Hessian. Nothing is factored twice."""

    def __init__(self, first: Operator) -> None:
        self.first, self.scale = first, 1.0
        self.pairs: list[tuple[Array, Array, float]] = []

    def restart(self, first: Operator, *, forget: bool) -> None:
        self.first, self.scale, self.pairs = first, 1.0, [] if forget else self.pairs

    def step(self, point: Point, length: float = 1.0) -> Array:
        vector, shares = -length * point.gradient, []
        for step, change, bend in reversed(self.pairs):
            shares.append(step.dot(vector) / bend)
            vector -= shares[-1] * change
        vector = self.scale * self.first(vector)
        for step, change, bend in self.pairs:
            vector += (shares.pop() - change.dot(vector) / bend) * step
        return vector

    def bend(self, point: Point, step: Array) -> float:
        return -float(point.gradient.dot(step))

    def learn(self, step: Array, change: Array) -> None:
        if not 0 < (bend := float(step.dot(change))) < math.inf:
            return
        self.pairs = [*self.pairs[1 - MEMORY :], (step, change, bend)]
        if (
            len(self.pairs) > TRUSTED
            and 0 < (expected := change.dot(self.first(change))) < math.inf
        ):
            self.scale = bend / float(expected)


Guide = MatrixGuide | InverseGuide


def guide_from(hessian: Array, l1: Array | None) -> Guide:
    return InverseGuide(solver_of(hessian)) if l1 is None else MatrixGuide(hessian, l1)
