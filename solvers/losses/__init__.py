"""The losses, one a file: plain functions, which are taught, and a class that calls them."""

from solvers.losses.base import Loss
from solvers.losses.logistic import LogisticLoss

__all__ = ["LogisticLoss", "Loss"]
