"""The elastic net, with its own weights for every coefficient."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from solvers.arrays import Array


@dataclass(slots=True)
class Penalty:
    """Σ l1ⱼ|βⱼ| + ½ Σ l2ⱼβⱼ², intercept first. A part that is absent is None and costs nothing."""

    l1: Array | None
    l2: Array | None
    on_intercept: bool

    @classmethod
    def uniform(cls, size: int, l1: float, l2: float, on_intercept: bool) -> Self:
        weights = np.empty(size)
        weights[0], weights[1:] = on_intercept, 1
        on_intercept = bool(on_intercept and (l1 or l2))
        return cls(l1 * weights if l1 else None, l2 * weights if l2 else None, on_intercept)

    @property
    def absent(self) -> bool:
        return self.l1 is None and self.l2 is None

    def lasso(self, beta: Array) -> float:
        return 0.0 if self.l1 is None else float(self.l1.dot(np.abs(beta)))

    def value(self, beta: Array) -> float:
        ridge = 0.0 if self.l2 is None else float((self.l2 * beta).dot(beta)) / 2
        return ridge + self.lasso(beta)

    def of(self, chosen: np.ndarray | slice) -> "Penalty":
        l1, l2 = (None if part is None else part[chosen] for part in (self.l1, self.l2))
        return Penalty(l1, l2, self.on_intercept)

    def for_sample(self, stride: float, prior: Array) -> "Penalty":
        """The share of the penalty that falls on one row in `stride`, plus a ridge."""
        l1, l2 = (None if part is None else part / stride for part in (self.l1, self.l2))
        return Penalty(l1, prior if l2 is None else prior + l2, self.on_intercept)
