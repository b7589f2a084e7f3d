"""What a taught method returns."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array
from solvers.stopping import Reason


@dataclass(frozen=True)
class Trace:
    """Row 0 is the start; row k follows iteration k and holds the step that led to it."""

    beta: Array
    cost: Array
    step: Array
    optimality: Array
    passes: Array

    def best_so_far(self) -> Array:
        return np.minimum.accumulate(self.cost)


@dataclass(frozen=True)
class Result:
    trace: Trace
    reason: Reason
    last_step: float  # after a stall, the step that it collapsed to

    @property
    def iterations(self) -> int:
        return len(self.trace.cost) - 1

    @property
    def best(self) -> int:
        """The row of the answer: the point that met the gradient test, or else the lowest."""
        if self.reason in ("gradient", "all"):
            return self.iterations
        return int(np.argmin(self.trace.cost))

    @property
    def beta(self) -> Array:
        point: Array = self.trace.beta[self.best]
        return point

    @property
    def cost(self) -> float:
        return float(self.trace.cost[self.best])

    @property
    def optimality(self) -> float:
        return float(self.trace.optimality[self.best])
