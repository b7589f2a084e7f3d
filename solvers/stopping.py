"""Stopping rules, alone or combined."""

from dataclasses import dataclass
from typing import Literal

Reason = Literal["gradient", "change", "error", "all", "iterations", "stalled", "diverged"]


@dataclass(frozen=True)
class Stopping:
    """The cap always holds. Of the thresholds that are set, any one or all must be met."""

    iterations: int = 1000
    gradient: float | None = None  # on the length of the shortest subgradient
    change: float | None = None  # on the change of the objective in one iteration
    error: float | None = None  # on the objective divided by the number of rows
    combine: Literal["any", "all"] = "any"

    def reason(self, k: int, gradient: float, change: float, error: float) -> Reason | None:
        measures: dict[Reason, tuple[float, float | None]] = {
            "gradient": (gradient, self.gradient),
            "change": (change, self.change),
            "error": (error, self.error),
        }
        tests = {name: v < limit for name, (v, limit) in measures.items() if limit is not None}
        met = [name for name, passed in tests.items() if passed]
        if met and (self.combine == "any" or len(tests) == 1):
            return met[0]
        if met and len(met) == len(tests):
            return "all"
        return "iterations" if k >= self.iterations else None
