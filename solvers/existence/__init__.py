"""Whether an optimum exists and is unique. X is standardised, after a leading column of ones."""

from solvers.existence.dependence import Dependence, find_dependence
from solvers.existence.separation import Separation, find_separation
from solvers.existence.uniqueness import lasso_is_unique

__all__ = ["Dependence", "Separation", "find_dependence", "find_separation", "lasso_is_unique"]
