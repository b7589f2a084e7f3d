"""The L1 penalty, λ‖β‖₁."""

import numpy as np

from solvers.arrays import Array
from solvers.penalties.base import Penalty


def soft_threshold(v: Array, amount: Array | float) -> Array:
    result: Array = v - np.clip(v, -amount, amount)
    return result


class Lasso(Penalty):
    def value(self, beta: Array) -> float:
        return float(self.lam @ np.abs(beta))

    def gradient(self, beta: Array) -> Array:
        return self.lam * np.sign(beta)  # sign(0) = 0

    def prox(self, point: Array, t: float) -> Array:
        return soft_threshold(point, t * self.lam)

    def residual(self, beta: Array, loss_gradient: Array) -> Array:
        at_kink = soft_threshold(loss_gradient, self.lam)
        return np.where(beta == 0, at_kink, super().residual(beta, loss_gradient))
