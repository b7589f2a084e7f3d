"""The L2 penalty, (λ/2)‖β‖₂²."""

from solvers.arrays import Array
from solvers.penalties.base import Penalty


def ridge(beta: Array, lam: Array) -> float:
    return lam.dot(beta**2) / 2


def ridge_gradient(beta: Array, lam: Array) -> Array:
    return lam * beta


def ridge_prox(u: Array, t: float, lam: Array) -> Array:
    return u / (1 + t * lam)


class Ridge(Penalty):
    label, tex = "L2", r"\frac{\lambda}{2} \lVert \beta \rVert_2^2"

    def __init__(self, lam: Array) -> None:
        self.l2: Array = lam

    def value(self, beta: Array) -> float:
        return float(ridge(beta, self.l2))

    def gradient(self, beta: Array) -> Array:
        return ridge_gradient(beta, self.l2)

    def prox(self, point: Array, t: float) -> Array:
        return ridge_prox(point, t, self.l2)


PENALTY = Ridge
