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
    """L-BFGS, starting from any rough inverse of the Hessian. Nothing is factored twice.

    It has the compact form of Byrd, Nocedal and Schnabel, whose cost in calls does not grow.
    """

    def __init__(self, first: Operator, size: int) -> None:
        self.first, self.scale, self.learnt = first, 1.0, 0
        self.steps, self.changes = np.zeros((2, MEMORY, size))  # each pair replaces the oldest
        self.bends = np.zeros(MEMORY)
        # Of the triangular matrix of each step's products with its own and later changes.
        self.inverse = np.zeros((MEMORY, MEMORY))

    def restart(self, first: Operator, *, forget: bool) -> None:
        self.first, self.scale = first, 1.0
        if forget:
            self.inverse[:], self.learnt = 0, 0

    def step(self, point: Point, length: float = 1.0) -> Array:
        vector = -length * point.gradient
        if not self.learnt:
            return self.first(vector)
        shares = self.inverse.dot(self.steps.dot(vector))
        vector = self.scale * self.first(vector - shares.dot(self.changes))
        vector += (self.bends * shares - self.changes.dot(vector)).dot(self.inverse).dot(self.steps)
        return vector

    def bend(self, point: Point, step: Array) -> float:
        return -float(point.gradient.dot(step))

    def learn(self, step: Array, change: Array) -> None:
        if not 0 < (bend := float(step.dot(change))) < math.inf:
            return
        slot, self.learnt = self.learnt % MEMORY, self.learnt + 1
        self.steps[slot], self.changes[slot], self.bends[slot] = step, change, bend
        self.inverse[slot] = 0
        self.inverse[:, slot] = self.inverse.dot(self.steps.dot(change)) / -bend
        self.inverse[slot, slot] = 1 / bend
        if self.learnt > TRUSTED and 0 < (expected := change.dot(self.first(change))) < math.inf:
            self.scale = bend / float(expected)


Guide = MatrixGuide | InverseGuide


def guide_from(hessian: Array, l1: Array | None) -> Guide:
    if l1 is None:
        return InverseGuide(solver_of(hessian), len(hessian))
    return MatrixGuide(hessian.astype(np.float64, copy=False), l1)
