"""What every penalty provides, to the taught methods and to `fit` alike."""

from abc import ABC, abstractmethod

import numpy as np

from solvers.arrays import Array


class Penalty(ABC):
    """Strengths come one for each coefficient, and 0 leaves the intercept free."""

    label = ""  # in a table
    tex = ""  # the term that it adds to the loss
    l1: Array | None = None  # half the jump of its slope at 0, if it has a kink there
    l2: Array | None = None  # its curvature elsewhere, if it has any

    @abstractmethod
    def value(self, beta: Array) -> float: ...

    @abstractmethod
    def gradient(self, beta: Array) -> Array:
        """The gradient, or at a kink the middle one of the subgradients."""

    @abstractmethod
    def prox(self, point: Array, t: float) -> Array:
        """argmin over β of t·penalty(β) + ‖β − point‖²/2."""

    @property
    def smooth(self) -> bool:
        return self.l1 is None

    @property
    def absent(self) -> bool:
        return self.l1 is None and self.l2 is None

    @property
    def on_intercept(self) -> bool:
        return bool((self.l1 is not None and self.l1[0]) or (self.l2 is not None and self.l2[0]))

    def residual(self, beta: Array, loss_gradient: Array) -> Array:
        """The shortest subgradient of loss + penalty. It is zero exactly at an optimum."""
        slope = loss_gradient + self.gradient(beta)
        if self.l1 is None:
            return slope
        return slope - np.where(beta == 0, np.clip(slope, -self.l1, self.l1), 0)


class Sum(Penalty):
    """A penalty with a kink, plus one with curvature."""

    def __init__(self, kinked: Penalty, curved: Penalty) -> None:
        self._kinked, self._curved = kinked, curved
        self.l1, self.l2 = kinked.l1, curved.l2

    def value(self, beta: Array) -> float:
        return self._kinked.value(beta) + self._curved.value(beta)

    def gradient(self, beta: Array) -> Array:
        return self._kinked.gradient(beta) + self._curved.gradient(beta)

    def prox(self, point: Array, t: float) -> Array:
        raise NotImplementedError("the proximal step of a sum does not follow from its parts")
