"""The first try at a large problem and its proof, judged by scikit-learn and by definitions."""

import numpy as np
import pytest
from scipy.special import expit, rel_entr
from sklearn.linear_model import LogisticRegression

from benchmarks.fit_data import make_data
from solvers.optimum import fit
from solvers.optimum.correlation import denoised, misfit
from solvers.optimum.problem import Point, Problem
from solvers.optimum.proof import Proof, divergence
from solvers.optimum.rows import DraftRows, StreamedRows
from solvers.optimum.sampling import Sample, spread_rows
from solvers.penalties import penalty_with

LONG_ROWS, TALL = (5000, 80), (30_000, 12)


def objective(X, y, l1, l2, beta):
    loss = np.logaddexp(0, (1 - 2 * y) * (beta[0] + X @ beta[1:])).sum()
    return loss + l1 * np.abs(beta[1:]).sum() + l2 / 2 * beta[1:] @ beta[1:]


def peers_optimum(X, y, l1, l2):
    peer = LogisticRegression(
        C=1 / (l1 + l2) if l1 or l2 else np.inf,
        l1_ratio=l1 / (l1 + l2) if l1 else 0,
        solver="saga" if l1 else "newton-cg",
        tol=1e-10,
        max_iter=5000,
        random_state=0,
    ).fit(X, y)
    return np.r_[peer.intercept_, peer.coef_[0]]


def assert_first_try_agrees(X, y, l1, l2, monkeypatch):
    monkeypatch.delattr("solvers.optimum.quasi_newton._quasi_newton")
    found, expected = fit(X, y, l1, l2), peers_optimum(X, y, l1, l2)
    assert found.converged
    assert found.objective == pytest.approx(objective(X, y, l1, l2, found.beta), rel=1e-12)
    assert found.objective == pytest.approx(objective(X, y, l1, l2, expected), rel=5e-9)
    assert not l1 or np.array_equal(found.beta == 0, expected == 0)


@pytest.mark.parametrize("l2", [0, 30])
@pytest.mark.parametrize("shape", [LONG_ROWS, TALL])
@pytest.mark.parametrize(
    "kind", ["plain", "collinear", "correlated", "sorted", "rare-indicators", "rare-positives"]
)
def test_the_first_try_suffices(kind, shape, l2, monkeypatch):
    X, y = make_data(kind, *shape, 7)
    assert_first_try_agrees(X + 0.5 * (kind == "sorted"), y, 0, l2, monkeypatch)


@pytest.mark.parametrize(("l1", "l2"), [(30, 0), (1, 0), (20, 200)])
@pytest.mark.parametrize("kind", ["plain", "sorted", "rare-positives"])
def test_the_first_try_finds_the_zeros(kind, l1, l2, monkeypatch):
    X, y = make_data(kind, *LONG_ROWS, 7)
    assert_first_try_agrees(X + 0.2 * (kind == "sorted"), y, l1, l2, monkeypatch)


@pytest.mark.parametrize(("l1", "l2"), [(0, 0), (0, 1), (0, 3000), (30, 0), (20, 200)])
@pytest.mark.parametrize("kind", ["plain", "near-separation"])
@np.errstate(all="ignore")  # as in `fit`
def test_a_proof_never_understates_the_gap(kind, l1, l2):
    X, y = make_data(kind, 1500, 20, 7)
    best, random = peers_optimum(X, y, l1, l2), np.random.default_rng(0)
    rows, slopes = StreamedRows(X, 1 - 2 * y, np.zeros(20)), np.r_[0, np.ones(20)]
    problem = Problem(rows, penalty_with(l1 * slopes if l1 else None, l2 * slopes if l2 else None))
    # With every row in the Hessian the bound is tight, so a row that counted twice would show.
    for needed in (np.arange(0), np.arange(len(y))):
        bounds = []
        for distance in np.geomspace(1e-4, 1, 13):
            beta = best + distance * random.standard_normal(21) * (best != 0)
            gap = objective(X, y, l1, l2, beta) - objective(X, y, l1, l2, best)
            bounds.append(Proof(problem, rows, needed).bound(problem.at(beta), gap, 5 * gap) / gap)
        assert 1 - 1e-4 < min(bounds) < 20


@np.errstate(all="ignore")
def test_a_proof_counts_a_zero_that_only_the_step_would_free():
    X, y = make_data("correlated", 1500, 20, 7)
    best, slopes = peers_optimum(X, y, 3, 0), np.r_[0, np.ones(20)]
    rows = StreamedRows(X, 1 - 2 * y, np.zeros(20))
    problem, judged = Problem(rows, penalty_with(3 * slopes, None)), 0
    for held in np.flatnonzero(best[1:]):
        # Its neighbours are moved until they hide its pull.
        beta = np.insert(peers_optimum(np.delete(X, held, axis=1), y, 3, 0), held + 1, 0)
        towards = np.linalg.lstsq(X * (beta[1:] != 0), X[:, held])[0] * (beta[1:] != 0)
        for length in np.geomspace(1e-3, 0.1, 12) * np.sign(best[held + 1]):
            point = problem.at(beta + length * np.r_[0, towards])
            gap = point.objective - objective(X, y, 3, 0, best)
            bound = Proof(problem, rows, np.arange(len(y))).bound(point, gap, 5 * gap)
            assert bound >= gap * (1 - 1e-4)
            judged += abs(point.gradient[held + 1]) < 3 and bound <= 5 * gap
    assert judged > 10


