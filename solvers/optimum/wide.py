"""More columns than rows: an optimum lies in a small subspace, so solve it there."""

from dataclasses import replace

import numpy as np

from solvers.arrays import Array
from solvers.losses.logistic import sigmoid
from solvers.optimum.basis import typical_values
from solvers.optimum.factors import cholesky, is_definite, solve_positive
from solvers.optimum.inputs import BAD_VALUES
from solvers.optimum.softmax.rows import class_residuals
from solvers.optimum.tall import (
    QUASI_NEWTON_TOL,
    Solution,
    first_try,
    solve_tall,
    stacked,
)
from solvers.penalties import Penalty, part_of

SMALL_KERNEL = 200  # rows, up to which a matrix over them costs less than steps without one
VERY_WIDE = 5  # columns a row, beyond which L1 is quicker on a few of them
ROUGH_TOL = 1e-3  # enough to tell which columns are missing


def solve_wide(
    X: Array, y: np.ndarray, penalty: Penalty, start: Array | None, tol: float
) -> Solution:
    count, width = X.shape
    large = count > SMALL_KERNEL and (penalty.smooth or width <= VERY_WIDE * count)
    roughly = y.dtype.kind == "f" and tol >= QUASI_NEWTON_TOL
    if large and roughly and (found := first_try(X, y, penalty, start, tol)):
        return found
    if not np.isfinite(X).all():
        raise ValueError(BAD_VALUES)
    if penalty.l1 is not None:
        return _on_working_columns(X, y, penalty, penalty.l1[1:], start, tol)
    if found := _in_row_space(X, y, penalty, start, tol):
        return found
    return solve_tall(X, y, penalty, start, tol)


def _on_working_columns(
    X: Array, y: np.ndarray, penalty: Penalty, l1: Array, start: Array | None, tol: float
) -> Solution:
    """Solve on a few columns, and add those whose gradient beats the penalty until none does."""
    centred = X if penalty.on_intercept else X - typical_values(X)
    shape = (X.shape[1] + 1,) if y.dtype.kind == "f" else (X.shape[1] + 1, y.max() + 1)
    beta = np.zeros(shape) if start is None else start.copy()
    working = _used_terms(beta)
    working[0] = True
    steps, aim = 0, max(tol, ROUGH_TOL)
    while True:
        part = X[:, working[1:]]
        found = solve_tall(part, y, part_of(penalty, working), beta[working], aim)
        beta[working], steps = found.beta, steps + found.steps
        scores = found.beta[0] + part @ found.beta[1:]
        residuals = sigmoid(scores) - y if beta.ndim == 1 else class_residuals(scores.T, y)
        distance = np.abs(np.atleast_2d(residuals @ centred)).max(axis=0) - l1
        excess = np.where(working[1:], 0, distance - 1e-12 * l1)
        if (missing := np.count_nonzero(excess > 0)) == 0:
            if aim == tol:
                return replace(found, beta=beta, steps=steps)
            aim = tol
        room = max(32, np.count_nonzero(_used_terms(beta)))
        working[1 + np.argsort(-excess, kind="stable")[: min(missing, room)]] = True


def _used_terms(beta: Array) -> np.ndarray:
    return np.asarray(beta.reshape(len(beta), -1).any(axis=1))


def _in_row_space(
    X: Array, y: np.ndarray, penalty: Penalty, start: Array | None, tol: float
) -> Solution | None:
    """With XXᵀ = LLᵀ, ridge on X is ridge on L. None if XXᵀ is too ill-conditioned for that."""
    centre = np.zeros(X.shape[1]) if penalty.on_intercept else typical_values(X)
    centred = X - centre
    kernel = centred @ centred.T
    if not is_definite(kernel, 1e-5):
        return None
    factor = cholesky(kernel)
    if start is not None:
        reduced = solve_positive(kernel, centred @ start[1:]).T @ factor
        start = stacked(start[0] + centre @ start[1:], reduced.T)
    found = solve_tall(factor, y, part_of(penalty, slice(len(X) + 1)), start, tol)
    coef = (solve_positive(kernel, factor @ found.beta[1:]).T @ centred).T
    expected = factor @ found.beta[1:]
    if (np.abs(centred @ coef - expected) > 1e-6 * (1 + np.abs(expected))).any():
        return None  # rounding has lost the score of a far row
    found.beta = stacked(found.beta[0] - centre @ coef, coef)
    return found
