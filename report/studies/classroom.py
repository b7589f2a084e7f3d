"""The classroom recipe, mistakes included. Only the pitfalls chapter may use it."""

import numpy as np

from report.studies.experiment import Experiment
from solvers import Lasso, Objective, Plan, Result, Ridge, Stopping, solve
from solvers.arrays import Array

THRESHOLDS = {"A": 1.0, "B": 11.0, "C": 15.0}
MOST_ITERATIONS = 200


class MismatchedRidge(Ridge):
    """Costs λ‖β‖₂, but keeps the gradient of (λ/2)‖β‖₂²."""

    def value(self, beta: Array) -> float:
        return float(np.linalg.norm(self.lam * beta))


class SmoothLookingLasso(Ridge):
    """The L1 penalty passed off as smooth, so that the driver lets backtracking run on it."""

    def value(self, beta: Array) -> float:
        return Lasso(self.lam).value(beta)

    def gradient(self, beta: Array) -> Array:
        return Lasso(self.lam).gradient(beta)


def recipe_objective(experiment: Experiment, problem: str) -> Objective:
    if problem == "A":
        return experiment.objective("A")
    penalty = MismatchedRidge if problem == "B" else SmoothLookingLasso
    return Objective(experiment.loss, penalty(experiment.strengths))


def recipe_start(experiment: Experiment) -> Array:
    return np.ones(len(experiment.terms))


def run_recipe(experiment: Experiment, problem: str, threshold: float) -> Result:
    plan = Plan(stopping=Stopping(MOST_ITERATIONS, gradient=threshold))
    return solve(recipe_objective(experiment, problem), recipe_start(experiment), plan)
