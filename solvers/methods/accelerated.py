"""Nesterov's accelerated descent."""

from collections.abc import Callable

from solvers.arrays import Array
from solvers.methods import Derivative, Iterates


def with_momentum(
    update: Callable[[Array], Array], beta: Array, t: float, iterations: int
) -> Iterates:
    previous = beta
    for k in range(1, iterations + 1):
        v = beta + (k - 2) / (k + 1) * (beta - previous)
        previous, beta = beta, update(v)
        yield beta, t


def accelerated(gradient: Derivative, beta: Array, t: float, iterations: int) -> Iterates:
    return with_momentum(lambda v: v - t * gradient(v), beta, t, iterations)
