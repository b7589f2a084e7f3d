"""ISTA, the proximal gradient method: a step on the loss, then the penalty's prox."""

from solvers.arrays import Array
from solvers.methods import Iterates
from solvers.objective import Objective
from solvers.steps import StepRule


def proximal_step(f: Objective, beta: Array, t: float) -> Array:
    return f.penalty.prox(beta - t * f.loss_gradient(beta), t)


def ista(f: Objective, beta: Array, rule: StepRule) -> Iterates:
    while True:
        beta = proximal_step(f, beta, rule.size)
        yield beta, rule.size
