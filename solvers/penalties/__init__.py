"""The penalties, one a file: plain functions, which are taught, and a class that calls them."""

from importlib import import_module

import numpy as np

from solvers.arrays import Array
from solvers.penalties.base import Penalty, Sum
from solvers.penalties.lasso import Lasso
from solvers.penalties.none import NoPenalty
from solvers.penalties.ridge import Ridge

__all__ = ["Lasso", "NoPenalty", "Penalty", "Ridge", "part_of", "penalty_named", "penalty_with"]


def penalty_named(name: str, *strengths: Array) -> Penalty:
    """One of `catalogue.PENALTIES`, with its strengths in the order that is listed there."""
    penalty: Penalty = import_module(f"solvers.penalties.{name}").PENALTY(*strengths)
    return penalty


def penalty_with(l1: Array | None, l2: Array | None) -> Penalty:
    if l1 is None:
        return NoPenalty() if l2 is None else Ridge(l2)
    return Lasso(l1) if l2 is None else Sum(Lasso(l1), Ridge(l2))


def part_of(penalty: Penalty, chosen: np.ndarray | slice) -> Penalty:
    """The penalty on some of the coefficients."""
    l1, l2 = (None if part is None else part[chosen] for part in (penalty.l1, penalty.l2))
    return penalty_with(l1, l2)
