"""The L1 penalty, λ‖β‖₁."""

import numpy as np

from solvers.arrays import Array
from solvers.penalties.base import Penalty


def lasso(beta: Array, lam: Array) -> float:
    return lam.dot(np.abs(beta))


def lasso_subgradient(beta: Array, lam: Array) -> Array:
    return lam * np.sign(beta)  # sign(0) = 0


def soft_threshold(u: Array, tau: Array | float) -> Array:
    return u - np.clip(u, -tau, tau)


def lasso_prox(u: Array, t: float, lam: Array) -> Array:
    return soft_threshold(u, t * lam)


class Lasso(Penalty):
    label, tex = "L1", r"\lambda \lVert \beta \rVert_1"

    def __init__(self, lam: Array) -> None:
        self.l1: Array = lam

    def value(self, beta: Array) -> float:
        return float(lasso(beta, self.l1))

    def gradient(self, beta: Array) -> Array:
        return lasso_subgradient(beta, self.l1)

    def prox(self, point: Array, t: float) -> Array:
        return lasso_prox(point, t, self.l1)


PENALTY = Lasso
