import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize_scalar
from sklearn.metrics import log_loss

from solvers import Lasso, LogisticLoss, NoPenalty, Objective, Ridge


def random_problem(seed):
    rng = np.random.default_rng(seed)
    X, beta = rng.normal(size=(30, 4)), rng.normal(size=4)
    return LogisticLoss(X, np.arange(30) % 2.0), beta, rng.uniform(0, 5, 4)


def test_the_reference_start_and_lipschitz_constant(diabetes):
    loss = LogisticLoss(*diabetes)
    assert loss.value(np.ones(9)) == pytest.approx(866.720916, abs=1e-6)
    assert loss.lipschitz == pytest.approx(402.120949, abs=1e-6)


def test_the_loss_cannot_overflow():
    loss = LogisticLoss(np.array([[1.0], [-1.0]]), np.array([0.0, 0.0]))
    with np.errstate(over="raise", invalid="raise"):
        assert loss.value(np.array([1e300])) == 1e300
        assert loss.gradient(np.array([1e300])) == [1.0]
        assert loss.hessian(np.array([1e300])) == [[0.0]]


@pytest.mark.parametrize("seed", range(10))
def test_value_and_derivatives(seed):
    loss, beta, lam = random_problem(seed)
    expected = log_loss(loss.y, 1 / (1 + np.exp(-loss.X @ beta)), normalize=False)
    assert loss.value(beta) == pytest.approx(expected)
    for penalty in NoPenalty(), Ridge(lam), Lasso(lam):
        f = Objective(loss, penalty)
        assert f.gradient(beta) == pytest.approx(approx_fprime(beta, f.value), abs=1e-5)
        assert f.hessian(beta) == pytest.approx(approx_fprime(beta, f.gradient), abs=1e-5)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", [Ridge, Lasso])
def test_prox_solves_its_defining_problem(seed, kind):
    _, point, lam = random_problem(seed)
    penalty = kind(lam[:1])
    best = minimize_scalar(lambda b: 0.3 * penalty.value(np.array([b])) + (b - point[0]) ** 2 / 2)
    assert penalty.prox(point[:1], 0.3)[0] == pytest.approx(best.x, abs=1e-6)
