"""Nesterov's accelerated descent."""

from collections.abc import Callable
from itertools import count

from solvers.arrays import Array
from solvers.methods import Iterates
from solvers.objective import Objective
from solvers.steps import StepRule


def with_momentum(update: Callable[[Array], Array], beta: Array, t: float) -> Iterates:
    previous = beta
    for k in count(1):
        ahead = beta + (k - 2) / (k + 1) * (beta - previous)
        previous, beta = beta, update(ahead)
        yield beta, t


def accelerated(f: Objective, beta: Array, rule: StepRule) -> Iterates:
    t = rule.size
    return with_momentum(lambda v: v - t * f.gradient(v), beta, t)
