"""Regularisation paths and cross-validation. Scaling and imputing see only the training rows."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from scipy.special import logsumexp

import solvers
from report.studies.scaling import Scaling
from solvers.arrays import Array
from solvers.losses.logistic import softplus
from solvers.ties import settled

# λ for each row, from strong to weak. The grids do not look at y, so they leak nothing. With
# standardised features, an L1 penalty of 1/2 a row zeroes every coefficient.
GRID_ENDS = {"ridge": (10.0, 1e-4), "lasso": (0.5, 5e-4)}

# The matrix, or how to make it from a mask of the rows that may be learnt from.
Features = Array | Callable[[np.ndarray], Array]


def make_folds(y: Array, count: int, rng: np.random.Generator) -> np.ndarray:
    """The fold of each row, with each class dealt out evenly."""
    order = rng.permutation(len(y))
    order = order[np.argsort(y[order], kind="stable")]
    folds = np.empty(len(y), int)
    folds[order] = np.arange(len(y)) % count
    return folds


def path(X: Array, y: Array, penalty: str, grid: Array) -> Array:
    """The coefficients for each λ per row in `grid`. Each fit starts from the last."""
    rows, found = [], None
    for lam in grid * len(y):
        l1, l2 = (lam, 0.0) if penalty == "lasso" else (0.0, lam)
        found = solvers.fit(X[:, 1:], y, l1, l2, start=found)
        rows.append(settled(found.beta, free_intercept=True, l1_alone=l1 > 0))
    return np.array(rows)


def held_out_signals(
    features: Features, y: Array, held: np.ndarray, penalty: str, grid: Array
) -> Array:
    """Xβ of the held rows for each λ, from fits that saw only the other rows."""
    if callable(features):
        features = features(~held)
    scaling = Scaling.standard(features[~held])
    coefficients = path(scaling.design(features[~held]), y[~held], penalty, grid)
    return signals_along(scaling.design(features[held]), coefficients)


def signals_along(X: Array, coefficients: Array) -> Array:
    """By row, λ and, if there are more than two, class."""
    flat = coefficients.reshape(-1, X.shape[1])
    return (X @ flat.T).reshape(len(X), *coefficients.shape[:-1])


def out_of_fold_signals(
    features: Features, y: Array, folds: np.ndarray, penalty: str, grid: Array
) -> Array:
    parts = [held_out_signals(features, y, folds == f, penalty, grid) for f in np.unique(folds)]
    return np.concatenate(parts)[np.argsort(np.argsort(folds, kind="stable"))]


def row_losses(signals: Array, y: Array) -> Array:
    if signals.ndim == 2:
        return softplus((1 - 2 * y)[:, None] * signals)
    losses: Array = logsumexp(signals, axis=2) - signals[np.arange(len(y)), :, y.astype(int)]
    return losses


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
