"""The logistic loss of labels 0 and 1: f(β) = Σ [log(1 + exp(xᵢβ)) − yᵢ xᵢβ]."""

import numpy as np

from solvers.arrays import Array
from solvers.losses.base import Loss


def softplus(z: Array) -> Array:
    """log(1 + exp(z)). The exponent is never positive, so nothing overflows."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def sigmoid(z: Array) -> Array:
    """1 / (1 + exp(−z)), to full relative precision in both tails."""
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1, small) / (1 + small)


def logistic_loss(beta: Array, X: Array, y: Array) -> float:
    return softplus((1 - 2 * y) * (X @ beta)).sum()


def logistic_gradient(beta: Array, X: Array, y: Array) -> Array:
    return X.T @ (sigmoid(X @ beta) - y)


def logistic_hessian(beta: Array, X: Array) -> Array:
    z = X @ beta
    weighted = X.T * np.sqrt(sigmoid(z) * sigmoid(-z))
    return weighted @ weighted.T


class LogisticLoss(Loss):
    greatest_curvature = 1 / 4  # of σ(1 − σ)

    def value(self, beta: Array) -> float:
        return float(logistic_loss(beta, self._shared_X, self.y))

    def gradient_on(self, beta: Array, X: Array, y: Array) -> Array:
        return logistic_gradient(beta, X, y)

    def hessian(self, beta: Array) -> Array:
        return logistic_hessian(beta, self._shared_X)
