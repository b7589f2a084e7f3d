"""Separation and uniqueness with three or more classes, against linear programs."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_iris, load_wine

from benchmarks.fit_data import make_data
from solvers.existence import find_separation, lasso_is_unique
from solvers.optimum import fit


def design(X):
    return np.c_[np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)]


def contrasts(X, y):
    """A line for each row and each class that is not its own, with a block for every class."""
    each = np.eye(y.max() + 1)
    pairs = [(row, own, k) for row, own in zip(X, y, strict=True) for k in range(len(each))]
    return np.array([np.kron(each[own] - each[k], row) for row, own, k in pairs if k != own])


def most_positive(A):
    """How many margins one direction can make positive, with none negative."""
    count, width = A.shape
    bounds = [(None, None)] * width + [(0, 1)] * count
    cost = np.r_[np.zeros(width), -np.ones(count)]
    return round(-linprog(cost, np.c_[-A, np.eye(count)], np.zeros(count), bounds=bounds).fun)


def assert_describes(found, X, y):
    direction = np.r_[np.zeros(X.shape[1]), found.direction]
    margins = (contrasts(X, y) @ direction).reshape(len(y), -1)
    assert margins.min() > -1e-9 and np.linalg.norm(direction) == pytest.approx(1)
    assert found.complete == (margins.min() > 1e-9)
    assert found.separated_rows == (margins > 1e-9).any(axis=1).sum() > 0
    assert not np.delete(direction.reshape(-1, X.shape[1]), [0, *found.columns], axis=1).any()


@pytest.mark.parametrize(("load", "complete"), [(load_iris, False), (load_wine, True)])
def test_classic_tables(load, complete):
    X, y = load(return_X_y=True)
    found = find_separation(design(X), y)
    assert found.complete == complete and (complete or found.columns in [(3,), (4,)])
    assert_describes(found, design(X), y)


@pytest.mark.parametrize("seed", range(60))
def test_separation_agrees_with_a_linear_program(seed):
    random = np.random.default_rng(seed)
    classes, width = random.integers(3, 6), random.integers(1, 4)
    y = np.r_[np.arange(classes), random.integers(classes, size=random.integers(3, 30))]
    centres = random.standard_normal((classes, width)) * random.choice([0, 1, 5])
    X = centres[y] + random.standard_normal((len(y), width))
    X = design(np.round(X) if seed % 2 else X)
    found, A = find_separation(X, y.astype(float)), contrasts(X, y)
    positive = most_positive(A)
    assert (found is not None) == (positive > 0) == (not fit(X[:, 1:], y).converged)
    if found:
        assert found.complete == (positive == len(A))
        assert_describes(found, X, y)
        if len(found.columns) > 1:
            alone = max(most_positive(contrasts(X[:, [0, j]], y)) for j in range(1, width + 1))
            assert alone < (len(A) if found.complete else 1)


def test_a_few_rows_among_many():
    X, y = make_data("plain", 20_000, 10, 0, 5)
    assert find_separation(design(X), y) is None
    X[:, 3] = 0
    X[np.flatnonzero(y != 2)[:40], 3] = 1
    found = find_separation(design(X), y)
    assert (found.complete, found.columns, found.separated_rows) == (False, (4,), 40)


def spread_of_optima(X, y, beta, penalised, random):
    """The range of a random contrast over all β with the same probabilities and no more penalty."""
    A, mask = contrasts(X, y), np.tile(np.r_[penalised, np.ones(X.shape[1] - 1)], len(beta))
    cost = random.standard_normal(beta.shape)
    cost = (cost - cost.mean(axis=0)).ravel()
    limits = (
        [np.r_[mask, mask]],
        [mask @ np.abs(beta.ravel()) + 1e-9],
        np.c_[A, -A],
        A @ beta.ravel(),
    )
    return -sum(linprog(sign * np.r_[cost, -cost], *limits).fun for sign in (1, -1))


@pytest.mark.parametrize("seed", range(48))
def test_uniqueness_agrees_with_a_linear_program(seed):
    random = np.random.default_rng(seed)
    X, y = make_data("plain", 60, 4, seed, 3 + seed % 2)
    extra = [X[:, 1] ** 2, X[:, 0], X[:, 1], X[:, 0] + X[:, 2]][seed // 2 % 4]
    X, y = np.c_[X, extra], y.astype(int)
    if seed % 3 == 0:
        X = np.c_[X, np.eye(3)[random.integers(3, size=60)]]
    X, l1, penalised = design(X), random.choice([0.5, 3, 8]), seed % 5 == 0
    beta = fit(X[:, 1:], y, l1, penalise_intercept=penalised, tol=1e-15).beta
    expected = spread_of_optima(X, y, beta, penalised, random) < 1e-5
    assert lasso_is_unique(X, y, beta.ravel(), l1, penalised) == expected
