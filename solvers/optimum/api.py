"""`fit` and its result."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Array
from solvers.optimum.inputs import checked_amount, checked_data
from solvers.optimum.newton import FINEST_TOL
from solvers.optimum.outliers import despite_outliers
from solvers.optimum.softmax.shifts import as_reported
from solvers.optimum.tall import Solution, solve_tall, stacked
from solvers.optimum.wide import solve_wide
from solvers.penalties import penalty_with

SHIFT_NOISE = 1e-12  # of the objective


@dataclass(frozen=True, eq=False)
class Fit:
    """The optimum if `converged`, and otherwise the last point that was reached.

    With K ≥ 3 classes, `intercept` has shape (K,) and `coef` has a row for each class.
    """

    intercept: float | Array
    coef: Array
    converged: bool
    objective: float
    iterations: int

    @property
    def beta(self) -> Array:
        """The intercept and then the coefficients: a vector, or a row for each of K ≥ 3 classes."""
        return stacked(self.intercept, self.coef.T).T


def fit(
    X: ArrayLike,
    y: ArrayLike,
    l1: float = 0.0,
    l2: float = 0.0,
    *,
    penalise_intercept: bool = False,
    start: Fit | None = None,
    tol: float = 5e-9,
) -> Fit:
    """Minimise Σ [log(1 + exp(zᵢ)) − yᵢzᵢ] + l1‖w‖₁ + (l2/2)‖w‖², where z = b + Xw.

    X is used as given and has no column of ones; y is 0 or 1. With y in 0 … K−1 the loss is the
    softmax one, Σ [log Σₖ exp(zᵢₖ) − zᵢ of class yᵢ]: a penalty covers all K rows, and without one
    the first row is 0. `start` is an earlier fit to start from, and `tol` bounds the relative gap
    to the least objective. Separated data without a penalty has no optimum, so `converged` is
    False. Bad input raises ValueError.
    """
    X, y, classes = checked_data(X, y)
    l1, l2 = checked_amount("l1", l1), checked_amount("l2", l2)
    tol = max(checked_amount("tol", tol), FINEST_TOL)
    weights = np.empty(X.shape[1] + 1)
    weights[0], weights[1:] = bool(penalise_intercept), 1
    penalty = penalty_with(l1 * weights if l1 else None, l2 * weights if l2 else None)
    beta = None if start is None else _starting_point(start, X.shape[1], classes)
    y = y if classes == 2 else y.astype(np.intp)

    def solve(X: Array, y: np.ndarray, tol: float) -> Solution:
        return (solve_wide if X.shape[1] > len(X) else solve_tall)(X, y, penalty, beta, tol)

    # A trial step may overflow; the line search then refuses it.
    with np.errstate(all="ignore"):
        found = solve(X, y, tol)
        if found.doubtful or not found.converged:
            found = despite_outliers(solve, X, y, penalty, found, tol)
    beta = found.beta if classes == 2 else as_reported(found.beta, penalty)
    if classes > 2 and not penalty.smooth:
        # A far cell can keep the steps from settling the shift, and then their stop was wrong.
        gain = sum(map(penalty.value, found.beta.T)) - sum(map(penalty.value, beta.T))
        found.objective -= gain
        found.converged &= gain <= max(tol, SHIFT_NOISE) * found.objective
    beta.setflags(write=False)
    intercept = float(beta[0]) if classes == 2 else beta[0]
    return Fit(intercept, beta[1:].T, found.converged, found.objective, found.steps)


def _starting_point(start: Fit, width: int, classes: int) -> Array:
    shape = (width,) if classes == 2 else (classes, width)
    if not isinstance(start, Fit) or np.shape(start.coef) != shape:
        raise ValueError(
            f"start must be an earlier Fit of {classes} classes and {width} coefficients"
        )
    return stacked(start.intercept, np.transpose(start.coef))
