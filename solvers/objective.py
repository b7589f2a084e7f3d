"""Loss plus penalty, with a count of the work spent on it."""

import numpy as np

from solvers.arrays import Array
from solvers.losses import Loss
from solvers.penalties import Penalty


class Objective:
    def __init__(self, loss: Loss, penalty: Penalty) -> None:
        self.loss, self.penalty = loss, penalty
        self.rows = len(loss.y)
        # Each value, gradient or Hessian asked for is one pass over the data.
        self.passes = 0.0
        # The method and the driver ask at the same points, so the last answers are kept.
        self._value = (b"", 0.0)
        self._gradient = (b"", np.empty(0))

    @property
    def lipschitz(self) -> float:
        l2 = self.penalty.l2
        return self.loss.lipschitz + (0 if l2 is None else float(l2.max()))

    def value(self, beta: Array) -> float:
        self.passes += 1
        if (point := beta.tobytes()) != self._value[0]:
            self._value = point, self.loss.value(beta) + self.penalty.value(beta)
        return self._value[1]

    def loss_gradient(self, beta: Array) -> Array:
        self.passes += 1
        if (point := beta.tobytes()) != self._gradient[0]:
            self._gradient = point, self.loss.gradient(beta)
        return self._gradient[1]

    def gradient(self, beta: Array) -> Array:
        return self.loss_gradient(beta) + self.penalty.gradient(beta)

    def batch_gradient(self, beta: Array, rows: np.ndarray) -> Array:
        self.passes += len(rows) / self.rows
        return self.loss.batch_gradient(beta, rows) + self.penalty.gradient(beta)

    def hessian(self, beta: Array) -> Array:
        self.passes += 1
        l2 = self.penalty.l2
        return self.loss.hessian(beta) + (0 if l2 is None else np.diag(l2))

    def optimality(self, beta: Array) -> float:
        """The distance from optimality: the length of the shortest subgradient."""
        return float(np.linalg.norm(self.penalty.residual(beta, self.loss_gradient(beta))))
