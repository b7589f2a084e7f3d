"""No penalty."""

import numpy as np

from solvers.arrays import Array
from solvers.penalties.base import Penalty


class NoPenalty(Penalty):
    def value(self, beta: Array) -> float:
        return 0.0

    def gradient(self, beta: Array) -> Array:
        return np.zeros_like(beta)

    def prox(self, point: Array, t: float) -> Array:
        return point


PENALTY = NoPenalty
