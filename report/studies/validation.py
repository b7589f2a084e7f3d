"""Regularisation paths and cross-validation. Scaling and imputing see only the training rows."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

import solvers
from report.studies.scaling import Scaling
from solvers.arrays import Array
from solvers.losses.logistic import softplus

# λ for each row, from strong to weak. The grids do not look at y, so they leak nothing. With
# standardised features, an L1 penalty of 1/2 a row zeroes every coefficient.
GRID_ENDS = {"ridge": (10.0, 1e-4), "lasso": (0.5, 5e-4)}

# The matrix, or how to make it from a mask of the rows that may be learnt from.
Features = Array | Callable[[np.ndarray], Array]


def make_folds(y: Array, count: int, rng: np.random.Generator) -> np.ndarray:
    """The fold of each row, with both classes dealt out evenly."""
    order = rng.permutation(len(y))
    order = order[np.argsort(y[order], kind="stable")]
    folds = np.empty(len(y), int)
    folds[order] = np.arange(len(y)) % count
    return folds


def path(X: Array, y: Array, penalty: str, grid: Array) -> Array:
    """A row of coefficients for each λ per row in `grid`. Each fit starts from the last."""
    rows, found = [], None
    for lam in grid * len(y):
        l1, l2 = (lam, 0.0) if penalty == "lasso" else (0.0, lam)
        found = solvers.fit(X[:, 1:], y, l1, l2, start=found)
        rows.append([found.intercept, *found.coef.tolist()])
    return np.array(rows)


def held_out_signals(
    features: Features, y: Array, held: np.ndarray, penalty: str, grid: Array
) -> Array:
    """Xβ of the held rows for each λ, from fits that saw only the other rows."""
    if callable(features):
        features = features(~held)
    scaling = Scaling.standard(features[~held])
    coefficients = path(scaling.design(features[~held]), y[~held], penalty, grid)
    return scaling.design(features[held]) @ coefficients.T


def out_of_fold_signals(
    features: Features, y: Array, folds: np.ndarray, penalty: str, grid: Array
) -> Array:
    signals = np.empty((len(y), len(grid)))
    for fold in range(folds.max() + 1):
        signals[folds == fold] = held_out_signals(features, y, folds == fold, penalty, grid)
    return signals


def row_losses(signals: Array, y: Array) -> Array:
    return softplus((1 - 2 * y)[:, None] * signals)


def nested_choice(
    features: Features, y: Array, folds: np.ndarray, penalty: str, grid: Array
) -> np.ndarray:
    """For each fold, the index of the λ that cross-validation over the other folds picks.

    The fit without folds a and b is an inner fit of both, which halves the work.
    """
    count = folds.max() + 1
    totals = np.zeros((count, len(grid)))
    for a, b in combinations(range(count), 2):
        held = (folds == a) | (folds == b)
        losses = row_losses(held_out_signals(features, y, held, penalty, grid), y[held])
        totals[a] += losses[folds[held] == b].sum(axis=0)
        totals[b] += losses[folds[held] == a].sum(axis=0)
    choice: np.ndarray = totals.argmin(axis=1)
    return choice
