"""Newton's method, damped by backtracking so that it converges from any start."""

import numpy as np

from solvers.arrays import Array
from solvers.methods import Iterates
from solvers.objective import Objective
from solvers.steps import StepRule, backtrack

# Under 1/2, so that the full step is accepted near the optimum.
NEWTON_SUFFICIENT = 0.25


def newton(f: Objective, beta: Array, rule: StepRule) -> Iterates:
    while True:
        g = f.gradient(beta)
        # Least squares, because collinear columns make the Hessian singular.
        d = np.linalg.lstsq(f.hessian(beta), g)[0].astype(float)
        t = backtrack(f, beta, d, NEWTON_SUFFICIENT * float(g @ d), rule.size)
        beta = beta - t * d
        yield beta, t
