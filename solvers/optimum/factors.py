"""Factors and solvers straight from LAPACK, whose wrappers would cost more than small ones do."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np

from solvers.arrays import Array
from solvers.optimum.threads import scipy_unthreaded

UNTHREADED = 63  # no BLAS threads a factorisation of this order


@cache
def _routine(name: str, dtype: np.dtype) -> Any:
    from scipy.linalg import get_lapack_funcs

    return get_lapack_funcs(name, dtype=dtype)


def _lapack(name: str, matrix: Array, *more: object, **options: object) -> Any:
    routine = _routine(name, matrix.dtype)
    if len(matrix) <= UNTHREADED:
        return routine(matrix, *more, **options)
    with scipy_unthreaded():
        return routine(matrix, *more, **options)


def _factor(matrix: Array) -> Array | None:
    """The lower factor, written over the matrix, if that is definite."""
    factor, failed = _lapack("potrf", matrix.T, lower=1, overwrite_a=1)
    return cast(Array, factor) if not failed and math.isfinite(factor[-1, -1]) else None


def cholesky(matrix: Array, added: Array | float = 0.0) -> Array:
    """The lower factor with `added` on the diagonal, damped as little as makes it definite."""
    damping = 0.0
    while damping < 1e3:
        damped = matrix.copy()
        diagonal = diagonal_of(damped)
        diagonal += added
        if damping:
            diagonal += damping * diagonal + np.finfo(matrix.dtype).tiny ** 0.7
        if (factor := _factor(damped)) is not None:
            return factor
        damping = 16 * (damping or float(np.finfo(matrix.dtype).eps) * len(matrix))
    return np.full_like(matrix, np.nan)


def diagonal_of(matrix: Array) -> Array:
    """A view that can be written to, of a contiguous matrix."""
    return matrix.ravel("K")[:: len(matrix) + 1]


def is_definite(matrix: Array, margin: float) -> bool:
    """Whether the least eigenvalue exceeds `margin` once the diagonal is scaled to one."""
    return lowered_factor(matrix, margin) is not None


def lowered_factor(matrix: Array, margin: float) -> Array | None:
    """The lower factor of the matrix less this share of its diagonal, if that is definite."""
    lowered = matrix.copy()
    diagonal = diagonal_of(lowered)
    diagonal *= 1 - margin
    diagonal -= 1e-250  # smaller entries have lost digits to underflow
    return _factor(lowered)


def solve_positive(matrix: Array, vector: Array) -> Array:
    _, solution, failed = _lapack("posv", matrix.T, vector)
    return solver_of(matrix)(vector) if failed else cast(Array, solution)


def solver_of(matrix: Array, added: Array | float = 0.0) -> Callable[[Array], Array]:
    return solver_from(cholesky(matrix, added))


def solver_from(factor: Array) -> Callable[[Array], Array]:
    solve = _routine("trtrs", factor.dtype)  # for one vector, twice as quick as potrs
    return lambda vector: cast(Array, solve(factor, solve(factor, vector, 1)[0], 1, 1)[0])


def leading_terms(matrix: Array, margin: float) -> tuple[np.ndarray, Callable[[Array], Array]]:
    """Terms that span a semidefinite matrix to a scaled `margin`, and a solver of their block."""
    scales = 1 / np.sqrt(matrix.diagonal() + np.finfo(matrix.dtype).tiny)
    scaled = matrix * scales
    scaled *= scales[:, None]
    factor, order, rank, _ = _lapack("pstrf", scaled.T, tol=margin, lower=1, overwrite_a=1)
    kept, solve = order[:rank] - 1, solver_from(np.asfortranarray(factor[:rank, :rank]))
    scales = scales[kept].astype(np.float64)
    return kept, lambda vector: scales * solve(scales * vector)


def inverse_factor(factor: Array) -> Array:
    """T with TTᵀ the inverse of the matrix whose lower Cholesky factor this is."""
    return cast(Array, _lapack("trtri", factor, lower=1)[0].T)


def eigenpairs(matrix: Array) -> tuple[Array, Array]:
    """Of a symmetric matrix: the values in rising order, and a column for each."""
    values, vectors, _ = _lapack("syev", matrix)
    return values, vectors


def orthonormal(columns: Array) -> Array:
    """An orthonormal basis of their span."""
    reflectors, scales, *_ = _lapack("geqrf", columns[:, : len(columns)])
    return cast(Array, _lapack("orgqr", reflectors, scales)[0])
