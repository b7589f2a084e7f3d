"""`fit` with three or more classes, against other libraries and the optimality conditions."""

import tracemalloc

import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LogisticRegression

from benchmarks.fit_data import HARD_KINDS, make_data
from solvers.optimum import Fit, fit
from solvers.optimum.softmax import solve

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SMALL, LARGE = (400, 6, 4), (5000, 8, 3)
PENALTIES = [(0, 0), (0, 3), (3, 0), (2, 2)]
ODD_KINDS = ("offsets", "duplicated", "constant", "nearly-collinear", "outlier", "rare-difference")


def data(kind, rows, width, classes, seed=0):
    X, y = make_data(kind if kind in HARD_KINDS else "plain", rows, width, seed, classes)
    match kind:
        case "offsets":
            X += np.geomspace(1, 1e6, width)
        case "duplicated":
            X[:, 1], X[:, 3] = X[:, 0], X[:, 2] - 2 * X[:, 4]
        case "constant":
            X[:, 1], X[:, 3] = 0.1, 0
        case "nearly-collinear":
            X[:, 0] = X[:, 1] + 1e-5 * X[:, 0]
        case "outlier":
            X[7, 0] = 1e9
        case "rare-difference":
            X[:, 1] = X[:, 0]
            X[np.r_[np.unique(y, return_index=True)[1], np.flatnonzero(y == 1)[:4]], 1] += 1
    return X, y.astype(int)


def judged(X, y, l1, l2, found, penalised=False):
    """The objective, and the distance from 0 to the subdifferential against the terms it sums."""
    design, beta = np.c_[np.ones(len(y)), X], np.c_[found.intercept, found.coef]
    mask, own = np.r_[penalised, np.ones(X.shape[1])], np.eye(len(beta))[y]
    logs = log_softmax(design @ beta.T, axis=1)
    value = -(logs * own).sum() + (mask * (l1 * np.abs(beta) + l2 / 2 * beta**2)).sum()
    wrong = np.exp(logs) * (1 - own)
    residuals = wrong - own * wrong.sum(axis=1, keepdims=True)  # p − 1 would lose digits
    slope = residuals.T @ design + mask * (l2 * beta + l1 * np.sign(beta))
    distance = np.maximum(np.abs(slope) - l1 * mask * (beta == 0), 0)
    rounding = np.abs(residuals).sum(axis=1) * (1 + np.abs(design) @ np.abs(beta).max(axis=0))
    return value, (distance / (rounding @ np.abs(design) + 1e-300)).max()


def assert_optimal(X, y, l1, l2, penalised=False):
    exact = fit(X, y, l1, l2, penalise_intercept=penalised, tol=1e-15)
    found = fit(X, y, l1, l2, penalise_intercept=penalised)
    assert exact.converged and found.converged
    least, distance = judged(X, y, l1, l2, exact, penalised)
    assert distance < 1e-12
    value = judged(X, y, l1, l2, found, penalised)[0]
    assert value <= least * (1 + 1e-8)
    assert found.objective == pytest.approx(value, rel=1e-9)
    if not l1 and not l2:
        assert not found.beta[0].any()
    elif not penalised:
        assert abs(found.intercept.sum()) <= 1e-12 * np.abs(found.intercept).sum()
    if l1 and not l2:
        assert np.median(found.coef, axis=0) == pytest.approx(0, abs=1e-15)


@pytest.mark.parametrize("classes", [3, 6])
def test_agrees_with_statsmodels(classes):
    from statsmodels.discrete.discrete_model import MNLogit

    X, y = data("correlated", 500, 4, classes)
    X = X * [1, 10, 0.1, 100] + 3
    peer = MNLogit(y, np.c_[np.ones(500), X]).fit(disp=False, tol=1e-12)
    found = fit(X, y, tol=1e-15)
    assert found.intercept.shape == (classes,) and found.coef.shape == (classes, 4)
    assert found.beta[1:] == pytest.approx(peer.params.T, rel=1e-9)
    assert found.objective == pytest.approx(-peer.llf, rel=1e-13)


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_separated_tables_are_solved_only_with_a_penalty(load):
    X, y = load(return_X_y=True)
    for tol in (1e-2, 5e-9, 1e-15):
        found = fit(X, y, tol=tol)
        assert found.converged is False and np.isfinite(found.beta).all()
    assert not fit(X, y, start=found).converged
    peer = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(X, y)
    assert fit(X, y, l2=2).beta == pytest.approx(np.c_[peer.intercept_, peer.coef_], abs=1e-6)
    for l1, l2 in [(1e-4, 0), (0, 1e-4), (1, 1e-6)]:
        assert_optimal(X, y, l1, l2)


