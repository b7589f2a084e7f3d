"""The elastic net, with its own weights for every coefficient."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from solvers.arrays import Array


@dataclass(slots=True)
class Penalty:
    """Σ l1ⱼ|βⱼ| + ½ Σ l2ⱼβⱼ², intercept first. A part that is absent is None and costs nothing."""

    l1: Array | None = None
    l2: Array | None = None

    @classmethod
    def uniform(cls, size: int, l1: float, l2: float, on_intercept: bool) -> Self:
        weights = np.empty(size)
        weights[0], weights[1:] = on_intercept, 1
        return cls(l1 * weights if l1 else None, l2 * weights if l2 else None)

    @property
    def absent(self) -> bool:
        return self.l1 is None and self.l2 is None

    def lasso(self, beta: Array) -> float:
        return 0.0 if self.l1 is None else float(self.l1.dot(np.abs(beta)))

    def value(self, beta: Array) -> float:
        ridge = 0.0 if self.l2 is None else float((self.l2 * beta).dot(beta)) / 2
        return ridge + self.lasso(beta)

    def scaled(self, factor: float) -> "Penalty":
        return Penalty(*(None if part is None else factor * part for part in (self.l1, self.l2)))
