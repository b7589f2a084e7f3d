"""Gradient descent: β ← β − t∇f(β)."""

from itertools import count

from solvers.arrays import Array
from solvers.methods import Iterates
from solvers.objective import Objective
from solvers.steps import StepRule


def gradient_descent(f: Objective, beta: Array, rule: StepRule) -> Iterates:
    for k in count(1):
        g = f.gradient(beta)
        t = rule.step(f, beta, g, k)
        beta = beta - t * g
        yield beta, t
