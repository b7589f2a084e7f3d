"""Complete and quasi-complete separation, and the columns that cause it."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array
from solvers.existence.cone import Ray, find_ray
from solvers.existence.dependence import null_space

SCREENED_ROWS = 500
FEW_COLUMNS = 24  # up to this many, every column that is named is needed


@dataclass(frozen=True, eq=False)
class Separation:
    complete: bool
    columns: tuple[int, ...]  # with the intercept, enough for this kind of separation
    direction: Array  # a unit vector, zero outside the intercept and `columns`
    separated_rows: int  # those with a positive margin along `direction`


def find_separation(X: Array, y: Array) -> Separation | None:
    """How a hyperplane separates the classes, or None if they overlap and the MLE exists."""
    signs = 2.0 * y - 1
    ray = _best_single_column(X, signs)
    if ray is None:
        ray = separating_ray(X, signs)
        if ray is None:
            return None
        ray = _with_few_columns(X, signs, ray)
    elif not ray.strict and (complete := separating_ray(X, signs, strict=True)):
        ray = _with_few_columns(X, signs, complete)
    return Separation(
        complete=ray.strict,
        columns=tuple(_used_columns(ray).tolist()),
        direction=ray.direction / np.linalg.norm(ray.direction),
        separated_rows=int(np.count_nonzero(ray.margins)),
    )


def _best_single_column(X: Array, signs: Array) -> Ray | None:
    """The threshold on one column that separates the most rows, found by comparisons alone."""
    positive, negative = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)
    if not len(positive) or not len(negative):
        return Ray(np.eye(X.shape[1])[0] * signs[0], np.ones(len(X)))
    ups, downs = (X[rows[:: 1 + len(rows) // SCREENED_ROWS]] for rows in (positive, negative))
    best, most = None, 0
    for sign in (1, -1):
        ordered = (sign * ups).min(axis=0) >= (sign * downs).max(axis=0)
        for column in np.flatnonzero(ordered[1:]) + 1:
            values = sign * X[:, column]
            low, high = values[negative].max(), values[positive].min()
            margins = (values - (low + high) / 2) * signs
            if low <= high and (count := np.count_nonzero(margins)) > most:
                direction = np.zeros(X.shape[1])
                direction[0], direction[column] = -(low + high) / 2, sign
                best, most = Ray(direction, margins), int(count)
    return best


def separating_ray(X: Array, signs: Array, *, strict: bool = False) -> Ray | None:
    """Any ray that separates. The rounding noise of a dependent column is no feature to use."""
    ray = find_ray(X, signs, strict=strict)
    if ray is None or not (null := null_space(X)).size or X.shape[1] - null.shape[1] == len(X):
        return ray
    from scipy.linalg import qr

    redundant = 1 + qr(null[1:].T, mode="r", pivoting=True)[1][: null.shape[1]]
    return find_ray(X, signs, np.setdiff1d(np.arange(X.shape[1]), redundant), strict=strict)


def _used_columns(ray: Ray) -> np.ndarray:
    return np.flatnonzero(ray.direction[1:]) + 1


def _with_few_columns(X: Array, signs: Array, ray: Ray) -> Ray:
    """Keep the fewest of the heaviest columns that suffice, then drop any that can be spared."""
    strict = ray.strict
    hardest = np.argsort(ray.margins) if strict else None

    def using(columns: np.ndarray) -> Ray | None:
        return find_ray(X, signs, np.r_[0, columns], strict=strict, hardest=hardest)

    used = _used_columns(ray)
    ranked = used[np.argsort(-np.abs(ray.direction[used]), kind="stable")]
    too_few, enough = 0, len(ranked)
    # Among many columns, each trial is dear and the exact count says little.
    while enough - too_few > (1 if enough <= 2 * FEW_COLUMNS else enough // 4):
        count = min(2 * too_few + 2, (too_few + enough) // 2)
        if found := using(ranked[:count]):
            ray, enough = found, count
        else:
            too_few = count
    kept = ranked[:enough]
    if enough <= FEW_COLUMNS:
        for column in kept[-2::-1]:
            if found := using(kept[kept != column]):
                ray, kept = found, kept[kept != column]
    return ray
