"""The losses, one a file: plain functions, which are taught, and a class that calls them."""

from solvers.arrays import Array
from solvers.losses.base import Loss
from solvers.losses.logistic import LogisticLoss
from solvers.losses.softmax import SoftmaxLoss

__all__ = ["LogisticLoss", "Loss", "SoftmaxLoss", "loss_for"]


def loss_for(X: Array, y: Array, *, penalised: bool) -> Loss:
    """Only a penalty can tell apart tables whose rows all differ by one vector."""
    return SoftmaxLoss(X, y, reference=not penalised) if y.max() > 1 else LogisticLoss(X, y)