@pytest.mark.parametrize(("l1", "l2"), [(0, 12), (12, 0), (5, 5)])
@pytest.mark.parametrize("shape", [(900, 400), (600, 550), (500, 900)])
def test_square_and_wide_tables_need_no_hessian_of_all_columns(shape, l1, l2, monkeypatch):
    X, y = make_data("plain", *shape, 7)
    X[:, ::3] += 20
    exact = fit(X, y, l1, l2, tol=1e-15)
    pull = X.T @ (expit(exact.intercept + X @ exact.coef) - y) + l2 * exact.coef
    assert pull == pytest.approx(np.clip(pull - 1e9 * exact.coef, -l1, l1), abs=1e-6)
    monkeypatch.delattr("solvers.optimum.quasi_newton._quasi_newton")
    monkeypatch.delattr("solvers.optimum.wide.solve_tall")
    for start in None, fit(X, y, 2 * l1, 2 * l2):
        found = fit(X, y, l1, l2, start=start)
        assert found.converged and found.objective == pytest.approx(exact.objective, rel=5e-9)
        assert found.objective == pytest.approx(objective(X, y, l1, l2, found.beta), rel=1e-12)


@pytest.mark.parametrize("kind", ["plain", "correlated", "heavy-tails"])
@pytest.mark.parametrize("shape", [(40, 3000), (250, 1500)])
def test_a_wide_table_without_a_penalty_is_separated(shape, kind):
    X, y = make_data(kind, *shape, 7)
    found = fit(X, y)
    assert not found.converged and np.array_equal(found.intercept + X @ found.coef > 0, y)


def test_a_wide_table_of_low_rank_has_an_optimum():
    X, y = make_data("plain", 250, 4, 7)
    found = fit(X @ np.random.default_rng(0).standard_normal((4, 300)), y)
    assert found.converged
    assert found.objective == pytest.approx(objective(X, y, 0, 0, peers_optimum(X, y, 0, 0)))


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e200])
@pytest.mark.parametrize(("l1", "l2"), [(0, 0), (5, 0), (0, 5)])
@pytest.mark.parametrize("shape", [(600, 250), (250, 600)])
def test_bad_cells_are_refused_in_square_and_wide_tables(shape, l1, l2, bad):
    X, y = make_data("plain", *shape, 7)
    X[101, 77] = bad
    with pytest.raises(ValueError, match="NaN, infinity or a value too large"):
        fit(X, y, l1, l2)


@pytest.mark.parametrize("score", [-20, -2, 0, 2, 8])
@pytest.mark.parametrize("share", [-0.49, -0.01, 0.01, 0.49])
def test_divergence_bounds_the_relative_entropy(score, share):
    miss, one = expit(score), np.ones(1)
    shift = share * miss * (1 - miss)
    sample = Sample(StreamedRows(one[:, None], one, one), slice(None), 1.0)
    bound = divergence(sample, Point(one, 0, one, score * one, None), shift * one)
    exact = rel_entr(miss + shift, miss) + (1 - miss - shift) * np.log1p(-shift / (1 - miss))
    assert exact <= bound < 2.5 * exact


def test_passes_in_single_precision_agree_in_both_directions():
    X, y = make_data("plain", 11_000, 300, 7)
    beta, centre = np.random.default_rng(0).standard_normal(301) / 20, np.full(300, 5.0)
    draft = DraftRows(StreamedRows(X + 5, 1 - 2 * y, centre))
    residuals = expit(beta[0] + X @ beta[1:]) - y
    for _ in range(3):
        loss, gradient, *_ = draft.evaluate(beta)
        assert loss == pytest.approx(objective(X, y, 0, 0, beta), rel=1e-6)
        assert gradient == pytest.approx(np.r_[residuals.sum(), residuals @ X], abs=1e-2)


@pytest.mark.parametrize("kind", ["plain", "collinear", "correlated"])
def test_misfit_is_the_variance_of_the_eigenvalues(kind):
    X = make_data(kind, 20_000, 100, 7)[0] + 3
    expected = np.linalg.eigvalsh(np.corrcoef(X.T)).var()
    assert misfit(X, X.var(axis=0)) == pytest.approx(expected, rel=0.3, abs=0.09)


def test_denoising_keeps_exact_sums_and_drops_the_noise():
    X = make_data("collinear", 20_000, 100, 7)[0]
    truth, sampled = np.cov(X.T), np.cov(X[:500].T)
    shrunk, _ = denoised(sampled, 1 / 500)
    assert np.linalg.matrix_rank(shrunk) == np.linalg.matrix_rank(truth) == 90
    assert np.linalg.norm(shrunk - truth) < np.linalg.norm(sampled - truth) / 2


@pytest.mark.parametrize("period", [2, 5, 16, 25])
def test_a_sample_is_blind_to_periods(period):
    chosen = spread_rows(400_000, 5000)
    assert np.bincount(chosen % period) == pytest.approx(5000 / period, rel=0.2)
