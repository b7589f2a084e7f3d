"""The linear algebra under `fit`, judged by SciPy and by definitions."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.optimize import LbfgsInvHessProduct
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.fit_data import make_data
from solvers.optimum import factors, fit
from solvers.optimum.guides import MEMORY, InverseGuide
from solvers.optimum.problem import Point, Problem
from solvers.optimum.products import in_lanes, product_for
from solvers.optimum.redundancy import Redundancy, find_redundancy
from solvers.optimum.rows import StreamedRows, row_losses
from solvers.penalties import NoPenalty


@pytest.mark.parametrize("forgotten", [0, 5])
def test_the_guide_is_lbfgs(forgotten):
    random = np.random.default_rng(0)
    steps = random.standard_normal((2 * MEMORY + 3, 30))
    changes = steps * random.uniform(0.5, 2, steps.shape)
    guide = InverseGuide(np.copy, 30)
    for step in random.standard_normal((forgotten, 30)):
        guide.learn(step, 7 * step)
    guide.restart(np.copy, forget=True)
    for count, gradient in enumerate(random.standard_normal(steps.shape), 1):
        guide.learn(steps[count - 1], changes[count - 1])
        kept = slice(max(count - MEMORY, 0), count)
        inverse = guide.scale * LbfgsInvHessProduct(steps[kept], guide.scale * changes[kept])
        point = Point(gradient, 0, gradient, gradient, None)
        assert guide.step(point) == pytest.approx(-inverse.dot(gradient), rel=1e-9)


@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize("count", [1, 3, 4, 5, 102, 103])
def test_lanes_give_the_plain_product(count, precision):
    X = np.random.default_rng(count).integers(-9, 9, (count, 17)).astype(precision)
    assert np.array_equal(in_lanes(X, X[0]), X @ X[0])


def test_one_thread_reads_in_lanes_and_finds_the_same_optimum():
    X, y = make_data("collinear", 21_001, 210, 7)
    with threadpool_limits(2):
        expected = fit(X, y, tol=1e-13)
    with threadpool_limits(1):
        assert product_for(X) is in_lanes
        found = fit(X, y)
    assert found.converged and found.objective == pytest.approx(expected.objective, rel=5e-9)


def test_fits_side_by_side_leave_the_thread_counts_alone():
    X, y = make_data("correlated", 600, 70, 7)
    fit(X, y)
    with threadpool_limits(2), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        assert all(found.converged for found in pool.map(fit, [X] * 40, [y] * 40))
        assert threadpool_info() == before


def test_no_second_pool_of_threads_runs_beside_numpys(monkeypatch):
    def counts():
        return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]

    factors.cholesky(np.eye(2))
    monkeypatch.setattr(factors, "_routine", lambda *_: lambda matrix: counts())
    with threadpool_limits(2):
        assert sum(count > 1 for count in factors._lapack("potrf", np.eye(100))) <= 1


@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize("size", [5, 100])
def test_a_singular_matrix_is_damped_only_a_little(size, precision):
    columns = np.random.default_rng(size).standard_normal((size, size - 2)).astype(precision)
    columns[0] = 0
    matrix = columns @ columns.T
    factor = factors.cholesky(matrix)
    slack = 300 * size * np.finfo(precision).eps * matrix.max()
    assert factor.diagonal().all() and factor @ factor.T == pytest.approx(matrix, abs=float(slack))


@pytest.mark.parametrize(("precision", "close"), [(np.float32, 1e-7), (np.float64, 1e-14)])
@pytest.mark.parametrize("count", [1, 2000, 2001, 5002])
@pytest.mark.parametrize("spread", [1, 1000])
def test_the_loss_of_any_number_of_rows(count, spread, precision, close):
    scores = (spread * np.random.default_rng(count).standard_normal(count)).astype(precision)
    expected = np.logaddexp(0, scores.astype(np.float64)).sum()
    assert row_losses(scores)[0] == pytest.approx(expected, rel=3 * close)


@pytest.mark.parametrize("score", [-300, -30, -7, -5, 0, 5])
@pytest.mark.parametrize("deviation", [0, 1e-6, 1])
def test_the_gradient_confirms_a_sum_only_if_no_row_breaks_it(deviation, score):
    X, y = make_data("collinear", 2000, 5, 7)
    X[0], y[0] = (0, 0, deviation, score, 0), 0
    rows = StreamedRows(X, 1 - 2 * y, np.zeros(5))
    point = Problem(rows, NoPenalty()).at(np.array([0, 0, 0, 0, 1.0, 0]))
    total = Redundancy(np.array([3]), np.array([0, -1, -1, 1.0, 0, 0]))
    assert total.holds_at(point, rows) == total.holds_in(rows) == (not deviation)


@np.errstate(all="ignore")
def test_rows_of_no_weight_show_no_redundancy():
    rows = StreamedRows(np.zeros((9, 3)), np.ones(9), np.zeros(3))
    assert find_redundancy(rows, rows, np.zeros(9), np.zeros((4, 4)), 1e-4) is None
