"""What every penalty provides."""

from abc import ABC, abstractmethod

import numpy as np

from solvers.arrays import Array


class Penalty(ABC):
    def __init__(self, lam: Array) -> None:
        """`lam` holds one strength for each coefficient; 0 leaves the intercept free."""
        self.lam = lam

    @abstractmethod
    def value(self, beta: Array) -> float: ...

    @abstractmethod
    def gradient(self, beta: Array) -> Array:
        """The gradient, or one subgradient where there is none."""

    @abstractmethod
    def prox(self, point: Array, t: float) -> Array:
        """argmin over β of t·penalty(β) + ‖β − point‖²/2."""

    def curvature(self) -> Array:
        """The diagonal of the Hessian, where the penalty is smooth."""
        return np.zeros_like(self.lam)

    def residual(self, beta: Array, loss_gradient: Array) -> Array:
        """The shortest subgradient of loss + penalty. It is zero exactly at an optimum."""
        return loss_gradient + self.gradient(beta)


class NoPenalty(Penalty):
    def __init__(self, terms: int) -> None:
        super().__init__(np.zeros(terms))

    def value(self, beta: Array) -> float:
        return 0.0

    def gradient(self, beta: Array) -> Array:
        return self.lam

    def prox(self, point: Array, t: float) -> Array:
        return point
