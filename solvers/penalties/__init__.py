"""The penalties, one a file."""

from solvers.penalties.base import NoPenalty, Penalty
from solvers.penalties.lasso import Lasso
from solvers.penalties.ridge import Ridge

__all__ = ["Lasso", "NoPenalty", "Penalty", "Ridge"]
