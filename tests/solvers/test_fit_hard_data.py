"""`fit` on hard data, judged by the optimality conditions, which owe nothing to the solver."""

import numpy as np
import pytest
from scipy.special import expit

from benchmarks.fit_data import HARD_KINDS, make_data
from solvers.optimum import fit

pytestmark = pytest.mark.filterwarnings("error")

SMALL, LARGE, LONG_ROWS = (600, 8), (40_000, 12), (1700, 64)
PENALTIES = [(0, 0), (0, 3), (3, 0), (2, 2)]
ODD_KINDS = (
    "periodic",
    "offsets",
    "duplicated",
    "constant",
    "dummies",
    "nearly-collinear",
    "outlier",
    "outlying-row",
    "rare-difference",
)


def hard_data(kind, shape, seed=0):
    X, y = make_data(kind if kind in HARD_KINDS else "plain", *shape, seed)
    rows = np.arange(len(y))
    match kind:
        case "periodic":
            X[:, 1], X[:, 3] = rows % 16 == 5, X[:, 3] * np.where(rows % 8, 1, 100)
        case "offsets":
            X += np.geomspace(1, 1e6, shape[1])
        case "duplicated":
            X[:, 1], X[:, 3] = X[:, 0], X[:, 2] - 2 * X[:, 4]
        case "constant":
            X[:, 1], X[:, 3] = 0.1, 0
        case "dummies":
            X[:, :3] = np.eye(3)[np.digitize(X[:, 0], [-0.5, 0.5])]
        case "nearly-collinear":
            X[:, 0] = X[:, 1] + 1e-5 * X[:, 0]
        case "outlier":
            X[7, 0] = 1e12
        case "outlying-row":
            X[7, :3] = 999_999
        case "rare-difference":
            X[:, 1] = X[:, 0]
            X[np.r_[rows[y == 0][:1], rows[y == 1][:4]], 1] += 1
    return X, y


def objective(X, y, l1, l2, found, penalised=False):
    w = np.r_[found.intercept * penalised, found.coef]
    loss = np.logaddexp(0, (1 - 2 * y) * (found.intercept + X @ found.coef)).sum()
    return loss + l1 * np.abs(w).sum() + l2 / 2 * w @ w


def kkt_residual(X, y, l1, l2, found, penalised=False):
    """The distance from 0 to the subdifferential, against the size of the terms that it sums."""
    design, beta = np.c_[np.ones(len(y)), X], np.r_[found.intercept, found.coef]
    mask = np.r_[penalised, np.ones(X.shape[1])]
    flip = 1 - 2 * y
    residuals = flip * expit(flip * (design @ beta))
    slope = residuals @ design + mask * (l2 * beta + l1 * np.sign(beta))
    distance = np.maximum(np.abs(slope) - l1 * mask * (beta == 0), 0)
    # Rounding β moves each score by about ε·Σ|xβ|.
    sizes = (np.abs(residuals) * (1 + np.abs(design) @ np.abs(beta))) @ np.abs(design)
    return (distance / (sizes + 1e-300)).max()


def assert_optimal(X, y, l1, l2, penalised=False):
    exact = fit(X, y, l1, l2, penalise_intercept=penalised, tol=1e-15)
    found = fit(X, y, l1, l2, penalise_intercept=penalised)
    assert exact.converged and found.converged
    assert kkt_residual(X, y, l1, l2, exact, penalised) < 1e-12
    value = objective(X, y, l1, l2, found, penalised)
    assert value <= objective(X, y, l1, l2, exact, penalised) * (1 + 1e-8)
    assert found.objective == pytest.approx(value, rel=1e-9)


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize("shape", [SMALL, LARGE])
@pytest.mark.parametrize("kind", ["plain", *HARD_KINDS, *ODD_KINDS])
def test_reaches_the_optimum(kind, shape, l1, l2):
    assert_optimal(*hard_data(kind, shape), l1, l2)


@pytest.mark.parametrize(("l1", "l2"), PENALTIES[1:3])
@pytest.mark.parametrize("shape", [SMALL, LARGE, LONG_ROWS])
@pytest.mark.parametrize("kind", ["plain", "unscaled", "constant", "dummies", "rare-positives"])
def test_penalised_intercept(kind, shape, l1, l2):
    assert_optimal(*hard_data(kind, shape), l1, l2, penalised=True)


@pytest.mark.parametrize("penalised", [False, True])
@pytest.mark.parametrize(("l1", "l2"), [*PENALTIES[1:], (0.01, 0), (0, 0.001)])
@pytest.mark.parametrize(
    ("kind", "shape"),
    [("plain", (40, 100)), ("duplicated", (40, 100)), ("correlated", (200, 1000))],
)
def test_more_columns_than_rows(kind, shape, l1, l2, penalised):
    assert_optimal(*hard_data(kind, shape), l1, l2, penalised)


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
def test_many_columns(l1, l2):
    assert_optimal(*hard_data("correlated", (4000, 120)), l1, l2)


