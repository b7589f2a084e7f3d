"""The L2 penalty, (λ/2)‖β‖₂²."""

from solvers.arrays import Array
from solvers.penalties.base import Penalty


class Ridge(Penalty):
    def value(self, beta: Array) -> float:
        return float(self.lam @ beta**2) / 2

    def gradient(self, beta: Array) -> Array:
        return self.lam * beta

    def prox(self, point: Array, t: float) -> Array:
        return point / (1 + t * self.lam)

    def curvature(self) -> Array:
        return self.lam
