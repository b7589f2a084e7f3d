"""Checks on the arguments of `fit`."""

import math

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Array

BAD_VALUES = "X holds NaN, infinity or a value too large to square"


def checked_data(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array, int]:
    """X, y and the number of classes. The first pass over X finds its NaNs, saving one here."""
    X, y = _floats("X", X), _floats("y", y)
    if X.ndim != 2:
        raise ValueError(f"X must have two dimensions (rows, columns), not shape {X.shape}")
    if y.shape != X.shape[:1]:
        raise ValueError(f"y must have shape ({len(X)},), a label per row of X, not {y.shape}")
    if not len(y):
        raise ValueError("X and y have no rows")
    positives = np.count_nonzero(y == 1)
    if positives + np.count_nonzero(y == 0) != len(y):
        return X, y, _class_count(y)
    if positives in (0, len(y)):
        raise ValueError(f"y must hold both classes, but every label is {y[0]:g}")
    return X, y, 2


def _class_count(y: Array) -> int:
    if y.min() >= 0 and y.max() < len(y):  # counting is quicker than sorting
        whole = y.astype(np.intp)
        if (whole == y).all() and (sizes := np.bincount(whole)).all():
            return len(sizes)
    labels = np.unique(y)
    if len(odd := labels[~np.isfinite(labels) | (labels < 0) | (labels != np.floor(labels))]):
        rule = "y must number the classes from 0, so for two only 0 and 1"
        raise ValueError(f"{rule}, but holds {odd[0]:g}")
    skipped = np.flatnonzero(labels != np.arange(len(labels)))[0]
    raise ValueError(f"y must hold every class from 0 to {labels[-1]:g}, but lacks {skipped}")


def checked_amount(name: str, value: float) -> float:
    try:
        if 0 <= value < math.inf:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{name} must be a finite number that is not negative, not {value!r}")


def _floats(name: str, values: ArrayLike) -> Array:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a dense array of real numbers: {error}") from None
