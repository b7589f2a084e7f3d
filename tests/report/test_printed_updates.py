"""The printed update of each method, evaluated, must give the iterates of the code."""

import numpy as np
import pytest
from scipy.special import expit

from solvers import Lasso, LogisticLoss, Objective, Plan, Ridge, Stopping, solve
from solvers.catalogue import METHODS
from solvers.steps import SHRINK
from tests.report.tex import LAMBDA, evaluate, printed
from tests.running import synthetic

FEATURES, Y = synthetic(24, 2)
X = np.column_stack([np.ones(24), FEATURES])
START = np.array([2.0, -3.0, 1.0])


def symbols(smooth, t):
    """What the letters mean, written without the project's code. Vectors are columns."""

    def gradient_h(b):
        return LAMBDA * (b if smooth else np.sign(b))

    def f(b):
        z = (X @ b).ravel()
        return np.sum(np.logaddexp(0, z) - Y * z) + LAMBDA / 2 * np.sum(b**2)

    return {
        "t": t,
        "f": f,
        "gradient_h": gradient_h,
        "gradient": lambda b: X.T @ (expit(X @ b) - Y[:, None]) + gradient_h(b),
        "hessian": lambda b: X.T @ (expit(X @ b) * expit(-X @ b) * X) + LAMBDA * np.eye(3),
        "prox": lambda u: np.sign(u) * np.maximum(np.abs(u) - t * LAMBDA, 0),
    }


def run(method, step, penalty, size=None):
    f = Objective(LogisticLoss(X, Y), penalty(np.full(3, LAMBDA)))
    return solve(f, START, Plan(method, step, size, Stopping(4), batch_size=8, seed=5)).trace


@pytest.mark.parametrize(
    ("method", "step"), [(name, step) for name, m in METHODS.items() for step in m.steps]
)
def test_the_update_of_a_method(method, step):
    smooth = METHODS[method].needs_gradient
    trace = run(method, step, Ridge if smooth else Lasso, None if smooth else 0.02)
    equations = printed("common", "update", True, method).split(r"\qquad")
    *momentum, update = (e.replace(r"\leftarrow", "=").split("=")[1].strip(" ,") for e in equations)
    rng, batches = np.random.default_rng(5), {"stochastic": 24, "minibatch": 3}.get(method, 1)
    assert len(trace.beta) == 5
    for k in range(1, 5):
        beta, names = trace.beta[k - 1], symbols(smooth, trace.step[k])
        names |= {"k": k, "earlier": trace.beta[max(k - 2, 0), :, None]}
        names["g"] = names["gradient"](beta[:, None])
        for tex in momentum:
            names["v"] = evaluate(tex, (X, Y), beta, **names)[:, None]
        for rows in np.split(rng.permutation(24) + 1, batches):
            beta = evaluate(update, (X, Y), beta, I=rows, **names)
        assert beta == pytest.approx(trace.beta[k], rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("first", [0.05, 1.0, 3.0, 10.0])
def test_backtracking_shrinks_just_while_the_printed_condition_holds(first):
    trace = run("gradient_descent", "backtracking", Ridge, first)

    def too_long(beta, t):
        names = symbols(True, t)
        names["g"] = names["gradient"](beta[:, None])
        sides = printed("common", "armijo").split(">")
        left, right = (evaluate(tex, (X, Y), beta, **names) for tex in sides)
        return left > right

    t = first
    for beta, taken in zip(trace.beta[:-1], trace.step[1:], strict=True):
        while too_long(beta, t):
            t *= SHRINK
        assert taken == pytest.approx(t)
