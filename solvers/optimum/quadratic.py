"""The step that minimises a quadratic model of the loss, plus the L1 penalty."""

import math
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import cast

import numpy as np

from solvers.arrays import Array

ROUNDING = 2.0**-52
UNTHREADED = 48  # no BLAS threads a factorisation of this order


def cholesky(matrix: Array) -> Array:
    """The lower factor, after the least damping that makes a singular matrix definite."""
    damping = ROUNDING * len(matrix)
    damped = matrix
    while damping < 1e3:
        try:
            return np.linalg.cholesky(damped).astype(np.float64, copy=False)
        except np.linalg.LinAlgError:
            damping *= 16
            damped = matrix + np.diag(damping * matrix.diagonal() + 1e-200)
    return np.full_like(matrix, np.nan)


def is_definite(matrix: Array, margin: float) -> bool:
    """Whether the least eigenvalue exceeds `margin` once the diagonal is scaled to one."""
    return lowered_factor(matrix, margin) is not None


def lowered_factor(matrix: Array, margin: float) -> Array | None:
    """The lower factor of the matrix less this share of its diagonal, if that is definite."""
    lowered = matrix.copy()
    diagonal = lowered.ravel()[:: len(matrix) + 1]
    diagonal *= 1 - margin
    diagonal -= 1e-250  # smaller entries have lost digits to underflow
    if len(matrix) <= UNTHREADED:
        factor, failed = _lapack().dpotrf(lowered.T, lower=1, overwrite_a=1)
    else:
        try:
            factor, failed = np.linalg.cholesky(lowered.T), 0  # by columns, it is copied quicker
        except np.linalg.LinAlgError:
            return None
    return cast(Array, factor) if not failed and math.isfinite(factor[-1, -1]) else None


def solve_positive(matrix: Array, vector: Array) -> Array:
    if len(matrix) <= UNTHREADED:
        _, solution, failed = _lapack().dposv(matrix, vector)
        if not failed:
            return cast(Array, solution)
    return solver_of(matrix)(vector)


def solver_of(matrix: Array) -> Callable[[Array], Array]:
    # NumPy factors, because SciPy's BLAS has threads of its own that would fight with NumPy's.
    return solver_from(cholesky(matrix))


def solver_from(factor: Array) -> Callable[[Array], Array]:
    upper, solve = factor.T, _lapack().dtrtrs  # for one vector, twice as quick as dpotrs
    return lambda vector: cast(Array, solve(upper, solve(upper, vector, trans=1)[0])[0])


def leading_terms(matrix: Array, margin: float) -> tuple[np.ndarray, Callable[[Array], Array]]:
    """Terms that span a semidefinite matrix to a scaled `margin`, and a solver of their block."""
    scales = 1 / np.sqrt(matrix.diagonal() + 1e-100)
    factor, order, rank, _ = _lapack().dpstrf((matrix * scales * scales[:, None]).T, tol=margin)
    kept, upper = order[:rank] - 1, np.asfortranarray(factor[:rank, :rank])
    return kept, lambda vector: scales[kept] * _lapack().dpotrs(upper, scales[kept] * vector)[0]


def inverse_factor(factor: Array) -> Array:
    """T with TTᵀ the inverse of the matrix whose lower Cholesky factor this is."""
    return cast(Array, _lapack().dtrtri(factor.T)[0])


@cache
def _lapack() -> ModuleType:
    from scipy.linalg import lapack

    return lapack


def model_step(hessian: Array, gradient: Array, beta: Array, l1: Array | None) -> Array:
    """The d that minimises gradient·d + ½ d·hessian·d + Σ l1ⱼ|βⱼ + dⱼ|.

    With L1 this is an active-set method: solve with the signs held, stop coefficients at zero,
    and let in those whose slope beats the penalty. No round raises the model.
    """
    if l1 is None:
        return solve_positive(hessian, -gradient)
    free = l1 == 0
    threshold = l1 * (1 + 1e-12)  # the copy of an active column must not enter on rounding alone
    step, point, slope = np.zeros(len(beta)), beta, gradient
    settled, one_at_a_time = False, False
    for attempt in range(20 * len(beta) + 20):
        signs = np.sign(point)
        active = np.logical_or(signs, free)
        if settled or not attempt:
            entering = ((np.abs(slope) > threshold) > active).nonzero()[0]
            if len(entering):
                room = 1 if one_at_a_time else max(16, int(np.count_nonzero(active)))
                entering = _steepest(entering, room, slope, hessian, l1)
                signs[entering], active[entering] = -np.sign(slope[entering]), True
            elif settled:
                break
        move, settled = _move_with_signs(hessian, slope + l1 * signs, point, signs * ~free, active)
        if attempt and not np.count_nonzero(move):
            if one_at_a_time:
                break
            one_at_a_time = True
        step += move
        if not settled:
            stopped = point + move == 0
            step[stopped] = -beta[stopped]  # so that beta + step is exactly zero
        point, slope = beta + step, gradient + hessian.dot(step)
    return step


def _steepest(
    candidates: np.ndarray, room: int, slope: Array, hessian: Array, l1: Array
) -> np.ndarray:
    if len(candidates) <= room:
        return candidates
    gains = (np.abs(slope) - l1)[candidates] ** 2 / hessian.diagonal()[candidates]
    return candidates[np.argsort(-gains, kind="stable")[:room]]


def _move_with_signs(
    hessian: Array, slope: Array, point: Array, signs: Array, active: np.ndarray
) -> tuple[Array, bool]:
    """A move of the active coefficients that changes no sign, and whether it is their best."""
    while True:
        move = np.zeros(len(point))
        chosen = active.nonzero()[0]
        if len(chosen):
            block = hessian.take(chosen, 0).take(chosen, 1)
            move[chosen] = solve_positive(block, -slope[chosen])
        crossing = (point + move) * signs < 0
        if not np.count_nonzero(crossing):
            return move, True
        refused = crossing & (point == 0)
        if not np.count_nonzero(refused):
            break
        active = active & ~refused
    # Stopping all that cross at once is far quicker, when it lowers the model.
    clipped = np.where(crossing, -point, move)
    if clipped.dot(slope + hessian.dot(clipped) / 2) < 0:
        return clipped, False
    reach = np.where(crossing, -point / move, np.inf)
    first = reach <= reach.min()
    return np.where(first, -point, reach.min() * move), False