@pytest.mark.parametrize(("classes", "l1", "l2"), [(3, 8, 0), (4, 8, 0), (4, 6, 2)])
def test_l1_agrees_with_scikit_learn(classes, l1, l2):
    X, y = data("plain", 200, 5, classes)
    peer = LogisticRegression(
        C=1 / (l1 + l2), l1_ratio=l1 / (l1 + l2), solver="saga", tol=1e-12, max_iter=5000,
        random_state=0,
    ).fit(X, y)  # fmt: skip
    expected = peer.coef_ - (0 if l2 else np.median(peer.coef_, axis=0))
    found = fit(X, y, l1, l2)
    assert found.coef == pytest.approx(expected, abs=1e-7)
    assert np.array_equal(found.coef == 0, expected == 0)


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize("shape", [SMALL, LARGE])
@pytest.mark.parametrize("kind", ["plain", *HARD_KINDS, *ODD_KINDS])
def test_reaches_the_optimum(kind, shape, l1, l2):
    assert_optimal(*data(kind, *shape), l1, l2)


@pytest.mark.parametrize(("l1", "l2"), PENALTIES[:3])
@pytest.mark.parametrize("kind", ["heavy-tails", "unscaled"])
def test_tol_bounds_the_gap_on_long_rows(kind, l1, l2):
    X, y = data(kind, 3300, 32, 5)
    exact = fit(X, y, l1, l2, tol=1e-15)
    least, distance = judged(X, y, l1, l2, exact)
    assert distance < 1e-12
    for tol in (1e-3, 1e-8):
        assert judged(X, y, l1, l2, fit(X, y, l1, l2, tol=tol))[0] <= least * (1 + tol)


@pytest.mark.parametrize("scale", [1e-100, 1e-20, 1e20, 1e100])
def test_units_beyond_single_precision_change_no_probability(scale):
    X, y = data("plain", *LARGE)
    found = fit(X * np.r_[scale, np.ones(X.shape[1] - 1)], y)
    assert found.converged and found.objective == pytest.approx(fit(X, y).objective, rel=1e-8)


@pytest.mark.parametrize("seed", range(30))
def test_random_problems(seed):
    random = np.random.default_rng(seed)
    classes, width = random.choice([3, 4, 5, 8, 20]), random.integers(0, 7)
    y = np.r_[np.arange(classes), random.integers(classes, size=random.integers(100))]
    X = random.standard_normal((len(y), width)) + random.standard_normal((classes, width))[y]
    l1, l2 = 10 ** random.uniform(-2, 1, 2) * [(1, 0), (0, 1), (1, 1)][seed % 3]
    assert_optimal(X * 10 ** random.uniform(-2, 2, width), y, l1, l2, penalised=seed % 2 == 0)


@pytest.mark.parametrize("penalised", [False, True])
@pytest.mark.parametrize(("l1", "l2"), PENALTIES[1:])
def test_more_columns_than_rows(l1, l2, penalised):
    X, y = data("duplicated", 40, 100, 4)
    assert_optimal(X, y, l1, l2, penalised)
    assert not fit(X, y).converged


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
@pytest.mark.parametrize("kind", ["correlated", "heavy-tails", "unscaled", "duplicated"])
def test_without_the_hessian(kind, l1, l2, monkeypatch):
    monkeypatch.setattr(solve, "LARGEST_HESSIAN", 0)
    assert_optimal(*data(kind, *SMALL), l1, l2)


@pytest.mark.parametrize("largest", [0, 1000])
@pytest.mark.parametrize("shape", [SMALL, LARGE])
def test_a_class_that_an_indicator_rules_out(shape, largest, monkeypatch):
    monkeypatch.setattr(solve, "LARGEST_HESSIAN", largest)
    X, y = data("plain", *shape)
    X[:, 0] = 0
    X[np.flatnonzero(y != 1)[:12], 0] = 1
    for tol in (1e-2, 5e-9, 1e-15):
        assert not fit(X, y, tol=tol).converged
    assert_optimal(X, y, 0, 0.01)


