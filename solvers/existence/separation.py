"""Complete and quasi-complete separation, and the columns that cause it."""

from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np

from solvers.arrays import Array
from solvers.existence.cone import Ray, find_ray
from solvers.existence.dependence import null_space
from solvers.existence.margins import Contrasts, Margins, SignedRows

SCREENED_ROWS = 500
WIDEST_SEARCH = 1200
FEW_COLUMNS = 24  # up to this many, every column that is named is needed


@dataclass(frozen=True, eq=False)
class Separation:
    complete: bool
    columns: tuple[int, ...]  # with the intercept, enough for this kind of separation
    direction: Array  # a unit vector, zero outside the intercept and `columns`; see `Contrasts`
    separated_rows: int  # those with a positive margin, against some class, along `direction`


def find_separation(X: Array, y: np.ndarray) -> Separation | None:
    """How hyperplanes separate the classes 0 … K−1, or None if they overlap and the MLE exists."""
    A = _margins(X, y)
    if isinstance(A, SignedRows):
        ray = _best_single_column(X, A.signs)
    elif _linked_by_overlap(X, y):
        return None
    else:
        ray = _best_column_of_classes(A, y)
    if ray is None:
        ray = _separating_ray(A)
        if ray is None:
            return None
        ray = _with_few_columns(A, ray)
    elif not ray.strict and (complete := _separating_ray(A, strict=True)):
        ray = _with_few_columns(A, complete)
    return Separation(
        complete=ray.strict,
        columns=tuple((np.flatnonzero(_column_weights(A, ray)[1:]) + 1).tolist()),
        direction=ray.direction / np.linalg.norm(ray.direction),
        separated_rows=int(np.count_nonzero(ray.margins.reshape(-1, len(X)).any(axis=0))),
    )


def is_separated(X: Array, y: np.ndarray) -> bool:
    """With too many coefficients to search, classes count as separated unless pairs link them."""
    A = _margins(X, y)
    if isinstance(A, Contrasts):
        if _linked_by_overlap(X, y):
            return False
        if A.shape[1] > WIDEST_SEARCH:
            return True
    return _separating_ray(A) is not None


def _margins(X: Array, y: np.ndarray) -> SignedRows | Contrasts:
    return Contrasts(X, y) if y.max() > 1 else SignedRows(X, 2.0 * y - 1)


def _linked_by_overlap(X: Array, y: np.ndarray) -> bool:
    """A quick proof that nothing separates, from two classes at a time.

    If two classes overlap and their rows span what X does, every separating direction scores them
    alike. If such pairs link all the classes, it has no margin anywhere.
    """
    members = [np.flatnonzero(y == label) for label in range(int(y.max()) + 1)]
    nullity = cache(lambda: null_space(X).shape[1])

    def overlap(first: np.ndarray, second: np.ndarray) -> bool:
        rows = X[np.r_[first, second]]
        if find_ray(SignedRows(rows, np.repeat([1.0, -1.0], [len(first), len(second)]))):
            return False
        return not (lost := null_space(rows).shape[1]) or lost == nullity()

    apart = sorted(members, key=len)
    linked = [apart.pop()]
    for rows in linked:
        joins = [overlap(rows, other) for other in apart]
        linked.extend(compress(apart, joins))
        apart = [other for other, joined in zip(apart, joins, strict=True) if not joined]
    return not apart


def _best_column_of_classes(A: Contrasts, y: np.ndarray) -> Ray | None:
    """The best ray on one column. It needs a threshold that no class lies on both sides of."""
    groups = (A.X[y == label] for label in range(A.classes))
    lows, highs = np.stack([(rows.min(axis=0), rows.max(axis=0)) for rows in groups], axis=1)
    straddled = ((lows < highs[:, None]) & (highs > highs[:, None])).any(axis=1)
    above = highs < highs.max(axis=0)
    at_the_top = (lows == highs.max(axis=0)) & (lows > lows.min(axis=0))
    candidates = np.flatnonzero(((above & ~straddled) | at_the_top).any(axis=0)[1:]) + 1
    rays = filter(None, (find_ray(A, _entries(A, np.r_[0, column])) for column in candidates))
    return max(rays, key=lambda ray: np.count_nonzero(ray.margins), default=None)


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


def _separating_ray(A: Margins, *, strict: bool = False) -> Ray | None:
    """Any ray that separates. The rounding noise of a dependent column is no feature to use."""
    X, ray = A.X, find_ray(A, strict=strict)
    if ray is None or not (null := null_space(X)).size or X.shape[1] - null.shape[1] == len(X):
        return ray
    from scipy.linalg import qr

    redundant = 1 + qr(null[1:].T, mode="r", pivoting=True)[1][: null.shape[1]]
    return find_ray(A, _entries(A, np.setdiff1d(np.arange(X.shape[1]), redundant)), strict=strict)


def _entries(A: Margins, columns: np.ndarray) -> np.ndarray:
    """Where a direction holds these columns of X."""
    return np.ravel(np.arange(0, A.shape[1], A.X.shape[1])[:, None] + columns)


def _column_weights(A: Margins, ray: Ray) -> Array:
    weights: Array = np.abs(ray.direction).reshape(-1, A.X.shape[1]).max(axis=0)
    return weights


def _with_few_columns(A: Margins, ray: Ray) -> Ray:
    """Keep the fewest of the heaviest columns that suffice, then drop any that can be spared."""
    strict = ray.strict
    hardest = np.argsort(ray.margins) if strict else None

    def using(columns: np.ndarray) -> Ray | None:
        return find_ray(A, _entries(A, np.r_[0, columns]), strict=strict, hardest=hardest)

    weights = _column_weights(A, ray)
    used = np.flatnonzero(weights[1:]) + 1
    ranked = used[np.argsort(-weights[used], kind="stable")]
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
