"""Step rules: each gives the t of β ← β − t g."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array
from solvers.objective import Objective

SHRINK = 0.7
SUFFICIENT = 0.5
RESOLUTION = float(np.finfo(float).eps)


class StalledError(Exception):
    """The step has become too short to change the coefficients."""

    def __init__(self, step: float) -> None:
        super().__init__(step)
        self.step = step


def backtrack(f: Objective, beta: Array, d: Array, drop: float, t: float) -> float:
    here = f.value(beta)
    # "not <=" also rejects NaN.
    while not f.value(beta - t * d) <= here - t * drop:
        t *= SHRINK
        if not t * np.linalg.norm(d) > RESOLUTION * (1 + np.linalg.norm(beta)):
            raise StalledError(t)
    return t


@dataclass
class StepRule:
    """The fixed step, and the base of the other rules."""

    size: float

    @staticmethod
    def default_size(lipschitz: float) -> float:
        return 1 / lipschitz

    def scheduled(self, k: int) -> float:
        """The step of iteration k, for rules that need not look at the objective."""
        return self.size

    def step(self, f: Objective, beta: Array, g: Array, k: int) -> float:
        return self.scheduled(k)


class UnitLength(StepRule):
    @staticmethod
    def default_size(lipschitz: float) -> float:
        return 0.1

    def step(self, f: Objective, beta: Array, g: Array, k: int) -> float:
        return self.size / (float(np.linalg.norm(g)) or 1.0)


class Diminishing(StepRule):
    @staticmethod
    def default_size(lipschitz: float) -> float:
        return 2 / lipschitz

    def scheduled(self, k: int) -> float:
        return float(self.size / np.sqrt(k))


class Backtracking(StepRule):
    @staticmethod
    def default_size(lipschitz: float) -> float:
        return 10.0

    def step(self, f: Objective, beta: Array, g: Array, k: int) -> float:
        self.size = backtrack(f, beta, g, SUFFICIENT * float(g @ g), self.size)
        return self.size


STEP_RULES: dict[str, type[StepRule]] = {
    "backtracking": Backtracking,
    "fixed": StepRule,
    # A move of length η‖g‖ along the unit direction −g/‖g‖ is −ηg: the fixed step.
    "proportional": StepRule,
    "unit_length": UnitLength,
    "diminishing": Diminishing,
}
