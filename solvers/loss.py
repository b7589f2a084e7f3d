"""The logistic loss, summed over rows: f(β) = Σ [log(1 + exp(xᵢβ)) − yᵢ xᵢβ]."""

from functools import cached_property

import numpy as np

from solvers.arrays import Array


def softplus(z: Array) -> Array:
    """log(1 + exp(z)). The exponent is never positive, so nothing overflows."""
    result: Array = np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))
    return result


def sigmoid(z: Array) -> Array:
    """1 / (1 + exp(−z)), to full relative precision in both tails."""
    small = np.exp(-np.abs(z))
    result: Array = np.where(z >= 0, 1, small) / (1 + small)
    return result


class LogisticLoss:
    """X includes the column of ones, and y is 0 or 1."""

    def __init__(self, X: Array, y: Array) -> None:
        self.X, self.y = X, y
        self.flip = 1 - 2 * y
        self._point = b""
        self._signal = y

    def signal(self, beta: Array) -> Array:
        """Xβ. The value and the gradient at one point share the product."""
        if (point := beta.tobytes()) != self._point:
            self._point, self._signal = point, self.X @ beta
        return self._signal

    def value(self, beta: Array) -> float:
        z = self.signal(beta)  # z = Xβ
        return float(softplus(self.flip * z).sum())  # flip = 1 − 2y

    def gradient(self, beta: Array) -> Array:
        return self.X.T @ (sigmoid(self.signal(beta)) - self.y)

    def hessian(self, beta: Array) -> Array:
        z = self.signal(beta)
        weighted = self.X * np.sqrt(sigmoid(z) * sigmoid(-z))[:, None]
        result: Array = weighted.T @ weighted
        return result

    def batch_gradient(self, beta: Array, rows: slice | np.ndarray) -> Array:
        """An unbiased estimate of the gradient from some of the rows."""
        X, y = self.X[rows], self.y[rows]
        return X.T @ (sigmoid(X @ beta) - y) * (len(self.y) / len(y))

    @cached_property
    def lipschitz(self) -> float:
        """L = ‖X‖₂²/4, which bounds the Hessian because σ(1 − σ) ≤ 1/4."""
        return float(np.linalg.eigvalsh(self.X.T @ self.X)[-1]) / 4
