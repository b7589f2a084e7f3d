"""Chooses the layout, the start and the iteration that suit a problem."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Array
from solvers.optimum.newton import newton
from solvers.optimum.penalty import Penalty
from solvers.optimum.problem import Problem
from solvers.optimum.rows import CopiedRows


@dataclass(slots=True)
class Solution:
    beta: Array
    objective: float
    converged: bool
    steps: int


def solve(
    X: Array, y: Array, penalty: Penalty, centred: bool, start: Array | None, tol: float
) -> Solution:
    centre = X.mean(axis=0) * centred
    problem = Problem(CopiedRows(X, 1 - 2 * y, centre), penalty)
    beta = np.zeros(X.shape[1] + 1) if start is None else start
    beta[0] += centre @ beta[1:]
    point, converged = newton(problem, problem.at(beta), tol, lambda: True)
    point.beta[0] -= centre @ point.beta[1:]
    return Solution(point.beta, point.objective, converged, problem.steps)
