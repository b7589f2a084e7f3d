"""The classroom recipe, mistakes included. Only the pitfalls chapter may use it."""

import numpy as np

from report.studies.problem import Problem
from solvers import Objective, Plan, Result, Stopping, solve
from solvers.arrays import Array
from solvers.penalties import Lasso, Ridge

# By penalty. The recipe has none for any other.
THRESHOLDS = {"none": 1.0, "ridge": 11.0, "lasso": 15.0}
MOST_ITERATIONS = 200


class MismatchedRidge(Ridge):
    """Costs λ‖β‖₂, but keeps the gradient of (λ/2)‖β‖₂²."""

    def value(self, beta: Array) -> float:
        return float(np.linalg.norm(self.l2 * beta))


class SmoothLookingLasso(Lasso):
    """The L1 penalty passed off as smooth, so that the driver lets backtracking run on it."""

    @property
    def smooth(self) -> bool:
        return True

    def residual(self, beta: Array, loss_gradient: Array) -> Array:
        return loss_gradient + self.gradient(beta)


def recipe_objective(problem: Problem) -> Objective:
    l1, l2 = problem.penalty.l1, problem.penalty.l2
    if l1 is not None:
        return Objective(problem.loss, SmoothLookingLasso(l1))
    return problem.objective if l2 is None else Objective(problem.loss, MismatchedRidge(l2))


def recipe_start(problem: Problem) -> Array:
    return np.ones_like(problem.start)


def run_recipe(problem: Problem, threshold: float) -> Result:
    plan = Plan(stopping=Stopping(MOST_ITERATIONS, gradient=threshold))
    return solve(recipe_objective(problem), recipe_start(problem), plan)
