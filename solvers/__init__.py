"""Logistic regression solvers: `fit` for the optimum, `solve` for the methods that are taught."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solvers.driver import Plan, solve
    from solvers.losses import LogisticLoss
    from solvers.objective import Objective
    from solvers.optimum import Fit, fit
    from solvers.penalties import Lasso, NoPenalty, Ridge
    from solvers.result import Result
    from solvers.stopping import Stopping

__all__ = [
    "Fit", "Lasso", "LogisticLoss", "NoPenalty", "Objective", "Plan", "Result", "Ridge",
    "Stopping", "fit", "solve",
]  # fmt: skip

_HOMES = {
    "driver": ("Plan", "solve"),
    "losses": ("LogisticLoss",),
    "objective": ("Objective",),
    "optimum": ("Fit", "fit"),
    "penalties": ("Lasso", "NoPenalty", "Ridge"),
    "result": ("Result",),
    "stopping": ("Stopping",),
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that reading solvers.catalogue does not load NumPy.
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"solvers.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'solvers' has no attribute '{name}'")
