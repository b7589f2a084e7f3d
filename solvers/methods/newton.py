"""Newton's method, damped by backtracking so that it converges from any start."""

import numpy as np

from solvers.arrays import Array
from solvers.methods import Derivative, Iterates, Value
from solvers.steps import backtrack


def newton(
    f: Value, gradient: Derivative, hessian: Derivative, beta: Array, t0: float, iterations: int
) -> Iterates:
    for _ in range(iterations):
        g = gradient(beta)
        # Least squares, because collinear columns make the Hessian singular.
        d = np.linalg.lstsq(hessian(beta), g)[0].astype(float)
        # Under 1/2, so that the full step is accepted near the optimum.
        t = backtrack(f, beta, d, 0.25 * g.dot(d), t0)
        beta = beta - t * d
        yield beta, t