@pytest.mark.parametrize(("l1", "l2"), [(0, 0), (0, 0.01), (0, 20), (3, 0)])
@pytest.mark.parametrize("kind", ["plain", "collinear", "unscaled", "sorted", *ODD_KINDS])
def test_tol_bounds_the_gap_on_long_rows(kind, l1, l2):
    X, y = hard_data(kind, LONG_ROWS)
    exact = fit(X, y, l1, l2, tol=1e-15)
    assert kkt_residual(X, y, l1, l2, exact) < 1e-12
    for tol in (1e-4, 1e-8):
        found = fit(X, y, l1, l2, tol=tol)
        assert found.converged
        assert objective(X, y, l1, l2, found) <= objective(X, y, l1, l2, exact) * (1 + tol)


@pytest.mark.parametrize("kind", ["collinear", "duplicated", "constant", "dummies"])
def test_exact_sums_of_columns_need_no_second_fit(kind, monkeypatch):
    X, y = hard_data(kind, LARGE)
    least = fit(X, y, tol=1e-15).objective
    monkeypatch.delattr("solvers.optimum.tall.independent_basis")
    assert fit(X, y).objective == pytest.approx(least, rel=5e-9)


@pytest.mark.parametrize("shape", [LARGE, LONG_ROWS])
@pytest.mark.parametrize("scale", [1e-100, 1e-20, 1e20, 1e100])
def test_units_beyond_single_precision_change_no_probability(shape, scale):
    X, y = hard_data("plain", shape)
    found = fit(X * np.r_[scale, np.ones(shape[1] - 1)], y)
    assert found.converged and found.objective == pytest.approx(fit(X, y).objective, rel=1e-8)


@pytest.mark.parametrize("tol", [1e-2, 1e-4, 1e-6])
@pytest.mark.parametrize("kind", ["plain", "heavy-tails", "rare-difference", "outlier"])
def test_tol_bounds_the_gap(kind, tol):
    X, y = hard_data(kind, LARGE)
    assert fit(X, y, tol=tol).objective <= fit(X, y, tol=1e-15).objective * (1 + tol)


def separated_data(kind, shape):
    X, y = hard_data("plain", shape)
    few = np.flatnonzero(y)[-3:]
    match kind:
        case "complete":
            y = 1.0 * (X[:, 0] + X[:, 1] > 0.2)
        case "tie":
            X[:, 0] = np.round(X[:, 0]) + 0.1
            y = np.where(X[:, 0] == 0.1, y, X[:, 0] > 0.1)
        case "indicator":
            X[:, 0] = 0
            X[few, 0] = 1
        case "difference":
            X[:, 0] = X[:, 1]
            X[few, 0] += 1
        case "indicator-and-copy":
            X[:, 0], X[:, 1] = 5, X[:, 2]
            X[few, 0] = 4
    return X, y


@pytest.mark.parametrize("shape", [SMALL, LARGE, LONG_ROWS])
@pytest.mark.parametrize(
    "kind", ["complete", "tie", "indicator", "difference", "indicator-and-copy"]
)
def test_separated_data_has_an_optimum_only_with_a_penalty(kind, shape):
    X, y = separated_data(kind, shape)
    for tol in (1e-2, 5e-9, 1e-15):
        found = fit(X, y, tol=tol)
        assert found.converged is False
        assert np.isfinite([found.objective, found.intercept, *found.coef]).all()
    assert not fit(X, y, start=found).converged
    assert_optimal(X, y, 0, 0.01)
    assert_optimal(X, y, 0.01, 0)


def test_more_columns_than_rows_are_separated():
    assert not fit(*hard_data("plain", (40, 100))).converged


def test_a_tiny_overlap_is_not_separation():
    X = np.array([[0.5], [1.5], [3.000001], [3], [4], [5.5]])
    assert_optimal(X, np.array([0.0, 0, 0, 1, 1, 1]), 0, 0)


@pytest.mark.parametrize("shape", [SMALL, LARGE])
@pytest.mark.parametrize("scale", [1e-100, 1e-6, 1e6, 1e100])
def test_units_change_no_probability(shape, scale):
    X, y = hard_data("plain", shape)
    units = np.r_[scale, np.ones(shape[1] - 1)]
    scaled = fit(X * units, y, tol=1e-15)
    assert scaled.coef * units == pytest.approx(fit(X, y, tol=1e-15).coef, abs=1e-10)


def test_a_start_that_is_already_the_optimum():
    found = fit(*hard_data("plain", LARGE), l1=1e6, penalise_intercept=True)
    assert found.converged and not found.beta.any()


def test_repeats_exactly():
    X, y = hard_data("heavy-tails", (150_000, 12))
    assert fit(X, y, 3).coef.tobytes() == fit(X, y, 3).coef.tobytes()


@pytest.mark.parametrize("kind", ["rare-difference", "rare-indicators"])
def test_a_dependence_in_most_rows_is_not_taken_for_a_true_one(kind):
    X, y = hard_data(kind, LARGE)
    assert_optimal(np.c_[X, X[:, 5]], y, 0, 0)


def test_separation_hidden_among_many_dependent_columns():
    X, y = hard_data("constant", (2500, 70))
    X[:, 4:6] = 0
    X[:20, 4:6] = 1
    X[20 + np.flatnonzero(y[20:])[:2], 4] = 1
    assert not fit(X, y).converged


def test_a_large_lasso_has_the_zeros_of_the_optimum():
    X, y = hard_data("rare-indicators", LARGE)
    zeros = fit(X, y, 150, tol=1e-15).coef == 0
    assert 3 < zeros.sum() < len(zeros)
    assert np.array_equal(fit(X, y, 150).coef == 0, zeros)