@pytest.mark.parametrize("kind", ["collinear", "duplicated", "constant"])
def test_exact_sums_of_columns_need_no_second_fit(kind, monkeypatch):
    X, y = data(kind, *LARGE)
    least = fit(X, y, tol=1e-15).objective
    monkeypatch.delattr("solvers.optimum.tall.independent_basis")
    found = fit(X, y)
    assert found.converged and judged(X, y, 0, 0, found)[0] == pytest.approx(least, rel=5e-9)


def test_a_sum_that_one_row_breaks_is_no_sum():
    X, y = data("duplicated", *LARGE)
    X[1234, 1] += 1
    assert not fit(X, y).converged


@pytest.mark.parametrize("l2", [0, 20])
@pytest.mark.parametrize("kind", ["plain", "unscaled", "sorted"])
def test_uncorrelated_columns_are_guided_by_their_variances(kind, l2, monkeypatch):
    X, y = data(kind, 2500, 120, 3)
    X += 0.5
    exact = fit(X, y, 0, l2, tol=1e-15)
    least, distance = judged(X, y, 0, l2, exact)
    monkeypatch.delattr("solvers.optimum.softmax.guides.curvatures")
    monkeypatch.delattr(solve, "newton")
    found = fit(X, y, 0, l2)
    assert distance < 1e-12 and found.converged
    assert judged(X, y, 0, l2, found)[0] == pytest.approx(least, rel=5e-9)


@pytest.mark.parametrize(("l1", "l2"), [(0, 30), (8, 0)])
def test_many_coefficients_need_no_hessian(l1, l2):
    X, y = data("plain", 400, 250, 20)
    tracemalloc.start()
    found = fit(X, y, l1, l2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * found.beta.size**2 / 10
    assert found.converged and judged(X, y, l1, l2, found)[1] < 1e-5


@pytest.mark.parametrize("classes", [3, 4])
def test_a_warm_path_matches_cold_fits_in_fewer_steps(classes):
    X, y = data("correlated", 300, 6, classes)
    warm, saved = None, 0
    for l1 in np.geomspace(100, 0.1, 20):
        warm, cold = fit(X, y, l1, start=warm), fit(X, y, l1)
        assert warm.beta == pytest.approx(cold.beta, abs=1e-6)
        assert np.array_equal(warm.coef == 0, cold.coef == 0)
        saved += cold.iterations - warm.iterations
    assert saved > 15


@pytest.mark.parametrize(("l1", "l2"), PENALTIES)
def test_any_start_gives_the_same_fit(l1, l2):
    X, y = data("plain", *SMALL)
    expected = fit(X, y, l1, l2, tol=1e-15).beta
    wild = [Fit(np.zeros(4), np.eye(4, 6) * value, False, 0, 0) for value in (50, 1e300, np.nan)]
    for start in (*wild, *(fit(X, y, *other) for other in PENALTIES)):
        assert fit(X, y, l1, l2, start=start, tol=1e-15).beta == pytest.approx(expected, abs=1e-10)


def test_bad_arguments():
    X, y = data("plain", *SMALL)
    for arguments, message in [
        ({"y": y + 1}, "every class from 0 to 4, but lacks 0"),
        ({"y": y * 1e15}, "lacks 1"),
        ({"y": y / 2}, "holds 0.5"),
        ({"y": np.where(y, y, np.inf)}, "holds inf"),
        ({"X": X * 1e200}, "too large"),
        ({"start": fit(X, y > 0)}, "4 classes and 6 coefficients"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(**{"X": X, "y": y} | arguments)


@pytest.mark.parametrize("shape", [(50, 3), (20_000, 8), (20, 60), (420, 410)])
@pytest.mark.parametrize("value", [np.nan, np.inf, 1e200])
@pytest.mark.parametrize(("l1", "l2"), [(0, 0), (0, 1), (1, 0)])
def test_one_bad_cell_is_found(shape, value, l1, l2):
    X = np.random.default_rng(0).standard_normal(shape)
    X[-3, 1] = value
    with pytest.raises(ValueError, match="NaN, infinity"):
        fit(X, np.arange(len(X)) % 3, l1, l2)
