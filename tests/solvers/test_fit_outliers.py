"""`fit` with fill values, judged by fits of ordinary data that must have the same optimum."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from benchmarks.fit_data import make_data
from solvers.optimum import fit

pytestmark = pytest.mark.filterwarnings("error")

SMALL, LARGE, WIDE = (200, 4), (9000, 12), (20, 30)
PENALTIES = [(0, 0), (0, 3), (3, 0), (2, 2)]
FILLS = [1e25, -1e30, 9.97e36, -1e86, 1e140]


def objective(X, y, l1, l2, found):
    scores = found.intercept + X @ found.coef.T
    scores = scores if scores.ndim == 2 else np.c_[np.zeros(len(y)), scores]
    loss = -log_softmax(scores, axis=1)[np.arange(len(y)), y.astype(int)].sum()
    return loss + l1 * np.abs(found.coef).sum() + l2 / 2 * np.square(found.coef).sum()


def assert_reaches(least, X, y, l1, l2):
    found = fit(X, y, l1, l2)
    assert found.converged
    assert objective(X, y, l1, l2, found) == pytest.approx(least, rel=5e-9)
    assert found.objective == pytest.approx(least, rel=5e-9)


def with_rows(X, y, rest, cells, fill, count=1):
    """More rows, with the fill value in these cells and the label that `rest` predicts there."""
    rows = X[:count].copy()
    rows[:, cells] = fill
    scores = rows @ rest.coef.T
    labels = scores.argmax(axis=1) if scores.ndim == 2 else scores > 0
    return np.r_[rows, X], np.r_[labels, y]


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("shape", "fills"), [(SMALL, FILLS), (LARGE, FILLS[1:2])])
def test_a_row_on_its_own_side_changes_nothing(shape, fills, classes, l1, l2):
    X, y = make_data("plain", *shape, 1, classes)
    rest = fit(X, y, l1, l2, tol=1e-15)
    for fill in fills:
        assert_reaches(rest.objective, *with_rows(X, y, rest, 0, fill), l1, l2)


@pytest.mark.parametrize(("l1", "l2"), PENALTIES[1:3])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("shape", "cells", "count"),
    [(SMALL, slice(None), 1), (SMALL, [0, 2], 5), (SMALL, 0, 200), (WIDE, slice(None), 1)],
)
def test_many_cells_on_their_own_side_change_nothing(shape, cells, count, classes, l1, l2):
    X, y = make_data("plain", *shape, 1, classes)
    rest = fit(X, y, l1 / 3, l2, tol=1e-15)
    assert_reaches(rest.objective, *with_rows(X, y, rest, cells, 1e30, count), l1 / 3, l2)


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize(("shape", "fills"), [(SMALL, FILLS), (LARGE, FILLS[1:2])])
def test_a_row_on_the_wrong_side_costs_its_column(shape, fills, l1, l2):
    X, y = make_data("plain", *shape, 1)
    rest, least = fit(X, y, l1, l2), fit(X[:, 1:], y, l1, l2, tol=1e-15).objective
    for fill in fills:
        more, labels = with_rows(X, y, rest, 0, fill)
        labels[0] = 1 - labels[0]
        assert_reaches(least, more, labels, l1, l2)


@pytest.mark.parametrize("l2", [0, 3])
@pytest.mark.parametrize("label", range(3))
def test_a_far_row_is_a_constraint_on_three_classes(label, l2):
    X, y = make_data("plain", *SMALL, 1, 3)
    design, own = np.c_[np.ones(len(y)), X], np.eye(3)[y.astype(int)]

    def value(flat):
        beta = flat.reshape(3, -1)
        loss = -(own * log_softmax(design @ beta.T, axis=1)).sum()
        return loss + l2 / 2 * np.square(beta[:, 1:]).sum()

    ahead = {"type": "ineq", "fun": lambda flat: flat[1::5][label] - np.delete(flat[1::5], label)}
    least = minimize(value, np.zeros(15), method="SLSQP", constraints=ahead, tol=1e-12).fun
    assert_reaches(least, np.r_[[[1e30, 0, 0, 0]], X], np.r_[label, y], 0, l2)


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize("classes", [2, 3])
def test_a_column_filled_in_every_class_is_a_free_indicator(classes, l1, l2):
    X, y = make_data("plain", *SMALL, 1, classes)
    filled = np.arange(len(y)) < 30
    least = fit(np.c_[1e12 * filled, X[:, 1:]], y, l1, l2, tol=1e-15).objective
    X[filled, 0] = 9.97e36
    assert_reaches(least, X, y, l1, l2)


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize("shape", [SMALL, LARGE])
def test_an_optimum_that_no_float_holds_is_not_claimed(shape, l1, l2):
    X, y = make_data("plain", *shape, 1)
    X[:2], y[:2] = 1e30, (0, 1)  # the slopes must sum to 0 within 1e-30
    assert not fit(X, y, l1, l2).converged


def test_a_far_cell_that_separates_leaves_no_optimum():
    X, y = make_data("plain", *SMALL, 1)
    X[:, 1] = X[:, 0]
    X[0, 1] = 1e30
    assert not fit(X, y).converged


@pytest.mark.parametrize("l1", [0, 1])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("fill", [1e8, 1e30])
def test_fill_values_beside_dependent_columns(fill, classes, l1):
    X, y = make_data("plain", *SMALL, 1, classes)
    X[:30, 0], X[:, 1] = fill, X[:, 1] > 0
    least = fit(X, y, l1, tol=1e-15).objective
    assert_reaches(least, np.c_[X, 1 - X[:, 1]], y, l1, 0)


@pytest.mark.parametrize("fill", [1e30, -1e30, 1e100, -1e100])
@pytest.mark.parametrize("classes", [2, 4])
def test_the_objective_in_the_row_space_is_that_of_the_coefficients(classes, fill):
    X, y = make_data("plain", *WIDE, 1, classes)
    X[1, 3] = fill
    found = fit(X, y, l2=3)
    assert found.converged
    assert found.objective == pytest.approx(objective(X, y, 0, 3, found), rel=5e-9)


@pytest.mark.parametrize("fill", [1e8, 1e9])
@pytest.mark.parametrize("classes", [3, 5])
def test_far_cells_of_several_classes_under_l1(classes, fill):
    converged = 0
    for seed in range(20):
        X, y = make_data("plain", 300, 4, seed, classes)
        X[:2, 1] = fill
        found = fit(X, y, 0.1)
        assert found.objective == pytest.approx(objective(X, y, 0.1, 0, found), rel=1e-9)
        if found.converged:
            converged += 1
            further = fit(X, y, 0.1, start=found, tol=1e-14)
            assert objective(X, y, 0.1, 0, further) >= found.objective * (1 - 5e-9)
    assert converged >= 5
